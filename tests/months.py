"""Small months, written out as they would arrive."""

import io
import zipfile

from auditcore.model.claims import InputChoices
from auditcore.packet import load_packet

POLICY = """\
# Travel and expense policy

Staff must claim their expenses within 30 days.

- Hotel: at most $200 per night.
- Meals: at most $80 per day.
- Alcohol is not reimbursable.
- Every claim needs a receipt.
- A claim above $500 needs a manager's approval.
"""
HEADER = "Employee,Date,Merchant,Description,Amount"


def form(*rows, header=HEADER):
    return "\n".join([header, *rows, ""])


def zipped(files, method=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def write_month(folder, files):
    """`files` by their path below `folder`; None leaves one out."""
    for name, content in files.items():
        if content is not None:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def load_month(workspace, month, **choices):
    write_month(workspace / "in", month)
    return load_packet(workspace, InputChoices(**choices), ocr=False)


def files_of(packet):
    return [list(claim.files) for claim in packet.claims]


def roles_of(packet):
    return {line.name: line.role for line in packet.inventory}

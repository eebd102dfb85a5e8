"""A small file that describes a vast one is refused by a process that has little memory and time."""

import subprocess
import sys
import zipfile

import pytest

from tests.documents import samples
from tests.months import POLICY, form, write_month, zipped
from tests.terminal import EXPENSE_REVIEW
from tests.workbooks import parts_of, xlsx

resource = pytest.importorskip("resource")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce the caps")

CAPS = {resource.RLIMIT_DATA: 600_000_000, resource.RLIMIT_CPU: 10, resource.RLIMIT_FSIZE: 20_000_000}
# Nine levels of ten: a thousand million words, if it were expanded.
ENTITIES = "".join(f'<!ENTITY e{level} "{f"&e{level - 1};" * 10}">' for level in range(1, 10))
VAST_XML = f'<?xml version="1.0"?><!DOCTYPE a [<!ENTITY e0 "word">{ENTITIES}]><Invoice>&e9;</Invoice>'


def gigabytes():
    """Each of 21 zips holds 100 MB of zeros."""
    inner = zipped({"zeros.txt": bytes(100_000_000)})
    return zipped({f"{number}.zip": inner for number in range(21)})


def nested(depth):
    return zipped({"z.zip": nested(depth - 1)} if depth > 1 else {"r.txt": ""})


def workbook():
    return zipped(parts_of(xlsx({"Claims": [["Amount"]]})) | {"xl/sharedStrings.xml": VAST_XML})


@pytest.mark.parametrize(
    ("name", "content", "status", "limit"),
    [
        ("z.zip", gigabytes, 2, "2 GB unpacked"),
        ("z.zip", lambda: nested(50), 2, "3 zips inside one another"),
        (
            "z.zip",
            lambda: zipped(dict.fromkeys(map(str, range(60_000)), ""), zipfile.ZIP_STORED),
            2,
            "10,000",
        ),
        ("receipts.xlsx", workbook, 2, "declares entities"),
        ("bill.xml", lambda: VAST_XML, 0, "declares entities"),
        ("bill.docx", lambda: samples.packed({"word/document.xml": VAST_XML}), 0, "declares entities"),
    ],
)
def test_it_is_refused_and_the_limit_is_named(tmp_path, name, content, status, limit):
    def cap():
        for kind, most in CAPS.items():
            resource.setrlimit(kind, (most, most))

    claims = form(f"Ada Lind,2026-03-02,Paper,18.40,{name}", header="Employee,Date,Purpose,Amount,Receipt")
    write_month(tmp_path / "in", {"policy.md": POLICY, "march.csv": claims, name: content()})
    command = [EXPENSE_REVIEW, "audit", tmp_path, "--json"]
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=cap, timeout=120)
    assert done.returncode == status, done.stderr
    assert limit in (done.stderr if status else done.stdout)

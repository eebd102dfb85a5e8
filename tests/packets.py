"""Small workspaces, written out where a test needs them."""

import csv

from auditcore.review.session import Options, Session

POLICY = """\
# Expenses

- Hotel: at most $200 per night.
- Meals: at most $80 per day.
- Alcohol is not reimbursable.
- Every claim needs a receipt.
"""


def slip(total, *lines, shop="Corner Shop", date="2026-03-02", number=None):
    """A receipt's text."""
    head = [shop, date, *([f"Receipt no. {number}"] if number else [])]
    return "\n".join([*head, *lines, f"TOTAL {total}", ""])


def claim(id, amount, receipt=..., **cells):
    """A row of the claims file. Its receipt is one that matches it, unless text or None is given."""
    row = {"id": id, "employee": "Ada Lind", "date": "2026-03-02", "category": "supplies"}
    row |= {"merchant": f"Shop {id}", "amount": amount, **cells}
    if receipt is ...:
        receipt = slip(amount, shop=row["merchant"], date=row["date"])
    return row, receipt


def write_packet(folder, claims, policy=POLICY, files=None):
    """`files` are more attachments, by name. Returns the folder."""
    attachments = folder / "in" / "receipt_texts"
    attachments.mkdir(parents=True, exist_ok=True)
    (folder / "in" / "policy.md").write_text(policy, encoding="utf-8")
    headers = dict.fromkeys(["id", "amount"] if not claims else (key for row, _ in claims for key in row))
    with (folder / "in" / "receipts.csv").open("w", newline="", encoding="utf-8") as stream:
        table = csv.DictWriter(stream, list(headers))
        table.writeheader()
        table.writerows(row for row, _ in claims)
    texts = {f"{row['id']}.txt": receipt for row, receipt in claims if receipt is not None} | (files or {})
    for name, text in texts.items():
        (attachments / name).write_text(text, encoding="utf-8")
    return folder


def five_flagged(folder):
    """One clean claim, then a hotel over its cap, a duplicate, a missing file, a mismatch and wine."""
    return write_packet(
        folder,
        [
            claim("R1", "30.00"),
            claim("R2", "460.00", category="hotel", description="2 nights"),
            claim("R3", "30.00", merchant="Shop R1"),
            claim("R4", "64.00", None, employee="Bo Reyes"),
            claim("R5", "96.00", slip("69.00", shop="Shop R5"), employee="Bo Reyes"),
            claim(
                "R6",
                "50.00",
                slip("50.00", "Risotto 32.00", "House wine 18.00", shop="Shop R6"),
                category="dinner",
            ),
        ],
    )


def session_of(folder, **options):
    return Session(folder, Options(**{"reviewer": "kim", **options}))


def rows_of(file):
    with file.open(newline="", encoding="utf-8") as stream:
        return list(csv.DictReader(stream))

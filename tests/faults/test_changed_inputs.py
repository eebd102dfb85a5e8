"""The claims file is edited, sorted and saved again while a review is under way."""

import csv
import datetime
import json
from decimal import Decimal

import pytest

from auditcore.review.deciding import decide
from auditcore.review.warnings import warnings
from tests.faults.running import reviewer, run
from tests.packets import rows_of, session_of, slip, write_packet

# The last two are twins: two rides at one fare, which only their receipts and descriptions tell apart.
ROWS = [
    ("007", "Zoë Brandt", "2026-03-14", "hotel", "Hôtel du Lac", "One night", "1260.00"),
    ("008", "Ada Lind", "2026-03-15", "supplies", "Paper Co", "Labels", "64.50"),
    ("009", "Ada Lind", "2026-03-16", "taxi", "Town Cabs", "Out to the site", "20.00"),
    ("010", "Ada Lind", "2026-03-16", "taxi", "Town Cabs", "Return from the site", "20.00"),
]
THIRD_RIDE = ("006", "Ada Lind", "2026-03-16", "taxi", "Town Cabs", "Airport run", "20.00")
ALLOWED = {"One night": "1.00", "Labels": "2.00", "Out to the site": "3.00", "Return from the site": "4.00"}


class Sheet:
    """A claims file, and the person who keeps it."""

    def __init__(self, workspace, has_ids):
        self.workspace, self.has_ids = write_packet(workspace, []), has_ids
        self.rows = []
        self.encoding, self.separator = "utf-8", ","
        for row in ROWS:
            self.add(row, len(self.rows))
        self.save()

    def add(self, cells, at=0):
        row = dict(
            zip(
                ("id", "employee", "date", "category", "merchant", "description", "amount"),
                cells,
                strict=True,
            )
        )
        row["attachment"] = f"slip{row['id']}.txt"
        text = slip(row["amount"], shop=row["merchant"], date=row["date"], number=f"55{row['id']}")
        self.receipt(row).write_text(text, encoding="utf-8")
        self.rows.insert(at, row)

    def receipt(self, row):
        return self.workspace / "in" / "receipt_texts" / row["attachment"]

    def save(self):
        headers = [header for header in self.rows[0] if self.has_ids or header != "id"]
        with (self.workspace / "in" / "receipts.csv").open("w", newline="", encoding=self.encoding) as stream:
            table = csv.DictWriter(stream, headers, delimiter=self.separator, extrasaction="ignore")
            table.writeheader()
            table.writerows(self.rows)


@pytest.fixture(params=["ids", "no ids"])
def sheet(request, tmp_path):
    """Each claim is decided, to an amount of its own."""
    sheet = Sheet(tmp_path, request.param == "ids")
    session = session_of(tmp_path)
    for at, amount in enumerate(ALLOWED.values()):
        decide(session, [at], "reduce", Decimal(amount), "As agreed")
    session.release_lock()
    return sheet


def outcome(sheet):
    """The amounts of the decisions that stand and of those that returned, by description; the warnings."""
    sheet.save()
    session = session_of(sheet.workspace)
    verdicts = {verdict.claim.description: verdict for verdict in session.audit.verdicts}
    standing = {name: str(each.decision.allowed) for name, each in verdicts.items() if each.decision}
    returned = {name: str(each.stale.allowed) for name, each in verdicts.items() if each.stale}
    return standing, returned, " ".join(warnings(session))


def all_but(description):
    return {name: amount for name, amount in ALLOWED.items() if name != description}


def sorted_anew(sheet):
    sheet.rows.reverse()


def saved_in_a_german_spreadsheet(sheet):
    sheet.encoding, sheet.separator = "cp1252", ";"
    for row in sheet.rows:
        row["id"] = row["id"].lstrip("0")
        row["date"] = f"{datetime.date.fromisoformat(row['date']):%d.%m.%Y}"
        row["amount"] = f"{Decimal(row['amount']):,}".translate(str.maketrans(",.", ".,"))


def saved_as_unicode_text(sheet):
    sheet.encoding, sheet.separator = "utf-16", "\t"
    for row in sheet.rows:
        date = datetime.date.fromisoformat(row["date"])
        row["date"] = f"{date.month}/{date.day}/{date:%y}"
        row["amount"] = f"{Decimal(row['amount']).normalize():f}"


def columns_moved_and_added(sheet):
    sheet.encoding = "utf-8-sig"
    sheet.rows = [{"colour": "blue", **dict(reversed(row.items()))} for row in sheet.rows]


def receipts_saved_again(sheet):
    for file in map(sheet.receipt, sheet.rows):
        file.write_text(file.read_text(encoding="utf-8"), encoding="utf-16", newline="\r\n")


def row_added_on_top(sheet):
    sheet.add(("001", "Bo Reyes", "2026-03-13", "supplies", "Ink Spot", "Toner", "31.00"))


def twin_added_on_top(sheet):
    sheet.add(THIRD_RIDE)


def lone_claim_given_a_twin(sheet):
    sheet.add(("002", "Ada Lind", "2026-03-15", "supplies", "Paper Co", "Envelopes", "64.50"))


@pytest.mark.parametrize(
    "change",
    [
        sorted_anew,
        saved_in_a_german_spreadsheet,
        saved_as_unicode_text,
        columns_moved_and_added,
        receipts_saved_again,
        row_added_on_top,
        twin_added_on_top,
        lone_claim_given_a_twin,
    ],
)
def test_decisions_stay_with_their_claims(sheet, change):
    change(sheet)
    assert outcome(sheet)[:2] == (ALLOWED, {})


@pytest.mark.parametrize("at", range(len(ROWS)))
def test_the_decision_of_a_removed_row_is_listed_and_passes_to_no_other(sheet, at):
    row = sheet.rows.pop(at)
    standing, returned, warned = outcome(sheet)
    assert (standing, returned) == (all_but(row["description"]), {})
    assert "1 decided claim is no longer in the packet" in warned
    sheet.rows.append(row)
    assert outcome(sheet)[:2] == (ALLOWED, {})


def test_an_edited_description_returns_the_decision(sheet):
    sheet.rows[1]["description"] = "Gifts"
    assert outcome(sheet)[:2] == (all_but("Labels"), {"Gifts": "2.00"})


def test_an_edited_amount_returns_the_decision_or_without_an_id_lists_it(sheet):
    sheet.rows[1]["amount"] = "60.00"
    standing, returned, warned = outcome(sheet)
    assert standing == all_but("Labels")
    assert returned == ({"Labels": "2.00"} if sheet.has_ids else {})
    assert ("returned for review" if sheet.has_ids else "no longer in the packet") in warned


def test_an_edited_receipt_returns_the_decision(sheet):
    file = sheet.receipt(sheet.rows[2])
    file.write_text(file.read_text().replace("20.00", "12.00"))
    assert outcome(sheet)[:2] == (all_but("Out to the site"), {"Out to the site": "3.00"})


def test_an_edited_cap_returns_only_the_decision_that_it_bears_on(sheet):
    policy = sheet.workspace / "in" / "policy.md"
    policy.write_text(policy.read_text().replace("$200", "$300"))
    assert outcome(sheet)[:2] == (all_but("One night"), {"One night": "1.00"})


def test_an_id_that_comes_to_be_used_twice_keeps_its_decision(sheet):
    row_added_on_top(sheet)
    sheet.rows[0]["id"] = "008"
    assert outcome(sheet)[:2] == (ALLOWED, {})


def test_changes_under_an_open_screen_are_read_before_the_export(sheet):
    out = sheet.workspace / "out" / "reimbursement_audit.csv"
    with reviewer(sheet.workspace) as terminal:
        terminal.wait_for("4 of 4 decided")
        sheet.add(THIRD_RIDE)
        sorted_anew(sheet)
        saved_in_a_german_spreadsheet(sheet)
        sheet.save()
        terminal.send("grTwice booked\r")  # on the hotel, which the screen still has in the first row
        terminal.wait_for("Rejected")
        terminal.send("x")
        terminal.wait_for("The packet changed, and was read again")

        del sheet.rows[0]  # the return ride, after the preview was drawn
        sheet.save()
        terminal.send("\r")
        terminal.wait_for("press enter again")
        assert not out.exists()
        terminal.send("\r")
        terminal.wait_for("Wrote 2 files")
    written = out.read_bytes()
    amounts = [(row["amount"], row["allowed_amount"]) for row in rows_of(out)]
    assert amounts == [("20.00", "3.00"), ("64.50", "2.00"), ("1260.00", "0.00")]
    audited = json.loads(run("audit", sheet.workspace, "--json").stdout)
    assert out.read_bytes() == written
    assert [claim["decided"] for claim in audited["claims"]] == [True, True, True, False]


def test_a_file_that_is_broken_under_an_open_screen_stops_the_export_until_it_is_mended(tmp_path):
    sheet = Sheet(tmp_path, has_ids=True)
    with reviewer(tmp_path) as terminal:
        terminal.send("\r")
        terminal.wait_for("1 of 1 decided")
        with (tmp_path / "in" / "receipts.csv").open("a") as stream:
            stream.write('011,"Half saved')
        terminal.send("x")
        terminal.wait_for("receipts.csv, line 6")
        assert not (tmp_path / "out").exists()
        sheet.save()
        terminal.send("x\r")
        assert "1 of 1 decided" in terminal.wait_for("Wrote 2 files")

"""A month as it arrives: claims without ids, spare receipts, a policy that is checked in part."""

from auditcore.sample import set_up_demo
from tests.packets import POLICY, claim, five_flagged, rows_of, slip, write_packet
from tests.screen.keyboard import on_screen, reviewing


def without_ids(folder):
    (folder / "policy.md").write_text(POLICY, encoding="utf-8")
    rows = ["Ada Lind,2026-03-02,Elm Books,30.00"] * 2 + ["Bo Reyes,2026-03-03,Fir Cabs,64.00"]
    (folder / "claims.csv").write_text("\n".join(["Name,Date,Merchant,Amount", *rows]), encoding="utf-8")
    (folder / "scan.txt").write_text(slip("30.00", shop="Elm Books", number=7701), encoding="utf-8")
    (folder / "spare.txt").write_text(slip("12.00", shop="Oak Deli", date="2026-01-09"), encoding="utf-8")
    return folder


@on_screen
async def test_no_page_shows_an_id_made_from_a_row_number(tmp_path):
    async with reviewing(without_ids(tmp_path)) as kim:
        for keys, page in [
            ([], "Duplicate of"),
            (["c"], "The right one: Reject"),
            (["escape", "F", "G"], "for (Ada"),
            (["escape", "x"], "2026-03-03, Fir Cabs  Bo Reyes"),
            ([], "2 undecided: Ada Lind, Bo Reyes"),
            (["enter", "h"], "This packet"),
            (["escape", "P", "a", "enter", "enter", "H", "enter"], "Elm Books"),
        ]:
            await kim.press(*keys)
            await kim.sees(page)
            await kim.does_not_see("row-")
    assert [row["receipt_id"] for row in rows_of(tmp_path / "out/reimbursement_audit.csv")] == [
        "row-2",
        "row-3",
    ]


@on_screen
async def test_a_receipt_of_no_claim_is_listed_first_and_named_before_paying(tmp_path):
    async with reviewing(without_ids(tmp_path)) as kim:
        await kim.press("F")
        assert (await kim.lines(pane=0))[3:5] == ["spare receipt spare.txt", "receipt scan.txt"]
        await kim.press("escape", "P")
        assert "1 unread warning: 1 file belongs to no claim: spare.txt" in " ".join(await kim.lines(pane=1))


@on_screen
async def test_enter_twice_changes_neither_a_files_role_nor_a_columns(tmp_path):
    async with reviewing(without_ids(tmp_path)) as kim:
        before = kim.session.audit.verdicts
        await kim.press("F", "G", "enter", "enter", "escape", "w", "G", "enter", "enter")
        assert kim.steps == ["Took scan.txt for: receipt", "Column Amount: amount"]
        assert kim.session.audit.verdicts == before


@on_screen
async def test_a_declaration_is_taken_only_for_a_receipt_that_is_outstanding(tmp_path):
    async with reviewing(five_flagged(tmp_path)) as kim:
        await kim.press("L")
        await kim.sees("No receipt is outstanding")
        await kim.press("enter")
        assert kim.steps == []


@on_screen
async def test_the_unchecked_rest_of_a_clause_has_a_row_beside_its_rule(tmp_path):
    policy = POLICY + "- Flights should be booked in economy class, at least 14 days ahead.\n"
    async with reviewing(write_packet(tmp_path, [claim("A", "90.00", category="flight")], policy)) as kim:
        await kim.press("p")
        rows = [row for row in await kim.lines(pane=0) if " 7 Flight" in row]
        assert [row.split()[0] for row in rows] == ["✓", "▸?"]


@on_screen
async def test_every_box_of_the_export_is_in_sight_on_a_small_screen(tmp_path):
    set_up_demo(tmp_path / "march")
    async with reviewing(tmp_path / "march", (80, 24)) as kim:
        await kim.press("x", "2")
        await kim.sees("10 undecided", "1 card charge is in no claim", "a [ ] accept the recommendations")


@on_screen
async def test_a_waived_receipt_is_not_counted_against_its_rule(tmp_path):
    write_packet(tmp_path, [claim("A", "9.00", None)], "Receipts are required over $25.\n")
    async with reviewing(tmp_path) as kim:
        await kim.sees("has no file, and needs")
        await kim.press("p")
        await kim.sees("1 claim")
        await kim.does_not_see("1 flagged")

from tests.packets import POLICY, claim, five_flagged, rows_of, slip, write_packet
from tests.screen.keyboard import on_screen, reviewing


def paid(workspace, run):
    rows = rows_of(workspace / f"out/payments/run-{run}/payments.csv")
    return {row["employee"]: row["amount"] for row in rows}


@on_screen
async def test_a_run_is_previewed_asks_for_accounts_once_and_a_late_receipt_pays_only_itself(tmp_path):
    async with reviewing(five_flagged(tmp_path), (80, 24)) as kim:
        await kim.press("P", "enter", "enter")
        await kim.sees("5 flagged claims are", "Ada Lind", "462.00")
        assert not (tmp_path / "out").exists()
        await kim.press("escape", *["enter"] * 5, "P")
        await kim.sees("Enter → Pay 531.00 USD to 2 people")
        await kim.press("enter", *"hotel", "enter", *"Travel:Lodging", "enter", "enter", "enter")
        await kim.sees("Run 1 is in out/payments/run-1/")
        (tmp_path / "in/receipt_texts/R4.txt").write_text(slip("64.00", shop="Shop R4"), encoding="utf-8")
        await kim.press("R", "]", "enter", "P", "enter", "enter")
    assert paid(tmp_path, 1) == {"Ada Lind": "462.00", "Bo Reyes": "69.00"}
    assert paid(tmp_path, 2) == {"Bo Reyes": "64.00"}
    assert "Travel:Lodging" in [row["account"] for row in rows_of(tmp_path / "out/payments/run-1/lines.csv")]


@on_screen
async def test_nothing_is_paid_that_was_not_previewed(tmp_path):
    async with reviewing(five_flagged(tmp_path)) as kim:
        await kim.press("P", "a", "enter", "enter")
        (tmp_path / "in/receipt_texts/R4.txt").write_text(slip("64.00", shop="Shop R4"), encoding="utf-8")
        await kim.press("enter")
        await kim.sees("changed since the preview", "133.00")
        assert kim.session.history.runs() == []


@on_screen
async def test_the_history_opens_down_to_a_claim_is_searched_and_voids_a_run(tmp_path):
    async with reviewing(five_flagged(tmp_path)) as kim:
        await kim.press("a", *"fair week", "enter", "P", "a", "enter", "enter", "enter", "H")
        await kim.sees("Run 1", "591.00 USD", "Bo Reyes")
        await kim.press("enter", "j")
        await kim.sees("Approved in full by kim", "Hotel: at most $200", "TOTAL 460.00")
        await kim.press("escape", "/", *"reyes", "enter")
        await kim.sees("1 paid claim", "96.00 → 69.00")
        await kim.press("escape", "V", *"the bank refused the file", "enter")
        await kim.sees("Run 1, void")
        await kim.press("escape", "P")
        await kim.sees("591.00 USD to 2 people")


@on_screen
async def test_a_persons_earlier_claims_cuts_and_habits(tmp_path):
    policy = POLICY.replace("Every claim needs a receipt", "A receipt is required for any expense over $25")
    march = [
        claim("A", "24.50", None),
        claim("B", "24.00", None),
        claim("C", "96.00", slip("69.00", shop="Shop C")),
    ]
    april = [claim("D", "24.90", None, employee="LIND, Ada", date="2026-04-06")]
    async with reviewing(write_packet(tmp_path / "march", march, policy)) as kim:
        await kim.press("enter", "P", "enter", "enter", "enter")
    async with reviewing(write_packet(tmp_path / "april", april, policy)) as kim:
        await kim.press("h")
        about = " ".join(await kim.lines(pane=1))
        assert "Earlier packets: 3 claims for 144.50; 1 cut, by 27.00." in about
        assert "3 claims lie just under the receipt threshold of 25" in about


@on_screen
async def test_the_evidence_file_is_written_for_a_claim_a_run_and_a_person(tmp_path):
    async with reviewing(five_flagged(tmp_path)) as kim:
        await kim.press("E")
        await kim.sees("no run has paid this yet")
        await kim.press("P", "a", "enter", "enter", "enter", "E", "H", "E", "escape", "h", "E")
    pages = [file.read_text(encoding="utf-8") for file in (tmp_path / "out").rglob("*.html")]
    assert sorted(("Shop R2" in page, "Shop R6" in page, "Shop R5" in page) for page in pages) == [
        (True, False, False),
        (True, True, False),
        (True, True, True),
    ]


@on_screen
async def test_a_draft_that_another_packet_lists_too_is_warned_of_before_it_is_written(tmp_path):
    async with reviewing(five_flagged(tmp_path / "march")) as kim:
        await kim.press("x", "1", "a", "enter")
    async with reviewing(five_flagged(tmp_path / "april")) as kim:
        await kim.press("x", "1")
        assert "march" in " ".join(await kim.lines(pane=0))

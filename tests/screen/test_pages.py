import subprocess
import threading

import pytest
from PIL import Image

from auditcore.model.receipts import Attachment, Problem, Receipt
from auditcore.receipts import read_receipt
from auditcore.review import session as session_module
from tests.packets import claim, five_flagged, rows_of, session_of, slip, write_packet
from tests.screen.keyboard import on_screen, reviewing
from tui.actions import actions_of


@on_screen
async def test_search_looks_in_attachments_and_escape_clears_it(tmp_path):
    async with reviewing(five_flagged(tmp_path)) as kim:
        await kim.press("/")
        await kim.type("RISOTTO")
        assert (kim.open_id, "1 of 1" in await kim.shown()) == ("R6", True)
        await kim.press("/")
        await kim.type("zebra")
        await kim.sees("No claim matches")
        await kim.press("escape")
        await kim.sees("1 of 5")


@on_screen
async def test_sorting_and_the_undecided_filter(tmp_path):
    async with reviewing(five_flagged(tmp_path)) as kim:
        await kim.press("s")
        await kim.type("amount")
        await kim.press("G")
        assert kim.open_id == "R3"
        await kim.press("f")
        await kim.type("undecided")
        await kim.press("enter")
        assert (kim.open_id, "4 of 4" in await kim.shown()) == ("R6", True)


@on_screen
async def test_comparing_chooses_which_stands_or_parts_the_pair(tmp_path):
    async with reviewing(five_flagged(tmp_path), (80, 24)) as kim:
        await kim.press("j", "c")
        await kim.sees("R1 · Ada Lind", "R3 · Ada Lind", "Stands", "Duplicate")
        await kim.press("s")
        assert (kim.verdict("R1").allowed, kim.verdict("R3").allowed) == (0, 30)
        await kim.press("u", "c", "n")
        assert (kim.verdict("R1").allowed, kim.verdict("R3").allowed) == (30, 30)


@on_screen
async def test_facts_are_corrected_and_a_hint_becomes_a_finding(tmp_path):
    claims = [
        claim("A", "96.00", slip("69.00", shop="Shop A")),
        claim("B", "20.00", slip("20.00", shop="Shop B", date="2026-01-15")),
        claim("C", "260.00", category="misc"),
    ]
    async with reviewing(write_packet(tmp_path, claims)) as kim:
        await kim.press("G", "i", "enter")
        await kim.type("96")
        assert kim.verdict("A").findings == ()
        await kim.press("f")
        await kim.type("all")
        await kim.press("j", "i")
        await kim.type("hint")
        assert (kim.verdict("B").action, kim.verdict("B").findings[0].code) == ("hold", "date_differs")
        await kim.press("j", "i")
        await kim.type("category")
        await kim.type("hotel")
        assert kim.verdict("C").allowed == 200
        await kim.press("u", "u", "u")
        assert [kim.verdict(each).allowed for each in "ABC"] == [69, 20, 260]


@on_screen
async def test_the_summary_narrows_the_queue_to_a_row(tmp_path):
    async with reviewing(five_flagged(tmp_path), (80, 24)) as kim:
        await kim.press("t")
        (row,) = [line for line in (await kim.shown()).split("\n") if "Bo Reyes" in line]
        assert row.split()[3:7] == ["2", "160.00", "69.00", "64.00"]
        assert "█" in row
        await kim.press("j", "enter")
        await kim.sees("Queue · all · Bo Reyes")
        assert (kim.open_id, "1 of 2" in await kim.shown()) == ("R4", True)


@on_screen
async def test_a_misread_cap_is_corrected_for_good(tmp_path):
    async with reviewing(five_flagged(tmp_path)) as kim:
        await kim.press("x", "enter")
        before = [file.read_text() for file in sorted((tmp_path / "out").iterdir())]
        await kim.press("p")
        await kim.sees("Hotel: at most 200.00 per night", "1 claim, 1 flagged")
        await kim.press("e", "enter")
        await kim.type("215")
        await kim.sees("allowed 561.00")
    policy = tmp_path / "in/policy.md"
    policy.write_text("Read this first.\n\n" + policy.read_text().replace("$80", "$85"))
    async with reviewing(tmp_path) as kim:
        await kim.press("x", "enter")
    after = [file.read_text() for file in sorted((tmp_path / "out").iterdir())]
    assert ("caps: 531.00" in before[0], "caps: 561.00" in after[0]) == (True, True)
    hotel = rows_of(tmp_path / "out/reimbursement_audit.csv")[0]
    assert hotel["allowed_amount"] == "430.00"
    assert "corrected in rules.toml" in hotel["issue"]


@on_screen
async def test_rules_are_switched_off_added_and_restored(tmp_path):
    async with reviewing(five_flagged(tmp_path), (80, 24)) as kim:
        await kim.press("p", "o")
        assert (kim.verdict("R2").allowed, "Switched off" in await kim.shown()) == (460, True)
        await kim.press("r")
        assert kim.verdict("R2").allowed == 400
        await kim.press("A", "enter")
        for answer in ("supplies", "25", "claim"):
            await kim.type(answer)
        assert kim.verdict("R1").allowed == 25
        await kim.press("u")
        assert kim.verdict("R1").allowed == 30


@on_screen
async def test_an_unchecked_clause_is_shown_beside_the_claims_it_bears_on(tmp_path):
    policy = "Hotels are capped at $200 per night.\n\nFlights must be booked through the travel desk.\n"
    claims = [claim("A", "300.00", None, category="airfare"), claim("B", "9.00", None)]
    async with reviewing(write_packet(tmp_path, claims, policy)) as kim:
        await kim.sees("1 unchecked clause may apply: line 3")
        await kim.press("j")
        await kim.does_not_see("unchecked clause")


@on_screen
async def test_a_policy_without_rules_is_no_all_clear(tmp_path):
    async with reviewing(write_packet(tmp_path, [claim("A", "9.00")], "Be nice.\n"), (80, 24)) as kim:
        await kim.sees("No rule was read from the policy")


@on_screen
async def test_an_empty_packet_says_so(tmp_path):
    async with reviewing(write_packet(tmp_path, [])) as kim:
        await kim.press("enter", "a", "j", "c", "i")
        await kim.sees("holds no claims")


@on_screen
async def test_bad_input_is_explained_and_can_be_tried_again(tmp_path):
    claims = five_flagged(tmp_path) / "in/receipts.csv"
    good = claims.read_text()
    claims.write_text(good + 'R7,"Ada\n')
    async with reviewing(tmp_path) as kim:
        await kim.sees("The packet was not opened")
        assert "line 8" in " ".join((await kim.shown()).replace("│", "").split())
        claims.write_text(good)
        await kim.press("r")
        await kim.sees("0 of 5 decided")


@on_screen
async def test_the_amount_column_is_asked_for_once(tmp_path):
    write_packet(tmp_path, [])
    (tmp_path / "in/receipts.csv").write_text("id,employee,Figure A,Figure B\nA,Ada Lind,10.50,12.25\n")
    async with reviewing(tmp_path) as kim:
        await kim.sees("Which column is the amount?")
        await kim.type("figure b")
        await kim.sees("claimed 12.25")
    async with reviewing(tmp_path) as kim:
        await kim.press("w")
        assert any("Figure B" in line and "→ amount" in line for line in (await kim.shown()).split("\n"))
        await kim.press("j", "j", "enter")
        await kim.type("amount")
        await kim.sees("claimed 10.50")
    assert str(session_of(tmp_path).audit.totals.claimed) == "10.50"


@on_screen
async def test_a_change_to_the_inputs_is_previewed_before_it_is_written(tmp_path):
    async with reviewing(five_flagged(tmp_path)) as kim:
        await kim.press("x")
        (tmp_path / "in/receipt_texts/R4.txt").write_text(slip("64.00", shop="Shop R4"))
        await kim.press("enter")
        assert not (tmp_path / "out").exists()
        await kim.sees("allowed 595.00")
        await kim.press("enter")
    assert "No claim lacks" in (tmp_path / "out/missing_docs.md").read_text()


@on_screen
async def test_markup_and_escape_codes_are_shown_as_text(tmp_path):
    receipt = slip("5.00", "[bold]x[/] [VOIDS] \x1b[31mred\x1b[0m \u202eabc", shop="Shop")
    claims = [claim("A", "9.00", receipt, employee="[/]Eve\x1b]0;title\x07", merchant="Shop")]
    async with reviewing(write_packet(tmp_path, claims)) as kim:
        await kim.sees("A · [/]Eve ", "[bold]x[/] [VOIDS] red abc")


@on_screen
async def test_only_documents_and_images_open_in_the_viewer(tmp_path, monkeypatch):
    started = []
    monkeypatch.setattr(subprocess, "Popen", lambda command, **_: started.append(command[1]))
    monkeypatch.setattr("os.startfile", started.append, raising=False)
    claims = [claim("A", "9.00", slip("5.00", shop="Shop A")), claim("B", "9.00", None)]
    async with reviewing(write_packet(tmp_path, claims, files={"B.sh": "echo"})) as kim:
        await kim.press("o", "j", "o")
        await kim.sees("Only documents and images")
    assert [file.name for file in started] == ["A.txt"]


@pytest.fixture
def may_finish(tmp_path, monkeypatch):
    """Of the reading of a packet's one photo."""

    def waiting(path, name, ocr):
        return Attachment(name, "", "ocr", "1", Receipt(problem=Problem("pending", "being read")))

    def slow_ocr(path, name):
        may_finish.wait(60)
        return Attachment(name, text, "ocr", "1", read_receipt(text))

    text, may_finish = slip("9.00", shop="Shop A"), threading.Event()
    write_packet(tmp_path, [claim("A", "9.00", None)])
    Image.new("RGB", (8, 8)).save(tmp_path / "in/receipt_texts/A.png")
    monkeypatch.setattr("auditcore.receipts.batch.read_attachment", waiting)
    monkeypatch.setattr(session_module, "read_attachment", slow_ocr)
    return may_finish


@on_screen
async def test_quitting_while_a_photo_is_read_is_no_crash(tmp_path, may_finish):
    async with reviewing(tmp_path) as kim:
        await kim.sees("Reading 1 image by OCR")
        await kim.press("q")
    may_finish.set()
    assert (kim.app.crash, kim.app.return_code) == (None, 0)


@on_screen
async def test_photos_are_read_in_the_background(tmp_path, may_finish):
    async with reviewing(tmp_path) as kim:
        await kim.sees("Reading 1 image by OCR")
        await kim.press("enter")
        await kim.sees("still being read")
        may_finish.set()
        for _ in range(200):
            if "OCR…" in await kim.shown():
                await kim.pilot.pause(0.05)
        assert (kim.verdict("A").allowed, "TOTAL 9.00" in await kim.shown()) == (9, True)


@on_screen
async def test_every_command_is_in_the_help_and_the_palette(tmp_path):
    async with reviewing(five_flagged(tmp_path)) as kim:
        await kim.press("?")
        await kim.sees(*(action.help for action in actions_of("review").values()))
        await kim.press("escape", "ctrl+p", *"summary", "enter")
        await kim.sees("Summary by employee")


@on_screen
async def test_the_whole_help_fits_and_its_palette_is_the_pages(tmp_path):
    async with reviewing(five_flagged(tmp_path)) as kim:
        await kim.press("?")
        await kim.sees("Confirm the recommendation", "A line that a finding")
        await kim.press("ctrl+p")
        await kim.type("policy")
        await kim.sees("Hotel: at most 200.00 per night")


@on_screen
async def test_clearing_a_search_goes_back_to_the_filter_that_was_chosen(tmp_path):
    async with reviewing(five_flagged(tmp_path)) as kim:
        await kim.press("f", "j", "j", "enter", "/")
        await kim.type("risotto")
        await kim.press("escape")
        assert ("Queue · all ─" in await kim.shown(), "6 of 6" in await kim.shown()) == (True, True)


@on_screen
async def test_enter_confirms_from_the_comparison(tmp_path):
    async with reviewing(five_flagged(tmp_path)) as kim:
        await kim.press("j", "c")
        await kim.sees("Enter → R3: Reject")
        await kim.press("enter")
        assert (kim.verdict("R3").decision.action, kim.open_id) == ("reject", "R4")


@on_screen
async def test_a_warning_comes_back_when_its_cure_is_undone(tmp_path):
    write_packet(
        tmp_path,
        [claim("A", "9.00", None)],
        files={"scan.txt": slip("12.40", shop="Kiosk", date="2026-02-11")},
    )
    async with reviewing(tmp_path) as kim:
        await kim.press("l", "enter")
        await kim.does_not_see("scan.txt.")
        await kim.press("u")
        await kim.sees("1 file belongs to no claim: scan.txt")


@on_screen
async def test_a_wrapped_price_keeps_its_sign_and_the_queue_counts_further_findings(tmp_path):
    receipt = slip("50.00", "Risotto 32.00", "House wine, a large carafe 18.00", shop="Shop A")
    async with reviewing(write_packet(tmp_path, [claim("A", "55.00", receipt)]), (80, 24)) as kim:
        await kim.sees("  18.00 ◀ │", "mismatch +1")


@on_screen
async def test_the_preview_shows_rows_and_payments_and_waits_for_decisions(tmp_path):
    async with reviewing(five_flagged(tmp_path), (80, 24)) as kim:
        await kim.press("x")
        assert "R2 Ada Lind hotel 460.00 → 400.00" in await kim.lines()
        await kim.press("1", "enter")
        assert {"Ada Lind 462.00 USD", "Bo Reyes 69.00 USD"} <= set(await kim.lines())
        assert ("press a to accept" in await kim.shown(), (tmp_path / "out").exists()) == (
            True,
            False,
        )
        await kim.press("a", "enter", "a")
        await kim.type("agreed")
        await kim.press("x", "enter")
        assert "changed since the export of payments.csv" in kim.app.message.plain
        await kim.sees("The amounts have changed")


@on_screen
async def test_reopening_asks_whether_it_was_paid_and_the_export_can_change_the_answer(tmp_path):
    async with reviewing(five_flagged(tmp_path), (80, 24)) as kim:
        await kim.press("m", "enter", "enter", "C", "enter", "C")
        await kim.type("the rate was agreed")
        await kim.sees("Have its payments gone out?")
        await kim.press("enter", "g", "a")
        await kim.type("agreed")
        await kim.press("x", "1")
        assert "Ada Lind 522.00 − 462.00 paid = 60.00 USD" in await kim.lines()
        await kim.press("p")
        assert "paid twice" in " ".join(await kim.lines())
        await kim.press("enter", "enter")
    assert [row["amount"] for row in rows_of(tmp_path / "out/payments.csv")] == ["522.00", "69.00"]


@on_screen
async def test_the_policy_opens_on_a_rule(tmp_path):
    async with reviewing(five_flagged(tmp_path)) as kim:
        await kim.press("j", "p")  # a duplicate cites none
        assert any(line.startswith("▸✓ 3 Hotel") for line in await kim.lines())


@on_screen
async def test_a_huge_cell_is_previewed_in_part(tmp_path):
    async with reviewing(write_packet(tmp_path, [claim("A", "9.00", None, category="x" * 6000)])) as kim:
        await kim.press("x")
        await kim.sees("A,Ada")


@on_screen
async def test_a_count_is_refused_whatever_zeros_lead_it(tmp_path):
    async with reviewing(five_flagged(tmp_path)) as kim:
        await kim.press("i")
        await kim.type("nights")
        await kim.type("0000000012345")
        assert ("from 1 to 9999" in await kim.shown(), kim.session.log.steps) == (True, [])


@on_screen
async def test_escape_is_offered_only_for_work_that_it_stops(tmp_path):
    async with reviewing(five_flagged(tmp_path)) as kim:
        may_finish = threading.Event()
        kim.app.start(kim.app.work("Writing", lambda _: may_finish.wait(60)))
        while "Writing…" not in kim.painted:
            await kim.pilot.pause(0.05)
        assert "esc cancels" not in kim.painted
        may_finish.set()
        await kim.settle()


@on_screen
async def test_the_far_end_of_a_long_receipt_is_wrapped_like_its_start(tmp_path):
    notices = [
        f"Notice {number}: goods may be returned within thirty days, unless marked" for number in range(1500)
    ]
    receipt = slip("5.00", shop="Shop A") + "\n".join(
        [*notices, "The last line of all is too long to fit, zebra"]
    )
    async with reviewing(write_packet(tmp_path, [claim("A", "9.00", receipt)])) as kim:
        await kim.press("shift+tab", "G")
        await kim.sees("Notice 1499", "zebra")
        await kim.press("g")
        await kim.sees("TOTAL 5.00", "unless marked")

from decimal import Decimal

import pytest

from auditcore.sample import set_up_demo
from tests.packets import POLICY, claim, slip, write_packet
from tests.screen.keyboard import on_screen, reviewing


@pytest.fixture
def demo(tmp_path):
    set_up_demo(tmp_path / "march")
    return tmp_path / "march"


@pytest.mark.parametrize("size", [(120, 40), (80, 24)])
@on_screen
async def test_the_largest_question_comes_first_with_its_evidence_and_effects(demo, size):
    async with reviewing(demo, size) as kim:
        await kim.sees("2 questions", "▸? ", "How many people", "120.00 allowed, 51.00 less", "TOTAL")


@on_screen
async def test_one_key_answers_and_undo_returns_to_the_question(demo):
    async with reviewing(demo) as kim:
        await kim.press("2", "1")  # two people; the card paid
        assert (kim.verdict("R016").allowed, kim.verdict("R017").allowed, kim.open_id) == (120, 0, "R002")
        await kim.press("u")
        assert (kim.verdict("R017").allowed, kim.desk.queue.question.answer) == (40, None)
        await kim.press("g", "3")  # an answer can be changed
        assert kim.verdict("R016").allowed == 171
        await kim.press("g", "1", "2", "enter")  # twelve, and not one and then the next question's second
        assert [each.answer.value for each in kim.session.audit.answered] == ["12"]


@on_screen
async def test_enter_never_answers_and_a_questions_one_claim_can_be_held_instead(demo):
    async with reviewing(demo) as kim:
        await kim.press("enter", "5")
        assert kim.steps == []
        await kim.press("d", *"2 cards?", "enter")
        assert (kim.steps, kim.verdict("R017").decision.reason) == (["Held R017"], "2 cards?")


@on_screen
async def test_a_missing_rate_is_typed_on_the_spot_or_taken_from_the_ecb(tmp_path):
    claims = [claim("A", "10.00", currency="USD"), claim("B", "850.00", currency="MXN")]
    async with reviewing(write_packet(tmp_path, claims)) as kim:
        await kim.sees("Type the rate", "850.00 MXN", "(0.05")
        await kim.press("e", *"soon", "enter")
        await kim.sees("✗")
        await kim.type("0.056")
        assert kim.verdict("B").allowed == Decimal("47.60")
        await kim.press("u", "1")
        assert 40 < kim.verdict("B").allowed < 55


@on_screen
async def test_a_click_answers(demo):
    async with reviewing(demo) as kim:
        await kim.press("j")
        await kim.click("Yes, the company paid")
        assert kim.verdict("R017").allowed == 0


@on_screen
async def test_the_export_says_what_is_still_open(demo):
    async with reviewing(demo) as kim:
        await kim.press("x")
        assert "2 questions are open, with 91.00 at stake" in " ".join(await kim.lines(pane=0))
        await kim.sees("10 undecided", "claims have a hint")


@on_screen
async def test_a_waived_receipt_costs_no_key_and_a_row_number_is_never_shown(tmp_path):
    policy = POLICY.replace("Every claim needs a receipt", "A receipt is required for any expense over $25")
    write_packet(tmp_path, [], policy, files={"scan.txt": slip("60.00", shop="Ink House")})
    rows = (
        "employee,date,merchant,amount\nAda Lind,2026-03-02,Kiosk,9.00\nBo Reyes,2026-03-09,Tool Barn,64.00\n"
    )
    (tmp_path / "in/receipts.csv").write_text(rows, encoding="utf-8")
    async with reviewing(tmp_path) as kim:
        await kim.sees("0 of 1 decided", "1 of 1", "▸! Bo Reyes ", "9 Mar Tool Barn", "╭─ Bo Reyes ─")
        await kim.press("r")
        await kim.sees("Reject (Bo Reyes, 2026-03-09, Tool Barn)")

from decimal import Decimal

import pytest

from tests.packets import claim, five_flagged, rows_of, session_of, slip, write_packet
from tests.screen.keyboard import on_screen, reviewing


@pytest.mark.parametrize("size", [(120, 40), (80, 24)])
@on_screen
async def test_opens_on_the_first_flagged_claim_with_its_evidence(tmp_path, size):
    async with reviewing(five_flagged(tmp_path), size) as kim:
        for shown in ("▸! R2", "0 of 5 decided", "claimed 730.00", "allowed 531.00", "held 64.00"):
            await kim.sees(shown)
        for shown in ("Hotel cap exceeded", "200.00 a night", "policy.md:3", "TOTAL 460.00"):
            await kim.sees(shown, "Enter → Reduce to 400.00")
        await kim.sees("x export  ? help")
    assert not (tmp_path / "review").exists()


@on_screen
async def test_the_deciding_line_of_a_long_receipt_is_scrolled_into_view(tmp_path):
    notices = [f"Notice {'x' * (number % 5)}" for number in range(300)]
    receipt = slip("50.00", *notices, "House wine 18.00", "Risotto 32.00", *notices, shop="Shop A")
    async with reviewing(write_packet(tmp_path, [claim("A", "50.00", receipt)]), (80, 24)) as kim:
        assert any("House wine 18.00" in line and "◀" in line for line in (await kim.shown()).split("\n"))


@on_screen
async def test_enter_confirms_and_goes_on_until_all_is_decided(tmp_path):
    async with reviewing(five_flagged(tmp_path)) as kim:
        await kim.press("enter")
        assert (kim.open_id, kim.verdict("R2").decision.reviewer) == ("R3", "kim")
        await kim.press(*["enter"] * 6)
        await kim.sees("All flagged claims are decided")
        assert len(kim.session.log.steps) == 5


@on_screen
async def test_going_against_the_recommendation_needs_a_reason(tmp_path):
    async with reviewing(five_flagged(tmp_path)) as kim:
        await kim.press("a", "enter")
        await kim.sees("Type a reason")
        assert kim.verdict("R2").decision is None
        await kim.type("quad rate [/] agreed")
        assert (kim.verdict("R2").allowed, kim.verdict("R2").decision.reason) == (460, "quad rate [/] agreed")
        await kim.press("r", "enter")  # what is recommended for the duplicate needs none
        assert kim.verdict("R3").decision.action == "reject"
        await kim.press("g", "enter")  # and enter does not overwrite a decision
        assert (kim.verdict("R2").allowed, kim.open_id) == (460, "R4")


@on_screen
async def test_an_edited_amount_lies_between_zero_and_the_claim(tmp_path):
    async with reviewing(five_flagged(tmp_path)) as kim:
        await kim.press("e")
        await kim.type("460.01")
        await kim.sees("between 0.00 and the 460.00")
        await kim.press("ctrl+u")
        await kim.type("430,50")
        await kim.type("one night at the fair")
        assert kim.verdict("R2").allowed == Decimal("430.50")


@on_screen
async def test_a_claim_without_a_rate_asks_for_its_home_amount_first(tmp_path):
    claims = [claim("A", "10.00", currency="USD"), claim("B", "850.00", currency="MXN")]
    async with reviewing(write_packet(tmp_path, claims)) as kim:
        await kim.press("j", "a")
        await kim.sees("Its amount in USD")
        await kim.type("47.10 EUR")
        await kim.sees("Type the amount in USD")
        await kim.press("ctrl+u")
        await kim.type("47.10")
        await kim.press("enter")
        assert (kim.verdict("B").allowed, kim.verdict("B").decision.action) == (Decimal("47.10"), "approve")
        await kim.sees("claimed 57.10")


@on_screen
async def test_a_clean_claim_can_be_found_and_changed(tmp_path):
    async with reviewing(five_flagged(tmp_path)) as kim:
        await kim.press("f")
        await kim.type("all")
        await kim.press("g", "d")
        await kim.type("whose project?")
        await kim.press("x", "enter")
    first = rows_of(tmp_path / "out/reimbursement_audit.csv")[0]
    assert (first["receipt_id"], first["allowed_amount"]) == ("R1", "0.00")
    assert first["recommended_action"] == "Hold for documents, then 30.00 is payable: whose project?"


@on_screen
async def test_undo_works_after_a_restart(tmp_path):
    async with reviewing(five_flagged(tmp_path)) as kim:
        await kim.press("enter", "n")
        await kim.type("ask Bo")
        await kim.sees("✎ ask Bo")
    async with reviewing(tmp_path) as kim:
        assert kim.open_id == "R3"
        await kim.press("u", "u")
        assert (kim.open_id, kim.session.audit.totals.decided) == ("R2", 0)
        await kim.press("u")
        await kim.sees("nothing to undo")


@on_screen
async def test_a_changed_claim_returns_for_review_with_the_earlier_decision(tmp_path):
    async with reviewing(five_flagged(tmp_path)) as kim:
        await kim.press("a")
        await kim.type("agreed")
    claims = tmp_path / "in/receipts.csv"
    claims.write_text(claims.read_text().replace("2 nights", "1 night"))
    async with reviewing(tmp_path) as kim:
        await kim.sees("Changed since it was decided", "Earlier: approve, 460.00 allowed")
        assert kim.verdict("R2").allowed == 200


@on_screen
async def test_a_decision_shows_its_effect_on_other_claims_at_once(tmp_path):
    async with reviewing(five_flagged(tmp_path)) as kim:
        await kim.press("/")
        await kim.type("shop r1")
        await kim.press("g", "r")
        await kim.sees("Its duplicate R3 will then stand")
        await kim.type("wrong project")
        assert (kim.verdict("R1").allowed, kim.verdict("R3").allowed) == (0, 30)
        assert [hint.code for hint in kim.verdict("R3").hints] == ["stands_instead"]


@on_screen
async def test_a_reason_is_text_also_where_none_is_needed_or_nothing_may_be_decided(tmp_path):
    async with reviewing(five_flagged(tmp_path)) as kim:
        await kim.press("j")
        await kim.type("ralready paid")
        assert [step.summary for step in kim.session.log.steps] == ["Rejected R3"]
        await kim.press("m", "enter", "enter", "C", "enter")
        await kim.type("rCheck this")
        assert kim.session.is_closed


@on_screen
async def test_a_correction_does_not_pass_to_another_claim_with_the_same_id(tmp_path):
    async with reviewing(write_packet(tmp_path, [claim("A", "500.00", category="hotel")])) as kim:
        await kim.press("i")
        await kim.type("nights")
        await kim.type("3")
    write_packet(tmp_path, [claim("A", "550.00", category="hotel", employee="Bo Reyes")])
    async with reviewing(tmp_path) as kim:
        assert kim.verdict("A").allowed == 200
        await kim.sees("Corrections no longer apply")


@on_screen
async def test_a_bulk_action_asks_once_and_is_one_undo_step(tmp_path):
    async with reviewing(five_flagged(tmp_path)) as kim:
        await kim.press("m", "enter", "escape", "escape", "r")
        await kim.type("private")
        await kim.press("m", "enter")  # it leaves that decision as it is
        await kim.sees("4 claims: 240.00 USD claimed, 101.00 will be allowed")
        await kim.press("escape", "u", "enter")
        await kim.sees("5 claims: 700.00 USD claimed, 501.00 will be allowed")
        await kim.press("enter")
        await kim.sees("5 of 5 decided")
        await kim.press("u")
        await kim.sees("0 of 5 decided")
        await kim.press("g", "space", "space", "d")
        await kim.type("sent back")
    held = [each.claim.receipt_id for each in session_of(tmp_path).audit.verdicts if each.decision]
    assert held == ["R2", "R3"]


@on_screen
async def test_a_message_never_hides_what_enter_will_do(tmp_path):
    claims = [claim("FIRST-CLAIM", "9.00", None), claim("B", "64.00", "Receipt lost.")]
    async with reviewing(write_packet(tmp_path, claims), (80, 24)) as kim:
        await kim.press("enter")
        await kim.sees("Enter → Hold", "✓ Held FIRST-CLAIM")


@pytest.mark.parametrize("key", ["l", "C"])
@on_screen
async def test_an_enter_meant_for_a_dialog_that_was_refused_decides_nothing(tmp_path, key):
    async with reviewing(five_flagged(tmp_path)) as kim:
        await kim.press(key, "enter")
        assert kim.session.log.steps == []


@on_screen
async def test_a_bulk_action_names_marked_claims_that_are_out_of_the_list(tmp_path):
    async with reviewing(five_flagged(tmp_path)) as kim:
        await kim.press("space", "/")
        await kim.type("risotto")
        await kim.press("space", "r")
        await kim.sees("│ R2, R6 ")


@on_screen
async def test_hints_are_pointed_out_and_enter_walks_through_them(tmp_path):
    claims = [claim(name, "20.00", slip("20.00", shop=f"Shop {name}", date="2026-01-15")) for name in "AB"]
    async with reviewing(write_packet(tmp_path, claims), (80, 24)) as kim:
        await kim.press("f")
        await kim.type("hints")
        await kim.press("enter")
        assert (kim.verdict("A").decision.action, kim.open_id) == ("approve", "B")
        await kim.press("enter", "f")
        await kim.type("flagged")
        await kim.sees("f shows 2 with hints")


@on_screen
async def test_the_footer_of_a_closed_packet_offers_no_decision(tmp_path):
    async with reviewing(five_flagged(tmp_path)) as kim:
        await kim.press("m", "enter", "enter", "C", "enter", "j")
        footer = (await kim.shown()).split("\n")[-1].strip()
        assert footer == "/ search  f filter  p policy  t summary  H history  x export  ? help"

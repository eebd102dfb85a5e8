"""What a reviewer reaches for."""

from dataclasses import replace
from decimal import Decimal

import pytest
from PIL import Image

from auditcore.errors import InputError, Refused
from auditcore.policy import load_policy
from auditcore.review.correcting import typed_amount
from auditcore.review.summary import spot_check
from auditcore.sample import set_up_demo
from tests.packets import POLICY, claim, five_flagged, session_of, slip, write_packet
from tests.screen.keyboard import on_screen, reviewing
from tui.settings import read_settings, settings_file


@pytest.mark.parametrize(
    ("typed", "amount"),
    [
        ("450-45", "405"),
        ("2*250 + 30,50", "530.50"),
        ("-12.5", "-12.5"),
        ("$9.99−$1", "8.99"),
        ("45-", "-45"),
    ],
)
def test_an_amount_may_be_a_sum(typed, amount):
    assert typed_amount(typed) == Decimal(amount)


@pytest.mark.parametrize("typed", ["", "450+x", "450--45", "4/2", "a+1"])
def test_what_is_no_sum_is_refused(typed):
    with pytest.raises(Refused):
        typed_amount(typed)


@on_screen
async def test_a_sum_is_typed_with_the_usual_editing_keys(tmp_path):
    async with reviewing(five_flagged(tmp_path)) as kim:
        await kim.press("e", *"99", "ctrl+a", "ctrl+k", *"460-45", "enter", *"one night", "enter")
        assert kim.verdict("R2").allowed == 415


@on_screen
async def test_an_approval_a_declaration_and_one_cleared_finding(tmp_path):
    claims = [
        claim("A", "900.00", approval="pending"),
        claim("B", "64.00", None),
        claim("C", "55.00", slip("50.00", "Risotto 32.00", "House wine 18.00", shop="Shop C")),
    ]
    policy = POLICY + "- Any expense over $750 requires a manager's approval.\n"
    async with reviewing(write_packet(tmp_path, claims, policy)) as kim:
        await kim.press("A", *"Noor Vega", "enter", "j", "L", "enter", "j", "i", *"clear wine", "enter")
        assert [kim.verdict(each).allowed for each in "ABC"] == [900, 64, 50]
        assert [each.code for each in kim.verdict("C").findings] == ["amount_mismatch"]


def test_the_spot_check_is_a_twentieth_of_the_clean_claims_in_any_order(tmp_path):
    claims = [claim(f"C{number}", f"{number + 10}.00") for number in range(41)] + [claim("X", "9.00", None)]

    def sampled(folder, rows):
        verdicts = session_of(write_packet(tmp_path / folder, rows)).audit.verdicts
        return {verdicts[at].claim.receipt_id for at in spot_check(verdicts)}

    sample = sampled("a", claims)
    assert (len(sample), "X" in sample, sampled("b", claims[::-1])) == (3, False, sample)


@on_screen
async def test_enter_walks_through_the_spot_check(tmp_path):
    async with reviewing(write_packet(tmp_path, [claim(f"C{n}", f"{n + 10}.00") for n in range(30)])) as kim:
        await kim.press("f", *"spot", "enter", "g", "enter", "enter", "enter")
        assert [step.split()[0] for step in kim.steps] == ["Approved", "Approved"]


@on_screen
async def test_a_rule_that_stops_most_claims_is_corrected_from_its_warning(tmp_path):
    claims = [claim(f"H{n}", f"{230 + n}.00", category="hotel", nights="1") for n in range(12)]
    async with reviewing(write_packet(tmp_path, claims)) as kim:
        await kim.sees("1 warning")
        await kim.press("w", "c", "enter", *"250", "enter", "escape")
        assert kim.session.audit.totals.undecided == 0
        await kim.does_not_see("1 warning")


@on_screen
async def test_the_files_page_changes_what_a_file_is_taken_for(tmp_path):
    set_up_demo(tmp_path)
    async with reviewing(tmp_path, (80, 24)) as kim:
        await kim.press("B")
        await kim.sees("NIMBUS FILE STORAGE")
        await kim.press("escape", "F", "j", "j")
        await kim.sees("Taken for: card statement")
        await kim.press("enter", *"unused", "enter")
        assert list(kim.session.packet.unclaimed_charges) == []
        await kim.press("u")
        assert len(kim.session.packet.unclaimed_charges) == 1


@on_screen
async def test_a_doubt_about_the_policy_is_asked_once_before_the_packet_opens(tmp_path):
    inputs = write_packet(tmp_path, [claim("A", "460.00", category="hotel", nights="2")]) / "in"
    (inputs / "policy.md").rename(inputs / "north.md")
    (inputs / "south.md").write_text(POLICY.replace("200", "220"), encoding="utf-8")
    async with reviewing(tmp_path) as kim:
        await kim.sees("Which file holds the policy?", "receipts.csv")
        await kim.type("south")
        assert kim.verdict("A").allowed == 440
    assert session_of(tmp_path).audit.totals.allowed == 440


@on_screen
async def test_a_terminal_without_pictures_says_what_to_press(tmp_path):
    async with reviewing(five_flagged(tmp_path)) as kim:
        await kim.press("v")
        await kim.sees("cannot draw pictures. o opens the file")


@on_screen
async def test_a_picture_takes_the_place_of_its_text(tmp_path, monkeypatch):
    write_packet(tmp_path, [claim("A", "9.00", None), claim("B", "9.50", slip("5.00", shop="Shop B"))])
    Image.new("RGB", (60, 90), "white").save(tmp_path / "in/receipt_texts/A.pdf")
    monkeypatch.setattr("tui.screens.review.can_draw", lambda app: True)
    monkeypatch.setattr("auditcore.review.session.Session.pending", lambda session: [])
    async with reviewing(tmp_path) as kim:
        await kim.press("v")
        page = kim.app.screen
        while not page.picture.children:
            await kim.pilot.pause(0.02)
        assert (page.picture.children[0].image.height > 90, page.panes[2].display) == (True, False)
        await kim.press("j")
        await kim.sees("TOTAL 5.00")


@on_screen
async def test_the_mouse_picks_a_claim_presses_a_footer_key_and_confirms(tmp_path):
    async with reviewing(five_flagged(tmp_path)) as kim:
        await kim.click("R5 Bo Reyes")
        await kim.click("/ search")
        await kim.sees("Words in a claim")
        await kim.press("escape", "space", "enter")
        await kim.click("Enter → Confirm 1 marked")
        assert kim.steps == ["Reduced R5 to 69.00"]


@on_screen
async def test_a_claim_or_a_selection_is_copied(tmp_path):
    async with reviewing(five_flagged(tmp_path)) as kim:
        await kim.press("y")
        assert "Claimed 460.00  Allowed 400.00" in kim.app.clipboard
        x, y = await kim.where("TOTAL 460.00")
        await kim.pilot.mouse_down(offset=(x + 6, y))
        await kim.pilot.hover(offset=(x + 13, y))
        await kim.pilot.mouse_up(offset=(x + 13, y))
        await kim.press("ctrl+c")
        assert (kim.app.clipboard.strip(), kim.app.return_code) == ("460.00", None)


def write_settings(text):
    settings_file().parent.mkdir(parents=True, exist_ok=True)
    settings_file().write_text(text, encoding="utf-8-sig")


@on_screen
async def test_keys_are_remapped_and_the_theme_is_kept(tmp_path):
    write_settings('# mine\n[keys]\nreview.approve = "b"\nreview.reject = "a"\npage.down = "N down"\n')
    async with reviewing(five_flagged(tmp_path)) as kim:
        await kim.sees("b approve", "a reject")
        await kim.press("r", "j", "N", "a", "enter", "T", "enter")
        assert kim.steps == ["Rejected R3"]
    assert (read_settings().theme, "# mine" in settings_file().read_text(encoding="utf-8")) == ("light", True)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ('[keys]\nreview.approve = "r"', 'gives "r" to both review.approve and review.reject'),
        ('[keys]\npage.down = "x"', "page.down and review.export"),
        ('[keys]\nreview.aprove = "b"', "review.aprove"),
        ("[keys]\nreview.approve = 3", "review.approve"),
        ('theme = "pink"', "high-contrast"),
        ("colour = 1", "colour"),
        ("theme =", "line 1|end of document"),
    ],
)
def test_a_slip_in_the_settings_is_named(text, problem):
    write_settings(text)
    with pytest.raises(InputError, match=problem):
        read_settings()


@on_screen
async def test_an_unsure_reading_says_why_and_is_confirmed_or_switched_off(tmp_path, monkeypatch):
    def unsure_of_the_last(file):
        *others, last = (read := load_policy(file)).clauses
        return replace(
            read, clauses=(*others, replace(last, status="unchecked", rules=(), unsure=last.rules))
        )

    monkeypatch.setattr("auditcore.review.session.load_policy", unsure_of_the_last)
    policy = POLICY + "- Taxi: at most $30.\n"
    async with reviewing(write_packet(tmp_path, [claim("A", "45.00", category="taxi")], policy)) as kim:
        await kim.press("p")
        await kim.sees("≈ Unsure", "Read as")
        await kim.press("o")
        assert (kim.verdict("A").allowed, kim.session.audit.questions) == (45, [])
        await kim.press("u", "c")
        assert [rule.value for rule in kim.session.policy.rules if rule.subject == "taxi"] == [30]


@on_screen
async def test_unclaimed_charges_are_exported(tmp_path):
    set_up_demo(tmp_path)
    async with reviewing(tmp_path) as kim:
        await kim.press("B", "x")
        await kim.sees("Wrote out/unclaimed_charges.csv")
    assert "NIMBUS" in (tmp_path / "out/unclaimed_charges.csv").read_text(encoding="utf-8")

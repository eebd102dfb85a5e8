"""Answers and corrections: logged, undone, and remembered for later packets."""

from dataclasses import replace
from decimal import Decimal

import pytest

from auditcore.errors import Refused
from auditcore.review.answering import answer
from auditcore.review.closing import close
from auditcore.review.correcting import correct, correct_rules
from auditcore.review.deciding import decide, undo
from auditcore.review.warnings import sweeping_rule, warnings
from tests.packets import POLICY, claim, session_of, slip, write_packet


def abroad(folder, day="02"):
    date = f"2026-03-{day}"
    receipt = slip("100.00 EUR", shop="Shop R1", date=date)
    return session_of(write_packet(folder, [claim("R1", "100.00", receipt, currency="EUR", date=date)]))


def stay(folder, day="02", policy=POLICY):
    hotel = claim("R1", "260.00", category="hotel", nights="1", date=f"2026-03-{day}")
    return session_of(write_packet(folder, [hotel], policy))


def raise_hotel_cap(session, to):
    clause = next(each for each in session.policy.clauses if "Hotel" in each.text)
    correct_rules(session, clause, to and [replace(clause.rules[0], value=Decimal(to))], "Changed the cap")
    session.load()


def test_a_rate_is_asked_for_once_and_serves_the_next_packet_until_it_is_undone(tmp_path):
    session = abroad(tmp_path / "one")
    (question,) = session.audit.questions
    assert [each.id for each in question.choices] == ["ecb"] and 100 < question.at_stake < 130
    step = answer(session, question.id, "1,25")
    assert (session.audit.totals.allowed, step.reviewer) == (125, "kim") and not session.audit.questions
    assert abroad(tmp_path / "two", "20").audit.totals.allowed == 125
    undo(session)
    assert len(session.audit.questions) == len(abroad(tmp_path / "two", "20").audit.questions) == 1


def test_an_answer_can_be_changed_and_a_closed_packet_keeps_the_one_it_closed_with(tmp_path):
    first = abroad(tmp_path / "one")
    answer(first, first.audit.questions[0].id, "1.25")
    second = abroad(tmp_path / "two", "20")
    close(second)
    answer(first, first.audit.answered[0].id, "1.10")
    assert first.audit.totals.allowed == 110
    assert session_of(tmp_path / "two").audit.totals.allowed == 125


@pytest.mark.parametrize("typed", ["", "maybe", "0", "-1.2"])
def test_what_is_no_answer_is_refused_and_nothing_is_logged(tmp_path, typed):
    session = abroad(tmp_path)
    with pytest.raises(Refused, match="ecb or a rate"):
        answer(session, session.audit.questions[0].id, typed)
    assert not session.log.steps


def test_an_answer_about_a_claim_survives_a_restart_and_an_overruled_claim_is_not_asked_about(tmp_path):
    claims = [
        claim(id, amount, None, merchant="Ink Spot") for id, amount in (("R1", "20.00"), ("R2", "20.50"))
    ]
    session = session_of(write_packet(tmp_path, claims, "Receipts are required for expenses over $50."))
    answer(session, session.audit.questions[0].id, "YES")
    assert [each.allowed for each in session_of(tmp_path).audit.verdicts] == [0, Decimal("20.50")]
    undo(session)
    assert len(session.audit.questions) == 1
    decide(session, [0], "reduce", Decimal(5), "Own share")
    assert not session.audit.questions


def test_a_rule_correction_reaches_later_packets_with_that_clause_and_no_others(tmp_path):
    session = stay(tmp_path / "one")
    raise_hotel_cap(session, 240)
    assert stay(tmp_path / "two", "09").audit.totals.allowed == 240
    other = stay(tmp_path / "three", "16", POLICY.replace("$200", "$210"))
    assert other.audit.totals.allowed == 210 and not warnings(other)
    (tmp_path / "one/review/rules.toml").unlink()
    assert session_of(tmp_path / "one").audit.totals.allowed == 200
    assert stay(tmp_path / "two", "09").audit.totals.allowed == 200


def test_a_later_packet_can_withdraw_a_remembered_correction(tmp_path):
    raise_hotel_cap(stay(tmp_path / "one"), 240)
    later = stay(tmp_path / "two", "09")
    raise_hotel_cap(later, None)
    assert later.audit.totals.allowed == stay(tmp_path / "three", "16").audit.totals.allowed == 200


def test_a_rule_that_stops_most_of_a_packet_is_quoted_until_the_claims_are_decided(tmp_path):
    stays = [claim(f"R{n}", "260.00", category="hotel", nights="1") for n in range(3)]
    session = session_of(write_packet(tmp_path, [*stays, claim("R9", "5.00")]))
    assert sweeping_rule(session.audit).value == 200
    assert 'stops 3 of 4 claims: "Hotel: at most $200 per night."' in warnings(session)[0]
    decide(session, [0, 1], None)
    assert not warnings(session)


def test_claimants_cannot_be_recorded_as_their_own_approvers(tmp_path):
    with pytest.raises(Refused, match="their own"):
        correct(stay(tmp_path), 0, "approved_by", "Lind, Ada")


def test_a_claim_that_comes_back_changed_after_its_rejection_is_a_question(tmp_path):
    session = session_of(write_packet(tmp_path, [claim("R1", "90.00", merchant="Gift Barn")]))
    decide(session, [0], "reject", reason="Private")
    session.release_lock()
    session = session_of(write_packet(tmp_path, [claim("R7", "88.00", merchant="Gift Barn")]))
    (question,) = session.audit.questions
    assert question.at_stake == 88 and "kim rejected on" in question.text and '("Private")' in question.text
    answer(session, question.id, "yes")
    decide(session, [0], None)
    (verdict,) = session_of(tmp_path).audit.verdicts
    assert (verdict.action, verdict.undecided) == ("reject", False)

"""Doubts become questions only where an answer would change an amount."""

from dataclasses import replace
from decimal import Decimal

import pytest

from auditcore.audit.audit import Audit
from auditcore.model.claims import InputChoices
from auditcore.model.packet import CardMatch, Charge, FileMatch
from auditcore.model.questions import Answer
from auditcore.model.rules import Clause, Policy, Rule
from auditcore.model.verdicts import Corrections
from auditcore.packet import load_packet
from tests.packets import claim, slip, write_packet

HOTEL_CAP = Rule("cap", Decimal(150), "hotel", "night", line=1, clause="Hotels cost about 150.")


def sure(rule):
    return Clause(rule.clause, 1, 1, "enforced", (rule,))


def unsure(rule):
    return Clause(rule.clause, 1, 1, "unchecked", unsure=(rule,))


@pytest.fixture
def audit_of(tmp_path):
    def audit_of(claims, *clauses, files=None, answers=None, **known):
        packet = load_packet(write_packet(tmp_path, claims, "", files), InputChoices())
        given = {key: Answer(value, "kim", "") for key, value in (answers or {}).items()}
        return Audit(replace(packet, **known), Policy("", clauses, "USD"), answers=given)

    return audit_of


def allowed(audit):
    return [verdict.allowed for verdict in audit.verdicts]


def answer(audit, question, value):
    fix = Corrections(answers={question.doubt.key: value})
    audit.correct(dict.fromkeys(audit.claims_raising(question), fix))


def hotels(*amounts):
    return [
        claim(f"R{n}", amount, category="hotel", nights="1", date=f"2026-03-{10 + n}")
        for n, amount in enumerate(amounts)
    ]


def test_an_unsure_cap_cuts_nothing_and_is_one_question_for_the_claims_above_it(audit_of):
    audit = audit_of(hotels("200.00", "120.00", "170.00"), unsure(HOTEL_CAP))
    (question,) = audit.questions
    assert allowed(audit) == [200, 120, 170] and audit.totals.flagged == 0
    assert (question.about, question.claims, question.at_stake) == ("rule", (0, 2), 70)
    assert [(each.id, each.change, each.allowed) for each in question.choices] == [
        ("yes", -70, {0: 150, 2: 150}),
        ("no", 0, {}),
    ]
    assert [len(audit.questions_on(at)) for at in range(3)] == [1, 0, 1]


@pytest.mark.parametrize(("value", "amounts"), [("yes", [150]), ("no", [200])])
def test_an_answer_about_a_rule_settles_it(audit_of, value, amounts):
    key = audit_of(hotels("200.00"), unsure(HOTEL_CAP)).questions[0].doubt.key
    audit = audit_of(hotels("200.00"), unsure(HOTEL_CAP), answers={key: value})
    assert allowed(audit) == amounts and not audit.questions
    assert [each.answer.value for each in audit.answered] == [value]


def test_an_unsure_rule_that_changes_nothing_is_not_asked_about(audit_of):
    assert not audit_of(hotels("120.00", "150.00"), unsure(HOTEL_CAP)).questions


def test_an_unsure_daily_cap_is_tried_across_the_day(audit_of):
    meals = [claim("R1", "30.00", category="lunch"), claim("R2", "40.00", category="dinner")]
    (question,) = audit_of(meals, unsure(Rule("cap", Decimal(50), "meal", "day"))).questions
    assert (question.claims, question.choices[0].allowed) == ((1,), {1: 20})


def test_an_unsure_rule_that_allows_more_is_presumed(audit_of):
    audit = audit_of([claim("R1", "12.00", None)], unsure(Rule("receipt", Decimal(25))))
    assert allowed(audit) == [12]
    assert [(each.id, each.change) for each in audit.questions[0].choices] == [("yes", 0), ("no", -12)]


def test_a_clause_that_may_lift_a_cut_is_asked_about_once_or_claim_by_claim(audit_of):
    text = "A conference hotel may cost more."
    clauses = sure(HOTEL_CAP), Clause(text, 2, 2, "unchecked", subjects=("hotel",), may_lift=True)
    stays = hotels("200.00", "170.00", "90.00")
    audit = audit_of(stays, *clauses)
    (question,) = audit.questions
    assert allowed(audit) == [150, 150, 90] and question.at_stake == 70
    assert allowed(audit_of(stays, *clauses, answers={question.doubt.key: "yes"})) == [200, 170, 90]
    audit = audit_of(stays, *clauses, answers={question.doubt.key: "each"})
    assert [each.claims for each in audit.questions] == [(0,), (1,)]
    answer(audit, audit.questions[1], "yes")
    assert allowed(audit) == [150, 170, 90] and len(audit.questions) == 1


def test_a_likely_receipt_is_no_evidence_until_it_is_chosen_and_then_serves_one_claim(audit_of):
    claims = [claim("R1", "96.00", None), claim("R2", "69.50", None, employee="Bo Reyes")]
    likely = dict.fromkeys((0, 1), (FileMatch("receipt_texts/scan.txt", "the same date"),))
    audit = audit_of(claims, files={"scan.txt": slip("69.00", shop="Shop R1")}, likely=likely)
    assert allowed(audit) == [0, 0] and len(audit.questions) == 2
    (question,) = audit.questions_on(0)
    answer(audit, question, question.choices[0].id)
    assert allowed(audit) == [69, 0] and not audit.questions


def test_a_likely_receipt_is_asked_about_though_it_would_need_a_manual_check(audit_of):
    likely = {0: (FileMatch("receipt_texts/scan.txt", "the same date"),)}
    audit = audit_of(
        [claim("R1", "96.00", None)], files={"scan.txt": "Shop R1\n12.00\n48.10\n7.35"}, likely=likely
    )
    (question,) = audit.questions
    assert question.at_stake == 96 and not any(each.allowed for each in question.choices)


@pytest.mark.parametrize("is_sure", [True, False])
def test_a_charge_on_the_company_card_is_rejected_when_it_is_sure_or_confirmed(audit_of, is_sure):
    match = CardMatch(Charge("Ada Lind", None, "SHOP R1", Decimal(55)), is_sure, "with a tip")
    audit = audit_of([claim("R1", "50.00")], on_card={0: match})
    assert allowed(audit) == [0 if is_sure else 50] and len(audit.questions) == (not is_sure)
    for question in audit.questions:
        answer(audit, question, "yes")
    assert [each.code for each in audit.verdicts[0].findings] == ["paid_by_company"]
    assert audit.verdicts[0].action == "reject"


@pytest.mark.parametrize("order", [1, -1])
def test_a_bill_claimed_beside_its_card_slip_on_another_day_is_the_one_in_question(audit_of, order):
    cells = {"merchant": "Fig Tree", "category": "dinner"}
    bill = slip("60.00", "Fish 60.00", shop="Fig Tree", number="7310")
    card = slip("72.00", "Amount 60.00", "Tip 12.00", shop="Fig Tree", number="7310")
    claims = [claim("R1", "60.00", bill, **cells), claim("R2", "72.00", card, date="2026-03-03", **cells)]
    audit = audit_of(claims[::order])
    (question,) = audit.questions
    assert question.at_stake == 60
    answer(audit, question, "yes")
    assert allowed(audit) == [0, 72][::order]


def test_a_fare_that_recurs_without_receipts_is_not_asked_about(audit_of):
    fares = [claim(f"R{day}", "2.75", None, merchant="City Bus", date=f"2026-03-0{day}") for day in (2, 3)]
    audit = audit_of(fares, sure(Rule("receipt", Decimal(25))))
    assert not audit.questions and audit.totals.undecided == audit.totals.decided == 0


def test_a_purchase_split_under_a_threshold_is_one_question_that_holds_every_part(audit_of):
    parts = [
        claim(
            f"R{n}", amount, slip(amount, shop="Desk Co", number=f"551{n}"), merchant="Desk Co", approval=""
        )
        for n, amount in enumerate(("300.00", "420.00"))
    ]
    audit = audit_of(parts, sure(Rule("approval", Decimal(500))))
    (question,) = audit.questions
    assert (question.claims, question.at_stake) == ((0, 1), 720)
    answer(audit, question, "yes")
    assert [[each.code for each in verdict.findings] for verdict in audit.verdicts] == [
        ["approval_missing"]
    ] * 2


@pytest.mark.parametrize(
    ("out", "back", "paid"),
    [
        ("Leeds to York", "York to Leeds", 2),
        ("Taxi to the airport", "Taxi from the airport", 2),
        ("LHR-EDI", "EDI-LHR", 2),
        ("Outbound", "Return", 2),
        ("Site visit", "Site visit, way back", 2),
        ("Hotel → client", "Client → station", 2),
        ("Leeds office to York office", "York office to Leeds office", 2),
        ("Taxi to airport", "Cab to the airport (sent again)", 1),
        ("Site visit", "Visit to the site", 1),
    ],
)
def test_equal_fares_are_two_purchases_where_they_name_two_journeys(audit_of, out, back, paid):
    cells = {"merchant": "Northern", "category": "train"}
    rides = [claim(f"R{n}", "8.00", None, description=text, **cells) for n, text in enumerate((out, back))]
    audit = audit_of(rides, sure(Rule("receipt", Decimal(25))))
    assert audit.totals.allowed == 8 * paid and not audit.questions


def test_a_refund_listed_twice_counts_once(audit_of):
    refunds = [claim(id, "-30.00", None, merchant="Depot") for id in ("R1", "R2")]
    bought = [claim(f"R{n}", "80.00") for n in (3, 4, 5)]
    assert allowed(audit_of(refunds + bought))[:2] == [-30, 0]

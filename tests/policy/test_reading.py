"""Sentences and layouts, each with the rules that it states and no others."""

import textwrap
from pathlib import Path

import pytest

from auditcore.policy import read_policy
from auditcore.subjects import classify, covers

FLAGS = ("per_person", "inclusive", "lifted_by_approval", "before_tax", "before_tip", "working_days")


def read(text):
    return read_policy(f"# Expense policy\n\n{text}")


def summary(rule):
    value = None if rule.value is None else f"{rule.value.normalize():f}"
    parts = [rule.kind, value, rule.subject, rule.per and f"/{rule.per}", rule.field]
    parts += [flag for flag in FLAGS if getattr(rule, flag)]
    if condition := rule.condition:
        which = "otherwise" if condition.otherwise else ",".join(condition.values)
        parts.append(f"[{' '.join(filter(None, (condition.about, 'not' * condition.negated, which)))}]")
    return " ".join(filter(None, parts))


def rules_of(text):
    return "; ".join(map(summary, read(text).rules))


CAPS = {
    "Hotel rooms may cost up to 150 euros a night, excluding city tax.": "cap 150 hotel /night before_tax",
    "Lunch and dinner are capped at $25 and $50 respectively.": "cap 25 lunch /claim; cap 50 dinner /claim",
    "Lunch $25, dinner $50 (per person).": "cap 25 lunch /claim per_person; cap 50 dinner /claim per_person",
    "Meals may not exceed $30 each or $75 in a day.": "cap 30 meal /claim; cap 75 meal /day",
    "Dinner receipts over $75 are reduced to $75.": "cap 75 dinner /claim",
    "Meal cap (dinner): 60": "cap 60 dinner /claim",
    "No single expense may exceed $1,000.": "cap 1000 /claim",
    "Dinner with clients may cost up to $120 a head.": "cap 120 client dinner /claim per_person",
    "Books and courses: $500 per year combined.": "cap 500 book and course /year",
    "Office supplies: at most 1.250,50 € per quarter": "cap 1250.5 office supplies /quarter",
    "Phone accessories are limited to $40.": "cap 40 phone accessories /claim",
    "Notary fees are paid up to Rs. 1,50,000/- per annum.": "cap 150000 notary fee /year",
    "Dinner shall not exceed seventy-five dollars ($75.00).": "cap 75 dinner /claim",
    "Dinner is capped at $60. Tips are extra.": "cap 60 dinner /claim before_tip",
    "Hotel is capped at $200. A director may approve more.": "cap 200 hotel /night lifted_by_approval",
    "Hotel: $200, or $300 in Paris.": (
        "cap 200 hotel /night [place otherwise]; cap 300 hotel /night [place paris]"
    ),
    "Hotels outside Harrogate: £90": "cap 90 hotel /night [place not harrogate]",
    "Hotels abroad are limited to $300.": "cap 300 hotel /night [trip international]",
    "If you work past 9pm you may claim dinner up to $25.": "cap 25 dinner /claim [case]",
    "When travelling overnight, dinner is paid up to $45.": "cap 45 dinner /claim [case otherwise]",
    "Own car: $0.55/km (official rate 2025)": "mileage 0.55 mileage /km",
    "We pay 67 cents a mile.": "mileage 0.67 mileage /mile",
    "Tip no more than 15% of the pre-tax amount.": "tip 15 before_tax",
}
PAPERS = {
    "No receipt is needed under $25.": "receipt 25 inclusive",
    "Claims of $10 or less need no receipt.": "receipt 10",
    "No receipt, no reimbursement.": "receipt 0",
    "Except for mileage, every claim needs a receipt.": "receipt 0; no_receipt mileage",
    "A receipt is required for claims over $25 and for all hotel stays.": "receipt 25; receipt 0 hotel",
    "We pay a per diem of $50; no receipts needed.": "cap 50 per diem /day; no_receipt per diem",
    "Attach your receipts. Receipts are required above $20.": "receipt 20",
    "Receipts are required above $20. A VAT invoice is required above $90.": "receipt 20; receipt 90 [case]",
    "Receipts must show the vendor and the date.": "receipt_field merchant; receipt_field date",
    "We don't accept bank statements.": "refused_document bank statement",
    "List who attended for every client meal.": "claim_field client meal attendees",
    "Every claim needs a business purpose.": "claim_field purpose",
    "Hotels above $200 require manager approval.": "approval 200 hotel",
    "Laptops over $900 and software over $90 need approval.": "approval 900 laptop; approval 90 software",
    "Your manager has to approve all software purchases.": "approval 0 software",
    "Expenses of $500 or more go to the director.": "approval 500 inclusive",
    "File your report no later than two weeks after the trip.": "deadline 14",
    "Submit within ten business days, and we pay within 5 days.": "deadline 10 working_days",
    "Claims older than 3 months are not paid.": "deadline 90",
}
EXCLUSIONS = {
    "Parking and speeding fines are not reimbursed.": "prohibited parking fine; prohibited speeding fine",
    "Fines (parking, speeding) are your own responsibility.": "prohibited fine",
    "Parking is reimbursed, but parking fines are not.": "prohibited parking fine",
    "Dinner: max $75, no alcohol.": "cap 75 dinner /claim; prohibited alcohol",
    "Wine on a meal receipt is deducted.": "prohibited wine",
    "Grant money may not be spent on tobacco.": "prohibited tobacco",
    "Our charter bars us from buying alcohol.": "prohibited alcohol",
    "Alcohol is not reimbursable, except at client dinners.": "prohibited alcohol [exception]",
    "Alcohol is not paid for. The only exception is a retirement party.": "prohibited alcohol [exception]",
    "Spa visits are not paid unless approved.": "prohibited spa visit lifted_by_approval [exception]",
    "Meals for spouses are not reimbursed.": "prohibited meal for spouse [exception]",
    "Taxis are not reimbursed where there is a bus.": "prohibited taxi [exception]",
}
LAYOUTS = {
    "**Can I expense alcohol?**\nNo.": "prohibited alcohol",
    "**When do I need approval?**\nWhenever a purchase is more than $750.": "approval 750",
    "## We pay for\n- Parking\n## We do not pay for\n- Parking fines": "prohibited parking fine",
    "## Not covered\n\nAlcohol\nMinibar": "prohibited alcohol; prohibited minibar",
    "Limits: - Lunch: USD 20 - Dinner: USD 40": "cap 20 lunch /claim; cap 40 dinner /claim",
    "Hotel\n\nMaximum:\n\n₹4,200 a night": "cap 4200 hotel /night",
    "3.0 Hotel is capped at $150.\n4.0 Attach a receipt.": "cap 150 hotel /night; receipt 0",
    "Dinner may not cost more than\n60.00 per person.": "cap 60 dinner /claim per_person",
    "| Vehicle | Pence per mile |\n|---|---|\n| Car | 45 |": "mileage 0.45 mileage /mile",
    "| Clause | Text |\n|---|---|\n| 2 | Dinner may not go above £45. |": "cap 45 dinner /claim",
    "| Meal | Per diem limit |\n|---|---|\n| Lunch | $30 |": "cap 30 lunch /day",
    "| Grade | Hotel |\n|---|---|\n| B | 3500 |": "cap 3500 hotel /night [grade grade b]",
    "| Item | Max | Receipt |\n|---|---|---|\n| Tolls | 25 | No |": "cap 25 toll /claim; no_receipt toll",
    "| Amount | Approver |\n|---|---|\n| Up to $500 | None |\n| Over $500 | Director |": "approval 500",
    "| Category | Reimbursable |\n|---|---|\n| Gym | ❌ |": "prohibited gym",
    "| Item | Approval needed above |\n|---|---|\n| Taxi | 100 |": "approval 100 taxi",
    "| Role | Can approve up to |\n|---|---|\n| Manager | $1,000 |": "",
    "Wellness: $50/month (gym, yoga).": "cap 50 wellness /month",
    "## Lodging\n| Metro | Non-metro |\n|---|---|\n| Rs. 90 | Rs. 70 |": (
        "cap 90 lodging /night [place]; cap 70 lodging /night [place otherwise]"
    ),
    "| Allowance | Per month |\n|---|---|\n| Internet | 35 |": "cap 35 internet /month",
    "<!-- Dinner: max $10 -->\nDinner: max ~~$40~~ $50": "cap 50 dinner /claim",
    "Hotels in Tier 1: $300.\n\nTier 1 cities are Boston and Oslo.": (
        "cap 300 hotel /night [place tier 1,boston,oslo]"
    ),
}


def phrasings():
    lines = Path(__file__).with_name("phrasings.txt").read_text(encoding="utf-8").splitlines()
    pairs = (line.rsplit(" => ", 1) for line in lines if line and not line.startswith("//"))
    return {text.replace("\\n", "\n"): rules.removeprefix("nothing") for text, rules in pairs}


STATED = CAPS | PAPERS | EXCLUSIONS | LAYOUTS | phrasings()


@pytest.mark.parametrize(("text", "expected"), STATED.items(), ids=range(len(STATED)))
def test_rules_are_read(text, expected):
    assert rules_of(text) == expected


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Approved claims are paid within 14 days.", "informational"),
        ("Version: 2.1", "informational"),
        ("We meet twice a year.", "informational"),
        ("For example, a $90 dinner is paid in part.", "informational"),
        ("Duplicate claims are rejected.", "enforced"),
        ("Amounts over a limit are not reimbursed.", "enforced"),
        ("Book flights 14 days in advance.", "unchecked"),
        ("Keep receipts for 7 years.", "unchecked"),
        ("Last year we spent $180,000 on travel.", "unchecked"),
        ("Hotels may not be booked through personal accounts.", "unchecked"),
        ("Do not drink alcohol when driving.", "unchecked"),
        ("Laptops are paid up to $2,000 every 3 years.", "unchecked"),
        ("Claims sent after 60 days may be rejected.", "unchecked"),
        ("Flights must be in economy.", "unchecked"),
        ("Whatever else the desk offers, neither is ours.", "unchecked"),
        ("Listing the participants is obligatory.", "unchecked"),
    ],
)
def test_what_states_no_rule_gives_none(text, status):
    policy = read(text)
    assert policy.rules == ()
    assert policy.clauses[-1].status == status
    assert bool(policy.clauses[-1].why_unchecked) == (status == "unchecked")


def test_a_title_narrows_nothing():
    (rule,) = read_policy("ACME HOTEL SUPPLY LIMITED\nDomestic Travel Policy\n\n1. Dinner: max $50.").rules
    assert (rule.subject, rule.condition) == ("dinner", None)


def test_a_rule_carries_its_clause_and_the_line_of_its_figure():
    text = "We hope that you rest well when you are away. Lodging is paid for, up to a limit of $190 a night."
    (clause,) = [each for each in read_policy(textwrap.fill(text, 70)).clauses if each.rules]
    assert (clause.line, clause.end_line, clause.rules[0].line) == (1, 2, 2)
    assert clause.rules[0].clause == "Lodging is paid for, up to a limit of $190 a night."


def test_an_unchecked_clause_names_what_it_is_about():
    (clause,) = read("## Hotels\n\nYou must share a room.").unchecked
    assert (clause.subjects, clause.context) == (("hotel",), "Expense policy > Hotels")


def test_conflicting_caps_are_reported_and_the_stricter_only_hints():
    policy = read("Hotel: max $200.\n\nLodging is capped at $250 per night.")
    assert [summary(rule) for rule in policy.rules] == [
        "cap 200 hotel /night [case]",
        "cap 250 hotel /night",
    ]
    assert "200 on line 3 and 250 on line 5" in policy.warnings[0]
    assert read("Hotel: max $200.\n\nLodging is capped at $200 per night.").warnings == ()


def test_a_cap_for_a_special_case_is_exempt_from_a_wide_exclusion():
    wide, _ = read("Entertainment is not paid for.\n\nClient entertainment: max $100.").rules
    assert wide.exempt == ("client entertainment",)


@pytest.mark.parametrize(
    ("text", "currency"),
    [
        ("Amounts are in Canadian dollars. Dinner: max $50.", "CAD"),
        ("Dinner: max $50. Lunch: max $20.", "$"),
        ("Dinner: max £50. Lunch: max £20. Hotel: max €150.", "GBP"),
        ("Dinner: max 50.", None),
    ],
)
def test_currency(text, currency):
    assert read(text).currency == currency


@pytest.mark.parametrize(
    "text",
    [
        "+++\ntitle = 'Visitor travel'\norder = 40\n+++\n\nWelcome.",
        "Please return taxi vouchers and hotel keys which are not needed.",
        "## Not reimbursed\n\nWhen in doubt, just ask the office first.",
        "Old lunches cannot be paid once the books are closed.",
    ],
)
def test_what_only_looks_like_a_rule_gives_none(text):
    assert read_policy(text).rules == ()


def test_what_is_said_not_to_be_a_thing_is_not_its_subject():
    rules = read_policy("Claim up to $30 for non-alcoholic drinks.").rules
    assert not any(covers(rule.subject, classify("alcohol", "", "")) for rule in rules)


def test_a_list_that_is_read_only_in_part_is_unchecked():
    (clause,) = read("## Not our problem\n\nSpa visits, fishing rods and postcards.").unchecked
    assert [rule.subject for rule in clause.rules] == ["spa"]

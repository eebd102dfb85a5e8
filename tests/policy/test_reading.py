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
    if rule.exempt:
        parts.append(f"except {','.join(rule.exempt)}")
    if rule.start or rule.end:
        parts.append(f"{rule.start or ''}..{rule.end or ''}")
    condition = rule.condition
    if condition and not (condition.otherwise and condition.about == "case"):  # a setting narrows nothing
        which = "otherwise" if condition.otherwise else ",".join(condition.values)
        parts.append(f"[{' '.join(filter(None, (condition.about, 'not' * condition.negated, which)))}]")
    return " ".join(filter(None, parts))


def rules_of(text):
    return "; ".join(map(summary, read(text).rules))


def phrasings(name):
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    pairs = (line.rsplit(" => ", 1) for line in lines if line and not line.startswith("//"))
    return {text.replace("\\n", "\n"): rules.removeprefix("nothing") for text, rules in pairs}


STATED = phrasings("phrasings.txt")


@pytest.mark.parametrize(("text", "expected"), STATED.items(), ids=range(len(STATED)))
def test_rules_are_read(text, expected):
    assert rules_of(text) == expected


GUESSED = phrasings("unsure_phrasings.txt")


@pytest.mark.parametrize(("text", "expected"), GUESSED.items(), ids=range(len(GUESSED)))
def test_a_reading_with_words_left_over_is_only_proposed(text, expected):
    policy = read(text)
    assert (policy.rules, "; ".join(map(summary, policy.unsure))) == ((), expected)
    assert all(clause.status == "unchecked" for clause in policy.clauses if clause.unsure)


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
        ("Listing the attendees is obligatory.", "unchecked"),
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


def test_conflicting_caps_are_both_read_and_reported():
    policy = read("Hotel: max $200.\n\nLodging is capped at $250 per night.")
    assert [summary(rule) for rule in policy.rules] == ["cap 200 hotel /night", "cap 250 hotel /night"]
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


@pytest.mark.parametrize(
    "text",
    [
        "Employees never have to pay for their own training.",
        "Cash advances are limited to $300.",
        "For your own car the rate is SEK 2,50 per kilometre (25 kr per Swedish mil).",
        "3 Travel ............ 2",
    ],
)
def test_no_guess_is_made(text):
    assert read(text).unsure == ()


def test_a_limit_that_spares_a_thing_bears_on_that_thing():
    clause = read("Lunch up to $20.\n\nThe lunch limit does not apply to receptions.").clauses[-1]
    assert (clause.may_lift, clause.subjects) == (True, ("reception",))


def test_a_place_is_worded_without_the_word_after_it():
    (rule,) = read("In Tier 1 cities every limit is 25% higher.").rules
    assert rule.condition.text == "In Tier 1 cities"


@pytest.mark.parametrize(
    ("declared", "currency"),
    [
        ("Dollar figures are Canadian.", "CAD"),
        ("Each figure is in Australian dollars.", "AUD"),
        ("Amounts here are NZD.", "NZD"),
        ("Dollar figures are approximate.", "$"),
        ("For a purchase in US dollars, enter what your bank charged.", "$"),
        ("Purchases in US dollars are converted. Dollar figures are Canadian and include tax.", "CAD"),
    ],
)
def test_the_policy_says_which_dollar_it_means(declared, currency):
    assert read(f"{declared}\n\nLunch: max $20.").currency == currency


def test_mileage_beside_a_demand_for_receipts_is_worth_a_question():
    policy = read("Every expense needs a receipt. For mileage a log replaces the receipt.")
    assert [summary(rule) for rule in policy.unsure] == ["no_receipt mileage"]


@pytest.mark.parametrize(
    "text",
    [
        "| Category | Books to |\n|---|---|\n| Team travel | 6400 |",
        "The account costs £6 a month plus 15p a transaction.",
        "No, you cannot do anything.\n\n- Metro, bus: no problem.",
    ],
)
def test_codes_prices_and_remarks_give_no_sure_rule(text):
    assert read(text).rules == ()


def test_a_signature_under_a_list_of_exclusions_is_none_of_them():
    assert rules_of("## Not payable\n- Minibar\n\nLind, General Manager") == "prohibited minibar"


def test_a_row_says_who_may_claim_and_its_cap_binds_all_who_do():
    (rule,) = read("| Item | Limit | Notes |\n|-|-|-|\n| Phone | $50/month | On-call staff only |").rules
    assert (rule.condition.text, rule.condition.otherwise) == ("On-call staff only", True)

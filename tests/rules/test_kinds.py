"""Every kind of rule has plain words, and goes through rules.toml unchanged."""

from datetime import date
from pathlib import Path

import pytest

from auditcore.errors import InputError
from auditcore.model.rules import Policy
from auditcore.review.rules_file import read_corrections, with_correction
from auditcore.rules import KINDS, describe
from tests.rules.cases import cap, rule

FILE = Path("rules.toml")
WORDS = {
    cap(85, "meal", "day", start=date(2026, 7, 1)): "Meal: at most 85.00 per day (from 2026-07-01)",
    rule("receipt", 25, inclusive=True): "Every claim: a receipt is required from 25.00",
    rule("no_receipt", None, "toll"): "Toll: no receipt is required",
    rule("receipt_field", field="date"): "Every claim: the receipt must show the date",
    rule("refused_document", field="card slip"): "Every claim: a card slip is not a receipt",
    rule("prohibited", None, "alcohol"): "Alcohol: not reimbursable",
    rule("meal_on_per_diem"): "Meals: not reimbursable on a day with a per diem",
    rule("travel_class", None, "flight", field="economy"): "Flight: in no class above economy",
    rule("tip", 20, before_tax=True): "Tips: at most 20% of the bill, before tax",
    rule("rate_elsewhere", per="mile", field="mileage"): "Mileage: at a rate per mile that is set elsewhere",
    rule("mileage_deduction", 40, per="km"): "Mileage: 40 km come off each claim",
    rule(
        "mileage", "0.655", per="mile", end=date(2025, 12, 31)
    ): "Mileage: 0.655 per mile (until 2025-12-31)",
    rule("travel_day", 75): "Per diem: 75% on the first and last day",
    rule("provided_meal", 20, "lunch", field="percent"): "Per diem: less 20% for a provided lunch",
    rule("uplift", 20): "Every cap: 20% higher",
    rule("approval", 200, "hotel", "night"): "Hotel: approval is required above 200.00 per night",
    rule("deadline", 5, working_days=True): "Every claim: submit within 5 working days",
    rule("claim_field", field="purpose"): "Every claim: must state the purpose",
}


def test_each_kind_in_plain_words():
    assert {each.kind for each in WORDS} == set(KINDS)
    assert [describe(each) for each in WORDS] == list(WORDS.values())


def test_each_kind_is_written_to_the_file_and_read_back():
    (read,) = read_corrections(with_correction("", FILE, Policy("", ()), None, WORDS), FILE)
    assert [vars(each) | {"line": 1} for each in read.rules] == [vars(each) for each in WORDS]


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("start = 2026-07-01", None),
        ('start = "1 July"', "must be a date"),
        ("end = 2020-01-01\nstart = 2021-01-01", "before start"),
    ],
)
def test_dates_as_people_type_them(line, problem):
    text = f'[[correction]]\n[[correction.rule]]\nkind = "Tip"\nvalue = 15\n{line}\n'
    if problem is None:
        assert read_corrections(text, FILE)[0].rules[0].start == date(2026, 7, 1)
    else:
        with pytest.raises(InputError, match=f"line 5.*{problem}"):
            read_corrections(text, FILE)

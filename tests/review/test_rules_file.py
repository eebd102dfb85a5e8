from dataclasses import replace
from decimal import Decimal

import pytest

from auditcore import InputError
from auditcore.policy import read_policy
from auditcore.review.correcting import correct_rules
from auditcore.review.rule_fields import fields_of, rule_from
from auditcore.review.rules_file import read_corrections, with_correction
from auditcore.review.warnings import warnings
from tests.packets import claim, five_flagged, session_of, write_packet

HIGHER_CAP = """\
# agreed with the controller
[[correction]]
clause = "hotel: at most $200 per night"

[[correction.rule]]
kind = "cap"
subject = "hotel"
value = 215.50
per = "night"
"""


def with_rules(folder, text):
    (folder / "review").mkdir()
    (folder / "review/rules.toml").write_text(text)
    return folder


def test_a_correction_written_by_hand_applies_and_is_named(tmp_path):
    hotel = session_of(with_rules(five_flagged(tmp_path), HIGHER_CAP)).audit.verdicts[1]
    assert hotel.allowed == Decimal("431.00")
    assert hotel.findings[0].issue.endswith("[rule corrected in rules.toml]")
    assert hotel.findings[0].policy_line == 3


def test_corrections_are_reused_for_another_packet(tmp_path):
    (tmp_path / "march.toml").write_text(HIGHER_CAP)
    session = session_of(five_flagged(tmp_path / "april"), rules=tmp_path / "march.toml")
    assert session.audit.verdicts[1].allowed == Decimal("431.00")


def test_a_correction_whose_clause_has_gone_is_reported(tmp_path):
    session = session_of(with_rules(five_flagged(tmp_path), HIGHER_CAP.replace("$200", "$190")))
    assert session.audit.verdicts[1].allowed == 400
    assert any("rules.toml, line 2: the correction is not applied" in each for each in warnings(session))


@pytest.mark.parametrize(
    ("right", "wrong", "line", "said"),
    [
        ('"cap"', '"limit"', 6, "kind must be one of"),
        ("215.50", '"lots"', 8, "needs a value"),
        ("215.50", "-1", 8, "zero or more"),
        ('"night"', '"fortnight"', 9, "per must be one of"),
        ("subject", "subjekt", 7, '"subjekt" is not one of'),
        ('"hotel"', '"hotel', 7, "not valid TOML"),
        ("clause", "sentence", 3, '"sentence" is not one of'),
        ("# agreed with the controller", "version = 2", 1, "newer version"),
    ],
)
def test_a_mistake_is_named_by_its_line(tmp_path, right, wrong, line, said):
    with pytest.raises(InputError, match=said) as raised:
        session_of(with_rules(five_flagged(tmp_path), HIGHER_CAP.replace(right, wrong)))
    assert raised.value.line == line


def test_the_screen_keeps_the_users_comments_and_other_corrections(tmp_path):
    session = session_of(with_rules(five_flagged(tmp_path), HIGHER_CAP))
    alcohol = next(each for each in session.policy.clauses if "Alcohol" in each.text)
    correct_rules(session, alcohol, [], "off")
    assert session.rules_path.read_text().startswith(HIGHER_CAP)
    assert [each.allowed for each in session_of(tmp_path).audit.verdicts[1::4]] == [431, 50]


def test_the_same_words_under_two_headings_are_corrected_apart(tmp_path):
    policy = "## Lunch\n\nAt most $30.\n\n## Dinner\n\nAt most $30.\n"
    claims = [claim("A", "45.00", category="lunch"), claim("B", "45.00", category="dinner")]
    session = session_of(write_packet(tmp_path, claims, policy))
    dinner = session.policy.clauses[-1]
    correct_rules(session, dinner, [replace(dinner.rules[0], value=Decimal(40))], "higher")
    assert [each.allowed for each in session_of(tmp_path).audit.verdicts] == [30, 40]


def test_every_part_of_a_rule_survives_the_file(tmp_path):
    policy = read_policy(
        "Hotels outside London are limited to £120 per night unless a director approves.\n\n"
        "Receipts are required for every claim other than mileage.\n\n"
        "Claims must be submitted within 10 working days.\n\n"
        "Dinner is limited to £40 for directors in cities such as Paris.\n"
    )
    assert any(rule.condition for rule in policy.rules)
    assert any(rule.working_days for rule in policy.rules)
    assert any(rule.exempt for rule in policy.rules)
    for clause in policy.clauses:
        text = with_correction("", tmp_path, policy, clause, clause.rules)
        (correction,) = read_corrections(text, tmp_path)
        assert correction.rules == tuple(replace(rule, line=0, clause="") for rule in clause.rules)
        assert correction.rules == tuple(rule_from(fields_of(rule)) for rule in clause.rules)

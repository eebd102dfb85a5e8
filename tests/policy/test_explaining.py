"""Why each clause was read as it was, and what becomes of the clauses that give no sure rule."""

import json
from decimal import Decimal

import pytest
from click.testing import CliRunner

from auditcore.model.rules import Rule
from auditcore.policy import read_policy
from auditcore.rules import KINDS, RuleKind, describe
from auditcore.wording import Proposal, leftovers
from tui.commands.policy import policy as command

POLICY = """# Expenses

## Hotels

Up to $200 a night.

Taxis are limited to $30 a ride, weather permitting.

We value thrift.
"""


def run(tmp_path, *flags):
    path = tmp_path / "policy.md"
    path.write_text(POLICY, encoding="utf-8")
    result = CliRunner().invoke(command, [str(path), *flags])
    assert result.exit_code == 0
    return result.output


def test_a_clause_names_its_pattern_its_words_and_its_doubts():
    *_, hotel, taxi, aside = read_policy(POLICY).clauses
    assert hotel.derivation == (
        'Read as "up to a figure", from "$200", "Up to", "a night".',
        'The subject, "hotel", comes from the words above it.',
        "Sure: no word that could change the rule is left over.",
    )
    assert taxi.derivation[-1] == 'Not sure: these words are left over: "weather", "permitting".'
    assert aside.derivation == ("It sets nothing that a claim must meet.",)


def test_the_json_keeps_sure_and_unsure_rules_apart(tmp_path):
    shown = json.loads(run(tmp_path, "--json"))
    assert [(rule["subject"], rule["value"], rule["line"]) for rule in shown["rules"]] == [
        ("hotel", "200.00", 5)
    ]
    (guess,) = shown["unsure"]
    assert (guess["subject"], guess["value"], guess["line"]) == ("taxi", "30.00", 7)
    assert "weather" in guess["why"]
    assert "clauses" not in shown


def test_explain_gives_every_clause_its_reasons(tmp_path):
    clauses = json.loads(run(tmp_path, "--json", "--explain"))["clauses"]
    assert [each["status"] for each in clauses[2:]] == ["enforced", "unchecked", "informational"]
    assert all(each["derivation"] for each in clauses)
    printed = run(tmp_path, "--explain")
    assert "Line 7, unchecked: Taxis are limited" in printed
    assert "Unsure: Taxi: at most 30.00 per claim" in printed


def test_a_figure_that_gave_no_rule_leaves_its_clause_unchecked():
    (clause,) = read_policy("Flights should be booked in economy class, at least 14 days ahead.").clauses
    assert ([rule.kind for rule in clause.rules], clause.status) == (["travel_class"], "unchecked")
    assert "14 days" in clause.why_unchecked


@pytest.mark.parametrize(
    ("text", "may_lift"),
    [
        ("The hotel limit may be exceeded during a trade fair.", True),
        ("The hotel limit does not apply to board retreats.", True),
        ("Hotels must have a sprinkler system.", False),
    ],
)
def test_an_unchecked_clause_says_whether_it_may_allow_more(text, may_lift):
    (clause,) = read_policy(text).unchecked
    assert (clause.may_lift, clause.subjects) == (may_lift, ("hotel",))


def test_a_sentence_that_a_page_break_split_is_read_whole():
    policy = read_policy("Wherever you stay, a hotel is paid up to\n\n$180 a night.")
    assert [(rule.kind, rule.value, rule.per) for rule in policy.rules] == [("cap", 180, "night")]
    assert policy.unchecked == ()


def test_an_approval_for_a_list_is_stated_by_its_lead_in():
    rules = read_policy("Prior approval is required for:\n\n- Software\n- Training").rules
    assert [(rule.subject, rule.line) for rule in rules] == [("software", 1), ("training", 1)]


def test_a_new_kind_needs_only_its_own_definition_and_registration(monkeypatch):
    def patterns(phrase):
        if found := phrase.spans.find("UP_TO COUNT"):
            rule = Rule("nights", Decimal(found[-1].value), "hotel")
            yield Proposal(rule, "up to some nights", found, leftovers(phrase.spans, "TOPIC", found))

    kind = RuleKind(
        "nights", "Longest stay", (), lambda rule: f"at most {rule.value} nights", patterns=patterns
    )
    monkeypatch.setitem(KINDS, "nights", kind)
    (rule,) = read_policy("Hotels are covered for up to 3 nights.").rules
    assert describe(rule) == "At most 3 nights"

"""The doubts that no single rule raises: about a reading of the policy, a match, or two claims."""

from collections.abc import Sequence
from decimal import Decimal

from auditcore.audit.lookalikes import Likeness
from auditcore.model.packet import CardMatch, FileMatch
from auditcore.model.questions import Choice, Doubt
from auditcore.model.rules import Clause, Rule
from auditcore.model.verdicts import Decision, digest
from auditcore.rules import Case, describe
from auditcore.text import fold_text, shorten
from auditcore.text.money import plain

YES, NO, EACH, ECB = "yes", "no", "each", "ecb"
FILE = "file"  # the key of the doubt about a likely receipt
_LONGEST_QUOTE = 240


def about_unsure(rule: Rule, clause: Clause) -> Doubt:
    meaning = describe(rule)
    condition = rule.condition.text if rule.condition else ""
    reading = (rule.kind, rule.subject, rule.value and rule.value.normalize(), rule.per, rule.field)
    return Doubt(
        f"rule:{digest(fold_text(clause.text), fold_text(condition), *map(str, reading))}",
        "rule",
        f'The policy says "{shorten(clause.text, _LONGEST_QUOTE)}" Does it mean this? {meaning}.',
        (Choice(YES, "Yes, enforce it"), Choice(NO, "No, that is not what it means")),
        rule=rule,
    )


def about_lifting(clause: Clause, rule: Rule) -> Doubt:
    return Doubt(
        f"lift:{digest(fold_text(clause.text), fold_text(rule.clause))}",
        "rule",
        f'The policy also says "{shorten(clause.text, _LONGEST_QUOTE)}" Does that lift this rule? '
        f"{describe(rule)}.",
        (
            Choice(NO, "No, the rule stands"),
            Choice(YES, "Yes, always"),
            Choice(EACH, "It depends: ask me about each claim"),
        ),
        rule=rule,
    )


def about_exception(clause: Clause, rule: Rule, case: Case) -> Doubt:
    return Doubt(
        f"lift:{digest(fold_text(clause.text))}",
        "claim",
        f'The policy says "{shorten(clause.text, _LONGEST_QUOTE)}" Does that apply to {whose_claim(case)}?',
        (Choice(NO, "No, the rule stands"), Choice(YES, "Yes, it is an exception")),
        rule=rule,
    )


def about_rate(case: Case, home: str, reference: Decimal | None) -> Doubt:
    """One rate serves a month's claims in a currency, and no other month's."""
    currency, date = case.claim.currency, case.claim.date
    month = f" in {date:%B %Y}" if date else ""
    offer = f"Use the European Central Bank's rate for each claim's day ({reference or 0:.5g} on {date})"
    return Doubt(
        f"rate:{home}:{currency}:{str(date)[:7]}",
        "fact",
        f"No exchange rate is given for {currency}{month}. How many {home} is one {currency}?",
        (Choice(ECB, offer),) if reference else (),
        figure="rate",
        trial=(reference and f"{reference:f}") or None,
    )


def file_choice(file: str) -> str:
    """Not its place in the list, which changes as files come and go."""
    return digest(file)[:4]


def about_file(case: Case, likely: Sequence[FileMatch]) -> Doubt:
    files = (
        Choice(file_choice(match.file), f"Yes, {match.file.replace('#page=', ', page ')} ({match.why})")
        for match in likely
    )
    return Doubt(
        FILE,
        "claim",
        f"{'Is this' if len(likely) == 1 else 'Is one of these'} the receipt for {whose_claim(case)}?",
        (*files, Choice(NO, "No, its receipt is missing")),
        files=tuple(match.file for match in likely),
    )


def about_card(case: Case, match: CardMatch) -> Doubt:
    charge = match.charge
    return Doubt(
        f"card:{digest(str(charge.date), plain(charge.amount), fold_text(charge.merchant))}",
        "claim",
        f"Did the company card already pay for {whose_claim(case)}? It has {charged(match)} ({match.why}).",
        (Choice(YES, "Yes, the company paid"), Choice(NO, "No, that is another purchase")),
    )


def about_repeat(case: Case, other: Case, name: str, likeness: Likeness) -> Doubt:
    claim = other.claim
    return Doubt(
        f"repeat:{digest(str(claim.date), str(claim.amount and claim.amount.normalize()))}",
        "claim",
        f"Is {whose_claim(case)} the same purchase as {name}? {likeness.why.capitalize()}.",
        (Choice(YES, "Yes, pay it once"), Choice(NO, "No, they are two purchases")),
        marks=case.total_marks,
        other=likeness.other,
    )


def about_split(case: Case, likeness: Likeness) -> Doubt:
    return Doubt(
        f"split:{plain(likeness.together)}",
        "claim",
        f"Did {case.claim.employee or 'the claimant'} claim one purchase in parts? {likeness.why}.",
        (Choice(YES, "Yes, the threshold applies to their sum"), Choice(NO, "No, they are separate")),
        rule=likeness.rule,
        other=likeness.other,
        filed_under=likeness.first,
    )


def about_successor(case: Case, cut: Decision) -> Doubt:
    done = {"reject": "rejected", "hold": "held"}.get(
        cut.action, f"reduced to {plain(cut.allowed, case.home)}"
    )
    reason = f' ("{shorten(cut.reason)}")' if cut.reason else ""
    return Doubt(
        f"follows:{cut.evidence}",
        "claim",
        f"A claim that {cut.reviewer} {done} on {cut.at[:10]}{reason} is no longer in the packet. Is "
        f"{whose_claim(case)} that claim again?",
        (Choice(YES, "Yes, that decision applies"), Choice(NO, "No, it is another purchase")),
    )


def charged(match: CardMatch) -> str:
    charge = match.charge
    day = f" on {charge.date}" if charge.date else ""
    return f"a charge of {plain(charge.amount, charge.currency)} from {shorten(charge.merchant)}{day}"


def whose_claim(case: Case) -> str:
    """Such as "Dana Okafor's 48.50 at City Cab on 2026-03-05"."""
    claim = case.claim
    whose = f"{shorten(claim.employee)}'s" if claim.employee else "the"
    what = f"at {claim.merchant}" if claim.merchant else f"for {claim.category or case.purpose or 'a claim'}"
    amount = "claim" if claim.amount is None else case.shown(claim.amount)
    return f"{whose} {amount} {shorten(what)}" + (f" on {claim.date}" if claim.date else "")

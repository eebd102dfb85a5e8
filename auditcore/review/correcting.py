"""Corrections to a claim's facts, to the policy's reading, and to how the claims file is read."""

import re
from collections.abc import Iterable
from dataclasses import asdict, replace
from decimal import Decimal
from pathlib import Path
from typing import Literal

from auditcore.errors import Refused, ReviewError
from auditcore.files import write_together
from auditcore.model import Progress, no_progress
from auditcore.model.claims import InputChoices
from auditcore.model.receipts import Attachment
from auditcore.model.rules import Clause, Rule
from auditcore.packet import same_currency, same_shop
from auditcore.review import rules_file
from auditcore.review.log import Step
from auditcore.review.session import Session, merged_choices
from auditcore.review.state import saved_reading
from auditcore.review.upgrading import CHECKS
from auditcore.review.warnings import unused_files
from auditcore.rules import Case
from auditcore.text import fold, one_line, person_key, shorten
from auditcore.text.money import plain, read_amount

Fact = Literal[
    "total", "amount", "nights", "people", "category", "linked", "separate", "stands", "raised", "cleared",
    "approved_by", "declared_lost",
]  # fmt: skip

_OPERATOR = re.compile(r"(?<=\d) *([-−+*×]) *(?=[^-−+]*\d)")
_SUMMARIES = {
    "total": "Set the receipt total of {claim} to {value}",
    "amount": "Set the amount of {claim} to {value}",
    "nights": "Set the nights of {claim} to {value}",
    "people": "Set the people of {claim} to {value}",
    "category": "Set the category of {claim} to {value}",
    "linked": "Linked {value} to {claim}",
    "separate": "Marked {claim} as not a duplicate",
    "stands": "Chose {claim} to stand",
    "raised": 'Turned the hint "{value}" on {claim} into a finding',
    "cleared": 'Cleared the finding "{value}" on {claim}',
    "approved_by": "Recorded that {value} approved {claim}",
    "declared_lost": "Accepted a signed declaration that the receipt of {claim} is lost",
}


def typed_amount(text: str, currency: str | None = None) -> Decimal:
    """One amount, or a sum of them such as `450-45` or `2*250+30`."""
    parts = ["+", *_OPERATOR.split(text)]
    terms: list[Decimal] = []
    for operator, figure in zip(parts[::2], parts[1::2], strict=True):
        read = read_amount(figure)
        if read is None:
            raise Refused(f'"{shorten(text, 20)}" is not an amount. Type one such as 48.50.')
        if not same_currency(read[1], currency):
            raise Refused(f"Type the amount in {currency}.")
        if operator in "*×":
            terms[-1] *= read[0]
        else:
            terms.append(read[0] if operator == "+" else -read[0])
    return sum(terms[1:], terms[0])


def correct(session: Session, at: int, fact: Fact, typed: str = "") -> Step:
    """Set a fact of a claim to what the reviewer typed or picked. Raises Refused."""
    session.must_be_open()
    case = session.audit.cases[at]
    if fact == "cleared" and typed == "duplicate":
        fact = "separate"
    value = _value(session, at, fact, typed)
    verdict = session.audit.verdicts[at]
    titles = (each.title for each in verdict.findings + verdict.hints if each.code == value)
    said = next(titles, value) if fact in ("raised", "cleared") else value
    summary = _SUMMARIES[fact].format(claim=session.audit.name(at), value=said)
    data = {
        "fact": fact,
        "value": value,
        "checks": CHECKS,
        "basis": session.state.basis(at, fact, case.corrections),
    }
    step = session.write("correction", summary, [session.event(at, data)])
    session.recompute("correction", session.state.push(step))
    return step


def _value(session: Session, at: int, fact: Fact, typed: str) -> str | int | bool:
    case, text = session.audit.cases[at], one_line(typed).strip()
    if fact in ("total", "amount"):
        return _amount(case, fact, typed, session.audit.currency)
    if fact in ("nights", "people"):
        if not re.fullmatch(r"[1-9][0-9]{0,3}", text):
            raise Refused(f"Type the {fact} as a whole number from 1 to 9999.")
        return int(text)
    if fact in ("separate", "stands", "declared_lost"):
        return True
    if fact == "linked":
        if typed not in session.packet.attachments:
            raise Refused(f"{text} is not in the packet.")
        return typed
    if not text:
        raise Refused("Say who approved it." if fact == "approved_by" else f"The {fact} is empty.")
    if fact == "approved_by" and person_key(text) == person_key(case.claim.employee):
        raise Refused("Claimants cannot approve their own claims.")
    if fact == "cleared" and text in ("no_rate", "invalid_claim"):
        raise Refused("This claim has no amount that could be paid. Give its amount instead.")
    if fact == "cleared" and all(each.code != text for each in session.audit.verdicts[at].findings):
        raise Refused("This claim has no such finding.")
    return text


def _amount(case: Case, fact: Fact, typed: str, home: str | None) -> str:
    if fact == "total" and not case.attachments:
        raise Refused("This claim has no attachment whose total could be corrected. Link a file first.")
    currency = (fact == "total" and case.claim.currency) or home
    amount = typed_amount(typed, currency)
    if amount < 0 <= (case.claim.amount or (0 if fact == "total" else -1)):
        raise Refused("The amount cannot be below zero.")
    return plain(amount, currency)


def likeliest_files(session: Session, at: int) -> list[Attachment]:
    """The files that no claim uses, those most like this claim first."""
    claim = session.audit.cases[at].claim
    own_id = fold(claim.receipt_id)

    def likeness(file: Attachment) -> int:
        facts = file.receipt
        days = abs((facts.date - claim.date).days) if facts.date and claim.date else 99
        return (
            4 * (facts.total is not None and facts.total.amount == claim.amount)
            + 3 * bool(claim.merchant and facts.merchant and same_shop(claim.merchant, facts.merchant))
            + 2 * (file.name in claim.offered_files or (claim.has_own_id and own_id in fold(file.name)))
            + (days <= 3)
            + (days == 0)
        )

    files = [session.packet.attachments[name] for name in unused_files(session.audit)]
    return sorted(files, key=likeness, reverse=True)


def correct_rules(
    session: Session, clause: Clause | None, rules: Iterable[Rule] | None, summary: str
) -> Step:
    """Replace a clause's rules in review/rules.toml; see `with_correction`. The audit needs a new `load`."""
    session.must_be_open()
    path = session.rules_path
    before = rules_file.read_text(path) if path.exists() else ""
    after = rules_file.with_correction(before, path, session.policy_as_read, clause, rules)
    if clause and rules is None and _is_unchanged(before, after, path):
        # An earlier packet's correction is withdrawn by correcting the clause back.
        same = (c for c in session.policy_as_read.clauses if (c.line, c.text) == (clause.line, clause.text))
        as_read = next(same, None)
        if as_read and as_read.rules != clause.rules:
            after = rules_file.with_correction(before, path, session.policy_as_read, clause, as_read.rules)
    if _is_unchanged(before, after, path):
        raise Refused("That changes nothing in review/rules.toml.")
    write_together({path: after.encode()})
    try:
        return session.write("rules", summary, before=before, after=after)
    except ReviewError:  # a correction that is not in the log could not be undone
        write_together({path: before.encode()})
        raise


def _is_unchanged(before: str, after: str, path: Path) -> bool:
    return rules_file.read_corrections(after, path) == rules_file.read_corrections(before, path)


def choose_reading(
    session: Session, choice: InputChoices, summary: str, progress: Progress = no_progress
) -> Step:
    """Read the claims another way, and remember that only if they can be read so."""
    session.must_be_open()
    options = session.options
    session.options = replace(options, reading=merged_choices(options.reading, choice))
    try:
        session.load(progress)
    finally:
        session.options = options
    return remember_reading(session, choice, summary)


def remember_reading(session: Session, choice: InputChoices, summary: str) -> Step:
    session.must_be_open()
    step = session.write(
        "reading", summary, **asdict(merged_choices(saved_reading(session.log.steps), choice))
    )
    session.state.push(step)
    return step

"""Correcting the facts of the open claim."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from auditcore.errors import Refused
from auditcore.model.receipts import Attachment
from auditcore.review.correcting import Fact, correct, likeliest_files
from auditcore.review.deciding import lacks_amount
from auditcore.rules import counts
from auditcore.text import shorten
from auditcore.text.money import plain
from tui.modes.deciding import ask_home_amount
from tui.modes.dialogs import Choice, Picker, Prompt

if TYPE_CHECKING:
    from tui.modes.reviewing import Reviewing


def menu(page: Reviewing) -> None:
    session, at = page.session, page.at
    session.must_be_open()
    case, verdict = session.audit.cases[at], session.audit.verdicts[at]
    nights, people = counts.nights(case), counts.people(case)
    facts: list[tuple[Fact, str, str, str]] = [
        (
            "total",
            "Receipt total",
            "" if case.total is None else plain(case.total),
            "in the claim's currency",
        ),
        ("nights", "Nights", str(nights.number), nights.source),
        ("people", "People", str(people.number), people.source),
        ("category", "Category", case.claim.category, f"taken as {case.expense.label or 'no known kind'}"),
    ]
    choices = [
        Choice(label, partial(_ask, page, fact, label, now), f"{now or 'none'} ({source})")
        for fact, label, now, source in facts
        if fact != "total" or case.attachments
    ]
    if lacks_amount(verdict) or case.corrections.amount is not None:
        choices.insert(0, Choice("Amount in the home currency", partial(ask_home_amount, page)))
    choices.append(Choice("Link an unused file", partial(link, page)))
    if any(each.code in ("duplicate", "near_duplicate") for each in verdict.findings + verdict.hints):
        choices.append(Choice("Not a duplicate", partial(save, page, at, "separate")))
    if (session.audit.standing(at).duplicate_of or 0) >= 0 and any(
        f.code == "duplicate" for f in verdict.findings
    ):
        choices.append(
            Choice("Let this claim stand", partial(save, page, at, "stands"), "and reject the other")
        )
    for hint in verdict.hints:
        choices.append(
            Choice("Turn the hint into a finding", partial(save, page, at, "raised", hint.code), hint.message)
        )
    page.app.modes.append(Picker(page.app, f"Correct {session.audit.name(at)}", choices))


def link(page: Reviewing) -> None:
    session, at = page.session, page.at
    session.must_be_open()
    choices = [
        Choice(
            file.name.removeprefix("receipt_texts/"),
            partial(save, page, at, "linked", file.name),
            _about(file),
        )
        for file in likeliest_files(session, at)
    ]
    if not choices:
        raise Refused("Every file is used by a claim. Put the new one in in/receipt_texts, and press R.")
    page.app.modes.append(
        Picker(page.app, f"Link a file to {session.audit.name(at)}, likeliest first", choices)
    )


def save(page: Reviewing, at: int, fact: Fact, typed: str = "") -> None:
    page.stepped(correct(page.session, at, fact, typed), page.at)


def _ask(page: Reviewing, fact: Fact, label: str, now: str) -> None:
    title = f"Correct {page.session.audit.name(page.at)}"
    page.app.modes.append(Prompt(page.app, title, [f"{label}:"], partial(save, page, page.at, fact), now))


def _about(file: Attachment) -> str:
    facts = file.receipt
    parts = (
        facts.total and plain(facts.total.amount),
        facts.date,
        shorten(facts.merchant or ""),
        facts.problem and facts.problem.reason,
    )
    return "  ".join(str(part) for part in parts if part)

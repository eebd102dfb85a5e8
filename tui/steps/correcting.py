"""Correcting the facts of the open claim."""

from collections.abc import Awaitable, Callable, Iterator
from functools import partial

from auditcore.errors import Refused
from auditcore.model.receipts import Attachment
from auditcore.model.verdicts import Verdict
from auditcore.review.correcting import Fact, likeliest_files
from auditcore.review.deciding import lacks_amount, wants_receipt
from auditcore.rules import nights as nights_of
from auditcore.rules import people as people_of
from auditcore.text import shorten
from auditcore.text.money import plain
from tui.actions import key
from tui.frame.desk_page import DeskPage
from tui.frame.dialogs import Confirm, Option, Picker, Prompt
from tui.steps.deciding import ask_home_amount

Correction = Option[Callable[[], Awaitable[None]]]


async def menu(page: DeskPage) -> None:
    at = page.desk.at
    page.session.must_be_open()
    options = [*_facts(page, at), *_findings(page, at)]
    await (await Picker(f"Correct {page.desk.audit.name(at)}", options).ask())()


async def link(page: DeskPage) -> None:
    at = page.desk.at
    page.session.must_be_open()
    files = likeliest_files(page.session, at)
    if not files:
        remedy = f"Put the new one with the other receipts, and press {key('review.reload')}."
        raise Refused(f"Every file is used by a claim. {remedy}")
    options = [Option(file.name.removeprefix("receipt_texts/"), file.name, _about(file)) for file in files]
    title = f"Link a file to {page.desk.audit.name(at)}, likeliest first"
    await save(page, at, "linked", await Picker(title, options).ask())


async def record_approval(page: DeskPage) -> None:
    page.session.must_be_open()
    manager = page.desk.audit.verdicts[page.desk.at].claim.manager
    await _ask(page, "approved_by", "Approved by", manager, "Record an approval of")


async def accept_declaration(page: DeskPage) -> None:
    at = page.desk.at
    page.session.must_be_open()
    if not wants_receipt(page.desk.audit.verdicts[at]):
        raise Refused("No receipt is outstanding for this claim.")
    lines = [f"Do you have a signed declaration that the receipt of {page.desk.audit.name(at)} was lost?"]
    await Confirm("Accept the declaration", lines).ask()
    await save(page, at, "declared_lost")


async def save(page: DeskPage, at: int, fact: Fact, typed: str = "") -> None:
    page.review.correct(at, fact, typed)
    page.saved(page.desk.queue.claim)


def may_repeat(verdict: Verdict) -> bool:
    return any(each.code in ("duplicate", "near_duplicate") for each in verdict.findings + verdict.hints)


async def _ask(page: DeskPage, fact: Fact, label: str, offered: str, verb: str = "Correct") -> None:
    at = page.desk.at
    take = partial(page.review.correct, at, fact)
    await Prompt(f"{verb} {page.desk.audit.name(at)}", [f"{label}:"], take, offered).ask()
    page.saved(at)


def _facts(page: DeskPage, at: int) -> Iterator[Correction]:
    case = page.desk.audit.cases[at]
    nights, people = nights_of(case), people_of(case)
    total = "" if case.total is None else plain(case.total, case.claim.currency)
    facts: list[tuple[Fact, str, str, str]] = [
        ("total", "Receipt total", total, "in the claim's currency"),
        ("nights", "Nights", str(nights.number), nights.source),
        ("people", "People", str(people.number), people.source),
        ("category", "Category", case.claim.category, f"taken as {case.expense.label or 'no known kind'}"),
    ]
    if lacks_amount(page.desk.audit.verdicts[at]) or case.corrections.amount is not None:
        yield Option("Amount in the home currency", partial(ask_home_amount, page))
    for fact, label, now, source in facts[not case.attachments :]:
        yield Option(label, partial(_ask, page, fact, label, now), f"{now or 'none'} ({source})")
    yield Option("Link an unused file", partial(link, page))
    yield Option("Record an approval", partial(record_approval, page))
    if wants_receipt(page.desk.audit.verdicts[at]):
        yield Option("Accept a lost-receipt declaration", partial(accept_declaration, page))


def _findings(page: DeskPage, at: int) -> Iterator[Correction]:
    verdict, original = page.desk.audit.verdicts[at], page.desk.audit.standing(at).duplicate_of
    if may_repeat(verdict):
        yield Option("Not a duplicate", partial(save, page, at, "separate"))
    if original is not None and original >= 0:
        yield Option("Let this claim stand", partial(save, page, at, "stands"), "and reject the other")
    for finding in verdict.findings:
        if finding.code != "duplicate":
            yield Option(
                "Clear the finding", partial(save, page, at, "cleared", finding.code), finding.message
            )
    for hint in verdict.hints:
        yield Option(
            "Turn the hint into a finding", partial(save, page, at, "raised", hint.code), hint.message
        )


def _about(file: Attachment) -> str:
    facts = file.receipt
    total = facts.total and plain(facts.total.amount, facts.currency)
    parts = total, facts.date, shorten(facts.merchant or ""), facts.problem and facts.problem.reason
    return "  ".join(str(part) for part in parts if part)

"""Deciding the marked claims, or else the open one."""

from decimal import Decimal
from functools import partial

from auditcore.errors import Refused
from auditcore.export import wording
from auditcore.model.findings import Action
from auditcore.model.verdicts import Verdict
from auditcore.review.correcting import typed_amount
from auditcore.review.deciding import Outcome, lacks_amount, outcome
from auditcore.text import count, some
from auditcore.text.money import ZERO
from tui import look
from tui.actions import key
from tui.desk import Desk
from tui.frame.desk_page import DeskPage
from tui.frame.dialogs import Confirm, Prompt

_VERBS = {"approve": "Approve", "reduce": "Reduce", "hold": "Hold", "reject": "Reject", None: "Confirm"}


def to_confirm(desk: Desk) -> Verdict | None:
    """The open claim, if Enter would decide it. Enter never overwrites a decision."""
    at = desk.queue.claim
    if at is None or (verdict := desk.audit.verdicts[at]).decision or desk.awaits_photo:
        return None
    is_wanted = desk.flagged or verdict.hints or desk.queue.view.filter == "spot check"
    return verdict if is_wanted else None


def walks_on(desk: Desk) -> bool:
    """Whether Enter goes to the next row: these claims are seldom flagged, and each wants a look."""
    return desk.queue.view.filter in ("hints", "spot check") and desk.queue.cursor + 1 < len(desk.queue)


def confirm(page: DeskPage) -> object:
    if page.desk.marked:
        return act(page, None)
    if to_confirm(page.desk):
        page.review.decide(page.desk.at)
        page.saved()
    go_on(page)
    return None


def go_on(page: DeskPage) -> None:
    desk = page.desk
    if walks_on(desk):
        desk.queue.go_to_row(desk.queue.cursor + 1)
    elif desk.left and not desk.queue.go_to_open(from_here=not (desk.queue.question or desk.awaits_photo)):
        page.shell.say(
            f"{desk.left:,} more to do outside this list: esc or {key('review.filter')}", look.WARN
        )


async def act(page: DeskPage, action: Action | None) -> None:
    """Always asks, also where no reason is needed: one typed ahead would else act as commands."""
    desk = page.desk
    page.session.must_be_open()
    claims = [at for at in sorted(desk.marked) or [desk.at] if action or not desk.audit.verdicts[at].decision]
    if not claims:
        raise Refused("Every marked claim is decided already.")
    if action in ("approve", "reduce") and not desk.marked and lacks_amount(desk.audit.verdicts[desk.at]):
        await ask_home_amount(page)
    amount = await _ask_amount(desk, claims) if action == "reduce" else None
    outcomes = [outcome(desk.audit.verdicts[at], action, amount, desk.audit.currency) for at in claims]
    against, title = any(each.against for each in outcomes), f"{_VERBS[action]} {_which(desk, claims)}"
    lines = _about_several(desk, claims, outcomes) if desk.marked else _about_one(desk, outcomes[0])
    reason = ""
    if action:
        lines.append(
            "Reason, which the employee will see:" if against else "Press enter, or type a reason first:"
        )
        reason = await Prompt(title, lines, a_reason if against else str).ask()
    else:
        await Confirm(title, lines).ask()
    await page.change(
        "Deciding", len(claims), partial(page.review.decide_all, claims, action, amount, reason)
    )
    desk.marked.clear()
    page.saved()
    go_on(page)


async def ask_home_amount(page: DeskPage) -> None:
    at, audit = page.desk.at, page.desk.audit
    claim, home = audit.verdicts[at].claim, audit.currency or "the home currency"
    lines = [f'The claim says "{claim.amount_cell}" {claim.currency or ""}. Its amount in {home}:']
    await Prompt(f"Amount of {audit.name(at)}", lines, partial(page.review.correct, at, "amount")).ask()
    page.saved(at)
    page.draw()


async def note(page: DeskPage) -> None:
    page.session.must_be_open()
    claims = sorted(page.desk.marked) or [page.desk.at]
    lines = ["For you and the next reviewer; the employee does not see it:"]
    await Prompt(f"Note on {_which(page.desk, claims)}", lines, partial(page.review.note, claims)).ask()
    page.saved()


def a_reason(typed: str) -> str:
    if not typed.strip():
        raise Refused("Type a reason, or press escape.")
    return typed


async def _ask_amount(desk: Desk, claims: list[int]) -> Decimal:
    def take(typed: str) -> Decimal:
        amount = typed_amount(typed, desk.audit.currency)
        for at in claims:
            outcome(desk.audit.verdicts[at], "reduce", amount, desk.audit.currency)
        return amount

    verdict = desk.audit.verdicts[claims[0]]
    of = " on each" if desk.marked else f", of {desk.figure(verdict.amount)}"
    offered = "" if desk.marked else desk.figure(verdict.allowed or verdict.payable or verdict.amount)
    lines = [f"Amount to allow{of}. A sum such as 450-45 will do:"]
    return await Prompt(f"Edit the amount of {_which(desk, claims)}", lines, take, offered).ask()


def _about_one(desk: Desk, result: Outcome) -> list[str]:
    audit, at = desk.audit, desk.at
    verdict = audit.verdicts[at]
    if not result.against:
        return [f"As recommended: {wording.recommendation(verdict, audit.currency)}."]
    lines = [
        f"Recommended: {wording.recommendation(verdict, audit.currency)}.",
        f"You allow {desk.figure(result.allowed)} of {desk.figure(verdict.amount)}.",
    ]
    other = audit.counterpart(at) if result.action == "reject" else None
    if other is not None and audit.standing(other).duplicate_of == at:
        lines.append(f"Its duplicate {audit.name(other)} will then stand in its place.")
    return lines


def _about_several(desk: Desk, claims: list[int], outcomes: list[Outcome]) -> list[str]:
    """They are named, since marks outlast a search or a filter."""
    verdicts = [desk.audit.verdicts[at] for at in claims]
    claimed = wording.money(
        sum((each.amount for each in verdicts if each.counted), ZERO), desk.audit.currency
    )
    allowed = desk.figure(sum((each.allowed for each in outcomes), ZERO))
    lines = [
        f"{count(len(claims), 'claim')}: {claimed} claimed, {allowed} will be allowed.",
        some([desk.audit.name(at) for at in claims], 8),
    ]
    if replaced := sum(each.decision is not None for each in verdicts):
        lines.append(f"This replaces {count(replaced, 'decision')}.")
    if against := sum(each.against for each in outcomes):
        lines.append(f"It goes against {count(against, 'recommendation')}.")
    return lines


def _which(desk: Desk, claims: list[int]) -> str:
    return count(len(claims), "marked claim") if desk.marked else desk.audit.name(claims[0])

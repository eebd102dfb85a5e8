"""The keys that decide: on the marked claims, or else on the open one."""

from __future__ import annotations

from collections.abc import Callable
from decimal import Decimal
from functools import partial
from typing import TYPE_CHECKING

from auditcore.errors import Refused
from auditcore.export import wording
from auditcore.model.findings import Action
from auditcore.model.verdicts import Verdict
from auditcore.review import deciding
from auditcore.review.correcting import correct, typed_amount
from auditcore.review.log import Step
from auditcore.text import count, some
from auditcore.text.money import ZERO, plain
from tui import look
from tui.modes import listing
from tui.modes.dialogs import Confirm, Prompt
from tui.queue import INSTANT

if TYPE_CHECKING:
    from tui.modes.reviewing import Reviewing

_VERBS = {"approve": "Approve", "reduce": "Reduce", "hold": "Hold", "reject": "Reject", None: "Confirm"}


def to_confirm(page: Reviewing) -> Verdict | None:
    """The open claim, if Enter would decide it. Enter never overwrites a decision."""
    audit, at = page.session.audit, page.queue.current
    if at is None or (verdict := audit.verdicts[at]).decision:
        return None
    return verdict if audit.totals.flagged or verdict.hints else None


def confirm(page: Reviewing) -> None:
    if page.marked or to_confirm(page):
        act(page, None)
    else:
        _go_on(page)


def act(page: Reviewing, action: Action | None) -> None:
    session = page.session
    session.must_be_open()
    claims = sorted(page.marked) or [page.at]
    verdict = session.audit.verdicts[claims[0]]
    if action is None:
        claims = [at for at in claims if not session.audit.verdicts[at].decision]
        if not claims:
            raise Refused("Every marked claim is decided already.")
    if action in ("approve", "reduce") and not page.marked and deciding.lacks_amount(verdict):
        ask_home_amount(page, partial(page.app.ask, act, page, action))
    elif action == "reduce":
        lines = [
            "Amount to allow on each:" if page.marked else f"Amount to allow, of {plain(verdict.amount)}:"
        ]
        offered = "" if page.marked else plain(verdict.allowed or verdict.payable or verdict.amount)
        title = f"Edit the amount of {_which(page, claims)}"
        page.app.modes.append(
            Prompt(
                page.app,
                title,
                lines,
                lambda typed: _ask(page, claims, action, typed_amount(typed, session.audit.currency)),
                offered,
            )
        )
    else:
        _ask(page, claims, action, None)


def ask_home_amount(page: Reviewing, then: Callable[[], object] = lambda: None) -> None:
    at, session = page.at, page.session
    claim = session.audit.verdicts[at].claim

    def save(typed: str) -> None:
        page.stepped(correct(session, at, "amount", typed), at)
        then()

    home = session.audit.currency or "the home currency"
    lines = [f'The claim says "{claim.amount_cell}" {claim.currency or ""}. Its amount in {home}:']
    page.app.modes.append(Prompt(page.app, f"Amount of {claim.receipt_id}", lines, save))


def note(page: Reviewing) -> None:
    def save(typed: str) -> None:
        page.stepped(deciding.note(page.session, claims, typed))

    page.session.must_be_open()
    claims = sorted(page.marked) or [page.at]
    lines = ["For you and the next reviewer; the employee does not see it:"]
    page.app.modes.append(Prompt(page.app, f"Note on {_which(page, claims)}", lines, save))


def undo(page: Reviewing) -> None:
    session, standing = page.session, page.session.state.standing

    def undone(result: tuple[Step, list[int]]) -> None:
        step, claims = result
        page.stepped(step, claims[0] if claims else None)
        say = partial(page.app.say, f"Undone: {step.summary}", look.WARN)
        if step.kind in ("rules", "reading"):
            page.app.reload(
                "Checking claims",
                partial(session.load, packet=session.packet if step.kind == "rules" else None),
                say,
            )
        else:
            say()

    if standing and len(standing[-1].events) > INSTANT:
        page.app.work("Undoing", lambda _: deciding.undo(session), undone)
    else:
        undone(deciding.undo(session))


def _ask(page: Reviewing, claims: list[int], action: Action | None, amount: Decimal | None) -> None:
    """Enter on one claim decides at once. All else asks, once.

    So does a key that agrees with the recommendation: a reason typed after it would else act as commands.
    """
    outcomes = [deciding.outcome(page.session.audit.verdicts[at], action, amount) for at in claims]
    against = any(outcome.against for outcome in outcomes)
    save = partial(_save, page, claims, action, amount, against)
    title = f"{_VERBS[action]} {_which(page, claims)}"
    if action is None and not page.marked:
        save()
        return
    lines = (
        _about_several(page, claims, outcomes) if page.marked else _about_one(page, claims[0], outcomes[0])
    )
    if action:
        question = (
            "Reason, which the employee will see:" if against else "Press enter, or type a reason first:"
        )
        page.app.modes.append(Prompt(page.app, title, [*lines, question], save))
    else:
        page.app.modes.append(Confirm(page.app, title, lines, save))


def _about_one(page: Reviewing, at: int, outcome: deciding.Outcome) -> list[str]:
    audit = page.session.audit
    verdict = audit.verdicts[at]
    if not outcome.against:
        return [f"As recommended: {wording.recommendation(verdict)}."]
    lines = [
        f"Recommended: {wording.recommendation(verdict)}.",
        f"You allow {plain(outcome.allowed)} of {plain(verdict.amount)}.",
    ]
    other = audit.counterpart(at) if outcome.action == "reject" else None
    if other is not None and audit.standing(other).duplicate_of == at:
        lines.append(f"Its duplicate {audit.name(other)} will then stand in its place.")
    return lines


def _about_several(page: Reviewing, claims: list[int], outcomes: list[deciding.Outcome]) -> list[str]:
    """They are named, since marks outlast a search or a filter."""
    audit = page.session.audit
    verdicts = [audit.verdicts[at] for at in claims]
    claimed = wording.money(sum((each.amount for each in verdicts if each.counted), ZERO), audit.currency)
    allowed = sum((outcome.allowed for outcome in outcomes), ZERO)
    lines = [
        f"{count(len(claims), 'claim')}: {claimed} claimed, {plain(allowed)} will be allowed.",
        some([each.claim.receipt_id for each in verdicts], 8),
    ]
    if replaced := sum(each.decision is not None for each in verdicts):
        lines.append(f"This replaces {count(replaced, 'decision')}.")
    if against := sum(outcome.against for outcome in outcomes):
        lines.append(f"It goes against {count(against, 'recommendation')}.")
    return lines


def _save(
    page: Reviewing,
    claims: list[int],
    action: Action | None,
    amount: Decimal | None,
    against: bool,
    reason: str = "",
) -> None:
    if against and not reason.strip():
        raise Refused("Type a reason, or press escape.")

    def saved(step: Step) -> None:
        page.marked.clear()
        page.stepped(step)
        _go_on(page)

    decide = partial(deciding.decide, page.session, claims, action, amount, reason)
    if len(claims) > INSTANT:
        page.app.work("Deciding", lambda _: decide(), saved)
    else:
        saved(decide())


def _go_on(page: Reviewing) -> None:
    undecided = page.session.audit.totals.undecided
    if listing.walks_hints(page):
        page.move(1)
    elif undecided and not page.queue.go_to_undecided(from_here=True):
        page.app.say(
            f"{count(undecided, 'undecided claim')} outside this list: esc or f shows more", look.WARN
        )


def _which(page: Reviewing, claims: list[int]) -> str:
    return count(len(claims), "marked claim") if page.marked else page.session.audit.name(claims[0])

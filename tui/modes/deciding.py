"""The keys that decide: on the marked claims, or else on the open one."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import partial
from typing import TYPE_CHECKING

from auditcore.errors import Refused
from auditcore.export import wording
from auditcore.model.verdicts import Action
from auditcore.money import ZERO, plain
from auditcore.review import deciding
from auditcore.review.correcting import correct, typed_amount
from auditcore.review.log import Step
from auditcore.text import count
from tui import look
from tui.modes.dialogs import Confirm, Notice, Prompt
from tui.queue import INSTANT

if TYPE_CHECKING:
    from tui.modes.reviewing import Reviewing

_VERBS = {"approve": "Approve", "reduce": "Reduce", "hold": "Hold", "reject": "Reject", None: "Confirm"}


def confirm(page: Reviewing) -> None:
    """Enter never overwrites a decision: it passes over the claims that have one."""
    audit, at = page.session.audit, page.queue.current
    if page.marked or (at is not None and not audit.verdicts[at].decision and audit.totals.flagged):
        act(page, None)
    else:
        _go_on(page)


def act(page: Reviewing, action: Action | None) -> None:
    with _text_may_follow(page) if action else contextlib.nullcontext():
        _act(page, action)


@contextlib.contextmanager
def _text_may_follow(page: Reviewing) -> Iterator[None]:
    """A refusal waits for enter or escape, so that a reason typed ahead does not act as commands."""
    try:
        yield
    except Refused as refusal:
        page.app.modes.append(Notice(page.app, str(refusal)))


def _act(page: Reviewing, action: Action | None) -> None:
    session = page.session
    session.must_be_open()
    claims = sorted(page.marked) or [page.at]
    verdict = session.audit.verdicts[claims[0]]
    if action is None:
        claims = [at for at in claims if not session.audit.verdicts[at].decision]
        if not claims:
            raise Refused("Every marked claim is decided already.")
    if action in ("approve", "reduce") and not page.marked and deciding.lacks_amount(verdict):
        ask_home_amount(page, partial(act, page, action))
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

    with _text_may_follow(page):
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
    """Enter on one claim decides at once. All else asks, once: a reason may follow in the same burst."""
    audit = page.session.audit
    verdicts = [audit.verdicts[at] for at in claims]
    outcomes = [deciding.outcome(verdict, action, amount) for verdict in verdicts]
    against = sum(outcome.against for outcome in outcomes)
    save = partial(_save, page, claims, action, amount, against > 0)
    title = f"{_VERBS[action]} {_which(page, claims)}"
    if page.marked:
        claimed = sum((verdict.amount for verdict in verdicts if verdict.counted), ZERO)
        allowed = sum((outcome.allowed for outcome in outcomes), ZERO)
        money = wording.money(plain(claimed), audit.currency)
        lines = [f"{count(len(claims), 'claim')}: {money} claimed, {plain(allowed)} will be allowed."]
        if replaced := sum(verdict.decision is not None for verdict in verdicts):
            lines.append(f"This replaces {count(replaced, 'decision')}.")
        if against:
            lines.append(f"It goes against {count(against, 'recommendation')}.")
    else:
        lines = [
            f"Recommended: {wording.recommendation(verdicts[0])}. You allow {plain(outcomes[0].allowed)}."
        ]
        other = audit.counterpart(claims[0]) if against and outcomes[0].action == "reject" else None
        if other is not None and audit.standing(other).duplicate_of == claims[0]:
            lines.append(f"Its duplicate {audit.name(other)} will then stand in its place.")
    if action:
        question = "Reason, which the employee will see:" if against else "A reason if you wish, then enter:"
        page.app.modes.append(Prompt(page.app, title, [*lines, question], save))
    elif page.marked:
        page.app.modes.append(Confirm(page.app, title, lines, save))
    else:
        save()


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
    if undecided and not page.queue.go_to_undecided(from_here=True):
        page.app.say(
            f"{count(undecided, 'undecided claim')} outside this list: esc or f shows more", look.WARN
        )


def _which(page: Reviewing, claims: list[int]) -> str:
    return count(len(claims), "marked claim") if page.marked else page.session.audit.name(claims[0])

"""The queue's rows: two lines each in a narrow pane, one in a wide one."""

from typing import NamedTuple

from rich.text import Text

from auditcore.export import wording
from auditcore.model.claims import Claim
from auditcore.model.findings import Finding
from auditcore.model.questions import Question
from auditcore.model.verdicts import Verdict
from auditcore.text import count
from auditcore.text.money import plain
from tui import look
from tui.actions import key
from tui.desk import Desk
from tui.queue import Queue
from tui.widgets.pane import Content, document

SIGNS = {"approve": "✓", "reduce": "↓", "hold": "‖", "reject": "✗"}
_LABELS = {
    "missing_attachment": "no receipt",
    "invalid_attachment": "bad receipt",
    "unread_attachment": "check receipt",
    "amount_mismatch": "mismatch",
    "prohibited": "excluded",
    "tip_over_limit": "tip",
    "mileage_over_rate": "mileage",
    "approval_missing": "approval",
    "missing_information": "no details",
    "invalid_claim": "no amount",
    "near_duplicate": "lookalike",
    "paid_by_company": "on the card",
}
_WHO, _LABEL = 22, 16  # cells, in a row of one line


class _Row(NamedTuple):
    sign: tuple[str, str]
    who: str
    amount: str
    about: str
    label: tuple[str, str]
    is_settled: bool


def queue_pane(desk: Desk, one_line: bool) -> Content:
    queue, marked = desk.queue, desk.marked
    if not len(queue):
        return document(queue.view.title, [look.quiet(_why_empty(queue))])

    def row(nth: int, width: int) -> Text:
        listed = queue[nth]
        if isinstance(listed, Question):
            return _laid_out(_question(desk, listed), "  " * bool(marked), width, one_line)
        box = "● " if listed in marked else "  " * bool(marked)
        return _laid_out(_claim(desk, queue.verdicts[listed]), box, width, one_line)

    position = f"{queue.cursor + 1:,} of {len(queue):,}" + f" · {len(marked):,} marked" * bool(marked)
    version = queue, desk.changes, len(marked), one_line
    height = 1 if one_line else 2
    return Content(
        queue.view.title, len(queue), row, "queue", height, queue.cursor, subtitle=position, version=version
    )


def finding_names(verdict: Verdict) -> list[str]:
    """Less a receipt that the policy waives."""
    return [_name(each) for each in verdict.findings if each.effect != "approve"]


def claimed(verdict: Verdict, home: str | None) -> str:
    """A claim that cannot be converted names its currency."""
    if verdict.counted:
        return plain(verdict.amount, home)
    return wording.money(verdict.amount, wording.verdict_currency(verdict, home))


def _claim(desk: Desk, verdict: Verdict) -> _Row:
    claim, (sign, colour) = verdict.claim, _sign(verdict)
    first, *others = finding_names(verdict) or [*map(_name, verdict.hints)] or [claim.category[:_LABEL]]
    return _Row(
        (sign, f"bold {colour}"),
        _who(claim),
        claimed(verdict, desk.audit.currency),
        _purchase(claim),
        (first + f" +{len(others)}" * bool(others), colour if verdict.undecided else look.QUIET),
        verdict.decision is not None,
    )


def _question(desk: Desk, question: Question) -> _Row:
    who, about = count(len(question.claims), "claim"), question.text
    if len(question.claims) == 1:
        claim = desk.audit.verdicts[question.claims[0]].claim
        who, about = _who(claim), _purchase(claim).rstrip() or about
    sign = ("✓", f"bold {look.GOOD}") if question.answer else ("?", look.KEY)
    label = ("answered", look.QUIET) if question.answer else ("question", look.ACCENT)
    return _Row(sign, who, desk.figure(question.at_stake), about, label, bool(question.answer))


def _who(claim: Claim) -> str:
    return f"{claim.receipt_id[-10:] * claim.has_own_id} {claim.employee}".strip()


def _purchase(claim: Claim) -> str:
    day = f"{claim.date.day} {claim.date:%b}".rjust(6) + " " if claim.date else ""
    return day + (claim.merchant or claim.description)


def _laid_out(row: _Row, box: str, width: int, one_line: bool) -> Text:
    """The label is never cut: the merchant is."""
    start, style = (" ", (box, look.KEY), row.sign, " "), look.QUIET * row.is_settled
    room, label = width - len(box) - 3, row.label[0]
    if one_line:
        amount = row.amount.rjust(9)
        about = look.fit(row.about, room - _WHO - len(amount) - max(len(label), _LABEL) - 4)
        return look.text(*start, look.fit(row.who, _WHO), f" {about} {amount}  ", row.label, style=style)
    above = look.text(*start, look.fit(row.who, room - len(row.amount) - 1), f" {row.amount}")
    about = look.fit(row.about, room - len(label) - 1)
    both = look.lines(above, look.text(" " * (width - room), (f"{about} ", look.QUIET), row.label))
    both.style = style
    return both


def _why_empty(queue: Queue) -> str:
    if not queue.verdicts:
        return "The claims file holds no claims."
    if queue.view.search or queue.view.group:
        return "No claim matches. Escape clears the search."
    return f"Nothing is listed under this filter. Press {key('review.filter')} to change it."


def _sign(verdict: Verdict) -> tuple[str, str]:
    if verdict.decision:
        return SIGNS[verdict.action], look.ACTION_COLOURS[verdict.action]
    if verdict.undecided:
        return "↻" if verdict.stale else "!", look.ACTION_COLOURS[verdict.recommended]
    return ("~", look.ACCENT) if verdict.hints else ("·", look.QUIET)


def _name(finding: Finding) -> str:
    if finding.code == "over_cap":
        name = finding.title.removesuffix(" exceeded")
        return name if len(name) <= _LABEL else "over a cap"
    return _LABELS.get(finding.code, finding.code.replace("_", " "))

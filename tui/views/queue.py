"""The queue's rows."""

from collections.abc import Collection

from rich.text import Text

from auditcore.model.findings import Finding
from auditcore.model.verdicts import Verdict
from auditcore.text.money import plain
from tui import look
from tui.queue import Queue
from tui.widgets.pane import Content, document

SIGNS = {"approve": "✓", "reduce": "↓", "hold": "‖", "reject": "✗"}
_LABELS = {
    "missing_attachment": "no file",
    "invalid_attachment": "bad file",
    "unread_attachment": "check file",
    "amount_mismatch": "mismatch",
    "prohibited": "excluded",
    "tip_over_limit": "tip",
    "mileage_over_rate": "mileage",
    "approval_missing": "approval",
    "missing_information": "no details",
    "invalid_claim": "no amount",
    "near_duplicate": "lookalike",
}


def queue_pane(queue: Queue, marked: Collection[int]) -> Content:
    if not queue.rows:
        return document(queue.view.title, [look.text(_why_empty(queue), style=look.QUIET)])
    # From a sample, so that the columns stay put and cost nothing.
    sample = queue.verdicts[:100] + queue.verdicts[-100:]
    id_width = min(max(len(verdict.claim.receipt_id) for verdict in sample), 10)
    amount_width = max(len(plain(verdict.amount)) for verdict in sample)

    def row(nth: int, width: int) -> Text:
        at = queue.rows[nth]
        verdict, amount = queue.verdicts[at], plain(queue.verdicts[at].amount).rjust(amount_width)
        sign, colour = _sign(verdict)
        box = "● " if at in marked else "  " if marked else ""
        room = width - len(box) - id_width - len(amount) - 7
        label_width = min(max(room // 2, 11), room - 4, 24)
        claim, receipt_id = verdict.claim, verdict.claim.receipt_id
        return look.text(
            ("▸" if nth == queue.cursor else " ", look.KEY),
            (box, look.KEY),
            (f"{sign} ", f"bold {colour}"),
            look.fit(
                receipt_id if len(receipt_id) <= id_width else "…" + receipt_id[1 - id_width :], id_width
            ),
            " ",
            look.fit(
                _short_name(claim.employee, room - label_width + 1) or claim.merchant, room - label_width + 1
            ),
            f" {amount} ",
            (_label(verdict, label_width), colour if verdict.undecided else look.QUIET),
            style=look.QUIET if verdict.decision and nth != queue.cursor else "",
        )

    position = f"{queue.cursor + 1:,} of {len(queue.rows):,}" + (
        f" · {len(marked):,} marked" if marked else ""
    )
    return Content(queue.view.title, len(queue.rows), row, "queue", False, queue.cursor, subtitle=position)


def _why_empty(queue: Queue) -> str:
    if not queue.verdicts:
        return "The claims file holds no claims."
    if queue.view.search or queue.view.group:
        return "No claim matches. Escape clears the search."
    return "No claim is listed under this filter. Press f to change it."


def _sign(verdict: Verdict) -> tuple[str, str]:
    if verdict.decision:
        return SIGNS[verdict.action], look.ACTION_COLOURS[verdict.action]
    if verdict.undecided:
        return "↻" if verdict.stale else "!", look.ACTION_COLOURS[verdict.recommended]
    return ("?", look.ACCENT) if verdict.hints else ("·", look.QUIET)


def finding_names(verdict: Verdict) -> list[str]:
    return [_name(each) for each in sorted(verdict.findings, key=lambda each: each.effect == "approve")]


def _label(verdict: Verdict, width: int) -> str:
    names = finding_names(verdict) or [*map(_name, verdict.hints)] or [verdict.claim.category]
    whole, more = ", ".join(names), f"+{len(names) - 1}"
    if len(names) > 1 and len(whole) > width:
        whole = look.fit(names[0], min(len(names[0]) + 1, width - len(more))) + more
    return look.fit(whole, width)


def _name(finding: Finding) -> str:
    if finding.code == "over_cap":
        return finding.message.partition(" exceeded")[0]
    return _LABELS.get(finding.code, finding.code.replace("_", " "))


def _short_name(name: str, width: int) -> str:
    """The family name, where the whole does not fit."""
    if len(name) <= width or not name.split():
        return name
    return name.partition(",")[0] if "," in name else name.split()[-1]

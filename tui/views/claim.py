"""A claim with its findings, their evidence, and what has been done about it."""

from collections.abc import Iterator

from rich.text import Text

from auditcore.export import wording
from auditcore.model.claims import Claim
from auditcore.model.findings import Finding
from auditcore.model.verdicts import Verdict
from auditcore.review.deciding import lacks_amount
from auditcore.review.session import Session
from auditcore.text import shorten
from auditcore.text.money import plain
from tui import look
from tui.views.queue import SIGNS, finding_names
from tui.widgets.pane import Content, document

_LONGEST = 600  # characters of one cell or clause
_MOST_UNCHECKED = 4
_LABELS_WIDTH = 12
_DETAILS = {
    "submitted": "Submitted", "approval": "Approval", "nights": "Nights", "attendees_cell": "Attendees",
    "distance": "Distance", "city": "City", "trip": "Trip", "paid_by": "Paid by",
    "cost_centre": "Cost centre", "account": "Account", "email": "E-mail",
}  # fmt: skip


def claim_pane(session: Session, at: int) -> Content:
    verdict = session.audit.verdicts[at]
    blocks = [
        [*headline(verdict.claim), *_amounts(verdict, session.audit.currency)],
        list(_decision(verdict)),
        # On a small screen the later ones are out of view.
        [look.text(f"{len(verdict.findings)} findings: {', '.join(finding_names(verdict))}", style=look.WARN)]
        * (len(verdict.findings) > 1),
        *(list(_finding(session, finding, "!", look.WARN)) for finding in verdict.findings),
        [] if verdict.findings else [look.text("✓ No findings", style=look.GOOD)],
        *(list(_finding(session, hint, "? Hint:", look.ACCENT)) for hint in verdict.hints),
        list(_remarks(session, at)),
        list(_unchecked(session, at)),
        list(_details(session, verdict.claim)),
    ]
    rows = [row for block in blocks if block for row in (*block, Text())][:-1]
    return document(title(verdict.claim), rows, ("claim", at))


def title(claim: Claim) -> str:
    return " · ".join(shorten(part) for part in (claim.receipt_id, claim.employee) if part)


def headline(claim: Claim) -> Iterator[Text]:
    parts = [
        (str(claim.date or ""), ""),
        (shorten(claim.merchant), "bold"),
        (shorten(claim.category), look.QUIET),
    ]
    if line := look.text(*((f"{words}  ", style) for words, style in parts if words)):
        yield line
    yield from (
        look.text(shorten(cell, _LONGEST), style="italic")
        for cell in (claim.description, claim.notes)
        if cell
    )


def _amounts(verdict: Verdict, home: str | None) -> Iterator[Text]:
    claim, colour = verdict.claim, look.ACTION_COLOURS[verdict.action]
    line = look.text(("Claimed ", look.QUIET), (plain(verdict.amount), "bold"))
    if not verdict.counted:
        line += look.text(f" {wording.currency_of(verdict, home)}")
    line += look.text(("  Allowed ", look.QUIET), (plain(verdict.allowed), f"bold {colour}"))
    yield line
    if verdict.counted and claim.amount is not None and claim.currency not in (None, home, "$"):
        yield look.text(f"Converted from {wording.money(claim.amount, claim.currency)}", style=look.QUIET)
    if lacks_amount(verdict):
        yield look.text(
            ("e", look.KEY), f" enters its amount in {home or 'the home currency'}", style=look.QUIET
        )
    if verdict.held and verdict.counted:
        yield look.text(("Held ", look.QUIET), (plain(verdict.held), colour))


def _decision(verdict: Verdict) -> Iterator[Text]:
    if decision := verdict.decision:
        colour = look.ACTION_COLOURS[decision.action]
        yield look.text(
            f"{SIGNS[decision.action]} {wording.action_sentence(verdict)}", style=f"bold {colour}"
        )
        yield look.text(f"  decided by {decision.reviewer}, {_moment(decision.at)}", style=look.QUIET)
    elif earlier := verdict.stale:
        reason = f": {earlier.reason}" if earlier.reason else ""
        yield look.text("↻ Changed since it was decided", style=f"bold {look.WARN}")
        yield look.text(f"  Earlier: {earlier.action}, {plain(earlier.allowed)} allowed{reason}")
        yield look.text(f"  by {earlier.reviewer}, {_moment(earlier.at)}", style=look.QUIET)


def _finding(session: Session, finding: Finding, sign: str, colour: str) -> Iterator[Text]:
    name, _, detail = finding.issue.partition(": ")
    is_hint = sign != "!"
    yield look.text(
        f"{sign} {name if is_hint else look.sentence(name)}", style=colour if is_hint else f"bold {colour}"
    )
    if detail:
        yield look.text(f"  {look.sentence(detail)}")
    if finding.arithmetic and finding.arithmetic not in detail:
        yield look.text(f"  {finding.arithmetic}")
    if rule := finding.rule:
        place = f"policy.md:{rule.line}" if rule.line else "added rule"
        quotation = shorten(wording.quotation(rule, session.policy.clauses), _LONGEST)
        yield look.text(f"  {place} ", (f"“{quotation}”", "italic"), style=look.QUIET)
    if finding.other is not None:
        yield look.text("  ", ("c", look.KEY), " shows the two side by side", style=look.QUIET)


def _remarks(session: Session, at: int) -> Iterator[Text]:
    for step, event in session.state.entries.get(at, ()):
        if step.kind in ("note", "correction"):
            words = event.data["text"] if step.kind == "note" else step.summary
            yield look.text(f"✎ {words} ", (f"({step.reviewer}, {_moment(step.at)})", look.QUIET))


def _unchecked(session: Session, at: int) -> Iterator[Text]:
    clauses = session.audit.book.unchecked_for(session.audit.cases[at].expense)
    if clauses:
        yield look.text("Not checked, and may apply", style="bold")
    for clause in clauses[:_MOST_UNCHECKED]:
        yield look.text(
            f"  policy.md:{clause.line} ", (f"“{shorten(clause.text, 200)}”", "italic"), style=look.QUIET
        )
    if len(clauses) > _MOST_UNCHECKED:
        yield look.text(
            f"  and {len(clauses) - _MOST_UNCHECKED} more, under ", ("p", look.KEY), style=look.QUIET
        )


def _details(session: Session, claim: Claim) -> Iterator[Text]:
    table = session.packet.table
    cells = [(label, getattr(claim, name)) for name, label in _DETAILS.items()]
    cells = [pair for pair in (*cells, *zip(table.other_headers, claim.others, strict=False)) if pair[1]]
    column = min(max((len(label) for label, _ in cells), default=0), _LABELS_WIDTH)
    for label, cell in cells:
        yield look.text((f"{shorten(label):{column}}  ", look.QUIET), shorten(str(cell), _LONGEST))
    yield look.text(f"{table.file.rpartition('/')[2]}, line {claim.line}", style=look.QUIET)


def _moment(at: str) -> str:
    return at[:16].replace("T", " ")

"""A claim with its findings, their evidence, and what has been done about it."""

from collections.abc import Iterator

from rich.text import Text

from auditcore.export import wording
from auditcore.model.claims import Claim
from auditcore.model.findings import Finding
from auditcore.model.rules import Rule
from auditcore.model.verdicts import Verdict
from auditcore.review.deciding import lacks_amount
from auditcore.review.session import Session
from auditcore.rules import quotation
from auditcore.text import count, shorten
from auditcore.text.money import plain
from tui import look
from tui.views.queue import SIGNS, claimed, finding_names
from tui.widgets.pane import Content, document

_LONGEST = 600  # characters of one cell or clause
_LABELS_WIDTH = 12
_DETAILS = {
    "submitted": "Submitted", "approval": "Approval", "nights": "Nights", "attendees_cell": "Attendees",
    "distance": "Distance", "city": "City", "trip": "Trip", "paid_by": "Paid by",
    "cost_centre": "Cost centre", "account": "Account", "email": "E-mail", "grade": "Grade",
    "manager": "Manager",
}  # fmt: skip
_CURES = {  # the action that most often settles a finding
    "duplicate": ("review.compare", "shows the two side by side"),
    "approval_missing": ("review.approval", "records an approval"),
    "invalid_attachment": ("review.lost", "accepts a signed declaration in its place"),
    "no_rate": ("review.amount", "enters its amount in the home currency"),
    "invalid_claim": ("review.amount", "enters its amount"),
    "unread_attachment": ("review.correct", "enters the receipt's total"),
}


def claim_pane(session: Session, at: int) -> Content:
    verdict = session.audit.verdicts[at]
    names = finding_names(verdict)
    findings = [each for each in verdict.findings if each.effect != "approve"]
    waived = [each for each in verdict.findings if each.effect == "approve"]
    rows = look.blocks(
        [*headline(verdict.claim), *_amounts(verdict, session.audit.currency)],
        _decision(verdict, session.audit.currency),
        (look.text(("? Open question: ", look.KEY), each.text) for each in session.audit.questions_on(at)),
        # On a small screen the later ones are out of view.
        [look.text(f"{len(names)} findings: {', '.join(names)}", style=look.WARN)] * (len(names) > 1),
        *(_finding(session, finding, "!", f"bold {look.WARN}") for finding in findings),
        [] if findings else [look.text("✓ Payable in full" if waived else "✓ No findings", style=look.GOOD)],
        (look.quiet(f"· {look.sentence(each.detail)}") for each in waived),
        *(_finding(session, hint, "~", look.ACCENT) for hint in verdict.hints),
        _remarks(session, at),
        _details(session, at),
    )
    return document(title(verdict.claim), rows, ("claim", at))


def title(claim: Claim) -> str:
    parts = (claim.receipt_id * claim.has_own_id, claim.employee)
    return " · ".join(shorten(part) for part in parts if part) or "Claim"


def headline(claim: Claim) -> Iterator[Text]:
    parts = (
        (str(claim.date or ""), ""),
        (shorten(claim.merchant), "bold"),
        (shorten(claim.category), look.QUIET),
    )
    if line := look.text(*((f"{words}  ", style) for words, style in parts if words)):
        line.rstrip()
        yield line
    for cell in filter(None, (claim.description, claim.notes)):
        yield look.text(shorten(cell, _LONGEST), style="italic")


def citation(session: Session, rule: Rule) -> Text:
    name = session.packet.policy_name.rpartition("/")[2]
    place = f"{name if len(name) <= _LABELS_WIDTH else 'policy'}:{rule.line}" if rule.line else "added rule"
    quoted = shorten(quotation(rule, session.policy.clauses), _LONGEST)
    return look.quiet(f"  {place} ", (f"“{quoted}”", "italic"))


def _amounts(verdict: Verdict, home: str | None) -> Iterator[Text]:
    claim, colour = verdict.claim, look.ACTION_COLOURS[verdict.action]
    yield look.text(
        ("Claimed ", look.QUIET),
        (claimed(verdict, home), "bold"),
        ("  Allowed ", look.QUIET),
        (plain(verdict.allowed, home), f"bold {colour}"),
    )
    if not lacks_amount(verdict) and claim.amount is not None and claim.currency not in (None, home, "$"):
        yield look.quiet(f"Converted from {wording.money(claim.amount, claim.currency)}")
    if verdict.held and verdict.counted:
        yield look.text(("Held ", look.QUIET), (plain(verdict.held, home), colour))


def _decision(verdict: Verdict, home: str | None) -> Iterator[Text]:
    if decision := verdict.decision:
        colour = look.ACTION_COLOURS[decision.action]
        yield look.text(
            f"{SIGNS[decision.action]} {wording.action_sentence(verdict, home)}", style=f"bold {colour}"
        )
        yield look.quiet(f"  decided by {decision.reviewer}, {look.moment(decision.at)}")
    elif earlier := verdict.stale:
        reason = f": {earlier.reason}" if earlier.reason else ""
        yield look.text("↻ Changed since it was decided", style=f"bold {look.WARN}")
        yield look.text(f"  Earlier: {earlier.action}, {earlier.allowed} allowed{reason}")
        yield look.quiet(f"  by {earlier.reviewer}, {look.moment(earlier.at)}")


def _finding(session: Session, finding: Finding, sign: str, style: str) -> Iterator[Text]:
    name = session.audit.title(finding)
    name = f"hint: {name}" if sign == "~" and finding.code != "cleared" else name
    yield look.text(f"{sign} {look.sentence(name)}", style=style)
    for words in filter(None, (finding.detail, finding.arithmetic)):
        yield look.text(f"  {look.sentence(words)}")
    if finding.rule:
        yield citation(session, finding.rule)
        if finding.rule.correction:
            yield look.quiet(f"  ({finding.rule.correction})")
    if cure := _CURES.get("duplicate" if finding.other is not None else finding.code):
        yield look.quiet("  ", look.key(cure[0]), f" {cure[1]}")


def _remarks(session: Session, at: int) -> Iterator[Text]:
    for step, event in session.state.entries.get(at, ()):
        if step.kind != "decision":
            words = event.data["text"] if step.kind == "note" else step.summary
            words = "".join(words.partition("?")[:2]) if step.kind == "answer" else words
            yield look.text(f"✎ {words} ", (f"({step.reviewer}, {look.moment(step.at)})", look.QUIET))
    for line in session.paid.lines_of(at):
        paid = (
            "Booked to the company card"
            if line.claim.company_paid
            else f"Paid {plain(line.due, line.run.currency)}"
        )
        yield look.text(f"✓ {paid} in run {line.run.number}, {line.run.at[:10]}", style=look.GOOD)
    if match := session.packet.matched.get(at):
        yield look.quiet(f"· Receipt matched by its content: {match.why}")
    if clauses := session.audit.book.unchecked_for(session.audit.cases[at].expense):
        lines = ", ".join(dict.fromkeys(str(clause.line) for clause in clauses[:4]))
        unchecked = f"· {count(len(clauses), 'unchecked clause')} may apply: line {lines} ("
        yield look.quiet(unchecked, look.key("review.policy"), ")")


def _details(session: Session, at: int) -> Iterator[Text]:
    table, claim = session.packet.table, session.audit.verdicts[at].claim
    cells = [(label, getattr(claim, name)) for name, label in _DETAILS.items()]
    cells = [pair for pair in (*cells, *zip(table.other_headers, claim.others, strict=False)) if pair[1]]
    column = min(max((len(label) for label, _ in cells), default=0), _LABELS_WIDTH)
    for label, cell in cells:
        yield look.text((f"{shorten(label):{column}}  ", look.QUIET), shorten(str(cell), _LONGEST))
    yield look.quiet(f"{(claim.file or table.file).rpartition('/')[2]}, line {claim.line}")

"""One HTML file that shows an auditor why each claim was paid. It is made from the runs' own records."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from pathlib import Path

from auditcore.export import wording
from auditcore.export.markup import Html, table, tag
from auditcore.export.originals import Originals
from auditcore.model.history import Line, Run
from auditcore.model.receipts import Attachment
from auditcore.text import count, one_line
from auditcore.text.money import named_currency, plain

_NOTHING_FROM_OUTSIDE = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_ABOUT = (
    "Everything here was recorded when the claims were paid. A receipt's picture comes from its original "
    "file, and is shown only if that file is still the one that was checked."
)


def evidence_html(title: str, lines: Sequence[Line]) -> bytes:
    lines = sorted(
        lines,
        key=lambda line: (line.run.number, line.claim.employee.casefold(), line.claim.file, line.claim.line),
    )
    runs, originals = {line.run.number: line.run for line in lines}, Originals()
    head = tag(
        "head",
        Html('<meta charset="utf-8">'),
        Html(f'<meta http-equiv="Content-Security-Policy" content="{_NOTHING_FROM_OUTSIDE}">'),
        Html('<meta name="viewport" content="width=device-width, initial-scale=1">'),
        tag("title", f"Payment evidence: {title}"),
        tag("style", Html(Path(__file__).with_suffix(".css").read_text(encoding="utf-8"))),
    )
    body = tag(
        "body",
        tag("h1", f"Payment evidence: {title}"),
        tag("p", _ABOUT, style="quiet"),
        tag("h2", count(len(runs), "payment run")),
        *map(_run, runs.values()),
        tag("h2", count(len(lines), "claim")),
        _overview(lines),
        *(_claim(nth, line, originals) for nth, line in enumerate(lines, 1)),
    )
    return f"<!doctype html>\n{tag('html', head, body, lang='en')}\n".encode(errors="replace")


def _run(run: Run) -> Html:
    said = (
        f"Run {run.number}, of the packet “{run.name}”, was recorded by {run.by} on {_moment(run.at)}. "
        f"It paid {wording.money(run.total, run.currency)} in all, after anything that employees owed."
    )
    if run.void:
        said += (
            f" It was voided by {run.void.by} on {_moment(run.void.at)}, as never paid out: {run.void.reason}"
        )
    return tag("p", said, style="alert" if run.void else "")


def _overview(lines: Sequence[Line]) -> Html:
    rows: list[list[str]] = []
    sums: dict[str | None, Decimal] = defaultdict(Decimal)
    for nth, line in enumerate(lines, 1):
        run, claim = line.run, line.claim
        sums[run.currency] += 0 if run.void else line.due
        figures = (
            plain(line.amount, run.currency),
            plain(line.allowed, run.currency),
            wording.money(line.due, run.currency),
        )
        link = tag("a", _name(line), href=f"#claim-{nth}")
        rows.append(
            [link, claim.employee, f"{run.number}{' (void)' * bool(run.void)}", _review(line), *figures]
        )
    label = "Due on these claims" + ", void runs aside" * any(line.run.void for line in lines)
    totals = [[label, "", "", "", "", "", wording.money(due, currency)] for currency, due in sums.items()]
    return table(rows, ["Claim", "Employee", "Run", "Review", "Claimed", "Allowed", "Due"], 3, totals)


def _name(line: Line) -> str:
    claim = line.claim
    return ", ".join(filter(None, (claim.receipt_id * claim.has_own_id, wording.purchase(claim)))) or "Claim"


def _review(line: Line) -> str:
    evidence = line.evidence
    if evidence.decision:
        return f"{wording.DECIDED[evidence.decision.action]} by {evidence.decision.reviewer}"
    if not evidence.kept:
        return "Not recorded"
    if evidence.accepted:
        return f"{wording.DECIDED[evidence.action]} as recommended"
    return "Passed after a correction" if evidence.corrections else "Passed untouched"


def _claim(nth: int, line: Line, originals: Originals) -> Html:
    run = line.run
    facts = [
        *_part("The claim", [_facts(line)]),
        *_part("The arithmetic", [_arithmetic(line)]),
        *_part("Findings", _findings(line)),
        *_part("Approval", _approval(line)),
        *_part("Who decided", _decision(line)),
    ]
    files = [part for file in line.attachments for part in _receipt(line, file, originals)]
    return tag(
        "section",
        tag("h2", f"{line.claim.employee or 'No name given'}: {_name(line)}"),
        _run(run)
        if run.void
        else tag("p", f"Paid in run {run.number}, recorded by {run.by} on {_moment(run.at)}."),
        tag(
            "div",
            tag("div", *facts),
            tag("div", *_part("The receipt", files or [tag("p", "The claim had no receipt.")])),
            style="sides",
        ),
        id=f"claim-{nth}",
    )


def _part(heading: str, content: Iterable[Html]) -> list[Html]:
    parts = list(content)
    return [tag("h3", heading), *parts] if parts else []


def _facts(line: Line) -> Html:
    claim = line.claim
    facts = {
        "Employee": ", ".join(filter(None, (claim.employee, claim.employee_id))),
        "Date": claim.date,
        "Submitted": claim.submitted,
        "Merchant": claim.merchant,
        "Category": claim.category,
        "Description": claim.description,
        "Notes": claim.notes,
        "Place": claim.city,
        "Trip": claim.trip,
        "Nights": claim.nights,
        "Attendees": claim.attendees_cell,
        "Distance": claim.distance
        and f"{claim.distance} {'miles' if claim.distance_unit == 'mile' else claim.distance_unit or ''}",
        "Cost centre": claim.cost_centre,
        "Account": line.account,
        "Claimed on": f"line {claim.line} of {claim.file or 'the claims file'}",
    }
    return table([[label, str(value)] for label, value in facts.items() if value])


def _arithmetic(line: Line) -> Html:
    claim, currency = line.claim, line.run.currency
    spent = named_currency(claim.currency)
    rows = []
    if claim.amount and claim.currency != "$" and spent not in (None, currency):
        rate = f"{line.amount / claim.amount:.6g}"
        rows.append([f"Spent, at {rate} {currency} per {spent}", wording.money(claim.amount, spent)])
    steps = {"Claimed": line.amount, "Not allowed": line.allowed - line.amount, "Allowed": line.allowed}
    steps["Paid by earlier runs"] = -line.paid_before
    steps["Paid by the company card" if claim.company_paid else "Not due"] = (
        line.due + line.paid_before - line.allowed
    )
    rows += [[label, plain(each, currency)] for label, each in steps.items() if each or label == "Allowed"]
    label = "Due to the employee" if line.due >= 0 else "Owed by the employee"
    return table(rows, figures=1, totals=[[label, wording.money(abs(line.due), currency)]])


def _findings(line: Line) -> Iterator[Html]:
    for finding in line.evidence.findings:
        yield tag("p", finding.message[:1].upper() + finding.message[1:].rstrip(".") + ".")
        if finding.arithmetic and finding.arithmetic not in finding.message:
            yield tag("p", finding.arithmetic, style="quiet")
        if finding.clause:
            source = (
                f"{line.evidence.policy_name}, line {finding.policy_line}"
                if finding.policy_line
                else "A rule added by a reviewer"
            )
            yield tag("blockquote", f"“{finding.clause}” ", tag("span", source, style="quiet"))


def _approval(line: Line) -> Iterator[Html]:
    evidence = line.evidence
    if line.claim.approval:
        yield tag("p", f"The claim's approval cell says: {line.claim.approval}")
    if evidence.approved_by:
        yield tag("p", f"The reviewer recorded an approval by {evidence.approved_by}.")
    for name, text in evidence.messages:
        yield tag("p", f"A message about it in the packet: {name}")
        yield _text(text, set())


def _decision(line: Line) -> Iterator[Html]:
    evidence, run = line.evidence, line.run
    if decision := evidence.decision:
        reason = f" Reason: {decision.reason}" if decision.reason else ""
        said = f"{_review(line)} on {_moment(decision.at)}.{reason}"
    elif not evidence.kept:
        said = "This payment predates the record of runs; its decisions are in its packet's log."
    elif evidence.accepted:
        said = f"Nobody decided this claim by itself: {run.by} accepted all recommendations when paying."
    elif evidence.corrections:
        said = "It passed the checks once the reviewer had corrected or answered the following."
    else:
        said = "It passed the checks untouched: no reviewer changed or decided it."
    yield tag("p", said)
    yield from (tag("p", each) for each in evidence.corrections)
    yield from (tag("p", f"Note: {each}") for each in evidence.notes)


def _receipt(line: Line, file: Attachment, originals: Originals) -> Iterator[Html]:
    marked = {
        mark.line for finding in line.evidence.findings for mark in finding.marks if mark.file == file.name
    }
    marked.update([file.receipt.total.line] if file.receipt.total else [])
    yield tag("p", file.name)
    if line.evidence.matched:
        yield tag("p", f"Matched to the claim by its content: {line.evidence.matched}.", style="quiet")
    yield from originals.shown(line.run.folder, file)
    if file.text.strip():
        how = "by character recognition" if file.rests_on_ocr else "from the file"
        yield tag(
            "p",
            f"Its text, as read {how}. The total and the lines behind a finding are marked.",
            style="quiet",
        )
        yield _text(file.text, marked)


def _text(text: str, marked: set[int]) -> Html:
    rows = enumerate((one_line(row.expandtabs()) for row in text.rstrip().split("\n")), 1)
    return tag(
        "pre", *(part for at, row in rows for part in (tag("mark", row) if at in marked else row, Html("\n")))
    )


def _moment(at: str) -> str:
    """2026-03-31 at 14:05 (UTC+01:00)"""
    return f"{at[:10]} at {at[11:16]}" + f" (UTC{at[-6:].replace('+00:00', '')})" * (at[-6:-5] in ("+", "-"))

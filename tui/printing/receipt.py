"""What was read from attachments, as JSON and for people."""

from __future__ import annotations

from collections.abc import Iterable
from decimal import Decimal

from auditcore.model.receipts import Attachment, Figure
from auditcore.receipts import explain_receipt
from auditcore.text.money import named_currency, plain
from tui.look import text
from tui.printing.console import Json, cell, iso, plain_table, show


def as_json(attachment: Attachment) -> Json:
    facts = attachment.receipt
    return {
        "file": attachment.name,
        "total": _figure(facts.total, facts.currency),
        "date": iso(facts.date),
        "merchant": facts.merchant,
        "currency": named_currency(facts.currency),
        "problem": facts.problem.reason if facts.problem else None,
        "tax": _figure(facts.tax, facts.currency),
        "tip": _figure(facts.tip, facts.currency),
        "time": facts.time.isoformat() if facts.time else None,
        "number": facts.number,
        "nights": facts.nights,
        "guests": facts.guests,
    }


def _figure(figure: Figure | None, currency: str | None) -> str | None:
    if not figure:
        return None
    written = plain(figure.amount, currency)
    return written if Decimal(written) == figure.amount else str(figure.amount)  # as printed, never rounded


def report(files: Iterable[Attachment]) -> None:
    table = plain_table("File", "Total", "Currency", "Date", "Merchant", "Problem")
    for file in files:
        facts = file.receipt
        total, problem = _figure(facts.total, facts.currency), facts.problem and facts.problem.reason
        table.add_row(
            *(
                cell(str(value or ""))
                for value in (file.name, total, facts.currency, facts.date, facts.merchant, problem)
            )
        )
    show(table)


def why_as_json(attachment: Attachment) -> Json:
    return {
        "candidates": {
            fact: [
                {
                    "value": each.value,
                    "line": each.line,
                    "points": each.points,
                    "chosen": each.is_chosen,
                    "witnesses": [{"says": says, "points": points} for says, points in each.witnesses],
                }
                for each in candidates
            ]
            for fact, candidates in explain_receipt(attachment.text, misread=attachment.rests_on_ocr).items()
        }
    }


def explain(attachment: Attachment) -> None:
    """Each candidate with its points, and below it the witnesses that gave them."""
    rows = [text(""), text((attachment.name, "bold"))]
    for fact, candidates in explain_receipt(attachment.text, misread=attachment.rests_on_ocr).items():
        is_open = not any(each.is_chosen for each in candidates)
        verdict = ": no candidate" if not candidates else ": none is sure enough" if is_open else ""
        rows.append(text((f"  {fact.capitalize()}", "bold"), verdict))
        for each in candidates:
            mark = ", chosen" if each.is_chosen else ""
            rows.append(text(f"    {each.value}  (line {each.line}, score {each.points}{mark})"))
            rows += [text(f"      {points:+3}  {says}") for says, points in each.witnesses]
    if problem := attachment.receipt.problem:
        rows.append(text(f"  No total is used: {problem.reason}"))
    show(*rows)

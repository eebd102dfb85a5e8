"""What the policy does not pay for: a whole claim, or priced lines on its receipt."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import Literal, NamedTuple

from auditcore.model.findings import Finding, Mark
from auditcore.model.receipts import Attachment, PricedLine
from auditcore.model.rules import Rule
from auditcore.receipts import priced_lines
from auditcore.rules.approvals import approval_of
from auditcore.rules.case import Case
from auditcore.rules.conditions import binds
from auditcore.rules.rulebook import Rulebook
from auditcore.rules.support import same_sale
from auditcore.subjects import covers, excludes_claim, excludes_line, mentions
from auditcore.text import shorten, some
from auditcore.text.money import ZERO

Force = Literal["sure", "unsure", "none"]
_ITEMISED = "an itemised receipt"
_END_OF_ITEM = re.compile(r"\b\d{1,9}[.,]\d\d\b|[\n;]|, ")
_ONES = str.maketrans("23456789", "1" * 8)  # zero stays: "0.0" marks a drink without alcohol
_mentions = lru_cache(maxsize=1 << 16)(mentions)  # for cells, which recur
_MOST_FEES = Decimal("0.15")  # of the priced lines: a service charge, a deposit, rounding


class ExcludedLine(NamedTuple):
    file: str
    line: PricedLine
    rule: Rule


class ExcludedLines(NamedTuple):
    sure: list[ExcludedLine]
    unsure: list[ExcludedLine]
    every_line: bool


def claim_exclusion(case: Case, book: Rulebook) -> tuple[Finding | None, Finding | None]:
    """A finding where the claim itself is excluded, or else a hint where it may be."""
    claim, remarks, hint = case.claim, case.remarks, None
    subjects = book.excluded_subjects
    if not (
        _mentions(subjects, claim.category)
        or _mentions(subjects, remarks)
        or _mentions(subjects, claim.merchant)
    ):
        return None, None
    for rule in book.exclusions:
        subject = rule.subject or ""
        match = excludes_claim(subject, claim.category, remarks, claim.merchant)
        if match == "no" or (force := _force(rule, case)) == "none":
            continue
        if match == "yes" and force == "sure":
            message = f"not reimbursable: the policy excludes {subject}"
            return Finding("prohibited", message, "reduce", ZERO, rule), None
        if match == "yes":
            message = f"the policy excludes {subject} {_proviso(rule)}"
            hint = Finding("may_be_excluded", message, "reduce", ZERO, rule)
        elif hint is None:
            message = f"the claim mentions {subject}, which the policy excludes"
            hint = Finding("may_be_excluded", message, rule=rule, supply=_ITEMISED)
    return None, hint


def may_list_excluded(case: Case, book: Rulebook) -> bool:
    """Spares most receipts the reading of their priced lines, which costs more than every other check."""
    subjects = book.excluded_subjects
    for file in case.attachments:
        if mentions(subjects, file.text):
            # An item is the same whatever its price, so more lines are cached.
            lines = file.text.translate(_ONES).split("\n")
            if any(_names_one(subjects, line) for line in lines):
                return True
    return False


def excluded_lines(case: Case, book: Rulebook) -> ExcludedLines | None:
    found = ExcludedLines([], [], False)
    others, seen = 0, set()
    for file in _bills(case):
        lines = [line for line in priced_lines(file.text) if line.amount > 0]
        prices = tuple(line.amount for line in lines)
        if prices in seen and file not in case.receipts:  # a second copy of the same bill
            continue
        seen.add(prices)
        for line in lines:
            forces = {
                _force(rule, case): rule
                for rule in reversed(book.exclusions)
                if line.kind == "item" and excludes_line(rule.subject or "", line.text)
            }
            # A price read by OCR, or printed in another currency, cuts nobody's money.
            if "sure" in forces and case.total is not None and not file.rests_on_ocr:
                found.sure.append(ExcludedLine(file.name, line, forces["sure"]))
                continue
            others += 1
            if rule := forces.get("sure") or forces.get("unsure"):
                found.unsure.append(ExcludedLine(file.name, line, rule))
    if not (found.sure or found.unsure):
        return None
    return found._replace(every_line=bool(found.sure) and not others and _is_whole_bill(case, found.sure))


def unpriced_hint(case: Case, book: Rulebook) -> Finding | None:
    """For a terse note that names something excluded, but not its price."""
    for file in case.receipts:
        if priced_lines(file.text):
            continue
        for number, line in enumerate(file.text.split("\n"), 1):
            for rule in book.exclusions:
                if excludes_line(rule.subject or "", line) and _force(rule, case) != "none":
                    message = f"the attachment mentions {rule.subject}, which the policy excludes"
                    marks = (Mark(file.name, number),)
                    return Finding("may_be_excluded", message, rule=rule, marks=marks, supply=_ITEMISED)
    return None


@lru_cache(maxsize=1 << 16)
def _names_one(subjects: tuple[str, ...], line: str) -> bool:
    items = _END_OF_ITEM.split(line) if mentions(subjects, line) else ()
    return any(excludes_line(subject, item) for item in items for subject in subjects)


def _bills(case: Case) -> list[Attachment]:
    """The claim's receipts, then the other papers of the same sale, such as the bill behind a card slip."""
    others = [file for file in case.attachments if file not in case.receipts and not file.receipt.problem]
    return [
        *case.receipts,
        *(file for file in others if any(same_sale(file, receipt) for receipt in case.receipts)),
    ]


def _is_whole_bill(case: Case, lines: list[ExcludedLine]) -> bool:
    """A note such as "Total 80.00, of which wine 20.00" prices only a part of what was bought."""
    price, added = price_of(lines), ZERO
    for facts in (file.receipt for file in _bills(case)):
        if facts.subtotal and len(case.receipts) == 1 and price >= facts.subtotal.amount:
            return True
        extras = (facts.tip, None if facts.tax_included else facts.tax)
        added += sum(figure.amount for figure in extras if figure)
    return (case.total or ZERO) - added - price <= price * _MOST_FEES


def price_of(lines: list[ExcludedLine]) -> Decimal:
    return sum((each.line.amount for each in lines), ZERO)


def lines_finding(case: Case, lines: list[ExcludedLine], total: Decimal, every_line: bool) -> Finding:
    subjects = ", ".join(dict.fromkeys(each.rule.subject or "" for each in lines))
    items = some([f"{shorten(each.line.text, 32)} {case.shown(each.line.amount)}" for each in lines], 4)
    price = price_of(lines)
    arithmetic = f"{case.shown(total)} − {case.shown(price)} = {case.shown(max(total - price, ZERO))}"
    return Finding(
        "prohibited",
        f"not reimbursable: {subjects} on the receipt ({items})",
        "reduce",
        rule=lines[0].rule,
        marks=tuple(Mark(each.file, each.line.line) for each in lines),
        arithmetic="every priced line is excluded" if every_line else arithmetic,
    )


def lines_hint(case: Case, lines: list[ExcludedLine], payable: Decimal) -> Finding:
    rule, first = lines[0].rule, lines[0].line
    proviso = f" {_proviso(rule)}" if rule.condition else ""
    item = shorten(first.text, 32)
    message = f"the receipt seems to list {item}, and the policy excludes {rule.subject}{proviso}"
    marks = tuple(Mark(each.file, each.line.line) for each in lines)
    if case.total is None:
        return Finding("may_be_excluded", message, rule=rule, marks=marks, supply="the price of those lines")
    limit = max(payable - case.at_home(price_of(lines)), ZERO)
    return Finding("may_be_excluded", message, "reduce", limit, rule, marks)


def _force(rule: Rule, case: Case) -> Force:
    """Whether the exclusion binds this claim. An exception that the packet cannot settle leaves it unsure."""
    if any(covers(subject, case.expense) for subject in rule.exempt):
        return "none"
    if rule.lifted_by_approval:
        if approval_of(case).state == "given":
            return "none"
        if rule.condition is None or "approv" in rule.condition.text.lower():
            return "sure"
    shown = binds(rule, case)
    return "unsure" if shown is None else "sure" if shown else "none"


def _proviso(rule: Rule) -> str:
    text = rule.condition.text if rule.condition else ""
    return f'in some cases ("{text}"), which the packet does not settle'

"""Whether a claim has the attachment that the policy asks for."""

import re
from collections.abc import Sequence

from auditcore import vocabulary
from auditcore.model.findings import Finding
from auditcore.model.receipts import Attachment
from auditcore.model.rules import Rule
from auditcore.packet.merchants import is_another_shop
from auditcore.receipts import priced_lines
from auditcore.rules.case import Case, marks_of
from auditcore.rules.conditions import binds
from auditcore.rules.rulebook import Covering, Rulebook, most_specific
from auditcore.rules.support import is_another_purchase
from auditcore.subjects import covers
from auditcore.text import shorten
from auditcore.text.money import plain

LACKING = ("missing_attachment", "invalid_attachment")
# Such a slip is evidence against the purchase, so it is held even where no receipt is needed.
_NO_SALE = re.compile("void|declin|cancel|refund")
_SELDOM_GIVEN = vocabulary.load("checks")["receipts"]["seldom_given"]
_FIELDS = {
    "merchant": "the merchant's name",
    "date": "the date",
    "total": "the total",
    "items": "the items bought",
}


def attachment_finding(case: Case, rules: Covering, book: Rulebook) -> Finding | None:
    """What is wrong with the claim's attachments, or None when one of them serves."""
    if case.receipts:
        finding = _refusal(case, rules, book) or _seems_another_purchase(case)
        return finding if finding and not _waiver(case, rules, book) else None
    if any(_is_log(case, file) for file in case.attachments):
        return None
    waiver = _waiver(case, rules, book)
    if not case.attachments:
        return _waived(waiver, case, book) if waiver else _missing(case, rules)
    # Where a file may be good, the employee is not asked for another.
    file = min(case.attachments, key=lambda file: not file.is_unread)
    problem = file.receipt.problem
    if problem is None:
        return _another_purchase(case, file, book)
    if file.is_unread:
        return None if waiver else unread(problem.reason, file, problem.line)
    if waiver and not _NO_SALE.search(problem.reason):
        return _waived(waiver, case, book)
    return _invalid(problem.reason, "a legible receipt for the completed purchase", file, problem.line)


def unread(reason: str, file: Attachment, line: int | None) -> Finding:
    return Finding(
        "unread_attachment",
        f"attachment needs manual check: {reason}",
        marks=marks_of(file, line),
        supply="a manual check of the attachment by accounts payable",
    )


def _is_log(case: Case, file: Attachment) -> bool:
    """A mileage log need not show an amount."""
    problem = file.receipt.problem
    if problem is None or problem.kind not in ("no amount", "unread") or not file.text.strip():
        return False
    return covers("mileage", case.expense) or (
        file.receipt.document == "mileage log" and case.claim.distance is not None
    )


def _waiver(case: Case, rules: Covering, book: Rulebook) -> Rule | None:
    """The rule by which this claim needs no receipt. A policy silent on receipts requires them."""
    demands = most_specific([rule for rule in rules.get("receipt", ()) if binds(rule, case)])
    for rule in rules.get("no_receipt", ()):
        if binds(rule, case) and (rule.kind == "no_receipt" or _exemption_waives(rule, demands, case)):
            return rule
    thresholds = [rule for rule in demands if book.figure(rule, case)]
    if not thresholds or case.amount is None:
        return None
    highest = max(thresholds, key=lambda rule: book.figure(rule, case) or 0)
    return None if book.is_above(highest, case) else highest


def _exemption_waives(rule: Rule, demands: Sequence[Rule], case: Case) -> bool:
    """A threshold "except for mileage" waives the receipt; one "except for hotels" always wants it."""
    if any(demand.subject for demand in demands):
        return False
    return not rule.value or any(covers(subject, case.expense) for subject in _SELDOM_GIVEN)


def _waived(rule: Rule, case: Case, book: Rulebook) -> Finding:
    threshold = book.figure(rule, case) if rule.kind == "receipt" else None
    if threshold and not any(covers(subject, case.expense) for subject in rule.exempt):
        scope = f"{'under' if rule.inclusive else 'up to'} {plain(threshold)}"
    else:
        scope = f"for {rule.subject if rule.kind == 'no_receipt' and rule.subject else case.expense.label}"
    message = f"missing attachment: no receipt is required {scope}, so there is nothing to supply"
    return Finding("missing_attachment", message, "approve", rule=rule)


def _missing(case: Case, rules: Covering) -> Finding:
    named = case.claim.attachment_cell
    if "://" in named:
        reason = "the claim gives only a link, and no file is in the packet"
    elif re.search(r"\w\.[a-zA-Z]{3,4}$", named):
        reason = f"{shorten(named)} is not in the packet"
    else:
        reason = "no file for this claim is in the packet"
    rule = next(iter(most_specific(rules.get("receipt", ()))), None)
    supply = "the mileage log" if covers("mileage", case.expense) else "the receipt"
    return Finding("missing_attachment", f"missing attachment: {reason}", rule=rule, supply=supply)


def _invalid(
    reason: str, supply: str, file: Attachment, *lines: int | None, rule: Rule | None = None
) -> Finding:
    message = f"invalid attachment: {reason}"
    return Finding("invalid_attachment", message, rule=rule, marks=marks_of(file, *lines), supply=supply)


def _seems_another_purchase(case: Case) -> Finding | None:
    """By OCR, whose garbled names prove nothing. A claim above the total is held as a mismatch anyway."""
    file, claimed = case.receipts[0], case.claim.amount
    if not file.rests_on_ocr or case.corrections.total is not None or case.total is None or claimed is None:
        return None
    if claimed >= case.total or not is_another_shop(case.claim, file):
        return None
    shown = f"{shorten(file.receipt.merchant or '')}, {plain(case.total)}"
    return unread(f"as read by OCR, it shows another purchase ({shown})", file, file.receipt.merchant_line)


def _another_purchase(case: Case, file: Attachment, book: Rulebook) -> Finding:
    facts = file.receipt
    assert facts.total and is_another_purchase(case.claim, file, case.claim.currency or book.exchange.home)
    reason = f"it shows another purchase ({shorten(facts.merchant or '')}, {plain(facts.total.amount)})"
    supply = f"the receipt from {shorten(case.claim.merchant)}"
    return _invalid(reason, supply, file, facts.merchant_line, facts.total.line)


def _refusal(case: Case, rules: Covering, book: Rulebook) -> Finding | None:
    """A readable attachment that the policy does not accept. Any one of several may meet its demands."""
    if "refused_document" not in rules and "receipt_field" not in rules:
        return None
    files = [file for file in case.attachments if file.receipt.problem is None] or list(case.receipts)
    demands = [
        rule
        for rule in rules.get("refused_document", ()) + rules.get("receipt_field", ())
        if binds(rule, case) and book.is_above(rule, case)
    ]
    refused = {rule.field: rule for rule in demands if rule.kind == "refused_document"}
    accepted = [file for file in files if file.receipt.document not in refused]
    if not accepted:
        document = files[0].receipt.document
        reason = f"the policy does not accept a {document} as a receipt"
        return _invalid(reason, "the merchant's own receipt", files[0], 1, rule=refused[document])
    unmet = {
        _FIELDS[rule.field]: rule
        for rule in demands
        if rule.field in _FIELDS and not any(_shows(file, rule.field, case) for file in accepted)
    }
    if not unmet:
        return None
    fields = " and ".join(unmet)
    if accepted[0].rests_on_ocr:
        return unread(f"{fields} could not be read from the image", accepted[0], None)
    reason = f"it does not show {fields}, as the policy requires"
    return _invalid(reason, f"a receipt that shows {fields}", accepted[0], rule=next(iter(unmet.values())))


def _shows(file: Attachment, field: str | None, case: Case) -> bool:
    facts = file.receipt
    if field == "merchant":
        claimed = case.claim.merchant.casefold()
        return facts.merchant is not None or bool(claimed and claimed in file.text.casefold())
    if field == "date":
        return facts.date is not None or bool(facts.other_dates)
    if field == "items":
        # A fare or a fee has no items to list: only a meal's bill or a bare card slip is found wanting.
        needs_items = facts.document == "card slip" or covers("meal", case.expense)
        return not needs_items or bool(priced_lines(file.text))
    return True

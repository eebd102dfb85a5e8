"""Whether a claim has the attachment that the policy asks for."""

import re
from collections.abc import Sequence

from auditcore import vocabulary
from auditcore.model.findings import Finding
from auditcore.model.receipts import Attachment
from auditcore.model.rules import Rule
from auditcore.packet import is_another_shop
from auditcore.receipts import priced_lines
from auditcore.rules.alternatives import binds, choose
from auditcore.rules.case import Case, marks_of
from auditcore.rules.rulebook import Covering, Rulebook, most_specific
from auditcore.subjects import covers
from auditcore.text import shorten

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


def attachment_finding(case: Case, book: Rulebook) -> Finding | None:
    """What is wrong with the claim's attachments, or None when one of them serves."""
    finding = _fault(case, book.rules_for(case), book)
    if finding and finding.effect == "hold" and case.corrections.declared_lost:
        return _nothing_to_supply("a signed declaration is accepted in place of the receipt", finding.rule)
    return finding


def _fault(case: Case, rules: Covering, book: Rulebook) -> Finding | None:
    if case.receipts:
        finding = _refusal(case, rules, book) or _seems_another_purchase(case)
        return finding if finding and not _waiver(case, rules, book) else None
    files = [file for file in case.attachments if file not in case.mails]
    if any(_is_log(case, file) for file in files):
        return None
    waiver = _waiver(case, rules, book)
    if not files:
        return _waived(waiver, case, book) if waiver else _missing(case, rules)
    # Where a file may be good, the employee is not asked for another.
    file = min(files, key=lambda file: not file.is_unread)
    problem = file.receipt.problem
    if problem is None:
        return _another_purchase(case, file)
    if file.is_unread:
        return None if waiver else unread(problem.reason, file, problem.line)
    if waiver and not _NO_SALE.search(problem.reason):
        return _waived(waiver, case, book)
    wanted = "a receipt for the completed sale" if _NO_SALE.search(problem.reason) else "a legible receipt"
    return _invalid(problem.reason, wanted, file, problem.line)


def unread(reason: str, file: Attachment, line: int | None) -> Finding:
    supply, title = "a manual check of the attachment by accounts payable", "attachment needs manual check"
    return Finding("unread_attachment", title, marks=marks_of(file, line), supply=supply, detail=reason)


def _nothing_to_supply(reason: str, rule: Rule | None) -> Finding:
    detail = f"{reason}, so there is nothing to supply"
    return Finding("missing_attachment", "missing attachment", "approve", rule=rule, detail=detail)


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
    demands = most_specific(rules.get("receipt", ()))
    for rule in rules.get("no_receipt", ()):
        waives = rule.kind == "no_receipt" or _exemption_waives(rule, demands, case)
        if waives and binds(rule, case, book) is not False:
            return rule
    if case.amount is None or not any(rule.value for rule in demands):
        return None
    # "Every claim needs a receipt" is no rival of the threshold that follows it.
    sure, stricter = choose([rule for rule in demands if rule.value or rule.condition], case, book)
    highest = sure or stricter
    return highest if highest and highest.value and not book.is_above(highest, case) else None


def _exemption_waives(rule: Rule, demands: Sequence[Rule], case: Case) -> bool:
    """A threshold "except for mileage" waives the receipt; one "except for hotels" always wants it."""
    if any(demand.subject for demand in demands):
        return False
    return not rule.value or any(covers(subject, case.expense) for subject in _SELDOM_GIVEN)


def _waived(rule: Rule, case: Case, book: Rulebook) -> Finding:
    threshold = book.figure(rule, case) if rule.kind == "receipt" else None
    if threshold and not any(covers(subject, case.expense) for subject in rule.exempt):
        scope = f"{'under' if rule.inclusive else 'up to'} {case.money(threshold)}"
    else:
        scope = f"for {rule.subject if rule.kind == 'no_receipt' and rule.subject else case.expense.label}"
    return _nothing_to_supply(f"no receipt is required {scope}", rule)


def _missing(case: Case, rules: Covering) -> Finding:
    named = case.claim.attachment_cell
    if "://" in named:
        reason = "the claim gives only a link, and no file came with it"
    elif case.attachments:
        reason = "only an e-mail about its approval came with this claim"
    elif re.search(r"\w\.[a-zA-Z]{3,4}$", named):
        reason = f"the claim names {shorten(named)}, but that file did not come with it"
    else:
        reason = "no receipt came with this claim"
    rule = next(iter(most_specific(rules.get("receipt", ()))), None)
    supply = "the mileage log" if covers("mileage", case.expense) else "the receipt"
    return Finding("missing_attachment", "missing attachment", rule=rule, supply=supply, detail=reason)


def _invalid(
    reason: str, supply: str, file: Attachment, *lines: int | None, rule: Rule | None = None
) -> Finding:
    marks = marks_of(file, *lines)
    return Finding(
        "invalid_attachment", "invalid attachment", rule=rule, marks=marks, supply=supply, detail=reason
    )


def _seems_another_purchase(case: Case) -> Finding | None:
    """By OCR, whose garbled names prove nothing. A claim above the total is held as a mismatch anyway."""
    file, claimed = case.receipts[0], case.claim.amount
    if not file.rests_on_ocr or case.corrections.total is not None or case.total is None or claimed is None:
        return None
    if claimed >= case.total or not is_another_shop(case.claim, file):
        return None
    shown = f"{shorten(file.receipt.merchant or '')}, {case.shown(case.total)}"
    return unread(
        f"as read from the image, it shows another purchase ({shown})", file, file.receipt.merchant_line
    )


def _another_purchase(case: Case, file: Attachment) -> Finding:
    facts = file.receipt
    assert facts.total
    reason = f"it shows another purchase ({shorten(facts.merchant or '')}, {case.shown(facts.total.amount)})"
    supply = f"the receipt from {shorten(case.claim.merchant)}"
    return _invalid(reason, supply, file, facts.merchant_line, facts.total.line)


def _refusal(case: Case, rules: Covering, book: Rulebook) -> Finding | None:
    """A readable attachment that the policy does not accept. Any one of several may meet its demands."""
    if "refused_document" not in rules and "receipt_field" not in rules:
        return None
    files = [file for file in case.attachments if not file.receipt.problem and file not in case.mails]
    files = files or list(case.receipts)
    demands = [
        rule
        for rule in rules.get("refused_document", ()) + rules.get("receipt_field", ())
        if book.is_above(rule, case) and _is_unmet(rule, files, case) and binds(rule, case, book)
    ]
    refused = {rule.field: rule for rule in demands if rule.kind == "refused_document"}
    accepted = [file for file in files if file.receipt.document not in refused]
    if not accepted:
        document = files[0].receipt.document
        reason = f"the policy does not accept a {document} as a receipt"
        return _invalid(reason, "the merchant's own receipt", files[0], 1, rule=refused[document])
    return _missing_fields(case, demands, accepted)


def _missing_fields(case: Case, demands: list[Rule], accepted: list[Attachment]) -> Finding | None:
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


def _is_unmet(rule: Rule, files: list[Attachment], case: Case) -> bool:
    if rule.kind == "refused_document":
        return any(file.receipt.document == rule.field for file in files)
    return not all(_shows(file, rule.field, case) for file in files)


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

"""`subject` is not reimbursable: as a whole claim, or as priced lines on its receipt."""

from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from auditcore.model.findings import Finding, Mark
from auditcore.model.questions import Choice, Doubt
from auditcore.model.receipts import Attachment, PricedLine
from auditcore.model.rules import Rule
from auditcore.rules.alternatives import binds
from auditcore.rules.approvals import is_approved
from auditcore.rules.asking import yes_or_no
from auditcore.rules.case import Case
from auditcore.rules.conditions import approval_lifts
from auditcore.rules.excluded_lines import are_borne_out, bills, is_whole_bill, may_list
from auditcore.rules.kind import DATES, LIFTED, ONE_SUBJECT, RuleKind, Rules, about
from auditcore.rules.kinds import prohibited_patterns
from auditcore.rules.tally import Check
from auditcore.subjects import (
    covers,
    excludes_claim,
    excludes_line,
    is_found_in,
    is_headed_as,
    may_exclude_line,
    may_name,
)
from auditcore.text import fold, shorten, some
from auditcore.text.glossary import in_english
from auditcore.text.money import ZERO, plain

_may_name = lru_cache(maxsize=8192)(may_name)  # for cells, which recur
# A policy's bare "upgrades" are of seats, rooms and cars.
_SOLD_WITH_UPGRADES = ("software", "subscription", "equipment", "telecom")
_HOW_MUCH = Choice("none", "None of it"), Choice("all", "All of it")


class _Line(NamedTuple):
    mark: Mark
    line: PricedLine
    rule: Rule


def _check(check: Check, rules: Rules) -> None:
    case, claim = check.case, check.case.claim
    subjects = tuple([rule.subject or "" for rule in rules])
    cells = in_english(claim.category), case.english, claim.merchant
    is_said = any(_may_name(subjects, cell) for cell in cells)
    is_listed = may_list(subjects, case)
    mentioned = None
    for rule in rules if is_said or is_listed else ():
        match = excludes_claim(about(rule), *cells) if is_said else "no"
        title = _title_naming(rule, case) if is_listed else ()
        if match == "yes" or title:
            if _refuse_whole(check, rule, title):
                return
        elif match == "maybe":
            mentioned = mentioned or rule
    if is_listed and _check_lines(check, rules):
        return
    if mentioned:
        _check_mention(
            check, mentioned, f'the claim says "{shorten(case.remarks or claim.merchant or claim.category)}"'
        )
    elif is_listed:
        _check_unpriced(check, rules)


def _title_naming(rule: Rule, case: Case) -> tuple[Mark, ...]:
    """The head of a receipt that is the excluded thing as a whole, such as a penalty notice."""
    return next(((Mark(file.name, 1),) for file in case.receipts if is_headed_as(about(rule), file.text)), ())


def _refuse_whole(check: Check, rule: Rule, marks: tuple[Mark, ...]) -> bool:
    """False where an exception may hold, or the reviewer has cleared the finding."""
    detail, force = f"the policy excludes this kind of expense ({rule.subject})", _binds(check, rule)
    if force is None:
        check.hint(_hint(rule, ZERO, f"{detail}, with exceptions", marks))
    return bool(force and check.add(_finding(rule, ZERO, detail, marks)))


def _binds(check: Check, rule: Rule) -> bool | None:
    bound = binds(rule, check.case, check.book)
    return False if bound is not False and approval_lifts(rule) and is_approved(check, rule) else bound


def _check_lines(check: Check, rules: Rules) -> bool:
    """Takes the excluded lines off. False where the receipt has none, nor any that may be."""
    case, files, priced = check.case, [], 0
    found: dict[bool | None, list[_Line]] = {True: [], None: [], False: []}
    for file, lines in bills(case):
        files.append(file)
        priced += len(lines)
        is_trusted = case.total is not None and are_borne_out(file, lines)
        for line in lines:
            is_extra = line.kind == "item" or fold(line.text).startswith("in room")
            if is_extra and (judged := _judge(check, rules, file, line, is_trusted)):
                found[judged[0]].append(_Line(Mark(file.name, line.line), line, judged[1]))
    if sure := found[True]:
        is_whole = len(sure) == priced and is_whole_bill(case, files, _price(sure))
        _take_off(check, sure, is_whole)
    if unsure := found[None]:
        limit = max(check.payable - case.at_home(_in_claims_currency(case, _price(unsure))), ZERO)
        detail = f"the receipt lists {_items(case, unsure)}, and the policy excludes {unsure[0].rule.subject}"
        check.hint(_hint(unsure[0].rule, limit, detail, tuple(each.mark for each in unsure)))
    return any(found.values())


def _judge(
    check: Check, rules: Rules, file: Attachment, line: PricedLine, is_trusted: bool
) -> tuple[bool | None, Rule] | None:
    """Whether the line comes off, and by which rule; None where no rule speaks of it."""
    if any(covers(topic, check.case.expense) for topic in _SOLD_WITH_UPGRADES):
        rules = tuple(rule for rule in rules if rule.subject != "upgrade")
    named = [rule for rule in rules if excludes_line(about(rule), line.text)]
    suspected = named or [rule for rule in rules if may_exclude_line(about(rule), line.text)]
    if not suspected:
        return None
    force, rule = max(
        ((_binds(check, rule), rule) for rule in suspected),
        key=lambda each: (each[0] is True, each[0] is None),
    )
    if not force or (named and is_trusted):
        return force, rule
    item = f"{shorten(line.text, 40)} {plain(line.amount, file.receipt.currency)}"
    text = (
        f'The receipt {"seems to list" if file.rests_on_ocr else "lists"} "{item}". Is that {rule.subject}?'
    )
    choices = yes_or_no("take it off", "pay it")
    answer = check.ask(
        Doubt(f"line:{item}", "claim", text, choices, rule=rule, marks=(Mark(file.name, line.line),))
    )
    return (None if answer is None else answer == "yes"), rule


def _take_off(check: Check, lines: list[_Line], is_whole: bool) -> None:
    case, before = check.case, check.payable
    total = (case.claim.amount or ZERO) if check.supported is None else check.supported
    price = _in_claims_currency(case, _price(lines))
    left = ZERO if is_whole else max(total - price, ZERO)
    subjects = " and ".join(dict.fromkeys(about(each.rule) for each in lines))
    listed = "nothing but " * is_whole + _items(case, lines)
    detail = f"the policy excludes {subjects}, and the receipt lists {listed}"
    finding = _finding(lines[0].rule, case.at_home(left), detail, tuple(each.mark for each in lines))
    sums = f"{case.shown(total)} − {case.shown(price)} = {case.shown(left)}"
    if check.add(finding._replace(arithmetic="" if is_whole else sums)) and check.supported is not None:
        check.supported = left
    has_extras = any(f.receipt.tip or (f.receipt.tax and not f.receipt.tax_included) for f in case.receipts)
    if has_extras and ZERO < check.payable < before:
        title, detail = "tax and tip on excluded lines", "only the printed prices were deducted"
        check.hint(
            Finding("tax_on_excluded", title, marks=finding.marks, supply="a corrected claim", detail=detail)
        )


def _check_unpriced(check: Check, rules: Rules) -> None:
    """For a terse note that names something excluded, but not its price."""
    for file, lines in bills(check.case):
        for number, line in enumerate(() if lines else file.text.split("\n"), 1):
            if rule := next((rule for rule in rules if excludes_line(about(rule), line)), None):
                _check_mention(check, rule, f'the receipt says "{shorten(line)}"', (Mark(file.name, number),))
                return


def _check_mention(check: Check, rule: Rule, evidence: str, marks: tuple[Mark, ...] = ()) -> None:
    """A taxi to the wine fair bought no wine, and who claims less than the receipt may have left it out."""
    case = check.case
    is_likely = is_found_in(about(rule), case.expense) and (case.total or ZERO) <= (case.claim.amount or ZERO)
    if (force := _binds(check, rule) if is_likely else None) is False:
        return
    text = f"The policy excludes {rule.subject}, and {evidence}. How much of the claim is that?"
    doubt = Doubt(f"excluded:{rule.subject}", "claim", text, _HOW_MUCH, "amount", None, rule, marks)
    answer = check.ask(doubt) if is_likely and (force or rule.condition) else None
    if answer is None:
        check.hint(_hint(rule, None, f"the policy excludes {rule.subject}, and {evidence}", marks))
    elif answer != "none":
        price = check.payable if answer == "all" else Decimal(answer)
        part = "" if answer == "all" else f", and {case.money(price)} was for that"
        detail = f"the policy excludes {rule.subject}{part}"
        check.add(_finding(rule, max(check.payable - price, ZERO), detail, marks))


def _finding(rule: Rule, limit: Decimal, detail: str, marks: tuple[Mark, ...]) -> Finding:
    return Finding("prohibited", "not reimbursable", "reduce", limit, rule, marks, detail=detail)


def _hint(rule: Rule, limit: Decimal | None, detail: str, marks: tuple[Mark, ...]) -> Finding:
    hint = Finding("may_be_excluded", "may not be reimbursable", "reduce", limit, rule, marks, detail=detail)
    return hint if limit is not None else hint._replace(effect="hold", supply="an itemised receipt")


def _price(lines: list[_Line]) -> Decimal:
    return sum((each.line.amount for each in lines), ZERO)


def _in_claims_currency(case: Case, price: Decimal) -> Decimal:
    """On a receipt in another currency, a price is the same share of the claim."""
    printed = sum(file.receipt.total.amount for file in case.receipts if file.receipt.total)
    return price if case.total is not None or not printed else price * (case.claim.amount or ZERO) / printed


def _items(case: Case, lines: list[_Line]) -> str:
    shown = case.shown if case.total is not None else plain
    return some([f"{shorten(each.line.text, 32)} at {shown(each.line.amount)}" for each in lines], 4)


KIND = RuleKind(
    "prohibited",
    "Not reimbursable",
    (ONE_SUBJECT, LIFTED, *DATES),
    lambda rule: f"{about(rule)}: not reimbursable",
    _check,
    cuts=True,
    bears_on=lambda rule, expense: rule.subject is not None,  # it may be on any receipt,
    patterns=prohibited_patterns.read,
    turn=3,
)

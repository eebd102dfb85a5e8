"""A tip is at most `value` percent of the bill."""

from collections.abc import Iterator
from decimal import Decimal

from auditcore.model.findings import Finding
from auditcore.model.questions import Doubt
from auditcore.model.receipts import Attachment
from auditcore.model.rules import Rule
from auditcore.rules.alternatives import choose
from auditcore.rules.asking import yes_or_no
from auditcore.rules.case import marks_of
from auditcore.rules.kind import BEFORE_TAX, DATES, SUBJECT, RuleKind, Rules, figure_field, number
from auditcore.rules.tally import Check
from auditcore.subjects import covers
from auditcore.text import fold
from auditcore.text.money import ZERO, cents
from auditcore.wording import Phrase, Proposal, joined, reservations


def _read(phrase: Phrase) -> Iterator[Proposal]:
    above = joined(phrase.labels, phrase.lead, phrase.heading, phrase.earlier.spans if phrase.earlier else ())
    if not (phrase.words.has("TIP") or (above.has("TIP") and not phrase.spans.has("TOPIC"))):
        return
    for percent in phrase.words.tagged(
        "PERCENT BARE" if phrase.labels.opened().has("PERCENT_SIGN") else "PERCENT"
    ):
        said = joined(phrase.words, phrase.labels)
        is_bounded = said.without(phrase.spans.inside("REMARK")).has(
            "UP_TO LIMIT OR_LESS UNDER PAY PAID"
        ) or (said.has("OVER") and said.has("NOT UNPAID FORBIDDEN PERSONAL"))
        doubts = reservations(phrase)
        doubts += ["it tells of an earlier limit"] if said.has("STORY") else []
        if not is_bounded and (phrase.has_verb or len(phrase.spans) > 8) and not said.has("keep"):
            doubts.append("nothing says that the percentage is a limit")
        before_tax = bool(said.find("before|pre|WITHOUT_EXTRA TAX") or said.has("pretax subtotal"))
        rule = Rule("tip", percent.value, before_tax=before_tax)
        yield Proposal(rule, "a tip of up to a percentage", joined([percent], said.tagged("TIP")), doubts)


def _check(check: Check, rules: Rules) -> None:
    case = check.case
    file = next((file for file in case.receipts if file.receipt.tip and file.receipt.total), None)
    if file is None or check.supported is None:
        return
    # A limit for taxi tips does not bind a restaurant's, and replaces the general one for a taxi.
    general = [rule for rule in rules if _is_general(rule)]
    own = [rule for rule in rules if rule not in general]
    applying = own if any(rule.condition is None for rule in own) else own + general
    if not any(_excess(check, file, rule) for rule in applying):
        return
    chosen = choose(applying, case, check.book)
    for rule in filter(None, chosen):
        if not (over := _excess(check, file, rule)):
            continue
        is_sure = rule is chosen.sure and _is_read_right(check, file, over[1])
        if not is_sure:
            check.hint(over[1]._replace(code="tip_may_be_over", title="the tip may be over the limit"))
        elif check.add(over[1]):
            check.tip_cut = over[0]


def _excess(check: Check, file: Attachment, rule: Rule) -> tuple[Decimal, Finding] | None:
    """The part of the tip above the rule's percentage, in the claim's currency, and its finding."""
    case, facts = check.case, file.receipt
    assert facts.tip and facts.total and check.supported is not None
    bill = facts.total.amount - facts.tip.amount
    if rule.before_tax:
        tax = facts.tax or next((other.receipt.tax for other in case.attachments if other.receipt.tax), None)
        bill -= tax.amount if tax else ZERO
    most = cents(bill * (rule.value or 0) / 100, case.claim.currency or case.home)
    if facts.tip.amount <= most or bill <= 0:
        return None
    excess = facts.tip.amount - most
    detail = (
        f"tips are limited to {number(rule.value)}% of the bill{' before tax' * rule.before_tax}, which is "
        f"{case.shown(most)} on {case.shown(bill)}, so {case.shown(excess)} of the "
        f"{case.shown(facts.tip.amount)} tip is not paid"
    )
    marks = marks_of(file, facts.tip, facts.total, facts.tax if rule.before_tax else None)
    limit = case.at_home(check.supported - excess)
    return excess, Finding(
        "tip_over_limit", "tip limit exceeded", "reduce", limit, rule, marks, detail=detail
    )


def _is_read_right(check: Check, file: Attachment, finding: Finding) -> bool:
    """A tip read from an image is trusted where the receipt's figures add up with it."""
    facts = file.receipt
    assert facts.tip and facts.total
    parts = (facts.subtotal, facts.tip, None if facts.tax_included else facts.tax)
    if not file.rests_on_ocr or sum(each.amount for each in parts if each) == facts.total.amount:
        return True
    text = f"As read from the image, the tip is {check.case.shown(facts.tip.amount)}. Is that right?"
    choices = yes_or_no("apply the tip limit", "it is misread")
    return check.ask(Doubt("tip", "claim", text, choices, rule=finding.rule, marks=finding.marks)) == "yes"


def _is_general(rule: Rule) -> bool:
    return fold(rule.subject or "tip") in ("tip", "gratuity")


KIND = RuleKind(
    "tip",
    "Tip limit in percent",
    (SUBJECT, figure_field("The percentage of the bill:"), BEFORE_TAX, *DATES),
    lambda rule: f"tips: at most {number(rule.value)}% of the bill",
    _check,
    cuts=True,
    bears_on=lambda rule, expense: _is_general(rule) or covers(rule.subject or "", expense),
    patterns=_read,
)

"""Which of the things in a refusal are excluded, when, and how surely."""

from collections.abc import Iterator

from auditcore.model.rules import Condition, Rule
from auditcore.wording import (
    BANS,
    HARMLESS,
    LISTED,
    NAMING,
    NOTHING,
    PAID_ONESELF,
    VERB,
    ListItem,
    Phrase,
    Proposal,
    Refusal,
    Spans,
    entries,
    examples,
    exception,
    from_context,
    is_commonly_paid,
    joined,
    known,
    name_of,
    quoted,
    refusal_in,
    reservations,
)

_KNOWN = "TOPIC PERSONAL FAMILY ECONOMY PREMIUM BUSINESS"
_NOT_BOUGHT = "PAPERWORK RECEIPT APPROVAL LIMIT EXCESS YOU GRADE DOCUMENT OVER RECEIPT_TROUBLE"
_UNTELLING = f"{HARMLESS} NOT UNPAID FORBIDDEN SUPPLY RECEIPT card cards corporate_card company_card"
_SOME_OF = "additional|other|second|further|large|small|normal|regular|ordinary|own|every|both$"
_MANNER = "^PLAIN|PREP|PERIOD|OVER|UNDER|CASE|ROUTINE !COMMA|AND|MARK|ASIDE*"
_EMPHASIS = """DET EVERY of_any_kind of_any_type of_any_sort at_all either anymore any_more etc at_this_time
    under_any_circumstances under_any_circumstance in_any_case for_any_reason at_any_time ever too"""
_LONGEST_NAME = 7  # spans


def read(phrase: Phrase) -> Iterator[Proposal]:
    spans = phrase.spans
    is_other_rule = not phrase.taken.isdisjoint(spans) and not spans.has("LEFT_OUT")
    refusal = None if is_other_rule or spans.find("NOT always") else refusal_in(phrase)
    if refusal is None:
        return
    yield from list(_each_thing(phrase, refusal)) or _whole_entry(phrase, refusal)


def _whole_entry(phrase: Phrase, refusal: Refusal) -> Iterator[Proposal]:
    """An entry in a list of exclusions refuses something, even where it names nothing known."""
    words = next(refusal.refused.split("ASIDE COMMA DASH COLON"), NOTHING)
    is_entry = refusal.pattern == LISTED and not refusal.doubt and 1 < len(words) <= _LONGEST_NAME + 2
    is_entry = is_entry and not words.has("HEDGE") and not words.at(0, "not")
    if is_entry and not phrase.words.has("RECEIPT APPROVAL LIMIT EXCESS DAYS TWICE OVER twice"):
        rule = Rule(
            "prohibited",
            subject=words.text.lower(),
            condition=exception(phrase.spans.tagged("PROVISO CONDITION")),
        )
        yield Proposal(
            rule, LISTED, joined(words, refusal.evidence), [f'"{words.text}" may not be an expense']
        )


def _each_thing(phrase: Phrase, refusal: Refusal) -> Iterator[Proposal]:
    shared = joined(refusal.rest, phrase.lead.tagged("PROVISO"))
    for entry in entries(refusal.refused):
        found = [(entry, _narrowing(entry, entry.qualifier, shared))]
        # "Personal items (clothes, toiletries)" refuses each of them, unless it is commonly paid.
        provisos = entry.qualifier.tagged("PROVISO")
        shown = [*examples(joined(entry.qualifier, refusal.rest))]
        are_goods = entry.head.has("personal_items personal_item items goods belongings")
        is_list = 2 * sum(each.head.has("TOPIC") for each in shown) >= len(shown)
        found += [
            (each, _narrowing(each, each.qualifier, shared, provisos))
            for each in shown
            if (is_list or each.head.has("TOPIC")) and not (_is_commonly_paid(each) and not are_goods)
        ]
        yield from (_proposal(phrase, refusal, *each) for each in found if _is_a_cost(phrase, refusal, *each))


def _narrowing(entry: ListItem, *places: Spans) -> Spans:
    """The words that leave some of the thing payable."""
    found = []
    for spans in places:
        for aside in spans.tagged("ASIDE"):
            words = Spans([aside]).opened()
            counts = aside.has("BRACKETS") and words.has("COUNT DAYS ONLY aside") and not words.has("COMMA")
            if (counts or aside.has("PROVISO EXCEPTION CONDITION")) and not aside.text.strip("(").startswith(
                "even"
            ):
                found.append(words)
        plain = spans.untagged("ASIDE")
        stop = plain.first("DASH COLON BUT")
        plain = plain.before(stop) if stop else plain
        if (plain.untagged(_UNTELLING) or plain.find("^by DET? TAIL|COST")) and (
            not entry.is_private or plain.has("COUNT DAYS OVER COMPANY APPROVAL APPROVED")
        ):
            found.append(plain)
    return joined(*found)


def _whose(entry: ListItem) -> Spans:
    """ "For a spouse" says whose cost it is, and "with a personal card" only how it was paid."""
    means = entry.qualifier.find("PERSONAL card|cards|credit_card|account|funds")
    return entry.qualifier.without(means).tagged("FAMILY PERSONAL")


def _is_commonly_paid(entry: ListItem) -> bool:
    topics = [span.topic for span in entry.head if span.topic]
    is_marked = entry.is_private or entry.head.has("PERSONAL FAMILY WORD") or _whose(entry)
    return bool(topics) and is_commonly_paid(topics[-1]) and not is_marked


def _is_seldom_paid(head: Spans) -> bool:
    return any(not is_commonly_paid(span.topic) for span in head if span.topic)


def _is_a_cost(phrase: Phrase, refusal: Refusal, entry: ListItem, narrowing: Spans) -> bool:
    head = entry.head
    if (
        not head.has(NAMING)
        or phrase.spans.has("twice")
        or refusal.refused.find("^!COMMA* OVER DET|PLAIN+ TOPIC? LIMIT$")
        or len(head) > _LONGEST_NAME
        or narrowing.find("without DET|PLAIN|ITEMISED* RECEIPT")
    ):
        return False
    if refusal.pattern == PAID_ONESELF and (refusal.refused.has("PAY") or "own" not in refusal.evidence.text):
        # One may pay first, and claim later.
        is_task = refusal.refused[0].text.endswith("ing") and not refusal.refused[0].topic
        return head.has(_KNOWN) and not _is_commonly_paid(entry) and not is_task
    if head.has(_KNOWN) or head.find("^lost|late TAIL|WORD"):
        return not head.find("^luxury$")
    if head.text.lower().endswith(("ed", "ly", "self")) or (refusal.pattern in BANS and head.text[-1] != "s"):
        return False
    return not head.has(_NOT_BOUGHT) or (refusal.pattern == LISTED and head.has("lost late card cash TAIL"))


def _proposal(phrase: Phrase, refusal: Refusal, entry: ListItem, narrowing: Spans) -> Proposal:
    head = entry.head
    name = "personal guest" if head.find("^guest|guests$") else name_of(head)
    whose = _whose(entry)
    if (part := entry.qualifier.find("^of WORD+$")) and not head.has(_KNOWN):  # "loss of earnings"
        name, narrowing = f"{head.text} {part.text}".lower(), narrowing.without(part)
    if whose and not head.has("PERSONAL FAMILY"):
        name = f"{name} for {name_of(whose.cut(0, 1))}"
    unapproved = head.find("unauthorized|unauthorised|unapproved") or head.find("non APPROVED")
    condition = exception(narrowing or unapproved)
    outer = from_context(phrase, "heading")
    if outer and not outer.is_travel and not head.has(_KNOWN):
        # Under "Rental cars", a word that no list knows is a kind of rental car.
        condition = condition or Condition(f"for {outer.name}", "case")
    if _is_commonly_paid(entry):
        condition = condition or _case_above(phrase)
    lifted = bool(narrowing.find("UNLESS|EXCEPT !COMMA* APPROVAL", "UNLESS|EXCEPT !COMMA|DET* APPROVED"))
    rule = Rule("prohibited", subject=name, condition=condition, lifted_by_approval=lifted)
    doubts = [*reservations(phrase), *filter(None, [refusal.doubt]), *_doubts(phrase, refusal, entry, rule)]
    return Proposal(rule, refusal.pattern, joined(head, refusal.evidence), doubts)


def _case_above(phrase: Phrase) -> Condition | None:
    """What a stipend does not buy, or what is refused "if you extend your trip", is paid otherwise."""
    for spans in phrase.above("lead heading")[:2]:
        is_case = spans.opened().find("^if|when", "for DET? FAMILY|GRADE|CASE")
        is_purse = spans.find("TOPIC|WORD+ stipend|budget|allowance", "corporate_card|company_card")
        if is_case or (is_purse and not spans.has("travel")):
            return Condition(spans.text, "case")
    return None


def _doubts(phrase: Phrase, refusal: Refusal, entry: ListItem, rule: Rule) -> Iterator[str]:
    head = entry.head
    if head.has(f"{VERB} NOT DEED") or (head.find("^WORD TOPIC") and head[0].text.endswith("ing")):
        yield f'"{head.text}" may be a deed, and not a thing'
    if (
        rule.condition
        and _is_commonly_paid(entry)
        and head.find("^travel|transport|transportation|meal|meals COST?$")
    ):
        yield "it refuses a broad kind of expense, in a case that claims do not show"
    if _is_commonly_paid(entry) and not rule.condition and (beside := _beside(refusal, head)):
        yield f"{quoted(beside)} may leave the rest of it payable"
    is_personal = entry.is_private or head.has("PERSONAL FAMILY")
    if (unclear := refusal.evidence.tagged("UNCLEAR")) and not is_personal and not _is_seldom_paid(head):
        yield f"{quoted(unclear)} may not be about who pays"
    if refusal.pattern == LISTED:
        yield from () if head.has(_KNOWN) else _doubts_of_entry(phrase, refusal, head)
    else:
        yield from _doubts_of_sentence(phrase, refusal, entry, rule)


def _beside(refusal: Refusal, head: Spans) -> Spans:
    """Words that are harmless elsewhere: "additional meals", "flights are not paid in advance"."""
    refused = refusal.refused
    if head[0] not in refused or head[-1] not in refused:
        return NOTHING
    if refused.find("^both", *["^TOPIC and TOPIC$"] * refusal.evidence.has("claim")):  # one or the other
        return refused.tagged("both and")
    after = joined(*(each.find(_MANNER) for each in (refused.after(head[-1]), refusal.rest)))
    after = after.without(after.find("PREP DET? WE|YOU", "for reimbursement", "as DET? PLAIN? COST"))
    return joined(refused.before(head[0]).find(_SOME_OF), after.untagged(_EMPHASIS))


def _doubts_of_sentence(phrase: Phrase, refusal: Refusal, entry: ListItem, rule: Rule) -> Iterator[str]:
    head = entry.head
    is_plain = refusal.refused.has(f"{_KNOWN} fee fees") or (len(phrase.spans) <= 8 and not rule.condition)
    if not head.has(_KNOWN) and not (is_plain and len(head) <= 3 and refusal.evidence.has("PAID PAY UNPAID")):
        yield f'"{head.text}" may not be an expense'
    if head.untagged("card cards").has("PAPERWORK"):
        yield f'"{head.text}" may refuse only some of the thing'
    is_narrowed = [
        rule.condition and not rule.lifted_by_approval,
        phrase.earlier and not known(phrase.earlier.spans),
        joined(*phrase.above("question")).has("CONDITION"),
        phrase.heading.has("CASE PERSONAL FAMILY") or phrase.spans.has("also separately WITHOUT_EXTRA"),
        refusal.pattern in BANS,
    ]
    if _is_commonly_paid(entry) and any(is_narrowed):
        yield "an expense that is commonly paid is likely to be refused in some case only"


def _doubts_of_entry(phrase: Phrase, refusal: Refusal, head: Spans) -> Iterator[str]:
    """A list may also hold advice, misconduct, or the people whom the policy leaves out."""
    is_misconduct = head[0].text.endswith("ing") and not refusal.evidence.has("PAID PAY UNPAID")
    if is_misconduct or phrase.spans.at(0, "see ask contact refer_to use"):
        yield f'"{head.text}" may be a deed, and not a thing'
    if phrase.spans.find("^WORD+ YOU|GRADE$", "COMMA WORD|PLAIN* APPROVER$"):  # or be a signature
        yield f'"{head.text}" may be said of people'

"""What the policy does not pay for."""

from collections.abc import Iterator
from typing import NamedTuple

from auditcore.model.rules import Condition, Rule
from auditcore.subjects.topics import is_private
from auditcore.wording.circumstances import HARMLESS, exception
from auditcore.wording.naming import NOUN, from_context, is_everyday, known, name_of
from auditcore.wording.phrases import VERB, Phrase, has_verb
from auditcore.wording.proposals import Proposal, quoted, reservations
from auditcore.wording.spans import NOTHING, Span, Spans, joined
from auditcore.wording.tagging import tag

_ADVERBS = "AUX|PLAIN|HEDGE*"
# Wordings that follow the refused things, and wordings that lead to them. The weak ones may only ban a deed.
_AFTER = {
    "a thing is not paid": f"AUX|HEDGE* NOT {_ADVERBS} DET? PAID",
    "a thing is the claimant's own cost": f"{_ADVERBS} DET? UNPAID",
    "a thing is not allowed": f"AUX|HEDGE* NOT {_ADVERBS} PERMITTED",
    "a thing is forbidden": f"AUX {_ADVERBS} FORBIDDEN",
    "a thing falls to the claimant": "OWN_COST$",
    "a thing is personal": "AUX PLAIN? personal|private$",
}
_BEFORE = {
    "we do not pay for a thing": f"NOT {_ADVERBS} PAY AND? PAY? YOU? for|toward|towards?",
    "do not claim a thing": "NOT PLAIN* put|submit|include",
    "one is not paid for a thing": f"NOT {_ADVERBS} PAID|COST|used|go AUX|PLAIN* for|of|on|to|toward",
    "a card is not for a thing": "card|cards|credit_cards|credit_card|funds AUX NOT for",
    "one pays for a thing oneself": "OWN_COST",
}
_WEAK = ("a thing is not allowed", "a thing is forbidden")
_NOT_BOUGHT = "PAPERWORK RECEIPT APPROVAL LIMIT EXCESS YOU GRADE DOCUMENT OVER RECEIPT_TROUBLE"
_OPENING = "DET PLAIN AND MARK FOLLOWING NOT ONLY EVERY PAY"
_NAMING = f"{NOUN} TAIL ECONOMY PREMIUM BUSINESS"


class _Refusal(NamedTuple):
    pattern: str
    evidence: Spans
    things: Spans
    rest: Spans = NOTHING  # the other words of the phrase, which may narrow it
    doubt: str = ""


def read(phrase: Phrase) -> Iterator[Proposal]:
    if (
        phrase.taken.intersection(phrase.spans)
        or phrase.spans.has("MONEY PERCENT")
        or phrase.spans.find("NOT always")
    ):
        return
    refusal = _stated(phrase) or _listed(phrase) or _implied(phrase)
    if refusal is None:
        return
    items = list(_items(refusal.things))
    shared = [*refusal.rest.tagged("PROVISO EXCEPTION CONDITION"), *_narrowing(refusal.rest)]
    if phrase.listed:
        shared += phrase.lead.tagged("PROVISO")
    for head, qualifier in items:
        proposal = _proposal(phrase, refusal, head, [*_narrowing(qualifier, head), *shared])
        if proposal:
            yield proposal
        yield from _examples(phrase, refusal, head, qualifier, shared)


def _stated(phrase: Phrase) -> _Refusal | None:
    spans = phrase.spans
    for name, pattern in _BEFORE.items():
        found = spans.find(pattern)
        if not found or (found.has("PAID") and not spans.before(found[0]).has("YOU WE")):
            continue
        before, after = spans.before(found[0]), spans.after(found[-1])
        if (before.has("YOU") and found.has("pay") and found.has("NOT")) or before.has("OUTSIDER"):
            return None  # "staff do not pay for parking"
        if after.has(NOUN) and not after.at(0, "PREP"):
            if name == "do not claim a thing" and not after.has("TOPIC PERSONAL"):
                return None
            return _Refusal(name, found, after, before.tagged("CONDITION PROVISO EXCEPTION"), _whose(before))
    for name, pattern in _AFTER.items():
        if found := spans.find(pattern):
            before, after = spans.before(found[0]), spans.after(found[-1])
            if name == "a thing is the claimant's own cost" and after.untagged("COST MARK").at(
                0, f"{VERB} SUPPLY"
            ):
                return _Refusal(
                    "the exclusions are these", found, after.after(after.tagged(f"{VERB} SUPPLY")[0])
                )
            opening = before.find("^CONDITION|EXCEPTION COMMA")
            things = _subject(phrase, before.without(opening))
            return _Refusal(name, found, things, joined(opening, after)) if things else None
    bare = spans.find("^no|neither TOPIC|PERSONAL !AUX|MUST|LIMIT|RECEIPT|APPROVAL*$") or spans.find(
        "^no|neither !AUX|COST+ COST? AUX+ PAID"
    )
    if bare:
        verb = bare.first("AUX")
        return _Refusal(
            "no such thing",
            bare.cut(0, 1),
            (bare.before(verb) if verb else bare).cut(1),
            spans.after(bare[-1]),
        )
    return None


def _whose(before: Spans) -> str:
    left = before.untagged(f"{HARMLESS} ASIDE HEDGE")
    return f"it may hold only for {quoted(left)}" if left else ""


def _subject(phrase: Phrase, before: Spans) -> Spans:
    """The words before the verb. Where they only point back, the label or the sentence before."""
    verb = before.first("AUX")
    before = before.before(verb) if verb else before
    if before.has(f"{NOUN} EXAMPLES BRACKETS CONDITION") or before.has("FOLLOWING"):
        return before
    if phrase.labels.has(NOUN):
        return phrase.above("label")[0] if phrase.above("label") else NOTHING
    if not before and phrase.heading.has("TOPIC") and len(phrase.heading) < 3:
        return phrase.heading
    earlier = phrase.earlier.words if phrase.earlier and before.has("IT") else before.opened()
    return joined(*(each.spans for each in known(earlier)[:1] if is_private(each.topics[-1])))


def refuses(spans: Spans) -> bool:
    """Whether a heading, a lead-in or a label opens a list of what is not paid."""
    if spans.has("RECEIPT MONEY APPROVAL DOCUMENT") or spans.find("PAID AND UNPAID|NOT"):
        return False
    denied = spans.find(f"NOT {_ADVERBS} DET? PAID|PAY|PERMITTED|included") or spans.find("^what AUX NOT$")
    return bool(
        denied
        or spans.has("UNPAID OWN_COST prohibited prohibitions forbidden banned")
        or spans.find("FOLLOWING !COLON* FORBIDDEN")
    )


def _listed(phrase: Phrase) -> _Refusal | None:
    spans = phrase.spans
    is_no = (
        spans.find("^no|never|nope|NOT COMMA|ASIDE|DASH")
        or spans.find("^no|never|nope$")
        or spans.find("^IT|WE|afraid AUX? NOT$")
    )
    if is_no:
        asked = joined(*phrase.above("column question"))
        named = phrase.above("label")[:1] or [joined(*(each.spans for each in known(asked)[:1]))]
        if asked.has("RECEIPT APPROVAL MUST LIMIT PROVISO") or not (
            asked.has("PAY PAID PERMITTED") or spans.has("never")
        ):
            return None
        return _Refusal("the answer is no", spans.cut(0, 1), named[0], spans.tagged("ASIDE"))
    if not phrase.listed or (spans.at(0, "CONDITION WE YOU") and not phrase.labels) or phrase.leads_on:
        return None
    for kind, above in phrase.context[:4]:
        if refuses(above):
            things = spans
            labels = phrase.above("label")
            if (
                labels
                and labels[0] is not above
                and not phrase.above("lead")[:1]
                and not labels[0].has("TOPIC PERSONAL")
                and len(spans) < 3
            ):
                return None  # "Owner: Finance"
            if labels and labels[0] is not above and not _is_category(labels[0], spans):
                things = labels[0]  # "Fines: whoever was driving pays"
            elif has_verb(spans):
                return (
                    _Refusal(
                        "an entry in a list of exclusions",
                        above,
                        spans.before(spans.first(VERB) or spans[-1]),
                        doubt="the entry is a whole sentence",
                    )
                    if phrase.listed
                    else None
                )
            return _Refusal(
                "an entry in a list of exclusions", above.tagged("NOT UNPAID FORBIDDEN PAID PAY"), things
            )
        if above.has("PAID PAY PERMITTED EXCESS APPROVAL contact") or (
            kind == "heading" and not above.has("TOPIC")
        ):
            return None
    return None


def _is_category(label: Spans, spans: Spans) -> bool:
    """ "Hotel: minibar, films" sorts the list, and does not refuse hotels."""
    return (
        any(is_everyday(span.topic) for span in label if span.topic)
        and spans.has(NOUN)
        and not has_verb(spans)
    )


def _implied(phrase: Phrase) -> _Refusal | None:
    """Wordings that refuse a thing without saying so."""
    spans = phrase.spans
    only = next((span for span in spans.tagged("CONDITION") if span.inner and span.inner.at(0, "ONLY")), None)
    paid = spans.find("AUX|ONLY* PAID|PERMITTED")
    if paid and (only or (paid.has("ONLY") and spans.after(paid[-1]).has("CONDITION with for"))):
        things = spans.before(paid[0])
        if any(is_private(span.topic) for span in things if span.topic):
            return _Refusal("a thing is paid only in some case", paid, things, spans.after(paid[-1]))
    earlier = phrase.earlier.spans if phrase.earlier else NOTHING
    if (tail := spans.find("AUX NOT$")) and earlier.has("PAID PERMITTED fine"):
        return _Refusal("one thing is paid and another is not", tail, spans.before(tail[0]))
    if (same := spans.find("^nor|neither AUX") or spans.find("^DET? same goes|applies for|to")) and refuses(
        earlier
    ):
        return _Refusal("nor is a thing paid", same, spans.after(same[-1]))
    words = phrase.words
    if words.has("PAY PAID") or phrase.lead.has("PAID PAY"):
        but = words.find("but_not|excludes|excluding|EXCEPT|not for? TOPIC|PERSONAL|AND|COMMA|WORD|COST+")
        if but.has("TOPIC") and not words.has("RECEIPT APPROVAL MUST") and not but.has("TIP TAX"):
            is_plain = but.has("but_not") or all(is_private(span.topic) for span in but if span.topic)
            return _Refusal(
                "one thing is paid but not another",
                but.cut(0, 1),
                but.cut(1),
                doubt="" if is_plain else "it may only set the thing apart",
            )
    private = [each for each in known(spans) if is_private(each.topics[-1])]
    if (
        private
        and spans.has("NOT FORBIDDEN UNPAID LESS yourself own off")
        and not spans.has("APPROVAL RECEIPT")
    ):
        return _Refusal(
            "a private thing beside a refusal",
            spans.tagged("NOT FORBIDDEN UNPAID LESS"),
            private[0].spans,
            doubt="no known wording refuses it",
        )
    return None


def _items(things: Spans) -> Iterator[tuple[Spans, Spans]]:
    """Each thing of a list, and the words that qualify it."""
    entries: list[Spans] = []
    for entry in things.split("COMMA STOP"):
        goes_on = entries and entries[-1].cut(1).has("with to") and not entry.has("TOPIC PERSONAL")
        if entries and (entry.at(0, "ASIDE PREP BUT") or goes_on):
            entries[-1] = joined(entries[-1], entry)
        else:
            entries.append(entry)
    for entry in entries:
        entry = _without_opening(entry)
        end = next(
            (
                at
                for at, span in enumerate(entry)
                if at and _ends_name(entry[at - 1], span, entry.cut(at + 1))
            ),
            len(entry),
        )
        heads = [head for part in entry.cut(0, end).split("AND") if (head := _without_opening(part))]
        qualifier = entry.cut(end)
        more = qualifier.find("^BRACKETS AND") or qualifier.find("^PREP !AND+ AND DET|for? PERSONAL")
        for at, head in enumerate(heads):
            yield (
                _shared_noun(head, heads[at + 1 :]),
                qualifier.before(more.tagged("AND")[0]) if more else qualifier,
            )
        if more:
            yield from _items(qualifier.after(more.tagged("AND")[0]))


def _ends_name(before: Span, span: Span, rest: Spans) -> bool:
    if (
        before.has("AND")
        or (before.has("COST") and span.has("of") and rest.has("FAMILY"))
        or (span.has("in") and rest.at(0, "room"))
    ):
        return span.has("ASIDE")
    return span.has(f"ASIDE PREP DASH COLON OPEN {VERB} WITHOUT_EXTRA BUT") and not span.has("TOPIC AND")


def _without_opening(entry: Spans) -> Spans:
    """ "Any costs of a spouse" are about the spouse."""
    while entry:
        lead = entry.find("^COST|TAIL PLAIN|COST|AND* PREP") if not entry[0].has(NOUN) else NOTHING
        if lead and entry.cut(len(lead)).has(NOUN):
            entry = entry.cut(len(lead))
        elif entry[0].has(f"{_OPENING} for") and not entry[0].has(NOUN):
            entry = entry.cut(1)
        else:
            break
    return entry


def _shared_noun(head: Spans, later: list[Spans]) -> Spans:
    """ "Parking and speeding fines" are parking fines; "business or first class" is business class."""
    last = later[-1] if later else NOTHING
    noun = last.text.rpartition(" ")[2].lower() if " " in last.text else ""
    if len(head) == 1 and noun.rstrip("s") in (
        "fine",
        "ticket",
        "violation",
        "penaltie",
        "citation",
        "upgrade",
        "class",
    ):
        is_modifier = not head[0].topic or not is_private(head[0].topic) or head[0].has("speeding")
        if is_modifier and not head.text.endswith("s"):
            return Spans([Span(f"{head.text} {noun}", frozenset({"TOPIC"}), topic=last[-1].topic or "fine")])
    return head


def _narrowing(words: Spans, head: Spans = NOTHING) -> list[Span]:
    """The words that leave some of the thing payable."""
    found = [
        span
        for span in words.tagged("ASIDE")
        if (head and span.has("PROVISO EXCEPTION CONDITION")) or (span.has("BRACKETS") and _counts(span))
    ]
    plain = words.untagged("ASIDE")
    for part in plain.split("DASH COLON BUT"):
        telling = part.untagged(
            f"{HARMLESS} NOT UNPAID FORBIDDEN SUPPLY RECEIPT card cards corporate_card company_card"
        )
        is_certain = any(is_private(span.topic) for span in head if span.topic) and not part.has(
            "COUNT DAYS OVER UNDER"
        )
        if telling and not is_certain and part[0] is plain[0]:
            found.append(Span(part.text, frozenset({"QUALIFIER"}), inner=part))
    return found


def _counts(aside: Span) -> bool:
    return bool(
        aside.inner
        and aside.inner.has("COUNT DAYS")
        and not aside.has("PROVISO EXCEPTION CONDITION")
        and not aside.inner.has("COMMA")
    )


def _proposal(phrase: Phrase, refusal: _Refusal, head: Spans, narrowing: list[Span]) -> Proposal | None:
    narrowing = [span for span in narrowing if not span.text.lower().strip("( ").startswith("even")]
    whose = joined(
        *(span.inner.tagged("FAMILY PERSONAL") for span in narrowing if span.inner and span.has("QUALIFIER"))
    )
    while (
        len(head) > 1
        and not head[-1].topic
        and (not head[-1].has(f"{_NAMING} COST") or head[-1].text.endswith("ed"))
    ):
        head = head.cut(0, -1)
    if not head.has(_NAMING) and not whose:
        return None
    topics = [span.topic for span in head if span.topic]
    is_listed = refusal.pattern in ("an entry in a list of exclusions", "the exclusions are these")
    is_known = bool(topics or head.has("PERSONAL FAMILY") or whose)
    if not is_known and (
        (head.has(_NOT_BOUGHT) and not (is_listed and head.has("lost late card cash")))
        or (refusal.pattern in _WEAK and not head.text.endswith("s"))
    ):
        return None
    if len(head) > 7 or (not topics and head.text.lower().endswith(("ed", "ly", "self", "luxury"))):
        return None
    name = "personal guest" if head.find("^guest|guests$") else name_of(head)
    if whose and not head.has("PERSONAL FAMILY"):
        name = f"{name} for {name_of(whose.cut(0, 1))}"
    unapproved = head.find("unauthorized|unauthorised|unapproved") or head.find("non APPROVED")
    condition = exception(narrowing or unapproved) or _from_section(phrase, head, is_listed)
    doubts = [*reservations(phrase), *filter(None, [refusal.doubt])]
    doubts += _doubts(phrase, refusal, head, condition, is_listed=is_listed, is_known=is_known)
    lifted = any(
        span.inner and span.inner.opened().has("APPROVAL APPROVED approves")
        for span in narrowing
        if span.has("PROVISO EXCEPTION")
    )
    rule = Rule("prohibited", subject=name, condition=condition, lifted_by_approval=lifted)
    return Proposal(rule, refusal.pattern, joined(head, refusal.evidence), doubts)


def _from_section(phrase: Phrase, head: Spans, is_listed: bool) -> Condition | None:
    """A word that no list knows, under a heading such as "Rental cars", is a kind of that thing."""
    outer = from_context(phrase, "heading")
    if outer and outer.topics != ["travel"] and not head.has("TOPIC PERSONAL FAMILY"):
        return Condition(f"for {outer.name}", "case")
    return None


def _doubts(
    phrase: Phrase,
    refusal: _Refusal,
    head: Spans,
    condition: Condition | None,
    *,
    is_listed: bool,
    is_known: bool,
) -> Iterator[str]:
    topics = [span.topic for span in head if span.topic]
    is_usual = (
        bool(topics)
        and is_everyday(topics[-1])
        and not is_private(topics[-1])
        and not head.has("PERSONAL FAMILY WORD")
        and not (condition and tag(condition.text).has("FAMILY PERSONAL"))
    )
    if (
        not is_known
        and not is_listed
        and (condition or len(head) > 3 or not refusal.evidence.has("PAID PAY UNPAID"))
    ):
        yield f'"{head.text}" may not be an expense'
    if head.has(f"{VERB} NOT") or (not is_listed and head.untagged("card cards").has("PAPERWORK")):
        yield f'"{head.text}" may be a deed or a degree, and not a thing'
    if (
        is_usual
        and not is_listed
        and (
            condition
            or (phrase.earlier and not known(phrase.earlier.spans))
            or phrase.heading.has("CASE PERSONAL FAMILY")
            or refusal.pattern in _WEAK
            or phrase.spans.has("also separately")
        )
    ):
        yield "an everyday expense is likely to be refused in some case only"
    if (
        refusal.pattern in _WEAK
        and head[0].text.endswith("ing")
        and not head[0].topic
        and not head.has("expensing claiming")
    ):
        yield "it may forbid a deed, and not a cost"
    if (
        refusal.pattern == "one pays for a thing oneself"
        and (is_usual or not is_known)
        and not refusal.evidence.text.count("own")
    ):
        yield "one may pay first, and claim later"


def _examples(
    phrase: Phrase, refusal: _Refusal, head: Spans, qualifier: Spans, shared: list[Span]
) -> Iterator[Proposal]:
    """ "Personal items (clothes, toiletries)" refuses each of them, where it is no everyday expense."""
    asides = (
        joined(qualifier, refusal.rest).tagged("EXAMPLES BRACKETS").untagged("PROVISO EXCEPTION CONDITION")
    )
    for aside in asides:
        words = (aside.inner or NOTHING).untagged("OPEN CLOSE SUCH")
        if has_verb(words) or words.has("PAID") or words.at(0, "PREP"):
            continue
        for example, rest in _items(words):
            is_own = any(
                span.topic and (is_private(span.topic) or not is_everyday(span.topic)) for span in example
            )
            if is_own and (
                proposal := _proposal(
                    phrase,
                    refusal,
                    example,
                    [*_narrowing(rest, example), *shared, *qualifier.tagged("PROVISO")],
                )
            ):
                yield proposal

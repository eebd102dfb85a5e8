"""The wordings by which a policy refuses something, and where in them the refused things stand."""

from typing import NamedTuple

from auditcore.subjects import is_private
from auditcore.wording.circumstances import HARMLESS
from auditcore.wording.naming import NOUN, is_commonly_paid, known
from auditcore.wording.phrasing import VERB, Phrase
from auditcore.wording.proposals import quoted
from auditcore.wording.spans import NOTHING, Spans, joined

LISTED = "an entry in a list of exclusions"
PAID_ONESELF = "one pays for a thing oneself"
# These may ban a deed as well as a cost.
BANS = ("a thing is not allowed", "a thing is forbidden", "do not claim a thing", "a card is not for a thing")
_ADVERBS = "AUX|PLAIN|HEDGE*"
_MONEY_GOES = "reimbursement|reimbursements|claim|claims|payment|used|spent|go"
_BEFORE_REFUSED = {
    "we do not pay for a thing": f"NOT {_ADVERBS} PAY AND? PAY? YOU? for|toward|towards?",
    "one is not paid for a thing": f"YOU|WE AUX* NOT {_ADVERBS} PAID for",
    "no money goes to a thing": f"NOT {_ADVERBS} {_MONEY_GOES} AUX|PLAIN* for|of|on|to|toward|towards",
    "do not claim a thing": "NOT AUX|PLAIN* put|submit|include|buy|purchase",
    "one may not pay for a thing": "NOT PERMITTED to PAY|buy|purchase for?",
    "we are not liable for a thing": "WE|CAPITAL AUX NOT OWN_COST",
    "a card is not for a thing": "NOT use DET? WE|WORD|NO_CAP|PAPERWORK* for",
    PAID_ONESELF: "OWN_COST",
}
_AFTER_REFUSED = {
    "a thing is not paid": f"AUX|HEDGE* NOT {_ADVERBS} DET? PAID",
    "a thing is the claimant's own cost": f"{_ADVERBS} DET? UNPAID",
    "a thing is not allowed": f"AUX|HEDGE* NOT {_ADVERBS} PERMITTED",
    "a thing is forbidden": f"AUX {_ADVERBS} FORBIDDEN",
    "a thing falls to the claimant": "OWN_COST$",
    "a thing is personal": "AUX PLAIN? personal|private$",
}


class Refusal(NamedTuple):
    pattern: str
    evidence: Spans
    refused: Spans
    rest: Spans = NOTHING  # the other words of the phrase, which may narrow it
    doubt: str = ""


def refusal_in(phrase: Phrase) -> Refusal | None:
    finders = (_before_refused, _after_refused, _no_such_thing, _answered_no, _listed, _by_contrast, _hinted)
    return next(filter(None, (find(phrase) for find in finders)), None)


def refuses(spans: Spans) -> bool:
    """Whether a heading, a lead-in or a label opens a list of what is not paid."""
    if spans.has("RECEIPT MONEY APPROVAL DOCUMENT") or spans.find("PAID AND UNPAID|NOT"):
        return False
    words = spans.untagged("PROVISO BRACKETS").opened()
    denials = (f"NOT {_ADVERBS} DET? PAID|PAY|PERMITTED", "^what AUX NOT$", "FOLLOWING !COLON* FORBIDDEN")
    return words.has("UNPAID prohibited prohibitions forbidden banned") or any(map(words.find, denials))


def _before_refused(phrase: Phrase) -> Refusal | None:
    spans = phrase.spans
    for name, pattern in _BEFORE_REFUSED.items():
        found = spans.find(pattern)
        refused = spans.after(found[-1]) if found else NOTHING
        if not refused.opened().has(NOUN) or refused.at(0, "PREP"):
            continue
        before = spans.before(found[0])
        if found[0].has("YOU") and name == "we are not liable for a thing":
            return None
        payer = [NOTHING, *before.split("COMMA")][-1]
        if (payer.has("YOU") and found.has("pay") and not found.has("PERMITTED")) or payer.has("OUTSIDER"):
            return None  # "staff do not pay for parking"
        left = payer.untagged(f"{HARMLESS} ASIDE HEDGE NO_CAP PAPERWORK")
        doubt = f"it may hold only for {quoted(left)}" if left else ""
        return Refusal(name, found, refused, before.tagged("CONDITION PROVISO EXCEPTION"), doubt)
    return None


def _after_refused(phrase: Phrase) -> Refusal | None:
    spans = phrase.spans
    if card := spans.find("card|cards|credit_cards|credit_card|funds AUX NOT for"):
        return Refusal("a card is not for a thing", card, spans.after(card[-1]))
    name, found = next(
        ((name, at) for name, each in _AFTER_REFUSED.items() if (at := spans.find(each))), ("", NOTHING)
    )
    if not found:
        return None
    before, after = spans.before(found[0]), spans.after(found[-1])
    if found.has("UNPAID") and (verb := after.find("^COST|MARK* AUX|SUPPLY+")):
        return Refusal(LISTED, found, after.after(verb[-1]))  # "Excluded costs are…"
    if (before.untagged("COST").has("AUX PAY YOU") and not before.find("^DET? YOU TOPIC")) or before.at(
        len(before) - 1, "NOT"
    ):
        return None
    opening = before.find("^CONDITION|EXCEPTION COMMA")
    refused = _pointed_to(phrase, before.without(opening))
    return Refusal(name, found, refused, joined(opening, after)) if refused else None


def _pointed_to(phrase: Phrase, subject: Spans) -> Spans:
    """Where the subject only points back, the label, the heading or the sentence before names the thing."""
    if subject.has(f"{NOUN} TAX TAIL EXAMPLES BRACKETS CONDITION FOLLOWING"):
        return subject
    if phrase.labels.has(NOUN):
        return next(iter(phrase.above("label")), NOTHING)
    if not subject and phrase.heading.has("TOPIC") and len(phrase.heading) < 3:
        return phrase.heading
    earlier = joined(phrase.spans.inside("CONDITION"), phrase.earlier.words if phrase.earlier else ())
    earlier = earlier if subject.has("IT") else NOTHING
    return joined(*(each.spans for each in known(earlier)[:1] if is_private(each.topics[-1])))


def _no_such_thing(phrase: Phrase) -> Refusal | None:
    spans = phrase.spans
    if spans.find("^no TOPIC|PERSONAL !AUX|MUST|LIMIT|RECEIPT|APPROVAL*$"):
        return Refusal("no such thing", spans.cut(0, 1), spans.cut(1))
    if found := spans.find("^no|neither !AUX|COST+ COST? AUX+ PAID"):
        refused = found.before(found.tagged("AUX")[0]).cut(1)
        return Refusal("no such thing is paid", found.tagged("NOT PAID"), refused, spans.after(found[-1]))
    return None


def _answered_no(phrase: Phrase) -> Refusal | None:
    spans, asked = phrase.spans, joined(*phrase.above("column question"))
    if not any(map(spans.find, ("^NOT|nope COMMA|ASIDE|DASH", "^NOT|nope$", "^IT|WE|afraid AUX? NOT$"))):
        return None
    is_about_paying = asked.has("PAY PAID PERMITTED") or spans.has("never")
    if not is_about_paying or asked.has("RECEIPT APPROVAL MUST LIMIT PROVISO"):
        return None
    refused = [*phrase.above("label"), *(each.spans for each in known(asked)), NOTHING][0]
    return Refusal("the answer is no", spans.cut(0, 1), refused, spans.tagged("ASIDE"))


def _listed(phrase: Phrase) -> Refusal | None:
    spans, labels = phrase.spans, phrase.above("label")
    above = _refusing_context(phrase) if phrase.listed and not phrase.leads_on else None
    if above is None or (spans.at(0, "CONDITION WE YOU") and not labels):
        return None
    evidence = above.opened().tagged("NOT UNPAID FORBIDDEN PAID PAY")
    label = labels[0] if labels and labels[0] is not above else NOTHING
    # "Hotel: minibar, films" sorts the list, and does not refuse hotels.
    is_category = any(is_commonly_paid(span.topic) for span in label if span.topic) and not phrase.has_verb
    if label and not (is_category and spans.has(NOUN)):
        is_expense = (
            label.has("TOPIC PERSONAL FAMILY")
            or phrase.above("column")
            or (len(spans) > 2 and not phrase.has_verb)
        )  # not "Owner: Finance"
        return Refusal(LISTED, evidence, label, spans.tagged("PROVISO EXCEPTION")) if is_expense else None
    if verb := spans.first(VERB):
        return Refusal(LISTED, evidence, spans.before(verb), doubt="the entry is a whole sentence")
    return Refusal(LISTED, evidence, spans)


def _refusing_context(phrase: Phrase) -> Spans | None:
    for kind, above in phrase.context[:4]:
        if above.has("CONDUCT"):
            break
        if refuses(above):
            return above
        if above.untagged("COST").has("PAID PAY PERMITTED EXCESS APPROVAL contact") or (
            kind == "heading" and not above.has("TOPIC")
        ):
            break
    return None


def _by_contrast(phrase: Phrase) -> Refusal | None:
    spans, words = phrase.spans, phrase.words
    earlier = phrase.earlier.spans if phrase.earlier else NOTHING
    if (tail := spans.find("AUX NOT$")) and earlier.has("PAID PERMITTED fine"):
        return Refusal("one thing is paid and another is not", tail, spans.before(tail[0]))
    same = spans.find("^nor|neither AUX") or spans.find("^DET? same goes|applies for|to")
    if same and refuses(earlier):
        return Refusal("nor is a thing paid", same, spans.after(same[-1]))
    but = words.find("but_not|excludes|excluding|EXCEPT|not for? TOPIC|PERSONAL|AND|COMMA|WORD|COST+")
    is_paid = joined(words, phrase.lead).has("PAY PAID") and not words.has("RECEIPT APPROVAL MUST TIP TAX")
    if not (is_paid and but.has("TOPIC PERSONAL")):
        return None
    is_plain = but.has("but_not") or all(is_private(span.topic) for span in but if span.topic)
    doubt = "" if is_plain else "it may only set the thing apart"
    return Refusal("one thing is paid but not another", but.cut(0, 1), but.cut(1), doubt=doubt)


def _hinted(phrase: Phrase) -> Refusal | None:
    """A thing that is hardly ever a business cost is refused by less."""
    spans = phrase.spans
    private = [each for each in known(spans) if is_private(each.topics[-1])]
    paid = spans.find("AUX|ONLY* PAID|PERMITTED")
    after = spans.after(paid[-1]) if paid else NOTHING
    if after and (paid.has("ONLY") or after.opened().at(0, "ONLY")):
        refused = spans.before(paid[0]) or phrase.labels or phrase.lead
        if any(not is_commonly_paid(span.topic) for span in refused if span.topic):
            doubt = "" if private else "it says when the thing is paid, and not that it is refused"
            return Refusal("a thing is paid only in some case", paid, refused, after, doubt)
    hints = spans.tagged("NOT FORBIDDEN UNPAID LESS yourself own off")
    if not (private and hints) or spans.has("APPROVAL RECEIPT"):
        return None
    return Refusal(
        "a private thing beside a refusal", hints, private[0].spans, doubt="no known wording refuses it"
    )

"""The wordings by which a policy refuses something, and where in them the refused things stand."""

from collections.abc import Callable
from typing import NamedTuple

from auditcore.subjects import is_private
from auditcore.wording.circumstances import HARMLESS, opening_case
from auditcore.wording.naming import NOUN, Named, is_commonly_paid, known, named
from auditcore.wording.phrasing import VERB, Phrase
from auditcore.wording.proposals import quoted
from auditcore.wording.spans import NOTHING, Spans, joined

LISTED = "an entry in a list of exclusions"
HINTED = "a thing beside a hint of refusal"
PAID_ONESELF = "one pays for a thing oneself"
# These may ban a deed as well as a cost.
BANS = ("a thing is not allowed", "a thing is forbidden", "do not claim a thing", "a card is not for a thing")
_ADVERBS = "AUX|PLAIN|HEDGE*"
_NO_MONEY = (
    "NOT AUX|PLAIN|MUST|to|a* "
    "reimbursement|reimbursements|claim|claims|payment|contribution|used|spent|go|put|extend|stipend|allowance"
    "|applied"
)
_DENIALS = (
    f"NOT {_ADVERBS} to? {_ADVERBS} PAY|PAID",
    "NOT !COMMA|STOP* PERMITTED",
    "NOT AUX|PLAIN|possible|to* count|counts|stretch|extend|budget|money|funding|handed_in|PAY",
    "AUX PLAIN? personal|private$",
    "UNPAID|OWN_COST|ONESELF|against_policy",
    "you|employees|travelers|travellers AUX|MUST* pay",
)
_CLAIMED_BACK = "claimed|reimbursed|reclaimed|refunded|expensed|claim|paid_back"
_NEVER_PAID = "alcohol, fine, traffic fine, minibar, tobacco, gambling, commuting, upgrade, movie"
_BEFORE_REFUSED = {
    "no refund is made for a thing": "no PAY|COST AUX+ made|given|granted|provided|PAID for|of",
    "we may not pay for a thing": "NOT allow|permit|let|AUX DET? WE to? PAY for?",
    "we do not pay for a thing": f"NOT {_ADVERBS} to? PAY AND? PAY? YOU? for|toward|towards?",
    "one is not paid for a thing": f"YOU|WE AUX* NOT {_ADVERBS} PAID for",
    "nobody is paid for a thing": "no|nobody|no_one YOU? AUX+ PAID for",
    "no money goes to a thing": f"{_NO_MONEY} AUX|PLAIN* for|of|on|to|toward|towards",
    "do not claim a thing": "NOT AUX|PLAIN* put|submit|include|buy|purchase",
    "one may not pay for a thing": "NOT PERMITTED to PAY|buy|purchase for?",
    "no payment is made for a thing": "reimbursement|payment AUX+ NOT AUX? provided|made|given|available for",
    "we are not liable for a thing": "WE|CAPITAL AUX NOT OWN_COST",
    "a card is not for a thing": "NOT use DET? WE|WORD|NO_CAP|PAPERWORK|money|funds* for",
    PAID_ONESELF: "OWN_COST",
}
_AFTER_REFUSED = {
    "a thing is not paid": f"AUX|HEDGE* NOT {_ADVERBS} DET? PAID",
    "a thing is the claimant's own cost": f"{_ADVERBS} DET? UNPAID",
    "a thing is not allowed": f"AUX|HEDGE* NOT {_ADVERBS} PERMITTED",
    "a thing is forbidden": f"AUX {_ADVERBS} FORBIDDEN",
    "a thing falls to the claimant": "OWN_COST$",
    "a thing is personal": "AUX PLAIN|your|their? personal|private|own$",
    "a thing is not one that we pay for": "AUX NOT DET? something|COST that? WE|YOU AUX? PAY for?$",
    "a thing we do not pay for": f"DET? WE AUX NOT {_ADVERBS} PAY for?$",
}


class Refusal(NamedTuple):
    pattern: str
    evidence: Spans
    refused: Spans
    rest: Spans = NOTHING  # the other words of the phrase, which may narrow it
    doubt: str = ""


def refusal_in(phrase: Phrase) -> Refusal | None:
    is_about_deducting = phrase.words.find("a|an UNPAID item")
    if is_about_deducting or _spares_the_claimant(phrase.spans):
        return None
    if phrase.spans.has("MONEY PERCENT"):
        return _left_out_of_a_figure(phrase)
    strict = (_before_refused, _after_refused, _paid_oneself, _no_such_thing, _answered_no, _listed)
    loose = (_by_contrast, _in_some_case, _hinted)
    return next(filter(None, (find(phrase) for find in (*strict, *loose))), None)


def _spares_the_claimant(spans: Spans) -> bool:
    """ "Staff do not pay for parking" and "it is not at your own cost" say that the company pays."""
    pays = "pay|paying|charged|bear"
    return bool(
        spans.find(
            f"YOU AUX* NOT AUX|PLAIN|MUST|to* {pays}",
            f"nobody|no_one AUX|MUST|PLAIN|to* {pays}|pays|OWN_COST",
            "YOU AUX* NOT AUX|MUST* OWN_COST",
            "WE AUX* NOT charge",
            "no charge",
            "NOT charged to DET? YOU|GRADE",
            "NOT !COMMA|DASH|AND|BUT* ONESELF|OWN_COST$",
            "NOT AUX|DET* UNPAID|FORBIDDEN",
            "^PLAIN? do not pay",
            "need not PAY",
            "NOT mind|just|only",
            f"UNPAID|ONESELF PLAIN|COMMA* and|then PLAIN|AUX* {_CLAIMED_BACK}",
        )
    ) and not spans.find("WE AUX NOT OWN_COST", "NOT PERMITTED", "i AUX NOT")


def _left_out_of_a_figure(phrase: Phrase) -> Refusal | None:
    """ "Meals up to $60, no alcohol"."""
    words = phrase.spans.inside("LEFT_OUT")
    refused = words.tagged("TOPIC")
    return Refusal("a figure leaves a thing out", words.cut(0, 1), refused) if refused else None


def _paid_oneself(phrase: Phrase) -> Refusal | None:
    """ "You pay for upgrades yourself"."""
    spans = phrase.spans
    found = spans.find("YOU AUX|MUST|PLAIN* PAY for|of? !PAY|COMMA* ONESELF")
    if not found or found.has("claim expense") or spans.after(found[-1]).opened().has("PAY PAID SUBMIT"):
        return None
    verb = found.tagged("PAY")[0]
    refused = found.after(verb).cut(0, -1).untagged("of")
    if not refused.has(NOUN):
        refused = _pointed_to(phrase, spans.before(found[0]))
    evidence = joined([verb, found[-1]])
    return Refusal(PAID_ONESELF, evidence, refused, spans.tagged("PROVISO")) if refused else None


def refuses(spans: Spans) -> bool:
    """Whether a heading, a lead-in or a label opens a list of what is not paid."""
    demands = spans.without(spans.find("on|from|off the|a|your RECEIPT"))  # "deducted from the receipt"
    if demands.has("RECEIPT MONEY APPROVAL DOCUMENT") or spans.find("PAID AND UNPAID|NOT"):
        return False
    words = spans.without(spans.find("^CONDITION COMMA")).untagged("PROVISO BRACKETS").opened()
    if words.find("and|but can|may|should|must be? PAID|PAY"):  # "…not in the per diem, and can be claimed"
        return False
    denials = (
        f"NOT {_ADVERBS} to? DET? PAID|PAY|PERMITTED",
        "^what IT|WE? AUX NOT$",
        "FOLLOWING !COLON* FORBIDDEN",
        "no reimbursement AUX",
        "^NOT shall|will|may|can !COMMA* AUX PAY|PAID",
        f"{_NO_MONEY} for|on|toward|towards",
    )
    return words.has("UNPAID prohibited prohibitions forbidden banned") or any(map(words.find, denials))


def _before_refused(phrase: Phrase) -> Refusal | None:
    spans = phrase.spans
    for name, pattern in _BEFORE_REFUSED.items():
        found = spans.find(pattern)
        refused = spans.after(found[-1]) if found else NOTHING
        if refused.find("^it|them$"):
            refused = _pointed_to(phrase, refused)
        if not refused.opened().has(f"{NOUN} TAX") or refused.at(0, "PREP"):
            continue
        before = spans.before(found[0])
        if refused.at(0, "include includes are"):  # "Costs that we do not pay include…"
            return Refusal(LISTED, found, refused.cut(1))
        payer = NOTHING if found.has("us") else [NOTHING, *before.split("COMMA")][-1]
        if payer.has("OUTSIDER"):
            return None
        left = payer.untagged(f"{HARMLESS} ASIDE HEDGE NO_CAP card cards") or payer.tagged("many most other")
        left = left or (NOTHING if any(map(_is_private, known(refused))) else payer.tagged("policy"))
        left = left or (payer.tagged("this it") if found.has("used spent") else NOTHING)  # one purse
        doubt = f"it may hold only for {quoted(left)}" if left else ""
        case = opening_case(before)
        return Refusal(name, found, refused, case or before.tagged("CONDITION PROVISO EXCEPTION"), doubt)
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
    if _is_no_expense(before):
        return None
    if theme := before.find("^as_for|regarding !COMMA+ COMMA IT"):  # "As for laundry, that is on you."
        return Refusal(name, found, theme.cut(1, -2), after)
    opening = before.find("^CONDITION|EXCEPTION COMMA") or opening_case(before)
    refused = _just_called(phrase) or _pointed_to(phrase, before.without(opening))
    doubt = "it says only what may happen" if found.find("may|can be UNPAID|FORBIDDEN") else ""
    return Refusal(name, found, refused, joined(opening, after), doubt) if refused else None


def _is_no_expense(subject: Spans) -> bool:
    """Whether the words before a refusal are a statement of their own, or name people."""
    words, link = subject.untagged("COST"), subject.cut(1).first("by of")
    is_people = (subject.before(link) if link else subject).untagged("IT").has("YOU")
    is_statement = words.has("AUX PAY") or subject.find("NOT$")
    return bool(is_statement or (is_people and not subject.find("^DET? YOU TOPIC")))


def _just_called(phrase: Phrase) -> Spans:
    """ "That trip is commuting and cannot be claimed"."""
    called = phrase.earlier.spans.find("AUX PLAIN* TOPIC$") if phrase.earlier and phrase.goes_on else NOTHING
    return called.cut(-1) if called and is_private(called[-1].topic or "") else NOTHING


def _pointed_to(phrase: Phrase, subject: Spans) -> Spans:
    """Where the subject only points back, the label, the heading or the sentence before names the thing."""
    if subject.has(f"{NOUN} BUSINESS TAX TAIL EXAMPLES BRACKETS CONDITION FOLLOWING"):
        return subject
    if phrase.labels.has(NOUN):
        return next(iter(phrase.above("label")), NOTHING)
    if not (subject or phrase.leads_on) and phrase.heading.has("TOPIC") and len(phrase.heading) < 3:
        return phrase.heading
    if not subject.has("IT"):
        return NOTHING
    before = phrase.earlier.spans if phrase.earlier and not phrase.earlier.taken else NOTHING
    # "Laptops come from IT, so they cannot be claimed": the subject of the statement just made.
    own = before.find("^DET? TOPIC|WORD|TAIL|COST|AND+ AUX|comes|come").cut(0, -1)
    if phrase.goes_on and subject.has("they it them") and own.has(NOUN):
        return own
    earlier = joined(phrase.spans.inside("CONDITION"), phrase.earlier.words if phrase.earlier else ())
    return joined(*[each.spans for each in known(earlier) if _is_private(each)][:1])


def _no_such_thing(phrase: Phrase) -> Refusal | None:
    spans = phrase.spans
    if spans.find("^no TOPIC|PERSONAL !AUX|MUST|LIMIT|RECEIPT|APPROVAL*$"):
        return Refusal("no such thing", spans.cut(0, 1), spans.cut(1))
    # "In no case will fines be paid", "no fines are paid"
    found = spans.find("^NOT AUX !AUX+ be? PAID", "^no|neither !AUX|COST+ COST? AUX+ PAID")
    if not found:
        return None
    refused = found.cut(1, -1).untagged("AUX")
    return Refusal("no such thing is paid", found.tagged("NOT PAID"), refused, spans.after(found[-1]))


def _answered_no(phrase: Phrase) -> Refusal | None:
    spans, asked = phrase.spans, joined(*phrase.above("column question"))
    if not spans.find("^NOT COMMA|ASIDE|DASH", "^IT|WE|afraid? AUX? NOT$"):
        return None
    refused = [*phrase.above("label"), *(each.spans for each in known(asked)), NOTHING][0]
    is_about_paying = asked.has("PAY PAID PERMITTED") or spans.has("never")
    if asked.has("RECEIPT APPROVAL MUST LIMIT PROVISO") or (asked and not is_about_paying):
        return None
    doubt = "" if is_about_paying else "it does not say what the answer is to"
    return Refusal("the answer is no", spans.cut(0, 1), refused, spans.tagged("ASIDE"), doubt)


def _listed(phrase: Phrase) -> Refusal | None:
    spans, labels = phrase.spans, phrase.above("label")
    above = _refusing_context(phrase)
    if above is None or (_is_no_entry(spans) and not labels):
        return None
    evidence = above.opened().tagged("NOT UNPAID FORBIDDEN PAID PAY FROWNED_ON ONESELF OWN_COST")
    doubt = "" if refuses(above) else "its list may not be of exclusions"
    label = labels[0] if labels and labels[0] is not above else NOTHING
    # "Hotel: minibar, films" sorts the list, and does not refuse hotels.
    is_category = any(is_commonly_paid(span.topic) for span in label if span.topic) and not phrase.has_verb
    if label and not (is_category and spans.has(NOUN)):
        is_expense = (
            label.has("TOPIC PERSONAL FAMILY")
            or phrase.above("column")
            or (len(spans) > 2 and not phrase.has_verb)
        )  # not "Owner: Finance"
        rest = spans.tagged("PROVISO EXCEPTION")
        return Refusal(LISTED, evidence, label, rest, doubt) if is_expense else None
    if verb := spans.first(VERB):
        return Refusal(LISTED, evidence, spans.before(verb), doubt="the entry is a whole sentence")
    return Refusal(LISTED, evidence, spans, doubt=doubt)


def _is_no_entry(spans: Spans) -> bool:
    is_statement = spans.at(0, "CONDITION WE YOU") and not spans.find("^WE|YOU TOPIC|TAIL")  # "club dues"
    is_step = spans.find("^WORD|SUPPLY|KEEP the|your|a|an") and not spans[0].text.endswith(("ing", "s"))
    return is_statement or bool(is_step)


def _refusing_context(phrase: Phrase) -> Spans | None:
    is_run_on = phrase.earlier and not phrase.has_verb and phrase.earlier.spans == phrase.heading
    if phrase.leads_on or not (phrase.listed or is_run_on):  # "Excluded items. Films and toiletries."
        return None
    for kind, above in phrase.context[:4]:
        if above.has("CONDUCT") and not above.find("WE AUX* NOT PAY"):  # a practice may be the firm
            break
        if refuses(above) or _may_refuse(above):
            return above
        if above.untagged("COST").has("PAID PAY PERMITTED EXCESS APPROVAL contact") or (
            kind == "heading" and not above.has("TOPIC")
        ):
            break
    return None


def _may_refuse(above: Spans) -> bool:
    """ "Don'ts" and "Things to pay for yourself" head what is not paid, in words that could mean less."""
    words = above.opened()
    is_bare = above.find(
        "^NOT PLAIN? COLON?$", "^don|do ts|not", "NOT AUX? ok|okay|fine", "YOU AUX* MUST PAY for? COLON$"
    )
    is_short = len(words) < 10 and (
        words.has("rejected declined denied refused")
        or words.find("^PERSONAL COST COLON?$", "NOT !COMMA* PAY|PAID|COST|list|budget")
    )
    is_hinted = is_bare or is_short or words.has("FROWNED_ON ONESELF OWN_COST")
    return bool(is_hinted) and not words.has("RECEIPT APPROVAL IF MONEY DAYS")


def _by_contrast(phrase: Phrase) -> Refusal | None:
    spans, words = phrase.spans, phrase.words
    earlier = phrase.earlier.spans if phrase.earlier else NOTHING
    if (tail := spans.find("AUX NOT$")) and earlier.has("PAID PERMITTED fine"):
        return Refusal("one thing is paid and another is not", tail, spans.before(tail[0]))
    same = spans.find("^nor|neither AUX") or spans.find("^DET? same goes|applies for|to")
    if same and refuses(earlier):
        return Refusal("nor is a thing paid", same, spans.after(same[-1]))
    but = words.find(
        "but_not|but_never|excludes|excluding|EXCEPT|not for? TOPIC|PERSONAL|AND|COMMA|WORD|COST+"
    )
    is_paid = joined(words, phrase.lead).has("PAY PAID") and not words.has("RECEIPT APPROVAL MUST TIP TAX")
    if not (is_paid and but.has("TOPIC PERSONAL")):
        return None
    is_plain = but.has("but_not but_never") or all(is_private(span.topic) for span in but if span.topic)
    doubt = "" if is_plain else "it may only set the thing apart"
    return Refusal("one thing is paid but not another", but.cut(0, 1), but.cut(1), doubt=doubt)


def _in_some_case(phrase: Phrase) -> Refusal | None:
    spans = phrase.spans
    paid = spans.find("AUX|ONLY* PAID|PERMITTED")
    after = spans.after(paid[-1]) if paid else NOTHING
    if not (after and (paid.has("ONLY") or after.opened().at(0, "ONLY"))):
        return None
    refused = spans.before(paid[0]) or phrase.labels or phrase.lead
    if all(is_commonly_paid(span.topic) for span in refused if span.topic):
        return None
    is_private = any(map(_is_private, known(spans)))
    doubt = "" if is_private else "it says when the thing is paid, and not that it is refused"
    return Refusal("a thing is paid only in some case", paid, refused, after, doubt)


def _hinted(phrase: Phrase) -> Refusal | None:
    """The loose pass. The less a thing is commonly paid, the less it takes to suggest that it is refused."""
    words = joined(phrase.labels, phrase.words)
    if words.has("APPROVAL") or phrase.spans.has("RECEIPT ASKS") or phrase.leads_on:
        return None
    denial = words.find(*_DENIALS)
    hints = denial or words.tagged("NOT FORBIDDEN FROWNED_ON LESS own off")
    is_allowed = joined(words, phrase.lead).has("PAY PAID PERMITTED LIMIT UP_TO fine ok okay")
    is_outright = denial.has("NOT UNPAID") and not words.has("LIMIT OVER EXCESS DAYS PAPERWORK until before")
    suspects: list[tuple[object, Callable[[Named], object]]] = [
        (hints, _is_private),
        (not is_allowed, lambda each: each.spans[0] is words[0] and each.is_a(_NEVER_PAID)),
        (denial, _is_seldom_paid),
        (is_outright, lambda each: each.topics and not each.is_travel),
    ]
    refused = next((each for holds, fits in suspects if holds for each in named(words) if fits(each)), None)
    doubt = "no known wording refuses it"
    return Refusal(HINTED, hints, refused.spans, doubt=doubt) if refused else None


def _is_private(expense: Named) -> bool:
    return any(map(is_private, expense.topics))


def _is_seldom_paid(expense: Named) -> bool:
    is_marked = expense.spans.has("FAMILY extra_nights") or expense.spans.find("PERSONAL !card|cards")
    return bool(is_marked) or not all(map(is_commonly_paid, expense.topics))

"""The wordings of a cap, and what keeps one from being sure."""

from collections.abc import Iterator
from dataclasses import replace

from auditcore.model.rules import Condition, Rule
from auditcore.wording import (
    CLIENTS,
    EARLIER,
    NOTHING,
    SHOWN,
    Named,
    Phrase,
    Piece,
    Proposal,
    Spans,
    Subject,
    all_of,
    change_of,
    condition_of,
    continues_a_figure,
    dates_of,
    exception,
    from_above,
    has_verb,
    is_illustration,
    joined,
    known,
    left_out,
    leftovers,
    name_of,
    occasion_above,
    period_of,
    qualifiers,
    quoted,
    reservations,
    shown_by,
    subjects_of,
)

_CEILING = "UP_TO LIMIT UNDER OR_LESS within"
_REFUSAL = "NOT UNPAID FORBIDDEN EXCESS"
_UNDERSTOOD = f"""{_CEILING} {_REFUSAL} OVER MONEY TAX TIP WITH_EXTRA WITHOUT_EXTRA RECEIPT ITEMISED CURRENCY
    UNIT PER PROVISO EXCEPTION OFFICIAL_RATE STAFF PERSON OWN_COST FORMERLY"""
_MOST_COUNTED = 5  # "up to 2 a year"
_LIFTED = ("UNLESS|EXCEPT|OVER !COMMA* APPROVAL|APPROVED", "APPROVAL OVER")
_GUESTS = f"{CLIENTS}|supplier|suppliers|vendor|vendors|partner|partners|prospect|prospects|guest|guests"
_OTHERS_PAY = ("OUTSIDER|insurance AUX* PAY", "^YOU|FAMILY is|are|will* pay|contribute|charged UP_TO")
_LISTED = "a figure listed for a thing"
_LUMP_SUM = 1000
_SHORT = 16  # spans
_MOST_CLAIMED = 15_000  # dollars, euros or pounds; a larger figure is more often a whole budget


def read(phrase: Phrase) -> Iterator[Proposal]:
    pieces = [piece for piece in phrase.pieces() if piece.figure not in phrase.taken]
    found = list(_caps(phrase, pieces))
    for each in found:
        if not each.doubts and len(phrase.spans) > _SHORT and any(other.doubts for other in found):
            each.doubts.append("another figure in the same long sentence was not understood")
    yield from found


def _caps(phrase: Phrase, pieces: list[Piece]) -> Iterator[Proposal]:
    for piece, subject in zip(pieces, subjects_of(phrase, pieces), strict=True):
        pattern = _pattern(phrase, piece, pieces[0], subject.expense)
        is_named = subject.expense and (pattern or subject.expense.topics)
        if _is_another_matter(phrase, piece, subject.expense):
            continue
        if _sets_no_cap(phrase, piece, pattern) or not (
            is_named or (pattern and _may_cap_all(phrase, piece))
        ):
            continue
        rule, used = _rule(phrase, piece, pieces, subject.expense)
        doubts = [] if pattern else ["nothing says that the figure is a limit"]
        doubts += [
            *reservations(phrase),
            *_doubts_of_figure(phrase, piece),
            *_doubts_of_price(phrase, piece),
            *(_doubts_of_listing(phrase, piece) if pattern == _LISTED else ()),
            *_doubts_of_subject(phrase, piece, subject, rule),
        ]
        doubts += leftovers(piece.spans, _UNDERSTOOD, used)
        evidence = joined([piece.figure], piece.spans.tagged(f"{_CEILING} OVER PERIOD PER_PERSON"))
        yield Proposal(
            rule, pattern or "a figure beside a subject", evidence, doubts, subject_from=subject.source
        )


def _is_another_matter(phrase: Phrase, piece: Piece, expense: Named | None) -> bool:
    """A bonus or a card's limit, or a mileage rate over again in some local unit."""
    if expense and expense.is_a("mileage"):
        return bool(phrase.taken and piece.after.find("^per !PERIOD"))
    is_other = expense and not expense.topics and expense.spans.has("NO_CAP STORY")
    return bool(is_other) and not piece.after.has("PERIOD")


def _may_cap_all(phrase: Phrase, piece: Piece) -> bool:
    is_rate = piece.spans.has(_CEILING) and piece.after.has("PERIOD PER_PERSON")
    return phrase.has_verb or is_rate or piece.spans.has("LIMIT")


def _pattern(phrase: Phrase, piece: Piece, first: Piece, expense: Named | None) -> str:
    """The name of the wording that makes the figure a cap."""
    said, above = joined(first.before, piece.spans), joined(phrase.labels, phrase.lead)
    if piece.before.has("OVER") or (first.before.has("OVER") and not piece.spans.has(_CEILING)):
        is_repeated = len(piece.spans.tagged("MONEY")) > 1  # "above $60 we pay $60"
        is_refused = phrase.spans.has(f"{_REFUSAL} LIMIT ONLY") or above.has("UNPAID NOT")
        return "nothing above a figure is paid" if is_refused or is_repeated else ""
    if said.has(_CEILING):
        return "up to a figure"
    if continues_a_figure(phrase) and piece.before.find("IT|DET AUX|rate|figure*$", "can|may go to$"):
        return "another figure for a place, a grade or other dates"
    if (piece is not first or continues_a_figure(phrase)) and _is_for_other_dates(phrase, piece):
        return "another figure for other dates"
    return _without_a_bound(phrase, piece, said, expense)


def _is_for_other_dates(phrase: Phrase, piece: Piece) -> bool:
    return piece.spans.has("DATED") or (
        piece.spans.has("FORMERLY") and bool(phrase.spans.has("DATED") or change_of(phrase))
    )


def _without_a_bound(phrase: Phrase, piece: Piece, said: Spans, expense: Named | None) -> str:
    above = joined(phrase.labels, phrase.lead)
    if not has_verb(said) and not piece.before.find("costs|runs|about|around|approximately PREP?$"):
        is_rate = said.has("PERIOD PER_PERSON") or (expense and expense.topics)
        if is_rate or above.has(f"{_CEILING} PAID PAY") or phrase.heading.has("LIMIT"):
            return _LISTED
    is_granted = said.has("PAY PAID rate rates") or any(
        map(said.find, ("may|can come_to|total|cost|be", "YOU|PER_PERSON AUX* GET"))
    )
    return (
        "a figure is paid for each period"
        if is_granted and (said.has("PERIOD") or above.has(_CEILING))
        else ""
    )


def _sets_no_cap(phrase: Phrase, piece: Piece, pattern: str) -> bool:
    """Whether the figure is not even worth a question."""
    is_above = piece.before.has("OVER")
    if (
        _is_count(phrase, piece)
        or not piece.figure.value
        or (piece.spans.has("NOT") and piece.spans.has("MUST") and not is_above)
    ):
        return True
    if not pattern and not _is_worth_a_guess(phrase, piece):
        return True
    if piece.spans.has("UP_TO LIMIT"):
        is_stated = piece.before.has("UP_TO LIMIT") and known(piece.spans)
        return piece.spans.has("were ranged missing") or (is_illustration(phrase) and not is_stated)
    is_in_force = piece.spans.has("MUST") or _is_for_other_dates(phrase, piece)
    other_matters = "NO_CAP AT_LEAST APPROVAL missing lost" + " STORY" * (not is_in_force)
    return (
        is_illustration(phrase)
        or joined(piece.spans, phrase.labels).has(other_matters)
        or phrase.lead.has("RECEIPT")
    )


def _is_count(phrase: Phrase, piece: Piece) -> bool:
    """A number with no currency may be a page's, a bus's or a footnote's."""
    if not piece.figure.has("BARE") or piece.after.has("PERIOD"):
        return False
    is_in_prose = len(piece.spans) > 7 and not piece.spans.has(f"{_CEILING} OVER PAY PAID PER_PERSON")
    is_beside_money = any(span.unit for span in phrase.spans.tagged("MONEY"))
    return is_in_prose or is_beside_money or piece.figure.value <= _MOST_COUNTED


def _is_worth_a_guess(phrase: Phrase, piece: Piece) -> bool:
    """For a figure that no wording makes a limit."""
    if piece.figure.has("BARE BAND") or _is_vast(piece):
        return False
    is_paid = piece.spans.has("PAY PAID PERIOD PER_PERSON") or continues_a_figure(phrase)
    is_beside = any(not each.is_travel for each in known(piece.spans)) and not piece.spans.has(
        "PRICE fee OPEN"
    )
    is_beside = is_beside and not phrase.spans.has(_CEILING)
    is_advised = piece.spans.has("ADVICE") or piece.before.find("TOPIC !YOU* HEDGE|should")
    is_had = piece.before.find("YOU AUX* GET$")
    return bool(is_advised or ((is_paid or is_beside or is_had) and not piece.before.has("OVER")))


def _is_vast(piece: Piece) -> bool:
    return bool(piece.figure.value > _MOST_CLAIMED and piece.figure.unit in ("$", "USD", "EUR", "GBP", "CAD"))


def _rule(phrase: Phrase, piece: Piece, pieces: list[Piece], expense: Named | None) -> tuple[Rule, Spans]:
    """The cap, and the spans that went into it."""
    opening = pieces[0].before
    name, own = _name(piece, expense)
    parts = list(qualifiers(piece.spans.without(own)))
    parts += [each for each in qualifiers(opening) if piece is not pieces[0] and each[0] is opening[0]]
    provisos = piece.spans.tagged("PROVISO EXCEPTION") or pieces[-1].after.tagged("PROVISO")
    lifted = joined(provisos, piece.spans.tagged("BRACKETS")).opened().find(*_LIFTED)
    conditions = _conditions(
        phrase, [each for each in parts if not (lifted and each.has("BRACKETS"))], expense
    )
    is_no_case = lifted or left_out(provisos) or provisos.opened().find("^without RECEIPT$")
    conditions += filter(None, [None if is_no_case else exception(provisos)])
    around = joined(piece.spans, pieces[-1].after, opening, phrase.labels, phrase.lead)
    figure = piece.figure.inner[0] if piece.figure.inner else piece.figure
    rule = Rule(
        "cap",
        figure.value,
        name,
        period_of(phrase, piece, pieces, expense),
        per_person=around.opened().has("PER_PERSON") or (own.has("team") and piece.after.at(0, "each")),
        currency=figure.unit,
        condition=all_of(conditions),
        lifted_by_approval=bool(lifted),
        **left_out(around),
        **dates_of(phrase, piece, opening),
    )
    return rule, joined(own, _accounted_for(piece, parts, expense))


def _name(piece: Piece, expense: Named | None) -> tuple[str | None, Spans]:
    """ "Dinner with clients" is a client dinner."""
    if expense is None:
        return None, NOTHING
    hosted = piece.spans.find(
        f"with|for|to|of DET? {CLIENTS} AND? DET? {_GUESTS}?", f"with DET|WORD|FAMILY|COMMA|AND+ {CLIENTS}"
    )
    if hosted and expense.is_a("meal, entertainment, gift") and not expense.spans.has("COMPANY"):
        return f"{name_of(hosted.find(CLIENTS))} {expense.name}", joined(expense.spans, hosted)
    return expense.name, expense.spans


def _accounted_for(piece: Piece, parts: list[Spans], expense: Named | None) -> Spans:
    """A qualifier with several unknown words is kept as a condition, but is not understood."""
    related = (each.spans for each in known(piece.spans) if expense and each.is_related(expense))
    understood = (part for part in parts if part.has("ASIDE") or len(part.tagged("WORD DEED")) < 2)
    return joined(*understood, *related)


def _conditions(phrase: Phrase, parts: list[Spans], expense: Named | None) -> list[Condition]:
    own, about = (expense.spans, expense.topics) if expense else (NOTHING, [])
    parts = [*parts, *_supposed_before(phrase, own)]
    for label in phrase.above("label"):
        if has_verb(label):
            parts += [
                each
                for each in qualifiers(label.without(own))
                if each.has("WORD CONDITION") or shown_by(each)
            ]
        else:
            related = [
                span for each in known(label) if expense and each.is_related(expense) for span in each.spans
            ]
            parts.append(label.without([*own, *related]))
    found = [each for part in parts for each in condition_of(_without_notes(part), about)]
    grades = [each for each in found if each.about == "grade"]
    if len(grades) == 2 and len(phrase.above("label")) == 2:  # a grade's code and its title
        found.insert(0, replace(grades[0], values=grades[0].values + grades[1].values))
    return [
        *found,
        *(each for column in phrase.above("column") for each in shown_by(column)),
        *from_above(phrase),
        *occasion_above(phrase, about),
    ]


def _supposed_before(phrase: Phrase, name: Spans) -> Iterator[Spans]:
    """The "if" of its question, or of the sentence that it leans on."""
    earlier = phrase.earlier
    if earlier and phrase.spans.find("^in that|this|such|those|these case|cases|event|situation", "^if so"):
        yield earlier.spans.tagged("CONDITION") or earlier.spans
    elif earlier and phrase.spans.has("there") and earlier.spans.has("PLACE") and not earlier.taken:
        yield earlier.spans.tagged("PLACE")
    elif earlier and name and name[0] in earlier.spans:
        yield earlier.spans.tagged("CONDITION")
    elif earlier and not earlier.taken and not known(joined(phrase.words, phrase.labels)):
        yield earlier.spans.find("^CONDITION")
    yield from (asked.tagged("CONDITION") for asked in phrase.above("question") if known(asked))


def _without_notes(part: Spans) -> Spans:
    """Most brackets only give examples or a reason."""
    asides = [Spans([span]) for span in part.tagged("BRACKETS").untagged("CONDITION")]
    notes = (
        each for each in asides if not (shown_by(each) or each.opened().has("CASE COUNT DAYS APPROVAL for"))
    )
    return part.without(joined(*notes))


def _doubts_of_figure(phrase: Phrase, piece: Piece) -> Iterator[str]:
    near = joined(piece.spans, phrase.labels, phrase.lead if len(phrase.lead) < 12 else (), phrase.heading)
    figure = piece.figure
    if other := near.tagged("NO_CAP LESS" if _is_for_other_dates(phrase, piece) else "NO_CAP STORY LESS"):
        yield f"{quoted(other)} suggests that the figure is no cap"
    if figure.has("BAND") or piece.spans.has("ODD") or piece.after.find("every|per DAYS"):
        yield "the figure is a range, or for a period that claims do not show"
    if figure.has("BARE") and figure.value <= _MOST_COUNTED:
        yield "the figure may be a count"
    denied = piece.before if left_out(piece.after) else piece.spans  # unlike "…does not include tax"
    if denied.find("NOT", "AUX FORBIDDEN") and not piece.before.has("OVER"):
        yield "the figure is denied"
    if piece.before.find("by UP_TO?$", "^UNPAID UP_TO") or phrase.spans.find(*_OTHERS_PAY):
        yield "the figure may be a difference, or what someone else pays"
    is_pooled = piece.spans.has("budget") and not piece.spans.has("PERIOD PER_PERSON")
    if (is_pooled and phrase.has_verb) or _is_vast(piece):
        yield "the figure may be a whole budget"


def _doubts_of_price(phrase: Phrase, piece: Piece) -> Iterator[str]:
    """With no word of limit, a figure beside a thing may be what it costs."""
    near = joined(piece.spans, phrase.labels, phrase.lead, phrase.heading)
    words = near.tagged("PRICE") or piece.before.find("charges|charge|pay WE|YOU?$", "go|goes for$", "~$")
    is_payer = piece.before.find("WE AUX|PLAIN* pay|charge$")
    if words and not (is_payer or near.untagged("budget").has(f"{_CEILING} OVER PAID")):
        yield f"{quoted(words)} suggests that the figure is a price"
    elif piece.before.find("!TOPIC cost|costs UP_TO|UNDER$") and not near.has("PAY PAID LIMIT MUST may can"):
        yield '"costs" suggests that the figure is a price'


def _doubts_of_listing(phrase: Phrase, piece: Piece) -> Iterator[str]:
    """Lists and tables also hold account codes, dates, running costs and last year's accounts."""
    column = next(iter(phrase.above("column")), NOTHING)
    near = joined(piece.spans, phrase.labels, phrase.lead, phrase.heading).opened()
    is_limit = near.untagged("budget").has(f"{_CEILING} PAID PAY rate rates")
    is_rate = near.has("PERIOD PER_PERSON")
    is_for_sums = column.opened().has(f"CURRENCY TOPIC COST {SHOWN}") and not column.find("PREP$")
    if piece.figure.has("BARE") and phrase.above("column") and not (is_limit or is_rate or is_for_sums):
        yield "the figure may be no sum of money"
    elif near.has("budget") and piece.figure.value >= _LUMP_SUM and not (is_limit or is_rate):
        yield "the figure may be a whole budget"
    elif phrase.spans.before(piece.figure).has("costs") and not is_limit:
        yield '"costs" suggests that the figure is a price'


def _doubts_of_subject(phrase: Phrase, piece: Piece, subject: Subject, rule: Rule) -> Iterator[str]:
    expense = subject.expense
    if expense is None:
        yield from [] if phrase.spans.find("EVERY PLAIN? COST") else ["it names no subject"]
        return
    if expense.spans and not expense.topics and not _may_be_bought(phrase, piece, subject, rule):
        yield f'"{expense.name}" may not be an expense'
    if subject.source == EARLIER and phrase.earlier and len(known(phrase.earlier.spans)) > 1:
        yield "the sentence before names several things"
    is_for_other = piece.after.find(
        "^PERIOD|PER_PERSON* for|on DET|PLAIN* WORD", "^PERIOD|PER_PERSON* for|on a|an PLAIN PLAIN"
    )
    if subject.source and phrase.has_verb and is_for_other and expense.topics:
        yield "the figure may be for something other than the words above it name"
    if expense.is_travel and subject.source:
        yield "it names nothing narrower than travel"


def _may_be_bought(phrase: Phrase, piece: Piece, subject: Subject, rule: Rule) -> bool:
    """Whether a name that no list knows stands where only an expense can."""
    name = subject.expense.spans if subject.expense else NOTHING
    around = joined(phrase.spans, phrase.labels, phrase.lead, phrase.heading)
    is_far = subject.source and (phrase.has_verb or not piece.after.has("PERIOD"))
    is_odd = (
        (name[0] in piece.after and (piece.before.has("UNDER") or piece.after.at(0, "COMMA")))
        or len(name) > 4
        or name.has("PAPERWORK STORY")
        or (has_verb(phrase.words) and (rule.condition or not _is_what_is_paid(piece, name)))
    )
    return around.has(f"PAY PAID PERIOD COST {_CEILING}") and not (is_far or is_odd)


def _is_what_is_paid(piece: Piece, name: Spans) -> bool:
    """ "Flowers are paid…", "we pay for flowers…" and "…$30 on flowers", unlike "florists may claim…"."""
    if name[0] not in piece.spans:
        return True
    before, after = piece.spans.before(name[0]), piece.spans.after(name[0])
    return bool(
        before.find("PAY|for|on|toward|towards DET?$")
        or after.without(name).find("^ASIDE|AUX|COMMA* is|are|be|NOT|COST|LIMIT|UP_TO|OVER|UNDER")
    )

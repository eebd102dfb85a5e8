"""A sentence as phrases: each says one thing, with its asides folded and the words above it at hand."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from auditcore.subjects import is_private
from auditcore.wording.spans import NOTHING, Span, Spans, joined, merged
from auditcore.wording.tagging import tag

FrameKind = Literal["label", "column", "lead", "question", "heading", "title"]

VERB = "AUX MUST"
# A folded aside is one span, tagged ASIDE and one of these.
_ASIDES = {
    "UNLESS": "PROVISO",
    "EXCEPT": "EXCEPTION",
    "IF": "CONDITION",
    "SUCH": "EXAMPLES",
    "BECAUSE": "REMARK",
    "WHO": "CONDITION RELATIVE",
    "ONLY": "CONDITION",
}
_RULING = "held hold PAID UNPAID FORBIDDEN LIMIT UP_TO MUST APPROVAL RECEIPT PERMITTED MONEY OVER SUBMIT"
_IN_SUBJECT = "DET|YOU|WE|IT|TOPIC|WORD|COST|RECEIPT|APPROVAL|APPROVER|PLAIN|TIP|TAX|NOT|OVER|MONEY|EXCESS"
# An instruction or a description after a figure: "…, so tell us who came", "…, ideally near the office".
_TAILS = (
    "COMMA|DASH|and and|so? please|just|then? ORDER !MONEY*$",
    "COMMA so WORD DET|PREP !MONEY*$",
    "COMMA HEDGE PREP !MONEY|COMMA*$",
    "COMMA in_line_with|in_accordance_with|as_per !MONEY|COMMA*$",
    "COMMA and his|her|their !MONEY|COMMA*$",
)
_STATES_A_RULE = "UP_TO LIMIT UNDER MUST APPROVAL RECEIPT"
_SOME_CASES = "RAISED LESS PLACE PLACE_WORD ABROAD HOME CASE HEADS DATED"
_CHANGES_A_RULE = f"""{_SOME_CASES} PERCENT DAYS LIMIT UP_TO OVER UNDER EXCESS PERIOD PER_PERSON NOT UNLESS
    EXCEPT ONLY TAX TIP APPROVAL UNPAID half that this"""
_RULE_AS_A_REASON = "COMMA because|since !COMMA|IT+ MUST|NOT DET|AUX? RECEIPT|PAY|PAID"
_THINGS = "TOPIC|COMPANY|PER_DIEM|AND|COST+"
_DONE = ("ed", "paid", "made", "shown", "given", "kept", "sent")
_SEMICOLON = Span(";", frozenset({"MARK", "STOP"}), "")
_LOOK_BACK = 6  # phrases
_LONGEST_LABEL = 24  # spans


class Context(NamedTuple):
    """Words above or before a phrase that it leans on."""

    kind: FrameKind
    spans: Spans


class Piece(NamedTuple):
    """A figure, and the part of its phrase that speaks of it."""

    figure: Span
    spans: Spans

    @property
    def before(self) -> Spans:
        return self.spans.before(self.figure)

    @property
    def after(self) -> Spans:
        return self.spans.after(self.figure)


@dataclass
class Phrase:
    spans: Spans
    context: tuple[Context, ...] = ()  # nearest first
    listed: bool = False  # an item, a cell or the words after a label: it may finish its nearest context
    earlier: "Phrase | None" = None  # in the same paragraph
    leads_on: bool = False  # it ends in a colon
    goes_on: bool = False  # from `earlier`, in one sentence
    taken: set[Span] = field(default_factory=set)  # figures that a rule has been read from

    @cached_property
    def words(self) -> Spans:
        """With its asides unfolded."""
        return self.spans.opened()

    @property
    def paragraph(self) -> Spans:
        """Its words, and those of the few phrases before it."""
        phrases = [self]
        while phrases[0].earlier and len(phrases) < _LOOK_BACK:
            phrases.insert(0, phrases[0].earlier)
        return joined(*(joined(each.labels, each.words) for each in phrases))

    def above(self, kinds: str) -> list[Spans]:
        return [each.spans for each in self.context if each.kind in kinds]

    @cached_property
    def labels(self) -> Spans:
        """What is written straight before it, or heads its row and column."""
        return joined(*self.above("label column"))

    @cached_property
    def lead(self) -> Spans:
        """The lead-in, question or heading that it finishes."""
        outer = [each for each in self.context if each.kind not in "label column"]
        finishes = outer and (self.listed or outer[0].kind == "question")
        return outer[0].spans if finishes else NOTHING

    @property
    def heading(self) -> Spans:
        return next(iter(self.above("heading")), NOTHING)

    @property
    def has_verb(self) -> bool:
        return has_verb(self.spans)

    def pieces(self, figure: str = "MONEY") -> list[Piece]:
        """One for each figure. "Above $75 we pay $75" has one."""
        found = self.spans.tagged(figure)
        figures = [each for at, each in enumerate(found) if not at or not self._repeats(found[at - 1], each)]
        cuts = [0, *(self._cut(*pair) for pair in pairwise(figures)), len(self.spans)]
        pieces = [
            Piece(each, self.spans.cut(*ends)) for each, ends in zip(figures, pairwise(cuts), strict=False)
        ]
        for at, (first, second) in enumerate(pairwise(pieces), 1):  # "over €25 / $30"
            if first.figure.unit != second.figure.unit and not second.before.untagged("AND MARK"):
                pieces[at] = Piece(second.figure, joined(first.before, second.spans))
        return pieces

    def _repeats(self, first: Span, second: Span) -> bool:
        return bool(first.value == second.value) and self.spans.before(first).has("OVER")

    def _cut(self, first: Span, second: Span) -> int:
        start, end = self.spans.index(first) + 1, self.spans.index(second)
        for mark in ("OPEN", "COMMA", "CLOSE", "AND", "with"):
            places = [at for at in range(start, end) if self.spans[at].has(mark)]
            if places and not (mark == "OPEN" and self.spans.cut(start, end).has("CLOSE")):
                names_first = not self.spans.cut(start, places[0]).has("for on")
                return places[0] if mark == "AND" and names_first else places[-1]
        return next((at for at in range(start, end) if self.spans[at].has("TOPIC UP_TO OVER")), end)


def has_verb(spans: Spans) -> bool:
    return spans.has(VERB) or bool(spans.find("WE|YOU PLAIN|NOT|ONLY|HEDGE* PAY"))


@lru_cache(maxsize=1024)
def folded(text: str) -> Spans:
    """The text's spans, with each aside as one."""
    return _folded(tag(text))


def _folded(spans: Spans) -> Spans:
    spans = _reworded(_with_exclusions(spans))
    while found := [
        run
        for run in spans.runs("OPEN !OPEN|CLOSE* !OPEN|CLOSE* !OPEN|CLOSE* CLOSE")
        if _is_wordy(spans, *run)
    ]:
        for start, end in reversed(found):
            spans = _fold(spans, start, end, "BRACKETS")
    if spans.has("MONEY") and (tail := _harmless_tail(spans)):
        spans = _fold(spans, len(spans) - len(tail), len(spans), "REMARK")
    if purpose := spans.find("^to !COMMA|MONEY+ COMMA"):  # "To keep things simple, …"
        spans = _fold(spans, 0, len(purpose), "REMARK")
    at = 0
    while at < len(spans):
        kind = next((kind for opener, kind in _ASIDES.items() if spans[at].has(opener)), "")
        if kind and _opens_aside(spans, at) and (end := _aside_end(spans, at)) > at + 1:
            spans = _fold(spans, at, end, kind)
        at += 1
    return spans


def _harmless_tail(spans: Spans) -> Spans:
    """The last words, where they follow a whole rule and hold nothing that could change it."""
    done = spans.find("COMMA HEDGE? PLAIN|PAID|WORD !MONEY|PERCENT|COMMA*$")  # "…, booked in advance"
    if done and done.untagged("COMMA HEDGE")[0].text.endswith(_DONE):
        return NOTHING if done.has(_SOME_CASES) else done
    tail = spans.find(*_TAILS)
    rule = spans.cut(0, len(spans) - len(tail))
    is_whole = rule.has("MONEY") and rule.has(_STATES_A_RULE) and not rule.find("^IF !COMMA*$")
    # "…and attach the receipt" is a rule itself, and in "…and books" the word is no verb.
    names_more = tail.find("ORDER DET|PLAIN* RECEIPT", "^COMMA|DASH|and+ TOPIC", "ORDER of")
    is_harmless = is_whole and not (names_more or tail.has(_CHANGES_A_RULE))
    return (tail if is_harmless else NOTHING) or spans.find("COMMA TOPIC included$")


def _reworded(spans: Spans) -> Spans:
    """A rule given as a reason becomes a statement, and "mileage aside" becomes "except mileage"."""
    if reason := spans.find(_RULE_AS_A_REASON):
        spans = joined(spans.before(reason[0]), [_SEMICOLON], spans.after(reason[1]))
    if tail := spans.find(f"COMMA with {_THINGS} as|being DET ONLY|sole? exception|exceptions$"):
        spans = joined(spans.before(tail[1]), tag("except"), tail.before(tail.tagged("as being")[0])[2:])
    for start, end in reversed(list(spans.runs(f"{_THINGS} aside|apart|excepted"))):
        if spans.at(end, "COMMA CLOSE") or (end == len(spans) and spans.at(start - 1, "COMMA")):
            spans = joined(spans[:start], tag("except"), spans[start : end - 1], spans[end:])
    return spans


def _with_exclusions(spans: Spans) -> Spans:
    """Beside a figure, "no alcohol" is a rule of its own, which leaves the figure as it is."""
    if (tail := spans.find("COMMA TOPIC excluded$")) and spans.has("MONEY"):
        spans = joined(spans[:-2], tag("excluding"), tail[1:2])
    for start, end in reversed(list(spans.runs("no|not|excluding|excl|EXCEPT including? TOPIC"))):
        if spans.has("MONEY") and is_private(spans[end - 1].topic or "") and not spans.at(end, "TOPIC WORD"):
            spans = _fold(spans, start, end, "REMARK LEFT_OUT")
    return spans


def _is_wordy(spans: Spans, start: int, end: int) -> bool:
    return not spans.cut(start, end).has("MONEY PERCENT LEFT_OUT")


def _fold(spans: Spans, start: int, end: int, kind: str) -> Spans:
    inner = spans.cut(start, end)
    if kind == "BRACKETS":
        kind += next(
            (f" {_ASIDES[each]}" for each in ("UNLESS", "EXCEPT", "IF", "SUCH", "ONLY") if inner.at(1, each)),
            "",
        )
    aside = merged(inner, f"ASIDE {kind}")
    aside.inner = inner
    return Spans((*spans[:start], aside, *spans[end:]))


def _opens_aside(spans: Spans, at: int) -> bool:
    span = spans[at]
    if span.has("ONLY"):
        return spans.at(at + 1, "IF with during after in at on") or (
            spans.at(at + 1, "for") and spans.at(at - 1, "PAID")
        )
    if span.has("WHO"):
        return spans.at(at - 1, "TOPIC WORD COST TAIL YOU else") and not spans.at(at - 1, "note ensure")
    if span.has("SUCH"):
        return at > 0 and not spans.at(at - 1, "YOU AUX")
    return not span.has("HEDGE")


def _aside_end(spans: Spans, start: int) -> int:
    """Where the aside that opens here ends; `start` where its figure belongs to the phrase itself."""
    joints = [end for _, end in spans.cut(0, start).runs("COMMA and DET|YOU|WE")]
    opener, before = spans[start], spans.cut(joints[-1] - 1 if joints else 0, start)
    is_first = not before.untagged("PLAIN MARK BUT AND")
    lists = not is_first and _takes_a_list(opener, before)
    end = start + 1 + spans.at(start + 1, "COMMA COLON")
    while end < len(spans) and not spans[end].has("STOP COLON DASH BUT CLOSE OPEN ASKS EXCEPTION"):
        if spans[end].has("COMMA") and not (lists and _list_goes_on(spans.cut(end + 1))):
            break
        end += 1
    if is_first and end == len(spans):
        main = [at for at in range(start + 3, end) if spans.at(at, "then please you we")]
        end = main[0] if main else start
    elif not (is_first or has_verb(before) or spans.at(end + 1, VERB) or before.find("COMMA PREP$")):
        end = _main_verb(spans, start, end)
    return _before_figure(spans, start, end)


def _takes_a_list(opener: Span, before: Spans) -> bool:
    """In "films, parking except for guests, spa", the exception is one entry's, and ends at its comma."""
    return opener.has("SUCH") or (
        opener.has("EXCEPT") and (before[-1].has("COMMA") or not before.has("COMMA"))
    )


def _list_goes_on(rest: Spans) -> bool:
    item = next(rest.split("COMMA"), NOTHING)
    return bool(item) and not item.at(0, f"{VERB} IF UNLESS BECAUSE") and not item.has("MONEY PERCENT DAYS")


def _main_verb(spans: Spans, start: int, end: int) -> int:
    """In "meals while you travel are paid", the aside ends at "are"."""
    for at in range(end - 1, start + 1, -1):
        is_verb = spans.at(at, VERB) and not spans.at(at - 1, f"{VERB} NOT IT YOU WE to")
        if (is_verb and spans.cut(at, at + 5).has(_RULING)) or (
            spans.at(at, "must should") and spans[start].has("WHO")
        ):
            return at
    return end


def _before_figure(spans: Spans, start: int, end: int) -> int:
    aside = spans.cut(start, end)
    figure = aside.first("MONEY PERCENT")
    if figure is None or (spans[start].has("BECAUSE SUCH") and not aside.has("UP_TO LIMIT OVER")):
        return end
    bound = aside.before(figure).find("AND|UP_TO|LIMIT+ PREP|DET|AUX*$")
    at = spans.index(bound[0]) if bound else start
    return start if spans.at(at - 1, "AUX IT NOT COST") else at


def phrases_in(
    text: str, context: tuple[Context, ...], *, listed: bool, earlier: Phrase | None
) -> Iterator[Phrase]:
    labels, body = _labels(_with_receipt_named(text, context, earlier))
    if labels and has_verb(labels[-1].spans):  # the words before the colon may state a rule themselves
        yield Phrase(labels[-1].spans, context, listed, earlier, leads_on=True)
    for index, part in enumerate(_parts(body)):
        own, part = _labels(part) if index else ((), part)
        # "Lunch: 20; Dinner: 40": a label of its own replaces the first one.
        above = (*own, *labels[1:]) if own else labels
        earlier = Phrase(
            part,
            (*above, *context),
            listed or bool(above),
            earlier,
            part.at(len(part) - 1, "COLON"),
            index > 0,
        )
        yield earlier


def _with_receipt_named(text: str, context: tuple[Context, ...], earlier: Phrase | None) -> Spans:
    """After a receipt, "we need one" and "without one" speak of it too."""
    spans = tag(text)
    for start, end in spans.runs("MUST|SUPPLY|KEEP|without|ask|ask_for me|us? NUMBER"):
        before = joined(
            earlier.words if earlier else (), spans[:start], *(each.spans for each in context[:1])
        )
        stands_alone = spans[end - 1].text == "one" and not spans.at(end, "TOPIC WORD COST UNIT ONCE of per")
        if stands_alone and before.has("RECEIPT"):
            receipt = Span("a receipt", frozenset({"RECEIPT"}))
            return _folded(Spans((*spans[: end - 1], receipt, *spans[end:])))
    return folded(text)


def _labels(spans: Spans) -> tuple[tuple[Context, ...], Spans]:
    """Take "Hotel:" and "Not paid for:" off the front. The labels come nearest first."""
    labels: tuple[Context, ...] = ()
    while len(labels) < 3 and (mark := spans.cut(1, _LONGEST_LABEL).first("COLON DASH")):
        label, rest = spans.before(mark), spans.after(mark)
        is_sentence = mark.has("DASH") and (has_verb(label) or len(label) > 6 or not mark.gap)
        is_sentence = is_sentence or (label.at(0, "no") and rest.at(0, "no"))  # "No receipt - no refund"
        if not rest or label.has("MONEY PERCENT STOP") or is_sentence or label[-1].has("OVER UNDER"):
            break
        labels, spans = (Context("label", label), *labels), rest
    return labels, spans


def _parts(spans: Spans) -> Iterator[Spans]:
    """Split where a second statement starts. One that starts with its verb gets the subject of the first."""
    start, depth, subject = 0, 0, NOTHING
    for at, span in enumerate(spans):
        depth += span.has("OPEN") - span.has("CLOSE")
        if (depth > 0 and not span.has("STOP")) or at <= start or not span.has("STOP BUT and COMMA DASH so"):
            continue
        left, right = joined(subject, spans[start:at]), spans.cut(at + 1, at + 14)
        if _is_joint(left, span, right):
            yield left
            verb = left.first(VERB)
            start = at + 1 + len(right.find("^and|BUT|so|therefore|thus therefore|so|thus?"))
            subject = left.before(verb) if verb and spans.at(start, VERB) else NOTHING
    if start < len(spans):
        yield joined(subject, spans[start:])


def _is_joint(left: Spans, joint: Span, right: Spans) -> bool:
    if joint.has("STOP"):
        return True
    is_bound = left.has("OVER UNDER AT_LEAST BAND OR_MORE OR_LESS")
    stands = has_verb(left) or (left.has("MONEY") and not is_bound)
    if joint.has("BUT"):
        only_narrows = right.find("^ONLY|UP_TO|CONDITION|WITHIN", "^NOT OVER", "^not MUST$")
        is_statement = left.find("COMMA$") and right.find("^DET|PERSONAL !COMMA* AUX")
        return bool(stands or is_statement) and not only_narrows
    if left.find("^PLAIN* IF|UNLESS") and not left.has("COMMA"):
        return False
    if joint.has("COMMA") and right.find("^so EVERY|YOU|WE !COMMA* MUST"):  # what follows from a reason
        return True
    if right.find("^and? no TOPIC|PERSONAL|RECEIPT|APPROVAL"):
        return stands or left.at(0, "no")
    opening = f"^and|so? {_IN_SUBJECT}*"
    starts = right.find(f"{opening} AUX|MUST") or right.find("^and|so? WE|YOU PLAIN|NOT|ONLY* PAY")
    if joint.has("COMMA") and right.find("^and DET|YOU|WE|IT !COMMA* AUX|MUST", "^and|so they|it"):
        return stands
    ends_list = joint.has("COMMA") and right.at(0, VERB)  # "…, other than hotels, needs approval"
    return stands and bool(starts) and not ends_list

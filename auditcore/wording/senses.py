"""Words whose tags depend on their neighbours."""

from typing import NamedTuple

from auditcore.wording.spans import Span, Spans

_SLIPS = "bill|bills|voucher|vouchers"
# The payer in "the clinic will not pay", though elsewhere they may name a thing.
_EMPLOYERS = (
    "charity|theatre|theater|studio|clinic|surgery|hospital|museum|gallery|library|church|parish|centre|center"
    "|network|partnership|farm|district|academy|office|orchestra|festival"
)


class _Sense(NamedTuple):
    words: str  # as a step of a pattern
    patterns: tuple[str, ...]  # in which they have this sense
    tags: str  # in place of theirs; "+" adds one and "-" takes one away
    beside: str = ""  # a tag that must be somewhere in the sentence
    topic: str | None = None


_SENSES = (
    _Sense(
        _SLIPS,
        (
            f"{_SLIPS} AUX NOT? needed|required|mandatory|compulsory|necessary",
            f"without|attach|need|needs|require|requires DET|PLAIN? {_SLIPS}",
            f"no {_SLIPS} MUST",
            f"MUST no {_SLIPS}",
            f"{_SLIPS} AUX|MUST+ enclosed|attached|furnished|produced",
        ),
        "+RECEIPT -COST -WORD",
    ),
    _Sense("tops", ("tops MONEY",), "OVER"),  # unlike "$50, tops"
    _Sense("am", ("!i am CAPITAL",), "WORD CAPITAL"),  # "Frankfurt am Main"
    _Sense("thereafter", ("thereafter",), "+PLAIN -CASE", beside="DATED"),
    _Sense(
        "OVER", ("ROUTINE|TOPIC|stay|stays|of|lasting|for OVER COUNT|DAYS|HEADS",), "PREP", beside="MONEY"
    ),
    _Sense("annual", ("during|at the|our annual",), "PLAIN"),  # an event, and no period
    _Sense("officer", ("a|an|each|every|per|the|no officer",), "YOU STAFF"),  # any employee
    _Sense("supplies", ("supplies !DET", "supplies$"), "-SUPPLY"),
    _Sense("tools", ("tools AND|COMMA WORD? TOPIC", "TOPIC AND|COMMA tools"), "WORD tools"),  # and no app
    _Sense(
        "kilometres|kilometers",
        ("^ONLY? kilometres|kilometers AUX|AND|MUST", "EXCEPT for? kilometres|kilometers"),
        "TOPIC kilometres",
        topic="mileage",
    ),
    _Sense(_EMPLOYERS, (f"the|our {_EMPLOYERS} AUX+ NOT? PAY",), "WE"),
    _Sense("hosting", ("TOPIC hosting",), "PREP with"),  # "meals hosting clients"
    _Sense(
        "chair|chairs",
        ("^chair|chairs COLON|DASH", "^chair$", "TOPIC AND|COMMA? chair|chairs", "chair|chairs AND TOPIC"),
        "+WORD",  # furniture, and no approver
    ),
)
_TOPICS_IN_FULL = {
    "commuting": "travel|travelling|traveling|journey|journeys|trip|trips|mileage|drive|driving|getting "
    "COST? between|from DET? home|residence and|to DET|PLAIN|WORD* "
    "work|office|workplace|place|base of? work?",
    "travel": "for getting_there",
    "hotel": "somewhere|place|places to sleep|stay",
    "mileage": "kilometre|kilometer|km|mile|kilometres|miles "
    "claim|claims|allowance|allowances|reimbursement|compensation|money|expenses|costs",
}


def with_senses(spans: Spans) -> Spans:
    for sense in _SENSES:
        if not sense.beside or spans.has(sense.beside):
            for span in spans.find(*sense.patterns).tagged(sense.words.replace("|", " ")):
                _retag(span, sense)
    for topic, pattern in _TOPICS_IN_FULL.items():
        for start, end in reversed(list(spans.runs(pattern))):
            whole = Span(topic, frozenset({"TOPIC"}), spans[start].gap, topic=topic)
            spans = Spans((*spans[:start], whole, *spans[end:]))
    return Spans(spans)  # anew, since it caches its tags


def _retag(span: Span, sense: _Sense) -> None:
    tags = sense.tags.split()
    added, taken = ({tag[1:] for tag in tags if tag[0] == sign} for sign in "+-")
    if added or taken:
        span.tags = (span.tags - taken) | added
    else:
        span.tags, span.topic = frozenset(tags), sense.topic

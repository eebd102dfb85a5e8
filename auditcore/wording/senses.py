"""Words whose tags depend on their neighbours."""

from typing import NamedTuple

from auditcore.wording.spans import Span, Spans

_SLIPS = "bill|bills|voucher|vouchers"
_DISTANCES = "kilometres|kilometers|miles"
_PAYS = "reimburse|reimburses|refund|refunds|repay|repays|pay|pays|contribute|contributes"
_PARTICLES = "am|de|del|da|di|sur"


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
            f"without|attach|need|needs|require|requires DET|PLAIN|no? {_SLIPS}",
            f"{_SLIPS} AUX|MUST+ enclosed|attached|furnished|produced",
        ),
        "+RECEIPT -COST -WORD",
    ),
    _Sense("tops", ("tops MONEY",), "OVER"),  # unlike "$50, tops"
    _Sense(_PARTICLES, (f"CAPITAL {_PARTICLES} CAPITAL",), "WORD CAPITAL"),  # "Rio de Janeiro"
    _Sense("thereafter", ("thereafter",), "+PLAIN -CASE", beside="DATED"),
    _Sense(
        "OVER", ("ROUTINE|TOPIC|stay|stays|of|lasting|for OVER COUNT|DAYS|HEADS",), "PREP", beside="MONEY"
    ),
    _Sense("annual", ("during|at the|our annual",), "PLAIN"),  # an event, and no period
    _Sense("who|whose", ("COMMA whose", "COMMA who !COMMA*$"), "BECAUSE"),  # these only describe
    _Sense("supplies", ("supplies !DET", "supplies$"), "-SUPPLY"),
    _Sense(
        _DISTANCES,
        (f"^ONLY? {_DISTANCES} AUX|AND|MUST", f"EXCEPT|for {_DISTANCES}", "AND kilometres|kilometers"),
        "TOPIC",
        topic="mileage",
    ),
    # Whoever reimburses is the payer. What does not "cover" a thing may be one purse among several.
    _Sense(
        "WORD|WE|department|theatre|theater",
        (f"the|our !OUTSIDER|NO_CAP AUX* NOT? {_PAYS}", "the|our !OUTSIDER|NO_CAP AUX+ cover"),
        "WE",
    ),
    _Sense("hosting|entertaining|involving", ("TOPIC hosting|entertaining|involving",), "PREP with"),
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

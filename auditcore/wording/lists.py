"""A list of things, as each thing's name and the words that qualify it."""

from collections.abc import Iterator
from typing import NamedTuple

from auditcore.subjects import is_private
from auditcore.wording.naming import NOUN
from auditcore.wording.phrasing import VERB, has_verb
from auditcore.wording.spans import NOTHING, Span, Spans, joined
from auditcore.wording.tagging import listed

NAMING = f"{NOUN} TAIL ECONOMY PREMIUM BUSINESS TAX"
_OPENING = "DET PLAIN AND MARK FOLLOWING NOT ONLY EVERY PAY for like"
_OFFENCES = "speeding|parking|traffic|toll|driving|motoring|towing|congestion"
_ITS_COSTS = "^COST|TAIL PLAIN|COST|AND* of|for|on|by|related_to|relating_to|associated_with"


class ListItem(NamedTuple):
    head: Spans
    qualifier: Spans

    @property
    def is_private(self) -> bool:
        return any(is_private(span.topic) for span in self.head if span.topic)


def entries(refused: Spans) -> Iterator[ListItem]:
    for part in map(_without_opening, _between_commas(_with_other_kinds(refused))):
        end = next((at for at in range(1, len(part)) if _ends_name(part, at)), len(part))
        heads = [head for each in part.cut(0, end).split("AND") if (head := _without_opening(each))]
        qualifier, rest = part.cut(end), NOTHING
        if more := qualifier.find("^BRACKETS AND") or qualifier.find("^PREP !AND+ AND DET|for? PERSONAL"):
            joint = more.tagged("AND")[0]
            qualifier, rest = qualifier.before(joint), qualifier.after(joint)
        elif qualifier.find("^DASH|COLON TOPIC+$") and part.at(
            0, "PERSONAL"
        ):  # "personal items - clothes, …"
            qualifier, rest = NOTHING, qualifier.cut(1)
        elif part.cut(0, end).find("AND anything|everything$"):  # "fines and anything for your family"
            qualifier, rest = NOTHING, part.cut(end - 1)
        is_other = bool(part.find("AND other|any_other|all_other"))
        for head in heads:
            whole = _with_shared_noun(_with_shared_opening(head, heads[0]), heads[-1], is_other=is_other)
            yield ListItem(_trimmed(whole), qualifier)
        yield from entries(rest)


def examples(spans: Spans) -> Iterator[ListItem]:
    """The things in "(clothes, toiletries)" and "such as films"."""
    for aside in spans.tagged("EXAMPLES BRACKETS").untagged("PROVISO EXCEPTION CONDITION"):
        words = (aside.inner or NOTHING).untagged("OPEN CLOSE SUCH")
        if not has_verb(words) and not words.has("PAID aside ONLY") and not words.at(0, "PREP use see"):
            yield from entries(words)


def _with_other_kinds(refused: Spans) -> Spans:
    """ "Speeding, parking and other fines" are all fines."""
    run = refused.find(f"{_OFFENCES}|COMMA+ AND other|any_other|all_other? TOPIC|WORD+")
    if not run or run[-1].text.lower().rpartition(" ")[2] not in listed("shared_nouns"):
        return refused
    commas = run.cut(1).tagged("COMMA")
    return Spans(Span("and", frozenset({"AND", "and"})) if span in commas else span for span in refused)


def _between_commas(refused: Spans) -> list[Spans]:
    parts: list[Spans] = []
    for part in refused.split("COMMA STOP"):
        # "Meetings with clients, partners or candidates" is one thing.
        goes_on = parts and parts[-1].cut(1).has("with to") and not part.has("TOPIC PERSONAL")
        if parts and (part.find("^ASIDE|BUT", "^also|even|not? PREP") or goes_on):
            part = joined(parts.pop(), part)
        parts.append(part)
    return parts


def _ends_name(part: Spans, at: int) -> bool:
    if part.at(at - 1, "AND") or (part.at(at - 1, "COST") and part.cut(at).find("^of DET? FAMILY")):
        return part.at(at, "ASIDE")
    return part.at(at, f"ASIDE PREP DASH COLON OPEN {VERB} WITHOUT_EXTRA BUT not who") and not part.at(
        at, "TOPIC AND"
    )


def _without_opening(part: Spans) -> Spans:
    """ "Any costs of a spouse" are about the spouse."""
    while part and not part[0].has(f"{NOUN} stipend stipends"):
        costs = part.find(_ITS_COSTS)
        if costs and part.cut(len(costs)).has(NOUN):
            part = part.cut(len(costs))
        elif part[0].has(_OPENING):
            part = part.cut(1)
        else:
            break
    return part


def _trimmed(head: Spans) -> Spans:
    while len(head) > 1 and not head[-1].topic:
        if head[-1].has(f"{NAMING} COST UNIT time") and not head[-1].text.endswith("ed"):
            break
        head = head.cut(0, -1)
    return head


def _with_shared_opening(head: Spans, first: Spans) -> Spans:
    """ "Personal shopping and entertainment" are both personal."""
    is_open = head is not first and head.find("^entertainment|travel|calls|gifts|meals|trips$")
    return joined(first[:1], head) if is_open and first.find("^personal|private !COST") else head


def _with_shared_noun(head: Spans, last: Spans, *, is_other: bool) -> Spans:
    """ "Parking and speeding fines" are parking fines."""
    if head.find("^lost|stolen|damaged$"):
        return joined(head, last[1:])
    first, _, noun = last.text.lower().rpartition(" ")
    first = first or ("other" if is_other else "")
    is_modifier = len(head) == 1 and not head.text.endswith("s") and head is not last
    if not (first and is_modifier and noun in listed("shared_nouns")):
        return head
    if ListItem(head, NOTHING).is_private and not head.has("speeding"):
        return head
    return Spans([Span(f"{head.text} {noun}", frozenset({"TOPIC"}), topic=last[-1].topic or "fine")])

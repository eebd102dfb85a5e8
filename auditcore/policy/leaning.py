"""Each passage as phrases, with everything above and before it that they lean on."""

from collections.abc import Iterator
from itertools import pairwise, zip_longest

from auditcore.policy.layout.cues import dangles
from auditcore.policy.layout.passages import Passage
from auditcore.policy.rows import row_phrases
from auditcore.wording import Context, Phrase, folded, has_verb, phrases_in

# Keeps the work on one passage bounded, and so the whole reading linear.
LONGEST_PASSAGE = 1000  # characters
_LONGEST_ENTRY = 120


def in_context(passages: list[Passage]) -> Iterator[list[Phrase]]:
    """The phrases of each passage; none for a heading, or for the second half of a broken sentence."""
    paragraph: tuple[Context, ...] = ()  # a label or a question earlier in the paragraph
    lead: tuple[Context, ...] = ()  # of a list that has lost its bullets
    found: list[Phrase] = []
    rest = ""
    for passage, following in zip_longest(passages, passages[1:]):
        if rest or len(passage.text) > LONGEST_PASSAGE:
            rest = ""
            yield []
            continue
        earlier = found[-1] if found and passage.follows else None
        paragraph, lead = (
            paragraph if passage.follows else (),
            lead if _may_be_entry(passage, following) else (),
        )
        above = tuple(
            Context(frame.kind, folded(frame.text)) for frame in passage.frames if frame.kind != "title"
        )
        rest = following.text[:LONGEST_PASSAGE] if following and _breaks_off(passage, following) else ""
        context = (*paragraph, *(each for each in lead if each not in above), *above)
        found = _phrases(passage, f"{_unbroken(passage)} {rest}", context, earlier)
        paragraph = (_for_the_rest(passage, found[0]) if found else ()) or paragraph
        if passage.text.endswith(":"):
            lead = (Context("lead", folded(passage.text)),)
        yield found


def _unbroken(passage: Passage) -> str:
    """The text, with a known word whole again that a line's end had divided."""
    text = passage.text
    for line, following in pairwise(passage.lines):
        head, tail = line.text.rpartition(" ")[2], following.text.partition(" ")[0]
        if head.endswith("-") and head[:-1].isalpha() and tail[:1].islower():
            whole = head[:-1] + tail
            text = text.replace(f"{head} {tail}", head + tail if folded(whole).has("WORD") else whole)
    return text


def _may_be_entry(passage: Passage, following: Passage | None) -> bool:
    """A PDF or a word processor often leaves a list as short paragraphs with no bullets."""
    if passage.cells or passage.bulleted or passage.follows or len(passage.text) > _LONGEST_ENTRY:
        return False
    heads_prose = (
        following
        and not following.loose
        and following.form != "heading"
        and following.text.endswith((".", ":"))
    )
    if passage.form == "heading" and (not passage.loose or heads_prose or (following and following.bulleted)):
        return False
    return not has_verb(folded(passage.text)) and not passage.text.endswith(("?", ":"))


def _breaks_off(passage: Passage, following: Passage) -> bool:
    """Whether a blank line or a page's end fell in the middle of a sentence."""
    is_whole = passage.cells or passage.form == "heading" or passage.text[-1:] in ".:;?!"
    if is_whole or following.cells or following.bulleted or passage.text.endswith((",", " and", " or")):
        return False
    return dangles(passage.text) or (following.text[:1].islower() and len(passage.text) > 50)


def _phrases(
    passage: Passage, text: str, context: tuple[Context, ...], earlier: Phrase | None
) -> list[Phrase]:
    if passage.form == "row":
        return list(row_phrases(passage, context))
    in_list = bool(context) and context[0].kind == "lead" and not passage.follows
    if passage.form == "heading" and (passage.cells or not (in_list or folded(text).has("MONEY"))):
        return []
    is_bare = not passage.follows and not has_verb(folded(text))
    return list(
        phrases_in(text, context, listed=passage.form == "item" or in_list or is_bare, earlier=earlier)
    )


def _for_the_rest(passage: Passage, first: Phrase) -> tuple[Context, ...]:
    """ "Hotel." and "Hotel:" head the rest of their paragraph, and a question holds for its answer."""
    spans, labels = first.spans, first.above("label")
    if passage.text.endswith("?"):
        return (Context("question", spans),)
    if labels and not (spans.has("MONEY") and len(spans) < 5):
        return (Context("heading", labels[-1]),)
    is_run_in = not passage.follows and len(spans) <= 3 and not spans.untagged("TOPIC WORD COST AND UNPAID")
    return (Context("heading", spans),) if is_run_in else ()

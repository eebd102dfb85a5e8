"""A block's lines to sentences, whether the lines are hard-wrapped or each stands alone."""

import re
from collections.abc import Iterator

from auditcore.policy.layout.cues import cue, dangles, has_figure, is_asked
from auditcore.policy.layout.markup import NumberedText

_END = re.compile(r"(?<=[.!?])[\"”’)]?\s+|(?<=[a-z]{2}[.])(?=[A-Z][a-z])")
_LAST_WORD = re.compile(r"(?i)(?:\b(?P<initials>[a-z]\.[a-z])|(?P<word>\w+))\.$")
_LABELLED = re.compile(r"[\w/&'() -]{1,40}(?::| [=–—→-](?=.*\d))(?:\s|$)|[$£€][\d,.]+ [–—-] ")
_IN_FIGURES = re.compile(r"\(\d\d+\) [a-z]")  # "thirty" and then "(30) days"
_SUM = re.compile(r"[A-Z]{1,3}\$? ?\d")  # "max." and then "USD 170"
_CLOSED = tuple(".!?")
_NARROWEST_WRAP = 30  # characters
_LOOK_AHEAD = 8  # lines within which a wrapped sentence ends
_USUAL_WRAP = 64


def sentences(lines: list[NumberedText]) -> Iterator[list[NumberedText]]:
    """Each sentence as the parts of it on each line."""
    width = max(len(line.text) for line in lines)
    has_capitals = any(line.text != line.text.lower() for line in lines)
    sentence: list[NumberedText] = []
    for index, line in enumerate(lines):
        ahead = lines[index : index + _LOOK_AHEAD]
        if sentence and not _continues(lines[index - 1].text, ahead, width, has_capitals):
            yield sentence
            sentence = []
        start = 0
        for end in _END.finditer(line.text):
            if end.start() - start <= _USUAL_WRAP and _supposes(line.text[start : end.start()]):
                continue
            if not _is_abbreviation(
                line.text[max(0, end.start() - 12) : end.start()], line.text[end.end() :][:8]
            ):
                yield [*sentence, NumberedText(line.number, line.text[start : end.end()].strip())]
                sentence, start = [], end.end()
        if rest := line.text[start:].strip():
            sentence.append(NumberedText(line.number, rest))
    if sentence:
        yield sentence


def _supposes(text: str) -> bool:
    """ "Over 400?" stands for "if it is over 400", and the next words finish it."""
    return text.endswith("?") and not is_asked(text) and has_figure(text, "MONEY")


def _is_abbreviation(before: str, after: str) -> bool:
    last = _LAST_WORD.search(before)
    if not last or not (last["initials"] or last["word"].lower() in cue("abbreviation")):
        return False
    may_end = before.lower().endswith(("etc.", " max.", "no.", "p.m.", "a.m.", "inc.", "ltd."))
    return not (may_end and after[:1].isupper() and not _SUM.match(after))


def _continues(above: str, ahead: list[NumberedText], width: int, has_capitals: bool) -> bool:
    line = ahead[0].text
    if above.rstrip('"”’)').endswith(_CLOSED):
        return _is_abbreviation(above[-12:], line[:8])
    if above.endswith(":"):
        return has_capitals and line[:1].islower() and len(above) >= _NARROWEST_WRAP
    if dangles(above) or above.count("(") > above.count(")"):
        return True
    goes_on = (has_capitals and line[:1].islower()) or _IN_FIGURES.match(line)
    if _LABELLED.match(line) and has_figure(above) and (_LABELLED.match(above) or not goes_on):
        return False
    return bool(goes_on) or _is_wrapped(above, ahead, width, has_capitals)


def _is_wrapped(above: str, ahead: list[NumberedText], width: int, has_capitals: bool) -> bool:
    word = ahead[0].text.partition(" ")[0]
    was_full = width >= _NARROWEST_WRAP and len(above) + len(word) >= width - 6
    if not was_full or not any(". " in later.text or later.text.endswith((*_CLOSED, ":")) for later in ahead):
        return False
    if has_capitals and not above.isupper() and word.istitle():
        # A capital starts a sentence or a name; only in a wide paragraph is a name as likely.
        return width >= _USUAL_WRAP and word.lower().strip(",:") not in cue("opener")
    return True

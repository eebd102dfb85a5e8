"""The words that label a date: beside it, above its column, or in a block of labels."""

import re
from functools import cache, lru_cache

from auditcore import vocabulary
from auditcore.receipts.page import CELL, Page, find_words, lowered
from auditcore.text.dates import DateInText, find_dates

CLOCK = re.compile(r"[0-9]:[0-5][0-9](?![0-9])")
_REACH = 600  # characters above and below a date in which its label may stand
_DIGIT = re.compile("[0-9]")
_PRICED = re.compile(r" *[a-z].* [0-9]+[.,][0-9][0-9]$")
_WEEKDAY = re.compile(r"\b(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b[,.]?")
_AFTER_NUMBER = re.compile(r"[0-9]\S* +(?:-|del|du|vom|am|van|de|of|on|from|dated|placed on) $")
_BY_SOMEONE = re.compile(r" (?:by|with|via|par|per) [^:]{1,40} (?:on|le|am) $")  # "ordered by Ann Lee on"
_LETTER_PLACE = re.compile(r" *[^\W\d][\w .-]{2,30}, (?:den |le |am |a )?")  # "Bonn, 9.5.2026"
_NEXT_ROW = re.compile(r" +\S.*\n\s*[0-9]")
_VALUE = re.compile(r"\S*[0-9]\S*")


def meanings_beside(page: Page, found: DateInText) -> frozenset[str]:
    return _meanings_beside(page.before(found.start)[-80:]) or frozenset()


def meanings(page: Page, found: DateInText) -> frozenset[str]:
    """The lists of `[date_labels]` in receipts.toml that the date's label has words from."""
    before = page.before(found.start)
    beside = _meanings_beside(before[-80:])
    if beside is not None and (beside or not before.endswith("  ")):
        is_dateline = not beside and _LETTER_PLACE.fullmatch(before) and not page.after(found.end).strip(" .")
        return frozenset({"date"}) if is_dateline else beside
    apart = _meanings_of(_label_apart(page, found))
    # A column of postings is headed "Date" too, and its first row is no more the purchase than any other.
    is_posting = not before.strip() and _NEXT_ROW.match(page.text, found.end, found.end + _REACH)
    return frozenset() if is_posting and apart == {"date"} else apart


@lru_cache(maxsize=4096)
def _meanings_beside(before: str) -> frozenset[str] | None:
    """None where no words stand before the date."""
    before = _WEEKDAY.sub("", before)
    if before.startswith("subject:"):
        return frozenset({"subject"})
    if _AFTER_NUMBER.search(before):  # "order 1188 of 4 March"
        return _meanings_of(" ".join(find_words(before)[:2]))
    words = re.split(r"[0-9]{2}|[,;] |  (?=\S)", _BY_SOMEONE.sub("", before))[-1]
    return (
        _meanings_of(words) if find_words(words) else frozenset() if _LETTER_PLACE.fullmatch(before) else None
    )


@lru_cache(maxsize=4096)
def _meanings_of(label: str) -> frozenset[str]:
    words = find_words(label)[-4:]
    pairs = [" ".join(words[at : at + 2]) for at in range(len(words) - 1)]
    said = [pair for pair in pairs if pair in _lists()]  # "check out" is more than "out"
    said += [word for word in words if not any(word in pair.split() for pair in said)]
    if not label.isascii():
        said += [word for word in _lists() if word >= "\u0e00" and word in label]
    return frozenset().union(*(_lists().get(each, ()) for each in said))


def _label_apart(page: Page, found: DateInText) -> str:
    """The heading of a date's column, or its place in a block of labels that a block of values follows."""
    before = page.before(found.start)
    start = found.start - len(before)
    rest = [line for line in page.text[start : start + _REACH].split("\n") if line.strip()] or [""]
    above = [line for line in page.text[max(0, start - _REACH) : start].split("\n") if line.strip(" -=_|")]
    if not above:
        return ""
    cells, headings = list(CELL.finditer(rest[0])), list(CELL.finditer(above[-1]))
    if len(cells) == len(headings) == 1:
        in_row = "" if _DIGIT.search(above[-1]) else _in_run_of_headings(above[-1], rest[0], len(before))
        is_alone = not find_words(_WEEKDAY.sub("", before)) and len(find_words(page.after(found.end))) < 3
        return in_row or (_in_block(above, rest) if is_alone else "")
    if _DIGIT.search(above[-1]) or not headings:
        return ""
    if len(headings) == len(cells):
        return headings[sum(cell.end() <= len(before) for cell in cells)][0]
    nearest = min(headings, key=lambda each: abs(each.start() - len(before)))
    return nearest[0] if abs(nearest.start() - len(before)) <= 3 else ""


def _in_run_of_headings(headings: str, row: str, at: int) -> str:
    """With single spaces, the row's nth date belongs to the nth heading that can label a date."""
    runs: list[str] = []
    for word in find_words(headings):
        if runs and _continues(runs[-1], word):
            runs[-1] += f" {word}"
        else:
            runs.append(word)
    dates = list(find_dates(row))
    labels = [run for run in runs if _meanings_of(run)]
    if len(labels) > len(dates):  # "invoice" and "order" head numbers too
        labels = [
            run for run in labels if " " in run or _meanings_of(run).isdisjoint(("issue", "order", "paid"))
        ]
    if len(labels) != len(dates) or len(_VALUE.findall(row)) < 2:
        return ""
    return labels[min(sum(each.start < at for each in dates), len(labels) - 1)] if labels else ""


def _continues(heading: str, word: str) -> bool:
    """ "Invoice date" and "date paid" are one heading; "date due date" is two."""
    if " " in heading:
        return False
    one, other = _meanings_of(heading), _meanings_of(word)
    is_dated = ("date" in one) != ("date" in other) and one and other
    return f"{heading} {word}" in _lists() or bool(
        is_dated and (word == "date" or word in ("paid", "issued"))
    )


def _in_block(above: list[str], rest: list[str]) -> str:
    earlier = next((n for n, line in enumerate(reversed(above)) if not _DIGIT.search(line)), len(above))
    later = next(
        (n for n, line in enumerate(rest) if not _DIGIT.search(line) or _PRICED.match(line)), len(rest)
    )
    labels = above[: len(above) - earlier][-earlier - later :]
    if later and len(labels) == earlier + later > 1 and not any(map(_DIGIT.search, labels)):
        return labels[earlier].strip()
    return "" if earlier or len(above[-1].split()) > 4 else above[-1].strip()


@cache
def _lists() -> dict[str, set[str]]:
    lists: dict[str, set[str]] = {}
    for meaning, words in vocabulary.load("receipts")["date_labels"].items():
        for word in words:
            lists.setdefault(lowered(word), set()).add(meaning)
    return lists

"""What a priced line calls the thing bought."""

import re

from auditcore.receipts.figures.entry import Entry
from auditcore.receipts.figures.labels import read_label
from auditcore.receipts.page import MONTH, Page, find_words, lowered

_LEADING_DATE = re.compile(
    r"^[0-9]{1,4}(?:[-/][0-9]{1,2}|[-/.][0-9]{1,2}[-/.][0-9]{2,4}"
    rf"|-?(?i:{MONTH})(?:-?[0-9]{{2,4}})?) +"
)
_LEADING_LINK = re.compile(
    r"(?i)^(?:(?:each|and|plus|with|incl\.?|includes|including|included|of which|a)\W+)+"
)
_TRAILING_SIGN = re.compile(
    r"(?:\b[A-Z]{1,2}\$|[ ,.:=(@$€£¥￥₹*–—-]|\b(?:USD|EUR|GBP|CAD|AUD|CHF|INR|RM|R|Rs|at|for|of|was)\b)+$"
)
_SENTENCE = re.compile(r"(?<=[a-z0-9'’]{2}[a-z0-9])\. |; ")
_CLAUSE = re.compile(r"[,:] (?![0-9]+ (?:glass|bottle|pint|night))| \(| [-–—] | \| (?=[^\W\d])")
_ONLY_MEASURE = re.compile(r"(?i)(?:[0-9.,@x()/ ]|[cm]?l\b|oz|btl|bottles?|glass(?:es)?|pints?|large|small)+")
_PLAIN_NAME = re.compile(r"([A-Z][a-z]+(?: [A-Za-z]{4,})*)  +[$€£]?")  # most are, and need no trimming
_LONGEST_TEXT = 120


def name_of(page: Page, entry: Entry, lines: list[str], priced: set[int]) -> str:
    """`priced` holds the numbers of the lines that are taken, and gains any that gives this name."""
    is_row = len(priced) > 2 and not page.after(entry.end).rstrip().endswith((".", ","))
    name = name_beside(page, entry, is_row)
    return _with_start(name, lines, entry.line, priced) if name else _name_nearby(lines, entry.line, priced)


def name_beside(page: Page, entry: Entry, is_row: bool = False) -> str:
    """A PDF's table has no wide gaps, so only `is_row` tells it from prose."""
    before = page.original[entry.start : entry.figure_start]
    if entry.label.names and (plain := _PLAIN_NAME.fullmatch(before)) and not _LEADING_LINK.match(before):
        return plain[1]
    name = _TRAILING_SIGN.sub("", " ".join(before.split())).removesuffix(" x")
    if "  " not in before.lstrip() and not is_row:  # prose
        name = _SENTENCE.split(name)[-1]
        opens_line = page.text[entry.start - 1 : entry.start] in ("", "\n")
        if opens_line and (entry.line == 1 or re.search("[0-9]", page.after(entry.end))):
            # "Dinner at the Wine Bar, steak 40.00, ...": what comes before the item is the occasion.
            name = _CLAUSE.split(name)[-1]
    name = _LEADING_LINK.sub("", _LEADING_DATE.sub("", name.lstrip(" ,;.+|()*•-") + " ")).strip(" |")
    if entry.label.names or entry.role != "item" or entry.label.tags - {"included", "plus"}:
        return name
    # The price may lead: "$18 for wine".
    after = re.split(
        r"[,;.()+$€£]| and | plus ", page.original[entry.end : entry.end + 60].partition("\n")[0]
    )[0]
    is_named = any(len(word) > 2 for word in find_words(after)) and read_label(lowered(after)).names
    return re.sub(r"^(?:for|of|on|in) ", "", after.strip()) if is_named else ""


def _with_start(name: str, lines: list[str], line: int, priced: set[int]) -> str:
    """A long name is wrapped, and its price may stand beside the rest: "Glass of house", "red wine  8.00"."""
    if line < 3 or line - 1 in priced:
        return name
    start, rest = lines[line - 2][:_LONGEST_TEXT], lines[line - 1]
    is_indented = len(rest) - len(rest.lstrip()) > len(start) - len(start.lstrip())
    goes_on = (name[0].islower() and not start.islower()) or _ONLY_MEASURE.fullmatch(name)
    if not is_indented and not goes_on:
        return name
    label = read_label(lowered(start))
    is_name = label.names and not label.tags and not re.search(r"[0-9][-/:.][0-9]|:", start)
    return " ".join([*start.split(), name]) if is_name else name


def _name_nearby(lines: list[str], line: int, priced: set[int]) -> str:
    """A till that needs two lines for an item prints its name above the figures, or else below."""
    for number in (line - 1, line + 1):
        if 0 < number <= len(lines) and number not in priced:
            name = " ".join(lines[number - 1][:_LONGEST_TEXT].split())
            label = read_label(lowered(name))
            if label.names and not label.tags & {"aside", "amount", "total"}:
                priced.add(number)
                return _with_start(name, lines, number, priced) if number < line else name
    return ""

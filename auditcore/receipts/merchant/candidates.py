"""Where on a receipt a seller's name may stand, and which lines are about the customer."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Literal, NamedTuple

from auditcore.receipts.merchant import names
from auditcore.receipts.merchant.names import listed, pattern_of
from auditcore.receipts.page import Page, fold

# In the order in which their spelling of a name is preferred.
Source = Literal["label", "top", "sender", "thanks", "heading", "copyright", "line", "brand", "web"]

_HEADING_LINES = 12
_FIRST_LINES, _LAST_LINES, _LONGEST_LINE = 120, 40, 200
_CUSTOMER_LINES = 3
_CELL_END = re.compile(r"  +| [-–—/] |[|·•;]|,(?! ?(?i:inc|llc|ltd|llp|s\.?a|s\.?l)\b)|(?<=[a-z]{4})\. ")
_PRICE = re.compile(r"[0-9][.,][0-9][0-9](?![0-9]|[./-][0-9])|[$€£¥₹] ?[0-9]|(?i:\btotal\b.*[0-9])")
_ONE_PRICED_WORD = re.compile(r"\w+(?: [a-z]+)?[ :-]+[$€£¥₹]?[0-9][0-9.,]*")  # as likely an item as a shop
_AT_PLACE = re.compile(r"\b(?:at|from) (?=[A-Z])(?!.* to )")
_HEADER = re.compile(r"[> *]*(from|von|to|cc|subject|date|sent|reply-to):\** *")
_COPYRIGHT = re.compile(r"(?:©|\(c\)|copyright)[ ©]*(?:[0-9]{4}[-, ]*){0,2}(?=\w)")
_SIGNS_OFF = re.compile(r" (?:is a trading name|thanks you|vous remercie|bedankt sich|le agradece|team\n)")
_DOMAIN = re.compile(
    r"(?:(?P<box>[\w.+-]{1,40})@|\bwww\.|//|(?<![\w.@-])(?=[\w.-]{3,40}\.com\b))(?:[\w-]{1,30}\.){0,3}?"
    r"(?P<stem>[\w-]{2,40})\.(?:(?:com?|org|ac|gov)\.[a-z]{2}|[a-z]{2,7})(?![\w-]|\.\w)"
)


class Found(NamedTuple):
    name: str
    line: int
    source: Source


@dataclass(slots=True, eq=False)
class Candidate:
    """One name, wherever and however it is spelled."""

    page: Page
    lines: dict[int, str]
    customers: set[str]  # the first telling word of each
    domains: list[str]
    found: list[Found] = field(default_factory=list)  # the preferred spelling first

    @property
    def name(self) -> str:
        return self.found[0].name

    @property
    def key(self) -> str:
        return names.telling_words(self.name)[0]

    def stands(self, source: Source) -> bool:
        return any(each.source == source for each in self.found)


def candidates_in(page: Page) -> list[Candidate]:
    every = [
        (n, line.strip()[:_LONGEST_LINE])
        for n, line in enumerate(page.original.split("\n"), 1)
        if line.strip()
    ]
    lines = dict(every[:_FIRST_LINES] + every[-_LAST_LINES:])
    customer_lines, customers = _customers(lines)
    body = {n: line for n, line in lines.items() if not _HEADER.match(fold(line))}
    domains = list(_domains(lines, customer_lines))
    found = [
        *_labelled(body),
        *_heading(body, customers),
        *_senders(lines),
        *thanked(page),
        *_elsewhere(body),
        *domains,
    ]
    order = Source.__args__  # type: ignore[attr-defined]
    by_key: dict[str, Candidate] = {}
    for each in sorted(found, key=lambda each: order.index(each.source)):
        if words := names.telling_words(each.name):
            new = Candidate(page, lines, customers, [domain.name.lower() for domain in domains])
            by_key.setdefault(words[0], new).found.append(each)
    return list(by_key.values())


def thanked(page: Page) -> Iterator[Found]:
    """ "Thank you for flying Wren Air", "your receipt from Wren"."""
    for match in _pattern(r"\b{thanks}:? (?=\w)").finditer(page.text, 0, 20_000):
        rest = page.original[match.end() : match.end() + len(page.after(match.end()))]
        if name := names.opening_name(rest.partition("  ")[0].removeprefix("the "))[0]:
            yield Found(name, page.line_at(match.start()), "thanks")
    for match in _SIGNS_OFF.finditer(page.text, 0, 20_000):
        start = match.start() - len(page.before(match.start()))
        if name := names.name_in(page.original[start : match.start()]):
            yield Found(name, page.line_at(start), "thanks")


def _labelled(lines: dict[int, str]) -> Iterator[Found]:
    """The name stands after its label, or on the next line."""
    label = _pattern(
        r"(?:^|[,;|/] |  )[ *-]*"
        r"(?:{sellers}(?:[ *]*[:=][ *]*|  +| *$| (?=.*{customers}$))|{shops}[ *]*[:=][ *]*)"
    )
    numbers = list(lines)
    for index, number in enumerate(numbers):
        if match := label.search(fold(lines[number])):
            rest = lines[number][match.end() :]
            is_below = not rest or _pattern("{customers}:?$").search(fold(rest))
            for at in numbers[index + 1 : index + 3] if is_below else [number]:
                if name := _first_name(lines[at] if is_below else rest, not is_below):
                    yield Found(name, at, "label")
                    break


def _heading(lines: dict[int, str], customers: set[str]) -> Iterator[Found]:
    """The names above the first price. The top one is the first that is not the customer's."""
    source: Source = "top"
    for index, (number, line) in enumerate(list(lines.items())[:_HEADING_LINES]):
        is_priced = _PRICE.search(line) is not None
        cells = [] if is_priced or re.match(r"[\w /.#'-]{1,24}:", line) else re.split(r"  +|\|", line)
        found = [_in_note(line)] if not index else []
        for name in dict.fromkeys(filter(None, found + [_first_name(cell) for cell in cells])):
            yield Found(name, number, source if index < _HEADING_LINES // 2 else "heading")
            is_customer = names.telling_words(name)[0] in customers or names.is_person(name)
            source = source if is_customer else "heading"
        if is_priced:
            return


def _in_note(line: str) -> str | None:
    """ "Dinner at Wren Grill, 75.00", or a name and then only general words: "Crumb & Co breakfast 9.50"."""
    place = _AT_PLACE.search(line)
    if place and not names.telling_words(re.sub(r"\S*[0-9]\S*", "", line[: place.start()])):
        return names.opening_name(line[place.end() :])[0]
    if not _PRICE.search(line) or _ONE_PRICED_WORD.fullmatch(line):
        return None
    name, rest = names.opening_name(re.split(r"[:(]", _CELL_END.split(line.strip(" *#|"))[0])[0])
    is_general = not names.telling_words(re.split(r"\S*[0-9]", rest)[0]) and not rest.startswith("of ")
    return name and names.name_in(name) if is_general else None


def _first_name(text: str, is_expected: bool = False) -> str | None:
    """In "Wren Ltd, 4 Mill Lane" and "Invoice - Wren". Columns may run together after a legal form."""
    text = _pattern(r"(?i) (?:bill|billed|ship|sold|invoice) to:?$").sub("", text.partition("<")[0])
    if names.is_person(text):
        return names.name_in(text)
    cells = [cell for cell in _CELL_END.split(text) if cell.strip()]
    first = next((cell for cell in cells[:2] if names.telling_words(cell) or names.is_address(cell)), "")
    return _company(first) or names.name_in(first, is_expected)


def _company(cell: str) -> str | None:
    """The capitalised words up to a legal form."""
    words = cell.split()
    ends = [
        end
        for end in range(2, len(words) + 1)
        if names.has_legal_form(" ".join(words[end - 2 : end]))
        and words[end - 1] not in ("as", "se", "sa", "ab", "ou", "co", "limited", "Spa")
    ]
    if not ends or names.has_legal_form(f"{words[0]} x"):
        return None
    end = ends[0]
    while end + 1 in ends or (words[end : end + 1] == ["&"] and end + 2 in ends):
        end += 1
    start = ends[0] - 1
    while (
        start
        and (not words[start - 1][:2].islower() or words[start - 1] == "z")
        and not re.search(r":$|[0-9]{4}|©", words[start - 1])
    ):
        start -= 1
    return names.name_in(" ".join(words[start:end]))


def _senders(lines: dict[int, str]) -> Iterator[Found]:
    """Of an e-mail and of those forwarded in it. A ticket's "From:" has no address or subject."""
    is_mail = any(fold(line).startswith("subject:") for line in lines.values())
    for number, line in lines.items():
        header = _HEADER.match(fold(line))
        if header and header[1] in ("from", "von") and (is_mail or "@" in line):
            sender = re.split(r"<|\[| via | \(", line[header.end() :])[0].strip(' "*')
            if name := names.name_in(_pattern(r"(?i)(?:[ -]+{mailboxes})+$").sub("", sender), True):
                yield Found(name, number, "sender")


def _elsewhere(lines: dict[int, str]) -> Iterator[Found]:
    """A footer or a signature: a name that shows itself by its trade, its legal form or its fame."""
    for number, line in lines.items():
        folded = fold(line)
        if (mark := _COPYRIGHT.search(folded)) and (
            name := _company(line[mark.end() :]) or names.opening_name(line[mark.end() :])[0]
        ):
            yield Found(name, number, "copyright")
        if brand := _pattern(r"(?<![\w.]){brands}(?![\w-])").search(folded):
            yield Found(line[brand.start() : brand.end()], number, "brand")
        if not _PRICE.search(line):
            cells = _CELL_END.split(line.removeprefix("For "))
            found = [_company(cell) for cell in cells[1:]] + [
                _company(cells[0]) or names.name_in(cells[0]) or names.opening_name(cells[0])[0]
            ]
            yield from (Found(name, number, "line") for name in found if name)


def _domains(lines: dict[int, str], customer_lines: set[int]) -> Iterator[Found]:
    """The names in web and e-mail addresses, but for those of people and of the customer."""
    for number, line in lines.items():
        header = _HEADER.match(fold(line))
        if "." in line and number not in customer_lines and not (header and header[1] in ("to", "cc")):
            for match in _DOMAIN.finditer(fold(line)):
                if re.split(r"[._]", match["box"] or "")[0] not in listed("given_names"):
                    yield Found(match["stem"].capitalize(), number, "web")


def _customers(lines: dict[int, str]) -> tuple[set[int], set[str]]:
    """The lines of the customer's address, and the first telling word of each name in it."""
    numbers, taken = list(lines), dict[int, str]()
    label = _pattern(r"(?:^|  |(?<=[ /])(?=bill|ship|sold)){customers}(?: ?: *|(?<=\.) | *$|  +)")
    for index, number in enumerate(numbers):
        line, below = lines[number], numbers[index + 1 : index + 1 + _CUSTOMER_LINES]
        match, first = label.search(fold(line)), re.split(r"  +", line)[0]
        if match and match.end() < len(line):
            taken[number] = first = line[match.end() :].partition("  ")[0]
        elif match and not _pattern("^{sellers}\\b").match(fold(line)):
            cells = {at: re.split(r"  +", lines[at]) for at in below}
            taken |= {
                at: cells[at][-1 if match.start() else 0] for at in below if not names.has_trade(lines[at])
            }
        if (not match and names.is_person(first)) or (
            match and fold(line).startswith(("att", "t.a.v", "z. hd", "c/o"))
        ):
            beside = numbers[max(0, index - 1) : index + 2]
            taken |= {
                at: lines[at].partition("  ")[0]
                for at in beside
                if at not in taken and (at == number or _is_employer(lines[at]))
            }
    found = (names.telling_words(_first_name(text) or "") for text in taken.values())
    return set(taken), {words[0] for words in found if words}


def _is_employer(line: str) -> bool:
    """Beside a person's name, a company is theirs unless it is a hotel or the like."""
    return not names.has_trade(line.partition("  ")[0]) and not _HEADER.match(fold(line))


@cache
def _pattern(template: str) -> re.Pattern[str]:
    """Compiled on first use, with each {list} of the vocabulary filled in."""
    return re.compile(re.sub(r"\{([a-z]+)\}", lambda key: pattern_of(key[1]), template))

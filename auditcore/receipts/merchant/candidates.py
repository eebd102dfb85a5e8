"""Where on a receipt a seller's name may stand."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal, NamedTuple, get_args

from auditcore.receipts.merchant import names
from auditcore.receipts.merchant.customers import customer_lines
from auditcore.receipts.page import MONTH, Page, find_words, lowered

# In the order in which their spelling of a name is preferred.
Origin = Literal["label", "top", "sender", "thanks", "heading", "copyright", "line", "brand", "web"]
_PREFERENCE = get_args(Origin)

_TOP_LINES, _HEADING_LINES, _FIRST_LINES, _LAST_LINES = 6, 12, 120, 40
FOOTER_LINES = 4
_LONGEST_LINE, _LONGEST_SEARCH, _MOST_PHRASES = 200, 20_000, 20
_PRICE = re.compile(r"[0-9][.,][0-9][0-9](?![0-9]|[./-][0-9])|[$€£¥₹] ?[0-9]|(?i:\btotal\b.*[0-9])")
_OTHER_LABEL = re.compile(r"[\w /.#'-]{1,24}:")
_JOURNEY = re.compile(r"\w (?:[-–>→]|to) \w.* [0-9]{1,2}:[0-9]{2}")
_DATE_FOLLOWS = re.compile(rf"(?i)(?<=\w) (?:[0-9]{{1,2}} )?{MONTH}\.? [0-9].*")
_ONE_PRICED_WORD = re.compile(r"\w+(?: [a-z]+)?[ :-]+[$€£¥₹]?[0-9][0-9.,]*")  # as likely an item as a shop
_AT_PLACE = re.compile(r"\b(?:at|from) (?=[A-Z])(?!.* to )")
_HEADER = re.compile(r"(?i)[> *]*(from|von|to|cc|subject|date|sent|reply-to):\** *")
_COPYRIGHT = re.compile(r"(?i)(?:©|\(c\)|copyright)[ ©]*(?:[0-9]{4}[-–, ]*){0,2}(?=\w)")
_DOMAIN = re.compile(
    r"(?:(?P<box>[\w.+-]{1,40})@|\bwww\.|//|(?<![\w.@-])(?=[\w.-]{3,40}\.com\b))(?:[\w-]{1,30}\.){0,3}?"
    r"(?P<stem>[\w-]{2,40})\.(?:(?:com?|org|ac|gov)\.[a-z]{2}|[a-z]{2,7})(?![\w-]|\.\w)"
)
_SELLER_LABEL = (
    r"(?m)(?:^|[,;|/] |  )[ *-]{0,9}+"
    r"(?:{sellers}(?::? [^:\n]{0,40}?{customers}:?$|[ *]*[:=][ *]*|  +| *$)|{shops}[ *]*[:=][ *]*)"
    r"| {on_behalf} ?:? *"
)


class Spelling(NamedTuple):
    name: str
    line: int
    source: Origin


@dataclass(slots=True, eq=False)
class Candidate:
    """One name, wherever and however it is spelled."""

    key: str  # its first telling word
    lines: dict[int, str]
    is_customer: bool
    domains: list[str]
    rivals: dict[str, "Candidate"]
    found: list[Spelling] = field(default_factory=list)  # the preferred spelling first

    @property
    def name(self) -> str:
        return self.found[0].name

    def is_spelled(self, test: Callable[[str], bool]) -> bool:
        return any(test(each.name) for each in self.found)

    def stands(self, source: Origin) -> bool:
        return source in [each.source for each in self.found]


def candidates_in(page: Page) -> list[Candidate]:
    every = [(n, line.strip()[:_LONGEST_LINE]) for n, line in enumerate(page.original.split("\n"), 1)]
    every = [pair for pair in every if pair[1]]
    lines = dict(every[:_FIRST_LINES] + every[-_LAST_LINES:])
    body = {number: line for number, line in lines.items() if not _HEADER.match(line)}
    theirs = customer_lines(page, body)
    customers = {names.name_key(names.first_name(text) or "") for text in theirs.values()}
    web = list(_domains({number: line for number, line in lines.items() if number not in theirs}))
    found = [*labelled(page), *_heading(body, customers), *thanked(page), *_elsewhere(body, bool(web)), *web]
    found += _elsewhere({n: line[9:] for n, line in lines.items() if line.startswith("Subject: ")}, False)
    found += _senders(lines, "subject" in page.words) if len(body) < len(lines) else ()
    by_key: dict[str, Candidate] = {}
    for each in sorted(found, key=lambda each: _PREFERENCE.index(each.source)):
        if key := names.name_key(each.name):
            new = Candidate(key, lines, key in customers, [domain.name.lower() for domain in web], by_key)
            by_key.setdefault(key, new).found.append(each)
    return list(by_key.values())


def labelled(page: Page) -> Iterator[Spelling]:
    """The name stands after its label, or else on one of the next two lines."""
    if not names.may_have(page, "sellers", "on_behalf") and not (
        ": " in page.text and names.may_have(page, "shops")
    ):
        return
    for match in islice(names.pattern(_SELLER_LABEL).finditer(page.text, 0, _LONGEST_SEARCH), _MOST_PHRASES):
        rest, *below = page.original[match.end() : match.end() + _LONGEST_LINE].split("\n")
        for offset, text in [(0, rest)] if rest.strip() else enumerate(below[:2], 1):
            if name := names.first_name(text, not offset):
                yield Spelling(name, page.line_at(match.end()) + offset, "label")
                break


def thanked(page: Page) -> Iterator[Spelling]:
    """ "Thank you for flying Wren Air", "your receipt from Wren", "Wren thanks you"."""
    if not names.may_have(page, "thanks", "signs_off"):
        return
    phrases = names.pattern(r"\b({thanks}):? (?=\w)| {signs_off}(?:\n|(?<!team) )")
    for match in islice(phrases.finditer(page.text, 0, _LONGEST_SEARCH), _MOST_PHRASES):
        if match[1]:
            rest = page.original[match.end() : match.end() + len(page.after(match.end()))]
            name = names.opening_name(rest.partition("  ")[0].removeprefix("the "))[0]
        else:
            name = names.name_in(
                page.original[match.start() - len(page.before(match.start())) : match.start()]
            )
        if name:
            yield Spelling(name, page.line_at(match.start()), "thanks")


def _heading(lines: dict[int, str], customers: set[str]) -> Iterator[Spelling]:
    """The names above the first price. The top one is the first that is not the customer's."""
    source: Origin = "top"
    for index, (number, line) in enumerate(islice(lines.items(), _HEADING_LINES)):
        is_priced = _PRICE.search(line) is not None
        is_other = is_priced or _OTHER_LABEL.match(line) or _JOURNEY.search(line)
        cells = [] if is_other else re.split(r"  +|\|", line if index else _DATE_FOLLOWS.sub("", line))
        found = [None if index else _in_note(line), *map(names.first_name, cells)]
        for name in dict.fromkeys(filter(None, found)):
            yield Spelling(name, number, source if index < _TOP_LINES else "heading")
            source = source if names.name_key(name) in customers else "heading"
        if is_priced:
            return


def _in_note(line: str) -> str | None:
    """ "Dinner at Wren Grill, 75.00", or a name and then only general words: "Crumb & Co breakfast 9.50"."""
    place = _AT_PLACE.search(line)
    if place and not names.telling_words(re.sub(r"\S*[0-9]\S*", "", line[: place.start()])):
        return names.opening_name(line[place.end() :])[0]
    if not _PRICE.search(line) or _ONE_PRICED_WORD.fullmatch(line):
        return None
    name, rest = names.opening_name(re.split(r"[:(]", names.CELL_END.split(line.strip(" *#|"))[0])[0])
    return None if rest.startswith("of ") or names.telling_words(re.split(r"\S*[0-9]", rest)[0]) else name


def _senders(lines: dict[int, str], is_mail: bool) -> Iterator[Spelling]:
    """Of an e-mail and of those forwarded in it. A ticket's "From:" has no address or subject."""
    for number, line in lines.items():
        header = _HEADER.match(line)
        if header and header[1].lower() in ("from", "von") and (is_mail or "@" in line):
            sender = re.split(r"<|\[| via | \(", line[header.end() :])[0].strip(' "*')
            if name := names.name_in(names.pattern(r"(?i)(?:[ -]+{mailboxes})+$").sub("", sender), True):
                yield Spelling(name, number, "sender")


def _elsewhere(lines: dict[int, str], has_domains: bool) -> Iterator[Spelling]:
    """A footer or a signature: a name that shows itself by its trade, legal form, fame or web address."""
    footer = list(lines)[-FOOTER_LINES:]
    for number, line in lines.items():
        lower = lowered(line)
        words = set(find_words(lower.replace(".", "") + " " + lower))
        if mark := _COPYRIGHT.search(line):
            rest = line[mark.end() :]
            holder = names.company(rest) or names.opening_name(rest)[0]
            yield from [Spelling(holder, number, "copyright")] if holder else ()
        if words & names.key_words("brands") and (
            brand := names.pattern(r"(?<![\w.]){brands}(?![\w-])").search(lower)
        ):
            yield Spelling(line[brand.start() : brand.end()], number, "brand")
        may_name = has_domains or words & names.key_words("trades", "legal") or not lower.isascii()
        if (may_name or number in footer) and not _PRICE.search(line):
            first, *cells = names.CELL_END.split(line.removeprefix("For "))
            found = [names.company(first) or names.name_in(first) or names.opening_name(first)[0]]
            yield from (
                Spelling(name, number, "line") for name in [*found, *map(names.company, cells)] if name
            )


def _domains(lines: dict[int, str]) -> Iterator[Spelling]:
    """The names in web and e-mail addresses, but for those of people."""
    for number, line in lines.items():
        if re.search(r"\.[A-Za-z]{2}", line) and not line.lower().startswith(("to:", "cc:")):
            for match in _DOMAIN.finditer(lowered(line)):
                if re.split(r"[._]", match["box"] or "")[0] not in names.listed("given_names"):
                    yield Spelling(re.sub(".*[0-9]{3}", "", match["stem"]).capitalize(), number, "web")

"""What speaks for a name being the seller's, and what against. Without points enough there is none."""

import re
import sys
from functools import cache

from auditcore.receipts.merchant import names
from auditcore.receipts.merchant.candidates import (
    FOOTER_LINES,
    Candidate,
    Spelling,
    candidates_in,
    labelled,
    thanked,
)
from auditcore.receipts.merchant.names import listed
from auditcore.receipts.page import Page, find_words, lowered
from auditcore.receipts.scoring import Weighed, Witness, ranked, shown

_LEAST = 2  # points
_MOST_SHOWN = 6
_ADDRESS_FOLLOWS = re.compile(r"\.? ?[-–,|·•]|\.? .*[0-9]{5}")
_CONTACT = re.compile(
    r"\b(?:tel|phone|ph|telefon\w*|fax|vat|gst\w*|abn|ust|uid|siret|cif|nif|nip|cnpj|iva|kvk|btw|cvr|org|reg"
    r"|registered|hrb|www|dic|nif|ruc|rut|rfc|ein|mwst|mva|tva)\b|[tf]: ?[+(0-9]|\+[0-9]{2}"
)


def _is_in_domain(c: Candidate) -> bool:
    whole = "".join(find_words(lowered(c.name)))
    words = [word for word in names.telling_words(c.name)[:2] if len(word) > 3]
    return any(
        c.key == stem or any(word in stem for word in words) or (len(stem) > 3 and stem in whole)
        for stem in c.domains
    )


def _near(c: Candidate, count: int, found: list[Spelling] | None = None) -> list[str]:
    """The rest of each line that has the name, and the lines below."""
    starts = (
        [each for each in c.found if each.source in ("top", "heading", "line", "label")]
        if found is None
        else found
    )
    return [c.lines.get(each.line + n, "").split(each.name)[-1] for each in starts for n in range(count + 1)]


def _has_contact(c: Candidate) -> bool:
    return any(_CONTACT.search(lowered(line)) for line in _near(c, 3))


def _has_address(c: Candidate) -> bool:
    return any(map(names.is_address, _near(c, 1)))


def _may_be_addressee(c: Candidate) -> bool:
    """An invoice is a letter: it opens with whom it is for, and gives its sender's particulars lower down."""
    if not all(each.source in ("top", "heading", "line") for each in c.found) or names.has_trade(c.name):
        return False
    lower = [r for r in c.rivals.values() if r.found[0].line > c.found[0].line + 1 and not r.is_customer]
    is_outdone = any(
        _is_in_footer(r) or (_is_business(r) and (_has_contact(r) or _has_address(r))) for r in lower
    )
    return c.stands("top") and is_outdone and not _has_contact(c) and not _is_in_domain(c)


def _is_in_footer(c: Candidate) -> bool:
    lines = [each for each in c.found if each.source == "line"]
    lines = (
        lines if _is_business(c) else [each for each in lines if each.line in list(c.lines)[-FOOTER_LINES:]]
    )
    return any(_ADDRESS_FOLLOWS.match(rest) and names.is_address(rest) for rest in _near(c, 0, lines))


def _is_phrase(c: Candidate) -> bool:
    first, *_, last = [*c.name.split()[:1], *c.name.split()]
    return first != last and first.istitle() and last.islower() and not _is_business(c)


def _is_business(c: Candidate) -> bool:
    return c.is_spelled(names.has_trade) or c.is_spelled(names.has_legal_form) or _is_in_domain(c)


def _is_only_mentioned(c: Candidate) -> bool:
    return all(each.source == "line" for each in c.found) and not _is_business(c) and not _is_in_footer(c)


WITNESSES: list[Witness[Candidate]] = [
    Witness("labelled as the seller", 12, lambda c: c.stands("label")),
    Witness("the receipt thanks or greets in this name", 7, lambda c: c.stands("thanks")),
    Witness("the e-mail's sender", 7, lambda c: c.stands("sender")),
    Witness("the first name on the receipt", 5, lambda c: c.stands("top")),
    Witness("it holds the copyright", 4, lambda c: c.stands("copyright")),
    Witness("a web or e-mail address has it", 4, _is_in_domain),
    Witness("a well-known seller", 3, lambda c: c.stands("brand")),
    Witness("it names a trade, such as a hotel", 3, lambda c: c.is_spelled(names.has_trade)),
    Witness("it has a legal form", 3, lambda c: c.is_spelled(names.has_legal_form)),
    Witness("a footer gives it with its address", 2, _is_in_footer),
    Witness("a phone or tax number follows", 2, _has_contact),
    Witness("in the heading", 1, lambda c: c.stands("heading") and not c.stands("top")),
    Witness("an address follows", 1, _has_address),
    Witness("printed more than once", 1, lambda c: len({each.line for each in c.found}) > 1),
    Witness("only in a web or e-mail address", -2, lambda c: c.found[0].source == "web"),
    Witness("may be the addressee: a seller's particulars follow", -4, _may_be_addressee),
    Witness("written like a phrase", -3, _is_phrase),
    Witness("nothing marks it as a business", -4, _is_only_mentioned),
    Witness("a person's name", -6, lambda c: names.is_person(c.name) and not c.stands("label")),
    Witness("a bank or a payment service", -8, lambda c: names.has_word(lowered(c.name), "intermediaries")),
    Witness("in the customer's name or address", -8, lambda c: c.is_customer),
]


def read_merchant(page: Page) -> tuple[str | None, int | None]:
    """The seller's name and its line; None where the text names only a kind of expense."""
    if found := _undisputed(page):
        return found
    for best in ranked(candidates_in(page), WITNESSES)[:1]:
        if best.points >= _LEAST:
            return sys.intern(best.candidate.name), best.candidate.found[0].line
    return None, None


def explain_merchant(page: Page) -> list[Weighed]:
    scores = ranked(candidates_in(page), WITNESSES)[:_MOST_SHOWN]
    return [
        shown(s, s.candidate.name, s.candidate.found[0].line, is_chosen=s is scores[0] and s.points >= _LEAST)
        for s in scores
    ]


def _undisputed(page: Page) -> tuple[str | None, int | None] | None:
    """Nothing to weigh: one name is labelled, a slip opens with its only one, or no word could be one."""
    is_plain = page.text.isascii() and page.words.isdisjoint(_other_parties())
    labels = list(labelled(page)) if not is_plain or ": " in page.text else ()
    if labels:
        return (labels[0].name, labels[0].line) if len(labels) == 1 and "@" not in page.text else None
    if not is_plain:
        return None
    first, _, rest = page.original[:100].partition("\n")
    if not (name := names.plain_name(first)):
        return (None, None) if page.words <= names.untelling() else None
    is_shop = rest[:1].isdigit() or names.has_trade(name) or not names.may_have(page, "trades", "brands")
    return (name, 1) if is_shop and not any(thanked(page)) else None


@cache
def _other_parties() -> frozenset[str]:
    words = listed("legal") | names.key_words("sellers", "on_behalf") | {"www", "com", "subject", "copyright"}
    return words - {"as", "co", "paid", "pay", "from", "name", "business"}

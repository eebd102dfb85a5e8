"""What an e-mail says of an approval, and who says it."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from typing import Literal, NamedTuple

from auditcore import vocabulary
from auditcore.model.claims import Claim
from auditcore.model.receipts import Attachment
from auditcore.text import fold
from auditcore.text.money import read_amount

_WORDS = vocabulary.load("checks")["mail"]
_SENDER = re.compile(r"(?im)^[> *]*(?:from|von): *(.{1,120})$|^[> ]*On .{5,60}[\d,M] (.{2,90}?) wrote:")
_HEADER = re.compile(r"[> ]*(?:to|cc|bcc|subject|date|sent):", re.IGNORECASE)
_SENTENCE = re.compile(r"(?:[^.!?]|\.(?=\d))+[.!?]*")
_CURRENCY = r"[$€£₹]|\b(?:USD|EUR|GBP|CAD|AUD|CHF|INR|(?i:euros?|dollars?|pounds?))\b"
_AMOUNT = re.compile(rf"(?:{_CURRENCY}) ?(\d[\d.,]*\d)|(?<![\d.,])(\d[\d.,]{{0,12}}\d) ?(?:{_CURRENCY})")
_LONGEST = 20_000  # characters of a thread that are read
_FIRMS = frozenset(_WORDS["firms"])

Remark = Literal["hedges", "gives", "proviso", "withholds", "refuses", "payment"]


class Reply(NamedTuple):
    sender: str
    is_given: bool
    line: int
    amounts: tuple[Decimal, ...]  # that the sender names
    is_automatic: bool = False  # from a firm's or a workflow's address


def approval_in(file: Attachment, claim: Claim) -> Reply | None:
    """The latest word of someone other than the claimant or the merchant, also in a forwarded thread."""
    if not is_mail(file) or file.receipt.subtotal or file.receipt.tax:
        return None
    for sender, first, lines in _messages(file.text):
        if _is_claimants(sender, claim):
            continue
        is_firm = _is_firms(sender, claim)
        for number, line in enumerate(lines, first):
            for sentence in () if _HEADER.match(line) else _SENTENCE.findall(line):
                if says("payment", sentence) or (is_firm and "request" not in sentence.lower()):
                    continue
                is_given = _gives(sentence)
                if is_given or says("refuses", sentence):
                    name = sender.partition("<")[0].strip(' "') or sender.strip("<>")
                    return Reply(name, is_given, number, amounts_in(" ".join(lines)), is_firm)
    return None


def says(remark: Remark, text: str) -> re.Match[str] | None:
    return _pattern(remark).search(text)


@cache
def _pattern(remark: Remark) -> re.Pattern[str]:
    """On first use: these are slow to compile, and many packets hold no e-mail."""
    return re.compile(rf"(?<!\w)(?:{'|'.join(_WORDS[remark])})(?!\w)", re.IGNORECASE)


def amounts_in(text: str) -> tuple[Decimal, ...]:
    figures = (read_amount("".join(each)) for each in _AMOUNT.findall(text[:_LONGEST]))
    return tuple(each[0] for each in figures if each)


def _is_firms(sender: str, claim: Claim) -> bool:
    """By the address where there is one: a person's name may be followed by their team's."""
    mailbox = sender.rpartition("<")[2].partition("@")[0]
    is_shared = not _FIRMS.isdisjoint(fold(mailbox).split())
    return is_shared or bool(claim.merchant and fold(claim.merchant) in fold(sender))


def _gives(sentence: str) -> bool:
    """After a plain "Approved," only a proviso takes it back."""
    found = says("gives", sentence)
    if not found or "?" in sentence or says("hedges", sentence) or says("proviso", sentence):
        return False
    return not says("withholds" if found.start() else "refuses", sentence)


def is_sent_by(file: Attachment, claim: Claim) -> bool:
    return is_mail(file) and all(_is_claimants(sender, claim) for sender, _, _ in _messages(file.text))


def is_named(text: str, person: str) -> bool:
    """The person's name, in any order, and also with an initial for the first name."""
    own = fold(person).split()
    named = [word for word in fold(text).split() if word not in ("approved", "by", "yes")]
    if not own or not named:
        return False
    if set(own) <= set(named[: len(own) + 1]):
        return True
    whole = [word for word in named if len(word) > 1]
    initials = {word[0] for word in own}
    return bool(whole) and set(whole) <= set(own) and all(word[0] in initials for word in named)


def is_mail(file: Attachment) -> bool:
    """Also one that was printed or pasted. A taxi's "From:" has neither an address nor a subject."""
    head = file.text[:400]
    return "From:" in head and ("@" in head or "Subject:" in head)


def _is_claimants(sender: str, claim: Claim) -> bool:
    name, _, address = sender.partition("<")
    if claim.email and claim.email.lower() in sender.lower():
        return True
    return any(is_named(each.partition("@")[0], claim.employee) for each in (name, address))


def _messages(text: str) -> Iterator[tuple[str, int, list[str]]]:
    """Each message of a thread, with its sender and the number of its first line."""
    starts = list(_SENDER.finditer(text[:_LONGEST]))
    for found, end in zip(starts, [*(each.start() for each in starts[1:]), _LONGEST], strict=False):
        yield found[1] or found[2], text.count("\n", 0, found.end()) + 1, text[found.end() : end].split("\n")

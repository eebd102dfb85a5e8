"""Loose messages that may approve a claim. Whether one does is for the checks to say."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from auditcore.model.claims import Claim
from auditcore.model.receipts import Attachment
from auditcore.packet.clues import clue
from auditcore.packet.merchants import is_named_in, telling_words
from auditcore.packet.people import People, name_words
from auditcore.text import fold_text

_HEADER = re.compile(r"^(?:from|von|de|van|da|fran|från|fra) ?:", re.IGNORECASE | re.MULTILINE)
_SUBJECT = re.compile(r"^Subject: (.*)", re.MULTILINE)
_REPLY = re.compile(r"(?:re|aw|sv|antw|rv|odp) ?:", re.IGNORECASE)
_POSSESSIVE = re.compile(r"['’]s\b")
_TOP = 400  # characters
_FIGURE = re.compile(r"\d(?:(?:[\d.,'’]|\s(?=\d{3}\b))*\d)?")
_DECIMALS = re.compile(r"[.,]\d\d$")


def is_approval(file: Attachment) -> bool:
    """A reply or a note about approving, and not a till's slip with APPROVED on it."""
    facts, top = file.receipt, file.text[:_TOP]
    is_message = file.source == "mail" or _HEADER.search(top)
    if facts.total and facts.subtotal:
        return False
    if facts.total and not is_message and not (len(top) < _TOP / 2 or _is_titled(top.partition("\n")[0])):
        return False
    text, subject = fold_text(file.text), "".join(_SUBJECT.findall(top)[:1])
    is_reply = _REPLY.match(subject) and not (facts.total and clue("bill").search(text))
    speaks_of_approving = clue("approval").search(text)
    if not (is_reply or speaks_of_approving):
        return False
    tills = len(set(clue("till").findall(text))) + bool(facts.tax) + bool(facts.number)
    if is_message:
        is_plainly_one = _is_titled(subject) or (is_reply and speaks_of_approving)
        return tills < (4 if is_plainly_one else 2 if facts.total else 3)
    return tills == 0 and not (facts.total and facts.date and not _is_titled(top.partition("\n")[0]))


def _is_titled(title: str) -> bool:
    return bool(clue("approval").search(fold_text(title)))


def approvals_of(
    claims: Sequence[Claim], files: Iterable[Attachment], people: People
) -> dict[int, tuple[str, ...]]:
    """A message goes to its claimant's claims whose amount or merchant it names, else to the likest one."""
    by_name = defaultdict(list)
    for at, claim in enumerate(claims):
        by_name[people.named(claim.employee)].append(at)
    found: dict[int, tuple[str, ...]] = {}
    for file in files:
        text = fold_text(_POSSESSIVE.sub("", f"{file.name.rpartition('/')[2]} {file.text}"))
        figures = {re.sub(r"\D", "", _DECIMALS.sub("", figure)) for figure in _FIGURE.findall(file.text)}
        claimants = {people.owner(file.name), ""} | people.among(name_words(text))
        scores = {at: _score(claims[at], text, figures) for name in claimants for at in by_name.get(name, ())}
        best = max(scores.values(), default=0)
        for at in sorted(scores):
            if scores[at] >= 100 or scores[at] == best > 0:
                found[at] = (*found.get(at, ()), file.name)
    return found


def _score(claim: Claim, text: str, figures: set[str]) -> int:
    """From 100, the message names the purchase; below that it only shares words with it."""
    said = set(text.split())
    about = {word for word in telling_words(f"{claim.merchant} {claim.description}") if len(word) > 3}
    shared = len(about & said) + 2 * len(set(fold_text(claim.category).split()) & said)
    # An amount is often rounded when leave is asked, and a small one may be a date or an hour.
    has_amount = (
        claim.amount and claim.amount > 60 and figures & {str(int(claim.amount)), str(round(claim.amount))}
    )
    return shared + 100 * bool(has_amount or is_named_in(claim.merchant, text))

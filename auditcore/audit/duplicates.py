"""Which claims are one purchase, and which of them stands.

Only claims that share a signature can be related, so the work stays linear in the size of the packet.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from decimal import Decimal
from itertools import compress, product
from typing import NamedTuple

from auditcore.audit.journeys import differ
from auditcore.model.receipts import Attachment
from auditcore.packet import same_shop
from auditcore.rules import Case
from auditcore.text import fold, fold_text, person_key
from auditcore.text.money import ZERO

Cases = Mapping[int, Case]  # by position; claims paid earlier have negative ones

_SAYS_DUPLICATE = re.compile(
    r"(?:(?P<denial>\b(?:not|no|never|isn['’]?t)\b)(?: \w+){0,2} "
    r"|(?P<hedge>\b(?:possibl[ey]|potential|may|maybe|might|likely|suspected)\b)(?: \w+){0,2} )?"
    r"\b(?:dup(?:e|licates?|licated)?|re-?submi(?:ssion|tted|tting|t)|(?P<copy>copy)(?= of)"
    r"|same (?:receipt|purchase|expense|claim|charge|bill|invoice)"
    r"|(?:already|also|previously) (?:claimed|submitted))\b"
    r"(?: (?:copy|entry|claim|submission|receipt|upload|scan|charge|expense))?[ :(,.-]{1,3}"
    r"(?P<link>(?:of|as|in|on|under|see|with|to|same as) )?"
    r"(?:the )?(?:(?:claim|receipt|expense|line|row|id|no\.?)[ :]{1,2}){0,2}#?"
    r"(?P<id>(?=[\w/-]{0,20}\d)[\w/-]{1,40})(?P<query>\?)?",
    re.IGNORECASE,
)
_MAY_SAY_SO = re.compile("dup|ubmi|same |claimed|copy of")
_STAMP = re.compile(
    r"^.{0,30}\b(?:duplicate|copy|reprint(?:ed)?|resubmitted)\b.{0,40}$", re.IGNORECASE | re.MULTILINE
)
_SERIAL = re.compile(r"[a-z]{0,4}[-_]?0{0,4}\d{1,3}")  # R002: a row's label, too short for a till's number
_MOST_JOURNEYS = 20
_MASKS = tuple(product((False, True), repeat=3))


class Standing(NamedTuple):
    """How a claim stands among those that resemble it."""

    duplicate_of: int | None = None
    why: str = ""
    shared: bool = False  # one of several parts of a receipt
    taken: Decimal = ZERO  # of that receipt, by the parts before it
    gave_way_to: int | None = None  # the duplicate that stands since the reviewer rejected this one


ALONE = Standing()


def claim_id(text: str) -> str:
    """An id as it compares after a spreadsheet has saved it again: `007` may have become `7`."""
    return (text.lstrip("0") or "0") if text.isdigit() else text.casefold()


def signatures(case: Case, own_packet: bool = True) -> tuple[int, ...]:
    """Hashes that related claims have in common. A chance collision costs time, never a wrong result."""
    claim = case.claim
    employee, merchant = person_key(claim.employee), fold(claim.merchant)
    found = [hash((employee, merchant, _date(case))), hash((employee, merchant, claim.amount, "amount"))]
    if own_packet:  # ids recur between packets and prove nothing
        found += [hash(named) for named, _ in _named_ids(case)]
        if claim.has_own_id:
            found.append(hash(claim_id(claim.receipt_id)))
    for file in case.attachments:
        facts = file.receipt
        found.append(hash((file.name,)))
        if facts.date and facts.date != claim.date:
            found.append(hash((employee, merchant, facts.date)))
        if facts.total is None:
            if file.is_unread:
                found.append(hash(file.digest))
        elif facts.number:
            found.append(hash((facts.number.casefold(), facts.date or fold(facts.merchant or ""))))
        elif facts.date:
            found.append(hash((facts.date, facts.total.amount, fold(facts.merchant or ""))))
    return tuple(found)


def standings(
    cases: Cases, usable: Callable[[int], bool], giving_way: Collection[int], paid: Collection[int]
) -> dict[int, Standing]:
    """The standing of each claim in a family that is not ALONE."""
    purchases, found = _Groups(), dict[int, Standing]()
    receipt_of = _by_receipt(cases, purchases, found)
    _by_fields(cases, purchases, receipt_of)
    _by_statement(cases, purchases)
    for members in purchases.groups():
        members.sort(key=lambda at: (at >= 0 and not usable(at), at))
        if any(at in paid for at in members):  # sorting the rows anew must not pay the other one
            members.sort(key=lambda at: at >= 0 and at not in paid and at not in giving_way)
        members.sort(key=lambda at: (at >= 0, -cases[at].corrections.stands))
        first = next((n for n, at in enumerate(members) if at not in giving_way), len(members) - 1)
        original = members[first]
        for at in members[:first]:
            found[at] = found.get(at, ALONE)._replace(gave_way_to=original)
        for at in members[first + 1 :]:
            if at >= 0 and not cases[at].corrections.separate:
                found[at] = Standing(original, purchases.why[at])
    return found


def receipts_differ(one: Case, other: Case) -> bool:
    return any(
        a is not None and b is not None and a != b for a, b in zip(_sale(one), _sale(other), strict=True)
    )


class _Groups:
    """Union-find over positions, which remembers why each one joined."""

    def __init__(self) -> None:
        self._parent: dict[int, int] = {}
        self.why: dict[int, str] = {}

    def root(self, at: int) -> int:
        parent = self._parent
        while (above := parent.get(at, at)) != at:
            parent[at] = parent[above]
            at = above
        return at

    def join(self, one: int, other: int, why: str = "") -> None:
        if one != other:
            first, second = sorted((self.root(one), self.root(other)))
            self._parent[first] = self._parent[second] = first
            self.why.setdefault(one, why)
            self.why.setdefault(other, why)

    def groups(self) -> list[list[int]]:
        members = defaultdict(list)
        for at in sorted(self._parent):
            members[self.root(at)].append(at)
        return list(members.values())


def _by_receipt(cases: Cases, purchases: _Groups, found: dict[int, Standing]) -> dict[int, int]:
    """Sort the claims on each receipt into parts and duplicates. Returns each part's receipt."""
    sharing, first = _Groups(), dict[Hashable, int]()
    for at, case in cases.items():
        for identity, why in _identities(case):
            if _other_shops(cases[first.setdefault(identity, at)], case):  # two tills reach one number
                identity = identity, fold(case.receipts[0].receipt.merchant or "")
            sharing.join(first.setdefault(identity, at), at, why)
    receipt_of: dict[int, int] = {}
    for members in sharing.groups():
        parts, repeats = _parts(cases, members)
        for at, part in repeats.items():
            purchases.join(part, at, sharing.why[at])
        if len(parts) < 2:
            continue
        receipt_of |= dict.fromkeys(parts, members[0])
        for at in members:  # a repeat that comes to stand takes the place of its part
            if (taken := parts.get(repeats.get(at, at))) is not None:
                found[at] = Standing(shared=True, taken=ZERO if cases[at].corrections.separate else taken)
    return receipt_of


def _parts(cases: Cases, members: list[int]) -> tuple[dict[int, Decimal], dict[int, int]]:
    """The parts of one receipt, each with what those before it take; and the claims that repeat a part."""
    total = max(cases[at].total or ZERO for at in members)
    parts, repeats, by_amount, taken = dict[int, Decimal](), dict[int, int](), dict[Hashable, int](), ZERO
    for at in members:
        case = cases[at]
        amount = case.claim.amount or ZERO
        # On a month's mileage log, only a repeat of the same day is one purchase.
        key = amount if total or not _is_on_a_log(case) else (amount, case.claim.date)
        if case.receipts and (case.total is None) != (cases[members[0]].total is None) and total:
            repeats[at] = members[0]  # claimed once in its own currency, and once in another
        elif key in by_amount and taken + amount > total:
            repeats[at] = by_amount[key]
        else:
            by_amount.setdefault(key, at)
            if total:
                parts[at], taken = taken, taken + amount
    return parts, repeats


def _other_shops(one: Case, other: Case) -> bool:
    if one is other or len(one.receipts) != 1 or len(other.receipts) != 1:
        return False
    first, second = one.receipts[0].receipt.merchant, other.receipts[0].receipt.merchant
    return bool(first and second and first != second and not same_shop(first, second))


def _is_on_a_log(case: Case) -> bool:
    return any(file.text.strip() and file.receipt.total is None for file in case.attachments)


def _identities(case: Case) -> Iterator[tuple[Hashable, str]]:
    unread = [f for f in case.attachments if f.receipt.problem and f.receipt.problem.kind != "invalid"]
    for file in case.receipts or unread:
        facts = file.receipt
        yield file.name, "the same attachment file"
        if facts.total is None:
            if facts.problem and facts.problem.kind != "no amount" and not file.text.strip():
                yield ("bytes", file.digest), "a copy of the same file"
        elif facts.number:
            sale = (facts.number.casefold(), facts.total.amount, facts.date or fold(facts.merchant or ""))
            yield sale, f"the same receipt, number {facts.number}"
        elif facts.date:
            yield ("text", _without_stamps(file)), f"the same receipt, dated {facts.date}"


def _without_stamps(file: Attachment) -> str:
    facts, text = file.receipt, fold_text(_STAMP.sub("", file.text))
    return f"{facts.total and facts.total.amount} {facts.date} {facts.time} {text}"


def _by_fields(cases: Cases, purchases: _Groups, receipt_of: Mapping[int, int]) -> None:
    """Join claims with equal fields whose receipts do not tell them apart.

    Each original is filed under every choice of the facts that its receipt shows, so that finding one
    that agrees on the facts both show takes eight look-ups, however many claims there are.
    """
    for members in _with_equal_fields(cases):
        claim = cases[members[0]].claim
        why = f"the same employee, date, {'merchant' if claim.merchant else 'description'} and amount"
        originals: dict[Hashable, int] = {}
        masks: set[tuple[bool, ...]] = set()
        # The fullest receipts first: a row without one must not tie two different sales together.
        for at in sorted(members, key=lambda at: _sale(cases[at]).count(None)):
            sale = _sale(cases[at])
            shown = tuple(fact is not None for fact in sale)
            matches = (originals.get((mask, _only(sale, mask))) for mask in masks)
            original = min((match for match in matches if match is not None), default=None)
            if original is None:
                masks.add(shown)
                for mask in _MASKS:
                    originals.setdefault((shown, _only(sale, mask)), at)
            elif at not in receipt_of or receipt_of[at] != receipt_of.get(original):
                purchases.join(original, at, why)


def _with_equal_fields(cases: Cases) -> Iterator[list[int]]:
    alike = defaultdict(list)
    for at, case in sorted(cases.items()):
        claim = case.claim
        if claim.amount is not None and (date := _date(case)):
            who, what = person_key(claim.employee), fold(claim.merchant or case.purpose or claim.category)
            alike[who, date, what, claim.amount, case.foreign and claim.currency].append(at)
    return (members for group in alike.values() for members in _by_journey(cases, group) if len(members) > 1)


def _by_journey(cases: Cases, members: list[int]) -> list[list[int]]:
    journeys: list[list[int]] = []
    for at in members:
        # Nobody makes more trips at one fare in a day, and the bound keeps a file of such rows linear.
        same = (each for each in journeys[-_MOST_JOURNEYS:] if not differ(cases[each[0]], cases[at]))
        if (journey := next(same, None)) is None:
            journeys.append(journey := [])
        journey.append(at)
    return journeys


def _only(sale: tuple[object, ...], mask: tuple[bool, ...]) -> tuple[object, ...]:
    kept = dict(compress(enumerate(sale), mask))
    return kept.get(0), kept.get(1), kept.get(2)


def _by_statement(cases: Cases, purchases: _Groups) -> None:
    for at, other, sure in statements(cases):
        one, named = cases[at], cases[other]
        if (sure or one.claim.amount == named.claim.amount) and not receipts_differ(one, named):
            purchases.join(other, at, f"{one.claim.receipt_id} says that it repeats the other")


def statements(cases: Cases) -> Iterator[tuple[int, int, bool]]:
    """Each claim that says it repeats another, that other, and whether it says so without doubt."""
    by_id = None
    for at, case in cases.items():
        for named, sure in _named_ids(case) if at >= 0 else ():
            if by_id is None:  # ids recur between packets, so only this one's count
                own = sorted((n for n in cases if n >= 0 and cases[n].claim.has_own_id), reverse=True)
                by_id = {claim_id(cases[n].claim.receipt_id): n for n in own}
            if by_id.get(named, at) != at:
                yield at, by_id[named], sure


def _named_ids(case: Case) -> list[tuple[str, bool]]:
    texts = [case.claim.description, case.claim.notes]
    texts += [file.text for file in case.attachments if "uplicate" in file.text or "UPLICATE" in file.text]
    return [
        (claim_id(found["id"]), not (found["hedge"] or found["copy"] or found["query"]))
        for text in texts
        if text and _MAY_SAY_SO.search(text.lower())
        for found in _SAYS_DUPLICATE.finditer(text)
        # "DUPLICATE RECEIPT 1002" and "duplicate 2 keys" name no claim.
        if not found["denial"] and (found["link"] or not found["id"].isdigit())
    ]


def _date(case: Case) -> object:
    return case.claim.date or (case.receipts[0].receipt.date if case.receipts else None)


def _sale(case: Case) -> tuple[object, object, object]:
    """The number, date and time on the claim's receipt."""
    if not case.receipts:
        return None, None, None
    facts = case.receipts[0].receipt
    time = facts.time and (facts.time.hour, facts.time.minute)
    number = facts.number and facts.number.casefold()
    if number and number == case.claim.receipt_id.casefold() and _SERIAL.fullmatch(number):
        number = None  # a note headed with its claim's own id tells nothing of the sale
    return number, facts.date, time

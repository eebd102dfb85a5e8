"""How well one receipt fits one claim, by amount, date, merchant and whose it is."""

import contextlib
import datetime
import re
from decimal import Decimal
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from auditcore.model.claims import Claim
from auditcore.model.receipts import Attachment, Receipt
from auditcore.packet.clues import clue
from auditcore.packet.exchange import Exchange, same_currency
from auditcore.packet.merchants import is_alike, is_named_in, telling_words
from auditcore.packet.people import name_words
from auditcore.packet.reference import rough_rate
from auditcore.receipts import priced_lines
from auditcore.text import fold_text
from auditcore.text.dates import find_dates, month_number

# What the amounts say. From ACCOUNTED_FOR up they agree, and the lesser ways need date and merchant both.
SAME, CONVERTED, ACCOUNTED_FOR, MISTYPED = 4, 3, 2, 1
_AMOUNTS = {
    SAME: "same amount",
    CONVERTED: "same amount once converted",
    ACCOUNTED_FOR: "an amount that the receipt accounts for",
    MISTYPED: "nearly the same amount",
}
RATE_SPREAD, _WIDEST_SPREAD = Decimal("0.06"), Decimal("0.25")
_MOST_LINES = 30  # priced lines that are tried in pairs
_LEAST_TEXT = 60  # characters; a picture with more, and without money, is no receipt
_DATE_IN_NAME = re.compile(r"(?<!\d)20\d\d([-_.]?)[01]\d\1[0-3]\d(?!\d)")
_DAY_AND_MONTH = re.compile(r"\b(?=(\d\d?)(?:st|nd|rd|th)? ?([a-z]{3,9})\b|([a-z]{3,9}) (\d\d?)\b)")
_PROPER_NOUN = re.compile(r"(?<= )[A-Z][^\W\d_]{3,}")
_PERCENT = re.compile(r"(\d\d?) ?%")
_CENT = Decimal("0.01")


class Loose:
    """A receipt that no claim names."""

    def __init__(self, file: Attachment, owner: str) -> None:
        facts = file.receipt
        self.file, self.name, self.owner = file, file.name, owner
        self.total = facts.total.amount if facts.total else None
        self.totals = {figure.amount for figure in (facts.total, *facts.other_totals) if figure}
        self.dates = {date for date in (facts.date, *facts.other_dates) if date}
        stem = file.name.rpartition("/")[2].lower()
        self.dates.update(date for each in find_dates(stem) for date in each.readings if date)
        if found := _DATE_IN_NAME.search(stem):  # a camera's
            with contextlib.suppress(ValueError):
                self.dates.add(datetime.date.fromisoformat(re.sub(r"\D", "", found[0])))

    @cached_property
    def words(self) -> str:
        return fold_text(f"{self.name.rpartition('/')[2].rpartition('.')[0]} {self.file.text}")

    @cached_property
    def is_a_list(self) -> bool:
        """A statement or a printed claim shows a purchase's amount, date and merchant, and is no receipt."""
        titles = (fold_text(line) for line in self.file.text[:200].splitlines()[:4] if len(line.split()) < 7)
        return "statement" in self.file.receipt.document or any(map(clue("claim_form").search, titles))

    @cached_property
    def days(self) -> set[tuple[int | None, int]]:
        """Months and days without a year, as on a ticket: "Fri 20 Mar"."""
        found = _DAY_AND_MONTH.findall(self.words)
        return {(month_number(after or before), int(first or last)) for first, after, before, last in found}

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(name_words.__wrapped__(self.words))


class Fit(NamedTuple):
    receipt: Loose
    amount: int  # SAME and so on; 0 where they differ
    date: int  # 3 its date, 2 another that it shows, 1 a day off
    merchant: int  # 3 named in it, or the claim gives its number; 2 alike
    whose: int  # 2 in the claimant's folder, 1 bears their name, -1 in someone else's folder

    @property
    def agreement(self) -> int:
        return self.date + self.merchant + self.whose

    @property
    def is_sure(self) -> bool:
        if self.whose < 0 or not (self.date or self.merchant) or self.receipt.is_a_list:
            return False
        if self.amount == SAME:
            return self.agreement > 1
        is_own_days = self.amount == CONVERTED and self.date > 1 and self.whose > 0
        return is_own_days or (self.amount >= ACCOUNTED_FOR and bool(self.date and self.merchant))

    @property
    def is_likely(self) -> bool:
        facts = self.receipt.file.receipt
        agreeing = bool(self.amount) + bool(self.date) + bool(self.merchant)
        if agreeing > 1 and self.date + self.merchant > 1:
            return self.whose >= 0 or self.amount >= ACCOUNTED_FOR
        if self.amount == SAME:
            return self.whose >= 0
        is_unread = facts.total is None and self.receipt.file.is_unread
        may_be_one = agreeing or facts.other_totals or len(self.receipt.file.text) < _LEAST_TEXT
        return bool(is_unread and may_be_one and agreeing + self.whose > 0)

    @property
    def score(self) -> tuple[int, bool, int, bool]:
        """Of two files for one sale, a good receipt goes before a declined one or a card slip."""
        facts = self.receipt.file.receipt
        is_void = facts.problem is not None and facts.problem.kind == "invalid"
        return self.amount, not is_void, self.agreement, not facts.problem and facts.document == "receipt"

    @property
    def why(self) -> str:
        agreeing = (
            _AMOUNTS.get(self.amount, "another amount" if self.receipt.total else "no total was read"),
            ("", "a day apart", "same date", "same date")[self.date],
            ("", "", "a like merchant", "same merchant")[self.merchant],
            f"in {self.receipt.owner}'s folder" * bool(self.receipt.owner),
            "bears the claimant's name" * (self.whose == 1),
        )
        return ", ".join(filter(None, agreeing))


def fit(claim: Claim, claimant: str, receipt: Loose, exchange: Exchange) -> Fit:
    date, merchant = _date(claim.date, receipt), _merchant(claim, receipt)
    amount = SAME if claim.amount in receipt.totals or claim.converted in receipt.totals else 0
    if amount and not date and claim.date:
        date = 2 * ((claim.date.month, claim.date.day) in receipt.days)
    if amount and not merchant and not claim.merchant:
        merchant = 2 * _names_in_description(claim, receipt)
    if not amount and claim.amount and (date or merchant):
        amount = _other_amount(claim, claim.amount, receipt, exchange, bool(date and merchant))
    if receipt.owner and claimant:
        whose = 2 if receipt.owner == claimant else -1
    else:
        whose = int(bool(claimant) and receipt.names.issuperset(name_words(claimant)))
    return Fit(receipt, amount, date, merchant, whose)


def _merchant(claim: Claim, receipt: Loose) -> int:
    printed = receipt.file.receipt.merchant or ""
    number = receipt.file.receipt.number or ""
    cells = claim.attachment_cell, claim.description, claim.notes, *claim.others
    if len(number) > 3 and any(number in cell for cell in cells):
        return 3
    if not claim.merchant:
        said = fold_text(f"{claim.description} {claim.notes}").split()
        return 2 * any(word in said for word in telling_words(printed)[:2] if len(word) > 2)
    if not telling_words(claim.merchant):  # such as Taxi
        return 2 * (f" {fold_text(claim.merchant)} " in f" {receipt.words} ")
    return 3 if is_named_in(claim.merchant, receipt.words) else 2 * is_alike(claim.merchant, printed)


def _names_in_description(claim: Claim, receipt: Loose) -> bool:
    """The receipt has the brand of "Toner from Amazon", though it names another seller."""
    nouns = telling_words(" ".join(_PROPER_NOUN.findall(claim.description)))
    own = name_words(claim.employee)
    return any(
        f" {noun} " in f" {receipt.words} " for noun in nouns if noun not in own and not month_number(noun)
    )


def claim_currency(claim: Claim, exchange: Exchange) -> str | None:
    return claim.currency if exchange.is_foreign(claim.currency) else exchange.home


def rate_between(
    foreign: str, own: str | None, date: datetime.date | None, exchange: Exchange
) -> Decimal | None:
    """What a unit of `foreign` is in `own`: by the packet's rates, else by the reference rates."""
    known = exchange.rate(foreign, date) if own == exchange.home else None
    return known or (rough_rate(foreign, own, date) if own and date else None)


def days_around(date: datetime.date | None, offsets: range) -> dict[datetime.date, int]:
    is_real = date and datetime.MINYEAR < date.year < datetime.MAXYEAR
    return {date + datetime.timedelta(days): days for days in offsets} if date and is_real else {}


def _date(claimed: datetime.date | None, receipt: Loose) -> int:
    printed = receipt.file.receipt.date
    if claimed is None:
        return 0
    if claimed in receipt.dates:
        return 3 if claimed == printed else 2
    return int(printed is not None and abs((claimed - printed).days) == 1)


def _other_amount(claim: Claim, claimed: Decimal, receipt: Loose, exchange: Exchange, is_close: bool) -> int:
    currency = receipt.file.receipt.currency
    if receipt.total and currency and not same_currency(currency, own := claim_currency(claim, exchange)):
        rate = rate_between(currency, own, claim.date, exchange)
        spread = abs(claimed / (receipt.total * rate) - 1) if rate else _WIDEST_SPREAD
        if spread <= RATE_SPREAD or (is_close and spread <= _WIDEST_SPREAD):
            return CONVERTED if spread <= RATE_SPREAD else ACCOUNTED_FOR
    if is_close and (_stands_in(claimed, receipt.file.text) or _is_part_of(claimed, receipt)):
        return ACCOUNTED_FOR
    if is_close and receipt.total and _says_it_is_a_part(claim, claimed, receipt.total):
        return ACCOUNTED_FOR
    return MISTYPED if receipt.total and _is_mistyped(claimed, receipt.total) else 0


def _stands_in(amount: Decimal, text: str) -> bool:
    """With its decimals, since a bare 12 may be a table's number."""
    whole, cents = f"{abs(amount):,.2f}".split(".")
    figure = whole.replace(",", "[.,'’ ]?")
    return f"{whole[-1]}.{cents}" in text.replace(",", ".") and bool(
        re.search(rf"(?<![\d.,]){figure}[.,]{cents}(?![.,]?\d)", text)
    )


def _is_part_of(claimed: Decimal, receipt: Loose) -> bool:
    """What people claim of a bill: all but the tip or a line or two, or an equal share."""
    total, tip = receipt.total, receipt.file.receipt.tip
    if not total or claimed > total:
        return False
    if any(abs(total / people - claimed) < _CENT for people in range(2, 7)):
        return True
    lines = [line.amount for line in (tip, *priced_lines(receipt.file.text)[:_MOST_LINES]) if line]
    return any(total - sum(left) == claimed for size in (1, 2) for left in combinations(lines, size))


def _says_it_is_a_part(claim: Claim, claimed: Decimal, total: Decimal) -> bool:
    remarks = f"{claim.description} {claim.notes}"
    is_share = any(abs(total * int(each) / 100 - claimed) <= _CENT for each in _PERCENT.findall(remarks))
    return is_share or (claimed < total and bool(clue("part_claimed").search(fold_text(remarks))))


def _is_mistyped(claimed: Decimal, total: Decimal) -> bool:
    """Rounded, one figure wrong, two swapped, or the decimal point moved."""
    if claimed % 1 == 0 and abs(claimed - total) < 1:
        return True
    one, other = f"{claimed:.2f}", f"{total:.2f}"
    if len(one) != len(other):
        return one.replace(".", "").strip("0") == other.replace(".", "").strip("0")
    wrong = sum(a != b for a, b in zip(one, other, strict=True))
    return wrong == 1 or (wrong == 2 and sorted(one) == sorted(other))


def before_tip(facts: Receipt) -> Decimal | None:
    return facts.total.amount - facts.tip.amount if facts.total and facts.tip else None


def is_same_sale(one: Attachment, other: Attachment) -> bool:
    """Copies of a receipt, or a bill and its card slip."""
    a, b = one.receipt, other.receipt
    if one.digest == other.digest:
        return True
    if not (a.total and b.total) or (a.date and b.date and a.date != b.date):
        return False
    if a.total.amount == b.total.amount and a.document == b.document:
        is_one_shop = a.merchant == b.merchant or (bool(a.number) and None in (a.merchant, b.merchant))
        return a.number == b.number and a.time == b.time and is_one_shop
    is_one_bill = a.total.amount in (b.total.amount, before_tip(b)) or b.total.amount == before_tip(a)
    return is_one_bill and is_alike(a.merchant or "", b.merchant or "")

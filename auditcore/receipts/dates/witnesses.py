"""What speaks for a date being the day of purchase, and what against."""

import datetime
import re
from dataclasses import dataclass, field

from auditcore.receipts.dates.labels import CLOCK
from auditcore.receipts.page import Page, any_of, find_words, word_set
from auditcore.receipts.scoring import Witness
from auditcore.text.dates import DateInText

LEAST = -8  # points; a date with fewer is not taken even where it is the only one
_LONGEST_BOOKING = 365  # days between paying and travelling
_LONGEST_DELAY = 3  # days until a card is charged
_LONGEST_RESEND = 60  # days after which a receipt is still sent by e-mail

_STREET_BEFORE = re.compile(rf"(?:^|[ ,:]){any_of('dates', 'streets')}\.? (?:d[eua]s? |del )?$")
_RANGE_GOES_ON = re.compile(r" ?(?:-|~|to|through|thru|bis|au|al|t/m) ?(?:[0-9]|[a-z]{3,9}\.? [0-9])")
_RANGE_BEGAN = re.compile(r"[0-9.]\.?(?: (?:-|~|to|through|thru|bis|au|al|t/m) |[-~])$")
_PRICE = re.compile(r"[0-9][.,][0-9][0-9](?![0-9.])")
_CREDIT = re.compile(r"[-(][$€£]?[0-9][0-9.,]*[.,][0-9][0-9]")
_OTHER_DAY = frozenset({"due", "expiry", "period", "start", "arrival", "journey", "subject"})


@dataclass(slots=True, eq=False)
class Candidate:
    page: Page
    found: DateInText
    day: datetime.date
    meanings: frozenset[str]  # of its label; "sent" for an e-mail's header
    before: str  # on its line
    after: str
    is_check_out: bool = False
    rivals: list["Candidate"] = field(default_factory=list)  # all the receipt's candidates

    def says(self, *meanings: str) -> bool:
        return not self.meanings.isdisjoint(meanings)

    def is_about(self, key: str) -> bool:
        return not self.page.words.isdisjoint(word_set("dates", key))

    @property
    def may_be_purchase(self) -> bool:
        return self.meanings.isdisjoint(_OTHER_DAY)


def _purchase_label(c: Candidate) -> str | None:
    if c.says("due", "expiry", "period"):
        return None
    return next((meaning for meaning in ("issue", "paid", "order") if meaning in c.meanings), None)


def _is_clocked(c: Candidate) -> bool:
    return not c.says("sent") and CLOCK.search(f"{c.before[-14:]} {c.after[:14]}") is not None


def _was_paid_ahead(c: Candidate) -> bool:
    """A booking site's receipt is dated before the stay. A folio may show its booking or deposit too."""
    arrival = next((r.day for r in c.rivals if r.says("arrival", "start")), c.day)
    early = [r for r in c.rivals if r.day < arrival and r.may_be_purchase and not _is_earlier_payment(r)]
    if c.is_about("folio") or len([r for r in c.rivals if _is_posting(r)]) > 1:
        return False
    return any(
        r.says("paid", "issue", "date", "sent") or (r.says("order") and c.is_about("booking")) for r in early
    )


def _ends_hire(c: Candidate) -> bool:
    has_begun = any(r.says("start") and r.found.start < c.found.start for r in c.rivals)
    return c.says("end") and has_begun and (c.is_about("paid_after") or not c.is_about("paid_before"))


def _is_journey(c: Candidate) -> bool:
    is_leg = c.says("journey", "arrival", "departure") or (c.says("end") and c.is_about("paid_before"))
    return is_leg and not c.says("issue", "paid", "order") and not c.is_check_out and not _ends_hire(c)


def _is_period(c: Candidate) -> bool:
    is_range = _RANGE_GOES_ON.match(c.after) or _RANGE_BEGAN.search(c.before)
    return c.says("period") or bool(
        is_range and not c.is_check_out and not c.says("issue") and not _is_clocked(c)
    )


def _is_posting(c: Candidate) -> bool:
    return not c.before.strip() and _PRICE.search(c.after) is not None


def _is_last_posting(c: Candidate) -> bool:
    if not _is_posting(c) or not c.page.is_about_lodging():
        return False
    days = [r.day for r in c.rivals if _is_posting(r)]
    return len(days) > 2 and c.day == max(days)


def _is_first_of_booking(c: Candidate) -> bool:
    if not c.is_about("paid_before") or not c.may_be_purchase:
        return False
    days = [r.day for r in c.rivals if abs((r.day - c.day).days) <= _LONGEST_BOOKING]
    return c.day == min(days) < max(days)


def _is_earlier_payment(c: Candidate) -> bool:
    return c.says("deposit") or (c.says("paid") and _CREDIT.search(c.after) is not None)


def _is_charged_later(c: Candidate) -> bool:
    """A card is often charged in the night after a ride, or days after an order."""
    if c.says("issue", "sent") or not (c.says("paid") or _is_clocked(c)) or c.says("end", "departure"):
        return False
    return any(
        0 < (c.day - r.day).days <= (_LONGEST_DELAY if c.says("paid") else 1)
        for r in c.rivals
        if r.found.start < c.found.start and r.may_be_purchase and not r.says("sent") and not _is_posting(r)
    )


def _is_sent_later(c: Candidate) -> bool:
    """Time zones and delays put a header after the day in the message, and so does forwarding."""
    return c.says("sent") and any(
        0 < (c.day - r.day).days <= _LONGEST_RESEND or (r.says("sent") and r.day < c.day)
        for r in c.rivals
        if r.may_be_purchase or r.says("start")
    )


def _is_after_sending(c: Candidate) -> bool:
    return any(r.says("sent") and (c.day - r.day).days > 1 for r in c.rivals)


def _is_far_off(c: Candidate) -> bool:
    near = sum(abs((r.day - c.day).days) <= _LONGEST_BOOKING for r in c.rivals)
    return 2 * near < len(c.rivals) and not _is_clocked(c)


def _is_street(c: Candidate) -> bool:
    return bool(
        _STREET_BEFORE.search(c.before[-24:]) and find_words(c.page.text[c.found.start : c.found.end])
    )


WITNESSES: list[Witness[Candidate]] = [
    Witness("check-out, and not paid ahead", 8, lambda c: c.is_check_out and not _was_paid_ahead(c)),
    Witness("labelled as the day of issue or purchase", 7, lambda c: _purchase_label(c) == "issue"),
    Witness("labelled as the day of payment", 6, lambda c: _purchase_label(c) == "paid"),
    Witness("labelled as the day of the order", 5, lambda c: _purchase_label(c) == "order"),
    Witness("labelled as the date", 4, lambda c: c.meanings == {"date"}),
    Witness("the day on which the e-mail was sent", 3, lambda c: c.says("sent")),
    Witness("the end of a rental or of parking", 2, _ends_hire),
    Witness("the earliest day on a ticket", 2, _is_first_of_booking),
    Witness("a folio's last posting", 2, _is_last_posting),
    Witness("a time of day stands beside it", 1, lambda c: _is_clocked(c) and not _purchase_label(c)),
    Witness("part of a longer code", -2, lambda c: re.fullmatch("[-/a-z]", c.before[-1:])),
    Witness("a card charged a day or so later", -2, lambda c: not c.says("paid") and _is_charged_later(c)),
    Witness("the day of a journey or an event", -3, _is_journey),
    Witness("one end of a period", -3, _is_period),
    Witness("a day by which something is due", -4, lambda c: c.says("due")),
    Witness("sent after a day that the message names", -4, _is_sent_later),
    Witness("a year away from the other dates", -4, _is_far_off),
    Witness("after the e-mail was sent", -5, _is_after_sending),
    Witness("a deposit, or the payment of an earlier bill", -7, _is_earlier_payment),
    Witness("paid a day or so after the purchase", -7, lambda c: c.says("paid") and _is_charged_later(c)),
    Witness("an expiry date or a birthday", -12, lambda c: c.says("expiry")),
    Witness("the name of a street", -12, _is_street),
]

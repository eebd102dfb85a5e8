"""Text to facts: runs each reader once and gathers what they find."""

import re

from auditcore.model.receipts import Document, Figure, Problem, Receipt
from auditcore.receipts.bill import Bill, read_bill
from auditcore.receipts.condition import read_problem
from auditcore.receipts.documents import read_document
from auditcore.receipts.entry import Entry
from auditcore.receipts.figures import are_too_many, bare_amounts
from auditcore.receipts.identity import read_merchant, read_number
from auditcore.receipts.page import Page
from auditcore.receipts.parts import Parts, read_parts
from auditcore.receipts.stay import read_guests, read_nights
from auditcore.receipts.totals import Choice
from auditcore.receipts.when import read_when
from auditcore.text import money

_EMPTY = Receipt(problem=Problem("invalid", "the file is empty"))
_NO_AMOUNT = Problem("no amount", "it shows no amount")
_NO_SURE_TOTAL = Problem("unread", "it shows figures, but no total that is certain")
_CURRENCY_WORDS = {
    code.lower(): code for code in ("USD", "EUR", "GBP", "CAD", "AUD", "NZD", "SGD", "CHF", "SEK")
}
_CURRENCY_WORDS |= {"nok": "NOK", "dkk": "DKK", "pln": "PLN", "inr": "INR", "jpy": "JPY", "myr": "MYR"}
_CURRENCY_NAMES = frozenset(_CURRENCY_WORDS)
_SMUDGED = re.compile(r"[0-9][.,]?(?:[?#_]+[.,0-9]|\?)|\?[.,]?[0-9]")  # "4?.50"
_TOTAL_LINE = re.compile(r"\n *(?:grand )?total\b")
_REFUND_WORDS = frozenset({"refund", "refunded", "credit", "return", "returned", "gutschrift", "avoir"})
_QUANTITY = re.compile(
    r"(?<![0-9.,/-])([0-9]{1,4}(?:\.[0-9]{1,3})?) ?(?:[a-z]+ ){0,3}(?:@|x|at)\W*(?:[a-z]{3} )?$"
)


def read_receipt(text: str, *, misread: bool = False) -> Receipt:
    """The facts in a receipt's text. `misread` says that it came from OCR, which gets figures wrong."""
    if not text or text.isspace():
        return _EMPTY
    page = Page(text)
    if are_too_many(page):
        return Receipt(problem=Problem("unread", "it holds too many figures to be one receipt"))
    bill = read_bill(page, misread=misread)
    entries = bill.entries
    document = read_document(page, entries)
    choice = _choose(bill, document)
    currency = _currency(page, entries, choice)
    when = read_when(page, currency)
    nights, nights_lines = read_nights(page, bill, when.stay)
    problem = read_problem(page, entries, choice.entry)
    if problem:
        choice = Choice()
    elif not choice.total:
        guesses = _extended_rate(bill.page, entries, nights) if entries else bare_amounts(page)
        problem = _NO_SURE_TOTAL if entries or guesses else _NO_AMOUNT
        choice = Choice(others=choice.others + guesses)
    parts = (
        read_parts(entries, choice.entry, choice.total.amount) if choice.entry and choice.total else Parts()
    )
    merchant, merchant_line = read_merchant(page)
    number, number_line = read_number(page, when.line)
    guests, guests_line = read_guests(page)
    return Receipt(
        total=choice.total,
        other_totals=choice.others,
        subtotal=parts.subtotal,
        tax=parts.tax,
        tax_included=parts.tax_included,
        tip=parts.tip,
        adds_up=parts.adds_up,
        date=when.date,
        date_line=when.line,
        other_dates=when.other_dates,
        date_is_sure=when.is_sure,
        time=when.time,
        merchant=merchant,
        merchant_line=merchant_line,
        currency=currency,
        number=number,
        number_line=number_line,
        nights=nights,
        nights_lines=nights_lines,
        guests=guests,
        guests_line=guests_line,
        document=document,
        problem=problem,
    )


def _choose(bill: Bill, document: Document) -> Choice:
    page, entries, choice = bill
    if document in ("bank statement", "card statement"):
        # Its totals and balances are the account's; a claim is for one of its rows.
        rows = [entry for entry in entries if entry.role in ("item", "card")] or entries
        debits = tuple(Figure(abs((row.columns or (row.amount,))[0]), row.line) for row in rows)
        return Choice(rows[0], debits[0]) if len(rows) == 1 else Choice(others=debits)
    if not choice.entry or not choice.total:
        return choice
    if _SMUDGED.search(page.text, max(0, choice.entry.figure_start - 4), choice.entry.end + 3):
        return Choice()
    if len(entries) == 1 and choice.entry.role == "item" and _TOTAL_LINE.search(page.text, choice.entry.end):
        return Choice(others=(choice.total,))  # there is a total, and it could not be read
    if choice.total.amount < 0 and page.words.isdisjoint(_REFUND_WORDS):  # the minus may be only a dash
        return Choice(others=(choice.total._replace(amount=-choice.total.amount),))
    return choice


def _currency(page: Page, entries: list[Entry], choice: Choice) -> str | None:
    """The total's own currency, else that of the other figures, else the only one that the text names."""
    found = choice.entry.currency if choice.entry else None
    if found and found != "$":
        return found
    if found and page.words.isdisjoint(_CURRENCY_NAMES):
        return found
    foreign = {other.currency for other in choice.others}
    found = found or next((e.currency for e in entries if e.currency and e.currency not in foreign), None)
    if found in (None, "$"):
        named = {_CURRENCY_WORDS[word] for word in _CURRENCY_NAMES & page.words}
        if not found and not page.original.isascii():
            named |= {money.SYMBOLS[symbol] for symbol in "€£₹" if symbol in page.original}
        named -= foreign
        if len(named) == 1 and (not found or named <= money.DOLLARS):
            return named.pop()
    return found


def _extended_rate(page: Page, entries: list[Entry], nights: int | None) -> tuple[Figure, ...]:
    """ "2 nights at 205.00" shows no total, but a true claim is the product."""
    if len(entries) != 1 or not entries[0].is_rate:
        return ()
    rate = entries[0]
    quantity = _QUANTITY.search(page.before(rate.figure_start))
    times = money.read_number(quantity[1]) if quantity else nights or 1
    return rate.figure(), Figure(money.cents(rate.amount * times), rate.line)

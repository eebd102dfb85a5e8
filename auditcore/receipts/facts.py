"""Text to facts: runs each reader once and gathers what they find."""

import re

from auditcore.model.receipts import Figure, Problem, Receipt
from auditcore.receipts.condition import read_problem
from auditcore.receipts.dates.choosing import explain_date, read_dates
from auditcore.receipts.figures.currencies import page_currencies
from auditcore.receipts.figures.numbers import are_too_many, bare_amounts
from auditcore.receipts.kind import document_kind
from auditcore.receipts.merchant.choosing import explain_merchant, read_merchant
from auditcore.receipts.number import read_receipt_number
from auditcore.receipts.page import Page
from auditcore.receipts.parts import Parts, read_parts
from auditcore.receipts.scoring import Weighed
from auditcore.receipts.stay import read_guests, read_nights
from auditcore.receipts.total.choosing import Bill, explain_total, read_bill
from auditcore.text import money

_EMPTY = Receipt(problem=Problem("invalid", "the file is empty"))
_TOO_MANY = Receipt(problem=Problem("unread", "it holds too many figures to be one receipt"))
_NO_AMOUNT = Problem("no amount", "it shows no amount")
_NO_SURE_TOTAL = Problem("unread", "it shows figures, but no total that is certain")
_NO_PARTS = Parts()
# Yuan are written with the yen's sign, but have decimals and simplified characters beside them.
_IN_YUAN = re.compile(r"[¥￥] ?[0-9,]+\.(?!00)[0-9]|[计额发币费]|RMB|CNY")
_QUANTITY = re.compile(
    r"(?<![0-9.,/-])([0-9]{1,4}(?:\.[0-9]{1,3})?) ?(?:[a-z]+ ){0,3}(?:@|x|at)\W*(?:[a-z]{3} )?$"
)


def read_receipt(text: str, *, misread: bool = False) -> Receipt:
    """The facts in a receipt's text. `misread` says that it came from OCR, which gets figures wrong."""
    if not text or text.isspace():
        return _EMPTY
    page = Page(text)
    if are_too_many(page):
        return _TOO_MANY
    bill = read_bill(page, misread=misread)
    document = document_kind(page, bill.entries)
    if document in ("bank statement", "card statement"):
        bill = _rows_of_statement(bill)
    currency = _currency(page, bill)
    dates = read_dates(page, currency)
    nights, nights_lines = read_nights(page, bill, dates.stay)
    total, others = bill.total, bill.others
    if problem := read_problem(page, bill.entries, bill.entry):
        total, others = None, ()
    elif not total:
        others += _extended_rate(bill, nights) if bill.entries else bare_amounts(page)
        problem = _NO_SURE_TOTAL if bill.entries or others else _NO_AMOUNT
    parts = read_parts(bill.entries, bill.entry, total.amount) if bill.entry and total else _NO_PARTS
    merchant, merchant_line = read_merchant(page)
    number, number_line = read_receipt_number(page, dates.line)
    guests, guests_line = read_guests(page)
    return Receipt(
        total=total,
        other_totals=others,
        subtotal=parts.subtotal,
        tax=parts.tax,
        tax_included=parts.tax_included,
        tip=parts.tip,
        adds_up=parts.adds_up,
        date=dates.date,
        date_line=dates.line,
        other_dates=dates.other_dates,
        date_is_sure=dates.is_sure,
        time=dates.time,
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


def explain_receipt(text: str, *, misread: bool = False) -> dict[str, list[Weighed]]:
    """The candidates for the total, the date and the merchant, best first, each with its witnesses."""
    page = Page(text.partition("\f\n")[0])  # what follows a form feed came with the receipt
    if are_too_many(page):
        return {}
    return {
        "total": explain_total(page, misread=misread),
        "date": explain_date(page, _currency(page, read_bill(page, misread=misread))),
        "merchant": explain_merchant(page),
    }


def _rows_of_statement(bill: Bill) -> Bill:
    """Its totals and balances are the account's; a claim is for one of its rows."""
    rows = [entry for entry in bill.entries if entry.role in ("item", "card")] or bill.entries
    debits = tuple(Figure(abs((row.columns or (row.amount,))[0]), row.line) for row in rows)
    if len(rows) == 1:
        return Bill(bill.page, bill.entries, rows[0], debits[0])
    return Bill(bill.page, bill.entries, others=debits)


def _currency(page: Page, bill: Bill) -> str | None:
    """The total's own currency, else that of the other figures, else the only one that the text names."""
    found = bill.entry.currency if bill.entry else None
    foreign = {other.currency for other in bill.others} if bill.others else set()
    found = found or next(
        (e.currency for e in bill.entries if e.currency and e.currency not in foreign), None
    )
    if found == "JPY" and _IN_YUAN.search(page.original) and "jpy" not in page.words:
        return "CNY"
    if found and found != "$":
        return found
    stated, named = page_currencies(page)
    named -= foreign
    is_named = len(named) == 1 and (not found or named <= money.DOLLARS)
    return stated or (named.pop() if is_named else found)


def _extended_rate(bill: Bill, nights: int | None) -> tuple[Figure, ...]:
    """ "2 nights at 205.00" shows no total, but a true claim is the product."""
    rate, *others = bill.entries
    if others or not rate.is_rate:
        return ()
    quantity = _QUANTITY.search(bill.page.before(rate.figure_start))
    times = money.read_number(quantity[1]) if quantity else nights or 1
    return rate.figure(), Figure(money.cents(rate.amount * times), rate.line)

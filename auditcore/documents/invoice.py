"""UBL and CII e-invoices, written out as the paper invoice would be."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring

from auditcore.documents.document import Document, File, NoText, PageText, unknown_format
from auditcore.documents.limits import check_xml, over_limit


class _Paths(NamedTuple):
    """Where a syntax keeps each fact. The first of the paths between bars that has a value counts."""

    seller: str
    address: str
    buyer: str
    number: str
    date: str
    type_code: str
    currency: str
    notes: str
    lines: str
    line_name: str
    line_amount: str
    adjustments: str  # discounts and charges on the whole invoice
    is_charge: str
    adjustment_amount: str
    net: str
    total: str


_UBL = _Paths(
    seller="AccountingSupplierParty/Party/PartyName/Name|AccountingSupplierParty//RegistrationName",
    address="AccountingSupplierParty/Party/PostalAddress",
    buyer="AccountingCustomerParty//Name|AccountingCustomerParty//RegistrationName",
    number="ID",
    date="IssueDate",
    type_code="InvoiceTypeCode",
    currency="DocumentCurrencyCode",
    notes="Note",
    lines="InvoiceLine|CreditNoteLine",
    line_name="Item/Name|Item/Description",
    line_amount="LineExtensionAmount",
    adjustments="AllowanceCharge",
    is_charge="ChargeIndicator",
    adjustment_amount="Amount",
    net="LegalMonetaryTotal/TaxExclusiveAmount|LegalMonetaryTotal/LineExtensionAmount",
    total="LegalMonetaryTotal/TaxInclusiveAmount|LegalMonetaryTotal/PayableAmount",
)
_CII = _Paths(
    seller="/SellerTradeParty/Name",
    address="/SellerTradeParty/PostalTradeAddress",
    buyer="/BuyerTradeParty/Name",
    number="ExchangedDocument/ID|HeaderExchangedDocument/ID",
    date="*/IssueDateTime/DateTimeString",
    type_code="ExchangedDocument/TypeCode|HeaderExchangedDocument/TypeCode",
    currency="/InvoiceCurrencyCode",
    notes="*/IncludedNote/Content",
    lines="/IncludedSupplyChainTradeLineItem",
    line_name="SpecifiedTradeProduct/Name",
    line_amount="/LineTotalAmount",
    adjustments="*/*/SpecifiedTradeAllowanceCharge",
    is_charge="ChargeIndicator/Indicator",
    adjustment_amount="ActualAmount",
    net="/TaxBasisTotalAmount",
    total="/GrandTotalAmount|/DuePayableAmount",
)
_SYNTAXES = {"Invoice": _UBL, "CreditNote": _UBL, "CrossIndustryInvoice": _CII, "CrossIndustryDocument": _CII}
_ADDRESS_PARTS = "StreetName|LineOne|PostalZone|PostcodeCode|CityName"
_CREDIT_NOTE = "381"
_MOST_TAGS = 500_000
_AMOUNT = re.compile(r"[-+]?[0-9]{1,15}(?:\.[0-9]{0,8})?")


def read(file: File) -> Document:
    root = _parse(file.data)
    invoice = next((each for each in root.iter() if each.tag in _SYNTAXES), None)  # it may be in an envelope
    if invoice is None:
        raise unknown_format()
    paths = _SYNTAXES[invoice.tag]
    total = _amount(invoice, paths.total)
    if total is None:
        raise NoText("unread", "the e-invoice states no total", "invoice")
    is_credit = invoice.tag == "CreditNote" or _text(invoice, paths.type_code) == _CREDIT_NOTE
    sign = -1 if is_credit and total > 0 else 1
    address = [
        _text(each, part) for each in _all(invoice, paths.address) for part in _ADDRESS_PARTS.split("|")
    ]
    date = re.sub(r"^(\d{4})-?(\d\d)-?(\d\d).*", r"\1-\2-\3", _text(invoice, paths.date))
    lines = [
        f"Seller: {_text(invoice, paths.seller)}",
        ", ".join(filter(None, address)),
        f"{'Credit note' if is_credit else 'Invoice'} number: {_text(invoice, paths.number)}",
        f"Invoice date: {date}",
        *(f"{label}  {_written(sign * amount)}" for label, amount in _sums(invoice, paths, total)),
        f"Total: {_written(sign * total)} {_text(invoice, paths.currency)}".rstrip(),
    ]
    notes = [f"Buyer: {_text(invoice, paths.buyer)}", *map(_own_text, _all(invoice, paths.notes))]
    return Document([PageText(_joined(lines), "invoice")], _joined(notes))


def _parse(data: bytes) -> Element:
    """Without namespaces: the syntaxes' versions differ in them, and their names are distinct enough."""
    check_xml(data)
    if data.count(b"<") > _MOST_TAGS:
        raise over_limit("500,000 XML tags")
    try:
        root = fromstring(data.lstrip())
    except (ParseError, ValueError, LookupError):
        raise NoText("unread", "the file does not open as XML") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def _sums(invoice: Element, paths: _Paths, total: Decimal) -> Iterator[tuple[str, Decimal]]:
    for line in _all(invoice, paths.lines):
        if amount := _amount(line, paths.line_amount):
            yield _text(line, paths.line_name) or "Item", amount
    for each in _all(invoice, paths.adjustments):
        if amount := _amount(each, paths.adjustment_amount):
            yield (
                ("Surcharge", amount)
                if _text(each, paths.is_charge) in ("true", "1")
                else ("Discount", -amount)
            )
    if (net := _amount(invoice, paths.net)) and net != total:
        yield "Subtotal", net
        yield "VAT", total - net  # the stated tax may be in a second currency


def _all(element: Element, paths: str) -> list[Element]:
    return [found for path in paths.split("|") for found in element.iterfind(f"./{path}")]


def _own_text(element: Element) -> str:
    return " ".join((element.text or "").split())


def _text(element: Element, paths: str) -> str:
    return next(filter(None, map(_own_text, _all(element, paths))), "")


def _amount(element: Element, paths: str) -> Decimal | None:
    text = _text(element, paths)
    return Decimal(text) if _AMOUNT.fullmatch(text) else None


def _written(amount: Decimal) -> str:
    """With two decimals unless it needs more, since "119" and "119.000" would be read as other things."""
    return f"{amount:.2f}" if amount == round(amount, 2) else f"{amount:.3f}"


def _joined(lines: list[str]) -> str:
    return "".join(line + "\n" for line in lines if line and not line.endswith(": "))

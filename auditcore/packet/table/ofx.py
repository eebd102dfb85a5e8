"""An OFX statement as a sheet. Its older, SGML form leaves closing tags out, so no XML parser reads it."""

import html
import re

from auditcore.errors import InputError
from auditcore.packet.table.limits import check_rows
from auditcore.packet.table.sheet import Sheet
from auditcore.text.decoding import decode

_HEADER = ["Date", "Posted date", "Merchant", "Notes", "Debit", "Credit", "Currency", "Card number", "Type"]
_START = re.compile(rb"\W{0,20}(?:OFXHEADER|OFX>|xml[^>]{0,200}>\s{0,20}<\??OFX)", re.IGNORECASE)
_TAG = re.compile(r"<(/?[A-Za-z0-9.]{1,40})>(?:\s{0,99}<!\[CDATA\[([^\]]{0,999})\]\]>|([^<]*))")
_ENDS_A_TRANSACTION = ("STMTTRN", "/STMTTRN", "/BANKTRANLIST")


def is_ofx(data: bytes) -> bool:
    return _START.match(data[:1000].replace(b"\0", b"")) is not None


def read_ofx(file: str, data: bytes, encoding: str | None) -> Sheet:
    sheet, text = Sheet(file, lines=[0], cells=[list(_HEADER)]), decode(data, encoding)
    remedy = "Download the statement again"
    if "<!ENTITY" in text:
        raise InputError(sheet.label, "XML that declares entities is not read", remedy)
    if "</OFX>" not in text.upper():
        raise InputError(sheet.label, "the statement is cut off before its end", remedy)
    account: dict[str, str] = {}
    transaction: dict[str, str] | None = None
    line, counted = 1, 0
    for found in _TAG.finditer(text):
        tag, value = found[1].upper(), found[2] or html.unescape(found[3] or "").strip()
        if tag in _ENDS_A_TRANSACTION:
            if transaction is not None:
                sheet.lines.append(max(line, sheet.lines[-1] + 1))  # a whole file may be one line
                sheet.cells.append(_row(account | transaction))
                check_rows(sheet.label, len(sheet.lines) - 1)
            line, counted = line + text.count("\n", counted, found.start()), found.start()
            transaction = {} if tag == "STMTTRN" else None
        else:
            (account if transaction is None else transaction)[tag] = value
    return sheet


def _row(tags: dict[str, str]) -> list[str]:
    posted, kind = tags.get("DTPOSTED", "")[:8], tags.get("TRNTYPE", "").upper()
    amount = tags.get("TRNAMT", "").replace(",", ".")
    # Charges are negative, but some banks leave the sign to the type.
    is_credit = kind == "CREDIT" or (kind != "DEBIT" and not amount.startswith("-"))
    amount = amount.lstrip("+-") + "0" * (amount[-4:-3] == ".")  # 1.234 is never a thousand here
    name, memo = tags.get("NAME", ""), tags.get("MEMO", "")
    # Under CURRENCY the amount is in that currency; under ORIGCURRENCY it has been converted.
    currency = tags.get("CURSYM" if "CURRENCY" in tags else "CURDEF", "")
    card = tags.get("ACCTID", "")[-4:]  # the file may give the whole number
    day = tags.get("DTUSER", "")[:8] or posted
    sides = ["", amount] if is_credit else [amount, ""]
    return [day, posted, name or memo, memo if name else "", *sides, currency, card, kind]

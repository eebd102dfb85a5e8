"""unclaimed_charges.csv: what is on the company card's statement and in nobody's claims."""

import datetime

from auditcore.files import as_csv
from auditcore.model.packet import Charge
from auditcore.review.session import Session
from auditcore.text import person_key
from auditcore.text.money import named_currency, plain

_HEADER = ("cardholder", "date", "merchant", "amount", "currency", "statement", "line")


def charges_csv(session: Session) -> bytes:
    """By holder and date, so that each holder can be sent their own rows."""
    charges = sorted(
        session.packet.unclaimed_charges,
        key=lambda charge: (person_key(charge.cardholder), charge.date or datetime.date.max),
    )
    return as_csv(_HEADER, (_row(charge, session.audit.currency) for charge in charges))


def _row(charge: Charge, home: str | None) -> tuple[str, ...]:
    currency = named_currency(home if charge.currency in (None, "$") and home else charge.currency)
    what = charge.cardholder, str(charge.date or ""), charge.merchant
    return *what, plain(charge.amount, currency), currency or "", charge.file, str(charge.line)

"""A draft e-mail for each employee who is paid less than they claimed. Nothing is sent."""

import contextlib
import datetime
import email.policy
import re
from collections.abc import Collection, Iterator
from email.headerregistry import Address
from email.message import EmailMessage
from pathlib import Path

from auditcore.database import now
from auditcore.errors import Refused
from auditcore.export.notice_text import Account, notice_text
from auditcore.ledger import by_payee
from auditcore.model.packet import Person
from auditcore.model.verdicts import digest
from auditcore.review.drafts import next_run
from auditcore.review.dues import Dues
from auditcore.review.session import Session
from auditcore.review.warnings import changed_since_closing
from auditcore.text import fold, one_line, person_key
from auditcore.text.money import ZERO

# An address alone, or "Name <address>". "=?" would let an encoded word into a header.
_MAILBOX = re.compile(
    r"(?:(?P<name>[^<>\n]*)<)?(?:mailto:)?"
    r"(?P<user>[\w%+'-]+(?:\.[\w%+'-]+)*)@(?P<domain>[a-z0-9-]+(?:\.[a-z0-9-]+)+)(?(name)>)",
    re.ASCII | re.IGNORECASE,
)
_NO_SENDER = Address("Accounts payable", "accounts-payable", "example.invalid")
_OURS = "X-Expense-Review"


def notices(session: Session) -> dict[str, bytes]:
    """By file name."""
    if changed_since_closing(session):
        raise Refused(
            "The packet has changed since it was closed. Put new claims in a new workspace, without this "
            "review/ folder. Reopen it only to correct the same claims."
        )
    drafts, sender = {}, _sender(session)
    for person, account in _accounts(session):
        name = " ".join(person.name.casefold().split())
        stem = "-".join(re.findall(r"[a-z0-9]+", fold(name)))[:50] or "employee"
        text = notice_text(person.name, account, session.audit)
        drafts[f"{stem}-{digest(name, person.email + person.id)[:8]}.eml"] = _draft(
            session, sender, person, text
        )
    return drafts


def remove_outdated(folder: Path, current: Collection[str]) -> None:
    """Our earlier drafts for employees who are no longer affected must not be sent by mistake."""
    for file in folder.glob("*.eml"):
        with contextlib.suppress(OSError):
            if file.name not in current and f"\n{_OURS}: ".encode() in file.read_bytes()[:2000]:
                file.unlink()


def _accounts(session: Session) -> Iterator[tuple[Person, Account]]:
    """The figures are those of the run that would be recorded now."""
    verdicts, dues = session.audit.verdicts, Dues(session, next_run(session))
    payees = {payee[:3]: payee for payee in dues.payees(netted=True)}
    for person, positions in by_payee(range(len(verdicts)), lambda at: verdicts[at].claim):
        if any(verdicts[at].action != "approve" for at in positions):
            # What was refused on the company card came off the same runs.
            paid = max(sum((dues.before.get(at, ZERO) for at in positions), ZERO), ZERO)
            yield person, Account(positions, paid, payees.get(person[:3]))


def _sender(session: Session) -> Address:
    """The reviewer, where their name or the staff list gives their address."""
    listed = (each for each in session.packet.staff if person_key(each.name) == person_key(session.reviewer))
    addresses = (_address(each.email, each.name) for each in listed)
    return _address(session.reviewer) or next(filter(None, addresses), _NO_SENDER)


def _address(cell: str, name: str = "") -> Address | None:
    found = _MAILBOX.fullmatch(cell.strip()) if len(cell) < 300 else None
    if found is None:
        return None
    shown = " ".join(one_line(name or found["name"] or "").replace("=?", "").strip('" ').split())
    return Address(shown[:70], found["user"], found["domain"])


def _draft(session: Session, sender: Address, person: Person, text: str) -> bytes:
    steps = session.log.steps
    message = EmailMessage(email.policy.SMTP)
    message["X-Unsent"] = "1"  # mail programs open it for editing
    message[_OURS] = "notice"
    message["From"] = sender
    if recipient := _address(person.email, person.name if "<" in person.email else ""):
        message["To"] = recipient
    message["Subject"] = "About your expense claims"
    # That of the review's last step, so that exporting again gives the same bytes.
    message["Date"] = datetime.datetime.fromisoformat(steps[-1].at if steps else now())
    message.set_content(text, cte="quoted-printable")
    return bytes(message)

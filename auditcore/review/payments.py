"""Paying a packet: a run is worked out and recorded in one transaction, and its files follow from it."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from auditcore.errors import InputError, Refused, WriteError
from auditcore.files import write_folder
from auditcore.ledger import BOOKS, FORMATS, History, Recorder, run_files
from auditcore.model.history import Line, Payee, Run
from auditcore.review.drafts import draft_warnings, last_draft, next_run
from auditcore.review.dues import Dues, debt_warnings, name_amounts
from auditcore.review.paid import Paid
from auditcore.review.session import Session
from auditcore.text import count, fold, one_line, some
from auditcore.text.money import ZERO, plain

_ACCOUNT, _BOOKS = "account:", "books:"


class Payment(NamedTuple):
    """A run, or what one would pay. With nothing due or newly owed, there are no payees."""

    run: Run | None
    currency: str | None
    total: Decimal
    payees: Sequence[Payee]
    lines: Sequence[Line]
    warnings: list[str]
    folder: Path | None = None


def must_be_decided(session: Session, accept_recommendations: bool, purpose: str) -> None:
    if pending := len(session.pending()):
        raise Refused(f"{count(pending, 'attachment is', 'attachments are')} still being read. Try later.")
    undecided = session.audit.totals.undecided
    if undecided and not accept_recommendations:
        how = "Reopen the packet to decide them" if session.is_closed else "Decide them on the screen"
        raise Refused(
            f"{count(undecided, 'flagged claim is', 'flagged claims are')} undecided, and {purpose} "
            f"every one decided. {how}, or pass --accept-recommendations."
        )


def preview(session: Session) -> Payment:
    """What `pay` would pay now. It records nothing."""
    with _against_every_run(session):
        return _worked_out(session)


def pay(session: Session, accept_recommendations: bool = False, expected: Payment | None = None) -> Payment:
    """Record a run and write its files. Given the preview that was `expected`, it pays that or nothing."""
    session.must_be_ours()
    with _against_every_run(session):
        must_be_decided(session, accept_recommendations, "paying needs")
        remarks = [*must_be_in_this_history(session), *write_missing_files(session)]
        with recording(session) as recorder:
            must_be_decided(session, accept_recommendations, "paying needs")
            payment = _worked_out(session)
            if expected and payment.payees != expected.payees:
                raise Refused("What is due has changed since the preview. Nothing was paid; look again.")
            payment = record(session, recorder, payment, next_run(session))
    if run := payment.run:
        paid = f"{plain(run.total, run.currency)} to {count(len(payment.payees), 'person', 'people')}"
        session.write("pay", f"Paid run {run.number}: {paid}", run=run.number, history=history_path(session))
        payment = payment._replace(folder=write_files(session, run, payment.payees, payment.lines))
        session.refresh()
    return payment._replace(warnings=payment.warnings + remarks)


def void(session: Session, number: int, reason: str) -> Run:
    """Take back a run that never went out, so that its claims are due again. Its files stay."""
    session.must_be_ours()
    reason = one_line(reason).strip()
    if not reason:
        raise Refused("Voiding a run needs a reason. Give it with --reason TEXT.")
    _must_be_voidable(session, number)
    with session.history.recording() as recorder:
        _must_be_voidable(session, number)
        recorder.void(number, session.reviewer, reason)
        run = session.history.run(number)
    assert run is not None
    session.write("void", f"Voided run {number}", run=number, reason=reason)
    session.audit_again()
    return run


def unmapped(session: Session) -> list[str]:
    """The categories of claims that name no account, where nobody has chosen one yet."""
    known = session.history.remembered()
    return [name for name in accounts(session) if _ACCOUNT + fold(name) not in known]


def accounts(session: Session) -> dict[str, str]:
    """For each category whose claims name no account, the one chosen for it, else ""."""
    known = session.history.remembered()
    claims = (each.claim for each in session.audit.verdicts if each.allowed and not each.claim.account)
    categories = sorted({fold(claim.category): claim.category for claim in claims}.items())
    chosen = {
        key.removeprefix(_ACCOUNT): answer.value for key, answer in known.items() if key.startswith(_ACCOUNT)
    }
    return {name: chosen.get(key, "") for key, name in categories if key}


def books(session: Session) -> dict[str, str]:
    known = {key: answer.value for key, answer in session.history.remembered().items() if answer.value}
    return {name: known.get(_BOOKS + name, usual) for name, usual in BOOKS.items()}


def map_accounts(session: Session, accounts: Mapping[str, str]) -> None:
    """For this run and later ones. An empty account keeps the category's name."""
    _remember(session, {_ACCOUNT + fold(category): account for category, account in accounts.items()})


def choose_books(session: Session, books: Mapping[str, str]) -> None:
    """The journal's format and its standing accounts, for this run and later ones."""
    if unknown := sorted(books.keys() - BOOKS.keys()):
        raise Refused(f'The journal has no setting "{unknown[0]}". Choose from {", ".join(BOOKS)}.')
    if books.get("journal", BOOKS["journal"]) not in FORMATS:
        raise Refused(f"The journal is for {' or '.join(FORMATS)}.")
    _remember(session, {_BOOKS + name: value for name, value in books.items()})


@contextlib.contextmanager
def recording(session: Session) -> Iterator[Recorder]:
    """Inside it the audit counts every run there is, and nobody else can record one."""
    with session.history.recording() as recorder:
        for number in session.paid.unpaid:
            recorder.void(number, session.reviewer, "reopened as not paid out")
        _catch_up(session)
        yield recorder


def record(session: Session, recorder: Recorder, payment: Payment, run: Run) -> Payment:
    """Number the run, give its lines their accounts, and record it."""
    if not payment.payees:
        return payment
    known = {key: answer.value for key, answer in session.history.remembered().items() if answer.value}
    # A folder that another history numbered is never overwritten.
    written = (each.name.removeprefix("run-") for each in _payments_folder(session).glob("run-*"))
    number = max([session.history.extent()[0], *map(int, filter(str.isdecimal, written))]) + 1
    run = run._replace(
        number=number, packet=session.log.identify(), total=payment.total, books=books(session)
    )
    lines = [
        line._replace(run=run, account=line.account or known.get(_ACCOUNT + fold(line.claim.category), ""))
        for line in payment.lines
    ]
    recorder.run(run, payment.payees, lines)
    return payment._replace(run=run, lines=lines)


def payment_of(session: Session, dues: Dues, netted: bool = True) -> Payment:
    payees, lines, currency = dues.payees(netted), list(dues.lines.values()), session.audit.currency
    warnings = [*dues.warnings, *debt_warnings(payees, currency), *draft_warnings(session, lines)]
    return Payment(None, currency, sum((each.amount for each in payees), ZERO), payees, lines, warnings)


def write_files(session: Session, run: Run, payees: Sequence[Payee], lines: Sequence[Line]) -> Path:
    folder = _payments_folder(session) / f"run-{run.number}"
    try:
        write_folder(folder, run_files(run, payees, lines))
    except WriteError as error:
        error.args = (f"{error} Run {run.number} is recorded: paying again only writes its files.",)
        raise
    return folder


def write_missing_files(session: Session) -> list[str]:
    """Of this packet's runs, after a kill or a full disk. Returns the warnings."""
    history, folder, found = session.history, _payments_folder(session), []
    for run in history.runs(session.log.packet) if session.log.packet else ():
        is_missing = not (run.void or run.kind == "migrated" or (folder / f"run-{run.number}").exists())
        if is_missing and session.paid.was_from_here(run):
            written = write_files(session, run, history.payees(run.number), history.lines(run.number))
            found.append(
                f"Run {run.number} ({plain(run.total, run.currency)}) was recorded on {run.at[:10]}, "
                f"but its files were missing. They are in {written} again: pay from them only if it has "
                "not gone out."
            )
    return found


def must_be_in_this_history(session: Session) -> list[str]:
    """A forgotten --history would pay everything again. Returns a warning where that cannot be ruled out."""
    logged = {step.data["history"] for step in session.log.steps if step.kind in ("pay", "close")}
    if not logged or (session.log.packet and session.history.runs(session.log.packet)):
        logged.discard(history_path(session))
    found = []
    for file in sorted(logged):
        with contextlib.suppress(InputError):
            other = Paid(History(Path(file)), session.workspace, session.log)
            other.look_up(session.packet, session.policy, {}, whole=True)
            if other.settled.keys() - session.paid.settled.keys():
                raise Refused(f"Claims of this packet were paid into another history. Give --history {file}")
    paid = [step for step in session.log.steps if step.kind == "pay"]
    known = {run.number for run in session.history.runs(session.log.packet)} if paid else set()
    if lacking := [str(step.data["run"]) for step in paid if step.data["run"] not in known]:
        found.append(
            f"This review recorded run {some(lacking)}, which {session.history.file} does not hold. "
            "Check that it is the right history, and no older copy, before any money goes out."
        )
    return found


def history_path(session: Session) -> str:
    return str(session.history.file.resolve())


def _worked_out(session: Session) -> Payment:
    payment = payment_of(session, Dues(session, next_run(session)))
    if not any(payee.due or payee.amount for payee in payment.payees):
        on_card = [(line.claim.employee, line.expense) for line in payment.lines if line.claim.company_paid]
        later = "Nothing is due, so there is no run. Closing the packet posts the card spending: "
        remarks = [f"{later}{name_amounts(on_card, payment.currency)}."] * bool(on_card)
        return payment._replace(payees=[], lines=[], warnings=payment.warnings + remarks)
    if draft := last_draft(session):
        payment.warnings.append(
            f"out/payments.csv was exported on {draft.at[:10]}. Pay from it or from the run, not both."
        )
    return payment


@contextlib.contextmanager
def _against_every_run(session: Session) -> Iterator[None]:
    """A closed packet is audited without later runs, but is never paid so."""
    session.counts_later_runs = True
    try:
        _catch_up(session, session.paid.has_later_runs)
        yield
    finally:
        session.counts_later_runs = False
        if session.paid.has_later_runs:
            session.audit_again()


def _catch_up(session: Session, anyway: bool = False) -> None:
    if not session.log.is_current():
        session.load()
    elif anyway or not session.paid.is_current(session.audit):
        session.audit_again()


def _must_be_voidable(session: Session, number: int) -> None:
    run = session.history.run(number) if 0 < number < 1 << 62 else None
    if run is None:
        raise Refused(
            f"There is no run {number} in {session.history.file}. The history command lists the runs."
        )
    if run.void:
        raise Refused(f"Run {number} was voided on {run.void.at[:10]} by {run.void.by}.")
    if run.packet != session.log.packet and not session.paid.was_from_here(run):
        raise Refused(f"Run {number} paid another packet. Void it in {run.folder}")


def _payments_folder(session: Session) -> Path:
    folder = session.workspace / "out" / "payments"
    if folder.resolve().is_relative_to((session.workspace / "in").resolve()):
        raise Refused(f"{folder} leads into in/, which is never written. Make it a folder of its own.")
    return folder


def _remember(session: Session, values: Mapping[str, str]) -> None:
    known = session.history.remembered()
    for key, value in values.items():
        if key not in known or known[key].value != one_line(value).strip():
            session.history.remember(key, one_line(value).strip(), session.reviewer)

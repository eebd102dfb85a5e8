"""out/payments.csv: what is due, as a draft. It is no run, yet it may have been paid, so it is noted."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from auditcore.database import now
from auditcore.errors import WriteError
from auditcore.files import as_csv
from auditcore.ledger import Draft, by_payee, purchase_tags
from auditcore.model.claims import Claim
from auditcore.model.history import Line, Payee, Run
from auditcore.review.dues import Dues, name_amounts
from auditcore.review.paid import paid_closing, step_mark
from auditcore.review.session import Session
from auditcore.text import fold, person_key, some
from auditcore.text.money import ZERO, plain


class _Share(NamedTuple):
    """What a claim adds to its row."""

    claim: Claim
    allowed: Decimal
    already_paid: Decimal = ZERO


def next_run(session: Session) -> Run:
    """Without its number and total."""
    folder, steps = session.paid.folder, session.log.steps
    about = Path(folder).name, folder, now(), session.reviewer, session.audit.currency
    return Run(0, session.log.packet or "", *about, ZERO, "pay", step_mark(steps[-1]) if steps else "")


def payments_csv(session: Session) -> bytes:
    """A closed packet's shows what its closing paid, for as long as the packet stays as it was."""
    if session.closing and session.is_as_closed:
        return session.history.listed(session.closing).encode() or _as_logged(session)
    return listing(session, Dues(session, next_run(session), is_whole=True))


def listing(session: Session, dues: Dues, payees: Sequence[Payee] = ()) -> bytes:
    """With `payees`, less what the run sets against their debts."""
    shares = []
    for at, verdict in enumerate(session.audit.verdicts):
        paid, line = dues.before.get(at, ZERO), dues.lines.get(at)
        if (paid or line) and not verdict.claim.company_paid:
            shares.append(_Share(verdict.claim, paid + (line.due if line else ZERO), paid))
    listed = {person[:3]: (own[0].claim, _amount(own)) for person, own in by_payee(shares, lambda s: s.claim)}
    for payee in payees:
        claim, amount = listed.get(
            payee[:3], (Claim(0, "", employee=payee.employee, email=payee.email), ZERO)
        )
        if max(amount, ZERO) != payee.amount:
            shares.append(_Share(claim, ZERO, amount - payee.amount))
    return _as_csv(session, shares)


def warnings_of_draft(session: Session) -> list[str]:
    """What the reader of payments.csv must know, were it written now."""
    if (closing := session.closing) and session.is_as_closed:
        shown = _amounts_in(payments_csv(session))
        return [
            f"payments.csv shows what was recorded as paid when the packet was closed on "
            f"{closing.closed_at[:10]}: {name_amounts(shown, closing.currency)}. Do not pay it twice."
        ] * bool(shown)
    dues = Dues(session, next_run(session), is_whole=True)
    return [*dues.warnings, *draft_warnings(session, list(dues.lines.values())), *_left_out(session, dues)]


def note_draft(session: Session) -> None:
    """Before payments.csv is written. Its warnings are left in `session.draft_warnings`."""
    session.draft_warnings = warnings_of_draft(session)
    if session.closing and session.is_as_closed:
        return
    run, last = next_run(session), last_draft(session)
    lines = list(Dues(session, run, is_whole=True).lines.values())
    amounts = {name: plain(amount, run.currency) for name, amount in _by_name(lines).items()}
    tags = {tag for line in _listed(lines) for tag in purchase_tags(line.claim, line.attachments)}
    known = {tag for tag, draft in session.history.drafts_with(tags) if draft == last}
    if (amounts, tags) == (last.amounts if last else {}, known):
        return
    try:
        with session.history.recording() as recorder:
            recorder.draft(Draft(0, session.log.packet, *run[2:5], session.paid.extent[0], amounts), tags)
    except WriteError:
        session.draft_warnings.append(
            f"{session.history.file} cannot be written, so no other packet is warned of this payments.csv."
        )


def last_draft(session: Session) -> Draft | None:
    """This packet's, unless it has been paid or closed since. A payment that was voided does not count."""
    folder = session.paid.folder
    own = [each for each in session.history.drafts(session.log.packet, folder) if _is_own(session, each)]
    runs = session.history.runs(session.log.packet) if own and session.log.packet else []
    runs = [run for run in runs if not (run.void and run.kind == "pay")]
    return own[-1] if own and all(run.number <= own[-1].last_run for run in runs) else None


def draft_warnings(session: Session, lines: Sequence[Line]) -> list[str]:
    """Of paying these lines when a draft may have been paid."""
    found, currency, last = [], session.audit.currency, last_draft(session)
    tagged = [(line, set(purchase_tags(line.claim, line.attachments))) for line in _listed(lines)]
    drafts = {
        tag: draft
        for tag, draft in session.history.drafts_with({tag for _, tags in tagged for tag in tags})
        if not _is_own(session, draft)
    }
    repeats = defaultdict(list)
    for line, tags in tagged:
        if draft := next((drafts[tag] for tag in sorted(tags) if tag in drafts), None):
            repeats[draft.name, draft.at[:10]].append((line.claim.label, line.due))
    for (name, day), own in repeats.items():
        found.append(
            f"The payments.csv that {name} exported on {day} also lists {name_amounts(own, currency)}, and "
            "may have been paid. Pay each from one packet only."
        )
    amounts = _by_name(lines)
    if last and (changes := _changes(last.amounts, amounts, currency)):
        same = [
            (name, each) for name, each in amounts.items() if last.amounts.get(name) == plain(each, currency)
        ]
        found.append(
            f"This differs from the payments.csv of {last.at[:10]}, which may have been paid: "
            f"{some(changes, 20)}." + f" Both list {name_amounts(same, currency)}." * bool(same)
        )
    return found


def _is_own(session: Session, draft: Draft) -> bool:
    has_moved = draft.packet and draft.packet == session.log.packet and not Path(draft.folder).exists()
    return draft.folder == session.paid.folder or bool(has_moved)


def _changes(before: Mapping[str, str], after: Mapping[str, Decimal], currency: str | None) -> list[str]:
    names, amounts = dict[str, str](), defaultdict[str, list[Decimal]](lambda: [ZERO, ZERO])
    for side, listed in enumerate(({name: Decimal(each) for name, each in before.items()}, after)):
        for name, amount in listed.items():
            names[person_key(name)] = name or "no name"
            amounts[person_key(name)][side] += amount
    return [
        f"{names[key]} {plain(new, currency)} ({plain(abs(new - old), currency)} "
        f"{'up' if old < new else 'down'} from {plain(old, currency)})"
        for key, (old, new) in amounts.items()
        if old != new
    ]


def _left_out(session: Session, dues: Dues) -> list[str]:
    """A draft nets neither refused card charges nor earlier debts."""
    owing = [(each.employee, each.owed_before) for each in dues.payees(netted=True) if each.owed_before > 0]
    on_card = (line for line in dues.lines.values() if line.claim.company_paid and line.due < 0)
    owing += [(line.claim.label, -line.due) for line in on_card]
    return [
        f"payments.csv leaves out what employees owe: {name_amounts(owing, session.audit.currency)}. "
        "The pay command nets it."
    ] * bool(owing)


def _listed(lines: Iterable[Line]) -> list[Line]:
    return [line for line in lines if line.due and not line.claim.company_paid]


def _by_name(lines: Iterable[Line]) -> dict[str, Decimal]:
    amounts = defaultdict[str, Decimal](Decimal)
    for person, own in by_payee(_listed(lines), lambda line: line.claim):
        amounts[person.name] += sum((line.due for line in own), ZERO)
    return {name: amount for name, amount in amounts.items() if amount}


def _amounts_in(file: bytes) -> list[tuple[str, Decimal]]:
    return [(row["employee"], Decimal(row["amount"])) for row in csv.DictReader(io.StringIO(file.decode()))]


def _as_logged(session: Session) -> bytes:
    """A migrated closing: what is allowed, less what the log says that an earlier one paid."""
    verdicts, earlier = session.audit.verdicts, paid_closing(session.log.steps)
    shares = [
        _Share(each.claim, each.allowed) for each in verdicts if each.allowed and not each.claim.company_paid
    ]
    for name, email, centre, account, _, amount in earlier.data.get("payments", ()) if earlier else ():
        claim = Claim(0, "", employee=name, email=email, cost_centre=centre, account=account)
        shares.append(_Share(claim, ZERO, Decimal(amount)))
    return _as_csv(session, shares)


def _amount(shares: Iterable[_Share]) -> Decimal:
    return sum((share.allowed - share.already_paid for share in shares), ZERO)


def _as_csv(session: Session, shares: Sequence[_Share]) -> bytes:
    """One row for each payee, cost centre and account. An amount may be negative."""
    currency, rows = session.audit.currency, []
    for person, own in by_payee(shares, lambda share: share.claim):
        splits: dict[tuple[str, ...], list[_Share]] = defaultdict(list)
        for share in own:
            splits[
                tuple(fold(name) or name for name in (share.claim.cost_centre, share.claim.account))
            ].append(share)
        for _, split in sorted(splits.items()):
            allowed = sum((share.allowed for share in split), ZERO)
            if amount := _amount(split):
                figures = {"amount": amount, "allowed": allowed, "already_paid": allowed - amount}
                rows.append(
                    {name: plain(figure, currency) for name, figure in figures.items()}
                    | {name: getattr(split[0].claim, name) for name in ("cost_centre", "account")}
                    | {"employee": person.name, "email": person.email, "currency": currency or ""}
                    | {"claims": str(sum(bool(share.allowed) for share in split))}
                )
    roles = session.audit.book.roles
    names = [
        name for name in ("email", "cost_centre", "account") if name in roles or any(r[name] for r in rows)
    ]
    workings = ("allowed", "already_paid") * any(share.already_paid for share in shares)
    header = "employee", *names, "amount", "currency", "claims", *workings
    return as_csv(header, ([row[name] for name in header] for row in rows))

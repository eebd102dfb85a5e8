"""One person's claims, in this packet and in earlier runs, with their cuts and habits."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from auditcore.audit import HABIT, is_just_under, thresholds
from auditcore.model.claims import Claim
from auditcore.model.history import Line
from auditcore.review.session import Session
from auditcore.text import count, person_key
from auditcore.text.money import ZERO, plain

_MOST_LINES = 1000


class Claimed(NamedTuple):
    claim: Claim
    amount: Decimal
    allowed: Decimal
    cut: Decimal  # reduced or rejected; what is held is not cut
    source: int | Line  # its position in this packet, or its last line in a run


def claims_of(session: Session, name: str) -> list[Claimed]:
    """This packet's, then the paid ones from the newest. Each purchase is listed once."""
    own = [
        Claimed(each.claim, each.amount, each.allowed, each.reduced + each.rejected, at)
        for at, each in enumerate(session.audit.verdicts)
        if person_key(each.claim.employee) == person_key(name)
    ]
    seen = {line.purchase for purchase in session.paid.own.values() for line in purchase.lines}
    for line in session.history.lines_of_person(name, _MOST_LINES) if name else ():
        if not line.run.void and line.purchase not in seen:
            seen.add(line.purchase)
            own.append(Claimed(line.claim, line.amount, line.allowed, line.amount - line.allowed, line))
    return own


def habits(session: Session, claims: Sequence[Claimed]) -> Iterator[str]:
    """Facts, in words that suggest no intent. Runs in another currency are left out."""
    home = session.audit.currency
    now = [
        each
        for each in claims
        if isinstance(each.source, int) and session.audit.verdicts[each.source].counted
    ]
    earlier = [each for each in claims if isinstance(each.source, Line) and each.source.run.currency == home]
    for label, group in (("This packet", now), ("Earlier packets", earlier)):
        cuts, claimed = [each.cut for each in group if each.cut], sum((each.amount for each in group), ZERO)
        cut = f"{len(cuts):,} cut, by {plain(sum(cuts, ZERO), home)}" if cuts else "none cut"
        yield (
            f"{label}: {count(len(group), 'claim')} for {plain(claimed, home)}; {cut}."
            if group
            else f"{label}: no claims."
        )
    for rule in dict.fromkeys(thresholds(session.audit.book)):
        if (times := sum(is_just_under(each.claim, rule) for each in now + earlier)) >= HABIT:
            yield f"{times:,} claims lie just under the {rule.kind} threshold of {rule.value}."

"""The part that each sum of money plays: a cap, a rate, or the threshold for a receipt or an approval."""

from collections.abc import Iterator

from auditcore.model.rules import Rule
from auditcore.policy.layout.statements import Statement
from auditcore.policy.recognisers import caps, naming
from auditcore.policy.recognisers.idle_amounts import idle_reading
from auditcore.policy.recognisers.limits import is_cap
from auditcore.policy.recognisers.mileage import distance_unit, is_bare_rate, read_mileage
from auditcore.policy.recognisers.papers import papers_for
from auditcore.policy.recognisers.pieces import Piece, is_terse, pieces
from auditcore.policy.recognisers.readings import Doubt, Found, Reading
from auditcore.policy.recognisers.thresholds import Paper, read_threshold
from auditcore.policy.wording import cue
from auditcore.subjects.topics import is_private

_MOST_AMOUNTS = 12  # in one statement; each is read beside all the others


def read_amounts(statement: Statement) -> Iterator[Reading]:
    found = pieces(statement.text)
    if len(found) > _MOST_AMOUNTS:
        yield Doubt("it has too many amounts to tell apart")
        return
    papers: tuple[Paper, ...] = ()
    subjects: tuple[str, ...] = ()
    for piece in found:
        if idle := idle_reading(piece, statement):
            yield idle
        elif (per := distance_unit(piece, statement, found)) or is_bare_rate(piece, statement):
            yield read_mileage(piece, statement, per, found[0])
        elif papers := papers_for(piece, statement, papers):
            for paper in papers:
                yield from read_threshold(paper, piece, statement, found[0])
        elif not piece.amount.value and (nil := _nil_allowance(piece, statement)):
            yield nil
        elif is_cap(piece, statement, follows_cap=bool(subjects)):
            readings = list(caps.read_cap(piece, statement, found, subjects))
            subjects = tuple(r.rule.subject for r in readings if isinstance(r, Found) and r.rule.subject)
            yield from readings
        elif not any(other is not piece and other.amount.value == piece.amount.value for other in found):
            yield Doubt("its amount is no cap, rate or threshold that the audit knows")


def _nil_allowance(piece: Piece, statement: Statement) -> Found | None:
    """ "Alcohol: 0"."""
    named = naming.mentions(
        " ".join([piece.text, *(f.text for f in statement.frames[:2] if f.kind == "label")])
    )
    is_allowance = is_terse(piece.text) or cue("granting").search(piece.before)
    if piece.amount.upper or not is_allowance or len(named) != 1 or not is_private(named[0].topic):
        return None
    return Found(Rule("prohibited", subject=named[0].name))

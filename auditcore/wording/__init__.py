"""How policies word their rules: the tags, phrases and subjects from which each kind's patterns are built.

text ─▶ tagging, figures, senses ─▶ spans ─▶ phrases ─▶ (a kind's patterns) ─▶ proposals
"""

from auditcore.wording.circumstances import (
    CLIENTS,
    HARMLESS,
    SHOWN,
    all_of,
    change_of,
    condition_of,
    dates_in,
    dates_of,
    exception,
    from_above,
    left_out,
    occasion_above,
    opening_case,
    qualifiers,
    section_of,
    shown_by,
)
from auditcore.wording.figures import FIGURE
from auditcore.wording.lists import NAMING, ListItem, entries, examples
from auditcore.wording.naming import Named, from_context, is_commonly_paid, known, name_of, named
from auditcore.wording.phrasing import VERB, Context, FrameKind, Phrase, Piece, folded, has_verb, phrases_in
from auditcore.wording.priced import EARLIER, Subject, continues_a_figure, period_of, subjects_of
from auditcore.wording.proposals import (
    ONLY_A_STEP,
    Patterns,
    Proposal,
    is_illustration,
    leftovers,
    quoted,
    reservations,
)
from auditcore.wording.refusals import BANS, HINTED, LISTED, PAID_ONESELF, Refusal, refusal_in, refuses
from auditcore.wording.spans import NOTHING, Span, Spans, joined, merged
from auditcore.wording.tagging import tag
from auditcore.wording.thresholds import (
    FOR_ALL,
    FROM_ABOVE,
    NO_RECEIPT,
    UNDERSTOOD,
    at_threshold,
    for_subjects,
    is_waived,
    side,
)

__all__ = [
    "BANS", "CLIENTS", "EARLIER", "FIGURE", "FOR_ALL", "FROM_ABOVE", "HARMLESS", "HINTED", "LISTED", "NAMING",
    "NOTHING", "NO_RECEIPT", "ONLY_A_STEP", "PAID_ONESELF", "SHOWN", "UNDERSTOOD", "VERB", "Context",
    "FrameKind", "ListItem", "Named", "Patterns", "Phrase", "Piece", "Proposal", "Refusal", "Span", "Spans",
    "Subject", "all_of", "at_threshold", "change_of", "condition_of", "continues_a_figure", "dates_in",
    "dates_of", "entries", "examples", "exception", "folded", "for_subjects", "from_above", "from_context",
    "has_verb", "is_commonly_paid", "is_illustration", "is_waived", "joined", "known", "left_out",
    "leftovers", "merged", "name_of", "named", "occasion_above", "opening_case", "period_of", "phrases_in",
    "qualifiers", "quoted", "refusal_in", "refuses", "reservations", "section_of", "shown_by", "side",
    "subjects_of", "tag",
]  # fmt: skip

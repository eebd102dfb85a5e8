"""Details that a claim must state: its purpose, and who attended."""

from collections.abc import Iterator

from auditcore.model.rules import Rule
from auditcore.policy.layout.statements import Statement
from auditcore.policy.quantities import figures
from auditcore.policy.recognisers import circumstances, naming
from auditcore.policy.recognisers.readings import Found, Reading
from auditcore.policy.recognisers.scope import scope_of
from auditcore.policy.wording import cue, pattern

# An expense that must "have a business purpose" need not state one.
_NOT_A_DETAIL = pattern(
    r"""\b(?:for|serve|serves|have|has|with|without|to)\ (?:an?\ )?
        (?:(?:clear|valid|legitimate|genuine|bona\ fide|\w+ate)\ )*(?:business\ )?purposes?\b
      | \bpurpose\ of\ this | \bper\ (?:attendee|participant) | \b(?:each|every)\ attendee
      | \b(?:attendee|participant)s?\ (?:must|should|shall|will|may|can|are|is|need|ha(?:s|ve))\b
            (?!\ (?:to\ )?(?:be\ (?:\w+ed|given)|required$))"""
)
_IMPERATIVE = pattern(r"(?:(?:for|on|with)\ [^,]{{1,40}},\ )?(?:please\ |always\ |kindly\ )?{stating}")
_UNSTATED = pattern(
    r"""\b(?:without|with\ no|missing|lacking|silent\ about|not\ (?:say|state|give|show|list))
        \ (?:(?:an?|the|stated|list\ of)\ )*(?:{purpose}|{attendees})
      | (?:{purpose}|{attendees})\ (?:\w+\ ){{0,4}}(?:blank|empty|missing|left\ (?:out|off))"""
)
_WHEN_CLAIMING = pattern(r"\bwhen(?:ever)?\ you\ (?:claim|file|submit)\b")
_TURNED_DOWN = pattern(r"{negation}|{forbidden}|\b(?:held|hold|returned|sent\ back|goes\ back)\b")


def _meals_in(text: str) -> tuple[str, ...]:
    return tuple(each.name for each in naming.mentions(text) if naming.is_kind_of(each.name, "meal"))


def read_details(statement: Statement) -> Iterator[Reading]:
    text = statement.text
    above = statement.lead
    if cue("where_possible").search(text) or text.lower().startswith("if "):
        return
    said = _NOT_A_DETAIL.sub(" ", text)
    is_item = not cue("verb").search(text) and cue("demand").search(above)
    is_required = cue("demand").search(text) and not cue("negation").search(text)
    if _UNSTATED.search(text) and _TURNED_DOWN.search(text):
        said = text
    elif not (is_item or is_required or _IMPERATIVE.match(text)) or (
        "receipt" in above.lower() and "show" in above.lower()
    ):
        return
    for field in ("purpose", "attendees"):
        found = cue(field).search(said) or (not cue("verb").search(text) and cue(field).fullmatch(above))
        if not found:
            continue
        scope = scope_of(
            _WHEN_CLAIMING.sub("for", text).replace("(", " ").replace(")", " "), statement, open_ended=False
        )
        subjects = scope.subjects
        if field == "attendees" and subjects == (None,) and not scope.stated:
            subjects = _meals_in(text) or ("meal", "entertainment")
        amounts = figures(text).amounts
        found_in = circumstances.conditions_in(_WHEN_CLAIMING.sub("for", text))
        condition = circumstances.all_of([c for c in found_in if c.about != "grade"])
        for subject in subjects:
            value = amounts[-1].value if amounts and not cue("ceiling").search(text) else None
            yield Found(
                Rule("claim_field", value, subject, condition=condition, exempt=scope.exempt, field=field),
                found[0],
            )

"""Kinds of claim that need approval at any amount."""

from collections.abc import Iterator
from decimal import Decimal

from auditcore.model.rules import Condition, Rule
from auditcore.policy.layout.statements import Statement
from auditcore.policy.quantities import figures
from auditcore.policy.recognisers import circumstances, naming
from auditcore.policy.recognisers.readings import Doubt, Found, Reading
from auditcore.policy.recognisers.scope import earlier_subjects
from auditcore.policy.recognisers.things import things
from auditcore.policy.wording import cue, pattern

_WHO = r"(?:[\w'/+&-]+\ ){0,6}?"
# "Software needs a manager's approval"
_NEEDS = pattern(
    r"""(?:^|\ )(?:always\ |also\ |all\ )?(?:
          (?:(?:will|shall)\ )?(?:requires?|needs?|takes?|wants?|calls?\ for|depends?\ on
            |must\ (?:have|get|receive|obtain|carry)
                |(?:(?:is|are|shall\ (?:\w+\ ){{0,3}}be)\ |(?<=^always\ ))(?:subject\ to|conditional\ on))
            \ {who}{approval}
        | (?:must|shall|should|needs?\ to|ha(?:s|ve)\ to|(?:is|are)\ to)\ (?:always\ |first\ )?be
            \ (?:pre-?\ ?)?(?:approved|authori[sz]ed|signed\ off|cleared|sanctioned|endorsed|agreed|okayed
                |run\ (?:past|by))
        | (?:(?:is|are)\ )?(?:(?:{paid}|{permitted}|qualif(?:y|ies))\ only|only\ (?:{paid}|{permitted})|^only)
            \ (?:with|if|when|after|once)\ {who}{approval}
        | (?:can|may)\ (?:be\ {paid}\ (?:once|after)
          |only\ be\ {paid}\ (?:if|with|once|after))\ {who}{approval}
      )""",
    who=_WHO,
)
# "Approval is required for software", "get approval before buying software"
_NEEDED_FOR = pattern(
    r"""(?:{approval}\ {who}(?:required|needed|mandatory|necessary|must\ be\ obtained)
         | \b(?:ask|check\ with)\ (?:your|a)\ (?:line\ )?manager(?=\ (?:first\ )?before)
         | \b(?:get|obtain|seek|need|require|ask\ for)\ {who}{approval}
            | \b(?:must|has\ to|needs\ to)\ (?:pre-?)?(?:approve|authori[sz]e|sign\ off)(?:\ (?:it|them)\b)?)
        (?:\ (?:from|by)\ {who}\w+)??(?:\ in\ advance|\ first)?
        (?:\ (?:for|on|before\ (?:you\ )?(?:buy|book|purchas|rent|order|tak|hir)\w*)
          \ |\ (?=all|any|every|each)
            |,\ (?:even|whatever|any|every)\b.*|\W*$)""",
    who=_WHO,
)
# "Do not buy software without approval"
_NOT_WITHOUT = pattern(
    r"""(?:(?P<what>.+)\ (?:cannot|(?:may|must|shall)\ not)\ be\ (?:bought|purchased|booked|ordered|rented)
         | .{{0,20}}(?:not|never)\ (?:buy|purchase|book|order|rent)\ (?P<it>.+))
        \ without\ {who}{approval}.{{0,40}}""",
    who=_WHO,
)
_APPROVED = pattern(r"approve|authori|cleared")
_YES = pattern(r"(?:yes|y|always|required)\b.{{0,30}}")
_AT_ANY_AMOUNT = pattern(
    r",?\ ?\(?(?:regardless\ of|whatever|irrespective\ of|no\ matter|of\ any|at\ any|in\ any"
    r"|however\ \w+)\b[^,]*,?"
)
_ALL = pattern(r"(?:(?:{every}|the|your|business|of)\ )*(?:expense\ |reimbursement\ )?{all_claims}")
_OPENS_WITH_FOR = pattern(r"for\ ([^,]+),")
_REQUIRED = pattern(r"\b(?:required?|requires|needs?|needed|must)\b|^pre-?approvals?:?$")
_PURCHASE_OF = pattern(r"^(?:the\ )?(?:purchases?|buying|hire)\ of\ (?:an?\ |any\ )?")
_OR_ELSE = pattern(r",?\ (?:or|otherwise)\ (?:we|it|they|you)\ .*")
_NARROWED = pattern(r"\b(?:if|when|where|unless|except)\b.*")


def read_approvals(statement: Statement) -> Iterator[Reading]:
    text = statement.text
    # Tested first because the patterns below are slow to compile.
    is_mentioned = cue("approval").search(f"{text} {statement.lead}") or _APPROVED.search(text)
    if figures(text).amounts or not is_mentioned:
        return
    if "without" in text.lower() and (unasked := _NOT_WITHOUT.fullmatch(text)):
        yield from _approval(unasked["what"] or unasked["it"], "", statement, 0)
        return
    if cue("negation").search(_OR_ELSE.sub("", text.replace("no matter", ""))) or text.endswith(":"):
        return
    above = statement.frames[0] if statement.frames and statement.listed else None
    if needs := _NEEDS.search(text):
        yield from _approval(text[: needs.start()], text[needs.end() :], statement, 0)
    elif needed := _NEEDED_FOR.search(text):
        opening = _OPENS_WITH_FOR.match(text)
        yield from _approval(opening[1] if opening else text[needed.end() :], "", statement, 0)
    elif above and _opens_list(above.text):
        if above.kind in ("column", "label") and _YES.fullmatch(text):
            yield from _approval("", "", statement, above.line)
        elif above.kind != "column" and not cue("verb").search(text) and not cue("approval").search(text):
            # The lead-in or heading is what states the rule.
            yield from _approval(text, "", statement, above.line)


def _opens_list(text: str) -> bool:
    is_negated = cue("negation").search(text) or figures(text).amounts
    return bool(cue("approval").search(text) and _REQUIRED.search(text) and not is_negated)


def _approval(what: str, rest: str, statement: Statement, line: int) -> Iterator[Reading]:
    what = _AT_ANY_AMOUNT.sub("", what).strip(" ,")
    what = _PURCHASE_OF.sub("", what)
    if what.lower() in ("it", "they", "these", "those", "all of them"):
        what = ""
    if not what:
        label = next(
            (
                frame.text
                for frame in statement.frames
                if frame.kind in ("label", "lead") and not cue("paperwork").search(frame.text)
            ),
            "",
        )
        above = naming.context_subjects(statement.frames) or earlier_subjects(statement)
        what = label if naming.mentions(label) else " and ".join(above)
    found = [*circumstances.conditions_in(what), *circumstances.frame_conditions(statement.frames)]
    if narrowed := _NARROWED.search(rest):
        found += circumstances.conditions_in(narrowed[0]) or [Condition(narrowed[0], "exception")]
    condition = circumstances.all_of([each for each in found if each.about != "grade"])
    if _ALL.fullmatch(what):
        for subject in naming.context_subjects(statement.frames[:1]) or (None,):
            yield Found(Rule("approval", Decimal(0), subject, condition=condition, line=line), "approv")
        return
    for thing in (
        things(cue("international").sub("", cue("domestic").sub("", what)).strip()) if what else (None,)
    ):
        # A trip is approved as a whole, before any claim exists.
        is_trip = (
            thing is not None and (thing.topic == "travel" or thing.name == "trip") and condition is None
        )
        if (
            thing is None
            or thing.qualifier
            or is_trip
            or (not thing.topic and (line or cue("not_a_purchase").search(thing.name)))
        ):
            yield Doubt("it asks for approval in a case that the audit cannot tell from a claim")
        else:
            yield Found(Rule("approval", Decimal(0), thing.name, condition=condition, line=line), "approv")

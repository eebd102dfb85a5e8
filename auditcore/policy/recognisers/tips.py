"""Limits on tips."""

from collections.abc import Iterator

from auditcore.model.rules import Condition, Rule
from auditcore.policy.layout.statements import Statement
from auditcore.policy.quantities import figures
from auditcore.policy.recognisers import circumstances, naming, units
from auditcore.policy.recognisers.idle_amounts import is_past
from auditcore.policy.recognisers.readings import Doubt, Found, Reading
from auditcore.policy.wording import cue, pattern

_RANGE_OPENS = pattern(r"\ ?(?:-|–|to|and)\ ?\d")
_TIPS_ON = pattern(r"{tip}\ (?:on|for)\ ")
_FOR_WHAT = pattern(
    r"""\b(?:for|on|at|in)\ (?!the\ (?:\S+\ )?(?:bill|total|amount|check|subtotal)|{tip}|top\b
        |(?:the\ very\ |the\ )?most\b
        |you\b|your\ own|total\b)[a-z][^,;()]*"""
)


def read_tips(statement: Statement) -> Iterator[Reading]:
    text = statement.text
    percents = [span for span in figures(text).percents if not _RANGE_OPENS.match(text, span.end)]
    around = (text, *statement.earlier[:1], *(frame.text for frame in statement.frames[:3]))
    is_about_tips = any(map(cue("tip").search, around))
    if "service charge" in text.lower():  # one that is merely added limits nothing
        is_about_tips = bool(cue("ceiling").search(text) or cue("over").search(text))
    for index, span in enumerate(percents):
        if is_past(text[: span.start]):
            continue
        if not is_about_tips or span.value > 100 or cue("tax").search(text[span.end : span.end + 5]):
            yield Doubt("the audit checks no percentage but a tip's")
            continue
        start = percents[index - 1].end if index else 0
        end = percents[index + 1].start if index + 1 < len(percents) else len(text)
        after = text[span.end : end]
        conditions = [*circumstances.conditions_in(after if index else text[:end], cases=False)]
        conditions += circumstances.frame_conditions(statement.frames)
        what = _FOR_WHAT.search(after)
        before = text[start : span.start]
        said = what[0] if what else before if len(percents) > 1 or _TIPS_ON.match(before) else ""
        named = [each.name for each in naming.mentions(said) if each.topic not in ("tip", "travel")]
        if what and not named and not conditions and not cue("same_tip").search(what[0]):
            conditions.append(Condition(what[0].strip(), "case"))
        rule = Rule(
            "tip",
            span.value,
            " and ".join("meal" if name == "restaurant" else name for name in named) or None,
            condition=circumstances.all_of(conditions),
            before_tax=any(map(units.before_tax, (text, *around[1:2]))),
        )
        yield Found(rule, span.written)

"""What an amount is counted by: a night, a month, a mile, a person."""

from typing import Literal, cast

from auditcore.model.rules import Per
from auditcore.policy.wording import pattern

PERIODS: tuple[Per, ...] = ("claim", "night", "day", "week", "month", "quarter", "year", "trip")

_EACH = r"""(?:\b(?:per|a|an|each|every|any|any\ one|one|in\ 1)[\ -]|/\ ?|\bper\ \w+\ and[ ]
        |(?:^|(?<=¤))\ (?:for\ |by\ |in\ |to\ |of\ it\ a\ )?(?:the\ )?)
        (?:(?:calendar|fiscal|financial|tax|full|working|business|travel|single|academic|room|person
        |rolling|work|hotel|given|driven|travell?ed)\ )?"""
_DISTANCE = pattern(
    r"(?:{each}|\bmultiply\ (?:your\ |the\ )?|^(?:business\ )?(?=\w+s\ ))"
    r"(?:(?P<mile>miles?|mi)|(?P<km>km|kms|kilomet(?:er|re)s?))\b",
    each=_EACH,
)
_PERIOD = pattern(
    r"""{each}(?:(?P<night>night|nt|overnight)|(?P<day>day|workday|24\ hours?|24-hour\ period)
        |(?P<week>week|wk)
        |(?P<month>month|mo|mth)|(?P<quarter>quarter)|(?P<year>year|yr|annum|12\ months))\b
            (?!\ (?:pass(?:es)?\b|trip))""",
    each=_EACH,
)
# "the day's total", "over the course of a year"
_WHOLE_PERIOD = pattern(
    r"""(?:\b(?:a|the|one|1)\ (?=\w+'s)|\b(?:in|for|over)\ (?:the\ course\ of\ )?(?:the|1)
        \ (?:calendar\ |whole\ )?
        |\((?=\w+\)))
        (?:(?P<night>night)|(?P<day>day)|(?P<week>week)|(?P<month>month)|(?P<quarter>quarter)|(?P<year>year))
        \b(?!\ (?:of|before|after|following|in\ which|you|that)\b)""",
    clues="'s |the |1 |(",
)
_ADVERB = pattern(
    r"""\b(?:(?P<night>nightly)|(?P<day>daily|per[\ -]diems?)|(?P<week>weekly)
        |(?P<month>monthly|(?<=^\ )p\.?m)
        |(?P<quarter>quarterly)|(?P<year>yearly|annual(?:ly)?|p\.a))\b"""
)
_TRIP = pattern(
    r"""(?:\b(?:per|each|a(?=\ trip\W*$))[\ -]|/\ ?)(?:business\ |round[\ -]|return\ )?trip\b
      | \bfor\ (?:the(?:\ whole|\ entire)?|a\ single|(?:any\ )?one|any)\ trip"""
)
_ONCE = pattern(
    r"(?:\b(?:per|each)[\ -]|/\ ?)(?:single\ )?{once}|\bone[\ -](?:time|off)\b|^\ (?:each|apiece)\W*$"
)
_UNCHECKED = pattern(
    r"""(?:\b(?:per|an|each|every)\ |/){unchecked_period} | \blifetime\b
      | \b(?:every|per|over)\ (?:[2-9]|1[013-9]|2[0-35-9]|[3-9]\d)[\ -](?:year|month|week)""",
    clues="per |an |each |every |/|over |lifetime",
)
# "Once a month at 30 a head" limits each occasion.
_HOW_OFTEN = pattern(r"\b(?:once|twice|times)\ (?:a|per|each|every)\ \w+")
# "…one a year, plus up to 60 for…": the period stays with what came first.
_ANOTHER_GRANT = pattern(
    r"\b(?:plus|and\ (?:we\ )?(?:will\ )?(?:contribute|pay|cover|reimburse|give))\ (?=up\ to)"
)
_WHO_GETS = pattern(r"^(?:each|every)\ \w+\ (?={verb})", clues="each |every ")
_HOURS = pattern(r"\b(?:hours|days)\ (?:in\ )?(?:a|per)\ \w+")  # "working 10 hours a day" counts no money
_PER_PERSON = pattern(
    r"(?:\b(?:per|(?<!^)a|each|every|by(?=\ person))[\ -]|/\ ?){person}(?!\ of\b)"
    r"|\b(?:team|client)\b.*¤\ each\b|¤\ ?(?:pp\b|p\.p|p/p)"
)
_PERSON = pattern(r"\bper[\ -](?:person|head|attendee)\b")
_BEFORE_TAX = pattern(
    r"""{leaving_out}\.?[\ -]?(?:\w+\ (?:and|or|&)\ )?(?:\w+\ )?{tax}|\+\ ?{tax}
      | {tax}(?:\ and\ \w+)?\ (?:(?:is|are)\ )?(?:excluded|extra|on\ top|not\ included)|\bpretax
      | \bsub-?total""",
    clues="tax|vat|gst|hst|total",
)
_BEFORE_TIP = pattern(
    r"""{leaving_out}\.?[\ -]?(?:\w+\ (?:and|or|&)\ )?{tip}
      | {tip}(?:\ and\ \w+)?\ (?:(?:is|are)\ )?(?:excluded|extra|on\ top|not\ included)""",
    clues="tip|gratuit",
)


def distance_unit(text: str) -> Per | None:
    found = _DISTANCE.search(text)
    return cast(Per, found.lastgroup) if found else None


def period(text: str) -> Per | Literal["unchecked"] | None:
    """The period that the words name, reading first those after the amount's mark."""
    before, _, after = (_HOW_OFTEN.sub("", text) if per_person(text) or " each" in text else text).rpartition(
        "¤"
    )
    before = _HOURS.sub("", _ANOTHER_GRANT.split(before)[-1])
    # "Each project gets…" says who does, not how often.
    if _UNCHECKED.search(f"{_WHO_GETS.sub('', before)} {after}"):
        return "unchecked"
    for part in (after, before):
        if found := _PERIOD.search(part):
            return cast(Per, found.lastgroup)
        if _TRIP.search(part):
            return "trip"
        if (once := _ONCE.search(part)) and not (once[0].strip(" .,") == "each" and _ADVERB.search(before)):
            return "claim"
    if found := _WHOLE_PERIOD.search(f"{after} {before}"):
        return cast(Per, found.lastgroup)
    found = _ADVERB.search(after) or next(reversed(list(_ADVERB.finditer(before))), None)
    # "Within that daily figure, dinner…" points back to another cap.
    if not found or found.string[: found.start()].lower().endswith(("that ", "this ")):
        return None
    return cast(Per, found.lastgroup)


def per_person(text: str) -> bool:
    return bool(_PER_PERSON.search(text) if "¤" in text else _PERSON.search(text))


def before_tax(text: str) -> bool:
    return bool(_BEFORE_TAX.search(text))


def before_tip(text: str) -> bool:
    return bool(_BEFORE_TIP.search(text))

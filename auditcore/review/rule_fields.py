"""A rule as the keys and values of rules.toml, and back."""

import datetime
from collections.abc import Collection, Mapping
from dataclasses import asdict
from decimal import Decimal
from typing import Any, get_args

from auditcore.model.rules import Condition, Per, Rule
from auditcore.rules import KINDS, Field
from auditcore.text.money import currency_code, read_amount

_SWITCHES = ("per_person", "inclusive", "lifted_by_approval", "before_tax", "before_tip", "working_days")
_KEYS = (
    "kind",
    "value",
    "subject",
    "per",
    "currency",
    "field",
    "exempt",
    "condition",
    "start",
    "end",
    *_SWITCHES,
)
_ABOUT = ("place", "grade", "trip", "attendees", "case", "exception")


class BadField(ValueError):
    def __init__(self, key: str, problem: str) -> None:
        super().__init__(problem)
        self.key = key


def fields_of(rule: Rule) -> dict[str, Any]:
    fields = {key: value for key, value in asdict(rule).items() if key in _KEYS and value}
    if rule.value is not None:
        fields["value"] = f"{rule.value:f}"
    fields |= {key: str(fields[key]) for key in ("start", "end") if key in fields}
    if rule.condition:
        fields["condition"] = _condition_fields(rule.condition)
    return {key: fields[key] for key in _KEYS if key in fields}


def _condition_fields(condition: Condition) -> dict[str, Any]:
    fields = asdict(condition) | {"also": [_condition_fields(each) for each in condition.also]}
    return {key: value for key, value in fields.items() if value}


def rule_from(fields: Mapping[str, Any]) -> Rule:
    """Raises BadField, naming the key at fault."""
    only_known(fields, _KEYS)
    kind = _one_of(fields, "kind", tuple(KINDS))
    own = {field.key: field for field in KINDS[kind].fields}
    subject = _text(fields, "subject").strip().lower() or None
    if subject is None and "subject" in own and own["subject"].required:
        raise BadField("kind", f'a {kind} rule needs a subject, such as subject = "alcohol"')
    currency = _text(fields, "currency")
    if currency and not currency_code(currency):
        raise BadField("currency", f'"{currency}" is no currency code that is known, such as EUR')
    for switch in _SWITCHES:
        if not isinstance(fields.get(switch, False), bool):
            raise BadField(switch, f"{switch} must be true or false")
    start, end = _date(fields, "start"), _date(fields, "end")
    if start and end and end < start:
        raise BadField("end", "end must not lie before start")
    any_period = Field("per", "", "option", options=get_args(Per))  # a threshold may be for each night
    return Rule(
        kind=kind,
        value=_value(fields, kind) if "value" in fields or "value" in own else None,
        subject=subject,
        per=_option({"per": "claim" if kind == "cap" else None, **fields}, own.get("per", any_period)),
        currency=currency_code(currency),
        condition=_condition(fields.get("condition")),
        exempt=_texts(fields, "exempt"),
        field=_option(fields, own["field"]) if "field" in own else None,
        start=start,
        end=end,
        **{switch: fields.get(switch, False) for switch in _SWITCHES},
    )


def _option(fields: Mapping[str, Any], field: Field) -> Any:
    return _one_of(fields, field.key, field.options) if field.required or fields.get(field.key) else None


def _date(fields: Mapping[str, Any], key: str) -> datetime.date | None:
    """TOML's own date, or the same in quotes."""
    try:
        return datetime.date.fromisoformat(str(fields[key]).strip()) if fields.get(key) else None
    except ValueError:
        raise BadField(key, f'{key} must be a date, such as {key} = "2026-07-01"') from None


def only_known(fields: Mapping[str, Any], keys: Collection[str]) -> None:
    for key in fields:
        if key not in keys:
            raise BadField(key, f'"{key}" is not one of {", ".join(keys)}')


def _value(fields: Mapping[str, Any], kind: str) -> Decimal:
    read = read_amount(str(fields.get("value", "")), ".")
    if read is None or read[0] < 0:
        raise BadField("value", f'a {kind} rule needs a value of zero or more, such as value = "75.00"')
    return read[0]


def _condition(given: object) -> Condition | None:
    if given is None or isinstance(given, str):
        return Condition(given) if given else None
    if not isinstance(given, dict) or not _text(given, "text"):
        raise BadField("condition", "a condition is text, or a table with a text")
    only_known(given, ("text", "about", "values", "negated", "otherwise", "open_ended", "also"))
    about = _one_of({"about": "case", **given}, "about", _ABOUT)
    if not isinstance(also := given.get("also", []), list):
        raise BadField("also", "also must be a list of conditions")
    return Condition(
        given["text"],
        about,
        _texts(given, "values"),
        also=tuple(filter(None, map(_condition, also))),
        **{flag: given.get(flag) is True for flag in ("negated", "otherwise", "open_ended")},
    )


def _one_of(fields: Mapping[str, Any], key: str, options: tuple[str, ...]) -> Any:
    given = str(fields.get(key)).strip().lower()
    if given not in options:
        raise BadField(key, f"{key} must be one of {', '.join(options)}")
    return given


def _text(fields: Mapping[str, Any], key: str) -> str:
    text = fields.get(key, "")
    if not isinstance(text, str):
        raise BadField(key, f"{key} must be text in quotes")
    return text


def _texts(fields: Mapping[str, Any], key: str) -> tuple[str, ...]:
    texts = fields.get(key, ())
    if not isinstance(texts, list | tuple) or not all(isinstance(text, str) for text in texts):
        raise BadField(key, f'{key} must be a list of texts, such as ["mileage"]')
    return tuple(texts)

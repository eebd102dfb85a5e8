"""Correcting or making a rule, one question at a time."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from auditcore.errors import Refused
from auditcore.model.rules import Rule
from auditcore.review.correcting import typed_amount
from auditcore.review.rule_fields import BadField, fields_of, rule_from
from auditcore.rules import KINDS, describe
from tui.modes.dialogs import Choice, Picker, Prompt

if TYPE_CHECKING:
    from tui.app import ReviewApp

Fields = dict[str, Any]
Save = Callable[[Rule], object]

_KINDS = {
    "cap": "Cap on an amount",
    "receipt": "Receipt required above an amount",
    "no_receipt": "No receipt required",
    "approval": "Approval required above an amount",
    "deadline": "Deadline in days",
    "tip": "Tip limit in percent",
    "mileage": "Mileage rate",
    "prohibited": "Not reimbursable",
    "claim_field": "Something the claim must state",
    "receipt_field": "Something the receipt must show",
    "refused_document": "A document that is no receipt",
}
_LABELS = {"value": "Figure", "subject": "Subject", "per": "Period or unit", "field": "Which"}
_QUESTIONS = {
    "value": "The amount, days or percent; 0 where a receipt or approval is always required:",
    "subject": "What it is about, such as hotel or alcohol; empty for every claim:",
}
_SWITCHES = {
    "per_person": ("Per person", ("cap",)),
    "lifted_by_approval": ("Lifted by an approval", ("cap", "prohibited")),
    "inclusive": ("Includes the figure itself", ("receipt", "approval")),
    "before_tax": ("Measured before tax", ("cap", "tip")),
    "working_days": ("Working days only", ("deadline",)),
    "before_tip": ("Measured before tip", ("cap",)),
}


def edit(app: ReviewApp, rule: Rule, save: Save) -> None:
    fields = fields_of(rule)
    choices = [
        Choice(_LABELS[key], partial(_ask, app, fields, [key], save), str(fields.get(key, "every claim")))
        for key in sorted(_keys(rule.kind), key=lambda key: key != "value")
    ]
    for key, (label, kinds) in _SWITCHES.items():
        if rule.kind in kinds:
            flipped = {**fields, key: not fields.get(key)}
            choices.append(
                Choice(
                    label,
                    partial(_ask, app, flipped, [], save),
                    "yes → no" if fields.get(key) else "no → yes",
                )
            )
    if rule.condition:
        always = {key: value for key, value in fields.items() if key != "condition"}
        choices.append(
            Choice(
                "Always apply it", partial(_ask, app, always, [], save), f"now only: {rule.condition.text}"
            )
        )
    app.modes.append(Picker(app, f"Correct: {describe(rule)}", choices))


def create(app: ReviewApp, save: Save) -> None:
    choices = [
        Choice(label, partial(_ask, app, {"kind": kind}, _keys(kind), save)) for kind, label in _KINDS.items()
    ]
    app.modes.append(Picker(app, "Add a rule", choices))


def _keys(kind: str) -> list[str]:
    return [field.key for field in KINDS[kind].fields if field.required or field.key == "subject"]


def _ask(app: ReviewApp, fields: Fields, keys: list[str], save: Save) -> None:
    """Ask for the first of `keys`, then the rest, then save."""
    if not keys:
        try:
            rule = rule_from(fields)
        except BadField as error:
            raise Refused(f"{str(error).capitalize()}.") from None
        save(rule)
        return
    key, kind = keys[0], fields["kind"]

    def answered(answer: str) -> None:
        value = f"{typed_amount(answer.rstrip('% ')):f}" if key == "value" else answer
        _ask(app, {**fields, key: value}, keys[1:], save)

    if key in _QUESTIONS:
        app.modes.append(Prompt(app, _LABELS[key], [_QUESTIONS[key]], answered, fields.get(key, "")))
    else:
        options = next(field.options for field in KINDS[kind].fields if field.key == key)
        app.modes.append(
            Picker(app, _LABELS[key], [Choice(each, partial(answered, each)) for each in options])
        )

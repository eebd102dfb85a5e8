"""Correcting or making a rule, one field at a time."""

from typing import Any

from auditcore.errors import Refused
from auditcore.model.rules import Clause, Rule
from auditcore.review.correcting import typed_amount
from auditcore.review.rule_fields import BadField, fields_of, rule_from
from auditcore.rules import KINDS, Field, describe
from tui.frame.desk_page import DeskPage
from tui.frame.dialogs import Option, Picker, Prompt


async def correct(page: DeskPage, clause: Clause, rule: Rule) -> None:
    """An unsure rule is enforced once it is corrected."""
    page.session.must_be_open()
    values = fields_of(rule)
    fields = sorted(KINDS[rule.kind].fields, key=lambda field: field.key != "value")
    options = [Option[Field | str](field.label, field, _now(field, values)) for field in fields]
    if rule.condition:
        options.append(Option("Always apply it", "always", f"now only: {rule.condition.text}"))
    options.append(Option("Switch it off", "off", "no claim is checked against it"))
    chosen = await Picker(f"Correct: {describe(rule)}", options).ask()
    if chosen == "off":
        await switch_off(page, clause, rule)
        return
    changed = {"condition": None} if isinstance(chosen, str) else {chosen.key: await _ask(chosen, values)}
    new = _rule(values | changed)
    rules = [new if each == rule else each for each in clause.rules] + [new] * (rule not in clause.rules)
    await save(page, clause, rules, f"Corrected the rule: {describe(new)}")


async def add(page: DeskPage, clause: Clause | None) -> None:
    page.session.must_be_open()
    kinds = sorted(KINDS.items(), key=lambda pair: pair[0] != "cap")  # the one most often wanted
    kind = await Picker("Add a rule", [Option(each.title, name) for name, each in kinds]).ask()
    values: dict[str, Any] = {"kind": kind}
    for field in KINDS[kind].fields:
        if field.required or field.key == "subject":
            values[field.key] = await _ask(field, values)
    new = _rule(values)
    await save(page, clause, [*(clause.rules if clause else ()), new], f"Added the rule: {describe(new)}")


async def switch_off(page: DeskPage, clause: Clause, rule: Rule) -> None:
    others = [each for each in clause.rules if each != rule]
    await save(page, clause, others, f"Switched off the rule: {describe(rule)}")


async def save(page: DeskPage, clause: Clause | None, rules: list[Rule] | None, summary: str) -> None:
    await page.work("Checking claims", lambda _: page.review.correct_rules(clause, rules, summary))
    page.saved()


def _now(field: Field, values: dict[str, Any]) -> str:
    if field.type == "switch":
        return "yes → no" if values.get(field.key) else "no → yes"
    return str(values.get(field.key, "every claim" if field.key == "subject" else "none"))


async def _ask(field: Field, values: dict[str, Any]) -> object:
    if field.type == "switch":
        return not values.get(field.key)
    if field.type == "option":
        return await Picker(field.label, [Option(each, each) for each in field.options]).ask()
    take = (lambda typed: f"{typed_amount(typed.rstrip('% ')):f}") if field.type == "figure" else str.strip
    return await Prompt(field.label, [field.prompt], take, str(values.get(field.key, ""))).ask()


def _rule(values: dict[str, Any]) -> Rule:
    try:
        return rule_from(values)
    except BadField as error:
        raise Refused(f"{str(error).capitalize()}.") from None

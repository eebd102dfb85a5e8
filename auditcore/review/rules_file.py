"""Corrections to the policy's reading. They are tied to a clause's text, so edits elsewhere leave them be."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from auditcore.errors import InputError
from auditcore.model.rules import Clause, Policy, Rule
from auditcore.review.rule_fields import BadField, fields_of, only_known, rule_from
from auditcore.rules import describe
from auditcore.text import fold_text, shorten
from auditcore.text.decoding import decode

VERSION = 1
_HEADING = f"""\
# Corrections to how the policy is read. Each replaces all the rules of its clause:
# one with no rule switches the clause off, and one with no clause adds its rules.
version = {VERSION}
"""
_REMEDY = "Mend that line, or remove the correction"


class Correction(NamedTuple):
    clause: str  # "" for rules that no clause states
    under: str  # its heading, where the same words stand under several
    rules: tuple[Rule, ...]
    file: Path
    line: int

    def is_for(self, clause: Clause) -> bool:
        if not self.clause:
            return False
        is_same = fold_text(self.clause) == fold_text(clause.text)
        return is_same and fold_text(self.under) in ("", fold_text(clause.context))


def read_text(file: Path) -> str:
    try:
        return decode(file.read_bytes())
    except OSError as error:
        raise InputError(
            file, f"cannot be read ({error.strerror})", "Check the path and its permissions"
        ) from None


def read_corrections(text: str, file: Path) -> list[Correction]:
    try:
        document = tomllib.loads(text, parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        problem, _, place = str(error).partition(" (at ")
        line = int(found[1]) if (found := re.match(r"line (\d+)", place)) else text.count("\n") + 1
        raise InputError(file, f"this is not valid TOML ({problem.lower()})", _REMEDY, line) from None
    if str(document.get("version", VERSION)) != str(VERSION):
        line = _line_of(text, "version", 1)
        raise InputError(file, "it was written by a newer version", "Upgrade expense-review", line)
    starts, rule_starts = iter(_headers(text, "correction")), iter(_headers(text, r"correction\.rule"))
    corrections, line = [], 1
    try:
        only_known(document, ("version", "correction"))
        for entry in _tables(document, "correction"):
            line = start = next(starts, line)
            only_known(entry, ("clause", "under", "rule"))
            rules = []
            for fields in _tables(entry, "rule"):
                line = next(rule_starts, line)
                rules.append(rule_from(fields))
            clause, under = str(entry.get("clause", "")), str(entry.get("under", ""))
            corrections.append(Correction(clause, under, tuple(rules), file, start))
    except BadField as error:
        raise InputError(file, str(error), _REMEDY, _line_of(text, error.key, line)) from None
    return corrections


def corrected(policy: Policy, corrections: Sequence[Correction]) -> Policy:
    """The policy with its corrections, later ones winning. One whose clause has gone becomes a warning."""
    clauses, warnings = list(policy.clauses), list(policy.warnings)
    for correction in corrections:
        matches = [at for at, clause in enumerate(policy.clauses) if correction.is_for(clause)]
        for at in matches:
            clauses[at] = _corrected_clause(policy.clauses[at], correction)
        if not correction.clause:
            for rule in correction.rules:
                added = replace(
                    rule, clause=describe(rule), correction=f"rule added in {correction.file.name}"
                )
                clauses.append(Clause(added.clause, 0, 0, "enforced", (added,)))
        elif not matches:
            warnings.append(
                f"{correction.file}, line {correction.line}: the correction is not applied, since the "
                f'policy no longer says "{shorten(correction.clause)}". Correct the new clause, and remove '
                "this correction."
            )
    return replace(policy, clauses=tuple(clauses), warnings=tuple(warnings))


def with_correction(
    text: str, file: Path, policy: Policy, clause: Clause | None, rules: Iterable[Rule] | None
) -> str:
    """The file's text with the clause's rules replaced, or with None its correction withdrawn.

    Comments and the other corrections stay as the user wrote them. With no clause, the rules are added.
    """
    import tomlkit
    from tomlkit.items import AoT

    document = tomlkit.parse(text or _HEADING)
    entries = document.get("correction", tomlkit.aot())
    if clause:
        _withdraw(clause, entries, read_corrections(text, file))
    added: list[Any] = []
    if not isinstance(entries, AoT) or not entries:  # an inline list cannot be added to below
        added = entries.unwrap()
        document.pop("correction", None)
    if rules is not None and (entry := _entry(policy, clause, rules)):
        added.append(entry)
    parts = tomlkit.dumps(document), tomlkit.dumps({"correction": added}) if added else ""
    return "\n".join(part.strip() + "\n" for part in parts if part)


def _withdraw(clause: Clause, entries: list[Any], corrections: list[Correction]) -> None:
    """An added rule has no clause in the policy, and is known by its plain words."""
    for at, correction in reversed(list(enumerate(corrections))):
        if correction.is_for(clause):
            del entries[at]
        elif not clause.line and not correction.clause:
            for nth, rule in reversed(list(enumerate(correction.rules))):
                if describe(rule) == clause.text:
                    del entries[at]["rule"][nth]
            if not entries[at].get("rule"):
                del entries[at]


def _entry(policy: Policy, clause: Clause | None, rules: Iterable[Rule]) -> dict[str, Any]:
    entry: dict[str, Any] = {}
    if clause and clause.line:
        entry["clause"] = clause.text
        if sum(fold_text(other.text) == fold_text(clause.text) for other in policy.clauses) > 1:
            entry["under"] = clause.context
    if fields := [fields_of(rule) for rule in rules]:
        entry["rule"] = fields
    return entry


def _corrected_clause(clause: Clause, correction: Correction) -> Clause:
    name, clause = (
        correction.file.name,
        replace(clause, unsure=(), may_lift=False),
    )  # the reviewer has read it
    if not correction.rules:
        return replace(clause, status="unchecked", rules=(), why_unchecked=f"switched off in {name}")
    as_read = {repr(fields_of(rule)): rule for rule in clause.rules}
    rules = tuple(
        as_read.get(repr(fields_of(rule)))
        or replace(rule, line=clause.line, clause=clause.text, correction=f"rule corrected in {name}")
        for rule in correction.rules
    )
    if clause.status == "unchecked" and len(rules) <= len(clause.rules):  # the unread part is still unread
        return replace(clause, rules=rules)
    return replace(clause, status="enforced", rules=rules, why_unchecked="")


def _tables(parent: dict[str, Any], key: str) -> list[dict[str, Any]]:
    tables = parent.get(key, [])
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise BadField(key, f"each {key} needs a header in double brackets")
    return tables


def _headers(text: str, name: str) -> list[int]:
    pattern = re.compile(rf"\s*\[\[\s*{name}\s*\]\]")
    return [number for number, line in enumerate(text.split("\n"), 1) if pattern.match(line)]


def _line_of(text: str, key: str, start: int) -> int:
    """The line that sets `key` in the table that begins at `start`; tomllib keeps no positions."""
    for number, line in enumerate(text.split("\n")[start - 1 :], start):
        if number > start and line.lstrip().startswith("[[") and key not in line:
            break
        if re.match(rf"[\s\[]*(?:correction\.)?{re.escape(key)}\s*[=\]]", line):
            return number
    return start

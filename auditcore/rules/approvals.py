"""Whether an approval is needed, and whether one is recorded."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from auditcore import vocabulary
from auditcore.model.findings import Finding, Mark
from auditcore.model.rules import Rule
from auditcore.rules.case import Case, marks_of
from auditcore.rules.conditions import binds
from auditcore.rules.rulebook import Covering, Rulebook
from auditcore.text import fold, shorten
from auditcore.text.money import plain

State = Literal["given", "none", "refused"]

_GRANTED = r"(?:pre-?)?(?:approved|authori[sz]ed|signed[ -]off|ok'?d|okayed)"
_APPROVER = r"(?:manager|mgr|supervisor|director|head|lead|vp|cfo|ceo|coo|cto|finance|hr|budget holder)"
# Each names who approved, or a reference; a card terminal's bare APPROVED does neither.
_RECORDED = re.compile(
    rf"\b{_GRANTED}(?: in advance| in writing| on \S{{1,12}})? by:? (?P<by>[^\n;,(]{{2,40}})"
    rf"|\b{_APPROVER}(?:'s)?[ -](?:has )?{_GRANTED}\b"
    rf"|\b(?:approver|{_APPROVER} (?:approval|sign-?off)) ?: ?(?P<cell>[^\n;,.]{{1,40}})"
    r"|\bapproval: ?(?P<name>[^\W\d]{1,20}\.? [^\W\d]{2,20})(?=[,(\n]| ?$| \()"
    r"|\b(?:approval|sign-?off)(?::| e-?mail| form)? (?:was |is |has been )?"
    r"(?:(?:from|by) (?P<giver>[^\n;,(]{2,40})"
    r"|(?:given|granted|obtained|received|attached|confirmed|on file)\b)",
    re.IGNORECASE,
)
# In the claim's own notes no terminal speaks, so less is enough.
_NOTED = re.compile(
    rf"\b{_GRANTED}\b(?! by| vendor| supplier| hotel| list| dealer| rate| ?[:=-] ?(?:no?|false|n/a)\b)"
    rf"|\bapproval ?(?:ref\w*|no\.?|#|id)? ?[:#] ?(?P<cell>[^\n;,.]{{1,40}})|\bapproval (?:ref|no|id)\b"
    rf"|\b(?:with|has|have|got|obtained|received) (?:(?!no |not |for |to )[\w']+ ){{0,2}}"
    r"(?:pre-?)?approval"
    rf"|\b{_APPROVER} ok\b",
    re.IGNORECASE,
)
_DENIES_BEFORE = re.compile(
    r"\b(?:not|no|never|un|without|pending|awaiting|await|waiting|needs?|requires?|requested|requesting"
    r"|asked|seeking|be|get|getting|if|once|until|self|missing|lacks?)\b(?:(?! but | - )[^.;,(\n]){0,24}$"
    r"|n['’]t[^.;,\n]{0,12}$",
    re.IGNORECASE,
)
_DENIES_AFTER = re.compile(
    r"[^.;,\n]{0,30}?"
    r"(?:\b(?:pending|requested|awaited|to follow|outstanding|needed|required|denied|refused)\b|\?)",
    re.IGNORECASE,
)
_A_TERMINAL = re.compile(
    r"\b(?:issuer|bank|pin|(?:master)?card(?:holder)?|visa|amex|signature|terminal|network|chip|code|online|offline|transaction)\b|^\W*$",
    re.IGNORECASE,
)
_NOT_APPLICABLE = re.compile(r"n(?:/a\b|\.a\.|a?\s[-–(]|a?[,:])", re.IGNORECASE)
_REMARK = re.compile(r"[,;(]| [-–] | after ")


class Approval(NamedTuple):
    state: State
    source: Literal["cell", "notes", "attachment"] = "cell"
    marks: tuple[Mark, ...] = ()


def approval_of(case: Case) -> Approval:
    claim = case.claim
    state = _cell_state(claim.approval, claim.employee)
    if state != "none":
        return Approval(state)
    remarks = case.remarks
    if _granted_at(remarks, claim.employee, _RECORDED, _NOTED) is not None:
        return Approval("given", "notes")
    for file in case.attachments:
        position = _granted_at(file.text, claim.employee, _RECORDED)
        if position is not None:
            return Approval("given", "attachment", marks_of(file, file.text.count("\n", 0, position) + 1))
    return Approval("none")


def approval_check(case: Case, rules: Covering, book: Rulebook) -> tuple[Finding | None, Finding | None]:
    """A finding, or else a hint."""
    claim = case.claim
    needing = [
        rule
        for rule in rules.get("approval", ())
        if book.is_above(rule, case) and binds(rule, case) is not False
    ]
    sure = [rule for rule in needing if binds(rule, case)]
    rule = max(sure or needing, key=lambda rule: rule.value or 0) if needing else None
    if claim.approval and _cell_state(claim.approval, claim.employee) == "refused":
        message = f'approval missing: the approval cell says "{shorten(claim.approval)}"'
        return Finding("approval_missing", message, rule=rule, supply="a recorded approval"), None
    if rule is None or (case.amount is None and rule.value):
        return None, None
    approval = approval_of(case)
    if approval.state == "given":
        return None, hint_of(approval, rule)
    said = f' (the approval cell says "{shorten(claim.approval)}")' if claim.approval else ""
    lack = f"{_scope(rule, case, book)} needs approval, and none is recorded{said}"
    if not sure and rule.condition:
        message = f'if "{rule.condition.text}" applies, {lack}'
        return None, Finding("approval_may_be_needed", message, rule=rule, supply="a recorded approval")
    return Finding(
        "approval_missing", f"approval missing: {lack}", rule=rule, supply="a recorded approval"
    ), None


def hint_of(approval: Approval, rule: Rule) -> Finding | None:
    if approval.source != "notes":
        return None
    message = "the approval is recorded only in the claim's own notes"
    return Finding("approval_in_notes", message, rule=rule, supply="the approver's confirmation")


def _scope(rule: Rule, case: Case, book: Rulebook) -> str:
    threshold = book.figure(rule, case)
    if not threshold:
        return rule.subject or "every claim"
    bound = f"of {plain(threshold)} or more" if rule.inclusive else f"above {plain(threshold)}"
    each = " per person" * rule.per_person + " per night" * (rule.per == "night")
    return f"{rule.subject or 'a claim'} {bound}{each}"


@lru_cache(maxsize=1 << 14)
def _cell_state(cell: str, employee: str) -> State:
    known = vocabulary.load("checks")["approval"]
    if cell.strip() in ("✓", "✔", "☑", "✅"):
        return "given"
    text = fold(cell)
    # "No. 4471" is a reference, not a no.
    said = re.sub(r"\bno (?=\w*\d)", "", text).split()
    if any(word in known["refused"] for word in said):
        return "refused"
    if said and said[0] in known["granted"] and not any(word in known["undecided"] for word in said):
        # "Approved (no receipt needed)"
        said = said[: len(fold(_REMARK.split(cell)[0]).split())]
    absent = (
        text in known["blank"]
        or any(word in known["absent"] for word in said)
        or any(f" {phrase} " in f" {' '.join(said)} " for phrase in known["absent_phrases"])
        or _NOT_APPLICABLE.match(cell)
    )
    return "none" if absent or _is_claimant(text, employee) else "given"


def _is_claimant(name: str, employee: str) -> bool:
    """The claimant's own name, in any order, and also with an initial for the first name."""
    own = fold(employee).split()
    named = [word for word in fold(name).split() if word not in ("approved", "by", "yes")]
    if not own or not named:
        return False
    if set(own) <= set(named[: len(own) + 1]):
        return True
    whole = [word for word in named if len(word) > 1]
    initials = {word[0] for word in own}
    return bool(whole) and set(whole) <= set(own) and all(word[0] in initials for word in named)


def _granted_at(text: str, employee: str, *patterns: re.Pattern[str]) -> int | None:
    text = text.replace("_", " ")  # "approved_by: J. Ito", and a signature line left empty
    return next((found.start() for pattern in patterns for found in _grants(pattern, text, employee)), None)


def _grants(pattern: re.Pattern[str], text: str, employee: str) -> Iterator[re.Match[str]]:
    for found in pattern.finditer(text):
        named = found.groupdict()
        by, cell = named.get("by") or named.get("giver") or named.get("name"), named.get("cell")
        if _DENIES_BEFORE.search(text[max(0, found.start() - 40) : found.start()]):
            continue
        if _DENIES_AFTER.match(text, found.start("giver") if named.get("giver") else found.end()):
            continue
        if by and (_A_TERMINAL.search(by) or _cell_state(" ".join(by.split()[:3]), employee) != "given"):
            continue
        if cell is None or _cell_state(cell, employee) == "given":
            yield found

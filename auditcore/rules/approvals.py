"""Whether an approval is recorded: in its cell, an e-mail, an attachment or the claim's own words."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from auditcore import vocabulary
from auditcore.model.claims import Claim
from auditcore.model.findings import Finding, Mark
from auditcore.model.questions import Doubt
from auditcore.model.receipts import Attachment
from auditcore.model.rules import Rule
from auditcore.packet import as_login, logins
from auditcore.rules.asking import yes_or_no
from auditcore.rules.case import Case, marks_of
from auditcore.rules.mails import Reply, amounts_in, approval_in, is_mail, is_named, is_sent_by, says
from auditcore.rules.tally import Check
from auditcore.text import fold, fold_text, person_key, shorten

ApprovalState = Literal["given", "none", "refused"]

APPROVAL = "written approval of this expense"
_APPROVED = yes_or_no("I have confirmed the approval", "take it as not approved")
_ACCEPTED = yes_or_no("accept this approval", "take it as not approved")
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
_STOP = re.compile(r"(?<=\w\w)[.!] |[;\n]")
_REMARK = re.compile(r"[,;(]| [-–] | after ")


def check_refusal(check: Check) -> None:
    """A recorded refusal holds a claim, whether or not it needs approval."""
    if is_refused(check.case):
        detail = f'the claim is marked "{shorten(check.case.claim.approval)}"'
        rule = next(iter(check.rules.get("approval", ())), None)
        check.add(Finding("approval_missing", "approval missing", rule=rule, supply=APPROVAL, detail=detail))


def is_refused(case: Case) -> bool:
    claim = case.claim
    return _cell_state(claim.approval, claim.employee) == "refused" and not case.corrections.approved_by


def is_approved(check: Check, rule: Rule) -> bool:
    """Whether an approval is recorded. One that is in doubt counts until the reviewer says otherwise."""
    case, claim = check.case, check.case.claim
    if case.corrections.approved_by:
        return True
    if (state := _cell_state(claim.approval, claim.employee)) != "none":
        return state == "given"
    if any(_is_approved_by_mail(check, rule, file) for file in case.mails):
        return True
    marks: tuple[Mark, ...] = ()
    for file in case.attachments:
        if file not in case.mails and (at := _granted_at(file.text, claim.employee, _RECORDED)) is not None:
            if not is_sent_by(file, claim):
                return True
            marks = marks_of(file, file.text.count("\n", 0, at) + 1)
    if not marks and _granted_at(case.remarks, claim.employee, _RECORDED, _NOTED) is None:
        return False
    said = "The claimant's own e-mail" if marks else f'The claim ("{shorten(case.remarks, 80)}")'
    text = f"{said} speaks of an approval, but nothing from the approver is in the packet. Was it approved?"
    answer = check.ask(Doubt("approved", "claim", text, _APPROVED, rule=rule, marks=marks))
    if answer is None and all(hint.code != "approval_in_notes" for hint in check.hints):
        detail, supply = "only the claimant says that it was approved", "the approver's confirmation"
        check.hint(
            Finding("approval_in_notes", "approval not confirmed", rule=rule, supply=supply, detail=detail)
        )
    return answer != "no"


def _as_form(file: Attachment, claim: Claim) -> Reply | None:
    """A form or a workflow's message: "Approved by: Kim Oda"."""
    at = None if is_sent_by(file, claim) else _granted_at(file.text, claim.employee, _RECORDED)
    if at is None or not (found := _RECORDED.match(file.text.replace("_", " "), at)):
        return None
    name, total = next(filter(None, found.groups()), "The approver"), file.receipt.total
    return Reply(name.strip(), True, file.text.count("\n", 0, at) + 1, (total.amount,) if total else ())


def _is_about(file: Attachment, reply: Reply, claim: Claim) -> bool:
    """The thread names the amount, the merchant or what was bought; in a subject line one word will do."""
    subject, thread = re.search(r"(?m)^Subject:(.*)", file.text), fold_text(file.text)
    bought = {word for word in fold(claim.description).split() if len(word) > 4}
    if claim.amount in (*reply.amounts, *amounts_in(file.text)) or len(bought & {*thread.split()}) > 1:
        return True
    if subject and bought.intersection(fold(subject[1]).split()):
        return True
    return bool(claim.merchant) and fold(claim.merchant) in thread


def _is_approved_by_mail(check: Check, rule: Rule, file: Attachment) -> bool:
    case, claim = check.case, check.case.claim
    reply = approval_in(file, claim)
    if reply is None or (reply.is_given and reply.is_automatic):
        reply = _as_form(file, claim) or reply
    if reply is None:  # a chat, say, of which it cannot be told who speaks
        text = f"{file.name.rpartition('/')[2]} speaks of an approval. Does it approve this claim?"
        doubt = Doubt(f"approved:{file.digest}", "claim", text, _ACCEPTED, rule=rule, files=(file.name,))
        return not is_mail(file) and check.ask(doubt) != "no"
    if not reply.is_given:
        return False
    sender = shorten(reply.sender)
    doubt = Doubt(f"approved:{file.digest}", "claim", "", _ACCEPTED, rule=rule, files=(file.name,))
    amounts = [figure for figure in (claim.amount, case.amount) if figure is not None]
    if reply.amounts and amounts and max(reply.amounts) < min(amounts):
        text = f"{sender} approved {max(reply.amounts)}, less than is claimed. Does that cover it?"
    elif file not in case.attachments and not _is_about(file, reply, claim):
        text = f"{sender} gives an approval in {file.name.rpartition('/')[2]}. Is it for this claim?"
    elif claim.manager and not _is_from(reply, claim.manager):
        doubt = doubt._replace(key=f"approver:{person_key(reply.sender)}", about="fact")
        text = f"{sender} approved this, and the claimant's manager is {claim.manager}. May {sender} approve?"
    else:
        return True
    return check.ask(doubt._replace(text=text, marks=marks_of(file, reply.line))) != "no"


def _is_from(reply: Reply, person: str) -> bool:
    mailbox, is_address, _ = reply.sender.partition("@")
    return is_named(reply.sender, person) or (bool(is_address) and as_login(mailbox) in logins(person))


@lru_cache(maxsize=1 << 14)
def _cell_state(cell: str, employee: str) -> ApprovalState:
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
        or says("hedges", cell)
    )
    return "none" if absent or is_named(text, employee) else "given"


def _granted_at(text: str, employee: str, *patterns: re.Pattern[str]) -> int | None:
    text = text.replace("_", " ")  # "approved_by: J. Ito", and a signature line left empty
    return next((found.start() for pattern in patterns for found in _grants(pattern, text, employee)), None)


def _grants(pattern: re.Pattern[str], text: str, employee: str) -> Iterator[re.Match[str]]:
    for found in pattern.finditer(text):
        named = found.groupdict()
        by, cell = named.get("by") or named.get("giver") or named.get("name"), named.get("cell")
        if _DENIES_BEFORE.search(text[max(0, found.start() - 40) : found.start()]):
            continue
        before = _STOP.split(text[max(0, found.start() - 120) : found.start()])[-1]
        if says("hedges", before + found[0] + _STOP.split(text[found.end() : found.end() + 60])[0]):
            continue
        if _DENIES_AFTER.match(text, found.start("giver") if named.get("giver") else found.end()):
            continue
        if by and (_A_TERMINAL.search(by) or _cell_state(" ".join(by.split()[:3]), employee) != "given"):
            continue
        if cell is None or _cell_state(cell, employee) == "given":
            yield found

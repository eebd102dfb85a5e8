"""The kinds of rule, and the checks. Each check is a pure function of a claim, its rules and the answers."""

from auditcore.rules.amounts import check_amount, check_total
from auditcore.rules.approvals import check_refusal
from auditcore.rules.asking import Asker
from auditcore.rules.attachments import LACKING, attachment_finding
from auditcore.rules.caps import Cap
from auditcore.rules.case import Case, marks_of
from auditcore.rules.counts import nights, people
from auditcore.rules.kind import Field, RuleKind
from auditcore.rules.kinds import KINDS
from auditcore.rules.mails import approval_in
from auditcore.rules.opening import open_rulebook
from auditcore.rules.plain_words import describe, provisos, quotation
from auditcore.rules.rulebook import Rulebook
from auditcore.rules.subject_doubt import with_subject
from auditcore.rules.supporting import support
from auditcore.rules.tally import Check, Tally

__all__ = [
    "KINDS", "LACKING", "Asker", "Cap", "Case", "Check", "Field", "RuleKind", "Rulebook", "Tally",
    "approval_in", "attachment_finding", "check_amount", "check_refusal", "check_total",
    "describe", "marks_of", "nights", "open_rulebook", "people", "provisos", "quotation", "support",
    "with_subject",
]  # fmt: skip

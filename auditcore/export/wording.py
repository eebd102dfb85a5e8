"""The sentences about a claim that the files and the screen share. They state facts and the next step."""

from decimal import Decimal

from auditcore.model.claims import Claim
from auditcore.model.verdicts import Verdict
from auditcore.text import shorten
from auditcore.text.money import named_currency, plain

DECIDED = {"approve": "Approved in full", "reduce": "Reduced", "reject": "Rejected", "hold": "Held"}


def issue(verdict: Verdict) -> str:
    # "; " parts the issues, so none may hold one.
    issues = [finding.issue.replace("; ", ", ") for finding in verdict.findings]
    return "; ".join(issues) or ("reviewer's decision" if verdict.decision else "")


def to_supply(verdict: Verdict) -> str:
    wanted = [finding.supply for finding in verdict.findings if finding.effect == "hold" and finding.supply]
    return " and ".join(dict.fromkeys(wanted))


def recommendation(verdict: Verdict, home: str | None = None) -> str:
    return outcome(verdict._replace(decision=None), home)


def action_sentence(verdict: Verdict, home: str | None = None) -> str:
    """The outcome, with the reviewer's reason."""
    reason = verdict.decision.reason if verdict.decision else ""
    return f"{outcome(verdict, home)}: {reason}" if reason else outcome(verdict, home)


def outcome(verdict: Verdict, home: str | None = None) -> str:
    """Begins with Approve, Reduce, Hold or Reject."""
    if verdict.action == "approve":
        sentence = "Approve in full"
    elif verdict.action == "reduce":
        sentence = f"Reduce to {plain(verdict.allowed, home)}"
    elif verdict.action == "reject":
        sentence = "Reject"
    else:
        sentence = f"Hold for {to_supply(verdict) or 'documents'}"
        if verdict.counted and verdict.held:
            unread = any(finding.code == "unread_attachment" for finding in verdict.findings)
            sentence += f", then {'up to ' * unread}{plain(verdict.held, home)} is payable"
    return sentence


def recommended_action(verdict: Verdict, home: str | None = None) -> str:
    return action_sentence(verdict, home) + " (not yet confirmed)" * verdict.undecided


def purchase(claim: Claim) -> str:
    """By which its claimant knows it: "2026-03-04, Elm Inn"."""
    what = shorten(claim.merchant or claim.description or claim.category)
    return ", ".join(filter(None, (str(claim.date or ""), what)))


def has_row(verdict: Verdict) -> bool:
    return bool(verdict.findings) or verdict.action != "approve"


def money(amount: Decimal, currency: str | None) -> str:
    return f"{plain(amount, currency)} {currency}" if currency else plain(amount)


def verdict_currency(verdict: Verdict, home: str | None) -> str | None:
    """Of the verdict's amount: a claim that cannot be converted keeps its own."""
    if verdict.counted:
        return home
    return named_currency(verdict.claim.currency)

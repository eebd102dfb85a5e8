"""The currency that a policy is written in."""

from collections import Counter

from auditcore.policy.clauses import OpenClause
from auditcore.policy.leaning import LONGEST_PASSAGE
from auditcore.text import money
from auditcore.wording import tag

_DECLARED = (
    "COST|PAY|PAID|LIMIT|figure|figures|values|sums|expressed|stated|denominated !MONEY|COMMA* in CURRENCY",
    "figures|amounts|limits|values|sums|$ here? are|is|means|mean CURRENCY",
    "currency is? CURRENCY",
    "LIMIT OPEN CURRENCY",
)
_OF_SOME_PURCHASES = ("^for|on|IF !COMMA* in CURRENCY", "COST|RECEIPT|PAID in CURRENCY AUX|MUST")


def policy_currency(clauses: list[OpenClause]) -> str | None:
    """The one that it declares, else that of most of its rules."""
    used = Counter(
        each.rule.currency for clause in clauses for each in clause.proposals if each.rule.currency
    )
    for clause in clauses:
        words = clause.words or tag(clause.passage.text[:LONGEST_PASSAGE])
        if named := words.find(
            "dollar|dollars|$ PLAIN|COST* are|is|means CAPITAL"
        ):  # "Dollars are Canadian."
            words = tag(f"amounts in {named[-1].text} dollars")
        if words.find(*_DECLARED) and not words.find(*_OF_SOME_PURCHASES):
            code: str = next((span.value for span in words.tagged("CURRENCY") if span.value != "$"), "")
            if code and (not used or code in used or ("$" in used and code in money.DOLLARS)):
                return code
    dollars = [code for code, _ in used.most_common() if code in money.DOLLARS]
    if len(dollars) == 1:
        used[dollars[0]] += used.pop("$", 0)
    return used.most_common(1)[0][0] if used else None

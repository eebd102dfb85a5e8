"""The currency that a policy is written in."""

from collections import Counter

from auditcore.model.rules import Clause
from auditcore.policy.clauses import LONGEST_PASSAGE
from auditcore.policy.quantities import CURRENCY, currency_of
from auditcore.policy.wording import pattern
from auditcore.text import money

_DECLARED = pattern(
    r"""(?:{declaring_currency}(?:\ [\w-]+){{0,5}}?\ in\ |\bcurrency(?:\ is|:)\ |{limit_word}\ \()
        (?P<name>{currency})(?!\ ?\d)(?:\ \((?P<code>[a-z]{{3}})\))?""",
    currency=CURRENCY,
    clues=" in |currency|(",
)


def policy_currency(clauses: tuple[Clause, ...]) -> str | None:
    """The one that it declares, else that of most of its rules."""
    used = Counter(rule.currency for clause in clauses for rule in clause.rules if rule.currency)
    for clause in clauses:
        text = clause.text[:LONGEST_PASSAGE]
        found = _DECLARED.search(text)
        code = found and (currency_of(found["code"] or "") or currency_of(found["name"]))
        fits = not used or code in used or ("$" in used and code in money.DOLLARS)
        if code and code != "$" and fits:
            return code
    dollars = [code for code, _ in used.most_common() if code in money.DOLLARS]
    if len(dollars) == 1:
        used[dollars[0]] += used.pop("$", 0)
    return used.most_common(1)[0][0] if used else None

"""Makes the rulebook of one packet, and sets aside the clauses that its claims cannot show."""

import datetime
from collections.abc import Sequence
from dataclasses import replace

from auditcore.model.claims import Claim
from auditcore.model.packet import Packet
from auditcore.model.rules import Clause, Policy, Rule
from auditcore.packet import Exchange
from auditcore.rules.asking import Asker
from auditcore.rules.kinds import KINDS
from auditcore.rules.rulebook import Rulebook


def open_rulebook(
    policy: Policy, packet: Packet, exchange: Exchange, asker: Asker, paid: Sequence[Claim]
) -> Rulebook:
    table = packet.table
    roles = {column.role for column in table.columns}
    roles |= {"purpose" for column in table.columns if "purpose" in column.header.lower()}
    lacking = _lacking(policy, roles)
    rules = tuple(rule for rule in policy.rules if rule not in lacking)
    for rule in rules:
        if rewrite := KINDS[rule.kind].rewrite:
            rules = rewrite(rule, rules)
    clauses = tuple(_as_checkable(clause, lacking, exchange) for clause in policy.clauses)
    by_sheet = {file: _lacking(policy, roles - {*absent}) for file, absent in table.absent_roles.items()}
    bears_on = {name: kind.bears_on for name, kind in KINDS.items()}
    return Rulebook(
        replace(policy, clauses=clauses), rules, bears_on, by_sheet, packet, paid, exchange, asker
    )


def _lacking(policy: Policy, roles: set[str | None]) -> dict[Rule, str]:
    """The rules that need a column beyond these, with its name."""
    asked = ((rule, KINDS[rule.kind].lacks) for rule in policy.rules)
    return {rule: column for rule, lacks in asked if lacks and (column := lacks(rule, roles))}


def _as_checkable(clause: Clause, lacking: dict[Rule, str], exchange: Exchange) -> Clause:
    reasons = [f"the claims file has no {lacking[rule]} column" for rule in clause.rules if lacking.get(rule)]
    has_no_rate = all(
        exchange.is_foreign(rule.currency) and not exchange.rate(rule.currency or "", datetime.date.max)
        for rule in clause.rules
    )
    if clause.rules and has_no_rate:
        reasons.append(f"it is checked only for claims in {clause.rules[0].currency}, for want of a rate")
    if not reasons or clause.status == "unchecked":
        return clause
    return replace(clause, status="unchecked", why_unchecked=reasons[0])

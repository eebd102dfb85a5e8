"""The policy with and without the rules that the reader is not sure of."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial

from auditcore.audit import doubts
from auditcore.model.claims import Claim
from auditcore.model.packet import Packet
from auditcore.model.questions import Doubt
from auditcore.model.rules import Policy, Rule
from auditcore.packet import Exchange
from auditcore.rules import Asker, Rulebook, open_rulebook
from auditcore.subjects import Expense


class Rulebooks:
    """A rulebook for each set of unsure rules that is confirmed or tried, by the keys of their doubts."""

    def __init__(
        self, policy: Policy, packet: Packet, exchange: Exchange, asker: Asker, paid: Sequence[Claim]
    ) -> None:
        self._policy, self._asker = policy, asker
        self._open = partial(open_rulebook, packet=packet, exchange=exchange, asker=asker, paid=paid)
        self._doubts = {
            rule: doubts.about_unsure(rule, clause) for clause in policy.clauses for rule in clause.unsure
        }
        self._books: dict[frozenset[str], Rulebook] = {}
        self.unsure = frozenset(doubt.key for doubt in self._doubts.values())
        self.of_sure, self.of_all = self.adding(()), self.adding(self.unsure)

    def confirmed(self) -> frozenset[str]:
        return frozenset(key for key in self.unsure if self._asker.answers.get(key) == doubts.YES)

    def adding(self, keys: Collection[str]) -> Rulebook:
        wanted = frozenset(keys)
        if wanted not in self._books:
            self._books[wanted] = self._open(self._with(wanted))
        return self._books[wanted]

    def bearing_on(self, expense: Expense) -> Iterator[Doubt]:
        covering = {rule for rules in self.of_all.covering(expense).values() for rule in rules}
        return (doubt for rule, doubt in self._doubts.items() if rule in covering)

    def _with(self, keys: frozenset[str]) -> Policy:
        clauses = []
        for clause in self._policy.clauses:
            added: tuple[Rule, ...] = tuple(rule for rule in clause.unsure if self._doubts[rule].key in keys)
            left = tuple(rule for rule in clause.unsure if rule not in added)
            status = "enforced" if added and not left else clause.status
            clauses.append(
                replace(clause, rules=clause.rules + added, unsure=left, status=status) if added else clause
            )
        return replace(self._policy, clauses=tuple(clauses))

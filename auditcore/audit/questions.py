"""Which doubts are questions: each choice is tried, and a doubt is kept only where an amount would change."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple, Protocol

from auditcore.audit import doubts, fingerprint
from auditcore.model.claims import Claim
from auditcore.model.questions import Answer, Doubt, Effect, Question
from auditcore.model.verdicts import Verdict, digest
from auditcore.text.money import ZERO

Supposed = Sequence[tuple[Doubt, str]]
_MOST_FOLLOW_UPS = 4


class Trial(NamedTuple):
    allowed: dict[int, Decimal]  # of the claims that would change
    doubts: Collection[Doubt]  # that would still be open


class Audited(Protocol):
    verdicts: list[Verdict]

    def trial(self, claims: Collection[int], supposed: Supposed) -> Trial: ...

    def answer_to(self, doubt: Doubt, at: int) -> Answer | None: ...


class Questions:
    """The doubts that the audit raised. A question is worked out when wanted, and again after a change."""

    def __init__(self, claims: Sequence[Claim]) -> None:
        self._claims = claims
        self._by_claim: dict[int, dict[str, dict[str, Doubt]]] = {}  # by the stage that raised them, and id
        self._raisers: dict[str, dict[int, Doubt]] = defaultdict(dict)
        self._worked_out: dict[str, Question | None] = {}
        self._open: list[Question] | None = None
        self._on_claim: dict[int, tuple[Question, ...]] = {}

    def note(self, at: int, stage: str, raised_now: Sequence[Doubt]) -> None:
        """What a stage of the audit has now raised on a claim, which may have changed in any case."""
        if not raised_now and at not in self._by_claim:
            return
        stages = self._by_claim.setdefault(at, {})
        for id in {id for raised in stages.values() for id in raised}:
            del self._raisers[id][at]
            self._worked_out.pop(id, None)
        stages[stage] = {self._id(doubt, at): doubt for doubt in raised_now}
        for id, doubt in (pair for raised in stages.values() for pair in raised.items()):
            self._raisers[id][at] = doubt
            self._worked_out.pop(id, None)
        self._open = None

    def raisers(self, id: str) -> list[int]:
        return sorted(self._raisers.get(id, ()))

    def open(self, audit: Audited) -> list[Question]:
        """The most money first."""
        if self._open is None:
            self._open = self._listed(audit, answered=False)
            on_claim = defaultdict(list)
            for question in self._open:
                for at in question.claims:
                    on_claim[at].append(question)
            self._on_claim = {at: tuple(questions) for at, questions in on_claim.items()}
        return self._open

    def answered(self, audit: Audited) -> list[Question]:
        return self._listed(audit, answered=True)

    def on(self, audit: Audited, at: int) -> tuple[Question, ...]:
        self.open(audit)
        return self._on_claim.get(at, ())

    def _id(self, doubt: Doubt, at: int) -> str:
        if doubt.about != "claim":
            return _short(doubt.key)
        claim = self._claims[at if doubt.filed_under is None else doubt.filed_under]
        return _short(doubt.key, claim.file, str(claim.line), fingerprint.of_fields(claim))

    def _listed(self, audit: Audited, answered: bool) -> list[Question]:
        found = []
        for id, raisers in self._raisers.items():
            if not raisers:
                continue
            first = min(raisers)
            answer = audit.answer_to(raisers[first], first)
            if (answer is not None) != answered:
                continue
            if id not in self._worked_out:
                self._worked_out[id] = _work_out(audit, id, raisers[first], sorted(raisers), answer)
            if question := self._worked_out[id]:
                found.append(question)
        return sorted(found, key=lambda question: (-question.at_stake, question.claims, question.id))


def _short(*parts: str) -> str:
    return digest(*parts)[:10]


def _work_out(
    audit: Audited, id: str, doubt: Doubt, claims: list[int], answer: Answer | None
) -> Question | None:
    trials = {value: audit.trial(claims, [(doubt, value)]) for value in _values(doubt)}
    outcomes = [trial.allowed for trial in trials.values()]
    if not any(outcomes):
        outcomes = list(_with_further_answers(audit, doubt, claims, trials))
    stakes = _stakes(audit.verdicts, outcomes)
    if not stakes and doubt.figure and (doubt.about != "claim" or doubt.trial is None):
        stakes = _whole_claims(audit.verdicts, claims)  # any figure may be typed
    if not stakes and doubt.key == doubts.FILE:
        # A receipt that needs a manual check pays nothing yet, but the employee must not be asked for it.
        stakes = {at: held for at in claims if (held := audit.verdicts[at].held)}
    if not stakes and not (answer and doubt.figure):
        return None
    effects = tuple(
        Effect(choice.id, choice.text, _change(audit.verdicts, allowed), allowed)
        for choice in doubt.choices
        for allowed in [trials[choice.id].allowed]
    )
    at_stake = sum(stakes.values(), ZERO)
    return Question(
        id, doubt.about, doubt.text, at_stake, effects, tuple(sorted(stakes or claims)), doubt, answer
    )


def _values(doubt: Doubt) -> list[str]:
    return [choice.id for choice in doubt.choices] + ([doubt.trial] if doubt.trial else [])


def _with_further_answers(
    audit: Audited, doubt: Doubt, claims: list[int], trials: Mapping[str, Trial]
) -> Iterator[dict[int, Decimal]]:
    """What changes only with a second answer: a confirmed cap cuts nothing until the guests are counted."""
    for other in list(dict.fromkeys(each for trial in trials.values() for each in trial.doubts))[
        :_MOST_FOLLOW_UPS
    ]:
        for second in _values(other):
            alone = audit.trial(claims, [(other, second)]).allowed
            for first in trials:
                both = audit.trial(claims, [(doubt, first), (other, second)]).allowed
                yield {at: amount for at, amount in both.items() if at not in alone}


def _stakes(verdicts: Sequence[Verdict], outcomes: Iterable[Mapping[int, Decimal]]) -> dict[int, Decimal]:
    """For each claim, how far apart its highest and lowest amounts lie."""
    amounts: dict[int, list[Decimal]] = {}
    for allowed in outcomes:
        for at, amount in allowed.items():
            amounts.setdefault(at, [verdicts[at].allowed]).append(amount)
    return {at: max(each) - min(each) for at, each in amounts.items()}


def _whole_claims(verdicts: Sequence[Verdict], claims: list[int]) -> dict[int, Decimal]:
    return {
        at: abs(verdicts[at].amount)
        for at in claims
        if (verdicts[at].allowed or not verdicts[at].counted) and not verdicts[at].is_overruled
    }


def _change(verdicts: Sequence[Verdict], allowed: Mapping[int, Decimal]) -> Decimal:
    return sum((amount - verdicts[at].allowed for at, amount in allowed.items()), ZERO)

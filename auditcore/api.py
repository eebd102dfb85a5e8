"""The public way to review a packet from a program."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Self

from auditcore.errors import Refused
from auditcore.export import export, write_evidence
from auditcore.model import Progress
from auditcore.model.claims import InputChoices
from auditcore.model.findings import Action
from auditcore.model.history import Line
from auditcore.model.questions import Question
from auditcore.model.rules import Clause, Rule
from auditcore.model.verdicts import Totals, Verdict
from auditcore.review import answering, closing, correcting, deciding, payments
from auditcore.review.log import Step
from auditcore.review.payments import Payment
from auditcore.review.session import Options, Session
from auditcore.review.warnings import warnings

StrPath = str | os.PathLike[str]


class Review:
    """A workspace, audited with its saved decisions. Use it in a `with` block if you decide anything.

    `columns` maps a role to a header, as `--column` does; the other arguments are the flags of their names.
    Raises InputError where a file cannot be used.
    """

    def __init__(
        self,
        workspace: StrPath,
        *,
        reviewer: str | None = None,
        columns: Mapping[str, str] | None = None,
        employee: str | None = None,
        day_first: bool | None = None,
        decimal_mark: str | None = None,
        encoding: str | None = None,
        policy: StrPath | None = None,
        rules: StrPath | None = None,
        history: StrPath | None = None,
    ) -> None:
        policy_name = os.fspath(policy) if policy else None
        reading = InputChoices(dict(columns or {}), employee, day_first, decimal_mark, encoding, policy_name)
        options = Options(
            reviewer, reading, Path(rules) if rules else None, Path(history) if history else None
        )
        self._session = Session(Path(workspace), options)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._session.release_lock()

    @property
    def verdicts(self) -> Sequence[Verdict]:
        """One for each claim, in input order."""
        return tuple(self._session.audit.verdicts)

    @property
    def totals(self) -> Totals:
        return replace(self._session.audit.totals)

    @property
    def currency(self) -> str | None:
        return self._session.audit.currency

    @property
    def warnings(self) -> list[str]:
        return warnings(self._session)

    @property
    def unchecked(self) -> list[Clause]:
        """The policy's clauses that were not enforced on this packet."""
        return self._session.audit.book.unchecked

    @property
    def questions(self) -> Sequence[Question]:
        """The open ones, those with most at stake first."""
        return tuple(self._session.audit.questions)

    def answer(self, question_id: str, choice: str) -> None:
        """`choice` is the id of one of its choices, or the figure that it asks for. Raises Refused."""
        answering.answer(self._session, question_id, str(choice))

    def decide(
        self, position: int, action: Action | None = None, *, amount: Decimal | None = None, reason: str = ""
    ) -> Verdict:
        """Decide the claim at that position in `verdicts`; no action confirms the recommendation.

        "reduce" takes an amount. Going against the recommendation needs a reason. Raises Refused.
        """
        if not 0 <= position < self._session.audit.totals.claims:
            raise Refused(f"There is no claim at position {position}.")
        if action not in (None, "approve", "reduce", "hold", "reject") or (amount is not None) != (
            action == "reduce"
        ):
            raise Refused('The action is "approve", "hold", "reject", or "reduce" with an amount.')
        if amount is not None and not (isinstance(amount, Decimal) and amount.is_finite()):
            raise Refused('The amount must be a Decimal, such as Decimal("48.50").')
        deciding.decide(self._session, [position], action, amount, reason)
        return self._session.audit.verdicts[position]

    def undo(self) -> None:
        _undo(self._session)

    def export(self, also: Collection[str] = (), *, accept_recommendations: bool = False) -> list[Path]:
        """Write the two files, and any of "payments", "notices", "workbook" and "log"; return the paths."""
        self._session.refresh()
        return export(self._session, also, accept_recommendations)

    def pay(self, *, accept_recommendations: bool = False) -> Payment:
        """Record a run that pays what is allowed and not yet paid, and write its files."""
        self._session.refresh()
        return payments.pay(self._session, accept_recommendations)

    def close_packet(self, *, accept_recommendations: bool = False) -> None:
        """Record what was paid in the history, and lock the review."""
        self._session.refresh()
        closing.close(self._session, accept_recommendations)

    def reopen_packet(self, reason: str, *, paid: bool = True) -> None:
        """Unlock the review. Unless `paid` is false, later payments are only what changes from here."""
        closing.reopen(self._session, reason, paid)
        self._session.load()


class FullReview(Review):
    """A Review with the further steps that the screen offers. It is not public, and may change."""

    def __init__(self, session: Session) -> None:
        self._session = self.session = session

    def decide_all(
        self, positions: Sequence[int], action: Action | None, amount: Decimal | None, reason: str
    ) -> Step:
        return deciding.decide(self._session, positions, action, amount, reason)

    def note(self, positions: Sequence[int], text: str) -> Step:
        return deciding.note(self._session, positions, text)

    def correct(self, position: int, fact: correcting.Fact, typed: str = "") -> Step:
        return correcting.correct(self._session, position, fact, typed)

    def correct_rules(self, clause: Clause | None, rules: Iterable[Rule] | None, summary: str) -> None:
        correcting.correct_rules(self._session, clause, rules, summary)
        self._session.load(packet=self._session.packet)

    def choose_reading(self, choice: InputChoices, summary: str, progress: Progress) -> None:
        correcting.choose_reading(self._session, choice, summary, progress)

    def pay_as_previewed(self, preview: Payment, accept_recommendations: bool) -> Payment:
        return payments.pay(self._session, accept_recommendations, preview)

    def close_with_warnings(self) -> list[str]:
        return closing.close(self._session).warnings

    def write_evidence(self, title: str, lines: Sequence[Line]) -> Path:
        return write_evidence(self._session, title, lines)

    def say_whether_paid(self, paid: bool) -> None:
        closing.say_whether_paid(self._session, paid)

    def void(self, run: int, reason: str) -> None:
        payments.void(self._session, run, reason)

    def choose_accounts(self, by_category: Mapping[str, str], books: Mapping[str, str]) -> None:
        payments.choose_books(self._session, books)
        payments.map_accounts(self._session, by_category)

    def take_back(self) -> tuple[Step, list[int]]:
        """`undo`, which returns the step and the claims that it touched."""
        return _undo(self._session)


def _undo(session: Session) -> tuple[Step, list[int]]:
    step, positions = deciding.undo(session)
    if step.kind in ("rules", "reading"):
        session.load(packet=session.packet if step.kind == "rules" else None)
    return step, positions

"""How a check asks instead of guessing."""

from collections.abc import Mapping

from auditcore.model.questions import Doubt
from auditcore.rules.case import Case


class Asker:
    """Gives checks the reviewer's answers, and notes every doubt that they raise."""

    def __init__(self, answers: Mapping[str, str] | None = None) -> None:
        self.answers = dict(answers or {})  # about rules and facts, by the doubt's key
        self._raised: list[Doubt] = []

    def ask(self, doubt: Doubt, case: Case) -> str | None:
        """A choice's id or a figure. On None, go on with the reading most generous to the employee."""
        self._raised.append(doubt)
        return self.answer(doubt, case)

    def answer(self, doubt: Doubt, case: Case) -> str | None:
        answer = (case.corrections.answers if doubt.about == "claim" else self.answers).get(doubt.key)
        # An answer to choices that are no longer offered is none.
        is_offered = any(choice.id == answer for choice in doubt.choices)
        return answer if is_offered or (doubt.figure and answer and answer[0].isdigit()) else None

    def take(self) -> tuple[Doubt, ...]:
        """The doubts raised since this was last asked."""
        if not self._raised:
            return ()
        raised, self._raised = self._raised, []
        return tuple({(doubt.about, doubt.key): doubt for doubt in raised}.values())

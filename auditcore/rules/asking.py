"""How a check asks instead of guessing."""

from collections.abc import Iterable, Mapping

from auditcore.model.questions import Choice, Doubt
from auditcore.model.rules import Rule
from auditcore.model.verdicts import digest
from auditcore.rules.case import Case
from auditcore.text import fold

_LINKS = ("in", "for", "the", "if", "when", "you", "or", "and")
OTHER = Choice("other", "None of these")


def yes_or_no(yes: str, no: str) -> tuple[Choice, Choice]:
    return Choice("yes", f"Yes, {yes}"), Choice("no", f"No, {no}")


def choices_from(texts: Iterable[str]) -> tuple[Choice, ...]:
    """Choices whose ids are made of their first words, and of their place where those are alike."""
    choices: dict[str, str] = {}
    for text in texts:
        said = [word for word in fold(text.partition(" (")[0]).split() if word not in _LINKS]
        name = "-".join(said[:2]) or "this"
        choices[f"{name}-{len(choices) + 1}" if name in (*choices, OTHER.id) else name] = text
    return tuple(Choice(*each) for each in choices.items())


def meant(answer: str | None, choices: Iterable[Choice], meanings: Iterable[str]) -> str | None:
    """What an answer stands for, where the first choices were made from `meanings`."""
    return next((each for choice, each in zip(choices, meanings, strict=False) if choice.id == answer), None)


def rules_key(rules: Iterable[Rule]) -> str:
    """The same for these rules in every policy that has their clauses."""
    return digest(*sorted(f"{rule.kind} {rule.subject} {fold(rule.clause)}" for rule in rules))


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

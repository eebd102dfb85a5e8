"""Answers to questions. One about a rule or a fact also goes to the history, for later packets."""

from decimal import Decimal

from auditcore.errors import Refused
from auditcore.model.questions import Question
from auditcore.review.log import Step
from auditcore.review.session import Session
from auditcore.text import one_line, shorten
from auditcore.text.money import read_amount

_WANTED = {"amount": "an amount such as 48.50", "rate": "a rate such as 1.0843", "count": "a whole number"}


def find(session: Session, question_id: str) -> Question:
    """An open question, or an answered one, whose answer may be changed."""
    audit, wanted = session.audit, question_id.strip().lower()
    found = next((each for each in audit.questions if each.id == wanted), None)
    found = found or next((each for each in audit.answered if each.id == wanted), None)
    if found is None:
        raise Refused(
            f'This packet has no question "{shorten(question_id, 20)}". `audit` lists its questions.'
        )
    return found


def answer(session: Session, question_id: str, typed: str) -> Step:
    """With a choice's id or the figure asked for. It may replace `session.audit`. Raises Refused."""
    session.must_be_open()
    question = find(session, question_id)
    value, said = _value(question, one_line(typed).strip())
    key, summary = question.doubt.key, f'Answered "{said}" to: {question.text}'
    if question.about == "claim":
        events = [
            session.event(at, {"key": key, "value": value, "basis": session.state.basis_of_answer(at)})
            for at in session.audit.claims_raising(question)
        ]
        step = session.write("answer", summary, events)
        session.recompute("answer", session.state.push(step))
        return step
    before = session.history.remembered().get(key)
    # The history first: where it cannot be written, nothing has changed.
    session.history.remember(key, value, session.reviewer)
    step = session.write("answer", summary, key=key, value=value, before=before and before.value)
    session.audit_again()
    return step


def _value(question: Question, typed: str) -> tuple[str, str]:
    """As it is stored, and in words."""
    for choice in question.choices:
        if choice.id.casefold() == typed.casefold():
            return choice.id, choice.text
    figure = question.doubt.figure
    number = _figure(typed, is_rate=figure == "rate") if figure else None
    if number is not None and (number > 0 or (number == 0 and figure == "amount")):
        if figure != "count":
            return f"{number:f}", f"{number:f}"
        if number == int(number):
            return str(int(number)), str(int(number))
    wanted = [*(choice.id for choice in question.choices), *([_WANTED[figure]] if figure else [])]
    raise Refused(f'"{shorten(typed, 20)}" is no answer to this question. Give {" or ".join(wanted)}.')


def _figure(typed: str, is_rate: bool) -> Decimal | None:
    # In a rate such as 1,084 or 0.006 the only mark is the decimal one.
    mark = "," if "," in typed and "." not in typed else "."
    read = read_amount(typed, mark) if is_rate else read_amount(typed)
    return read[0] if read else None

"""Answering the open question."""

from auditcore.errors import Refused
from auditcore.model.questions import Question
from auditcore.text import shorten
from tui.frame.desk_page import DeskPage
from tui.frame.dialogs import Prompt
from tui.steps.deciding import go_on
from tui.views.question import FIGURES, FIRST_CHOICE, keyed


async def press(page: DeskPage, number: int) -> None:
    question = page.desk.queue.question
    if question and number in keyed(question):
        await _answer(page, question, keyed(question)[number])
    elif question and question.doubt.figure:  # it may be the first of several digits
        await type_figure(page, question, str(number))


async def click(page: DeskPage, row: int) -> None:
    question, nth = page.desk.queue.question, row - FIRST_CHOICE
    if question and 0 <= nth < len(question.choices):
        await _answer(page, question, question.choices[nth].id)
    elif question and nth == len(question.choices) and question.doubt.figure:
        await type_figure(page, question)


async def type_figure(page: DeskPage, question: Question, typed: str = "") -> None:
    page.session.must_be_open()
    lines = [question.text, f"Type {FIGURES[question.doubt.figure or 'amount']}:"]
    problem = list[str]()
    while True:
        prompt = Prompt("Answer", lines + problem, str, typed)
        prompt.is_replaced = bool(problem)
        typed = await prompt.ask()
        try:
            return await _answer(page, question, typed)
        except Refused as refusal:
            problem = [f"✗ {refusal}"]


async def _answer(page: DeskPage, question: Question, value: str) -> None:
    """An answer may settle or raise other questions, so the next one is looked for from the top."""
    await page.work("Checking claims", lambda _: page.review.answer(question.id, value))
    page.desk.catch_up()
    chosen = next((each.text for each in question.choices if each.id == value), value)
    page.shell.say(f"✓ Answered: {shorten(chosen)}")
    if page.desk.queue.view.filter != "questions":
        page.desk.queue.go_to_row(0)
    if not page.desk.queue.go_to_open(from_here=True):
        go_on(page)

"""Answering a question without a screen."""

from pathlib import Path
from typing import Any

import click

from tui import flags
from tui.commands.running import opened


@click.command()
@click.argument("workspace", type=flags.PATH)
@click.argument("question")
@click.argument("choice")
@flags.session
def answer(workspace: Path, question: str, choice: str, **given: Any) -> None:
    """Answer a question that `audit` lists.

    QUESTION is its id. CHOICE is a choice's id, or the figure asked for. Answer again to change the answer.
    """
    from auditcore.review import answering
    from auditcore.text import count
    from auditcore.text.money import plain
    from tui.look import text
    from tui.printing.console import show

    with opened(workspace, given) as session:
        before = session.audit.totals.allowed
        step = answering.answer(session, question, choice)
        audit = session.audit
        after = plain(audit.totals.allowed, audit.currency)
        change = "stays" if before == audit.totals.allowed else f"was {plain(before, audit.currency)}, and is"
        left = count(len(audit.questions), "question is", "questions are")
        show(text(step.summary), text(f"The total allowed {change} {after}. {left} open."))

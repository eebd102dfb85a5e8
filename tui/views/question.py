"""A question, what each answer would do, and its evidence."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from rich.text import Text

from auditcore.model.questions import Effect, Question
from auditcore.model.receipts import Attachment
from auditcore.text import count, shorten
from tui import look
from tui.desk import Desk
from tui.views.attachment import files_pane
from tui.views.claim import citation, headline
from tui.views.policy import source_pane
from tui.views.queue import claimed
from tui.widgets.pane import Content, document

FIRST_CHOICE = 2  # the row of the first choice, and each has one row
NUMBER_KEYS = range(1, 10)
FIGURES = {"amount": "an amount", "rate": "the rate", "count": "another number"}
_MOST_CLAIMS = 30
_HOLDS = {
    "rule": "The answer holds for every packet whose policy has this clause.",
    "fact": "The answer holds for later packets too.",
    "claim": "The answer holds for this claim only.",
}


def question_pane(desk: Desk, question: Question) -> Content:
    doubt, answer = question.doubt, question.answer
    asked, mark, more = question.text.partition("?")
    rows = [look.text((asked + mark, "bold"), more), Text()]
    rows += [_choice(desk, question, nth) for nth in range(len(question.choices))]
    if doubt.figure:
        typed = answer and answer.value not in [each.id for each in question.choices]
        words = f"✓ {answer.value}" if answer and typed else f"Type {FIGURES[doubt.figure]}"
        rows.append(look.text(look.key("review.amount"), f"  {words}"))
    pair = [look.quiet(look.key("review.compare"), " shows the two side by side")]
    rest = look.blocks(
        [citation(desk.session, doubt.rule)[2:]] if doubt.rule else [],
        _claims(desk, question),
        pair * (doubt.other is not None),
        [look.quiet(f"Answered by {answer.reviewer}, {look.moment(answer.at)}")] if answer else [],
        [look.quiet(_HOLDS[question.about])],
    )
    return document(
        f"Question · {desk.figure(question.at_stake)} at stake",
        [*rows, Text(), *rest],
        ("question", question.id),
    )


def keyed(question: Question) -> dict[int, str]:
    """The choice that each figure's key stands for. Where a count is asked for, 3 means three."""
    ids = [choice.id for choice in question.choices]
    if question.doubt.figure == "count":
        return {number: str(number) for number in NUMBER_KEYS if str(number) in ids}
    return dict(zip(NUMBER_KEYS, ids, strict=False))


def evidence_pane(desk: Desk, question: Question) -> Content:
    doubt = question.doubt
    if question.about == "rule" and doubt.rule and doubt.rule.line:
        return source_pane(desk.session, doubt.rule.line, doubt.rule.line)
    if files := evidence_files(desk, question):
        return files_pane(files, ("evidence", question.id), set(doubt.marks), set())
    return document("No attachment", [look.quiet("No file for this claim is in the packet.")])


def evidence_files(desk: Desk, question: Question) -> Sequence[Attachment]:
    files = desk.session.packet.attachments
    named = [files[name] for name in question.doubt.files if name in files]
    return named or desk.audit.verdicts[question.claims[0]].attachments


def _choice(desk: Desk, question: Question, nth: int) -> Text:
    choice = question.choices[nth]
    is_chosen = question.answer is not None and question.answer.value == choice.id
    number = next((number for number, value in keyed(question).items() if value == choice.id), None)
    key = look.key(f"review.answer_{number}") if number else "·"
    words = ("✓ " * is_chosen + look.sentence(choice.text), f"bold {look.GOOD}" if is_chosen else "")
    if is_chosen or not any(each.allowed for each in question.choices):
        return look.text(key, "  ", words)
    if choice.text == str(number):
        return look.text(key, "  ") + _effect(desk, choice)
    return look.lines(look.text(key, "  ", words), _effect(desk, choice))


def _effect(desk: Desk, choice: Effect) -> Text:
    if not choice.allowed:
        return look.text(("→ no amount changes", look.QUIET))
    colour = look.WARN if choice.change < 0 else look.GOOD
    if len(choice.allowed) == 1 and choice.change:
        allowed = desk.figure(next(iter(choice.allowed.values())))
        return look.text((f"→ {allowed} allowed, {_change(desk, choice.change)}", colour))
    return look.text((f"→ {_change(desk, choice.change)} on {count(len(choice.allowed), 'claim')}", colour))


def _change(desk: Desk, change: Decimal) -> str:
    return f"{desk.figure(abs(change))} {'less' if change < 0 else 'more'}" if change else "the same in all"


def _claims(desk: Desk, question: Question) -> Iterator[Text]:
    for at in question.claims[:_MOST_CLAIMS]:
        verdict = desk.audit.verdicts[at]
        claim = verdict.claim
        who = f"{claim.receipt_id * claim.has_own_id} {shorten(claim.employee)}".strip()
        would = [
            f"  {nth}: {desk.figure(choice.allowed[at])}"
            for nth, choice in enumerate(question.choices, 1)
            if at in choice.allowed and len(question.claims) > 1
        ]
        yield look.text(
            f"· {who}  ", (claimed(verdict, desk.audit.currency), "bold"), ("".join(would), look.WARN)
        )
        for line in list(headline(claim))[: 3 if len(question.claims) == 1 else 1]:
            yield Text.assemble("  ", line)
    if len(question.claims) > _MOST_CLAIMS:
        yield look.quiet(f"  and {len(question.claims) - _MOST_CLAIMS:,} more")

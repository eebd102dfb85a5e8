"""Asks what a claim is for, where its category is general and a cap hangs on the answer."""

from decimal import Decimal

from auditcore.model.questions import Doubt
from auditcore.rules import counts
from auditcore.rules.asking import OTHER, choices_from, meant
from auditcore.rules.case import Case
from auditcore.rules.rulebook import Rulebook
from auditcore.subjects import Expense, classify, covers, includes, may_be, parts
from auditcore.text import fold, shorten


def with_subject(case: Case, book: Rulebook) -> Case:
    if not case.amount:
        return case
    if (hosted := book.once(_hosted, case.expense)) and (people := counts.people(case).number) > 1:
        text = f"This meal was for {people} people or more. Does the policy's limit for one of these apply?"
        choices = (*choices_from(map(str.capitalize, hosted)), OTHER)
        return _as_answered(Doubt("subject", "claim", text, choices), hosted, case, book)
    if not case.expense.is_open:
        return case
    subjects, lowest = book.once(_capped, case.expense)
    if not subjects or case.amount <= lowest:
        return case
    claim, choices = case.claim, (*choices_from(map(str.capitalize, subjects)), OTHER)
    if covers("meal", case.expense):
        if counts.periods(case, "day").number > 1:
            return case
        doubt = Doubt("subject", "claim", "The policy's limit depends on the meal. Which was this?", choices)
    elif claim.merchant:
        text = f"The claim does not say what it is for. What does {shorten(claim.merchant)} sell?"
        doubt = Doubt(f"merchant:{fold(claim.merchant)}", "fact", text, choices)
    else:
        doubt = Doubt("subject", "claim", "The claim does not say what it is for. Which is it?", choices)
    return _as_answered(doubt, subjects, case, book)


def _as_answered(doubt: Doubt, subjects: tuple[str, ...], case: Case, book: Rulebook) -> Case:
    answer = book.ask(doubt._replace(files=tuple(file.name for file in case.receipts)), case)
    if (subject := meant(answer, doubt.choices, subjects)) is None:
        return case
    expense = classify(subject, case.english, "", telling=book.telling)
    return case._replace(
        expense=expense._replace(source="reviewer", shown=expense.shown | case.expense.shown)
    )


def _hosted(book: Rulebook, expense: Expense) -> tuple[str, ...]:
    """For a meal that has only one person's caps: the kinds of meal that are capped by the head."""
    own = book.covering(expense).get("cap", ())
    if not own or any(rule.per_person for rule in own) or not covers("meal", expense):
        return ()
    by_head = (rule.subject for rule in book.rules if rule.kind == "cap" and rule.per_person and rule.subject)
    company = expense.shown & {"client", "team"}
    fitting = (each for each in by_head if any(company <= part.extra for part in parts(each)))
    return tuple(dict.fromkeys(each for each in fitting if includes("meal, entertainment", each)))


def _capped(book: Rulebook, expense: Expense) -> tuple[tuple[str, ...], Decimal]:
    """The capped subjects that the expense may be, and the lowest of their caps."""
    caps = [
        rule for rule in book.rules if rule.kind == "cap" and rule.subject and may_be(rule.subject, expense)
    ]
    subjects = tuple(dict.fromkeys(rule.subject or "" for rule in caps))
    return subjects, min((rule.value or Decimal(0) for rule in caps), default=Decimal(0))

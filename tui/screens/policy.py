"""The policy: each rule in plain words beside its source, and why each clause was read as it was."""

from collections import Counter
from collections.abc import Collection
from itertools import chain
from typing import NamedTuple

from rich.text import Text

from auditcore.errors import Refused
from auditcore.model.rules import Clause, Rule
from auditcore.review.rule_reach import claims_touched
from auditcore.rules import describe
from auditcore.text import count, shorten
from tui import look
from tui.actions import key
from tui.desk import Desk
from tui.frame.desk_page import DeskPage
from tui.frame.page import Handlers
from tui.steps import rule_editing
from tui.views.policy import SIGNS, source_pane
from tui.widgets.pane import Content, document


class Item(NamedTuple):
    clause: Clause
    rule: Rule | None

    @property
    def is_unsure(self) -> bool:
        return self.rule is not None and self.rule not in self.clause.rules


def _readings(clause: Clause) -> tuple[Rule | None, ...]:
    """None stands for the clause itself, or for what its rules leave unchecked."""
    has_rest = clause.status == "unchecked" and not clause.unsure
    return *clause.rules, *clause.unsure, *[None] * (has_rest or not (clause.rules or clause.unsure))


class PolicyPage(DeskPage):
    NAME, LAYOUT = "policy", "rules"
    SIGNS = (
        ("✓", "Enforced"),
        ("≈", "Unsure: asked about where it would change an amount"),
        ("?", "Unchecked: check it yourself"),
        ("·", "Informational"),
        ("✎", "Corrected by a reviewer"),
    )

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.only_unchecked = False
        self.reloaded()
        at, question = desk.queue.claim, desk.queue.question
        cited = (
            [question and question.doubt.rule]
            if at is None
            else [f.rule for f in desk.audit.verdicts[at].findings]
        )
        unchecked = [] if at is None else desk.audit.book.unchecked_for(desk.audit.cases[at].expense)
        ruled = [nth for nth, item in enumerate(self.items) if item.rule]
        about = (
            nth
            for nth, item in enumerate(self.items)
            if item.clause in unchecked and item.rule not in item.clause.rules
        )
        self.pick(next(chain((nth for nth in ruled if self.items[nth].rule in cited), about, ruled), 0))

    def reloaded(self) -> None:
        self.clauses = self.desk.audit.book.clauses
        self.bearing, self.flagging = claims_touched(self.desk.audit)
        self._list()

    def length(self) -> int:
        return len(self.items)

    def handlers(self) -> Handlers:
        return super().handlers() | {
            "correct": self._correct,
            "enforce": self._enforce,
            "switch_off": self._switch_off,
            "add": lambda: rule_editing.add(self, self._item.clause),
            "add_new": lambda: rule_editing.add(self, None),
            "restore": self._restore,
            "filter": self._filter,
        }

    def unoffered(self) -> Collection[str]:
        return () if self.items and self._item.is_unsure else ("enforce",)

    def contents(self) -> list[Content]:
        if not self.items:
            nothing = look.quiet("No clause to show. ", look.key("policy.add_new"), " adds a rule.")
            return [document("Rules", [nothing]), document("Why", []), source_pane(self.session, 0, 0)]
        statuses, clause = Counter[str](clause.status for clause in self.clauses), self._item.clause
        tally = "  ".join(f"{sign} {statuses[status]} {status}" for status, (sign, _) in SIGNS.items())
        version = self.desk.audit, self.only_unchecked
        rules = Content("Rules", len(self.items), self._row, "rules", None, self.cursor, version=version)
        rules.subtitle, rules.indent = tally, 7
        return [rules, self._why(), source_pane(self.session, clause.line, clause.end_line)]

    def status(self) -> Text:
        if not self.items:
            return Text()
        return look.enter("Correct this rule" if self._item.rule else "Add a rule for this clause")

    @property
    def _item(self) -> Item:
        if not self.items:
            raise Refused(f"There is no clause here. {key('policy.add_new')} adds a rule that none states.")
        return self.items[self.cursor]

    def _list(self) -> None:
        shown = [each for each in self.clauses if each.status == "unchecked" or not self.only_unchecked]
        self.items = [Item(each, rule) for each in shown for rule in _readings(each)]
        self.move(0)

    def _filter(self) -> None:
        self.only_unchecked = not self.only_unchecked
        self._list()

    def _row(self, nth: int, width: int) -> Text:
        clause, rule = item = self.items[nth]
        sign, colour = ("≈", look.ACCENT) if item.is_unsure else SIGNS["enforced" if rule else clause.status]
        start = " ", (f"{sign} ", f"bold {colour}"), (f"{clause.line or '+':>3} ", look.QUIET)
        if rule is None:
            return look.text(*start, (look.fit(clause.text, width - 7), look.QUIET * (sign == "·")))
        flagged = f", {self.flagging[rule]:,} flagged" if self.flagging[rule] else ""
        touched = "unsure" if item.is_unsure else f"{count(self.bearing[rule], 'claim')}{flagged}"
        words = describe(rule) + " ✎" * bool(rule.correction), "" if item.is_unsure else "bold"
        return look.spread(look.text(*start, words), look.text((touched, look.QUIET)), width, 7)

    def _why(self) -> Content:
        clause, rule = item = self._item
        sign, colour = SIGNS[clause.status]
        state = look.text((f"{sign} {clause.status.capitalize()}", f"bold {colour}"))
        if item.is_unsure:
            state = look.text(("≈ Unsure", look.KEY), ": enforced only once you confirm it")
        elif clause.why_unchecked:
            state += look.text(f": {clause.why_unchecked}")
        rows = look.blocks(
            [state, *([look.quiet(f"✎ {rule.correction}")] if rule and rule.correction else [])],
            (
                look.text(("· ", look.QUIET), step)
                for step in clause.derivation
                if step.rstrip(".") not in state.plain
            ),
        )
        return document("Why it was read so", rows, self.cursor + 1)

    def _correct(self) -> object:
        clause, rule = self._item
        return rule_editing.correct(self, clause, rule) if rule else rule_editing.add(self, clause)

    def _enforce(self) -> object:
        clause = self._item.clause
        if not self._item.is_unsure:
            raise Refused("Only an unsure reading (≈) can be confirmed.")
        summary = f"Confirmed: {'; '.join(map(describe, clause.unsure))}"
        return rule_editing.save(self, clause, [*clause.rules, *clause.unsure], summary)

    def _switch_off(self) -> object:
        clause, rule = self._item
        if rule is None:
            raise Refused(
                f"This clause has no rule to switch off. {key('policy.restore')} restores one that was."
            )
        return rule_editing.switch_off(self, clause, rule)

    def _restore(self) -> object:
        clause = self._item.clause
        return rule_editing.save(self, clause, None, f"Restored the clause: {shorten(clause.text)}")

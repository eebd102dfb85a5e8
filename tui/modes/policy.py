"""The policy: each rule in plain words beside its source, and each clause's status."""

from __future__ import annotations

from collections import Counter
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from rich.text import Text

from auditcore.errors import Refused
from auditcore.model.rules import Clause, Rule
from auditcore.review.correcting import correct_rules
from auditcore.review.rule_reach import claims_touched
from auditcore.rules.describe import describe
from auditcore.text import count, shorten
from tui import look
from tui.modes import deciding, rule_editing
from tui.modes.mode import Command, ListPage
from tui.widgets.pane import Content, document

if TYPE_CHECKING:
    from tui.modes.reviewing import Reviewing

_SIGNS = {"enforced": ("✓", look.GOOD), "unchecked": ("?", look.WARN), "informational": ("·", look.QUIET)}


class Item(NamedTuple):
    clause: Clause
    rule: Rule | None


class PolicyPage(ListPage):
    layout = "list"
    signs = (
        ("✓", "Enforced"),
        ("?", "Unchecked: check it yourself"),
        ("·", "Informational"),
        ("✎", "Corrected by a reviewer"),
    )

    def __init__(self, main: Reviewing) -> None:
        super().__init__(main.app)
        self.main, self.session = main, main.session
        self.only_unchecked = False
        self.reloaded()
        at = main.queue.current
        cited = [] if at is None else [finding.rule for finding in self.session.audit.verdicts[at].findings]
        ruled = [nth for nth, item in enumerate(self.items) if item.rule]
        self.pick(next(chain((nth for nth in ruled if self.items[nth].rule in cited), ruled), 0))

    def reloaded(self) -> None:
        self.clauses = self.session.audit.book.clauses
        self.bearing, self.flagging = claims_touched(self.session.audit)
        self.source = self.session.policy.text.rstrip().split("\n")
        self.status_of: dict[int, str] = {}
        # Of clauses on one line, the last of these shows.
        for status in ("informational", "enforced", "unchecked"):
            for clause in (each for each in self.clauses if each.status == status):
                self.status_of.update(dict.fromkeys(range(clause.line, clause.end_line + 1), status))
        self._list()

    def length(self) -> int:
        return len(self.items)

    def commands(self) -> list[Command]:
        ask = self.app.ask
        return [
            Command("e", "correct", "Correct this rule", partial(ask, self._correct)),
            Command("enter", "", "", partial(ask, self._correct)),
            Command("o", "switch off", "Switch this rule off", self._switch_off),
            Command(
                "a", "add", "Add a rule for this clause", partial(ask, lambda: self._add(self._item().clause))
            ),
            Command("A", "", "Add a rule that no clause states", partial(ask, self._add, None)),
            Command("r", "restore", "Restore this clause as it was read", self._restore),
            Command("f", "unchecked only", "Show only the unchecked clauses, or all", self._filter),
            Command("u", "undo", "Undo the last step", partial(deciding.undo, self.main)),
            Command("p", "", "", self.leave),
            *super().commands(),
        ]

    def panes(self) -> list[Content]:
        statuses = Counter[str](clause.status for clause in self.clauses)
        tally = "  ".join(f"{sign} {statuses[status]} {status}" for status, (sign, _) in _SIGNS.items())
        if not self.items:
            rules = document("Rules", [look.text("No clause to show. A adds a rule.", style=look.QUIET)])
            return [rules, Content("policy.md", len(self.source), self._source_row)]
        clause = self._item().clause
        lines = max(clause.line - 1, 0), max(clause.end_line - 1, 0)
        return [
            Content(
                "Rules", len(self.items), self._row, "rules", cursor=self.cursor, subtitle=tally, indent=7
            ),
            Content("policy.md", len(self.source), self._source_row, lines, reveal=lines, indent=2),
        ]

    def status(self) -> Text:
        if not self.items:
            return Text()
        clause, rule = self._item()
        sign, colour = _SIGNS[clause.status]
        why = f": {clause.why_unchecked}" if clause.why_unchecked else ""
        if rule and rule.correction:
            why += f" ({rule.correction})"
        return look.text((f"{sign} {clause.status.capitalize()}", f"bold {colour}"), why)

    def _list(self) -> None:
        shown = [c for c in self.clauses if c.status == "unchecked" or not self.only_unchecked]
        self.items = [Item(clause, rule) for clause in shown for rule in clause.rules or (None,)]
        self.move(0)

    def _filter(self) -> None:
        self.only_unchecked = not self.only_unchecked
        self._list()

    def _item(self) -> Item:
        if not self.items:
            raise Refused("There is no clause here. A adds a rule that no clause states.")
        return self.items[self.cursor]

    def _row(self, nth: int, width: int) -> Text:
        clause, rule = self.items[nth]
        sign, colour = _SIGNS[clause.status]
        start = (
            ("▸" if nth == self.cursor else " ", look.KEY),
            (f"{sign} ", f"bold {colour}"),
            (f"{clause.line or '+':>3} ", look.QUIET),
        )
        if rule is None:
            return look.text(
                *start, (look.fit(clause.text, width - 7), "" if clause.status == "unchecked" else look.QUIET)
            )
        flagged = f", {self.flagging[rule]:,} flagged" if self.flagging[rule] else ""
        touched = f"{count(self.bearing[rule], 'claim')}{flagged}"
        words = describe(rule) + (" ✎" if rule.correction else "")
        return look.spread(look.text(*start, (words, "bold")), look.text((touched, look.QUIET)), width, 7)

    def _source_row(self, nth: int, _: int) -> Text:
        sign, colour = _SIGNS.get(self.status_of.get(nth + 1, ""), (" ", ""))
        clause = self.items[self.cursor].clause if self.items else None
        is_open = clause is not None and clause.line <= nth + 1 <= clause.end_line
        return look.text(
            (f"{sign} ", colour),
            self.source[nth][:5000].expandtabs(4),
            style=look.DECIDING_LINE if is_open else "",
        )

    def _correct(self) -> None:
        clause, rule = self._item()
        self.session.must_be_open()
        if rule is None:
            self._add(clause)
            return

        def save(new: Rule) -> None:
            self._save(
                clause,
                [new if each is rule else each for each in clause.rules],
                f"Corrected the rule: {describe(new)}",
            )

        rule_editing.edit(self.app, rule, save)

    def _add(self, clause: Clause | None) -> None:
        self.session.must_be_open()
        rules = clause.rules if clause else ()
        rule_editing.create(
            self.app, lambda new: self._save(clause, [*rules, new], f"Added the rule: {describe(new)}")
        )

    def _switch_off(self) -> None:
        clause, rule = self._item()
        if rule is None:
            raise Refused("This clause has no rule to switch off. r restores one that was.")
        self._save(
            clause,
            [each for each in clause.rules if each is not rule],
            f"Switched off the rule: {describe(rule)}",
        )

    def _restore(self) -> None:
        clause = self._item().clause
        self._save(clause, None, f"Restored the clause: {shorten(clause.text)}")

    def _save(self, clause: Clause | None, rules: list[Rule] | None, summary: str) -> None:
        correct_rules(self.session, clause, rules, summary)
        self.app.reload(
            "Checking claims",
            partial(self.session.load, packet=self.session.packet),
            partial(self.app.say, f"✓ {summary}"),
        )

"""The main page: the queue, the open claim and its attachment."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from rich.text import Text

from auditcore.errors import Refused
from auditcore.export import wording
from auditcore.review.keys import ClaimKey
from auditcore.review.log import Step
from auditcore.review.warnings import warnings
from auditcore.text import count
from tui import look
from tui.modes import closing, correcting, deciding
from tui.modes.comparing import Comparing
from tui.modes.dialogs import Choice, Picker, Prompt
from tui.modes.exporting import Exporting
from tui.modes.mode import Command, Page
from tui.modes.packet import PacketPage
from tui.modes.policy import PolicyPage
from tui.modes.summary import Summary
from tui.photos import Photos
from tui.queue import FILTERS, INSTANT, ORDERS, Queue, View
from tui.viewer import open_original
from tui.views.attachment import attachment_pane
from tui.views.claim import claim_pane
from tui.views.heading import banner, heading
from tui.views.queue import queue_pane
from tui.widgets.pane import Content, document

if TYPE_CHECKING:
    from tui.app import ReviewApp


class Reviewing(Page):
    layout = "three"

    def __init__(self, app: ReviewApp) -> None:
        super().__init__(app)
        self.session = app.session
        self.has_list = True
        self.queue = Queue([], View("flagged" if self.session.audit.totals.flagged else "all"))
        self.marked: set[int] = set()
        self.holder = self.session.take_lock()
        self.warnings: list[str] = []
        self.photos = Photos(self)
        self._keys = self.session.state.keys
        name = app.workspace.resolve().name
        app.heading = lambda width: (
            heading(self.session, name, width),
            banner(self.session, self.holder, self.warnings, self.photos.left),
        )

    @property
    def at(self) -> int:
        if self.queue.current is None:
            raise Refused("No claim is open.")
        return self.queue.current

    def commands(self) -> list[Command]:
        app, closed = self.app, self.session.is_closed
        return [
            Command(
                "enter", "confirm", "Confirm the recommendation and go on", partial(deciding.confirm, self)
            ),
            Command("a", "approve", "Approve in full", partial(deciding.act, self, "approve")),
            Command("e", "amount", "Edit the amount allowed", partial(deciding.act, self, "reduce")),
            Command("d", "hold", "Hold for documents", partial(deciding.act, self, "hold")),
            Command("r", "reject", "Reject", partial(deciding.act, self, "reject")),
            Command("u", "undo", "Undo the last step", partial(deciding.undo, self)),
            Command("n", "", "Note something on the claim", partial(deciding.note, self)),
            Command("/", "search", "Search claims and attachments", self._search),
            Command(
                "p",
                "policy",
                "Policy: see and correct what is enforced",
                lambda: app.modes.append(PolicyPage(self)),
            ),
            Command("f", "filter", "Filter: flagged, undecided, hints, all", partial(self._choose, "filter")),
            Command("s", "", "Sort the queue", partial(self._choose, "order")),
            Command("]", "", "Next undecided claim", partial(self.queue.go_to_undecided, 1)),
            Command("[", "", "Previous undecided claim", partial(self.queue.go_to_undecided, -1)),
            Command(
                "i",
                "correct",
                "Correct a fact: total, nights, people, category, a hint",
                partial(correcting.menu, self),
            ),
            Command("l", "", "Link an unused file to the claim", partial(correcting.link, self)),
            Command(
                "c",
                "",
                "Compare a duplicate with its original; say which stands",
                lambda: app.modes.append(Comparing(self)),
            ),
            Command("o", "", "Open the original attachment in the system's viewer", self._open_original),
            Command(" ", "", "Mark the claim for a bulk action", self._mark),
            Command("m", "", "Mark all in the filter for a bulk action, or none", self._mark_all),
            Command("escape", "", "Clear the marks, then the search", self._clear),
            Command("z", "", "Zoom the focused pane", self._zoom),
            Command(
                "t", "", "Summary: totals by employee, category and finding", lambda: Summary(self).open()
            ),
            Command(
                "w", "", "Warnings, columns and skipped rows", lambda: app.modes.append(PacketPage(self))
            ),
            Command(
                "x",
                "export",
                "Export the files: also payments, notices, workbook, log",
                lambda: Exporting(self).open(),
            ),
            Command(
                "C",
                "",
                "Reopen the packet" if closed else "Close the packet: record what was paid",
                partial(closing.close_or_reopen, self),
            ),
            Command(
                "H", "", "History: closed packets and outstanding holds", partial(closing.show_history, self)
            ),
            Command(
                "R",
                "",
                "Reload the packet",
                lambda: app.reload("Reloading", self.session.load, lambda: app.say("Reloaded")),
            ),
            Command("q", "", "Quit; every decision is already saved", app.exit),
        ]

    def panes(self) -> list[Content]:
        at = self.queue.current
        panes = [queue_pane(self.queue, self.marked), document("Claim", []), document("Attachment", [])]
        if at is not None:
            verdict = self.session.audit.verdicts[at]
            panes[1:] = claim_pane(self.session, at), attachment_pane(verdict, at, self.queue.view.search)
        return panes

    def status(self) -> Text:
        totals, at = self.session.audit.totals, self.queue.current
        verdict = None if at is None else self.session.audit.verdicts[at]
        enter = ("Enter → ", look.KEY)
        if self.session.is_closed or self.holder:
            return look.text("Nothing can be decided now.", style=look.QUIET)
        if self.marked:
            return look.text(
                enter, (f"Confirm the recommendations for {count(len(self.marked), 'marked claim')}", "bold")
            )
        if verdict and not verdict.decision and (verdict.undecided or totals.flagged):
            return look.text(
                enter, (wording.recommendation(verdict), f"bold {look.ACTION_COLOURS[verdict.recommended]}")
            )
        if totals.undecided:
            return look.text(enter, "Go to the next undecided claim")
        done = "All flagged claims are decided. " if totals.flagged else "No claim is flagged. "
        return look.text(
            (f"✓ {done}", f"bold {look.GOOD}"), ("x", look.KEY), " exports, ", ("C", look.KEY), " closes"
        )

    def move(self, rows: int) -> None:
        self.queue.go_to_row(self.queue.cursor + rows)

    def pick(self, row: int) -> None:
        self.queue.go_to_row(row)

    def reloaded(self) -> None:
        key: ClaimKey | None = None if self.queue.current is None else self._keys.of(self.queue.current)
        self._keys = self.session.state.keys
        self.queue = Queue(self.session.audit.verdicts, self.queue.view)
        at = key and self._keys.find(key)
        self.queue.update((), at)
        if not self.queue.go_to(at):
            self.queue.go_to_undecided(from_here=True)
        self.marked.clear()
        self.holder = self.session.take_lock()
        self.warnings = warnings(self.session)
        self.photos.start()

    def stepped(self, step: Step, show: int | None = None) -> None:
        """Show a step that has been saved, and its effects on other claims."""
        self.holder = None
        self.queue.update(self.session.audit.take_changed(), show)
        self.queue.go_to(show)
        if self.warnings and len(self.queue.verdicts) <= INSTANT:
            self.warnings = warnings(self.session)
        self.app.say(f"✓ {step.summary}")

    def show_view(self, view: View) -> None:
        def show(queue: Queue) -> None:
            current, self.queue, self.focus = self.queue.current, queue, 0
            queue.go_to(current)

        verdicts = self.session.audit.verdicts
        if len(verdicts) <= INSTANT:
            show(Queue(verdicts, view))
        else:
            self.app.work("Listing", partial(Queue, verdicts, view), show)

    def _choose(self, what: str) -> None:
        view = self.queue.view
        names = [*(FILTERS if what == "filter" else ORDERS)]
        views = [
            replace(view, filter=name) if what == "filter" else replace(view, order=name) for name in names
        ]
        choices = [
            Choice(name, partial(self.show_view, each), "now" if each == view else "")
            for name, each in zip(names, views, strict=True)
        ]
        following = (views.index(view) + 1) % len(views)
        self.app.modes.append(Picker(self.app, "Show" if what == "filter" else "Sort by", choices, following))

    def _search(self) -> None:
        before = self.queue
        # A search looks through every claim, unless the list was narrowed on purpose.
        within = replace(before.view, filter="all") if before.view.filter == "flagged" else before.view

        def search(typed: str) -> None:
            self.show_view(replace(within if typed.strip() else before.view, search=typed.strip()))

        prompt = Prompt(
            self.app,
            "Search",
            ["Words in a claim, its findings or its attachment:"],
            search,
            before.view.search,
        )
        if len(before.verdicts) <= INSTANT:
            prompt.on_change = search
        prompt.on_cancel = lambda: setattr(self, "queue", before)
        self.app.modes.append(prompt)

    def _mark(self) -> None:
        self.marked ^= {self.at}
        self.move(1)

    def _mark_all(self) -> None:
        listed = set(self.queue.rows)
        self.marked = set() if listed <= self.marked else listed

    def _clear(self) -> None:
        view = self.queue.view
        if self.zoomed:
            self._zoom()
        elif self.marked:
            self.marked.clear()
        elif view.search or view.group:
            flagged = view.filter == "all" and self.session.audit.totals.flagged
            self.show_view(replace(view, search="", group=None, filter="flagged" if flagged else view.filter))

    def _zoom(self) -> None:
        self.zoomed = not self.zoomed

    def _open_original(self) -> None:
        files = self.session.audit.verdicts[self.at].attachments
        if not files:
            raise Refused("This claim has no attachment.")

        def show(name: str) -> None:
            open_original(self.app.workspace / "in", name)
            self.app.say(f"Opened {name}")

        if len(files) == 1:
            show(files[0].name)
        else:
            self.app.modes.append(
                Picker(self.app, "Open", [Choice(f.name, partial(show, f.name)) for f in files])
            )

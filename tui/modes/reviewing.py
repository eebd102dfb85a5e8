"""The main page: the queue, the open claim and its attachment."""

from __future__ import annotations

from collections.abc import Callable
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
from tui.modes import closing, correcting, deciding, listing
from tui.modes.comparing import Comparing
from tui.modes.dialogs import Choice, Picker
from tui.modes.exporting import Exporting
from tui.modes.history import show_history
from tui.modes.mode import Command, Page
from tui.modes.packet import PacketPage
from tui.modes.policy import PolicyPage
from tui.modes.summary import Summary
from tui.photos import Photos
from tui.queue import INSTANT, Queue, View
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
    signs = (
        ("!", "Flagged and undecided"),
        ("↻", "Changed since it was decided"),
        ("✓ ↓ ‖ ✗", "Approved, reduced, held, rejected"),
        ("?", "A hint, which changes no amount"),
        ("●", "Marked for a bulk action"),
        ("◀", "A line that a finding rests on"),
        ("◁", "A line that a hint rests on"),
    )

    def __init__(self, app: ReviewApp) -> None:
        super().__init__(app)
        self.session = app.session
        self.has_list = True
        self.queue = Queue([], View("flagged" if self.session.audit.totals.flagged else "all"))
        self.marked: set[int] = set()
        self.holder = self.session.take_lock()
        self.warnings: list[str] = []
        self.photos = Photos(self)
        self._hinted: int | None = None  # counted when it is first needed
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

    @property
    def hinted(self) -> int:
        if self._hinted is None:
            self._hinted = sum(1 for verdict in self.session.audit.verdicts if verdict.hints)
        return self._hinted

    def commands(self) -> list[Command]:
        app, closed = self.app, self.session.is_closed
        decides, marks = not (closed or self.holder), bool(self.marked)

        def do(action: Callable[..., object], *args: object) -> Callable[[], object]:
            return partial(action, self, *args)

        def ask(question: Callable[..., object], *args: object) -> Callable[[], object]:
            return partial(app.ask, question, self, *args)

        def show(page: Callable[[Reviewing], Page]) -> Callable[[], object]:
            return lambda: app.modes.append(page(self))

        # A label puts a key in the footer, so it is given only while the key is of use.
        return [
            Command(
                "enter",
                "confirm" * decides,
                "Confirm the recommendation and go on",
                do(deciding.confirm),
                "Decide",
            ),
            Command("a", "approve" * decides, "Approve in full", ask(deciding.act, "approve")),
            Command("e", "amount" * decides, "Edit the amount allowed", ask(deciding.act, "reduce")),
            Command("d", "hold" * decides, "Hold for documents", ask(deciding.act, "hold")),
            Command("r", "reject" * decides, "Reject", ask(deciding.act, "reject")),
            Command("n", "", "Note something on the claim", ask(deciding.note)),
            Command("u", "undo" * (decides and not marks), "Undo the last step", do(deciding.undo)),
            Command(" ", "mark" * marks, "Mark the claim for a bulk action", do(listing.mark)),
            Command("m", "", "Mark all that are listed for a bulk action", do(listing.mark_all)),
            Command("escape", "unmark" * marks, "Clear the marks, then the search", do(listing.clear)),
            Command("/", "search", "Search claims and attachments", do(listing.search), "Find"),
            Command("f", "filter", "Filter: flagged, undecided, hints, all", do(listing.choose_filter)),
            Command("s", "", "Sort the queue", do(listing.choose_order)),
            Command("]", "", "Next undecided claim", partial(self.queue.go_to_undecided, 1)),
            Command("[", "", "Previous undecided claim", partial(self.queue.go_to_undecided, -1)),
            Command("p", "policy", "Policy: see and correct what is enforced", show(PolicyPage), "Check"),
            Command(
                "i",
                "correct" * decides,
                "Correct total, nights, people, category, hint",
                ask(correcting.menu),
            ),
            Command("l", "", "Link an unused file to the claim", ask(correcting.link)),
            Command("c", "", "Compare a duplicate with its original", show(Comparing)),
            Command("o", "", "Open the original file in the system's viewer", self._open_original),
            Command("z", "", "Zoom the focused pane", self._zoom),
            Command("w", "", "Warnings, columns and skipped rows", show(PacketPage)),
            Command(
                "t",
                "summary" * (not decides),
                "Summary by employee, category and finding",
                lambda: Summary(self).open(),
                "Finish",
            ),
            Command("H", "history" * closed, "History: closed packets, outstanding holds", do(show_history)),
            Command(
                "x",
                "export",
                "Export; also payments, notices, workbook, log",
                lambda: Exporting(self).open(),
            ),
            Command(
                "C",
                "",
                "Reopen the packet" if closed else "Close the packet: record what was paid",
                ask(closing.reopen if closed else closing.close),
            ),
            Command("R", "", "Reload the packet", self._reload),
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
        totals = self.session.audit.totals
        if self.session.is_closed:
            return look.text("Nothing can be decided until the packet is reopened.", style=look.QUIET)
        if self.holder:
            return look.text("Nothing can be decided now. R looks whether they have left.", style=look.QUIET)
        if self.marked:
            return look.enter(f"Confirm the recommendations for {count(len(self.marked), 'marked claim')}")
        if verdict := deciding.to_confirm(self):
            return look.enter(wording.recommendation(verdict), look.ACTION_COLOURS[verdict.recommended])
        if listing.walks_hints(self):
            return look.enter("Go to the next claim with a hint")
        if totals.undecided:
            return look.enter("Go to the next undecided claim")
        done = "All flagged claims are decided. " if totals.flagged else "No claim is flagged. "
        line = look.text(
            (f"✓ {done}", f"bold {look.GOOD}"), ("x", look.KEY), " exports, ", ("C", look.KEY), " closes"
        )
        if self.hinted and self.queue.view.filter != "hints":  # the queue opens without them
            line += look.text(", ", ("f", look.KEY), f" shows {self.hinted:,} with hints")
        return line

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
        self.holder, self._hinted = self.session.take_lock(), None
        self.warnings = warnings(self.session)
        self.photos.start()

    def recomputed(self, keep: int | None = None) -> None:
        self.queue.update(self.session.audit.take_changed(), keep)
        self._hinted = None

    def stepped(self, step: Step, show: int | None = None) -> None:
        """Show a step that has been saved, and its effects on other claims."""
        self.holder = None
        self.recomputed(show)
        self.queue.go_to(show)
        if step.kind in ("correction", "reopen") or len(self.queue.verdicts) <= INSTANT:
            self.warnings = warnings(self.session)
        self.app.say(f"✓ {step.summary}")

    def _reload(self) -> None:
        self.app.reload("Reloading", self.session.load, partial(self.app.say, "✓ Reloaded"))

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

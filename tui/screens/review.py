"""The main page: the queue, the open question or claim, and its evidence."""

from collections.abc import Collection, Sequence
from functools import partial

from rich.text import Text

from auditcore.errors import Refused
from auditcore.export import wording
from auditcore.model.questions import Question
from auditcore.model.receipts import Attachment
from auditcore.text import count
from tui import look
from tui.actions import key
from tui.frame.desk_page import DeskPage
from tui.frame.dialogs import Option, Picker
from tui.frame.page import Handlers
from tui.photos import read_photos
from tui.screens.claims_paid import PersonPage
from tui.screens.comparing import Comparing
from tui.screens.exporting import Exporting
from tui.screens.history import HistoryPage
from tui.screens.inventory import Charges, InventoryPage
from tui.screens.paying import Paying
from tui.screens.policy import PolicyPage
from tui.screens.summary import Summary
from tui.screens.warnings import Warnings
from tui.steps import answering, closing, correcting, deciding, listing
from tui.viewer import open_original
from tui.views.attachment import attachment_pane
from tui.views.claim import claim_pane
from tui.views.question import (
    FIGURES,
    NUMBER_KEYS,
    evidence_files,
    evidence_pane,
    keyed,
    question_pane,
)
from tui.views.queue import queue_pane
from tui.widgets.pane import Content, document
from tui.widgets.picture import Picture, can_draw

_LATER = look.text(("Enter → ", look.KEY), "Leave it for later")
_DECIDING = ("confirm", "approve", "amount", "hold", "reject", "correct")


class ReviewPage(DeskPage):
    NAME, LAYOUT = "review", "three"
    SIGNS = (
        ("?", "A question; 1 to 9 answer it"),
        ("!", "Flagged and undecided"),
        ("↻", "Changed since it was decided"),
        ("✓ ↓ ‖ ✗", "Approved, reduced, held, rejected"),
        ("~", "A hint, which changes no amount"),
        ("●", "Marked for a bulk action"),
        ("◀ ◁", "A line that a finding or a hint rests on"),
    )

    picture: Picture | None = None  # in place of the attachment's text

    def on_mount(self) -> None:
        self.reloaded()

    def on_screen_suspend(self) -> None:
        if self.picture:
            self.draw()

    def draw(self) -> None:
        super().draw()
        if self.picture and not self.shell.job:
            drawable = [file.name for file in self._files() if file.source in ("ocr", "scanner", "pdf")]
            is_drawn = bool(drawable) and self.is_active  # beneath a dialog it would be blank
            self.picture.display, self.panes[2].display = is_drawn, not is_drawn
            if is_drawn and self.focused is self.panes[2]:
                self.minimize()
                self.set_focus(self.panes[0])
            for name in drawable[:1]:
                self.picture.show(name, self.session.packet.path_of(name))

    def reloaded(self) -> None:
        if not self.desk.photos_left and (waiting := self.session.pending()):
            self.desk.photos_left = len(waiting)
            self.shell.run_worker(read_photos(self))

    def handlers(self) -> Handlers:
        desk, queue = self.desk, self.desk.queue
        answers = {f"answer_{number}": partial(answering.press, self, number) for number in NUMBER_KEYS}
        return {
            **super().handlers(),
            **answers,
            "confirm": partial(deciding.confirm, self),
            "approve": partial(deciding.act, self, "approve"),
            "amount": self._amount,
            "hold": partial(deciding.act, self, "hold"),
            "reject": partial(deciding.act, self, "reject"),
            "note": partial(deciding.note, self),
            "mark": self._mark,
            "mark_all": self._mark_all,
            "back": self._clear,
            "correct": partial(correcting.menu, self),
            "approval": partial(correcting.record_approval, self),
            "lost": partial(correcting.accept_declaration, self),
            "link": partial(correcting.link, self),
            "search": partial(listing.search, self),
            "filter": partial(listing.choose_filter, self),
            "sort": partial(listing.choose_order, self),
            "next": partial(queue.go_to_open, 1),
            "previous": partial(queue.go_to_open, -1),
            "policy": lambda: self.open_page(PolicyPage(desk)),
            "compare": lambda: self.open_page(Comparing(desk)),
            "open": self._open_original,
            "warnings": lambda: self.open_page(Warnings(desk)),
            "inventory": lambda: InventoryPage(desk).open_over(self),
            "charges": lambda: self.open_page(Charges(desk)),
            "summary": lambda: Summary(desk).open_over(self),
            "export": lambda: Exporting(desk).open_over(self),
            "history": lambda: HistoryPage(desk).open_over(self),
            "picture": self._toggle_picture,
            "person": lambda: PersonPage(desk).open_over(self),
            "pay": lambda: Paying(desk).open_over(self),
            "evidence": lambda: self.write_evidence(
                f"Claim {desk.audit.name(desk.at)}", self.session.paid.lines_of(desk.at)
            ),
            "close": partial(closing.reopen if self.session.is_closed else closing.close, self),
            "reload": self._reload,
            "quit": self.app.exit,
        }

    def unoffered(self) -> Collection[str]:
        desk = self.desk
        if not desk.may_decide:
            return [*_DECIDING, "undo", "mark", "back", "pay", *["history"] * (not self.session.is_closed)]
        if desk.marked:
            return "undo", "summary", "history", "pay"
        if desk.left:
            return ["mark", "back", "summary", "history", "pay", *_DECIDING * bool(desk.queue.question)]
        return "mark", "back", "confirm", "hold", "reject", "history"

    def contents(self) -> list[Content]:
        desk, at = self.desk, self.desk.queue.claim
        queue = queue_pane(desk, self.is_narrow or self.maximized is not None)
        if question := desk.queue.question:
            return [queue, question_pane(desk, question), evidence_pane(desk, question)]
        if at is None:
            return [queue, document("Claim", []), document("Attachment", [])]
        files = attachment_pane(desk.audit.verdicts[at], at, desk.queue.view.search)
        return [queue, claim_pane(self.session, at), files]

    def status(self) -> Text:
        desk = self.desk
        if self.session.is_closed:
            return look.quiet("Nothing can be decided until the packet is reopened.")
        if desk.holder:
            return look.quiet(
                "Nothing can be decided now. ", look.key("review.reload"), " looks whether they have left."
            )
        if desk.marked:
            return look.enter(f"Confirm the recommendations for {count(len(desk.marked), 'marked claim')}")
        if (question := desk.queue.question) and not question.answer:
            return _how_to_answer(question)
        if desk.awaits_photo:
            return look.text("Its receipt may be among the images still being read.   ") + _LATER
        if verdict := deciding.to_confirm(desk):
            return look.enter(
                wording.recommendation(verdict, self.desk.audit.currency),
                look.ACTION_COLOURS[verdict.recommended],
            )
        if deciding.walks_on(desk):
            return look.enter("Go to the next claim")
        return look.enter("Go to the next thing to do") if desk.left else self._all_done()

    def pick(self, row: int) -> None:
        self.desk.queue.go_to_row(row)

    def move(self, rows: int) -> None:
        self.pick(self.desk.queue.cursor + rows)

    def clicked(self, pane: int, row: int) -> object:
        return answering.click(self, row) if pane == 1 else super().clicked(pane, row)

    def _all_done(self) -> Text:
        desk = self.desk
        done = "All flagged claims are decided. " if desk.flagged else "No claim is flagged. "
        if (steps := self.session.log.steps) and steps[-1].kind == "pay":
            paid = look.text((f"✓ {steps[-1].summary}. ", f"bold {look.GOOD}"), look.key("review.export"))
            return paid + look.text(" exports, ", look.key("review.close"), " closes")
        line = look.text((f"✓ {done}", f"bold {look.GOOD}"), look.key("review.export"), " exports, ")
        line += look.text(look.key("review.pay"), " pays")
        if desk.hinted and desk.queue.view.filter != "hints":  # the queue opens without them
            line += look.text(", ", look.key("review.filter"), f" shows {desk.hinted:,} with hints")
        return line

    def _amount(self) -> object:
        question = None if self.desk.marked else self.desk.queue.question
        return (
            answering.type_figure(self, question)
            if question and question.doubt.figure
            else deciding.act(self, "reduce")
        )

    def _mark(self) -> None:
        self.desk.marked ^= {self.desk.at}
        self.move(1)

    def _mark_all(self) -> None:
        listed = set(self.desk.queue.claims)
        self.desk.marked = set() if listed <= self.desk.marked else listed
        self.desk.changes += 1

    async def _clear(self) -> None:
        view = self.desk.queue.view
        if self.desk.marked:
            self.desk.marked.clear()
        elif view.search or view.group:
            await listing.show(self, view.cleared())

    async def _reload(self) -> None:
        await self.work("Reloading", self.session.load)
        self.shell.say("✓ Reloaded")

    def _files(self) -> Sequence[Attachment]:
        question, at = self.desk.queue.question, self.desk.queue.claim
        if question:
            return evidence_files(self.desk, question)
        return () if at is None else self.desk.audit.verdicts[at].attachments

    def _toggle_picture(self) -> None:
        if self.picture:
            self.picture.remove()
            self.picture, self.panes[2].display = None, True
        elif can_draw(self.app):
            self.picture = Picture(id="picture")
            self.query_one("#body").mount(self.picture)
            self.shell.say(f"Photos and PDFs are shown as pictures; {key('review.picture')} shows their text")
        else:
            raise Refused(f"This terminal cannot draw pictures. {key('review.open')} opens the file instead.")

    async def _open_original(self) -> None:
        options = [Option(file.name, file.name) for file in self._files()]
        if not options:
            raise Refused("This claim has no attachment.")
        name = await Picker("Open", options).ask() if len(options) > 1 else options[0].value
        open_original(self.session.packet.path_of(name))
        self.shell.say(f"Opened {name}")


def _how_to_answer(question: Question) -> Text:
    keys, line = [key(f"review.answer_{number}") for number in keyed(question)], Text()
    if keys:
        named = " or ".join(keys) if len(keys) < 3 else " ".join(keys)
        line += look.text((named, look.KEY), (" → Answer   ", "bold"))
    if question.doubt.figure:
        line += look.text(look.key("review.amount"), (f" → Type {FIGURES[question.doubt.figure]}   ", "bold"))
    return line + _LATER

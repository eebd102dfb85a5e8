"""Choosing what the queue lists."""

from dataclasses import replace
from functools import partial

from auditcore.errors import Cancelled
from auditcore.review.summary import SPOT_CHECK_PERCENT
from auditcore.text import count
from tui.desk import Desk
from tui.frame.desk_page import DeskPage
from tui.frame.dialogs import Option, Picker, Prompt
from tui.queue import FILTERS, INSTANT, ORDERS, Queue, View


async def choose_filter(page: DeskPage) -> None:
    desk = page.desk
    view, totals = desk.queue.view, desk.audit.totals
    sizes = {
        "flagged": desk.flagged,
        "undecided": totals.undecided,
        "hints": desk.hinted,
        "all": totals.claims,
    }
    notes = {} if view.search or view.group else {name: count(size, "claim") for name, size in sizes.items()}
    notes["questions"] = f"{len(desk.audit.questions):,} open, {len(desk.audit.answered):,} answered"
    notes["spot check"] = f"{SPOT_CHECK_PERCENT}% of the clean claims, always the same ones"
    name = await _choose("Show", list(FILTERS), view.filter, notes)
    await show(page, replace(view, filter=name, widened_from=None))


async def choose_order(page: DeskPage) -> None:
    view = page.desk.queue.view
    await show(page, replace(view, order=await _choose("Sort by", list(ORDERS), view.order, {})))


async def search(page: DeskPage) -> None:
    desk, before = page.desk, page.desk.queue
    # A search looks through every claim, unless the list was narrowed on purpose.
    within = before.view.widened() if before.view.filter == "flagged" else before.view

    def view_of(typed: str) -> View:
        view = replace(within, search=typed.strip())
        return view if view.search or view.group else view.cleared()

    def find(typed: str) -> None:
        _put(desk, Queue(desk.audit.verdicts, desk.questions, view_of(typed)))
        page.draw()

    prompt = Prompt(
        "Search", ["Words in a claim, its findings or its attachment:"], view_of, before.view.search
    )
    if len(before.verdicts) <= INSTANT:
        prompt.while_typing = find
    try:
        await show(page, await prompt.ask())
    except Cancelled:
        desk.queue = before


async def show(page: DeskPage, view: View) -> None:
    desk = page.desk
    listing = partial(Queue, desk.audit.verdicts, desk.questions, view)
    _put(desk, listing() if len(desk.audit.verdicts) <= INSTANT else await page.work("Listing", listing))
    page.set_focus(page.panes[0])


def _put(desk: Desk, queue: Queue) -> None:
    queue.go_to(desk.queue.current)
    desk.queue = queue


async def _choose(title: str, names: list[str], now: str, notes: dict[str, str]) -> str:
    """The cursor starts on the next option, so that the key and enter go round them."""
    options = [
        Option(name, name, f"{notes.get(name, '')} {'(now)' * (name == now)}".strip()) for name in names
    ]
    return await Picker(title, options, (names.index(now) + 1) % len(names)).ask()

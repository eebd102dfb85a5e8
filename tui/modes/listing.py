"""The keys that choose which claims are listed, and which are marked."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from auditcore.review.summary import By
from auditcore.text import count
from tui.modes.dialogs import Choice, Picker, Prompt
from tui.queue import FILTERS, INSTANT, ORDERS, Queue, View

if TYPE_CHECKING:
    from tui.modes.reviewing import Reviewing


def choose_filter(page: Reviewing) -> None:
    view, totals = page.queue.view, page.session.audit.totals
    sizes = {
        "flagged": totals.flagged,
        "undecided": totals.undecided,
        "hints": page.hinted,
        "all": totals.claims,
    }
    views = {name: replace(view, filter=name, widened_from=None) for name in FILTERS}
    notes = {} if view.search or view.group else {name: count(sizes[name], "claim") for name in FILTERS}
    _choose(page, "Show", views, view.filter, notes)


def choose_order(page: Reviewing) -> None:
    view = page.queue.view
    _choose(page, "Sort by", {name: replace(view, order=name) for name in ORDERS}, view.order, {})


def search(page: Reviewing) -> None:
    before = page.queue
    # A search looks through every claim, unless the list was narrowed on purpose.
    within = before.view.widened() if before.view.filter == "flagged" else before.view

    def find(typed: str) -> None:
        view = replace(within, search=typed.strip())
        _show(page, view if view.search or view.group else view.cleared())

    lines = ["Words in a claim, its findings or its attachment:"]
    prompt = Prompt(page.app, "Search", lines, find, before.view.search)
    if len(before.verdicts) <= INSTANT:
        prompt.on_change = find
    prompt.on_cancel = lambda: setattr(page, "queue", before)
    page.app.modes.append(prompt)


def show_group(page: Reviewing, by: By, name: str) -> None:
    _show(page, replace(page.queue.view.cleared().widened(), group=(by, name)))


def walks_hints(page: Reviewing) -> bool:
    """Whether Enter goes on to the next row: claims with hints are seldom flagged, and each wants a look."""
    return page.queue.view.filter == "hints" and page.queue.cursor + 1 < len(page.queue.rows)


def mark(page: Reviewing) -> None:
    page.marked ^= {page.at}
    page.move(1)


def mark_all(page: Reviewing) -> None:
    listed = set(page.queue.rows)
    page.marked = set() if listed <= page.marked else listed


def clear(page: Reviewing) -> None:
    view = page.queue.view
    if page.zoomed:
        page.zoomed = False
    elif page.marked:
        page.marked.clear()
    elif view.search or view.group:
        _show(page, view.cleared())


def _choose(page: Reviewing, title: str, views: dict[str, View], now: str, notes: dict[str, str]) -> None:
    """The cursor starts on the next choice, so that the key and enter go round them."""
    choices = [
        Choice(name, partial(_show, page, view), f"{notes.get(name, '')} {'(now)' * (name == now)}".strip())
        for name, view in views.items()
    ]
    page.app.modes.append(Picker(page.app, title, choices, ([*views].index(now) + 1) % len(views)))


def _show(page: Reviewing, view: View) -> None:
    def show(queue: Queue) -> None:
        queue.go_to(page.queue.current)
        page.queue, page.focus = queue, 0

    verdicts = page.session.audit.verdicts
    if len(verdicts) <= INSTANT:
        show(Queue(verdicts, view))
    else:
        page.app.work("Listing", partial(Queue, verdicts, view), show)

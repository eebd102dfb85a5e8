"""How the screen's code is put together."""

import ast
import graphlib
from pathlib import Path

from textual.app import App
from textual.screen import Screen
from textual.widgets import Footer, Input, OptionList

import tui
from tests.packets import five_flagged
from tests.screen.keyboard import on_screen, reviewing
from tui.actions import ACTIONS

ROOT = Path(tui.__file__).parent
TREES = {
    ".".join(("tui", *file.relative_to(ROOT).with_suffix("").parts)): ast.parse(file.read_bytes())
    for file in ROOT.rglob("*.py")
}
# Each with the test that fails without it.
PRIVATE_NAMES = {
    "_handle_exception": "tests/faults/test_crashes.py",
    "_sequence_to_key_events": "test_escape_cancels_whatever_follows_it_at_once",
    "_xterm_parser": "test_escape_cancels_whatever_follows_it_at_once",
}


def imports_of(tree):
    """Also those inside a function, or made only for the type checker."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (node.module, *(f"{node.module}.{each.name}" for each in node.names))


def test_there_is_no_import_circle():
    graph = {name: set(imports_of(tree)) & TREES.keys() for name, tree in TREES.items()}
    order = list(graphlib.TopologicalSorter(graph).static_order())
    assert order.index("tui.gate") < order.index("tui.screens.review") < order.index("tui.app")


@on_screen
async def test_no_private_name_of_textual_is_used_or_overwritten_without_a_reason():
    async with App().run_test() as pilot:
        stock = (pilot.app, Screen(), Input(), OptionList(), Footer())
        private = {name for each in stock for name in dir(each) if name[0] == "_" and name[1] != "_"}
    used = set()
    for name, tree in TREES.items():
        used |= {part for each in imports_of(tree) if each.startswith("textual") for part in each.split(".")}
        if name.startswith(
            ("tui.screens", "tui.frame", "tui.widgets", "tui.steps", "tui.shell", "tui.app", "tui.escape")
        ):
            names = {getattr(node, "attr", None) or getattr(node, "name", None) for node in ast.walk(tree)}
            used |= names & (private | PRIVATE_NAMES.keys())
    assert {name for name in used if name[0] == "_"} == PRIVATE_NAMES.keys()


@on_screen
async def test_every_action_of_every_page_has_a_handler(tmp_path):
    seen = {"page"}
    async with reviewing(five_flagged(tmp_path)) as kim:
        await kim.press("j")
        for key in "jkcpwFBhtxPH":
            await kim.press(key)
            for page in kim.app.screen_stack:
                assert page.actions.keys() <= page.handlers().keys()
                seen.add(page.NAME)
            await kim.press("escape")
    assert seen == ACTIONS.keys()

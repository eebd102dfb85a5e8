"""Keys typed ahead in one burst do what they would do slowly."""

import random
import subprocess

import pytest

from auditcore.sample import set_up_demo
from tests.packets import session_of
from tests.screen.keyboard import on_screen, reviewing

KEYS = [
    *"jjkgGaedrunfsilcmzptwxCHRJK]/?:1122345ALFPhV ",
    *["enter"] * 14,
    *["escape"] * 6,
    "tab",
    "down",
    "pagedown",
]


async def outcome(workspace, keys, size, *, slowly):
    set_up_demo(workspace)
    async with reviewing(workspace, size) as kim:
        for burst in [[key] for key in keys] if slowly else [keys]:
            await kim.press(*burst)
            await kim.shown()
        pages = [type(screen).__name__ for screen in kim.app.screen_stack]
        typed = getattr(kim.app.focused, "value", None)
        reasons = [event.data.get("reason") for step in kim.session.log.steps for event in step.events]
        state = kim.steps, reasons, pages, typed, kim.desk.queue.current, kim.desk.queue.view, kim.desk.marked
        verdicts = kim.session.audit.verdicts
    assert verdicts == session_of(workspace).audit.verdicts
    return state


@pytest.mark.parametrize(("seed", "size"), [(1, (120, 40)), (2, (80, 24)), (3, (30, 8))])
@on_screen
async def test_random_keys_end_alike_in_a_burst_and_slowly(tmp_path, monkeypatch, seed, size):
    monkeypatch.setattr(subprocess, "Popen", lambda *_, **__: None)
    monkeypatch.setattr("os.startfile", lambda _: None, raising=False)
    keys = random.Random(seed).choices(KEYS, k=90)
    burst = await outcome(tmp_path / "a" / "march", keys, size, slowly=False)
    assert burst == await outcome(tmp_path / "b" / "march", keys, size, slowly=True)
    assert burst[0], "the keys saved nothing, so little was compared"

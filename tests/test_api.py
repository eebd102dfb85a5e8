import re
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import pytest

import auditcore
from auditcore.sample import set_up_demo
from tests.packets import five_flagged

DOCS = Path(__file__).parent.parent / "docs"


def test_the_documented_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(five_flagged(tmp_path / "march").parent)
    (example,) = re.findall(r"```python\n(.*?)```", (DOCS / "api.md").read_text(encoding="utf-8"), re.DOTALL)
    exec(example, {})
    assert "R2 hotel cap exceeded" in capsys.readouterr().out
    assert (tmp_path / "march/out/missing_docs.md").exists()


def test_every_public_name_is_documented():
    page = (DOCS / "api.md").read_text(encoding="utf-8")
    names = [*auditcore.__all__, *(name for name in vars(auditcore.Review) if not name.startswith("_"))]
    assert [name for name in names if f"`{name}" not in page] == []
    assert all(getattr(auditcore, name) for name in auditcore.__all__)


@pytest.mark.parametrize(
    ("position", "action", "amount"),
    [
        (9, None, None),
        (1, "pay", None),
        (1, "reduce", None),
        (1, "hold", Decimal(1)),
        (1, "reduce", 1.5),
        (1, "reduce", Decimal("NaN")),
    ],
)
def test_a_wrong_call_is_refused(tmp_path, position, action, amount):
    with auditcore.Review(five_flagged(tmp_path)) as review, pytest.raises(auditcore.Refused):
        review.decide(position, action, amount=amount, reason="why")


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("import auditcore; auditcore.Review('.').export()", ["textual", "rich", "click", "tui"]),
        ("from tui.cli import cli; cli(['audit'], standalone_mode=False)", ["textual"]),
        ("import tui.cli, tui.app", ["pandas", "auditcore.rules", "auditcore.policy"]),
    ],
)
def test_nothing_is_imported_before_it_is_needed(tmp_path, code, absent):
    probe = f"{code}; import sys; print([name for name in {absent} if name in sys.modules])"
    done = subprocess.run(
        [sys.executable, "-c", probe], cwd=five_flagged(tmp_path), capture_output=True, text=True
    )
    assert done.stdout.splitlines()[-1] == "[]", done.stderr


def test_a_program_answers_and_pays_once(tmp_path):
    set_up_demo(tmp_path)
    with auditcore.Review(tmp_path, encoding="cp1252", policy=tmp_path / "in/policy.md") as review:
        guests, card = review.questions
        assert (guests.at_stake, [choice.change for choice in card.choices]) == (51, [-40, 0])
        review.answer(guests.id, "2")
        with pytest.raises(auditcore.Refused):
            review.pay()
        first = review.pay(accept_recommendations=True)
        review.answer(card.id, card.choices[1].id)
        second, third = (review.pay(accept_recommendations=True) for _ in range(2))
    assert (first.run.number, first.total, first.folder.name) == (1, Decimal("1116.24"), "run-1")
    assert [(each.employee, each.amount) for each in second.payees] == [("Marcus Lee", 40)]
    assert (third.run, third.total) == (None, 0)

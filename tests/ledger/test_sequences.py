"""Any sequence of ordinary steps, over several packets, pays each purchase once.

For the long run:

    EXPENSE_REVIEW_STEPS=100000 EXPENSE_REVIEW_SEED=1 pytest -s tests/ledger/test_sequences.py
"""

import contextlib
import os
import shutil
import tempfile
from collections import Counter
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from auditcore.errors import Refused
from auditcore.export import export
from auditcore.ledger import History
from auditcore.policy import read_policy
from auditcore.review import closing, deciding, payments
from auditcore.text import person_key
from tests.packets import claim, rows_of, session_of, slip, write_packet

STEPS = int(os.environ.get("EXPENSE_REVIEW_STEPS", "400"))
SEED = int(os.environ.get("EXPENSE_REVIEW_SEED", "1"))
POLICY = "- Hotel: max $200 per night.\n- Training: max $500 per year.\n- Every claim must have a receipt.\n"
YEARLY_CAP = 500


class Bought(NamedTuple):
    person: str
    category: str
    total: int
    on_card: bool = False


# By merchant, which is how the test tells a purchase, whatever the program makes of it.
BOUGHT = {
    "Alder Depot": Bought("Ada Lind", "supplies", 300),
    "Birch Inn": Bought("Ada Lind", "hotel", 290),
    "Cedar School": Bought("Ada Lind", "training", 400),
    "Dogwood College": Bought("Ada Lind", "training", 350),
    "Elm Lodge": Bought("Bo Reyes", "hotel", 260, on_card=True),
    "Fir Cabs": Bought("Bo Reyes", "taxi", 40),
    "Gorse Returns": Bought("Bo Reyes", "supplies", -30),
}


class Row(NamedTuple):
    id: int
    merchant: str
    amount: int
    has_receipt: bool = True
    is_turned: bool = False


PACKETS = st.sampled_from("abc")
MERCHANTS = st.sampled_from(sorted(BOUGHT))
PLACES = st.integers(0, 5)
taken = Counter()


def as_claim(row):
    bought, day = BOUGHT[row.merchant], sorted(BOUGHT).index(row.merchant)
    date, (first, last) = f"2026-03-{28 - 4 * day:02}", bought.person.split()
    receipt = slip(f"{bought.total}.00", shop=row.merchant, date=date, number=f"7710{day}")
    cells = {"employee": f"{last}, {first}" if row.is_turned else bought.person, "category": bought.category}
    cells |= {
        "merchant": row.merchant,
        "date": date,
        "paid by": "company card" if bought.on_card else "employee",
    }
    return claim(
        f"R{row.id}", f"{row.amount}.00", receipt if row.has_receipt and bought.total > 0 else None, **cells
    )


class Office(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root = Path(tempfile.mkdtemp())
        self.history = History(self.root / "history.sqlite3")
        self.rows, self.sessions = {}, {}
        self.runs = {}  # number -> (payments.csv, lines.csv), as they were written
        self.overruled = False
        self.checked = None

    def teardown(self):
        shutil.rmtree(self.root)

    def save(self, name, rows):
        self.rows[name] = rows
        self.sessions.pop(name, None)

    def written(self, name):
        shutil.rmtree(self.root / name / "in", ignore_errors=True)
        return write_packet(self.root / name, list(map(as_claim, self.rows[name])), POLICY)

    @contextlib.contextmanager
    def opened(self, name, doing, is_fresh=True):
        """A session that is not fresh has missed what other packets did since it was loaded."""
        if name not in self.sessions:
            self.sessions[name] = session_of(self.written(name), history=self.history.file)
        elif is_fresh:
            self.sessions[name].refresh()
        try:
            yield self.sessions[name]
            taken[doing] += 1
        except Refused:
            taken["refused"] += 1
        finally:
            self.sessions[name].release_lock()

    def duplicate(self, source, target):
        shutil.rmtree(self.root / target, ignore_errors=True)
        if (self.root / source).exists():
            shutil.copytree(self.root / source, self.root / target)
        self.save(target, self.rows[source])

    def change(self, name, place, change):
        rows = list(self.rows[name])
        rows[place % len(rows)] = change(rows[place % len(rows)])
        self.save(name, rows)

    @initialize(merchants=st.lists(st.lists(MERCHANTS, min_size=1, max_size=4), min_size=3, max_size=3))
    def start(self, merchants):
        for name, own in zip("abc", merchants, strict=True):
            self.save(name, [Row(at, each, BOUGHT[each].total) for at, each in enumerate(own, 1)])

    @rule(name=PACKETS, merchant=MERCHANTS, has_receipt=st.booleans())
    def add(self, name, merchant, has_receipt):
        rows = self.rows[name]
        self.save(name, [*rows[-5:], Row(max(rows).id + 1, merchant, BOUGHT[merchant].total, has_receipt)])

    @rule(name=PACKETS, place=PLACES)
    def remove(self, name, place):
        rows = self.rows[name]
        self.save(name, rows[:place] + rows[place + 1 :] or rows)

    @rule(name=PACKETS, place=PLACES)
    def mislay_or_find_a_receipt(self, name, place):
        self.change(name, place, lambda row: row._replace(has_receipt=not row.has_receipt))

    @rule(name=PACKETS, place=PLACES, less=st.sampled_from([0, 10]))
    def edit_the_amount(self, name, place, less):
        def edited(row):
            total = BOUGHT[row.merchant].total
            return row._replace(amount=total - less) if total > 0 and row.has_receipt else row

        self.change(name, place, edited)

    @rule(name=PACKETS, place=PLACES)
    def turn_the_name(self, name, place):
        self.change(name, place, lambda row: row._replace(is_turned=not row.is_turned))

    @rule(name=PACKETS, by=PLACES, renumber=st.booleans())
    def sort_anew(self, name, by, renumber):
        rows = (self.rows[name][by:] + self.rows[name][:by])[::-1]
        self.save(name, [row._replace(id=at) for at, row in enumerate(rows, 1)] if renumber else rows)

    @rule(source=PACKETS, target_name=PACKETS)
    def copy(self, source, target_name):
        if source != target_name:
            self.duplicate(source, target_name)

    @rule(name=PACKETS)
    def back_up(self, name):
        self.duplicate(name, f"{name} backup")

    @rule(name=PACKETS)
    def restore(self, name):
        if f"{name} backup" in self.rows:
            self.duplicate(f"{name} backup", name)

    @rule(name=PACKETS, place=PLACES, action=st.sampled_from([None, "approve", "reduce", "hold", "reject"]))
    def decide(self, name, place, action):
        with self.opened(name, "decide") as session:
            at = place % len(self.rows[name])
            verdict = session.audit.verdicts[at]
            amount = verdict.amount / 2 if action == "reduce" else None
            deciding.decide(session, [at], action, amount, "as agreed" if action else "")
            self.overruled |= abs(session.audit.verdicts[at].allowed) > abs(verdict.recommended_allowed)

    @rule(name=PACKETS)
    def undo(self, name):
        if (self.root / name / "review").exists():
            with self.opened(name, "undo") as session:
                deciding.undo(session)

    @rule(name=PACKETS)
    def draft(self, name):
        with self.opened(name, "draft") as session:
            export(session, ["payments"], accept_recommendations=True)

    @rule(name=PACKETS, is_fresh=st.booleans())
    def pay(self, name, is_fresh):
        with self.opened(name, "pay", is_fresh) as session:
            before = self.spent()
            payment = payments.pay(session, accept_recommendations=True)
            if payment.run:
                self.check_run(session, payment.run.number, before)
                self.check_nothing_is_left(session)

    @rule(name=PACKETS, is_fresh=st.booleans())
    def close(self, name, is_fresh):
        with self.opened(name, "close", is_fresh) as session:
            before = self.spent()
            if (number := closing.close(session, True).closing.run) and number not in self.runs:
                self.check_run(session, number, before)

    @rule(name=PACKETS, paid=st.booleans())
    def reopen(self, name, paid):
        if (self.root / name / "review").exists():
            with self.opened(name, "reopen") as session:
                closing.reopen(session, "one more look", paid)
                session.audit_again()

    @rule(name=PACKETS, place=PLACES)
    def void(self, name, place):
        if self.runs:
            with self.opened(name, "void") as session:
                payments.void(session, sorted(self.runs)[-1 - place % len(self.runs)], "never went out")

    def standing(self):
        return [self.runs[run.number] for run in self.history.runs() if not run.void]

    def spent(self):
        """By merchant, from the runs' own files: what employees had, or owe for a charge on the card."""
        spent = Counter()
        for _, lines in self.standing():
            for line in lines:
                spent[line["merchant"]] += Decimal(line["due"])
        return spent

    def check_run(self, session, number, before):
        taken["runs"] += 1
        folder = session.workspace / "out" / "payments" / f"run-{number}"
        self.runs[number] = payees, lines = rows_of(folder / "payments.csv"), rows_of(folder / "lines.csv")
        journal = rows_of(folder / "journal.csv")
        debits, credits = (sum(Decimal(row[side] or 0) for row in journal) for side in ("Debits", "Credits"))
        assert debits == credits
        assert all(Decimal(payee["amount"]) >= 0 for payee in payees)
        after = self.spent()
        for merchant in {line["merchant"] for line in lines}:
            self.check_purchase(session, merchant, before[merchant], after[merchant])
        training = [merchant for merchant, bought in BOUGHT.items() if bought.category == "training"]
        if not self.overruled:
            assert sum(after[each] for each in training) <= max(
                YEARLY_CAP, sum(before[each] for each in training)
            )

    def check_purchase(self, session, merchant, before, after):
        bought = BOUGHT[merchant]
        own = [each for each in session.audit.verdicts if each.claim.merchant == merchant]
        if bought.on_card or abs(after) <= abs(before):
            assert not bought.on_card or self.overruled or after >= min(before, -bought.total)
            return
        assert self.overruled or abs(after) <= abs(bought.total)
        # A claim for another amount is a further part of the receipt, and is allowed beside those paid.
        amounts = {
            line["claimed"] for _, lines in self.standing() for line in lines if line["merchant"] == merchant
        }
        if len(amounts | {f"{each.amount:.2f}" for each in own}) == 1 and not any(each.held for each in own):
            assert abs(after) <= abs(sum(each.allowed for each in own))

    def check_nothing_is_left(self, session):
        assert not payments.preview(session).payees
        spent = self.spent()
        for at, verdict in enumerate(session.audit.verdicts):
            if verdict.allowed > 0 and not (
                verdict.claim.company_paid
                or verdict.stale
                or session.audit.questions_on(at)
                or session.is_closed
            ):
                merchant = verdict.claim.merchant
                assert spent[merchant] + self.taken_back_in_vain(merchant) >= verdict.allowed

    def taken_back_in_vain(self, merchant):
        """From a payment that was then voided. It is due again in its own packet, and not in another."""
        is_voided, taken_back = False, 0
        for run in sorted(self.history.runs(), key=lambda run: run.number):
            dues = [Decimal(line["due"]) for line in self.runs[run.number][1] if line["merchant"] == merchant]
            taken_back -= sum(due for due in dues if due < 0 and is_voided and not run.void)
            is_voided |= bool(run.void and dues)
        return taken_back

    @invariant()
    def each_person_has_had_what_was_allowed_and_owes_the_rest(self):
        taken["steps"] += 1
        stamp = self.history.file.exists() and (self.history.file.stat().st_mtime_ns, len(self.runs))
        if stamp == self.checked:
            return
        self.checked, balance = stamp, Counter()
        for merchant, amount in self.spent().items():
            balance[person_key(BOUGHT[merchant].person)] += amount
        for payees, _ in self.standing():
            for payee in payees:
                balance[person_key(payee["employee"])] -= Decimal(payee["amount"])
        for debt in self.history.debts():
            balance[person_key(debt.employee)] += debt.amount
        assert not any(balance.values())


def test_no_sequence_of_ordinary_steps_pays_twice(monkeypatch):
    policy = read_policy(POLICY)  # once, since reading it takes longer than most steps
    monkeypatch.setattr("auditcore.review.session.load_policy", lambda *_, **__: policy)
    taken.clear()
    limits = settings(
        max_examples=max(min(STEPS // 40, 25), 1),
        stateful_step_count=50,
        derandomize=False,
        deadline=None,
        phases=[Phase.generate],  # shrinking a sequence takes many minutes
        suppress_health_check=list(HealthCheck),
    )
    batch = 0
    while taken["steps"] < STEPS:
        batch += 1
        run_state_machine_as_test(seed(SEED * 1_000_000 + batch)(lambda: Office()), settings=limits)
        print(dict(taken), flush=True)
    assert taken["runs"] > STEPS // 200

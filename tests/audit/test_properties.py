"""What must hold of any packet, over seeded random ones in which claims keep bearing on one another."""

import contextlib
import random
from collections import Counter
from decimal import Decimal

import pytest

from auditcore.errors import Refused
from auditcore.export import export
from auditcore.model.verdicts import Totals
from auditcore.review.closing import close
from auditcore.review.correcting import correct
from auditcore.review.deciding import decide, undo
from tests.packets import claim, session_of, slip, write_packet

SEEDS = range(12)
POLICY = """\
# Expenses

- Hotel: at most $70 per night.
- Dinner: at most $50 per person.
- Meals: at most $80 per day.
- Taxi: at most $100 per week.
- Alcohol is not reimbursable.
- Tips may not exceed 15% of the bill.
- Receipts are required for expenses over $25.
- Expenses over $85 need manager approval.
"""
SHOPS = {"dinner": "Olive Tree", "lunch": "Noodle Works", "taxi": "Metro Cars", "hotel": "Harbor Lodge"}


class Purchase:
    def __init__(self, rng, number):
        category = rng.choice(list(SHOPS))
        self.number, self.total = number, Decimal(rng.choice([20, 30, 60, 60, 90, 120]))
        self.cells = {
            "category": category,
            "merchant": SHOPS[category],
            "date": f"2026-03-0{rng.randint(2, 4)}",
            "employee": rng.choice(["Ada Lind", "Ada Lind", "Bo Reyes"]),
        }
        wine, tip = (
            [f"Pasta {self.total - 9}.00", "House wine 9.00"],
            [f"Subtotal {self.total - 8}.00", "Tip 8.00"],
        )
        lines = rng.choice([[], [], wine, tip])
        self.text = slip(
            f"{self.total}.00", *lines, shop=SHOPS[category], date=self.cells["date"], number=number
        )


def random_packet(rng, folder, purchases):
    """Claims on those purchases: whole, in parts, inflated, twice over, with and without their receipts."""
    claims, files = [], {"stray.txt": rng.choice(purchases).text}
    for n in range(1, 15):
        bought = rng.choice(purchases)
        amount = bought.total * Decimal(rng.choice(["1", "1", "1", "1", "0.5", "0.5", "0.7", "1.2", "-0.5"]))
        name = rng.choice([f"sale{bought.number}.txt"] * 3 + [f"copy{n}.txt"] * 3 + ["", "blank.txt"])
        files[name] = "" if name == "blank.txt" else bought.text
        cells = bought.cells | rng.choice(
            [{}] * 8
            + [{"employee": "Cy Ostrom"}, {"date": "2026-03-05"}, {"currency": "CHF"}]
            + [{"notes": f"duplicate of R{rng.randint(1, 14)}"}]
        )
        approval = rng.choice(["", "J. Ito", "J. Ito", "J. Ito", "denied"])
        cell = rng.choice([f"{amount:.2f}"] * 20 + ["tbc"])
        claims.append(claim(f"R{n}", cell, None, attachment=name, approval=approval, **cells))
    files.pop("", None)
    return write_packet(folder, claims, POLICY, files)


@pytest.fixture(params=SEEDS)
def rng(request):
    return random.Random(request.param)


@pytest.fixture
def purchases(rng):
    return [Purchase(rng, 1000 + n) for n in range(9)]


@pytest.fixture
def earlier(rng, purchases, tmp_path):
    """The verdicts of a closed packet on some of the same purchases; half of the time there is none."""
    if rng.random() < 0.5:
        return []
    session = session_of(random_packet(rng, tmp_path / "february", purchases[:3]))
    close(session, accept_recommendations=True)
    session.release_lock()
    return session.audit.verdicts


@pytest.fixture
def session(rng, purchases, earlier, tmp_path):
    session = session_of(random_packet(rng, tmp_path / "march", purchases))
    yield session
    session.release_lock()


def random_decision(rng, session):
    """Returns the claims that it decided."""
    claims = rng.sample(range(len(session.audit.verdicts)), rng.choice([1, 1, 1, 3, 8]))
    action = rng.choice([None, None, "approve", "hold", "reject", "reject", "reduce"])
    decide(session, claims, action, Decimal("7.00") if action == "reduce" else None, "As agreed")
    return claims


def random_correction(rng, session):
    at = rng.randrange(len(session.audit.verdicts))
    typed = {
        "total": rng.choice(["30.00", "60.00"]),
        "amount": "33.00",
        "nights": "2",
        "people": "3",
        "category": rng.choice(list(SHOPS)),
        "linked": rng.choice(list(session.packet.attachments)),
        "separate": "",
        "stands": "",
        "raised": rng.choice([hint.code for hint in session.audit.verdicts[at].hints] or ["near_duplicate"]),
    }
    correct(session, at, *rng.choice(list(typed.items())))


def random_step(rng, session):
    with contextlib.suppress(Refused):
        rng.choice([random_decision, random_decision, random_correction, lambda _, each: undo(each)])(
            rng, session
        )


def was_overruled(verdict):
    recommended = verdict.recommended, verdict.recommended_allowed
    return verdict.stale is not None or (verdict.action, verdict.allowed) != recommended


def assert_sums_hold(audit):
    for verdict in audit.verdicts:
        parts = verdict.allowed, verdict.held, verdict.reduced, verdict.rejected
        assert sum(parts) == verdict.amount
        assert verdict.amount < 0 or all(0 <= part <= verdict.amount for part in parts)
        assert all(part == round(part, 2) for part in parts)
    counted = [verdict for verdict in audit.verdicts if verdict.counted]
    assert audit.totals.claimed == sum(verdict.amount for verdict in counted)
    for part in ("allowed", "held", "reduced", "rejected"):
        assert getattr(audit.totals, part) == sum(getattr(verdict, part) for verdict in counted)


def assert_paid_once(verdicts, purchases):
    paid = Counter()
    for verdict in verdicts:
        if verdict.amount > 0 and len(verdict.attachments) == 1:
            paid[verdict.attachments[0].receipt.number] += verdict.allowed
    for bought in purchases:
        assert paid[str(bought.number)] <= bought.total


def test_an_updated_audit_equals_a_full_one_and_its_sums_hold(rng, session):
    assert_sums_hold(session.audit)
    for _ in range(15):
        random_step(rng, session)
        full = session_of(session.workspace).audit
        assert session.audit.verdicts == full.verdicts
        assert session.audit.totals == full.totals != Totals()
        assert_sums_hold(session.audit)


def test_undoing_everything_restores_the_two_files(rng, session):
    before = [file.read_bytes() for file in export(session)]
    for _ in range(15):
        random_step(rng, session)
    while session.state.standing:
        undo(session)
    assert [file.read_bytes() for file in export(session)] == before


def test_a_decision_just_made_is_never_stale(rng, session):
    for _ in range(20):
        random_step(rng, session)
        before = list(session.audit.verdicts)
        with contextlib.suppress(Refused):
            claims = random_decision(rng, session)
            # A batch that only confirms, and so overturns an earlier choice, changes what it confirmed.
            confirms = not any(event.data["against"] for event in session.state.standing[-1].events)
            overturns = any(was_overruled(before[at]) for at in claims)
            if len(claims) == 1 or not (confirms and overturns):
                assert all(session.audit.verdicts[at].decision for at in claims)


def test_recommendations_never_pay_more_than_a_receipt_or_a_shared_cap(session, purchases, earlier):
    verdicts = [*earlier, *session.audit.verdicts]
    assert_paid_once(verdicts, purchases)
    meals = Counter()
    for verdict in verdicts:
        if verdict.claim.category in ("lunch", "dinner"):
            meals[verdict.claim.employee, verdict.claim.date] += verdict.allowed
    assert max(meals.values(), default=0) <= 80


def test_rejecting_and_confirming_never_pay_a_receipt_twice(rng, session, purchases, earlier):
    for _ in range(20):
        claims = rng.sample(range(len(session.audit.verdicts)), rng.choice([1, 1, 3]))
        decide(session, claims, rng.choice([None, None, "reject", "hold"]), reason="As agreed")
        assert_paid_once([*earlier, *session.audit.verdicts], purchases)

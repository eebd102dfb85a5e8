"""What was paid before a packet was reopened is never listed for payment again."""

import shutil
from decimal import Decimal
from pathlib import Path

import pytest

from auditcore import Review
from auditcore.review import closing
from tests.packets import claim, five_flagged, rows_of, session_of, write_packet

HOTEL, NO_FILE, MISMATCH = 1, 3, 4  # Ada's, and Bo's two; Ada is allowed 462.00 and Bo 69.00


def to_pay(review):
    file = review.export(["payments"], accept_recommendations=True)[-1]
    return [(row["employee"], row["amount"]) for row in rows_of(file)]


@pytest.fixture
def review(tmp_path):
    with Review(five_flagged(tmp_path)) as review:
        review.close_packet(accept_recommendations=True)
        yield review


def test_a_closed_packet_lists_what_its_closing_pays(review):
    assert to_pay(review) == [("Ada Lind", "462.00"), ("Bo Reyes", "69.00")]


def test_only_the_difference_is_listed_before_and_after_the_second_closing(review, tmp_path):
    review.reopen_packet("the receipt came")
    assert to_pay(review) == []
    review.decide(NO_FILE, "approve", reason="seen on paper")
    assert to_pay(review) == [("Bo Reyes", "64.00")]
    review.close_packet()
    assert to_pay(review) == [("Bo Reyes", "64.00")]
    assert (tmp_path / "out/payments.csv").read_text() == (
        "employee,amount,currency,claims,allowed,already_paid\nBo Reyes,64.00,USD,2,133.00,69.00\n"
    )


def test_payments_that_never_went_out_are_listed_again(review):
    review.reopen_packet("the bank run failed", paid=False)
    assert (to_pay(review), review.warnings) == ([("Ada Lind", "462.00"), ("Bo Reyes", "69.00")], [])


@pytest.mark.parametrize(("paid", "owed"), [(True, []), (False, [("Bo Reyes", "64.00")])])
def test_each_reopening_answers_for_its_own_closing(review, paid, owed):
    review.reopen_packet("the receipt came")
    review.decide(NO_FILE, "approve", reason="seen on paper")
    review.close_packet()
    review.reopen_packet("the rate was agreed", paid=paid)
    review.decide(HOTEL, "approve", reason="agreed")
    assert to_pay(review) == [("Ada Lind", "60.00"), *owed]


def test_what_was_overpaid_is_negative_and_warned_of(review):
    review.reopen_packet("a private purchase")
    review.decide(MISMATCH, "reject", reason="private")
    assert to_pay(review) == [("Bo Reyes", "-69.00")]
    assert "More was paid than is now allowed: R5 Bo Reyes 69.00" in review.warnings[0]


def test_an_address_added_since_or_another_letter_case_is_the_same_payee(tmp_path):
    with Review(write_packet(tmp_path, [claim("A", "30.00")])) as review:
        review.close_packet()
        review.reopen_packet("one more")
        cells = {"employee": "ADA LIND", "email": "ada@example.com"}
        write_packet(tmp_path, [claim("A", "30.00", **cells), claim("B", "12.00", **cells)])
        assert to_pay(review) == [("ADA LIND", "12.00")]


def test_a_closing_that_was_cut_short_still_counts_as_paid(tmp_path, monkeypatch):
    session = session_of(write_packet(tmp_path, [claim("A", "30.00")]))
    with monkeypatch.context() as killed:
        killed.setattr(closing, "_log_closing", lambda _: None)
        closing.close(session)
    session.release_lock()
    with Review(tmp_path) as review:
        review.reopen_packet("one more look")
        assert to_pay(review) == []


def test_a_stored_closing_that_names_no_payees_counts_as_paid(tmp_path):
    copy = shutil.copytree(Path(__file__).parent.parent / "stored/version1", tmp_path / "copy")
    with Review(copy / "march", history=copy / "history.sqlite3") as review:
        assert sum(Decimal(amount) for _, amount in to_pay(review)) == review.totals.allowed
        review.reopen_packet("one more look")
        assert to_pay(review) == []

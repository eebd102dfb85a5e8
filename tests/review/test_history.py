import shutil
from decimal import Decimal

import pytest

from auditcore import Refused, Review
from auditcore.folders import data_folder
from auditcore.ledger.history import History, history_file
from auditcore.sample import set_up_demo
from tests.packets import claim, five_flagged, rows_of, slip, write_packet

INTERNET = "Internet is covered up to $60 per month.\n"


def closed(folder, **options):
    with Review(folder, **options) as review:
        review.close_packet(accept_recommendations=True)
    return folder


def codes(folder, **options):
    return [[each.code for each in verdict.findings] for verdict in Review(folder, **options).verdicts]


def test_closing_refuses_while_claims_are_undecided(tmp_path):
    with (
        Review(five_flagged(tmp_path)) as review,
        pytest.raises(Refused, match="5 flagged claims are undecided"),
    ):
        review.close_packet()
    assert not data_folder().exists()


def test_deciding_and_a_plain_export_do_not_write_the_history(tmp_path):
    with Review(five_flagged(tmp_path)) as review:
        review.decide(1)
        review.export()
    assert not data_folder().exists()


def test_a_closed_packet_is_locked_and_never_its_own_duplicate(tmp_path):
    before = codes(five_flagged(tmp_path / "march"))
    moved = closed(tmp_path / "march").rename(tmp_path / "archive")
    closed(five_flagged(tmp_path / "april"))
    assert codes(moved) == before
    with Review(moved) as review:
        assert review.totals.undecided == 0
        for attempt in (review.undo, lambda: review.decide(1), review.close_packet):
            with pytest.raises(Refused, match="closed"):
                attempt()


def test_ids_and_file_names_recur_and_prove_nothing(tmp_path):
    closed(write_packet(tmp_path / "march", [claim("R1", "30.00", "Taxi receipt, total 30.00")]))
    april = write_packet(
        tmp_path / "april", [claim("R1", "30.00", "Taxi receipt, total 30.00", date="2026-04-02")]
    )
    (verdict,) = Review(april).verdicts
    assert (verdict.findings, verdict.hints) == ((), ())


def test_a_colleagues_half_of_a_paid_bill_is_no_duplicate_but_a_third_half_is(tmp_path):
    def month(name):
        bill = slip("80.00", shop="Kiosk", number="77120")
        return write_packet(tmp_path / name, [claim("R1", "40.00", bill, merchant="Kiosk", employee=name)])

    closed(month("Ada"))
    assert codes(month("Bo")) == [[]]
    closed(tmp_path / "Bo")
    assert codes(month("Cy")) == [["duplicate"]]


def test_a_period_cap_counts_what_was_paid(tmp_path):
    closed(write_packet(tmp_path / "first", [claim("A", "45.00", category="internet")], INTERNET))
    second = write_packet(
        tmp_path / "second", [claim("B", "35.00", category="internet", date="2026-03-20")], INTERNET
    )
    assert Review(second).verdicts[0].allowed == Decimal("15.00")


def test_reopening_is_logged_and_what_never_went_out_is_no_longer_paid(tmp_path):
    march = closed(write_packet(tmp_path / "march", [claim("A", "30.00")]))
    april = write_packet(tmp_path / "april", [claim("A", "30.00")])
    assert codes(april) == [["duplicate"]]
    with Review(march) as review:
        with pytest.raises(Refused, match="needs a reason"):
            review.reopen_packet(" ")
        review.reopen_packet("the bank run failed", paid=False)
        assert "the bank run failed" in review.export(["log"])[-1].read_text()
    assert codes(april) == [[]]
    closed(march)
    assert codes(april) == [["duplicate"]]


def test_a_closed_packet_that_has_changed_lists_only_what_is_new(tmp_path):
    closed(write_packet(tmp_path, [claim("A", "30.00")]))
    review = Review(write_packet(tmp_path, [claim("A", "30.00"), claim("B", "12.00")]))
    assert "changed since it was closed" in review.warnings[0]
    assert [row["amount"] for row in rows_of(review.export(["payments"])[-1])] == ["12.00"]


def test_a_teams_history_and_the_demos_are_their_own(tmp_path):
    team = tmp_path / "team.sqlite3"
    closed(write_packet(tmp_path / "march", [claim("A", "30.00")]), history=team)
    april = write_packet(tmp_path / "april", [claim("A", "30.00")])
    assert (codes(april), codes(april, history=team)) == ([[]], [["duplicate"]])
    assert "does not exist" in Review(april, history=tmp_path / "taem.sqlite3").warnings[0]
    set_up_demo(tmp_path / "demo")
    closed(tmp_path / "demo")
    assert [each.name for each in History(history_file(tmp_path / "demo")).closings()] == ["demo"]
    assert not data_folder().exists()


def test_neither_a_copy_nor_another_history_reopens_a_packet(tmp_path):
    team = tmp_path / "team.sqlite3"
    march = closed(write_packet(tmp_path / "march", [claim("A", "30.00")]), history=team)
    april = shutil.copytree(march, tmp_path / "april")
    with Review(april, history=team) as review, pytest.raises(Refused, match="This is a copy of"):
        review.reopen_packet("new month")
    with Review(march) as review, pytest.raises(Refused, match="another history"):
        review.reopen_packet("late claim")
    assert not History(team).closings()[0].reopened

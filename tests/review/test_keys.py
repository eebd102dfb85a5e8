"""A decision follows its claim, and passes to no other."""

import shutil

import pytest

from auditcore.review.correcting import correct
from auditcore.review.deciding import decide, undo
from auditcore.review.keys import is_corrected_name
from tests.packets import claim, session_of, write_packet

GIFT, TAXI = claim("1", "200.00"), claim("2", "30.00", date="2026-03-03", employee="Bo Reyes")


def edited(row, **cells):
    return row[0] | cells, row[1]


def saved(folder, rows):
    shutil.rmtree(folder / "in", ignore_errors=True)
    return session_of(write_packet(folder, rows))


def after(folder, before, rows, decisions=((0, "reject"),)):
    session = saved(folder, before)
    for at, action in decisions:
        decide(session, [at], action, reason="as agreed")
    session.release_lock()
    return saved(folder, rows)


def actions(session):
    return [
        each.decision.action if each.decision else each.stale and "stale" for each in session.audit.verdicts
    ]


@pytest.mark.parametrize(
    "cells",
    [
        {"id": "1E+16"},
        {"employee": "LIND, Ada"},
        {"employee": "Ada Lnid", "id": "9"},
        {"employee": "A. Lind"},
    ],
)
def test_through_another_id_or_a_corrected_name(tmp_path, cells):
    assert actions(after(tmp_path, [GIFT, TAXI], [TAXI, edited(GIFT, **cells)])) == [None, "reject"]


def test_when_two_claims_swap_ids(tmp_path):
    assert actions(after(tmp_path, [GIFT, TAXI], [edited(TAXI, id="1"), edited(GIFT, id="2")])) == [
        None,
        "reject",
    ]


@pytest.mark.parametrize("cells", [{"amount": "190.00"}, {"employee": "Eva Lind"}])
def test_an_edited_claim_returns_for_review(tmp_path, cells):
    assert actions(after(tmp_path, [GIFT], [edited(GIFT, **cells)])) == ["stale"]


def test_not_to_the_claim_that_takes_a_deleted_ones_id(tmp_path):
    lunch = claim("2", "12.00")
    session = after(tmp_path, [GIFT, lunch], [edited(lunch, id="1")], [(1, "hold"), (0, "reject")])
    assert (actions(session), len(session.state.gone)) == (["hold"], 1)
    undo(session)
    session.release_lock()
    assert (actions(session), session.state.gone) == (["hold"], [])


def test_full_twins_keep_their_places_when_renumbered_and_inherit_nothing(tmp_path):
    twins = [GIFT, edited(GIFT, id="2")]
    renumbered = [edited(TAXI, id="1"), edited(GIFT, id="2"), edited(GIFT, id="3")]
    assert actions(after(tmp_path / "a", twins, renumbered, [(1, None)])) == [None, None, "reject"]
    assert actions(after(tmp_path / "b", twins, twins[:1], [(1, None)])) == [None]


def test_a_correction_follows_a_corrected_name(tmp_path):
    hotel = claim("1", "400.00", category="hotel")
    session = saved(tmp_path, [hotel])
    correct(session, 0, "nights", "2")
    session.release_lock()
    assert saved(tmp_path, [edited(hotel, employee="Lind, Ada M.")]).state.corrections(0).nights == 2


@pytest.mark.parametrize(
    ("cells", "is_like"),
    [({"amount": "199.00"}, True), ({"date": "2026-03-05"}, True), ({"date": "2026-04-02"}, False)],
)
def test_a_like_claim_in_place_of_one_that_was_cut_is_its_successor(tmp_path, cells, is_like):
    session = after(tmp_path, [GIFT, TAXI], [TAXI, edited(GIFT, id="7", **cells)])
    assert list(session.state.successors) == [1] * is_like


@pytest.mark.parametrize(
    ("other", "is_same"),
    [
        ("Okafor, Dana", True),
        ("Danna Okafor", True),
        ("D. Okafor", True),
        ("Lee Okafor", False),
        ("Dana Shah", False),
    ],
)
def test_a_corrected_name(other, is_same):
    assert is_corrected_name("Dana Okafor", other) == is_same

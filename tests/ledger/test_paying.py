"""What a run pays, records and writes."""

import shutil
import sqlite3
from contextlib import closing as closed_after
from decimal import Decimal

import pytest

from auditcore.errors import Refused, WriteError
from auditcore.export import export
from auditcore.ledger import History, history_file
from auditcore.review import closing, payments
from auditcore.review.answering import answer
from auditcore.review.deciding import decide
from auditcore.review.warnings import warnings
from auditcore.sample import set_up_demo
from tests.packets import claim, five_flagged, rows_of, session_of, slip, write_packet

YEARLY = "- Training: max $500 per year.\n- Hotel: max $200 per night.\n"
CARD = {"paid by": "company card"}


def doing(folder, work, **options):
    session = session_of(folder, **options)
    try:
        return work(session)
    finally:
        session.release_lock()


def pay(folder, **options):
    return doing(folder, lambda session: payments.pay(session, True), **options)


def paid(folder, **options):
    return {each.employee: str(each.amount) for each in pay(folder, **options).payees if each.amount}


def decided(folder, at, action, amount=None):
    doing(folder, lambda session: decide(session, [at], action, amount, "as agreed"))
    return folder


def drafted(folder):
    def work(session):
        file = export(session, ["payments"], True)[-1]
        return {row["employee"]: row["amount"] for row in rows_of(file)}, " ".join(warnings(session))

    return doing(folder, work)


def close(folder):
    return doing(folder, lambda session: closing.close(session, True))


def debts():
    return {each.employee: each.amount for each in History(history_file()).debts()}


def training(id, amount, date):
    return claim(id, amount, category="training", date=date)


def test_paying_needs_every_flagged_claim_decided(tmp_path):
    with pytest.raises(Refused, match="5 flagged claims are undecided"):
        doing(five_flagged(tmp_path), payments.pay)
    assert not history_file().exists()


def test_a_run_writes_a_row_for_each_person_and_for_each_claim(tmp_path):
    folder = pay(five_flagged(tmp_path)).folder
    assert [(row["employee"], row["amount"], row["claims"]) for row in rows_of(folder / "payments.csv")] == [
        ("Ada Lind", "462.00", "3"),
        ("Bo Reyes", "69.00", "1"),
    ]
    assert [(row["receipt_id"], row["claimed"], row["due"]) for row in rows_of(folder / "lines.csv")] == [
        ("R1", "30.00", "30.00"),
        ("R2", "460.00", "400.00"),
        ("R5", "96.00", "69.00"),
        ("R6", "50.00", "32.00"),
    ]
    assert pay(tmp_path).run is None


def test_a_line_keeps_its_evidence_when_the_packet_has_gone(tmp_path):
    pay(decided(five_flagged(tmp_path / "march"), 1, "reduce", Decimal(410)))
    shutil.rmtree(tmp_path / "march")
    clean, hotel, accepted, _ = History(history_file()).lines(1)
    (finding,) = hotel.evidence.findings
    assert (finding.code, finding.policy_line, finding.clause) == (
        "over_cap",
        3,
        "Hotel: at most $200 per night.",
    )
    assert hotel.evidence.decision[:4] == ("reduce", 410, "as agreed", "kim")
    assert "TOTAL 460.00" in hotel.attachments[0].text
    assert (clean.evidence.untouched, hotel.evidence.untouched, accepted.evidence.accepted) == (
        True,
        False,
        True,
    )


@pytest.mark.parametrize(
    "edit",
    [
        {"id": "99"},
        {"employee": "LIND, Ada"},
        {"employee": "Ada M. Lind"},
        {"id": "7", "employee": "Ada Lindt"},
        {"date": "2026-03-09"},
        {"merchant": "The Corner Shop Ltd"},
        {"category": "stationery"},
    ],
)
def test_a_paid_claim_that_is_corrected_is_not_paid_again(tmp_path, edit):
    row, receipt = claim("A", "30.00")
    pay(write_packet(tmp_path, [(row, receipt)]))
    shutil.rmtree(tmp_path / "in")
    assert (pay(write_packet(tmp_path, [(row | edit, receipt)])).run, debts()) == (None, {})


def test_next_months_claim_under_the_same_id_in_a_copied_folder_is_paid(tmp_path):
    terse = "Phone bill, total 40.00"
    pay(write_packet(tmp_path / "march", [claim("A", "40.00", terse)]))
    april = shutil.copytree(tmp_path / "march", tmp_path / "april")
    assert paid(write_packet(april, [claim("A", "40.00", terse, date="2026-04-02")])) == {"Ada Lind": "40.00"}
    assert (pay(tmp_path / "march").run, debts()) == (None, {})


def ride(id, amount, number):
    return claim(id, amount, slip(amount, shop="Town Cabs", number=number), merchant="Town Cabs")


@pytest.mark.parametrize(("id", "amount"), [("B", "30.00"), ("A", "12.00")])
def test_another_ride_of_the_same_day_in_a_copied_folder_is_paid(tmp_path, id, amount):
    pay(write_packet(tmp_path / "march", [ride("A", "30.00", "70011")]))
    april = shutil.copytree(tmp_path / "march", tmp_path / "april")
    assert paid(write_packet(april, [ride(id, amount, "70345")])) == {"Ada Lind": amount}
    assert (pay(april).run, pay(tmp_path / "march").run, debts()) == (None, None, {})


@pytest.mark.parametrize(
    ("move", "amount", "due"), [(shutil.copytree, "30.00", {}), (shutil.move, "34.00", {"Ada Lind": "4.00"})]
)
def test_a_receipt_that_is_issued_anew_is_not_paid_again(tmp_path, move, amount, due):
    pay(write_packet(tmp_path / "march", [ride("A", "30.00", "70011")]))
    move(tmp_path / "march", tmp_path / "later")
    assert paid(write_packet(tmp_path / "later", [ride("A", amount, "70345")])) == due


@pytest.mark.parametrize(("day", "due"), [("2026-04-02", {"Ada Lind": "40.00"}), ("2026-03-04", {})])
def test_an_undated_claim_is_another_when_its_receipt_is_of_another_month(tmp_path, day, due):
    pay(write_packet(tmp_path, [claim("A", "40.00", slip("40.00", shop="Shop A"), date="")]))
    assert (
        paid(write_packet(tmp_path, [claim("A", "40.00", slip("40.00", shop="Shop A", date=day), date="")]))
        == due
    )


def test_an_overpayment_is_stated_netted_and_carried_forward(tmp_path):
    march = write_packet(tmp_path / "march", [claim("A", "100.00")])
    pay(march)
    payment = pay(decided(march, 0, "reject"))
    assert (payment.total, debts()) == (0, {"Ada Lind": 100})
    assert "next run: Ada Lind 100.00" in payment.warnings[-1]
    assert paid(write_packet(tmp_path / "april", [claim("B", "60.00", employee="Lind, Ada")])) == {}
    assert paid(write_packet(tmp_path / "may", [claim("C", "75.00")])) == {"Ada Lind": "35.00"}
    assert debts() == {}


def test_a_namesake_does_not_repay_anothers_debt(tmp_path):
    pay(write_packet(tmp_path / "march", [claim("A", "-50.00", None, email="ada@north.example")]))
    april = [claim("B", "60.00", email="ada@south.example"), claim("C", "70.00", email="ada@north.example")]
    payees = pay(write_packet(tmp_path / "april", april)).payees
    assert [(each.email, each.amount) for each in payees] == [
        ("ada@north.example", 20),
        ("ada@south.example", 60),
    ]


def test_voiding_the_run_that_made_a_debt_gives_back_what_was_netted(tmp_path):
    march = write_packet(tmp_path / "march", [claim("A", "-50.00", None)])
    april = write_packet(tmp_path / "april", [claim("B", "80.00")])
    assert (paid(march), paid(april)) == ({}, {"Ada Lind": "30.00"})
    doing(march, lambda session: payments.void(session, 1, "the refund was a mistake"))
    assert (paid(april), debts()) == ({"Ada Lind": "50.00"}, {})


def test_a_void_needs_a_reason_and_a_standing_run_of_this_packet(tmp_path):
    march, april = (write_packet(tmp_path / name, [claim(name, "30.00")]) for name in ("march", "april"))
    pay(march), pay(april)
    doing(march, lambda session: payments.void(session, 1, "bounced"))
    for number, reason, said in (
        (2, " ", "reason"),
        (1, "x", "was voided"),
        (2, "x", "another"),
        (9, "x", "no run"),
    ):
        with pytest.raises(Refused, match=said):
            doing(march, lambda session: payments.void(session, number, reason))  # noqa: B023


def test_a_receipt_that_goes_missing_after_paying_takes_nothing_back(tmp_path):
    pay(write_packet(tmp_path, [claim("A", "30.00")]))
    (tmp_path / "in/receipt_texts/A.txt").unlink()
    payment = pay(tmp_path)
    assert (payment.run, "now on hold" in payment.warnings[0]) == (None, True)


def test_a_backup_that_lacks_the_approval_makes_no_debt(tmp_path):
    march = decided(five_flagged(tmp_path / "march"), 0, "approve")
    backup = shutil.copytree(march, tmp_path / "backup")
    pay(decided(march, 1, "approve"))
    payment = pay(backup)
    assert (payment.run, "nothing is taken back: R2 Ada Lind 60.00" in payment.warnings[0]) == (None, True)


def test_a_backup_that_lacks_a_rejection_names_what_it_would_pay(tmp_path):
    march = decided(
        write_packet(tmp_path / "march", [claim("A", "30.00"), claim("B", "80.00")]), 0, "approve"
    )
    backup = shutil.copytree(march, tmp_path / "backup")
    assert pay(decided(march, 1, "reject")).warnings == []
    (warning,) = doing(backup, payments.preview).warnings
    assert "lacks decisions" in warning and warning.endswith("due here: B Ada Lind 80.00.")
    assert pay(decided(march, 1, "approve")).warnings == []


def test_an_approval_that_returns_for_review_makes_no_debt_until_it_is_decided(tmp_path):
    hotel = [claim("A", "260.00", category="hotel")]
    pay(decided(write_packet(tmp_path, hotel), 0, "approve"))
    assert pay(write_packet(tmp_path, hotel, "- Hotel: max $210 per night.\n")).run is None
    pay(decided(tmp_path, 0, None))
    assert debts() == {"Ada Lind": 50}


def test_a_rejection_that_another_packets_run_returns_for_review_is_not_paid(tmp_path):
    march = write_packet(tmp_path / "march", [training("A", "400.00", "2026-03-04")], YEARLY)
    decided(march, 0, "reject")
    pay(write_packet(tmp_path / "april", [training("B", "300.00", "2026-04-04")], YEARLY))
    payment = pay(march)
    assert (payment.run, "stay out of the run: A Ada Lind 200.00" in payment.warnings[0]) == (None, True)


def test_an_approved_duplicate_gets_only_what_its_purchase_has_not_had(tmp_path):
    hotel = [claim("A", "260.00", category="hotel")]
    march, april = (write_packet(tmp_path / name, hotel) for name in ("march", "april"))
    assert paid(march) == {"Ada Lind": "200.00"}
    assert paid(decided(april, 0, "approve")) == {"Ada Lind": "60.00"}
    assert (pay(april).run, pay(march).run) == (None, None)


def test_sorting_the_rows_anew_does_not_pay_the_other_of_two_duplicates(tmp_path):
    bill = slip("30.00", shop="Kiosk", number="4410")
    rows = [
        claim("A", "30.00", bill, merchant="Kiosk"),
        claim("B", "30.00", bill, merchant="Kiosk", employee="Bo"),
    ]
    assert paid(write_packet(tmp_path, rows)) == {"Ada Lind": "30.00"}
    assert pay(write_packet(tmp_path, rows[::-1])).run is None


def test_a_later_run_takes_no_room_under_a_cap_from_a_paid_claim(tmp_path):
    march = write_packet(tmp_path / "march", [training("A", "400.00", "2026-03-04")], YEARLY)
    april = write_packet(tmp_path / "april", [training("B", "300.00", "2026-11-04")], YEARLY)
    pay(march)
    assert session_of(april).audit.totals.allowed == 100
    pay(decided(april, 0, "approve"))
    assert (session_of(march).audit.totals.allowed, pay(march).run) == (400, None)


def test_an_earlier_claim_that_comes_late_gets_only_the_rest_of_the_cap(tmp_path):
    rows = [training("A", "400.00", "2026-03-20")]
    pay(write_packet(tmp_path, rows, YEARLY))
    assert paid(write_packet(tmp_path, [*rows, training("B", "300.00", "2026-03-02")], YEARLY)) == {
        "Ada Lind": "100.00"
    }


def test_a_paid_claim_that_is_now_on_hold_still_uses_its_cap(tmp_path):
    rows = [training("A", "400.00", "2026-03-20")]
    pay(write_packet(tmp_path, rows, YEARLY))
    write_packet(tmp_path, [*rows, training("B", "300.00", "2026-03-02")], YEARLY)
    (tmp_path / "in/receipt_texts/A.txt").unlink()
    assert paid(tmp_path) == {"Ada Lind": "100.00"}


def test_a_paid_part_that_is_raised_gets_only_what_later_runs_left_of_the_receipt(tmp_path):
    def part(amount, employee):
        return [
            claim(
                "A", amount, slip("80.00", shop="Kiosk", number="4410"), merchant="Kiosk", employee=employee
            )
        ]

    pay(write_packet(tmp_path / "march", part("30.00", "Ada")))
    pay(write_packet(tmp_path / "april", part("45.00", "Bo")))
    assert paid(write_packet(tmp_path / "march", part("80.00", "Ada"))) == {"Ada": "5.00"}


def test_a_closed_packet_whose_run_is_void_is_paid_against_later_runs(tmp_path):
    march = write_packet(tmp_path / "march", [claim("A", "30.00"), claim("B", "12.00")])
    close(march)
    doing(march, lambda session: payments.void(session, 1, "bounced"))
    pay(write_packet(tmp_path / "april", [claim("A", "30.00")]))
    assert paid(march) == {"Ada Lind": "12.00"}
    assert session_of(march).is_as_closed


def test_a_claim_with_an_open_question_stays_out_until_it_is_answered(tmp_path):
    half = claim("A", "40.00", slip("80.00", shop="Telco", number="88123"), merchant="Telco")
    pay(write_packet(tmp_path / "march", [half]))
    april = write_packet(tmp_path / "april", [half, claim("B", "20.00")])
    payment = pay(april)
    assert (payment.total, "out of the run: A Ada Lind 40.00" in payment.warnings[0]) == (20, True)
    doing(april, lambda session: answer(session, session.audit.questions[0].id, "no"))
    assert paid(april) == {"Ada Lind": "40.00"}
    assert pay(april).run is None


def test_a_closing_records_a_claim_with_an_open_question_and_names_it(tmp_path):
    policy = "- Taxis are limited to $30 a ride, weather permitting.\n"
    closed = close(write_packet(tmp_path, [claim("A", "40.00", category="taxi")], policy=policy))
    assert (closed.closing.run, "is open: A Ada Lind 40.00" in closed.warnings[0]) == (1, True)


def test_a_closing_leaves_out_what_an_earlier_run_may_have_paid(tmp_path):
    half = claim("A", "40.00", slip("80.00", shop="Telco", number="88123"), merchant="Telco")
    pay(write_packet(tmp_path / "march", [half]))
    april = write_packet(tmp_path / "april", [half, claim("B", "20.00")])
    assert "leaves them out: A Ada Lind 40.00" in close(april).warnings[0]
    assert [run.total for run in History(history_file()).runs()] == [40, 20]
    doing(april, lambda session: closing.reopen(session, "the other half"))
    doing(april, lambda session: answer(session, session.audit.questions[0].id, "no"))
    assert paid(april) == {"Ada Lind": "40.00"}


def test_a_corrected_claim_is_not_paid_again_beside_a_copy_of_its_old_row(tmp_path):
    stay = {"category": "hotel", "merchant": "Birch Inn"}
    bill = slip("290.00", shop="Birch Inn", number="77101")
    assert paid(write_packet(tmp_path, [claim("A", "290.00", bill, **stay)], YEARLY)) == {
        "Ada Lind": "200.00"
    }
    rows = [claim("A", "280.00", bill, **stay), claim("B", "290.00", None, **stay)]
    close(write_packet(tmp_path, rows, YEARLY))
    assert [run.total for run in History(history_file()).runs()] == [200]


def test_what_has_changed_since_the_preview_is_not_paid(tmp_path):
    rows = [claim("A", "30.00"), claim("B", "12.00")]
    session = session_of(write_packet(tmp_path / "march", rows))
    shown = payments.preview(session)
    pay(write_packet(tmp_path / "april", rows[:1]))
    with pytest.raises(Refused, match="changed since the preview"):
        payments.pay(session, True, shown)
    session.release_lock()
    assert len(session.history.runs()) == 1


def test_files_that_could_not_be_written_are_written_by_paying_again(tmp_path):
    (write_packet(tmp_path, [claim("A", "30.00")]) / "out").write_text("in the way")
    with pytest.raises(WriteError, match="Run 1 is recorded"):
        pay(tmp_path)
    (tmp_path / "out").unlink()
    payment = pay(tmp_path)
    assert (payment.run, "its files were missing" in payment.warnings[0]) == (None, True)
    assert rows_of(tmp_path / "out/payments/run-1/payments.csv")[0]["amount"] == "30.00"


def test_forgetting_the_teams_history_pays_nothing_again(tmp_path):
    march, team = write_packet(tmp_path / "march", [claim("A", "30.00")]), tmp_path / "team.sqlite3"
    pay(march, history=team)
    for attempt in (pay, close):
        with pytest.raises(Refused, match=r"another history\. Give --history .*team"):
            attempt(march)
    team.unlink()
    payment = pay(march)
    assert (payment.run.number, "This review recorded run 1, which" in payment.warnings[-1]) == (2, True)


def test_the_demos_folder_with_real_claims_uses_the_real_history(tmp_path):
    set_up_demo(tmp_path)
    assert history_file(tmp_path).parent == tmp_path
    assert history_file(write_packet(tmp_path, [claim("A", "30.00")])) == history_file()


def test_a_draft_that_differs_from_the_last_names_the_difference(tmp_path):
    assert (
        drafted(write_packet(tmp_path, [claim("A", "30.00")]))
        == drafted(tmp_path)
        == ({"Ada Lind": "30.00"}, "")
    )
    _, said = drafted(write_packet(tmp_path, [claim("A", "30.00"), claim("B", "12.00")]))
    assert "may have been paid: Ada Lind 42.00 (12.00 up from 30.00)" in said


def test_a_draft_still_counts_once_the_run_after_it_is_void(tmp_path):
    drafted(write_packet(tmp_path, [claim("A", "30.00")]))
    pay(tmp_path)
    doing(tmp_path, lambda session: payments.void(session, 1, "the draft went out instead"))
    _, said = drafted(write_packet(tmp_path, [claim("A", "30.00"), claim("B", "8.00", employee="Bo Reyes")]))
    assert "Both list Ada Lind 30.00" in said


def test_a_draft_that_differs_also_names_whom_it_lists_again(tmp_path):
    drafted(write_packet(tmp_path, [claim("A", "30.00")]))
    _, said = drafted(write_packet(tmp_path, [claim("A", "30.00"), claim("B", "12.00", employee="Bo")]))
    assert "Bo 12.00 (12.00 up from 0.00). Both list Ada Lind 30.00." in said


@pytest.mark.parametrize("name", ["march", "restored"])
def test_a_backup_from_before_the_closing_is_reopened_and_pays_only_what_is_new(tmp_path, name):
    march = decided(write_packet(tmp_path / "march", [claim("A", "30.00")]), 0, "approve")
    backup = shutil.copytree(march, tmp_path / "backup")
    close(march)
    shutil.rmtree(march)
    restored = write_packet(backup.rename(tmp_path / name), [claim("A", "30.00"), claim("B", "12.00")])
    if name == "march":
        with pytest.raises(Refused, match="Reopen it first"):
            close(restored)
    doing(restored, lambda session: closing.reopen(session, "restored"))
    assert paid(restored) == {"Ada Lind": "12.00"}


def test_a_run_warns_of_a_purchase_in_another_packets_draft(tmp_path):
    drafted(write_packet(tmp_path / "march", [claim("A", "30.00")]))
    april = write_packet(tmp_path / "april", [claim("Z", "30.00", merchant="Shop A", employee="LIND Ada")])
    assert "also lists Z LIND Ada 30.00" in pay(april).warnings[0]


@pytest.mark.parametrize(
    ("is_drafted", "listed", "owed"), [(True, {"Ada Lind": "40.00"}, 90), (False, {}, 50)]
)
def test_a_closing_pays_what_its_draft_listed_and_nets_debts_without_one(tmp_path, is_drafted, listed, owed):
    write_packet(tmp_path, [claim("A", "290.00", category="hotel", **CARD), claim("B", "40.00")])
    if is_drafted:
        assert "leaves out what employees owe: A Ada Lind 90.00" in drafted(tmp_path)[1]
    close(tmp_path)
    assert (drafted(tmp_path)[0], debts()) == (listed, {"Ada Lind": owed})


def test_card_spending_alone_makes_no_run_until_the_packet_closes(tmp_path):
    payment = pay(write_packet(tmp_path, [claim("A", "30.00", **CARD)]))
    assert (payment.run, "Closing the packet posts" in payment.warnings[0]) == (None, True)
    close(tmp_path)
    journal = rows_of(tmp_path / "out/payments/run-1/journal.csv")
    assert [(row["Account Name"], row["Credits"]) for row in journal] == [
        ("supplies", ""),
        ("Company Card", "30.00"),
    ]


def test_a_void_closing_is_reinstated_only_while_no_run_has_paid_it_again(tmp_path):
    close(write_packet(tmp_path, [claim("A", "30.00")]))
    doing(tmp_path, lambda session: closing.reopen(session, "bounced", paid=False))
    doing(tmp_path, lambda session: closing.say_whether_paid(session, True))
    assert paid(tmp_path) == {}
    doing(tmp_path, lambda session: closing.say_whether_paid(session, False))
    assert paid(tmp_path) == {"Ada Lind": "30.00"}
    with pytest.raises(Refused, match="Run 2 has paid these claims since"):
        doing(tmp_path, lambda session: closing.say_whether_paid(session, True))


def test_a_hold_is_outstanding_until_a_run_pays_it(tmp_path):
    close(write_packet(tmp_path / "march", [claim("A", "30.00", None)]))
    history = History(history_file())
    assert [hold.held for hold in history.outstanding()] == [30]
    pay(write_packet(tmp_path / "april", [claim("A", "30.00")]))
    assert history.outstanding() == []


def test_only_the_purchases_that_bear_on_a_packet_are_read(tmp_path):
    rows = [claim("A", "30.00"), claim("B", "31.00", date="2026-01-02"), claim("C", "32.00", employee="Bo")]
    pay(write_packet(tmp_path / "march", rows))
    session = session_of(write_packet(tmp_path / "april", [claim("D", "9.00")]))
    assert [past.claim.receipt_id for past in session.audit.paid] == ["A"]


@pytest.mark.parametrize(
    "again",
    [
        claim("Z", "80.00", slip("80.00", shop="Kiosk", number="4410"), employee="Bo", date="2026-06-01"),
        claim("Z", "92.00", slip("92.00", shop="Kiosk", number="4410"), employee="Bo"),
        claim("Z", "80.00", None, merchant="Kiosk", date=""),
        claim("Z", "80.00", None, merchant="Kiosk", date="2026-03-05", employee="LIND Ada"),
    ],
)
def test_a_purchase_that_a_claim_may_repeat_is_found(tmp_path, again):
    bill = slip("80.00", shop="Kiosk", number="4410")
    pay(write_packet(tmp_path / "march", [claim("A", "80.00", bill, merchant="Kiosk")]))
    assert len(session_of(write_packet(tmp_path / "april", [again])).audit.paid) == 1


def test_a_run_cannot_be_changed(tmp_path):
    pay(write_packet(tmp_path, [claim("A", "30.00")]))
    with closed_after(sqlite3.connect(history_file())) as connection:
        for statement in ("UPDATE runs SET total = '1'", "DELETE FROM lines", "DELETE FROM payees"):
            with pytest.raises(sqlite3.IntegrityError, match="append only"):
                connection.execute(statement)


def test_the_history_is_searched_by_words_run_person_and_id(tmp_path):
    pay(five_flagged(tmp_path / "march"))
    history = History(history_file())

    def found(text="", **given):
        return [line.claim.receipt_id for line in history.search(text, **given)]

    assert (found("lind HOT"), found("69.00"), found("march 2026-03 shop r6")) == (["R2"], ["R5"], ["R6"])
    assert (found(person="Reyes, Bo"), found(claim="r1"), found(run=2), found("%zebra")) == (
        ["R5"],
        ["R1"],
        [],
        [],
    )


def test_paying_looks_up_the_history_by_index(tmp_path, monkeypatch):
    folder, statements, connect = tmp_path / "month", set(), sqlite3.connect
    set_up_demo(folder)
    pay(folder)

    def traced(file, **options):
        connection = connect(file, **options)
        if file == history_file(folder):
            connection.set_trace_callback(statements.add)
        return connection

    monkeypatch.setattr(sqlite3, "connect", traced)
    pay(folder)
    with closed_after(connect(history_file(folder))) as connection:
        queries = [f"EXPLAIN QUERY PLAN {each}" for each in statements if each.startswith("SELECT")]
        plans = {row[-1] for query in queries for row in connection.execute(query)}
    assert any(plan.startswith("SEARCH lines") for plan in plans)
    assert not [plan for plan in plans if plan.startswith("SCAN line")]

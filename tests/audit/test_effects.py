"""What a decision, a correction or an earlier packet does to other claims."""

from auditcore.review.closing import close
from auditcore.review.correcting import correct
from auditcore.review.deciding import decide
from tests.packets import claim, session_of, slip, write_packet
from tests.rules.cases import outcomes


def test_holding_a_lunch_frees_the_days_cap(tmp_path):
    claims = [claim("R1", "50.00", category="lunch"), claim("R2", "50.00", category="dinner")]
    session = session_of(write_packet(tmp_path, claims))
    assert outcomes(session.audit.verdicts) == ["approve 50.00", "reduce 30.00 over_cap"]
    decide(session, [0], "hold", reason="Which client?")
    assert outcomes(session.audit.verdicts) == ["hold 0.00", "approve 50.00"]


def test_a_repeat_that_comes_to_stand_takes_only_its_part_of_the_bill(tmp_path):
    claims = [
        claim(f"R{n}", amount, None, employee=f"Person {n}", merchant="Corner Shop", attachment="bill.txt")
        for n, amount in enumerate(["60.00", "50.00", "50.00"])
    ]
    session = session_of(write_packet(tmp_path, claims, files={"bill.txt": slip("90.00")}))
    correct(session, 2, "stands")
    assert outcomes(session.audit.verdicts) == [
        "approve 60.00",
        "reject 0.00 duplicate",
        "reduce 30.00 amount_mismatch",
    ]


def test_what_an_earlier_packet_paid_counts_and_what_it_held_does_not(tmp_path):
    lunch, paper = claim("R1", "50.00", category="lunch"), claim("R2", "9.00")
    february = session_of(write_packet(tmp_path / "february", [lunch, (paper[0], None), claim("R3", "7.00")]))
    close(february, accept_recommendations=True)
    dinner, same_id = claim("R4", "50.00", category="dinner"), claim("R3", "7.00", date="2026-03-20")
    march = session_of(write_packet(tmp_path / "march", [lunch, paper, same_id, dinner]))
    assert outcomes(march.audit.verdicts) == [
        "reject 0.00 duplicate",
        "approve 9.00",
        "approve 7.00",
        "reduce 30.00 over_cap",
    ]

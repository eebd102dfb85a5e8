"""A bare "$" is the dollar that the month's receipts are in."""

import pytest

from tests.packets import claim, session_of, slip, write_packet


def bought(number, currency, address=""):
    amount = f"{20 + number}.00"
    receipt = slip(f"{currency}{amount}", shop=f"Shop R{number}\n{address}".strip())
    return claim(f"R{number}", amount, receipt)


@pytest.mark.parametrize(
    ("canadian", "american", "home"), [(6, 0, "CAD"), (6, 1, "CAD"), (3, 0, "USD"), (4, 4, "USD")]
)
def test_the_dollar_of_nearly_all_receipts_is_the_home_currency(tmp_path, canadian, american, home):
    rows = [bought(number, "CAD ") for number in range(canadian)]
    rows += [bought(10 + number, "$", "8 Pine St, Tulsa, OK 74103") for number in range(american)]
    session = session_of(write_packet(tmp_path, rows))
    assert session.audit.currency == home
    assert any('"$" is taken as CAD' in each for each in session.packet.warnings) == (home == "CAD")
    assert bool(session.audit.questions_on(0)) == (home == "USD")


def test_a_policy_that_names_its_dollar_is_believed(tmp_path):
    rows = [bought(number, "CAD ") for number in range(6)]
    assert (
        session_of(write_packet(tmp_path, rows, "Hotel: at most USD 200 per night.")).audit.currency == "USD"
    )

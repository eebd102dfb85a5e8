from decimal import Decimal

from tests.packets import claim, rows_of, slip, write_packet
from tests.screen.keyboard import on_screen, reviewing

FOLIO = slip("380.00", shop="Pier Hotel", number="7001")


@on_screen
async def test_two_months_by_keyboard(tmp_path):
    march = write_packet(
        tmp_path / "march",
        [
            claim("R1", "380.00", FOLIO, category="hotel", merchant="Pier Hotel"),
            claim("R2", "42.00", None, merchant="Ink House"),
            claim("R3", "64.00", None, employee="Bo Reyes", merchant="Tool Barn"),
            claim("R4", "96.00", slip("69.00", shop="Shop R4"), employee="Bo Reyes"),
        ],
        files={"a_stray.txt": slip("7.00", shop="Kiosk"), "scan.txt": slip("42.00", shop="Ink House")},
    )
    async with reviewing(march) as kim:
        await kim.press("i")
        await kim.type("nights")
        await kim.type("2")
        await kim.press("C")
        await kim.sees("2 flagged claims are undecided")
        await kim.press("escape", "j", "space", "space", "d")
        await kim.type("please send the originals")
        await kim.press("x", "1", "2", "3", "4", "enter")
        await kim.sees("Wrote 6 files")
        await kim.press("C", "enter", "r")
        await kim.sees("This packet is closed")
    assert [(row["employee"], row["amount"]) for row in rows_of(march / "out/payments.csv")] == [
        ("Ada Lind", "422.00")
    ]

    april = write_packet(
        tmp_path / "april",
        [
            claim("R1", "64.00", employee="Bo Reyes", merchant="Tool Barn"),
            claim("R2", "380.00", FOLIO, category="hotel", merchant="Pier", date="2026-04-01"),
        ],
    )
    async with reviewing(april) as kim:
        assert (kim.verdict("R1").findings, kim.verdict("R1").allowed) == ((), Decimal("64.00"))
        assert kim.verdict("R2").findings[0].message.startswith("duplicate of R1 in march")
        await kim.press("c")
        await kim.sees("Paid 380.00 as R1 in march")
        await kim.press("escape", "enter", "C", "enter", "H")
        await kim.press("j", "j")
        await kim.sees("R4 Bo Reyes", "69.00 USD", "Held since today, in march")
        await kim.does_not_see("R3 Bo Reyes")
        await kim.press("escape", "C")
        await kim.type("one more claim")
        await kim.press("enter")
        assert not kim.session.is_closed

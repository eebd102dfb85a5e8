"""Claims and approvals that are not in English, under a policy that is."""

import pytest

from tests.months import POLICY, form, write_month
from tests.packets import session_of, slip


def allowed(folder, row, files, header="Name;Datum;Kategorie;Beschreibung;Betrag"):
    write_month(folder / "in", {"policy.md": POLICY, "march.csv": form(row, header=header), **files})
    return str(session_of(folder).audit.verdicts[0].allowed)


@pytest.mark.parametrize("category", ["Hotelkosten", "Hospedagem", "宿泊費", "Logi"])
def test_a_cap_holds_for_a_category_in_another_language(tmp_path, category):
    row = f"Ada Lind;2026-03-02;{category};;260.00"
    assert allowed(tmp_path, row, {"a.txt": slip("260.00")}) == "200.00"


@pytest.mark.parametrize(
    ("says", "amount"),
    [
        ("Einverstanden.", "600.00"),
        ("Bon pour accord.", "600.00"),
        ("Tienes mi visto bueno.", "600.00"),
        ("Das ist nicht genehmigt.", "0.00"),
        ("Je ne suis pas d'accord.", "0.00"),
        ("Genehmigt, sofern das Budget reicht.", "0.00"),
    ],
)
def test_an_approval_in_another_language(tmp_path, says, amount):
    mail = f"From: Kim Oda <kim@example.org>\nTo: Ada Lind\nSubject: AW: Stehpult\n\n{says}\n"
    row = "Ada Lind;2026-03-02;Ausstattung;Stehpult;600.00"
    assert allowed(tmp_path, row, {"a.txt": slip("600.00"), "b.eml": mail}) == amount

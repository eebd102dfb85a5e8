import pytest

from auditcore import vocabulary
from auditcore.text.glossary import in_english


@pytest.mark.parametrize(
    ("written", "english"),
    [
        ("Abendessen mit 3 Kunden", "dinner with 3 clients"),
        ("Hôtel Lyon, 2 nuitées", "Hôtel Lyon, 2 nights"),
        ("Location de voiture (Nantes)", "car rental (Nantes)"),
        ("Parkgebühren", "parking fee"),
        ("Kundenessen", "clients meal"),
        ("Kjøregodtgjørelse", "mileage"),
        ("大阪 2泊", "大阪 2 nights "),
        ("Met the team at the till, location 4", "Met the team at the till, location 4"),
        ("Logi", "hotel"),
        ("Logi mouse", "Logi mouse"),
        ("", ""),
    ],
)
def test_known_words_become_english_and_the_rest_stay(written, english):
    assert in_english(written) == english


def test_every_listed_phrase_is_found():
    for english, listed in vocabulary.load("glossary")["sure"].items():
        assert {in_english(phrase).strip() for phrase in listed.split(",")} == {english}

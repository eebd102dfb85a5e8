import pytest

from auditcore.subjects import places_named
from auditcore.subjects.places import home_country, lies_in, place_in_cell, place_of_address, places_described


@pytest.mark.parametrize(
    ("head", "town", "area"),
    [
        ("Maple Inn\n12 London Road\nDayton, OH 45402", "dayton", "US-OH"),
        ("Maple Inn\n4 Elm St, Marlow Falls, VT 05001", "marlow falls", "US-VT"),
        ("Maple Inn\nBrooklyn, NY", "new york city", "US-NY"),
        ("Hotel Post\nBahnhofstr. 3, 80331 München", "munich", "DE"),
        ("Hotel Dom\nOudegracht 4\n3511 AB Utrecht", "utrecht", "NL"),
        ("The Crown\n8 York Street, London SW1A 1AA", "london", "GB"),
        ("Lakeview\n1 King St W, Toronto, ON M5H 1A1", "toronto", "CA"),
        ("The Mill\nCambridge, United Kingdom", "cambridge", "GB"),
        ("GUEST FOLIO\nMaple Inn\n12 Main St Raleigh NC 27601", "raleigh", "US-NC"),
        ("Maple Inn | Columbus, Ohio | Room 200.00 | Total 200.00", "columbus", "US-OH"),
        ("Maple Inn Boise, ID", "boise", "US-ID"),
        ("Maple Inn\n12 London Road", None, None),
        ("Maple Inn\nGuest: Ada Lind\nBoston, MA", None, None),
        ("Booking.com B.V.\nHerengracht 597, Amsterdam", None, None),
        ("Corner Deli\nTIME: 1204", None, None),
        ("The Mill\nHigh Street\nCarlisle CA1 1AA, UK", "carlisle", "GB"),
        ("Corner Deli\nSandwich 4.50\nSALE", None, None),
    ],
)
def test_the_address_at_the_head_of_a_receipt(head, town, area):
    place = place_of_address(head)
    assert (place and place.town, place and place.area) == (town, area)


@pytest.mark.parametrize(
    ("description", "town"),
    [
        ("2 nights in Hameln", "hameln"), ("NYC 3 nights", "new york city"), ("Dinner, Lyon", "lyon"),
        ("Oslo Jun 2-4", "oslo"), ("Dinner, trip to Chicago", "chicago"), ("Stay in Lyon, France", "lyon"),
        ("Leeds project", None), ("Flight from Leeds", None), ("Dinner with J. Austin", None),
        ("Stay in March", None), ("Reading glasses", None), ("Mobile", None), ("Leeds, then York", None),
    ],
)  # fmt: skip
def test_the_place_in_a_description(description, town):
    stated, named = places_described(description)
    assert ((stated or named) and (stated or named).town) == town


@pytest.mark.parametrize(
    ("cell", "name", "expected"),
    [
        ("London, UK", "london", True), ("Ludlow", "london", False), ("UK", "london", None),
        ("bangalore", "bengaluru", True), ("Munich", "europe", True), ("Tokyo", "europe", False),
        ("Nowhereton", "europe", None), ("Paris, TX", "paris", False), ("Paris, TX", "us", True),
        ("Fresno", "california", True), ("Birmingham", "uk", None), ("Manhattan", "new york", True),
        ("Boston", "high cost cities", None), ("Tokyo", "the us", False),
    ],
)  # fmt: skip
def test_what_lies_in_what(cell, name, expected):
    assert lies_in(place_in_cell(cell), name) is expected


def test_a_policy_names_places_by_capitalised_words():
    text = "Tell us: in New York, the UK and Europe, Mobile bills and nice hotels"
    assert places_named(text) == ("new york", "uk", "europe")


@pytest.mark.parametrize(
    ("currency", "policy", "country"),
    [
        ("USD", "Paris", "US"),
        ("EUR", "Acme, Utrecht. In London", "NL"),
        ("EUR", "Hotels", ""),
        (None, "", ""),
    ],
)
def test_the_home_country(currency, policy, country):
    assert home_country(currency, policy).country == country

"""The words that generated packets are made of."""

from typing import NamedTuple


def _list(text):
    return [" ".join(each.split()) for each in text.split(",")]


class Trade(NamedTuple):
    shops: list[str]
    purposes: list[str]
    items: list[str]
    lines: tuple[int, int]  # the fewest and the most on a receipt
    prices: tuple[int, int]  # in cents
    excluded: list[str]


GIVEN_NAMES = _list("""
    Amara, Björn, Chen, Dmitri, Elif, Farah, Gustavo, Hana, Ines, Jonas, Kwame, Leila, Mateo,
    Noor, Oskar, Paloma, Quentin, Rania, Soren, Tomás, Uma, Viktor, Wanjiru, Yuki""")
FAMILY_NAMES = _list("""
    Abara, Brandt, Castillo, Dubois, Eriksen, Ferreira, Grant, Haddad, Ito, Jovanovic, Kaur,
    Lindqvist, Moreau, Nakamura, O'Brien, Petrov, Quiroga, Rossi, Schäfer, Tran, Usman, Varga, Walsh""")
ADJECTIVES = _list("""
    Amber, Blue, Central, Coastal, Crooked, Eastern, Golden, Green, Grey, Hidden, High, Iron,
    Little, Lucky, Northern, Old, Quiet, Red, Royal, Silver, Southern, Sunny, Twin, Upper, Western, Wild""")
NOUNS = _list("""Acorn, Anchor, Badger, Beacon, Birch, Bridge, Canyon, Cedar, Comet, Crane, Elm, Falcon, Fern,
    Fox, Garden, Heron, Lantern, Maple, Meadow, Mill, Oak, Orchard, Otter, Pine, River, Summit, Willow""")
CITIES = _list("""Albany, Austin, Boise, Boston, Chicago, Denver, Detroit, Fresno, Houston, Madison, Memphis,
    Miami, Omaha, Phoenix, Portland, Raleigh, Reno, Seattle, Tampa, Tulsa""")
COST_CENTRES = _list("Sales, Field service, Research, Finance, Marketing, Operations, Support")
FAREWELLS = [
    "Thank you!",
    "Please come again",
    "Customer copy",
    "Keep this for your records",
    "Have a good day",
]
TRADES = {
    "Meals": Trade(
        _list("Bistro, Cafe, Diner, Grill, Kitchen, Canteen, Deli, Trattoria"),
        _list("""Lunch in {city}, Dinner after the {client} workshop, Breakfast on job {job},
            Working lunch on project {job}, Dinner during the {city} visit, Meal on the way to {client}"""),
        _list("""Tomato soup, Caesar salad, Club sandwich, Veggie burger, Fish tacos, Pad thai, Lamb kofta,
            Mushroom risotto, Chicken curry, Dumplings, Fries, Garlic bread, Spring rolls, Omelette, Bagel,
            Espresso, Flat white, Iced tea, Lemonade, Sparkling water, Root beer, Cheesecake, Fruit bowl"""),
        (3, 6),
        (2_50, 12_00),
        _list("House red wine, Draft beer, Gin and tonic, Glass of Merlot, Margarita cocktail"),
    ),
    "Taxi": Trade(
        _list("Cabs, Taxi, Cars, Rides"),
        _list("Airport to the {city} office, Ride to {client}, Station to site {job}, Back from {client}"),
        _list("Metered fare, Booking fee, Waiting time, Bridge toll, Airport surcharge, Luggage"),
        (2, 4),
        (3_00, 15_00),
        [],
    ),
    "Hotel": Trade(
        _list("Hotel, Inn, Lodge, Suites"),
        _list("Stay in {city}, Conference in {city}, Site visit at {client}, Training for job {job}"),
        [],
        (0, 0),
        (0, 0),
        _list("Minibar, Minibar snacks, Lobby bar whisky"),
    ),
    "Office supplies": Trade(
        _list("Stationers, Office Store, Paper Co, Supplies"),
        _list("Materials for the {client} workshop, Restock for {city}, Handouts for project {job}"),
        _list("""Copy paper, Gel pens, Sticky notes, Ring binder, Whiteboard markers, Envelopes, Stapler,
            Name badges, Packing tape, Notebook, Index cards, Flip chart pad, Labels, Scissors"""),
        (3, 8),
        (1_50, 26_00),
        _list("Gift card"),
    ),
    "Equipment": Trade(
        _list("Electronics, Computers, Tools"),
        _list("Kit for job {job}, Replacement for the {city} office, Demo set for {client}"),
        _list("Monitor, Docking station, Headset, Keyboard, Webcam, Label printer, Multimeter, Router"),
        (2, 5),
        (25_00, 260_00),
        [],
    ),
}

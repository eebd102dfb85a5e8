import random

import pytest

from auditcore.subjects import classify, covers, excludes_claim, excludes_line, may_name, narrower, related


@pytest.mark.parametrize(
    ("cells", "label", "source"),
    [
        (("Lodging", "", ""), "hotel", "category"),
        (("Travel - Lodging", "dinner was extra", ""), "hotel", "category"),
        (("6200 Airfare", "", ""), "airfare", "category"),
        (("office_supplies", "", ""), "office supply", "category"),
        (("Meals (travel)", "", ""), "meal", "category"),
        (("meal", "team dinner", ""), "dinner", "description"),
        (("meal", "out for dinner", ""), "dinner", "description"),
        (("meal", "Lunch before the awards dinner", ""), "lunch", "description"),
        (("meal", "breakfast and lunch", "Supper Club"), "meal", "description"),
        (("Meals & Entertainment", "Dinner with a client", ""), "dinner", "description"),
        (("Meals & Entertainment", "", ""), "meal", "category"),
        (("taxi", "to client dinner", ""), "taxi", "category"),
        (("Ground Transportation", "Cab to the hotel", ""), "taxi", "description"),
        (("travel", "Trade fair, 2 nights", ""), "hotel", "description"),
        (("travel", "Airport to hotel", "Blue Cabs"), "taxi", "merchant"),
        (("", "", "Wine Valley Inn"), "hotel", "merchant"),
        (("meal", "", "Rosa's", "ROSA'S\nDinner menu 40.00\nTotal 40.00"), "dinner", "attachment"),
        (("meal", "", "Rosa's", "ROSA'S\nDinner rolls 4.00\nTotal 4.00"), "meal", "category"),
        (("other", "", "", "HARBOUR HOTEL\nBreakfast 9.00"), "hotel", "attachment"),
        (("Soil testing", "hotel site", ""), "soil testing", "category"),
    ],
)
def test_classify(cells, label, source):
    expense = classify(*cells)
    assert (expense.label, expense.source) == (label, source)


def test_a_category_is_known_or_not():
    assert classify("Rideshare", "", "").known
    assert classify("Miscellaneous", "", "").known
    assert not classify("Soil testing", "", "").known


@pytest.mark.parametrize(
    ("subject", "category", "description", "expected"),
    [
        ("meal", "Dinner", "", True),
        ("dinner", "Meals", "", False),
        ("lodging", "Hotel", "", True),
        ("hotel room", "Accommodation", "", True),
        ("taxi and rideshare", "Rideshare", "", True),
        ("parking and toll", "Tolls", "", True),
        ("ground transportation", "Train", "", True),
        ("parking", "Parking fine", "", False),
        ("airport parking", "Parking", "At the airport", True),
        ("airport parking", "Parking", "In town", False),
        ("coworking", "Co-working", "", True),
        ("coworking", "Taxi", "To the coworking space", False),
        ("visa fee", "Fees", "Visa for India", True),
        ("notary fee", "Notary", "", True),
        ("notary fee", "Other", "Notary for the lease", True),
        ("notary fee", "Taxi", "Notary", False),
        ("client dinner", "Meals", "Dinner with customers", True),
        ("client dinner", "Dinner", "Alone", False),
        ("client entertainment", "Dinner", "With a client", True),
        ("team meal", "Lunch", "Team lunch", True),
        ("team meal", "Lunch", "", False),
        ("office supply", "Supplies", "", True),
        ("office supply", "Lab supplies", "", False),
        ("software", "Subscriptions", "Design software", True),
    ],
)
def test_covers(subject, category, description, expected):
    assert covers(subject, classify(category, description, "")) is expected


def test_narrower():
    assert narrower("dinner", "meal")
    assert narrower("client dinner", "dinner")
    assert narrower("client entertainment", "meal")
    assert not narrower("meal", "dinner")
    assert not narrower("hotel", "lodging")
    assert not narrower("lunch", "dinner")


def test_related():
    assert related("minibar", classify("Hotel", "", ""))
    assert related("dinner", classify("Meals", "", ""))
    assert not related("airfare", classify("Dinner", "", ""))


@pytest.mark.parametrize(
    ("subject", "category", "description", "expected"),
    [
        ("alcoholic beverage", "Alcohol", "", "yes"),
        ("alcohol", "Gifts", "Bottle of whisky for a leaver", "yes"),
        ("alcohol", "Meals", "Beer and wine", "yes"),
        ("alcohol", "Meals", "Dinner with wine", "maybe"),
        ("alcohol", "Meals", "Wine and dinner", "maybe"),
        ("alcohol", "Meals", "Dinner, no alcohol", "no"),
        ("alcohol", "Meals", "Root beer", "no"),
        ("traffic fine", "Other", "Speeding ticket", "yes"),
        ("fine", "Parking", "Parking fine on site", "yes"),
        ("fine", "Dinner", "Fine dining", "no"),
        ("parking fine", "Parking", "Parking for the visit", "no"),
        ("parking ticket", "Parking", "Parking", "no"),
        ("parking fine", "Parking", "Parking ticket", "maybe"),
        ("gym membership", "Wellness", "Monthly gym membership", "yes"),
        ("gym membership", "Taxi", "Gym", "maybe"),
        ("entertainment", "Meals & Entertainment", "Lunch", "no"),
        ("personal expense", "Mileage", "Personal car", "no"),
        ("personal expense", "Personal expenses", "", "yes"),
        ("personal item", "Personal", "Comb", "yes"),
        ("personal item", "Personal development", "Course", "no"),
        ("ski pass", "Other", "Ski pass", "yes"),
    ],
)
def test_excludes_claim(subject, category, description, expected):
    assert excludes_claim(subject, category, description, "") == expected


EXCLUDED_LINES = [
    *[("alcohol", line) for line in ("2 Draft Beers", "Gl. Pinot Noir", "NEGRONI", "Cerveza", "Bière 50cl")],
    ("minibar charge", "Mini-bar"),
    ("airline seat upgrade", "Seat upgrade"),
    ("in-room movie", "Movie rental"),
    ("personal entertainment", "Pay-per-view"),
    ("gift card", "GIFT CARD 25"),
    ("spa service", "Massage 60 min"),
    ("laundry", "Dry cleaning"),
    ("tobacco", "Cigarettes"),
    ("upgrade", "Seat upgrade"),
    ("ski pass", "Ski passes x2"),
    ("alcohol", "Brandy & Coke"),
    ("alcohol", "Vodka lemonade"),
    ("alcohol", "生ビール"),
]


@pytest.mark.parametrize(("subject", "line"), EXCLUDED_LINES)
def test_excluded_lines(subject, line):
    assert excludes_line(subject, line)
    assert may_name((subject,), f"SHOP\n{line} 9.00\nTOTAL 9.00")


@pytest.mark.parametrize(
    "line",
    [
        "Root beer float", "Ginger Ale", "Beer-battered fish", "Red wine vinegar", "Rum cake",
        "Virgin mojito", "Lager 0.0%", "Non-alcoholic beer", "Salad bar", "Granola bar",
        "Shrimp cocktail", "Penne alla vodka", "Scotch tape", "Pizza Margarita", "Cider lemonade",
        "ノンアルコールビール", "ワインビネガー",
    ],
)  # fmt: skip
def test_lines_that_only_sound_like_alcohol(line):
    assert not excludes_line("alcohol", line)


def test_loose_subjects_do_not_take_ordinary_lines():
    assert not excludes_line("personal item", "Personal pizza")
    assert not excludes_line("parking fine", "Parking 2 hours")
    assert not excludes_line("fine", "Fine point pens")


def test_the_prefilter_misses_no_excluded_line():
    chance = random.Random(5)
    pool = [word for _, line in EXCLUDED_LINES for word in line.split()]
    subjects = sorted({subject for subject, _ in EXCLUDED_LINES})
    hits = 0
    for _ in range(3000):
        subject, line = chance.choice(subjects), " ".join(chance.sample(pool, 3))
        if excludes_line(subject, line):
            hits += 1
            assert may_name((subject,), line)
    assert hits > 100
    assert not may_name(tuple(subjects), "Soup 5.00\nTotal 5.00")

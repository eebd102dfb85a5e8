"""Random rules, stated in many phrasings and layouts, are read back; no text crashes or stalls the reader."""

import random
import textwrap
from decimal import Decimal

import pytest

from auditcore.policy import read_policy
from tests.benchmarks.hostile import POLICIES

MONEY = ("${}", "USD {}", "{} EUR", "£{}", "€ {}", "{} dollars", "Rs. {}", "CHF {}")
THINGS = {
    "hotel": ("night",),
    "lodging": ("night",),
    "dinner": ("claim",),
    "lunch": ("claim",),
    "parking": ("day", "week"),
    "internet": ("month",),
    "coworking": ("week", "month"),
    "training": ("year", "quarter"),
    "laundry": ("trip",),
    "translation": ("claim", "year"),
}
CAPS = (
    "{Thing} is capped at {amount}{per}",
    "{Thing}: max {amount}{per}",
    "{Thing} costs may not exceed {amount}{per}",
    "We reimburse up to {amount}{per} for {thing}",
    "The {thing} limit is {amount}{per}",
    "Do not spend more than {amount}{per} on {thing}",
    "{Thing} is covered to a maximum of {amount}{per}",
    "{Thing} above {amount}{per} is not reimbursed",
    "Keep {thing} under {amount}{per}",
    "{Thing} shall be limited to {amount}{per}, including tax",
)
PERIODS = (" per {}", " a {}", "/{}", " each {}")
OTHERS = {
    "receipt": (
        "A receipt is required for anything over {}",
        "Expenses above {} need a receipt",
        "No receipt is needed up to {}",
        "Attach a receipt to every claim exceeding {}",
    ),
    "approval": (
        "Purchases over {} need a manager's approval",
        "Anything above {} must be signed off by a director",
        "Get approval before spending more than {}",
        "Prior authorisation is required for claims in excess of {}",
    ),
    "deadline": (
        "Submit your claim within {} days",
        "Claims must reach us no later than {} days after the purchase",
        "You have {} days to file a report",
        "Expenses older than {} days will not be paid",
    ),
    "tip": ("Tips may not exceed {}% of the bill", "Tip up to {} percent", "Gratuities are capped at {}%"),
}
EXCLUDED = ("alcohol", "tobacco", "minibar", "parking fine", "gift card", "spa", "ski pass")
EXCLUSIONS = (
    "We do not pay for {}",
    "Not reimbursable: {}",
    "{} will not be reimbursed",
    "You cannot claim {}",
    "The company never covers {}",
)
NOISE = (
    "We pay approved claims within 10 days",
    "Keep your records for 7 years",
    "Book flights 14 days in advance",
    "Last year we spent $90,000 on travel",
    "Questions go to the finance team",
)


def figure(chance, value):
    plain = f"{value:,.2f}"
    forms = (plain, plain.replace(",", ""), plain.translate(str.maketrans(",.", ".,")), f"{value:,.0f}")
    return chance.choice(MONEY).format(chance.choice(forms if value % 1 == 0 else forms[:3]))


def amount(chance):
    return Decimal(chance.randrange(10, 4000)) + chance.choice((0, 0, Decimal("0.50")))


def stated_caps(chance):
    for thing in chance.sample(sorted(set(THINGS) - {chance.choice(("hotel", "lodging"))}), 3):
        yield thing, amount(chance), chance.choice(THINGS[thing])


def cap_sentence(chance, thing, value, per):
    period = "" if per == "claim" else chance.choice(PERIODS[: 1 if per == "trip" else None]).format(per)
    words = {"thing": thing, "Thing": thing.capitalize(), "amount": figure(chance, value), "per": period}
    return chance.choice(CAPS).format(**words)


def cap_layout(chance, caps):
    """The caps as a table or under headings, where the sentence alone does not name the rule."""
    rows = [(thing.capitalize(), figure(chance, value), f"per {per}") for thing, value, per in caps]
    form = chance.choice(("table", "html", "headings", "nested"))
    if form == "table":
        return "| Expense | Limit | Basis |\n|---|---|---|\n" + "\n".join(
            f"| {' | '.join(r)} |" for r in rows
        )
    if form == "html":
        body = "\n".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
        return f"<table>\n<tr><th>Expense</th><th>Limit</th><th>Basis</th></tr>\n{body}\n</table>"
    shape = "## {}\n\nUp to {} {}.\n" if form == "headings" else "- {}\n  - At most {} {}"
    return "\n".join(shape.format(*row) for row in rows)


def sentence_layout(chance, sentences):
    form = chance.choice(("bullets", "numbers", "clauses", "paragraphs", "wrapped", "quotes"))
    if form == "wrapped":
        # In running prose, "Parking: …" would rightly label the sentences after it.
        prose = " ".join(f"{sentence.replace(': max', ' is at most')}." for sentence in sentences)
        return textwrap.fill(prose, chance.randrange(50, 100), break_on_hyphens=False)
    shape = {"bullets": "- {1}", "numbers": "{0}) {1}.", "clauses": "4.{0} {1}.\n", "quotes": "> {1}.\n"}
    return "\n".join(shape.get(form, "{1}.\n").format(n, text) for n, text in enumerate(sentences, 1))


def random_policy(seed):
    chance = random.Random(seed)
    caps = list(stated_caps(chance))
    expected = {("cap", value, thing, per) for thing, value, per in caps}
    sentences = chance.sample(NOISE, 2)
    for kind in chance.sample(sorted(OTHERS), 3):
        is_money = kind in ("receipt", "approval")
        value = amount(chance) if is_money else Decimal(chance.randrange(5, 90))
        sentences.append(chance.choice(OTHERS[kind]).format(figure(chance, value) if is_money else value))
        expected.add((kind, value, None, None))
    *excluded, last = things = chance.sample(EXCLUDED, chance.randrange(2, 5))
    listing = chance.choice(EXCLUSIONS).format(f"{', '.join(excluded)} {chance.choice(('and', 'or'))} {last}")
    sentences.append(listing[0].upper() + listing[1:])
    expected |= {("prohibited", None, thing, None) for thing in things}
    in_prose = chance.random() < 0.6
    sentences += [cap_sentence(chance, *cap) for cap in caps] if in_prose else []
    chance.shuffle(sentences)
    text = f"# Expense policy\n\n{sentence_layout(chance, sentences)}\n\n## Limits\n\n"
    text += "" if in_prose else cap_layout(chance, caps)
    text = chance.choice((str, str, str.upper, str.lower))(text)
    return text.replace("\n", chance.choice(("\n", "\r\n", "\r"))), expected


@pytest.mark.parametrize("block", range(6))
def test_random_rules_are_read_back(block):
    for seed in range(block * 50, block * 50 + 50):
        text, expected = random_policy(seed)
        policy = read_policy(text)
        assert {(r.kind, r.value, r.subject, r.per) for r in policy.rules} == expected, text
        assert not [rule for rule in policy.rules if rule.condition], text


def test_no_text_crashes_the_reader():
    chance = random.Random(11)
    words = " ".join(random_policy(seed)[0] for seed in range(20)).split(" ")
    words += [
        *"|#*-:;()[]<>?%/\\\n\t¤$,.",
        "\n\n",
        "\n- ",
        "\n| ",
        "<table>",
        "</table>",
        "<td>",
        "٣",
        "²",
        "İ",
    ]
    words += ["unless", "except", "not", "No", "receipt", "approval", "Tier 1", "0", "and", "respectively"]
    for _ in range(300):
        text = chance.choice((" ", " ", "")).join(chance.choices(words, k=chance.randrange(1, 60)))
        policy = read_policy(text)
        lines = policy.text.count("\n") + 1
        assert all(1 <= clause.line <= clause.end_line <= lines for clause in policy.clauses), text
        assert all(1 <= rule.line <= lines for rule in policy.rules), text


@pytest.mark.parametrize("unit", POLICIES.values(), ids=POLICIES)
def test_hostile_text_is_read(unit):
    policy = read_policy(unit * (2_500 // len(unit)) + "\n\n-->\n\n# Parking\n\nParking: max $7 a day.")
    assert policy.clauses[-1].text.endswith("max $7 a day.")

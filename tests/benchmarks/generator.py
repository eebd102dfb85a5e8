"""Seeded packets of any size that look like a large company's year."""

import csv
import datetime
import hashlib
import random
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

from tests.benchmarks import wares

CLAIMS_AN_EMPLOYEE = 20
SHAPES = ("ordinary", "alike", "one-file")
POLICY = """\
# Travel and expense policy

All amounts are in USD.

## Limits

- Hotel: at most $220 per night.
- Meals: at most $90 per day.
- Taxi: at most $75 per claim.
- Office supplies: at most $250 per claim.
- Tips may not exceed 20% of the bill.

## Exclusions

- Alcohol is not reimbursable.
- Minibar charges and gift cards are not reimbursable.

## Paperwork

- Every claim needs a receipt.
- Any claim above $750 needs a manager's approval.
- Claims must be submitted within 30 days of the expense.
- Use good judgement, and book early where you can.
"""
HEADER = ("Receipt ID", "Employee", "Date", "Submitted", "Category", "Merchant", "Description", "Amount")
HEADER += ("Currency", "Attachment", "Approved by", "Cost centre")
# Percent of claims. Some more are flagged by chance, such as two meals on one day.
FAULTS = {
    None: 82,
    "over cap": 4,
    "excluded": 2.5,
    "mismatch": 2.5,
    "no file": 2,
    "duplicate": 2,
    "tip": 1.5,
    "late": 1.5,
    "no approval": 1,
    "lost": 1,
}
_CATEGORIES = {"Meals": 9, "Taxi": 4, "Hotel": 3, "Office supplies": 3, "Equipment": 1}
_CATEGORIES_WITH = {
    "over cap": {"Hotel": 2, "Meals": 2, "Taxi": 1},
    "excluded": {"Meals": 3, "Hotel": 1, "Office supplies": 1},
    "tip": {"Meals": 1},
    "no approval": {"Equipment": 1},
}
_DATE_FORMATS = ("%Y-%m-%d", "%d %b %Y", "%b %d, %Y", "%m/%d/%Y")


@dataclass(frozen=True)
class Purchase:
    employee: str
    date: datetime.date
    category: str
    merchant: str
    description: str
    lines: list[tuple[str, int]]  # money is in cents throughout
    tax_percent: int
    tip_percent: int
    nights: int

    @property
    def sums(self):
        subtotal = sum(price for _, price in self.lines)
        return subtotal, subtotal * self.tax_percent // 100, subtotal * self.tip_percent // 100


def kept_packet(scratch: Path, claims: int, shape: str = "ordinary", seed: int = 1) -> Path:
    """A packet under `scratch`, generated unless this very generator has left it there."""
    folder = scratch / f"{shape}-{claims}-seed{seed}"
    source = hashlib.sha256(Path(__file__).read_bytes() + Path(wares.__file__).read_bytes()).hexdigest()
    finished = folder / "generated-by"
    if not (finished.exists() and finished.read_text() == source):
        shutil.rmtree(folder, ignore_errors=True)
        generate(folder, claims, shape, seed)
        finished.write_text(source)
    return folder


def generate(folder: Path, claims: int, shape: str = "ordinary", seed: int = 1) -> Path:
    """`alike` claims share employee, date, merchant and amount; `one-file` ones all name the same file."""
    chance = random.Random(seed)
    receipts = folder / "in" / "receipt_texts"
    receipts.mkdir(parents=True)
    (folder / "in" / "policy.md").write_text(POLICY, encoding="utf-8")
    employees = [_name(number) for number in range(max(claims // CLAIMS_AN_EMPLOYEE, 1))]
    with (folder / "in" / "receipts.csv").open("w", newline="", encoding="utf-8") as stream:
        table = csv.writer(stream)
        table.writerow(HEADER)
        purchase = text = None
        for number in range(1, claims + 1):
            fault = _pick(chance, FAULTS) if shape != "alike" and number > 1 else None
            if shape == "alike" and purchase:  # half show the last receipt again, half one of their own
                text = text if chance.random() < 0.5 else _receipt(chance, purchase, number)
            elif fault != "duplicate":
                purchase = _purchase(chance, chance.choice(employees), fault)
                text = _receipt(chance, purchase, number)
            file = f"r{1 if shape == 'one-file' else number:07}.txt"
            if fault != "no file" and (shape != "one-file" or number == 1):
                lost = "Receipt lost, the shop could not print it again.\n"
                (receipts / file).write_text(lost if fault == "lost" else text, encoding="utf-8")
            table.writerow(_row(chance, number, purchase, fault, file))
    return folder


def _row(chance, number, purchase, fault, file):
    amount = sum(purchase.sums) + (chance.randint(300, 4000) if fault == "mismatch" else 0)
    waited = datetime.timedelta(chance.randint(31, 90) if fault == "late" else chance.randint(0, 25))
    approver = _name(chance.randrange(50) + 10**6) if amount > 750_00 else ""
    return (
        *(f"R{number:07}", purchase.employee, purchase.date, purchase.date + waited, purchase.category),
        *(purchase.merchant, purchase.description, _money(amount), "USD", file),
        *("pending" if fault == "no approval" else approver, chance.choice(wares.COST_CENTRES)),
    )


def _purchase(chance, employee, fault):
    category = _pick(chance, _CATEGORIES_WITH.get(fault, _CATEGORIES))
    trade = wares.TRADES[category]
    nights = chance.randint(1, 4) if category == "Hotel" else 0
    if nights:
        lines = [("Room charge", chance.randint(95_00, 195_00))] * nights
    else:
        chosen = chance.sample(trade.items, chance.randint(*trade.lines))
        lines = [(item, chance.randint(*trade.prices)) for item in chosen]
    purchase = Purchase(
        employee,
        datetime.date(2025, 1, 1) + datetime.timedelta(chance.randrange(365)),
        category,
        f"{chance.choice(wares.ADJECTIVES)} {chance.choice(wares.NOUNS)} {chance.choice(trade.shops)}",
        chance.choice(trade.purposes).format(
            city=chance.choice(wares.CITIES), client=chance.choice(wares.NOUNS), job=chance.randint(100, 9999)
        ),
        lines,
        chance.randint(5, 10),
        chance.choice((0, 10, 15, 18)) if category in ("Meals", "Taxi") else 0,
        nights,
    )
    if fault == "over cap":
        return replace(purchase, lines=[(item, price * 3 + 20_00) for item, price in lines])
    if fault == "excluded":
        return replace(purchase, lines=[*lines, (chance.choice(trade.excluded), chance.randint(6_00, 30_00))])
    if fault == "no approval":
        return replace(purchase, lines=[*lines, ("Workstation", chance.randint(750_00, 1900_00))])
    return replace(purchase, tip_percent=chance.randint(28, 40)) if fault == "tip" else purchase


def _receipt(chance, purchase, number):
    width, spelling = chance.randint(28, 42), chance.choice(_DATE_FORMATS)
    symbol = chance.choice(("", "", "$"))
    subtotal, tax, tip = purchase.sums

    def priced(label, cents):
        return f"{label} ".ljust(width - 9) + f"{symbol}{_money(cents)}".rjust(9)

    when = [f"{purchase.date:{spelling}} {chance.randint(6, 22):02}:{chance.randrange(60):02}"]
    if purchase.nights:
        arrival = purchase.date - datetime.timedelta(purchase.nights)
        when += [f"Check-in {arrival:{spelling}}", f"Check-out {purchase.date:{spelling}}"]
    lines = [
        chance.choice((str.upper, str))(purchase.merchant),
        f"{chance.randint(1, 999)} {chance.choice(wares.NOUNS)} Street, {chance.choice(wares.CITIES)}",
        f"{chance.choice(('Receipt no.', 'Invoice #', 'Receipt #'))} {100_000 + number * 7}",
        *when,
        "-" * width,
        *(priced(*line) for line in purchase.lines),
        "-" * width,
        priced("Subtotal", subtotal),
        priced(chance.choice(("Tax", "Sales tax", f"Tax {purchase.tax_percent}%")), tax),
        *([priced(chance.choice(("Tip", "Gratuity")), tip)] if tip else []),
        priced(chance.choice(("TOTAL", "Total", "Grand total", "Amount due")), subtotal + tax + tip),
        priced(
            f"{chance.choice(('VISA', 'Mastercard'))} ****{chance.randrange(10**4):04}", sum(purchase.sums)
        ),
        chance.choice(wares.FAREWELLS),
    ]
    return "\n".join(lines) + "\n"


def _name(number):
    """A different name for each number."""
    number, given = divmod(number, len(wares.GIVEN_NAMES))
    number, family = divmod(number, len(wares.FAMILY_NAMES))
    initials = ""
    while number:
        number, letter = divmod(number - 1, 26)
        initials += f"{chr(ord('A') + letter)}. "
    family = wares.FAMILY_NAMES[(family + given) % len(wares.FAMILY_NAMES)]
    return f"{wares.GIVEN_NAMES[given]} {initials}{family}"


def _pick(chance, weights):
    return chance.choices(list(weights), list(weights.values()))[0]


def _money(cents):
    return f"{cents // 100}.{cents % 100:02}"

"""How a per diem is counted: travel days, provided meals, and meals claimed beside it."""

from collections.abc import Iterator
from decimal import Decimal

from auditcore.model.rules import Rule
from auditcore.wording.naming import known
from auditcore.wording.phrases import Phrase
from auditcore.wording.proposals import Proposal, reservations
from auditcore.wording.spans import joined

_MEALS = ("breakfast", "lunch", "dinner")


def read_travel_day(phrase: Phrase) -> Iterator[Proposal]:
    said = joined(phrase.words, phrase.labels)
    days = said.tagged("TRAVEL_DAY") or said.find(
        "first|departure !COMMA|PERCENT* last|return|final day|days"
    )
    share = phrase.spans.first("PERCENT")
    if days and (share or said.has("half")) and not said.has("TIP"):
        value = share.value if share else Decimal(50)
        rule = Rule("travel_day", 100 - value if said.has("LESS") and said.has("by") else value, "per diem")
        phrase.taken.update(phrase.spans.tagged("MONEY"))  # "75%, which is $45" only works it out
        yield Proposal(
            rule,
            "first and last day at a percentage",
            joined([share] if share else (), days),
            reservations(phrase),
        )


def read_provided_meal(phrase: Phrase) -> Iterator[Proposal]:
    said = joined(phrase.words, phrase.labels, phrase.lead.opened())
    around = joined(said, phrase.heading, phrase.earlier.words if phrase.earlier else ())
    if not (said.has("LESS") and around.has("PER_DIEM PROVIDED") and phrase.spans.has("MONEY PERCENT")):
        return
    for piece in phrase.pieces("MONEY PERCENT"):
        meals = [span.topic for span in joined(piece.spans.opened(), phrase.labels) if span.topic in _MEALS]
        for meal in meals or (["meal"] if any(each.is_a("meal") for each in known(said)) else []):
            is_share = piece.figure.has("PERCENT")
            rule = Rule(
                "provided_meal",
                piece.figure.value,
                meal,
                currency=piece.figure.unit,
                field="percent" if is_share else None,
            )
            yield Proposal(
                rule,
                "a provided meal comes off",
                joined([piece.figure], said.tagged("LESS")),
                reservations(phrase),
            )


def read_meal_on_per_diem(phrase: Phrase) -> Iterator[Proposal]:
    words = phrase.words
    is_about = joined(words, phrase.heading, phrase.earlier.words if phrase.earlier else ()).has("PER_DIEM")
    is_about = is_about or bool(words.find("the allowance") and words.has("UNIT PERIOD"))
    has_meal = any(span.topic in (*_MEALS, "meal") for span in words)
    if not (has_meal and is_about) or words.has("LESS provided") or words.find("MUST !COMMA* RECEIPT"):
        return
    instead = words.find("PER_DIEM !STOP* instead_of|in_lieu_of|in_place_of|replaces|rather_than", "either !STOP* PER_DIEM")
    is_refused = words.has("NOT UNPAID FORBIDDEN") and words.has("PAY PAID UNPAID PERMITTED COST")
    beside = words.has("WITHOUT_EXTRA both same also separately separate additional in_addition_to on_top_of as_well UNIT PERIOD IF")
    covers = words.find("PER_DIEM AUX|PLAIN|MUST|to* covers|cover|includes EVERY|DET* TOPIC")
    if not (instead or (is_refused and beside) or covers):
        return
    doubts = reservations(phrase) + ([] if instead or is_refused or covers.has("all") else ["it does not say that a meal beside it is refused"])
    phrase.taken.update(words.tagged("NOT UNPAID FORBIDDEN"))
    evidence = words.tagged("PER_DIEM NOT TOPIC")
    yield Proposal(Rule("meal_on_per_diem"), "a per diem instead of meals", evidence, doubts)

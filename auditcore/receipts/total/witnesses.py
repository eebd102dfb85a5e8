"""What speaks for a figure being the total, and what against. Every point of a score is in this table."""

import re
from decimal import Decimal

from auditcore.receipts.figures.labels import FAIR, FINAL, PLAIN, WEAK, Role, read_label
from auditcore.receipts.figures.sums import plain_sum
from auditcore.receipts.scoring import Witness
from auditcore.receipts.total.candidates import Candidate, only_figure

LEAST = 4  # points that a sure total has
MARGIN = 3  # points by which it leads every other amount

SMUDGED = re.compile(r"[0-9][.,]?(?:[?#_]+[.,0-9]|\?)|\?[.,]?[0-9]")  # "4?.50"
_TOTAL_LINE = re.compile(r"\n *(?:grand )?total\b")
_REFUND_WORDS = frozenset({"refund", "refunded", "credit", "return", "returned", "gutschrift", "avoir"})
_TERSE_ENTRIES = 5
_LARGEST_DOUBLING_TIP = 10  # above this, a tip as large as the bill is more likely a misplaced figure


def _strength(c: Candidate) -> int:
    """How firmly the label beside it names the total."""
    entry = c.entry
    if c.layout.kind != "printed" or _label_is_disputed(c):
        return 0
    if c.is_stated:  # a row of several figures may be a table of taxes
        return WEAK if len(set(entry.columns)) > 1 else entry.label.strength
    if entry.role == "balance":  # one with a name is an account's, unless the charges lead to it
        return WEAK if c.adds_up or not entry.label.names else 0
    # "Net amount" where no tax follows, and a card terminal's "total EFT".
    is_net = entry.role == "subtotal" and entry.says("net") and c.adds_up and _is_last_sum(c)
    is_slip = entry.role == "card" and entry.says("total")
    return WEAK if (is_net or is_slip) and not _stated(c) else 0


def _label_is_disputed(c: Candidate) -> bool:
    """Another layout gives its line another label, and has a total that the arithmetic bears out better."""
    moved = [r for r in c.rivals if c.entry.line in r.layout.moved and r.amount != c.amount and not r.is_step]
    if not moved or c.layout.kind != "printed":
        return False
    wins_ties = () if _has_own_label(c) else ("labels above", "headings above")
    moved = [r for r in moved if r.amount > c.amount or not c.support]
    return any(r.support + (r.layout.kind in wins_ties) > c.support for r in moved)


def _has_own_label(c: Candidate) -> bool:
    is_printed = c.layout.kind == "printed"
    return is_printed and not read_label(c.layout.page.before(c.entry.figure_start)).is_blank


def _has_larger_stray(c: Candidate) -> bool:
    """Where labels and figures have come apart, a larger figure without a label may as well be the total."""
    strays = [e for e in c.below if e.role == "item" and e.amount > c.amount and e.label.is_blank]
    return bool(strays) and c.support < 2 and c.layout.kind != "folio" and not _has_own_label(c)


def _stated(c: Candidate) -> list[Candidate]:
    return [r for r in c.rivals if r.is_stated and r.layout is c.layout]


def _is_last_sum(c: Candidate) -> bool:
    sums = ("subtotal", "tax", "service", "tip", "discount")
    return not any(each.role in sums and not each.says("included") for each in c.below)


def _is_repeated(c: Candidate) -> bool:
    return c.is_stated and any(r is not c and r.amount == c.amount for r in _stated(c))


def _is_largest(c: Candidate) -> bool:
    rivals = [r.amount for r in c.rivals if r.layout is c.layout and (r.is_stated or r.adds_up)]
    return (c.is_stated or c.support > 1) and c.amount >= max(rivals, default=c.amount)


def _stands_alone(c: Candidate) -> bool:
    """Not where there is a line for the total that could not be read."""
    if c.entry is not only_figure([*c.above, c.entry, *c.below]):
        return False
    return not (c.entry.role == "item" and _TOTAL_LINE.search(c.layout.page.text, c.entry.end))


def _closes_bill(c: Candidate) -> bool:
    """With no labelled total: a subtotal that was paid, "please remit" below the tax, or a bare sum."""
    if any(r.entry.label.strength >= FAIR for r in _stated(c)):
        return False
    later = [each.role for each in c.below if not each.says("included")]
    if c.entry.role == "subtotal":
        return _is_last_sum(c) and (c.off_payment == 0 or later[:1] == ["change"])
    return c.entry.role == "item" and _is_bare_sum(c, later)


def _is_bare_sum(c: Candidate, later: list[Role]) -> bool:
    earlier = [each.role for each in c.above]
    if "card" in earlier or "cash" in earlier:
        return False
    if c.off_payment == 0 and later[:2] == ["cash", "change"]:
        return True
    is_last = c.adds_up and {"item", "subtotal", "service"}.isdisjoint(later)
    return is_last and (not c.entry.label.names or (earlier[-1] == "tax" and not c.below))


def _opens_as_billed(c: Candidate) -> bool:
    """A message that opens with what a card was billed may go on to advertise other prices."""
    is_billed = c.entry.role == "card" and c.entry.says("paid") and not c.entry.columns
    return is_billed and not c.above and all(each.role == "item" for each in c.below)


def _is_step(c: Candidate) -> bool:
    """In any layout, since the later total may be one whose label stands apart."""
    taxed = [
        c.amount + each.amount for each in c.below[:1] if each.role == "tax" and not each.says("included")
    ]
    if any(r.amount in taxed and r.entry.label.strength >= PLAIN for r in _stated(c)):
        return True  # the total may stand above its parts
    return any(r.is_step and (r.entry.line, r.amount) == (c.entry.line, c.amount) for r in c.rivals)


def _restates_bill(c: Candidate) -> bool:
    is_row = len(set(c.entry.columns)) > 1 or c.layout.kind == "headings above"
    earlier = [r for r in c.rivals if r.entry.line < c.entry.line and not r.entry.columns and not r.is_step]
    return is_row and any(r.amount > c.amount and _strength(r) >= PLAIN for r in earlier)


def charges_on_top(c: Candidate) -> Decimal:
    """Charges that may come on top of a loosely labelled sum: "price 40.00, booking fee 5.00"."""
    label = c.entry.label
    is_loose = label.strength < PLAIN and not c.entry.says("paid") and not label.names
    is_itemised = c.adds_up and len(c.above) + len(c.below) >= _TERSE_ENTRIES
    more = plain_sum(
        each
        for each in (c.below if c.is_stated and c.off_payment is None and c.layout.kind == "printed" else ())
        if each.role in ("item", "tax", "service")
        if each.says("plus") or (is_loose and not is_itemised and not each.says("included"))
    )
    return more * (more != c.entry.amount)


def _is_partial_refund(c: Candidate) -> bool:
    return c.entry.says("refund") and any(e.role == "item" and e.amount > c.amount > 0 for e in c.above)


def _has_unexplained_minus(c: Candidate) -> bool:
    return c.amount < 0 and c.layout.page.words.isdisjoint(_REFUND_WORDS)


def _is_smudged(c: Candidate) -> bool:
    return bool(SMUDGED.search(c.layout.page.text, max(0, c.entry.figure_start - 4), c.entry.end + 3))


def _may_be_misread(c: Candidate) -> bool:
    return not c.support and any(r.support > 1 and r.amount != c.amount for r in c.rivals)


WITNESSES: list[Witness[Candidate]] = [
    Witness("labelled as the final amount", 10, lambda c: _strength(c) == FINAL),
    Witness("labelled as the total", 8, lambda c: _strength(c) == PLAIN),
    Witness("labelled as paid, or as a total of something", 6, lambda c: _strength(c) == FAIR),
    Witness("labelled as an amount", 4, lambda c: _strength(c) == WEAK),
    Witness("a folio's charges, which its payments clear", 7, lambda c: c.layout.kind == "folio"),
    Witness("a total's label stands apart from it", 2, lambda c: c.entry.line in c.layout.moved),
    Witness("the only sum on the receipt", 4, _stands_alone),
    Witness("it closes a bill that labels no total", 4, _closes_bill),
    Witness("the message opens with it as billed", 3, _opens_as_billed),
    Witness("the parts add up to it", 3, lambda c: c.adds_up),
    Witness("it is what was paid", 3, lambda c: c.off_payment == 0),
    Witness("it is what was paid, but for cash rounding", 2, lambda c: c.off_payment),
    Witness("printed as a total more than once", 1, _is_repeated),
    Witness("no sum is larger", 1, _is_largest),
    Witness("its label may belong to another figure", -1, _label_is_disputed),
    Witness("a larger figure below has no label", -4, _has_larger_stray),
    Witness("a row of a table below a larger total", -4, _restates_bill),
    Witness("charges below may come on top of it", -6, charges_on_top),
    Witness("only the part of a prepayment that came back", -6, _is_partial_refund),
    Witness("a later sum builds on it", -9, _is_step),
    Witness("its tip would double it", -12, lambda c: c.tip >= c.entry.amount > _LARGEST_DOUBLING_TIP),
    Witness("its minus may be only a dash", -12, _has_unexplained_minus),
    Witness("its digits are smudged", -20, _is_smudged),
]
AFTER_OCR = [*WITNESSES, Witness("perhaps misread: the arithmetic points elsewhere", -7, _may_be_misread)]

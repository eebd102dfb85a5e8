"""A table row as phrases. Each cell that says something leans on its column and on the row's name."""

from collections.abc import Iterator
from typing import NamedTuple

from auditcore.policy.layout.markup import NumberedText
from auditcore.policy.layout.passages import Passage
from auditcore.policy.layout.sentences import sentences
from auditcore.wording import (
    FIGURE,
    NOTHING,
    Context,
    Phrase,
    Spans,
    folded,
    has_verb,
    merged,
    phrases_in,
    shown_by,
)

_WIDEST = 12  # columns
_BOUND = "OVER UNDER AT_LEAST OR_MORE OR_LESS BAND UP_TO PLUS"
_TELLING = """LIMIT APPROVAL RECEIPT PAID PERMITTED UNPAID EXCESS EXAMPLE notes note comments remarks rule
    policy reason why"""
_RECORD = "date year name merchant vendor spent paid_out balance"


class _Cell(NamedTuple):
    column: Spans
    text: str

    @property
    def spans(self) -> Spans:
        return folded(self.text)


def row_phrases(row: Passage, above: tuple[Context, ...]) -> Iterator[Phrase]:
    cells = _cells(row)
    terms = [cell for cell in cells if _gives_terms(cell)]
    cells = [cell for cell in cells if cell not in terms]
    others = (at for at, cell in enumerate(cells) if not _names_row(cell, first=not at))
    count = next(others, min(1, len(cells) - 1))
    names = cells[:count]
    context = (
        *(Context("label", _name(cell)) for cell in reversed(names)),
        *(Context("column", _term(cell)) for cell in terms),
        *(Context("column", cell.column) for cell in names),
        *above,
    )
    yield from _said(names, cells[count:], context)


def _cells(row: Passage) -> list[_Cell]:
    columns = [folded(frame.text) for frame in row.header[:_WIDEST]]
    cells = [
        _Cell(columns[at] if at < len(columns) else NOTHING, text)
        for at, text in enumerate(row.cells[:_WIDEST])
        if text.lower().strip("-–— ") not in ("", "n/a")
    ]
    return cells[1:] if len(cells) > 1 and _numbers_row(cells[0]) else cells


def _said(names: list[_Cell], cells: list[_Cell], context: tuple[Context, ...]) -> Iterator[Phrase]:
    notes = [cell for cell in cells if _is_note(cell) and (len(cells) > 1 or names)]
    said, note = [cell for cell in cells if cell not in notes], "".join(f", {_note(cell)}" for cell in notes)
    if not said and names:
        yield from _cell_phrases(names[-1].text + note, context[1:])
    band = next((cell for cell in said if _is_band(cell, said)), None)
    for cell in (cell for cell in said if cell is not band):
        text, heads = _with_unit(cell, names), [Context("column", cell.column)]
        if band:
            text = f"{_with_unit(band, names)}: {text}"
            heads.append(Context("column", band.column.untagged("APPROVAL")))
        yield from _cell_phrases(text + note, (*heads, *context))


def is_record(row: Passage) -> bool:
    """Whether a row tells of a claim or a year's spending, in a table that names no limit."""
    columns = [folded(frame.text) for frame in row.header[:_WIDEST]]
    return any(each.has(_RECORD) for each in columns) and not any(
        each.has("LIMIT TOPIC PERIOD rate") for each in columns
    )


def _cell_phrases(text: str, context: tuple[Context, ...]) -> Iterator[Phrase]:
    earlier = None
    for sentence in sentences([NumberedText(0, text)]):
        for earlier in phrases_in(sentence[0].text, context, listed=True, earlier=earlier):  # noqa: B020
            yield earlier


def _numbers_row(cell: _Cell) -> bool:
    """ "3", "2.1" or "R-7" under "Clause" or "Sl.", unlike "2" under "Tier" and "25" under "Amount"."""
    is_code = (
        len(cell.text) <= 10
        and " " not in cell.text
        and (len(cell.text) == 1 or cell.text.strip(".)")[-1:].isdigit())
    )
    is_measure = cell.column.has("SCHEME GRADE_WORD COST LIMIT TOPIC UNIT") or cell.spans.untagged(
        "BARE"
    ).has(FIGURE)
    return is_code and bool(cell.column) and not is_measure


def _gives_terms(cell: _Cell) -> bool:
    """Whether a cell says how the row's figures are counted: "per night", "EUR"."""
    spans = cell.spans.untagged("overnight_stay")
    return bool(
        spans.find("^PERIOD|PER_PERSON|CURRENCY|UNIT PERIOD|PER_PERSON|COMMA|BRACKETS*$")
        or spans.find("^PERIOD|PER_PERSON COMMA|STOP")
    )


def _is_note(cell: _Cell) -> bool:
    """Whether a cell only narrows what the rest of its row says."""
    words = cell.spans.opened()
    opens = words.find("^ONLY|IF|UNLESS|EXCEPT") or words.find("^WITHOUT_EXTRA TAX|TIP")
    return bool(opens or cell.column.has("exception exceptions")) and not words.has("MONEY PERCENT")


def _note(cell: _Cell) -> str:
    if not cell.column.has("exception exceptions"):
        return cell.text
    return "" if cell.spans.at(0, "NOT") else f"except {cell.text}"


def _term(cell: _Cell) -> Spans:
    return folded(f"per {cell.text}") if cell.spans[0].has("UNIT") else next(cell.spans.split("STOP"))


def _names_row(cell: _Cell, *, first: bool) -> bool:
    spans = cell.spans
    if cell.column.find("^SCHEME|GRADE_WORD$") and len(cell.text) <= 3:
        return True
    if spans.has("MONEY PERCENT") or has_verb(spans) or spans.find("^yes|NOT|UNPAID|PAID|always"):
        return False
    if first:
        return not cell.column.has("PAID PERMITTED UNPAID") or cell.column.has("COST")  # lists side by side
    return not spans.has("DAYS") and not cell.column.has(f"{_TELLING} TOPIC")


def _name(cell: _Cell) -> Spans:
    """ "A" under "Grade" is grade A, and "Fitter" under "Position" is a grade too."""
    spans, column = cell.spans, cell.column
    if column.has("SCHEME") and len(cell.text) <= 3 and not spans.has("CODE"):
        scheme = "grade" if column.has("job pay salary staff employee") else column.tagged("SCHEME")[0].text
        return folded(f"{scheme} {cell.text}")
    kind = (
        "GRADE"
        if column.has("GRADE_WORD")
        else "PLACE"
        if column.find("^PLACE_WORD$", "^PLACE_WORD of")
        else ""
    )
    if not kind or shown_by(spans) or not spans.has("WORD APPROVER") or spans.has("TOPIC"):
        return spans
    return Spans(merged(part, kind) for part in spans.split("AND COMMA"))


def _is_band(cell: _Cell, said: list[_Cell]) -> bool:
    """A range of sums, with what it needs in the other cells: "Over 500 | Director"."""
    others = [other for other in said if not other.spans.has("MONEY")]
    if not cell.spans.has("MONEY") or has_verb(cell.spans) or len(others) != len(said) - 1:
        return False
    is_bound = (cell.spans.has(_BOUND) and not cell.column.has("LIMIT")) or cell.column.has("THRESHOLD")
    demands = any(
        other.column.has("APPROVAL RECEIPT") or other.spans.has("APPROVAL APPROVER RECEIPT")
        for other in others
    )
    return is_bound and demands and not cell.spans.has("PERIOD")


def _with_unit(cell: _Cell, names: list[_Cell]) -> str:
    """Give a bare number the unit or currency that its column or row names."""
    if not cell.spans.find("^BARE$"):
        return cell.text
    for spans in (cell.column.opened(), *(name.spans.opened() for name in names)):
        if unit := spans.first("PERCENT_SIGN days CURRENCY"):
            return f"{cell.text} {unit.text}"
    return f"{cell.text} times" if cell.column.has("nights hours people number quantity miles") else cell.text

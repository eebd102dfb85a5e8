"""A table row to statements. Each cell that says something leans on its column and on the row's name."""

import re
from collections.abc import Iterator

from auditcore.policy.layout.markup import Line
from auditcore.policy.layout.passages import Frame, Passage
from auditcore.policy.layout.sentences import sentences
from auditcore.policy.layout.statements import (
    BARE_NUMBER,
    NAMED_UNIT,
    OPEN_BOUND,
    Statement,
    normal,
    normal_frames,
    sentence_statements,
)
from auditcore.policy.quantities import ANY_CURRENCY, has_figure
from auditcore.policy.wording import cue, pattern
from auditcore.subjects.topics import find_topics
from auditcore.subjects.words import words

_EMPTY = pattern(r"[-–—]*|n/?a")
_UNIT = pattern(r"(?:per\ |/|a\ |each\ |every\ )?{unit}(?:,?\ ?(?:per\ |/){unit})?")
# A note on how the row's figures are counted: "each day, all meals together", "before tax".
_TERMS = pattern(
    r"""(?:(?:per|each|a)\ {unit},\ (?!.*(?:{verb}|\d|{exception}|\bonly\b|{paperwork})).*
      | (?:(?:per|each)\ {unit},?\ )?{leaving_out}\.?[\ -]{tax_or_tip}(?:\ and\ {tax_or_tip})?)\.?"""
)
_SETS_RULES = pattern(r"\b(?:rates?|rules?|per|threshold|policy|description|details?)\b|/")
_READS_AS_UNIT = pattern(r"per\ |/|each\ |every\ |a\ |(?:\w+ly|annual)$")
_EXCEPTIONS = pattern(r"exceptions?|unless")
_DENIED = pattern(r"\b(?:not|no|never)\ (?:to\ )?{over}$")  # "Not to exceed" heads caps
_WIDEST = 12  # columns
_ROW_NUMBER = re.compile(
    r"(?:[A-Z]{1,5}-?){0,2}\d{1,4}(?:\.\d{1,2})*[.)]?(?:\([a-z]\))?|\(?(?:[A-Za-z]|[ivx]{2,4})[.)]?"
)
_MEASURES = pattern(
    r"{tier_word}|{grade_word}|{role_column}|{count_column}|{ceiling}|{over}|{paperwork}|amount|days|%"
)
_NOTED_CASE = pattern(
    r"""(?:^|,\ )(?P<case>(?:only\ )?(?:when|if|unless|except)\ [^,;.]+|only\ (?:for|on|after|during)\ [^,;.]+
        |(?:after|for|on|during)\ [^,;.]+\ only)\.?$""",
    clues="when |if |unless|except|only",
)
_CODE = re.compile(r"[A-Za-z]?\d{1,2}|[A-Za-z]|(?i:I{2,3}|IV)")


def row_statements(row: Passage) -> Iterator[Statement]:
    line = row.lines[0].number
    header = normal_frames(row.header[:_WIDEST])
    columns = [header[i] if i < len(header) else Frame("", "column", line) for i in range(_WIDEST)]
    cells = [
        (column, cell.strip())
        for column, cell in zip(columns, row.cells, strict=False)
        if not _EMPTY.fullmatch(cell)
        and column.text != "#"
        and not cue("index_column").fullmatch(column.text)
    ]
    if len(cells) > 1 and _numbers_row(*cells[0]):
        del cells[0]
    frames = normal_frames(row.frames)
    if any(cue("refusing_column").search(column.text) for column, _ in cells[1:2] or cells) and _side_by_side(
        cells
    ):
        for column, cell in cells:
            yield from _cell_statements(cell, (column, *frames), line)
        return
    if len(cells) == 2 and _EXCEPTIONS.fullmatch(cells[1][0].text):
        (_, name), (_, allowed) = cells
        text = name if cue("answer").fullmatch(allowed) else f"{name}, except {allowed}"
        yield from _cell_statements(text, frames, line)
        return
    units = [_as_unit(column, cell) for column, cell in cells]
    if all(units):
        return
    unit = " ".join(filter(None, units))
    cells = [each for each, is_unit in zip(cells, units, strict=True) if not is_unit]
    count = next(
        (i for i, each in enumerate(cells) if not _names_row(*each, first=not i)), min(1, len(cells) - 1)
    )
    names = tuple(Frame(_name(column, cell), "label", line) for column, cell in reversed(cells[:count]))
    named_by = tuple(column for column, _ in cells[:count])
    said = cells[count:]
    if len(said) == 2 and _is_signer(said[0][0]) and not has_figure(said[0][1]):
        said.reverse()  # the band comes first, then who signs for it
    if _is_band(said, has_name=bool(count)):
        # A band and what it needs: "Over 500 | Director".
        text = ": ".join(_with_unit(*each) for each in said)
        yield Statement(
            normal(text), (*(column for column, _ in reversed(said)), *names, *frames), listed=True
        )
        return
    if names and (not said or any(cue("refusing_column").search(column.text) for column in named_by)):
        yield from _cell_statements(cells[0][1], (*named_by, *frames), line)
    elif names and not any(_speaks_for_row(*each) for each in said):
        yield Statement(names[-1].text, frames, listed=True)
    case = _noted_case(said)
    for column, cell in said:
        text = _with_unit(column, cell, names[0].text if names else "")
        bound = OPEN_BOUND.search(column.text) or (names and OPEN_BOUND.search(names[0].text))
        if bound and has_figure(text) and len(text.split()) <= 2 and not _DENIED.search(bound.string):
            text = f"{bound[0]} {text}"  # the cell finishes "Approval needed above"
        if unit and has_figure(text) and not cue("paperwork").search(column.text):
            text = f"{text} {unit}"
        if case and (has_figure(text) or (text.lower() == "no" and cue("exception").match(case))):
            text = f"{text}, {case}"
        yield from _cell_statements(text, (column, *names, *named_by, *frames), line)


def is_record(row: Passage) -> bool:
    """Whether a row tells of a claim or a year's spending, in a table that names no limit."""
    names = [column.text for column in row.header[:_WIDEST]]
    sets_rules = any(cue("ceiling").search(name) or _SETS_RULES.search(name) for name in names)
    return (
        not sets_rules and not any(map(_is_topic, names)) and any(map(cue("record_column").fullmatch, names))
    )


def _numbers_row(column: Frame, cell: str) -> bool:
    """ "3", "2.1" or "R-7" under "Clause" or "Sl.", unlike "2" under "Tier" and "25" under "Amount"."""
    if not _ROW_NUMBER.fullmatch(cell) or ANY_CURRENCY.search(f"{column.text} {cell}"):
        return False
    return bool(column.text) and not _MEASURES.search(column.text) and not _is_topic(column.text)


def _speaks_for_row(column: Frame, cell: str) -> bool:
    """Whether a cell's statement takes in the row's name, which then needs none of its own."""
    return has_figure(cell) or bool(cue("answer").match(cell) or cue("example").search(column.text))


def _noted_case(said: list[tuple[Frame, str]]) -> str:
    """ "Only when you join" in a row's notes narrows its figures."""
    notes = (cell for _, cell in said if not has_figure(cell) and not cue("paperwork").search(cell))
    return next((found["case"] for note in notes if (found := _NOTED_CASE.search(note))), "")


def _side_by_side(cells: list[tuple[Frame, str]]) -> bool:
    """Whether the columns are separate lists, such as "Allowed" and "Not allowed"."""
    return not any(cue("answer").fullmatch(cell) for _, cell in cells) and (
        len(cells) == 1 or bool(cue("allowing").search(cells[0][0].text))
    )


def _names_row(column: Frame, cell: str, *, first: bool = False) -> bool:
    says_something = has_figure(cell) or cue("verb").search(cell) or cue("answer").match(cell)
    if BARE_NUMBER.fullmatch(cell):
        return bool(cue("tier_word").fullmatch(column.text) or cue("grade_word").fullmatch(column.text))
    # "Economy" under "Air" is what the row is entitled to, not its name.
    is_entitlement = _is_topic(column.text.partition("(")[0]) and not find_topics(words(cell))
    return not says_something and (first or not (is_entitlement or cue("telling_column").search(column.text)))


def _is_topic(text: str) -> bool:
    said = words(text)
    return any(match.end - match.start == len(said) for match in find_topics(said))


def _name(column: Frame, cell: str) -> str:
    """ "A" under "Grade" is "Grade A", and "Fitter" under "Position" is "role Fitter"."""
    is_known = cue("grade").search(cell) or _CODE.fullmatch(cell) or any(map(str.isdigit, cell))
    if cue("role_column").fullmatch(column.text) and not is_known:
        return normal(f"role {cell}")
    is_scheme = cue("tier_word").search(column.text) or cue("grade_word").search(column.text)
    return normal(f"{column.text} {cell}" if is_scheme and _CODE.fullmatch(cell) else cell)


def _as_unit(column: Frame, cell: str) -> str:
    """What a "Basis" or "Currency" cell adds to the row's figures."""
    if ANY_CURRENCY.fullmatch(cell):
        return cell
    if (_UNIT.fullmatch(cell) and _READS_AS_UNIT.match(cell)) or _TERMS.fullmatch(cell):
        return cell
    if cue("unit_column").search(column.text) and _UNIT.fullmatch(bare := cell.partition(" (")[0]):
        return f"per {bare}"
    return cell if cue("unit_column").fullmatch(column.text) and not has_figure(cell) else ""


def _with_unit(column: Frame, cell: str, row_name: str = "") -> str:
    """Give a bare number the unit or currency that its column or row names."""
    if not BARE_NUMBER.fullmatch(cell):
        return cell
    if unit := NAMED_UNIT.search(f"{column.text} {row_name}"):
        return f"{cell} {unit[0]}"
    if cue("count_column").search(column.text):
        return f"{cell} {column.text}"
    currency = ANY_CURRENCY.search(column.text)
    return f"{currency[0]} {cell}" if currency else cell


def _cell_statements(cell: str, frames: tuple[Frame, ...], line: int) -> Iterator[Statement]:
    earlier: tuple[str, ...] = ()
    for sentence in sentences([Line(line, cell)]):
        for statement in sentence_statements(sentence[0].text, frames, line, listed=True, earlier=earlier):
            yield statement
            earlier = (statement.text, *earlier[:2])


def _is_signer(column: Frame) -> bool:
    return bool(cue("approval").search(column.text))


def _is_band(said: list[tuple[Frame, str]], *, has_name: bool) -> bool:
    if len(said) < 2 or cue("verb").search(said[0][1]):
        return False
    is_bound = "threshold" in said[0][0].text.lower() or cue("over").match(said[0][1])
    is_threshold = is_bound and _is_signer(said[-1][0])
    return bool(is_threshold or not has_name) and not has_figure(said[-1][1])

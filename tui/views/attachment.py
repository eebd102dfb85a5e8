"""A claim's attachments, with the deciding lines marked."""

import re
from collections.abc import Hashable, Sequence
from functools import lru_cache

from rich.text import Text

from auditcore.model.findings import Mark
from auditcore.model.receipts import Attachment
from auditcore.model.verdicts import Verdict
from auditcore.review.deciding import wants_receipt
from tui import look
from tui.widgets.pane import Content, document

_LONGEST_LINE = 2000  # characters; a longer one is drawn as several, each of which wraps quickly
_PRICE = re.compile(r"\D{0,2}[\d,.]*\d[.,]\d\d\D?")
_SOURCES = {"ocr": "read by OCR", "scanner": "a scanner's text", "pdf": "PDF text"}


def attachment_pane(verdict: Verdict, at: int, search: str = "") -> Content:
    if not verdict.attachments:
        if not wants_receipt(verdict):
            return document("No attachment", [look.quiet("This claim has no file, and needs none.")])
        rows = look.blocks(
            [look.quiet("No file for this claim is in the packet.")],
            [look.quiet(look.key("review.link"), "  links one that came under another name")],
            [look.quiet(look.key("review.lost"), "  accepts a signed declaration that it was lost")],
        )
        return document("No attachment", rows)
    strong = {mark for finding in verdict.findings for mark in finding.marks}
    weak = {mark for hint in verdict.hints for mark in hint.marks}
    return files_pane(verdict.attachments, ("files", at, search), strong, weak, search=search)


def files_pane(
    files: Sequence[Attachment],
    subject: Hashable,
    strong: set[Mark],
    weak: set[Mark],
    above: Sequence[Text] = (),
    search: str = "",
) -> Content:
    """Where nothing is marked, the totals are: they are what the reviewer looks for."""
    totals = {Mark(file.name, file.receipt.total.line) for file in files if file.receipt.total}
    rows: list[Text | tuple[str, int, str]] = list(above)
    for file in files:
        rows += _heading(file, len(files) > 1, not above)
        rows += _lines(file.name, file.text)
    wanted = search.casefold().split()

    def row(nth: int, width: int) -> Text:
        entry = rows[nth]
        if isinstance(entry, Text):
            return entry
        mark, words = Mark(*entry[:2]), entry[2]
        sign = "◀" if mark in strong else "◁" if mark in weak else ""
        line = _fitted(words, sign, width)
        if sign:
            line.style = look.DECIDING_LINE if mark in strong else look.HINTED_LINE
        elif mark in totals:
            line.style = "bold"
        if wanted:
            line.highlight_words(wanted, "reverse", case_sensitive=False)
        return line

    focus = strong or weak or totals
    lines = [(nth, entry) for nth, entry in enumerate(rows) if not isinstance(entry, Text)]
    found = [nth for nth, entry in lines if wanted and wanted[0] in entry[2].casefold()][:1]
    marked = found or [nth for nth, entry in lines if entry[:2] in focus]
    reveal = (marked[0], marked[-1]) if marked and not above else (0, 0)
    title = ", ".join(file.name.rpartition("/")[2] for file in files)
    return Content(title, len(rows), row, subject, reveal=reveal)


def _heading(file: Attachment, named: bool, has_key: bool) -> list[Text]:
    rows = [look.text(f"── {file.name.rpartition('/')[2]} ──", style=look.ACCENT)] if named else []
    if file.source in _SOURCES and file.text:
        key: list[str | tuple[str, str]] = ["; ", look.key("review.picture"), " shows it"]
        rows.append(look.quiet(f"({_SOURCES[file.source]}", *key * has_key, ")"))
    if not file.text.strip() and (problem := file.receipt.problem):
        rows.append(look.text(f"{look.sentence(problem.reason)}.", style=look.QUIET))
    return rows


@lru_cache(maxsize=8)
def _lines(name: str, text: str) -> list[tuple[str, int, str]]:
    return [
        (name, number, line[start : start + _LONGEST_LINE].expandtabs(4).rstrip())
        for number, line in enumerate(text.rstrip().split("\n"), 1)
        for start in range(0, len(line) or 1, _LONGEST_LINE)
    ]


def _fitted(words: str, sign: str, width: int) -> Text:
    """A price or a sign that has to wrap stays at the right edge, where the eye looks for it."""
    line = look.text(_squeezed(words, width - 2))
    if line.cell_len <= width - 2 * len(sign):
        return line + look.text(" " * (width - 1 - line.cell_len), sign) if sign else line
    start, _, last = line.plain.strip().rpartition(" ")
    if start and _PRICE.fullmatch(last):
        return look.lines(look.text(start), look.text(f"{last} {sign}".rjust(width - 1 + len(sign))))
    return look.spread(look.text(line.plain.strip()), look.text(sign), width) if sign else line


def _squeezed(line: str, width: int) -> str:
    """A till pads its columns with spaces or dots; taking those out keeps a price on its item's line."""
    for padding in ("   ", "....", "----", "====", "****", "____", "  "):
        while len(line) > width and padding in line:
            line = line.replace(padding, padding[1:], 1)
    return line

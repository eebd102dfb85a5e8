"""Which document is the expense policy."""

import re
from collections.abc import Iterable

from auditcore.model.receipts import Attachment
from auditcore.packet.clues import clue, topics_of_policies
from auditcore.text import fold_text

_TYPES = ("md", "markdown", "docx", "txt", "html", "htm", "pdf")  # those that keep most structure first
_ENOUGH = 6  # points
_TOP = 300  # characters
_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")
_VERSION = re.compile(r"(?i)(?<![a-z])(?:v|version|rev|revision|issue)[ ._]?(\d{1,3}(?:\.\d{1,3})*)(?!\d)")
_MONEY = re.compile(r"(?:[$€£¥₹]|\b[A-Z]{3}|\bRs\.?) ?\d|\d ?(?:[$€]|[A-Z]{3}\b|kr\b)")


class PolicySearch:
    """`year` is that of the earliest claim."""

    def __init__(self, files: Iterable[Attachment], year: int) -> None:
        scored = [(_points(file), file) for file in files if _type_of(file) in _TYPES]
        scored.sort(key=lambda pair: -pair[0])
        self.ranked = [file.name for _, file in scored]  # every document, the likeliest first
        policies = [(points, file) for points, file in scored if points >= _ENOUGH]
        self.policies = [file.name for points, file in policies if 2 * points > policies[0][0]]
        current = [pair for pair in policies if not _is_outdated(pair[1])] or policies
        close = [file for points, file in current if 3 * points > 2 * current[0][0]]
        english = [file for file in close if _is_english(file)] or close  # a translation is the one to read
        self.in_force = _one_of_each(_highest_version(_latest(english, year)))


def reads_as_policy(file: Attachment) -> bool:
    return _type_of(file) in _TYPES and _points(file) >= _ENOUGH


def _latest(files: list[Attachment], year: int) -> list[Attachment]:
    years = [_year_of(file) for file in files]
    is_settled = all(0 < each <= year for each in years)
    return [file for file in files if not is_settled or _year_of(file) == max(years)]


def _highest_version(files: list[Attachment]) -> list[Attachment]:
    """Of files whose names differ only in it."""
    found = [_VERSION.search(file.name.rpartition(".")[0]) for file in files]
    versions = [tuple(map(int, each[1].split("."))) for each in found if each]
    names = {fold_text(each.string[: each.start()].rpartition("/")[2]) for each in found if each}
    if len(versions) < len(files) or len(names) > 1:
        return files
    return [file for file, version in zip(files, versions, strict=True) if version == max(versions)]


def _is_english(file: Attachment) -> bool:
    said = file.text.lower().split()
    return 50 * sum(word in ("the", "and", "are", "must", "for") for word in said) >= len(said)


def _one_of_each(files: list[Attachment]) -> list[str]:
    """A copy, or the same name in another format, is one document."""
    best_last = sorted(files, key=lambda file: _TYPES.index(_type_of(file)), reverse=True)
    by_stem = {file.name.rpartition(".")[0]: file for file in best_last}
    return sorted({file.digest: file.name for file in by_stem.values()}.values())


def _points(file: Attachment) -> int:
    """A point for each topic, and more for a title and for figures, which a reminder or a how-to lacks."""
    facts, name = file.receipt, fold_text(file.name.rpartition("/")[2])
    is_called_so = bool(clue("policy_title").search(name))
    if facts.total and facts.date and len(file.text) < 2 * _TOP and not is_called_so:
        return 0
    top, text = f"{name} {fold_text(file.text[:_TOP])}", f"{name} {fold_text(file.text)}"
    is_titled, is_on_expenses = (bool(clue(each).search(top)) for each in ("policy_title", "expenses"))
    if not file.text:  # a scan, or a file over a limit
        return _ENOUGH * (is_titled and is_on_expenses)
    topics = sum(bool(topic.search(text)) for topic in topics_of_policies())
    figures = min(len(_MONEY.findall(file.text)), 3)
    # A ticket's terms cover many topics, and may be called its rules.
    is_sale = facts.total and (facts.date or not is_titled) and not (is_on_expenses or is_called_so)
    if is_sale or not clue("expenses").search(text):
        return min(topics + (3 + figures) * is_called_so, _ENOUGH - (not is_called_so))
    return topics + figures + 3 * is_titled + 2 * is_on_expenses + 2 * (is_called_so and is_on_expenses)


def _is_outdated(file: Attachment) -> bool:
    return bool(
        clue("outdated").search(fold_text(file.name)) or clue("withdrawn").search(fold_text(file.text[:_TOP]))
    )


def _year_of(file: Attachment) -> int:
    years = _YEAR.findall(file.name.rpartition("/")[2]) or _YEAR.findall(file.text[:_TOP])
    return max(map(int, years), default=0)


def _type_of(file: Attachment) -> str:
    return file.name.rpartition(".")[2].lower()

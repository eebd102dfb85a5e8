"""Which files belong to which claim. Only names are compared: nothing is opened here."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from auditcore.packet.columns import values
from auditcore.packet.table.grid import Cells, Grid
from auditcore.packet.table.words import mentions, quoted, says_nothing, word_list
from auditcore.packet.workspace import ATTACHMENTS, CLAIMS_FILES, POLICY_FILE, RATES_FILE, Folder

Files = tuple[str, ...]

_BETWEEN_FILES = (
    re.compile(r"[;|\n]"),
    re.compile(r"[;|\n,]"),
    re.compile(r"[;|\n,+&]| and "),
    re.compile(r"[;|,\s]"),
)
_DIGIT = re.compile(r"\d")
_BARE_NAME = re.compile(r"[\w-]+(?:\.[A-Za-z]{3,4})?")
_PIECE = re.compile(r"\d+|[^\W\d_]+")
_ABSOLUTE = re.compile(r"/|~/|[a-z]:/|file:", re.IGNORECASE)
_NOT_ATTACHMENTS = {*CLAIMS_FILES, POLICY_FILE, RATES_FILE}
_LONGEST_CELL = 10_000


class Matches(NamedTuple):
    files: list[Files]  # for each row
    offered: list[Files]  # for each row
    to_read: list[str]  # all of receipt_texts/, and other files that a claim names


def is_attachment(name: str) -> bool:
    return name[: len(ATTACHMENTS) + 1].lower() == f"{ATTACHMENTS}/"


def match_files(grid: Grid, folder: Folder, column: Cells | None, ids: list[str]) -> Matches:
    """`ids` holds each row's own id, or "" where it has none."""
    index = _Index(folder, column.values if column else [])
    named: list[Files | None] = column.read(index.named_in) if column else [None] * len(ids)
    used = {name for files in named if files for name in files}
    by_id = _files_by_id(index.attachments, ids, used) if None in named else {}
    files = [by_id.get(id_, ()) if found is None else found for found, id_ in zip(named, ids, strict=True)]
    offered: list[Files] = [()] * len(ids)
    if not all(ids):
        taken = used.union(*by_id.values())
        by_number = _files_by_number(name for name in index.attachments if name not in taken)
        for row, (id_, found) in enumerate(zip(ids, named, strict=True)):
            if not id_ and found is None:
                offered[row] = by_number.get(str(row + 1), ())
    if column:
        _warn_of_cells(grid, column, index)
        _warn_of_near_misses(grid, column, index, [row for row, found in enumerate(named) if found == ()])
    return Matches(files, offered, index.attachments + [name for name in index.elsewhere if name in used])


def _warn_of_near_misses(grid: Grid, column: Cells, index: "_Index", unfound: list[int]) -> None:
    if rows := [row for row in unfound if len(index.resembling(column[row])) == 1]:
        cell = column[rows[0]]
        grid.warn(
            f"the attachment {quoted(cell)} is not there, though in/{index.resembling(cell)[0]} is. "
            "If that is the same receipt, correct the cell or link the file on the screen.",
            rows,
        )


def _warn_of_cells(grid: Grid, column: Cells, index: "_Index") -> None:
    problems = (
        (
            index.leading_outside,
            "leads outside in/ and was not opened. Copy the file into in/receipt_texts/.",
        ),
        (
            index.ambiguous,
            "is the name of files in several folders, so none was used. Add the folder to the cell.",
        ),
        (index.partly_there, "names several files, and not all of them are in in/. Add the others."),
    )
    for cells, problem in problems:
        if cells:
            rows = column.rows_where(cells.__contains__)
            grid.warn(f"the attachment {quoted(column[rows[0]])} {problem}", rows)


def _fold(name: str) -> str:
    """macOS keeps accents apart from their letters, and Windows ignores case."""
    return name.lower() if name.isascii() else unicodedata.normalize("NFC", name).casefold()


def _base(name: str) -> str:
    return name.rpartition("/")[2]


def _stem(name: str) -> str:
    stem, point, extension = name.rpartition(".")
    return (
        stem if point and len(extension) <= 5 and extension[:1].isalpha() and "/" not in extension else name
    )


def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, Files]:
    groups: dict[str, Files] = {}
    shared: dict[str, list[str]] = defaultdict(list)  # rare, so most keys need no list
    for key, name in pairs:
        if key in groups:
            shared[key].append(name)
        else:
            groups[key] = (name,)
    for key, names in shared.items():
        groups[key] += tuple(names)
    return groups


class _Index:
    """Finds the files that a cell names. The slower ways of looking are set up only when needed."""

    def __init__(self, folder: Folder, cells: list[str]) -> None:
        self.attachments = list(filter(is_attachment, folder.files))
        self.elsewhere = sorted(
            name for name in folder.files.keys() - self.attachments if name.lower() not in _NOT_ATTACHMENTS
        )
        self.files = {name: name for name in self.attachments + self.elsewhere}
        self.roots = {f"{path.as_posix()}/" for path in (folder.path.absolute(), folder.path.resolve())}
        self.answers = {
            cell for cell in cells if len(cell) < 10 and not _DIGIT.search(cell) and values.is_yes_or_no(cell)
        }
        if not any(cell.isdigit() and cell not in ("0", "1") for cell in cells):  # else 1 is a file's number
            self.answers |= {"0", "1"}
        self.leading_outside: set[str] = set()
        self.ambiguous: set[str] = set()
        self.partly_there: set[str] = set()

    @cached_property
    def by_path(self) -> Mapping[str, Files]:
        return _grouped((_fold(name), name) for name in self.files)

    @cached_property
    def by_path_without_type(self) -> Mapping[str, Files]:
        return _grouped((_stem(_fold(name)), name) for name in self.files)

    @cached_property
    def by_folder(self) -> Mapping[str, Files]:
        nested = (name for name in self.attachments if name.count("/") > 1)
        return _grouped((_fold(name.rpartition("/")[0]), name) for name in nested)

    @cached_property
    def by_base(self) -> Mapping[str, Files]:
        bases = ((_fold(_base(name)), name) for name in self.files)
        return _grouped((key, name) for base, name in bases for key in {base, _stem(base)})

    def named_in(self, cell: str) -> Files | None:
        """The files that a cell names; None where it is empty, a yes/no, a link or a remark."""
        if exact := self.files.get(f"{ATTACHMENTS}/{cell}") or self.files.get(cell):
            return (exact,)
        if len(cell) > 1 and _DIGIT.search(cell):  # surely no yes/no, so try the usual place at once
            place = _fold(f"{ATTACHMENTS}/{cell}")
            if found := self.by_path_without_type.get(place) or self.by_path.get(place):
                return found
            if _BARE_NAME.fullmatch(cell) and not (self.resembling(cell) or place in self.by_folder):
                return ()
        if values.is_link(cell) or says_nothing(cell) or cell in self.answers:
            return None
        if len(cell) > _LONGEST_CELL:
            return ()
        if found := self._one(cell, cell) or self._several(cell):
            return found
        is_remark = mentions(cell, "remark") or mentions(cell, "no") or mentions(cell, "yes")
        is_like_a_name = (
            values.is_file_name(cell) or re.search(r"[\d_\\]", cell) or cell in self.leading_outside
        )
        return None if len(cell) == 1 or (is_remark and not is_like_a_name) else ()

    def resembling(self, cell: str) -> Files:
        """Files of the same name in another folder or of another type."""
        return self.by_base.get(_stem(_fold(_base(cell.replace("\\", "/")))), ())

    def _several(self, cell: str) -> Files:
        """Split at the separators that find most files; a file's own name may hold spaces or commas."""
        best: list[Files] = []
        for separator in _BETWEEN_FILES:
            parts = [part.strip() for part in separator.split(cell) if part.strip()]
            if separator is _BETWEEN_FILES[-1] and not all(map(values.is_file_name, parts)):
                break
            found = [self._one(part, cell) for part in parts] if len(parts) > 1 else []
            if sum(map(bool, found)) > sum(map(bool, best)):
                best = found
        if not all(best):
            self.partly_there.add(cell)
        return tuple(dict.fromkeys(name for files in best for name in files))

    def _one(self, written: str, cell: str) -> Files:
        path = self._below_in(written)
        if path is None:
            self.leading_outside.add(cell)
            return ()
        places = (f"{ATTACHMENTS}/{path}", path, path[3:] if path[:3].lower() == "in/" else path)
        if exact := next((self.files[place] for place in places if place in self.files), None):
            return (exact,)
        for place in map(_fold, places):
            if (
                found := self.by_path.get(place)
                or self.by_path_without_type.get(place)
                or self.by_folder.get(place)
            ):
                return found
        found = self.by_base.get(_fold(path), ())
        if found and found[0].rpartition("/")[0] != found[-1].rpartition("/")[0]:
            self.ambiguous.add(cell)
            return ()
        return found

    def _below_in(self, written: str) -> str | None:
        """The path in its plain form, or None where it leads outside in/."""
        path = written.strip("\"'[]<> ").replace("\\", "/")
        if path.startswith("file://"):
            path = unquote(path.removeprefix("file://"))
        path = posixpath.normpath(path)
        for root in (*self.roots, "../in/"):
            if path.startswith(root):
                return path.removeprefix(root)
        return None if _ABSOLUTE.match(path) or path.split("/")[0] == ".." else path


def _pieces(text: str) -> tuple[str, ...]:
    """Runs of letters and of digits, so that R-001 is r_1 but never R0010."""
    return tuple(piece.lstrip("0") or "0" for piece in _PIECE.findall(_fold(text)))


def _files_by_id(names: list[str], ids: list[str], named_by_cells: set[str]) -> dict[str, Files]:
    """Give each file to the id that it is named after: exactly, or else the longest that begins its name."""
    spellings = _grouped((_fold(id_), id_) for id_ in dict.fromkeys(ids) if id_)
    pairs: list[tuple[str, str]] = []
    rest = []
    for name in names:
        stem = _stem(_fold(_base(name)))
        if stem in spellings and not (name.count("/") > 1 and _fold(name.split("/")[-2]) in spellings):
            pairs += [(id_, name) for id_ in spellings[stem]]
        elif name not in named_by_cells:
            rest.append(name)
    if rest:
        loose: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for folded in spellings:
            loose[_pieces(folded)].append(folded)
        for name in rest:
            if folded := _owner(name, spellings, loose):
                pairs += [(id_, name) for id_ in spellings[folded]]
    return _grouped(pairs)


def _owner(name: str, ids: Mapping[str, Files], loose: Mapping[tuple[str, ...], list[str]]) -> str:
    """The id that a folder on the way, or else the file, is named after."""
    *folders, stem = _stem(_fold(name)).split("/")[1:]
    for part in (*folders, stem):
        if part in ids:
            return part
        pieces = _pieces(part)
        if part is not stem and all(map(str.isdigit, pieces)):
            continue  # a folder "03" is a month rather than claim 3
        for start in (0, 1) if pieces and pieces[0] in word_list("file_prefix") else (0,):
            for end in range(len(pieces), start, -1):
                owners = loose.get(pieces[start:end], [])
                if len(owners) == 1 and _is_suffix(pieces[start:end], pieces[end:]):
                    return owners[0]
    return ""


def _is_suffix(id_: tuple[str, ...], rest: tuple[str, ...]) -> bool:
    """A word or a page number may follow an id; more figures make it another number, or a date."""
    if not rest:
        return True
    if not any(map(str.isdigit, id_)):
        return False
    if all(map(str.isdigit, id_)):
        return not rest[0].isdigit() or (len(rest) == 1 and len(rest[0]) == 1)
    return True


def _files_by_number(names: Iterable[str]) -> dict[str, Files]:
    """Files such as 3.txt, r003.txt and receipt_3.pdf, by their number."""
    numbered = ((_pieces(_stem(_base(name))), name) for name in names)
    figures = (([piece for piece in pieces if piece.isdigit()], name) for pieces, name in numbered)
    return _grouped((numbers[0], name) for numbers, name in figures if len(numbers) == 1)

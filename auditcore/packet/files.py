"""The files that claims name, or that are named after claims. Nothing is opened here."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path
from urllib.parse import unquote

from auditcore.packet.columns import ClaimTable, values
from auditcore.packet.columns.claims import Files
from auditcore.packet.people import People
from auditcore.packet.table.words import has_word, quoted, says_nothing, word_list
from auditcore.packet.workspace import ATTACHMENTS, is_in_usual_place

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
_DRIVE = re.compile(r"/?([a-z]):/", re.IGNORECASE)
_PAGE = re.compile(
    r"(?<=\.pdf|\.tif|tiff)[ ,#(]{1,3}(?:pp?|pg|pages?)[ .=]{0,2}[\d-]{1,7}\)?$", re.IGNORECASE
)
_TELLING_ID = re.compile(r"[^\W\d_].*\d|\d{5}")
_LONGEST_CELL = 10_000
_OUTSIDE = "leads outside in/ and was not opened. Copy the file into in/."
_AMBIGUOUS = (
    "is the name of files in several folders, and none is the claimant's. Add the folder to the cell."
)
_PARTLY_THERE = "names several files, and not all of them are in in/. Add the others."


def named_files(
    tables: Sequence[ClaimTable], names: list[str], inputs: Path
) -> tuple[list[Files], list[Files]]:
    """For each row of the tables in turn: its files, and those named after its row number."""
    employees = list(chain.from_iterable(table.employees for table in tables))
    people = People(employees, chain.from_iterable(table.employee_ids() for table in tables))
    index = _Index(names, inputs, people)
    named = [files for table in tables for files in index.named_by(table)]
    ids = list(chain.from_iterable(table.own_ids() for table in tables))
    used = {name for files in named if files for name in files}
    by_id = _files_by_id(names, ids, used) if None in named and any(ids) else {}
    files = [
        index.of_id(by_id.get(id_, ()), id_, employee) if found is None else found
        for found, id_, employee in zip(named, ids, employees, strict=True)
    ]
    if all(ids):
        return files, [()] * len(ids)
    by_number = _files_by_number(set(filter(is_in_usual_place, names)).difference(used, *by_id.values()))
    is_open = (not id_ and found is None for id_, found in zip(ids, named, strict=True))
    return files, [by_number.get(str(row), ()) if each else () for row, each in enumerate(is_open, 1)]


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

    def __init__(self, names: list[str], inputs: Path, people: People) -> None:
        self.files, self.people = {name: name for name in names}, people
        self.roots = {_plain_drive(f"{path.as_posix()}/") for path in (inputs.absolute(), inputs.resolve())}
        self.beside = ""  # the folder of the table in hand
        self.problems: dict[str, str] = {}  # of its cells
        self.sought: dict[str, list[Files]] = {}  # its cells that give no folder, and each name's files

    def named_by(self, table: ClaimTable) -> list[Files | None]:
        cells = table.attachment_cells()
        self.beside, self.problems, self.sought = table.file[: table.file.rfind("/") + 1], {}, {}
        # 1 and 0 are yes and no, unless the column numbers its files.
        numbers_files = any(cell.isdigit() and cell not in ("0", "1") for cell in cells)
        found = {
            cell: self.named_in(cell) if numbers_files or cell not in ("0", "1") else None
            for cell in dict.fromkeys(cells)
        }
        named = list(map(found.__getitem__, cells))
        rows: dict[str, list[int]] = defaultdict(list)
        for row, cell in enumerate(cells):
            if cell in self.sought:
                named[row] = self._own(named[row] or (), cell, table.employees[row])
            if problem := self.problems.get(cell):
                rows[problem].append(row)
            elif named[row] == () and cell in self.sought and len(self.sought[cell][0]) > 1:
                rows[_AMBIGUOUS].append(row)
            elif named[row] == () and cell not in self.sought and len(self.resembling(cell)) == 1:
                rows[""].append(row)
        for problem, its_rows in rows.items():
            cell = cells[its_rows[0]]
            problem = problem or f"is not there, though in/{self.resembling(cell)[0]} is."
            table.warn(f"the attachment {quoted(cell)} {problem}", its_rows)
        return named

    def of_id(self, files: Files, id_: str, employee: str) -> Files:
        """Outside the usual place, "Receipt (2).pdf" is not named after line 2 of a form."""
        if all(map(is_in_usual_place, files)):
            return files
        is_telling = _TELLING_ID.search(id_)
        return tuple(
            n for n in files if is_in_usual_place(n) or (is_telling and self._may_be_of(n, employee))
        )

    def _may_be_of(self, name: str, employee: str) -> bool:
        return self.people.owner(name) in ("", self.people.named(employee))

    def _own(self, files: Files, cell: str, employee: str) -> Files:
        """Of the files of one name, those in the claimant's folder, or else in the only one."""
        others: set[str] = set()
        for namesakes in self.sought[cell]:
            claimant = self.people.named(employee)
            own = [name for name in namesakes if claimant and self.people.owner(name) == claimant]
            own = own or [n for n in namesakes if is_in_usual_place(n) or self._may_be_of(n, employee)]
            is_settled = len({name.rpartition("/")[0] for name in own}) == 1
            others |= set(namesakes) - set(own if is_settled else ())
        return tuple(name for name in files if name not in others)

    @cached_property
    def by_path(self) -> Mapping[str, Files]:
        return _grouped((_fold(name), name) for name in self.files)

    @cached_property
    def by_path_without_type(self) -> Mapping[str, Files]:
        return _grouped((_stem(_fold(name)), name) for name in self.files)

    @cached_property
    def by_folder(self) -> Mapping[str, Files]:
        nested = (name for name in self.files if is_in_usual_place(name) and name.count("/") > 1)
        zipped = ((_fold(name).partition(".zip/"), name) for name in self.files)
        return _grouped((_fold(name.rpartition("/")[0]), name) for name in nested) | _grouped(
            (f"{zip_}.zip", name) for (zip_, is_zipped, _), name in zipped if is_zipped
        )

    @cached_property
    def by_base(self) -> Mapping[str, Files]:
        bases = ((_fold(_base(name)), name) for name in self.files)
        return _grouped((key, name) for base, name in bases for key in {base, _stem(base)})

    def named_in(self, cell: str) -> Files | None:
        """The files that a cell names; None where it is empty, a yes/no, a link or a remark."""
        first = self.beside or f"{ATTACHMENTS}/"
        if exact := self.files.get(first + cell) or self.files.get(cell):
            return (exact,)
        if len(cell) > 1 and _DIGIT.search(cell) and not self.beside:  # no yes/no, so try the usual place
            place = _fold(f"{ATTACHMENTS}/{cell}")
            if found := self.by_path_without_type.get(place) or self.by_path.get(place):
                return found
            if _BARE_NAME.fullmatch(cell) and not (self.resembling(cell) or self._in_folder(cell)):
                return ()
        if _is_an_answer(cell):
            return None
        if len(cell) > _LONGEST_CELL:
            return ()
        if found := self._one(cell, cell) or self._several(cell):
            return found
        return None if len(cell) == 1 or (_is_a_remark(cell) and cell not in self.problems) else ()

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
            self.problems.setdefault(cell, _PARTLY_THERE)
        return tuple(dict.fromkeys(name for files in best for name in files))

    def _one(self, written: str, cell: str) -> Files:
        path = self._below_in(written)
        if path is None:
            self.problems[cell] = _OUTSIDE
            return ()
        below = path[3:] if path[:3].lower() == "in/" else path
        places = (*[self.beside + path] * bool(self.beside), f"{ATTACHMENTS}/{path}", path, below)
        if exact := next((self.files[place] for place in places if place in self.files), None):
            return (exact,)
        # "Photo" or "Scan" says how a receipt was sent, and names one only in the usual place.
        keep = is_in_usual_place if path.replace(" ", "").isalpha() else bool
        for place in map(_fold, places):
            found = (
                self.by_path.get(place) or self.by_path_without_type.get(place) or self.by_folder.get(place)
            )
            if found and keep(found[0]):
                return found
        if namesakes := tuple(filter(keep, self.by_base.get(_fold(path), ()))):
            self.sought.setdefault(cell, []).append(namesakes)
        return namesakes

    def _in_folder(self, cell: str) -> bool:
        return _fold(cell) in self.by_folder or _fold(f"{ATTACHMENTS}/{cell}") in self.by_folder

    def _below_in(self, written: str) -> str | None:
        """The path in its plain form, or None where it leads outside in/."""
        path = _PAGE.sub("", written).strip("\"'[]<> ").replace("\\", "/")
        if path[:5].lower() == "file:":
            path = re.sub("^//(localhost)?(?=/|.:)", "", unquote(path[5:]))
        path = _plain_drive(posixpath.normpath(path))
        for root in (*self.roots, "../in/"):
            if path.startswith(root) or (root[1] == ":" and path.lower().startswith(root.lower())):
                return path[len(root) :]
        if path.startswith("../") and self.beside:
            path = posixpath.normpath(self.beside + path)
        return None if _ABSOLUTE.match(path) or path.split("/")[0] == ".." else path


def _is_an_answer(cell: str) -> bool:
    is_yes_or_no = len(cell) < 10 and not _DIGIT.search(cell) and values.is_yes_or_no(cell)
    return is_yes_or_no or values.is_link(cell) or says_nothing(cell)


def _is_a_remark(cell: str) -> bool:
    is_like_a_name = values.is_file_name(cell) or re.search(r"[\d_\\]", cell)
    return not is_like_a_name and any(has_word(cell, words) for words in ("remark", "no", "yes"))


def _plain_drive(path: str) -> str:
    """A link writes Z:/ as /Z:/, and Windows takes either case."""
    return f"{drive[1].upper()}:/{path[drive.end() :]}" if (drive := _DRIVE.match(path)) else path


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
    *folders, stem = _stem(_fold(name)).removeprefix(f"{ATTACHMENTS}/").split("/")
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
    numbered = ((_pieces(_stem(_base(name))), name) for name in sorted(names))
    figures = (([piece for piece in pieces if piece.isdigit()], name) for pieces, name in numbered)
    return _grouped((numbers[0], name) for numbers, name in figures if len(numbers) == 1)

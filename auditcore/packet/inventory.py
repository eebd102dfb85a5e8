"""What each file of the folder is taken for, and why."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, cast, get_args

from auditcore.errors import FileQuestion, InputError
from auditcore.model import Progress
from auditcore.model.claims import InputChoices
from auditcore.model.packet import FileRole, InventoryLine, Packet, whole_file
from auditcore.model.receipts import Attachment
from auditcore.packet.approvals import is_approval
from auditcore.packet.columns import ClaimTable
from auditcore.packet.policy_file import PolicySearch, reads_as_policy
from auditcore.packet.sheet_roles import claims_among, role_of
from auditcore.packet.table import Sheet, is_table_file, read_sheets
from auditcore.packet.workspace import EXPECTED, Folder, is_in_usual_place
from auditcore.text import some

_TABLE_ROLES = ("claims", "card statement", "staff list", "rates")
_USUAL_NAMES = ("receipts.csv", "receipts.xlsx", "rates.csv", "policy.md")
_MOST_CANDIDATES = 50


class Inventory:
    """The files that are no attachments: the tables, the policy, and what the reviewer set aside."""

    def __init__(self, folder: Folder, choices: InputChoices) -> None:
        self._folder, self._choices = folder, choices
        self.sheets: dict[FileRole, list[Sheet]] = defaultdict(list)
        self.warnings: list[str] = []
        self.chosen = {
            name: cast(FileRole, role)
            for name, role in choices.files.items()
            if name in folder.files and role in get_args(FileRole)
        }
        self.taken: dict[str, InventoryLine] = {}
        self._strays: dict[str, str] = {}  # tables that are none of ours, and why
        for name, role in self.chosen.items():
            if role == "unused":
                self._take(name, role, "")
        self._claims_file = self._usual("receipts.csv", "claims") or self._usual("receipts.xlsx", "claims")
        self.policy = self._named_policy()

    def sort_tables(self, progress: Progress) -> None:
        failures = []
        rates = self._usual("rates.csv", "rates")
        expected: dict[str | None, FileRole] = {self._claims_file: "claims", rates: "rates"}
        for name in self._folder.files:
            if self._claims_file and is_in_usual_place(name) and name not in self.chosen:
                continue
            role = self.chosen.get(name) or expected.get(name)
            if role in _TABLE_ROLES:
                self._sort_sheets(name, role, progress)
            elif not role and is_table_file(name):
                try:
                    self._sort_sheets(name, None, progress)
                except InputError as error:
                    failures.append(error)
                    self._strays[name] = f"it could not be read: {error.problem}"
                    self.warnings.append(f"{error} Any claims in it were left out.")
        if not self.sheets["claims"] and not failures:  # card charges alone are audited as claims
            self.sheets["claims"] = self.sheets.pop("card statement", [])
            for sheet in self.sheets["claims"]:
                self._take(sheet.file, "claims", "a card statement, and there are no other claims")
        if not self.sheets["claims"]:
            remedy = f"If they are in {min(self._strays, default='')}, rename it to in/receipts.csv or .xlsx"
            remedy = remedy if self._strays else EXPECTED
            problem, lines = "there is no table of claims", self.lines({}, {})
            question = FileQuestion(self._folder.path, problem, remedy, "claims", list(self._strays), lines)
            raise failures[0] if failures else question

    def documents(self) -> dict[str, str]:
        """The files that are attachments, or the policy, whatever the tables turn out to be."""
        tables = {name for name, role in self.chosen.items() if role in _TABLE_ROLES} | self.taken.keys()
        return {n: path for n, path in self._folder.files.items() if n not in tables and not is_table_file(n)}

    def take_for_attachments(self, tables: Sequence[ClaimTable]) -> bool:
        """A table that a claim names is evidence, such as a mileage log. Says whether there was one."""
        open_ = {n for n, line in self.taken.items() if not line.chosen and n.lower() not in _USUAL_NAMES}
        names: set[str] = set()
        for table in tables if open_ else ():
            cells = {re.split(r"[/\\]", cell)[-1].lower() for cell in set(table.attachment_cells())}
            if table.file not in names and table.file.rpartition("/")[2].lower() not in cells:
                names |= {name for name in open_ if name.rpartition("/")[2].lower() in cells}
        for sheets in self.sheets.values():
            sheets[:] = [sheet for sheet in sheets if sheet.file not in names]
        for name in names:
            del self.taken[name]
        return bool(names)

    def note_paid(self, tables: Sequence[ClaimTable]) -> None:
        due = {table.file for table in tables if table.grid.lines}
        for table in tables:
            if table.why_paid and table.file not in due:
                self._take(table.file, "unused", f"its claims were paid already: {table.why_paid}")

    def find_policy(self, attachments: Mapping[str, Attachment], year: int) -> FileQuestion | None:
        """Take the document that reads as the policy, or give the question. The claims begin in `year`."""
        search = PolicySearch((attachments[name] for name in attachments if name not in self.chosen), year)
        if len(rivals := search.in_force) != 1:
            problem = (
                f"several files read as the policy: {some(rivals)}" if rivals else "the policy is missing"
            )
            remedy = "Name it with --policy FILE, or save it as policy.md beside the claims"
            names = list(dict.fromkeys(rivals + search.ranked[:_MOST_CANDIDATES]))
            return FileQuestion(
                self._folder.path, problem, remedy, "policy", names, self.lines(attachments, {})
            )
        (self.policy,) = rivals
        for name in sorted(set(search.policies) - {self.policy}):
            self._take(name, "unused", why := f"it reads as a policy too, but {self.policy} was taken")
            self.warnings.append(f"in/{name} was not applied: {why}. Change that with --policy.")
        self._take(self.policy, "policy", "it reads as an expense policy")
        return None

    def policy_file(self) -> Path | None:
        return Path(self._folder.files.get(self.policy, self.policy)) if self.policy else None

    def policy_name(self) -> str:
        return self.policy if self.policy in self._folder.files else Path(self.policy or "policy.md").name

    def lines(self, attachments: Mapping[str, Attachment], uses: Mapping[str, str]) -> list[InventoryLine]:
        """Every file. `uses` says of an attachment which claims have it."""
        lines = {name: InventoryLine(name, "unused", why) for name, why in self._folder.unopened.items()}
        for name in self._folder.files.keys() - lines.keys():
            role, why = self._role_of(name, attachments.get(name), name in uses)
            why = "; ".join(filter(None, (why, uses.get(name))))
            line = InventoryLine(name, self.chosen.get(name, role), why, name in self.chosen)
            lines[name] = self.taken.get(name, line)
        return [lines[name] for name in sorted(lines)]

    def is_approval(self, file: Attachment) -> bool:
        return self.chosen[file.name] == "approval" if file.name in self.chosen else is_approval(file)

    def _role_of(self, name: str, file: Attachment | None, is_used: bool) -> tuple[FileRole, str]:
        if name in self._strays and not is_used:
            return "unused", self._strays[name]
        if file is None:
            return "unused", "not read yet"
        if not is_used and reads_as_policy(file):
            return "unused", "it reads as an expense policy, but is not the one applied"
        facts = file.receipt
        if self.is_approval(file):
            return "approval", "a message about approving"
        if file.parts:
            return "receipt", f"it holds {len(file.parts)} receipts"
        if facts.total:
            return "receipt", ", ".join(
                str(each) for each in (facts.merchant, facts.date, facts.total.amount) if each
            )
        is_idle = facts.problem is not None and facts.problem.kind == "no amount" and not is_used
        return "unused" if is_idle else "receipt", facts.problem.reason if facts.problem else ""

    def _take(self, name: str, role: FileRole, why: str) -> None:
        is_chosen = name in self.chosen
        why = "chosen by the reviewer" if is_chosen else why
        self.taken[name] = InventoryLine(name, role, why, is_chosen)

    def _usual(self, name: str, role: FileRole) -> str | None:
        found = self._folder.find(name)
        return found if found and self.chosen.get(found, role) == role else None

    def _named_policy(self) -> str | None:
        """A name below in/, or the path of a file elsewhere."""
        chosen = [name for name, role in self.chosen.items() if role == "policy"]
        usual = self._usual("policy.md", "policy") if not (self._choices.policy or chosen) else None
        policy = self._choices.policy or (chosen[-1] if chosen else usual)
        if policy and policy not in self._folder.files:
            real = str(Path(policy).resolve())
            policy = next((name for name, path in self._folder.files.items() if path == real), policy)
        for name in (*chosen, "policy.md"):
            if policy and name in self._folder.files:
                self.taken[name] = InventoryLine(name, "unused", "another policy was chosen")
        if policy in self._folder.files:
            self.chosen |= {} if usual else {policy: "policy"}
            self._take(policy, "policy", "its name")
        return policy

    def _sort_sheets(self, name: str, role: FileRole | None, progress: Progress) -> None:
        """`role` is the file's, where that is settled; a workbook's other sheets may have other roles."""
        data, hashes = self._folder.read(name), self._folder.hashes
        twin = next((each for each in self.taken if hashes.get(each) == hashes[name]), None)
        if not role and (twin or name.split("/")[-2:-1] == ["out"]):
            self._set_aside(name, f"it is a copy of in/{twin}" if twin else "it is in an out/ folder")
            return
        sheets = read_sheets(name, data, self._choices.encoding, progress)
        found = {sheet: role_of(sheet) for sheet in sheets if len(sheets) > 1 or not role}
        whys = dict(reversed(found.values()))
        main = role or next((each for each in _TABLE_ROLES if each in whys), None)
        if main is None:
            self._strays[name] = whys.get("unused", "the table is empty")
            del hashes[name]
        elif main == "claims" and not role and self._claims_file:
            self._set_aside(name, f"there is also in/{self._claims_file}")
        else:
            self._take(name, main, "its name" if role else whys[main])
            self._keep_sheets(main, sheets, found)

    def _keep_sheets(
        self, main: FileRole, sheets: list[Sheet], told: Mapping[Sheet, tuple[FileRole, str]]
    ) -> None:
        roles = {sheet: role for sheet, (role, _) in told.items()}
        own = [sheet for sheet in roles if roles[sheet] == main] or sheets[:1]
        own = claims_among(sheets, told) if main == "claims" else own
        self.sheets[main] += own
        for sheet, role in roles.items():
            if role not in (main, "claims") and all(sheet.key != each.key for each in own):
                self.sheets[role].append(sheet)

    def _set_aside(self, name: str, why: str) -> None:
        self._take(name, "unused", why)
        del self._folder.hashes[name]
        self.warnings.append(f"in/{name} was not read, since {why}. Keep one of them.")


class Lines(Sequence[InventoryLine]):
    """A packet's inventory, made when it is first asked for, since that waits for every file to be read."""

    def __init__(self, inventory: Inventory, packet: Packet) -> None:
        self._inventory, self._packet = inventory, packet

    @cached_property
    def _lines(self) -> list[InventoryLine]:
        packet, users = self._packet, defaultdict(list)
        for at, claim in enumerate(packet.claims):
            for name in (*claim.files, *packet.approvals.get(at, ())):
                users[whole_file(name, packet.paths)].append(claim.label)
        return self._inventory.lines(packet.attachments, {n: f"for {some(users[n], 3)}" for n in users})

    def __getitem__(self, index: Any) -> Any:
        return self._lines[index]

    def __len__(self) -> int:
        return len(self._lines)

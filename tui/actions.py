"""Every action of the screen, with its default keys. Footer, help and palette are all made from this table.

An action's id, by which settings.toml gives it other keys, is its page and its name: `review.approve`.
"""

from collections.abc import Mapping
from typing import NamedTuple


class Action(NamedTuple):
    name: str
    keys: str  # parted by spaces
    label: str  # in the footer; "" leaves it out
    help: str  # "" leaves it out of the help and the palette
    asks: bool = False  # it opens a dialog, so the keys that follow it may be an answer
    section: str = ""  # in the help, over this action and those that follow


ASKS = True
_UNDO = Action("undo", "u", "undo", "Undo the last step")

ACTIONS: dict[str, tuple[Action, ...]] = {
    "page": (
        Action("down", "j down", "", "Move down", section="Move"),
        Action("up", "k up", "", "Move up"),
        Action("page_down", "pagedown", "", ""),
        Action("page_up", "pageup", "", ""),
        Action("first", "g home", "", "Go to the first row"),
        Action("last", "G end", "", "Go to the last row"),
        Action("next_pane", "tab", "", "Change pane"),
        Action("previous_pane", "shift+tab", "", ""),
        Action("scroll_down", "J", "", "Scroll the last pane down"),
        Action("scroll_up", "K", "", "Scroll the last pane up"),
        Action("zoom", "z", "", "Zoom the focused pane"),
        Action("copy", "y", "", "Copy the selection, or else the pane"),
        Action("theme", "T", "", "Theme: dark, light or high contrast", ASKS),
        Action("palette", "ctrl+p :", "", "Find any command by its name"),
        Action("back", "escape q", "back", "Go back"),
        Action("help", "? f1", "help", ""),
    ),
    "opening": (
        Action("retry", "r", "try again", "Read the packet again"),
        Action("change", "enter", "change", "Take this file for something else", ASKS),
        Action("back", "q", "quit", "Quit"),
    ),
    "review": (
        Action("confirm", "enter", "confirm", "Confirm the recommendation and go on", section="Decide"),
        Action("approve", "a", "approve", "Approve in full", ASKS),
        Action("amount", "e", "amount", "Edit the amount, or type a question's figure", ASKS),
        Action("hold", "d", "hold", "Hold for documents", ASKS),
        Action("reject", "r", "reject", "Reject", ASKS),
        *(Action(f"answer_{number}", str(number), "", "") for number in range(1, 10)),
        Action("note", "n", "", "Note something on the claim", ASKS),
        _UNDO,
        Action("mark", "space", "mark", "Mark the claim for a bulk action"),
        Action("mark_all", "m", "", "Mark all that are listed"),
        Action("back", "escape", "unmark", "Clear the marks, then the search"),
        Action("correct", "i", "correct", "Correct a fact, or clear one finding", ASKS, "Correct"),
        Action("approval", "A", "", "Record an approval", ASKS),
        Action("lost", "L", "", "Accept a signed lost-receipt declaration", ASKS),
        Action("link", "l", "", "Link an unused file to the claim", ASKS),
        Action("search", "/", "search", "Search claims and attachments", ASKS, "Find"),
        Action("filter", "f", "filter", "Filter: undecided, hints, spot check…", ASKS),
        Action("sort", "s", "", "Sort the queue", ASKS),
        Action("next", "]", "", "Next thing to do"),
        Action("previous", "[", "", "Previous thing to do"),
        Action("policy", "p", "policy", "Policy: see and correct what is enforced", section="Check"),
        Action("compare", "c", "", "Compare a duplicate with its original"),
        Action("person", "h", "", "This person's earlier claims and habits"),
        Action("picture", "v", "", "Show the photo or PDF page"),
        Action("open", "o", "", "Open the file in the system's viewer"),
        Action("warnings", "w", "", "Warnings, columns and skipped rows"),
        Action("inventory", "F", "", "Files: what each was taken for"),
        Action("charges", "B", "", "Card charges that nobody claimed"),
        Action("summary", "t", "summary", "Summary by employee, category, finding", section="Finish"),
        Action("history", "H", "history", "History of runs and claims"),
        Action("export", "x", "export", "Export the two files, notices and more"),
        Action("pay", "P", "pay", "Pay: preview and record a run"),
        Action("evidence", "E", "", "Write the claim's evidence file"),
        Action("close", "C", "", "Close or reopen the packet", ASKS),
        Action("reload", "R", "", "Reload the packet"),
        Action("quit", "q", "", "Quit; every decision is already saved"),
    ),
    "compare": (
        Action("confirm", "enter", "confirm", "Confirm the recommendation and go on"),
        Action("separate", "n", "not duplicates", "These are two purchases"),
        Action("stands", "s", "the right one stands", "Let the claim on the right stand"),
        Action("leave", "c", "", ""),
    ),
    "policy": (
        Action("correct", "e enter", "correct", "Correct this rule", ASKS),
        Action("enforce", "c", "confirm", "Confirm this clause's unsure readings"),
        Action("switch_off", "o", "switch off", "Switch this rule off"),
        Action("add", "a", "add", "Add a rule for this clause", ASKS),
        Action("add_new", "A", "", "Add a rule that no clause states", ASKS),
        Action("restore", "r", "restore", "Restore this clause as it was read"),
        Action("filter", "f", "unchecked only", "Show only the unchecked clauses, or all"),
        _UNDO,
        Action("leave", "p", "", ""),
    ),
    "warnings": (
        Action("role", "enter", "change role", "Read this column as something else", ASKS),
        Action("rule", "c", "correct the rule", "Correct the rule that stops most claims", ASKS),
        Action("dates", "d", "dates", "Say whether the day or the month comes first", ASKS),
        Action("decimal", "m", "decimal mark", "Say which the decimal mark is", ASKS),
        Action("employee", "e", "employee", "Name the employee, where no column does", ASKS),
        _UNDO,
        Action("leave", "w", "", ""),
    ),
    "inventory": (
        Action("change", "enter", "change", "Take this file for something else", ASKS),
        Action("open", "o", "open", "Open the file in the system's viewer"),
        _UNDO,
        Action("leave", "F", "", ""),
    ),
    "charges": (
        Action("export", "x", "export", "Write these charges to a file"),
        Action("leave", "B", "", ""),
    ),
    "paid": (
        Action("claim_evidence", "e", "claim's evidence", "Write the evidence file of this claim"),
        Action("evidence", "E", "evidence of all", "Write one evidence file for all that were paid"),
        Action("leave", "h", "", ""),
    ),
    "summary": (
        Action("list", "enter", "list these claims", "List the claims of this row"),
        Action("employee", "e", "employee", "Add up by employee"),
        Action("category", "c", "category", "Add up by category"),
        Action("finding", "f", "finding", "Add up by finding"),
        Action("next_pane", "tab right ]", "", ""),
        Action("previous_pane", "shift+tab left [", "", ""),
        Action("leave", "t", "", ""),
    ),
    "export": (
        Action("write", "enter", "write", "Write the files"),
        *(Action(f"tick_{number}", str(number), "", "") for number in range(1, 10)),
        Action("accept", "a", "accept", "Accept the recommendations for undecided claims"),
        Action("paid", "p", "", "Say whether the last closing was paid out", ASKS),
    ),
    "pay": (
        Action("pay", "enter", "pay", "Record the run and write its files", ASKS),
        Action("accept", "a", "accept", "Accept the recommendations for undecided claims"),
        Action("accounts", "m", "accounts", "Choose the journal's accounts", ASKS),
        Action("leave", "P", "", ""),
    ),
    "history": (
        Action("open", "enter", "open", "List the claims of this run"),
        Action("search", "/", "search", "Search the history", ASKS),
        Action("evidence", "E", "evidence file", "Write the evidence file of this run"),
        Action("void", "V", "void", "Void a run that never went out", ASKS),
        Action("leave", "H", "", ""),
    ),
}
DEFAULT_KEYS = {f"{page}.{each.name}": each.keys for page, actions in ACTIONS.items() for each in actions}
_keys = dict(DEFAULT_KEYS)


def actions_of(page: str) -> dict[str, Action]:
    """By id: the page's own, then those of every page that it does not replace."""
    own = {each.name for each in ACTIONS[page]}
    common = {f"page.{each.name}": each for each in ACTIONS["page"] if each.name not in own}
    return {f"{page}.{each.name}": each for each in ACTIONS[page]} | common


def remap(keys: Mapping[str, str]) -> None:
    _keys.update(DEFAULT_KEYS | dict(keys))


def keys_of(action_id: str) -> list[str]:
    """As the reviewer reads them."""
    names = {"escape": "esc", "down": "↓", "up": "↑"}
    return [names.get(key, key) for key in _keys[action_id].split()]


def key(action_id: str) -> str:
    return keys_of(action_id)[0]

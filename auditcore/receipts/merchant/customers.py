"""Which lines of a receipt are about its customer, whose name often stands above the seller's."""

import re
from itertools import takewhile

from auditcore.receipts.merchant import names
from auditcore.receipts.page import Page, lowered

_ADDRESS_LINES = 3
_CARE_OF = ("att", "t.a.v", "z.h", "z. hd", "c/o")
_GAP = re.compile("  +")


def customer_lines(page: Page, lines: dict[int, str]) -> dict[int, str]:
    """For each such line, the part of it that is the customer's."""
    if not names.may_have(page, "customers", "honorifics", "given_names") and "/" not in page.text:
        return {}
    numbers, taken = list(lines), dict[int, str]()
    label = names.pattern(r"(?:^|  |(?<=[ /])(?=bill|ship|sold)){customers}(?: ?: *|(?<=\.) | *$|  +)")
    for index, (number, line) in enumerate(lines.items()):
        lower = lowered(line)
        match = label.search(lower)
        if match and match.end() < len(line):
            taken[number] = _first_cell(line[match.end() :])
        elif match and not names.pattern(r"{sellers}\b").match(lower):
            below = takewhile(lambda at: _may_be_theirs(lines[at]), numbers[index + 1 :][:_ADDRESS_LINES])
            taken |= {at: _GAP.split(lines[at])[-1 if match.start() else 0] for at in below}
        # The company on the line above or below a person is their employer.
        if lower.startswith(_CARE_OF) if match else names.is_person(_first_cell(line)):
            beside = [at for at in numbers[max(0, index - 1) : index + 2] if _may_be_theirs(lines[at])]
            taken = {at: _first_cell(lines[at]) for at in beside} | taken
    return taken


def _may_be_theirs(line: str) -> bool:
    return not names.has_trade(_first_cell(line)) and not re.search(r"[0-9][.,][0-9][0-9]$", line)


def _first_cell(line: str) -> str:
    return line.partition("  ")[0]

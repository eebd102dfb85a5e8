"""Texts made of one piece over and over, on which a careless pattern would take quadratic time."""

import time

from auditcore.policy import read_policy
from auditcore.receipts import priced_lines, read_receipt

POLICIES = {
    "one word": "a",
    "spaces": " ",
    "digits": "1,",
    "amounts": "$1 or ",
    "sentences": "Hotel is capped at $5. ",
    "brackets": "([",
    "emphasis": "**_",
    "tags": "<table><tr><td ",
    "comments": "<!--",
    "quotes": "> ",
    "pipes": "|1",
    "inline list": "a: - ",
    "wrapped": "and the\n",
    "lists": "- not paid for:\n",
    "leaders": ". . .",
}
RECEIPTS = (
    "1.00\n",
    "Total\n1.00\n2.00\n",
    "Net  Total\n1.00  2.00\nx\n",
    "1/2/26 12.31 ",
    "合計",
    "1 May  Visa  1.00  2.00\n",
)
SHORT, LONG = 2_500, 20_000  # characters


def policy_seconds(size):
    return _seconds(read_policy, POLICIES.values(), size)


def receipt_seconds(size):
    return _seconds(lambda text: (read_receipt(text), priced_lines(text)), RECEIPTS, size)


def _seconds(read, pieces, size):
    started = time.process_time()
    for piece in pieces:
        read("Total  3.00\n" + piece * (size // len(piece)))
    return time.process_time() - started

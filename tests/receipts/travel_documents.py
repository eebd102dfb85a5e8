"""Invented folios, tickets and invoices, model-written and model-labelled, as PDFs and e-mails leave them.

In travel/*.txt each begins with a line: === what it shows | total | currency | date | merchant
"""

from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).with_name("travel")


class Labelled(NamedTuple):
    about: str
    total: str
    currency: str
    date: str
    merchant: str
    text: str


def load(folder=FOLDER):
    documents = []
    for file in sorted(folder.glob("*.txt")):
        for piece in ("\n" + file.read_text(encoding="utf-8")).split("\n=== ")[1:]:
            heading, _, text = piece.partition("\n")
            documents.append(Labelled(*(cell.strip() for cell in heading.split("|")), text + "\n"))
    return documents

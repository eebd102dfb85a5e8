"""What was paid: runs, drafts, debts and closed packets."""

from auditcore.ledger.history import Draft, History, Recorder, history_file
from auditcore.ledger.journal import BOOKS, FORMATS
from auditcore.ledger.people import by_payee, debtor
from auditcore.ledger.run_folder import run_files
from auditcore.ledger.tables import purchase_tags, receipt_tags

__all__ = [
    "BOOKS",
    "FORMATS",
    "Draft",
    "History",
    "Recorder",
    "by_payee",
    "debtor",
    "history_file",
    "purchase_tags",
    "receipt_tags",
    "run_files",
]

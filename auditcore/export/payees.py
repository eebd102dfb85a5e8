"""Whose claims are whose, where money and letters go out."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from auditcore.model.verdicts import Verdict

Payee = tuple[str, str]  # name and e-mail address


def by_payee(verdicts: Iterable[Verdict]) -> dict[Payee, list[Verdict]]:
    """Stricter than the checks: an accent or an address tells two people apart, and only case does not."""
    named = defaultdict(list)
    for verdict in verdicts:
        named[" ".join(unicodedata.normalize("NFC", verdict.claim.employee).casefold().split())].append(
            verdict
        )
    payees = defaultdict(list)
    for name, claims in sorted(named.items()):
        addresses = {verdict.claim.email.lower() for verdict in claims} - {""}
        only = addresses.pop() if len(addresses) == 1 else ""
        for verdict in claims:
            payees[name, verdict.claim.email.lower() or only].append(verdict)
    return payees

"""Which dollar a bare "$" is, where neither the policy nor the claims say."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

from auditcore.model.claims import Claim
from auditcore.model.receipts import Attachment
from auditcore.subjects import country_currency, place_of_address
from auditcore.text.money import DOLLARS

_MOST_READ = 200  # files
_FEWEST = 4  # receipts; fewer may be one trip abroad, claimed without converting


def dollar_shown(claims: Sequence[Claim], files: Iterable[Attachment]) -> str:
    """That of nearly all the receipts that are claimed figure for figure; else USD."""
    # Photos do not count: the screen opens before they are read, and the currency must not change then.
    read = [file for file in islice(files, _MOST_READ) if file.receipt.total and not file.rests_on_ocr]
    if not any(file.receipt.currency in DOLLARS - {"USD"} for file in read):
        return "USD"
    bare = {claim.amount for claim in claims if claim.currency in (None, "$")}
    claimed = [file for file in read if file.receipt.total and file.receipt.total.amount in bare]
    votes = Counter(dollar for file in claimed if (dollar := _dollar_of(file)))
    dollar, count = votes.most_common(1)[0] if votes else ("USD", 0)
    is_usual = count >= _FEWEST and 3 * count >= len(claimed) and count > 4 * (votes.total() - count)
    return dollar if is_usual else "USD"


def _dollar_of(file: Attachment) -> str | None:
    currency = file.receipt.currency
    if currency in (None, "$") and (place := place_of_address(file.text)):
        currency = country_currency(place.country)
    return currency if currency in DOLLARS else None

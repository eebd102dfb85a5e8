"""Write auditcore/vocabulary/currencies.toml from Babel's copy of the Unicode CLDR.

Run it from the project's root: python scripts/make_currencies.py
"""

import datetime
import textwrap
from pathlib import Path

from babel import numbers
from babel.core import get_cldr_version, get_global

TARGET = Path(__file__).parents[1] / "auditcore/vocabulary/currencies.toml"
IN_USE_SINCE = datetime.date(2022, 1, 1)
LANGUAGE = "en"
OFFSHORE_YUAN = "CNH"  # on card statements, though it is no country's tender

# CLDR gives the decimals that people write. ISO 4217 keeps more for these, whose small coins have gone.
ISO_DECIMALS = {"IQD": 3} | dict.fromkeys(
    ["AFN", "ALL", "COP", "HUF", "IDR", "IRR", "KPW", "LAK", "LBP", "MGA", "MMK", "SLL", "SOS", "SYP", "YER"],
    2,
)


def table() -> str:
    codes = {OFFSHORE_YUAN}
    for territory in get_global("territory_currencies"):
        codes.update(numbers.get_territory_currencies(territory, IN_USE_SINCE, datetime.date.max))
    fractions = get_global("currency_fractions")
    whole = " ".join(code for code in sorted(codes) if fractions.get(code, fractions["DEFAULT"])[2] == 0)
    lines = [
        f"# Written by scripts/make_currencies.py from CLDR {get_cldr_version()} (Unicode License v3).",
        "",
        "# Currencies whose prices are mostly written without decimals.",
        'whole = """' + "\n  ".join(textwrap.wrap(whole, 96)) + '"""',
        "",
        "# Each code with its ISO 4217 number of decimals and its English name.",
        "[currencies]",
    ]
    for code in sorted(codes):
        decimals = ISO_DECIMALS.get(code, numbers.get_currency_precision(code))
        lines.append(f'{code} = [{decimals}, "{numbers.get_currency_name(code, locale=LANGUAGE)}"]')
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    TARGET.write_text(table(), encoding="utf-8", newline="\n")

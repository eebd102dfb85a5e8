"""The top line: progress and totals. Below it, whatever must not be missed."""

from rich.text import Text

from auditcore.review.session import Session
from auditcore.text import count, shorten
from auditcore.text.money import plain
from tui import look


def heading(session: Session, name: str, width: int) -> Text:
    totals, roomy = session.audit.totals, width >= 100
    gap = "   " if roomy else "  "
    money = look.text(
        ("claimed ", look.QUIET),
        plain(totals.claimed),
        (f"{gap}allowed ", look.QUIET),
        (plain(totals.allowed), f"bold {look.GOOD}"),
        (f"{gap}held ", look.QUIET),
        (plain(totals.held), look.HOLD),
        (f" {session.audit.currency}" if session.audit.currency else "", look.QUIET),
    )
    progress = look.text(
        f"{totals.decided:,} of {totals.flagged:,} decided " if totals.flagged else "nothing flagged "
    )
    spare = width - money.cell_len - progress.cell_len - 1
    title = look.text((shorten(name, min(spare // 2, 32)), look.HEADING), gap) if spare >= 24 else Text()
    spare -= title.cell_len
    meter = look.bar(totals.decided, totals.flagged, max(min(spare - 1, 20), 0) if totals.flagged else 0)
    return Text.assemble(title, progress, meter, " " * max(spare - meter.cell_len + 1, 1), money)


def banner(session: Session, holder: str | None, warnings: list[str], photos: int) -> Text:
    parts = []
    if not session.policy.rules:
        parts.append("No rule was read from the policy: nothing was checked against it (p)")
    if session.is_closed:
        parts.append("Closed: you can look and export; C reopens it")
    elif holder:
        parts.append(f"Look only: {holder} has this packet open")
    if photos:
        parts.append(f"Reading {count(photos, 'image')} by OCR…")
    if others := warnings[not session.policy.rules :]:
        parts.append(f"{count(len(others), 'warning')} (w): {shorten(others[0], 200)}")
    return (
        look.text(
            f"! {'  ·  '.join(parts)}", style=f"bold {look.WARN}" if not session.policy.rules else look.WARN
        )
        if parts
        else Text()
    )

"""The top line: progress and totals. Below it, whatever must not be missed."""

from rich.text import Text

from auditcore.text import count, shorten
from auditcore.text.money import ZERO
from tui import look
from tui.actions import key
from tui.desk import Desk


def heading(desk: Desk, width: int) -> Text:
    audit, totals, flagged = desk.audit, desk.audit.totals, desk.flagged
    gap = "   " if width >= 100 else "  "
    progress = look.text(
        (f"{count(len(audit.questions), 'question')}{gap}" if audit.questions else "", look.KEY),
        f"{totals.decided:,} of {flagged:,} decided " if flagged else "nothing flagged ",
    )
    sums = [
        look.text(("claimed ", look.QUIET), desk.figure(totals.claimed)),
        look.text(("allowed ", look.QUIET), (desk.figure(totals.allowed), f"bold {look.GOOD}")),
        look.text(("held ", look.QUIET), (desk.figure(totals.held), look.HOLD)),
    ]
    currency = look.text((f" {audit.currency}" if audit.currency else "", look.QUIET))
    money = Text(gap).join(sums) + currency
    if money.cell_len + progress.cell_len >= width:
        money = Text(gap).join(sums[1:]) + currency
    spare = width - money.cell_len - progress.cell_len - 1
    title = look.text((shorten(desk.name, min(spare // 2, 32)), look.HEADING), gap) if spare >= 16 else Text()
    spare -= title.cell_len
    meter = look.bar(totals.decided, flagged, max(min(spare - 1, 20), 0) if flagged else 0)
    return Text.assemble(title, progress, meter, " " * max(spare - meter.cell_len + 1, 1), money)


def banner(desk: Desk) -> Text:
    parts, has_no_rules = [], not desk.session.policy.rules
    if has_no_rules:
        parts.append(
            f"No rule was read from the policy: nothing was checked against it ({key('review.policy')})"
        )
    if desk.session.is_closed:
        parts.append(f"Closed: you can look and export; {key('review.close')} reopens it")
    elif desk.holder:
        parts.append(f"Look only: {desk.holder} has this packet open")
    if desk.photos_left:
        parts.append(f"Reading {count(desk.photos_left, 'image')} by OCR…")
    if unread := [each for each in desk.warnings[has_no_rules:] if each not in desk.read_warnings]:
        parts.append(f"{count(len(unread), 'warning')} ({key('review.warnings')}): {shorten(unread[0], 200)}")
    style = f"bold {look.WARN}" if has_no_rules else look.WARN
    return look.text(f"! {'  ·  '.join(parts)}", style=style) if parts else Text()


def decide_first(accept: str) -> str:
    return f"Decide the flagged claims first, or press {key(accept)} to accept the recommendations"


def still_open(desk: Desk) -> list[str]:
    """What a reviewer should know before anything goes out."""
    audit, found = desk.audit, []
    if audit.questions:
        at_stake = desk.figure(sum((each.at_stake for each in audit.questions), ZERO))
        found.append(
            f"{count(len(audit.questions), 'question is', 'questions are')} open, with {at_stake} at stake."
        )
    if desk.hinted:
        found.append(f"{count(desk.hinted, 'claim has', 'claims have')} a hint, which changes no amount.")
    if charges := len(desk.session.packet.unclaimed_charges):
        found.append(f"{count(charges, 'card charge is', 'card charges are')} in no claim.")
    if unread := [each for each in desk.warnings if each not in desk.read_warnings]:
        found.append(f"{count(len(unread), 'unread warning')}: {shorten(unread[0], 120)}")
    return found

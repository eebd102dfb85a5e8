"""Keeps an escape that is typed just before another key.

Textual reads the pair as alt and that key, and for enter or a sign it drops the escape: a cancelled decision
would be saved. Nothing here is bound to alt, so the pair is always two keys. Textual has no setting for that.
"""

from collections.abc import Iterator

from textual._xterm_parser import XTermParser
from textual.events import Key

_ESCAPE, _BEGINS_A_SEQUENCE = "\x1b", "[O"
_as_textual_reads = XTermParser._sequence_to_key_events


def _as_two_keys(parser: XTermParser, sequence: str, alt: bool = False) -> Iterator[Key]:
    is_pair = len(sequence) == 2 and sequence[0] == _ESCAPE and sequence[1] not in _BEGINS_A_SEQUENCE
    if is_pair or alt:
        yield Key("escape", _ESCAPE)
    yield from _as_textual_reads(parser, sequence[1] if is_pair else sequence)


def keep_escapes() -> None:
    XTermParser._sequence_to_key_events = _as_two_keys  # type: ignore[method-assign, assignment]

import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditcore.text.decoding import decode

TEXT = "Name;Amount\nZoë Müller;12,50 €\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_text_as_people_save_it(encoding, line_end):
    assert decode(TEXT.replace("\n", line_end).encode(encoding)) == TEXT


def test_a_pasted_windows_line_does_not_garble_utf8():
    assert decode(TEXT.encode() + "Café;3\n".encode("cp1252")) == TEXT + "Café;3\n"


@given(st.binary())
def test_any_bytes_become_text_that_can_be_written_again(data):
    text = decode(data)
    assert "\r" not in text
    assert text.encode().decode() == text

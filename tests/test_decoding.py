import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditcore.errors import InputError
from auditcore.text.decoding import decode, doubtful_word

TEXT = "Name;Amount\nZoë Müller;12,50 €\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_text_as_people_save_it(encoding, line_end):
    assert decode(TEXT.replace("\n", line_end).encode(encoding)) == TEXT


def test_one_accent_at_the_end_of_a_long_file_is_seen():
    text = "Ann;12.50\n" * 40_000 + "Zoë;3\n"
    assert decode(text.encode("cp1252")) == text


def test_a_named_code_page_leaves_unicode_files_alone():
    assert decode("Jiří Dvořák".encode("cp1250"), "cp1250") == "Jiří Dvořák"
    assert decode("Jiří Dvořák".encode(), "cp1250") == "Jiří Dvořák"
    assert decode("氏名,金額\n山田,1200".encode("cp932"), "cp932") == "氏名,金額\n山田,1200"
    assert decode("Иванов;500".encode("cp1251"), "windows-1251") == "Иванов;500"


@pytest.mark.parametrize("name", ["klingon", "hex", "idna"])
def test_an_unknown_code_page_is_refused(name):
    with pytest.raises(InputError, match="no code page"):
        decode(b"text", name)


@pytest.mark.parametrize(
    ("text", "code_page", "word"),
    [
        ("Jiří;5", "cp1250", "Jiøí"),
        ("Łukasz;5", "cp1250", "£ukasz"),
        ("Yılmaz;5", "cp1254", "Yýlmaz"),
        ("Zoë Müller;Café;£5;12 €", "cp1252", None),
    ],
)
def test_a_word_that_another_code_page_spells_otherwise(text, code_page, word):
    assert doubtful_word(decode(text.encode(code_page))) == word


@given(st.binary())
def test_any_bytes_become_text_that_can_be_written_again(data):
    text = decode(data)
    assert "\r" not in text
    assert text.encode().decode() == text

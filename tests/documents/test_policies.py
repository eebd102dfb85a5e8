"""A policy keeps its headings, lists and tables, whatever its format."""

import pytest

from auditcore.errors import InputError
from tests.documents.samples import paragraph, pdf, table, text_at, word

MARKDOWN = """# Meals

We do not pay for:

- wine
- snacks

| Meal | Limit |
| --- | --- |
| Lunch | $20 |
| Dinner with a client | $60 |
"""
ROWS = [["Meal", "Limit"], ["Lunch", "$20"], ["Dinner with a client", "$60"]]
WORD = word(
    paragraph("Meals", "Heading1") + paragraph("We do not pay for:")
    + paragraph("wine", "ListBullet") + paragraph("snacks", "ListBullet") + table(*ROWS),
    header="Confidential",
)  # fmt: skip
HTML = (
    "<nav><ul><li>Home</ul></nav><h1>Meals</h1><p>We do not pay for:<ul><li>wine<li><s>tea</s> snacks</ul>"
    f"<table>{''.join(f'<tr><td>{meal}<td><p>{limit}' for meal, limit in ROWS)}</table>"
)


def placed(*pieces):
    return "".join(text_at(*piece) for piece in pieces)


PDF = pdf(placed(
    (50, 740, "Meals", 16, "B"), (50, 715, "We do not pay for:"),
    (60, 700, "•"), (78, 700, "wine"), (60, 686, "• snacks"),
    (50, 660, "Meal", 11, "B"), (200, 660, "Limit", 11, "B"), (50, 640, "Lunch"), (200, 640, "$20"),
    (50, 620, "Dinner with"), (50, 607, "a client"), (200, 620, "$60"), (300, 30, "Page 1 of 1"),
))  # fmt: skip


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.md", MARKDOWN.encode()), ("a.docx", WORD), ("a.html", HTML.encode()), ("a.pdf", PDF)],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_format_gives_the_same_markdown(markdown, name, content):
    assert markdown(name, content) == MARKDOWN


def test_merged_cells_stand_in_each_row_and_column(markdown):
    page = b"<table><tr><th>Kind<th>Town<th>Cap<tr><td rowspan=2>Hotel<td>Oslo<td>200<tr><td colspan=2>ask"
    assert markdown("a.html", page).splitlines()[2:] == ["| Hotel | Oslo | 200 |", "| Hotel | ask | ask |"]


def test_a_table_that_lays_out_a_page_is_no_table(markdown):
    page = (
        b"<table><tr><td>Menu<td><h2>Taxis</h2><p><b>Tips.</b> Up to 10%.<ul><li>a<ul><li>b</ul></ul></table>"
    )
    assert markdown("a.html", page) == "Menu\n\n## Taxis\n\n**Tips.** Up to 10%.\n\n- a\n  - b\n"


def test_a_sentence_goes_on_over_lines_columns_and_pages_without_the_running_head(markdown):
    first = placed(
        (50, 780, "Handbook 1"), (50, 300, "Hotels", 11, "B"), (50, 100, "A room may cost up to"),
        (50, 86, "$150 a night in any of"), (320, 700, "the towns that we"),
    )  # fmt: skip
    second = placed(
        (50, 780, "Handbook 2"), (50, 700, "visit."), (50, 686, "Breakfast is paid for on top of that.")
    )
    assert markdown("a.pdf", pdf(first, second)).split("\n\n") == [
        "# Hotels",
        "A room may cost up to $150 a night in any of the towns that we visit.",
        "Breakfast is paid for on top of that.\n",
    ]


@pytest.mark.parametrize("level", [680, 667, 654], ids=["top", "middle", "bottom"])
def test_a_cell_of_several_lines_stays_in_its_row(markdown, level):
    page = placed(
        (50, 720, "Limits:"), (50, 700, "Kind"), (200, 700, "Rule"),
        (50, level, "Hotel"), (200, 680, "Up to $200"), (200, 667, "a night in"), (200, 654, "any town"),
        (50, 634, "Taxi"), (200, 634, "At cost"),
    )  # fmt: skip
    rows = markdown("a.pdf", pdf(page)).splitlines()[2:]
    assert rows[::2] == ["| Kind | Rule |", "| Hotel | Up to $200 a night in any town |"]


def test_a_list_whose_bullets_are_drawn(markdown):
    page = placed(
        (50, 700, "The company does not pay for any of these:"), (80, 680, "wine"), (80, 666, "snacks")
    )
    page += placed((20, 740, "In the margin"), (50, 640, "Taxis are paid."))
    assert markdown("a.pdf", pdf(page)).endswith("these:\n\n- wine\n- snacks\n\nTaxis are paid.\n")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.md", b"Meals. " * 400_000, "2 MB"),
        ("a.rtf", b"{\\rtf1 Meals}", "kind of file"),
        ("a.pdf", b"%PDF-1.4 cut", "corrupt"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_policy_that_cannot_be_read_says_why(markdown, name, content, cause):
    with pytest.raises(InputError, match=cause):
        markdown(name, content)


def test_type_of_next_to_no_height_is_read(markdown):
    tiny = pdf(placed((60, 700, "• wine and snacks", 0.3)))
    assert markdown("a.pdf", tiny) == "- wine and snacks\n"


def test_a_run_of_letters_that_the_font_lacks_is_refused_in_plain_words(markdown):
    # Without an encoding, Helvetica has no dash at this code.
    page = pdf(placed((50, 700, "Total 15." + "—" * 50_000 + "50"))).replace(b"/Encoding", b"/Unneeded")
    with pytest.raises(InputError, match="text cannot be read"):
        markdown("a.pdf", page)

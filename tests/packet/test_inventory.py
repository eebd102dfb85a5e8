"""Every file is known by its content, in any folder or zip."""

import hashlib
import io
import tempfile
import tracemalloc
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from auditcore.errors import FileQuestion, InputError
from auditcore.folders import cache_folder
from auditcore.model.claims import InputChoices
from auditcore.packet import files, input_stamp, zips
from auditcore.packet.people import People
from auditcore.review.warnings import warnings
from tests.months import POLICY, files_of, form, load_month, roles_of, write_month, zipped
from tests.packets import session_of, slip
from tests.receipts import samples

ADA = "Ada Lind,2026-03-02,Corner Shop,Paper,18.40"
MONTH = {
    "a/1.csv": form(ADA),
    "a/2.csv": form("KIM ODA,1234,2026-03-05,ZIP CAB,9.00", header="Cardholder,Card no.,Posted,Payee,Debit"),
    "b/3.csv": form("Ada Lind,Director", header="Name,Grade"),
    "b/4.csv": form("EUR,1.1", header="currency,rate"),
    "b/5.csv": form("Monday,Ada", header="Day,Who makes tea"),
    "c/6.txt": POLICY,
    "c/7.txt": slip("18.40"),
    "c/8.txt": "The lift is out of order.",
}  # fmt: skip
ROLES = ["claims", "card statement", "staff list", "rates", "unused", "policy", "receipt", "unused"]


def test_files_are_known_by_their_content_and_each_says_why(tmp_path):
    packet = load_month(tmp_path, MONTH)
    assert roles_of(packet) == dict(zip(MONTH, ROLES, strict=True))
    assert all(line.why for line in packet.inventory)
    assert packet.policy_name == "c/6.txt"
    assert "for (Ada Lind, " in packet.inventory[6].why


def test_a_whole_month_in_a_zip_in_a_folder_without_in(tmp_path):
    write_month(tmp_path, {"march.zip": zipped(MONTH), "out/old.csv": form(ADA), "review/note.txt": ""})
    stamp, session = input_stamp(tmp_path), session_of(tmp_path)
    assert list(roles_of(session.packet).values()) == ROLES
    assert session.packet.path_of("march.zip/c/7.txt").read_text(encoding="utf-8") == slip("18.40")
    assert str(session.audit.totals.allowed) == "18.40"
    assert "2 files belong to no claim: march.zip/b/5.csv, march.zip/c/8.txt." in warnings(session)
    write_month(tmp_path, {"out/new.csv": ""})
    assert input_stamp(tmp_path) == stamp


def test_the_reviewer_changes_what_a_file_is_taken_for(tmp_path):
    packet = load_month(
        tmp_path, MONTH, files={"a/2.csv": "claims", "c/7.txt": "unused", "c/8.txt": "policy"}
    )
    assert (files_of(packet), packet.policy_name) == ([[], []], "c/8.txt")
    assert [line.name for line in packet.inventory if line.chosen] == ["a/2.csv", "c/7.txt", "c/8.txt"]


def test_a_policy_may_be_named_by_any_path(tmp_path):
    write_month(tmp_path, {"elsewhere.md": POLICY})
    assert load_month(tmp_path, MONTH, policy=str(tmp_path / "in/c/8.txt")).policy_name == "c/8.txt"
    assert load_month(tmp_path, MONTH, policy=str(tmp_path / "elsewhere.md")).policy_name == "elsewhere.md"


@pytest.mark.parametrize(
    ("policies", "first"), [({"c/6.txt": None}, []), ({"d.md": POLICY + "."}, ["c/6.txt", "d.md"])]
)
def test_no_policy_or_two_is_a_question_with_the_inventory(tmp_path, policies, first):
    write_month(tmp_path, MONTH | policies)
    with pytest.raises(FileQuestion, match="--policy FILE") as raised:
        session_of(tmp_path)
    question = raised.value
    assert (question.role, sorted(question.candidates[: len(first)])) == ("policy", first)
    assert question.inventory[0][:2] == ("a/1.csv", "claims")
    chosen = session_of(tmp_path, reading=InputChoices(policy=question.candidates[-1]))
    assert chosen.packet.policy_name == question.candidates[-1]


def test_a_policy_that_is_not_applied_is_not_called_a_receipt(tmp_path):
    write_month(tmp_path / "in", MONTH | {"d.md": POLICY + "."})
    with pytest.raises(FileQuestion) as raised:
        session_of(tmp_path)
    rivals = [line.name for line in raised.value.inventory if "reads as an expense policy" in line.why]
    assert rivals == ["c/6.txt", "d.md"]
    roles = roles_of(load_month(tmp_path, {}, policy="d.md"))
    assert (roles["c/6.txt"], roles["d.md"]) == ("unused", "policy")


@pytest.mark.parametrize(
    ("content", "is_told"), [(samples.photo("PDF"), True), (samples.pdf(), False)], ids=["scan", "text"]
)
def test_a_scanned_policy_is_warned_of(tmp_path, content, is_told):
    packet = load_month(tmp_path, MONTH | {"rules.pdf": content}, policy="rules.pdf")
    assert any("The policy rules.pdf is a scan" in each for each in packet.warnings) == is_told


@pytest.mark.parametrize("rival", ["old/policy.txt", "Expenses 2019 (superseded).md", "c/6.html"])
def test_an_outdated_policy_or_another_format_is_no_doubt_but_is_told(tmp_path, rival):
    packet = load_month(tmp_path, MONTH | {rival: POLICY + "."})
    assert packet.policy_name == "c/6.txt"
    assert any(f"in/{rival} was not applied" in each for each in packet.warnings)


@pytest.mark.parametrize(("year", "policy"), [(2026, "Policy 2026.md"), (2027, "policy.md")])
def test_of_two_years_policies_the_later_holds_unless_it_is_still_to_come(tmp_path, year, policy):
    policies = {"c/6.txt": None, "Policy 2024.md": POLICY, f"Policy {year}.md": POLICY + "."}
    packet = load_month(tmp_path, MONTH | policies)
    assert (packet.policy_name, packet.policy_file is None) == (policy, year == 2027)


def test_of_two_versions_the_higher_holds_and_of_two_languages_the_english(tmp_path):
    german = (
        "Reisekostenrichtlinie\n\nMitarbeitende müssen Belege innerhalb von 30 Tagen einreichen. Erstattet "
    )
    german += (
        "werden Hotel bis maximal 120 € pro Nacht, Verpflegung bis 28 € und Taxi bis 50 €, kein Alkohol.\n"
    )
    english = POLICY + "- The receipts are for the accounts, and must be kept."
    policies = {"Expenses v2.9.md": english, "Expenses v2.10.md": english + ".", "Richtlinie.md": german}
    assert load_month(tmp_path, MONTH | policies | {"c/6.txt": None}).policy_name == "Expenses v2.10.md"


def test_a_hotels_terms_are_no_policy_and_a_german_one_is(tmp_path):
    terms = slip(
        "90.00", "Cancellation policy: you must cancel within 2 days. Hotel rate per night, dinner extra."
    )
    german = (
        "Reisekostenordnung\n\nMitarbeitende müssen Belege innerhalb von 30 Tagen einreichen.\n"
        "Übernachtungen werden bis 120 € pro Nacht erstattet.\n"
    )
    assert load_month(tmp_path, MONTH | {"c/6.txt": terms}).policy_file is None
    assert load_month(tmp_path, {"x.txt": german}).policy_name == "x.txt"


def test_a_ticket_with_long_terms_and_a_reminder_leave_the_policy_in_no_doubt(tmp_path):
    terms = (
        "Claims for baggage must be made within 7 days of the flight, up to a limit of $3,800 per person. "
    )
    ticket = (
        slip("18.40")
        + "Fare rules follow. " * 20
        + terms * 3
        + "Keep this receipt. Meals and hotels are extra."
    )
    reminder = "Expenses\n\nStaff must hand in their claims and receipts by Friday, approved."
    packet = load_month(tmp_path, MONTH | {"c/7.txt": ticket, "c/8.txt": reminder})
    assert (packet.policy_name, files_of(packet)) == ("c/6.txt", [["c/7.txt"]])


def test_with_receipts_csv_no_other_table_is_claims(tmp_path):
    packet = load_month(tmp_path, {"receipts.csv": form(ADA), "april.csv": form(ADA, ADA)})
    assert len(packet.claims) == 1
    assert any("in/april.csv was not read, since there is also in/receipts.csv" in w for w in packet.warnings)


def test_a_copy_of_a_form_or_a_table_that_a_claim_names_adds_no_claims(tmp_path):
    claims = form(f"{ADA},log.csv", header="Employee,Date,Merchant,Description,Amount,Attachment")
    packet = load_month(tmp_path, {"form.csv": claims, "form2.csv": claims, "log.csv": form(ADA, ADA)})
    assert files_of(packet) == [["log.csv"]]
    assert any("a copy of in/form.csv" in each for each in packet.warnings)


def test_a_broken_table_is_told_and_is_the_error_where_it_is_the_only_one(tmp_path):
    with pytest.raises(InputError, match=r"b\.xlsx"):
        load_month(tmp_path, {"b.xlsx": b"PK\x03\x04 broken"})
    assert any("b.xlsx" in each and "left out" in each for each in load_month(tmp_path, MONTH).warnings)


@pytest.mark.parametrize(
    "cell", ["file:///Z:/My%20Month/in/a/x.pdf", r"z:\my month\in\a\x.pdf", "file://z:/My Month/in/a/x.pdf"]
)
def test_a_windows_path_into_the_folder_finds_the_file(cell):
    index = files._Index(["a/x.pdf"], Path(), People([]))
    index.roots = {"Z:/My Month/in/"}
    assert index.named_in(cell) == ("a/x.pdf",)
    assert index.named_in(cell.replace("in", "on")) == ()


def nested(depth):
    return zipped({"z.zip": nested(depth - 1)} if depth > 1 else {"r.txt": slip("18.40")})


def claiming_to_hold(size):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("a.txt", "x")
        archive.infolist()[0].file_size = size
    return stream.getvalue()


def test_zips_three_deep_are_read(tmp_path):
    packet = load_month(tmp_path, {"m.csv": form(ADA), "z.zip": nested(3)})
    assert files_of(packet) == [["z.zip/z.zip/z.zip/r.txt"]]


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda: nested(4), "3 zips inside one another"),
        (lambda: zipped(dict.fromkeys(map(str, range(10_001)), ""), zipfile.ZIP_STORED), "10,000 files"),
        (lambda: claiming_to_hold(2_000_000_001), "2 GB"),
        (lambda: zipped({f"{n}.zip": claiming_to_hold(1_100_000_000) for n in range(2)}), "2 GB"),
    ],
)
def test_a_zip_past_a_limit_is_refused_before_its_files_are_unpacked(tmp_path, make, limit):
    with pytest.raises(InputError, match=f"in/z.zip: the zip is over the limit of {limit}"):
        load_month(tmp_path, {"m.csv": form(ADA), "z.zip": make()})
    assert all(file.suffix == ".zip" for file in cache_folder().rglob("*") if file.is_file())
    assert load_month(tmp_path, {}, files={"z.zip": "unused"}).claims


def test_a_vast_listing_is_refused_without_being_read(tmp_path):
    one = zipped({"a": ""})
    start, end = one.index(b"PK\x01\x02"), one.index(b"PK\x05\x06")
    listing = one[start:end] * 300_000
    vast = one[:start] + listing + one[end : end + 12] + len(listing).to_bytes(4, "little") + one[end + 16 :]
    write_month(tmp_path, {"z.zip": vast})
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="10,000 files"):
            zips.Unpacking("z.zip", str(tmp_path / "z.zip"), bool)
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "content",
    [b"no zip", zipped({"r.txt": "x"}, zipfile.ZIP_BZIP2), nested(1).replace(b"r.txt", b"q.txt", 1)],
)
def test_a_zip_that_cannot_be_unpacked_is_told(tmp_path, content):
    packet = load_month(tmp_path, {"m.csv": form(ADA), "z.zip": content})
    assert any("in/z.zip" in each and "could not be unpacked" in each for each in packet.warnings)


def test_a_changed_zip_is_unpacked_anew(tmp_path):
    for total in ("18.40", "19.40"):
        packet = load_month(tmp_path, {"m.csv": form(ADA), "z.zip": zipped({"r.txt": slip(total)})})
        assert str(packet.attachments["z.zip/r.txt"].receipt.total.amount) == total


def snapshot(folder):
    return {file: file.is_file() and hashlib.sha256(file.read_bytes()).digest() for file in folder.rglob("*")}


PIECES = st.sampled_from(
    ["..", "/", "\\", "C:", "a", "é", "CON", ".txt", ".zip", "#page=2", " ", "*", "\n", "x" * 300]
)


@settings(max_examples=40)
@given(st.lists(st.lists(PIECES, min_size=1, max_size=6).map("".join), max_size=5, unique=True))
def test_no_name_in_a_zip_leads_out_of_the_cache(names):
    with tempfile.TemporaryDirectory() as scratch:
        month = {"m.csv": form(ADA), "z.zip": zipped({name: slip("18.40") for name in names})}
        before = snapshot(write_month(Path(scratch, "deep/er/in"), month).parents[2])
        packet = load_month(Path(scratch, "deep/er"), {})
        assert snapshot(Path(scratch)) == before
        for name in packet.attachments:
            assert name.startswith("z.zip/") and ".." not in name.split("/")
            assert packet.path_of(name).resolve().is_relative_to(cache_folder().resolve())


@settings(max_examples=25)
@given(
    st.permutations(range(8)),
    st.lists(st.sampled_from(["", "x/", "x/y z/", "pack.zip/"]), min_size=8, max_size=8),
)
def test_names_and_places_change_no_role(numbers, places):
    names = [f"{place}{number}{old[-4:]}" for place, number, old in zip(places, numbers, MONTH, strict=True)]
    month = dict(zip(names, MONTH.values(), strict=True))
    packed = {name[9:]: month.pop(name) for name in names if name.startswith("pack.zip/")}
    with tempfile.TemporaryDirectory() as scratch:
        packet = load_month(Path(scratch), month | {"pack.zip": zipped(packed)})
        assert roles_of(packet) == dict(zip(names, ROLES, strict=True))
        assert files_of(packet) == [[names[6]]]

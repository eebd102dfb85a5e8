"""The workspace, and finding each claim's attachments."""

import hashlib
import os

import pytest

from auditcore.errors import Cancelled, InputError
from auditcore.packet import input_stamp, load_packet
from tests.systems import junction, link, needs_posix


def short(names):
    return [name.removeprefix("receipt_texts/") for name in names]


def one_claim(load, cell, files, id_="R001"):
    files = [name[3:] if name.startswith("in/") else f"receipt_texts/{name}" for name in files]
    return load(f'Id,Name,Amount,Attachment\n{id_},Ada,5,"{cell}"\n', files)


@pytest.mark.parametrize(
    ("cell", "found"),
    [
        ("taxi.txt", ["Taxi.txt"]), ("TAXI", ["Taxi.txt"]), ("receipt_texts\\taxi.txt", ["Taxi.txt"]),
        ("./in/receipt_texts/taxi", ["Taxi.txt"]),
        ("inn.txt", ["may/inn.txt"]), ("may", ["may/inn.txt"]),
        ("scans/x.txt", ["scans/x.txt"]), ("taxi.txt; inn.txt", ["Taxi.txt", "may/inn.txt"]),
        ("taxi.txt inn.txt", ["Taxi.txt", "may/inn.txt"]),
        ("café, bar.txt", ["cafe\u0301, bar.txt"]),
        ("gone.txt", []), ("gone", []), ("missing.txt", []), ("taxi.pdf", []), ("receipts.csv", []),
        *((cell, ["r001.txt"]) for cell in ("", "Yes", "no", "✓", "1", "n/a", "-", "missing")),
        ("see attached", ["r001.txt"]),
        ("https://example.org/taxi.txt", ["r001.txt"]),
    ],
)  # fmt: skip
def test_what_a_cell_finds(load, cell, found):
    files = ["Taxi.txt", "may/inn.txt", "in/scans/x.txt", "r001.txt", "cafe\u0301, bar.txt"]
    packet = one_claim(load, cell, files)
    assert short(packet.claims[0].files) == found


def test_files_named_after_the_id(load):
    own = [
        "R001 hotel.txt",
        "R001/page.txt",
        "may/r-001.txt",
        "r001.txt",
        "r001_2.txt",
        "r001b.txt",
        "receipt_R001.txt",
    ]
    others = ["R0010.txt", "r0011_2.txt", "xr001.txt", "r002.txt"]
    assert sorted(short(one_claim(load, "", own + others).claims[0].files)) == own


def test_a_file_goes_to_the_longest_id_and_stays_with_a_claim_that_names_it(load):
    files = [
        f"receipt_texts/{name}.txt"
        for name in ("r1", "r1-2", "r1-2 back", "r1_taxi", "12", "12-03-2026", "007")
    ]
    claims = load("Id,Amount,File\nR1,5,\nR1-2,5,\nR9,5,r1_taxi\n12,5,\n7,5,\n", files).claims
    assert [short(claim.files) for claim in claims] == [
        ["r1.txt"],
        ["r1-2.txt", "r1-2 back.txt"],
        ["r1_taxi.txt"],
        ["12.txt"],
        ["007.txt"],
    ]


def test_ones_and_zeros_are_answers_unless_the_column_numbers_its_files(load):
    files = ["receipt_texts/1.txt", "receipt_texts/2.txt", "receipt_texts/a.txt"]
    assert short(load("Id,Amount,Receipt file\nA,5,1\nB,5,0\n", files).claims[0].files) == ["a.txt"]
    assert short(load("Id,Amount,Receipt file\nA,5,1\nB,5,2\n", files).claims[0].files) == ["1.txt"]


def test_a_file_of_another_type_is_only_pointed_out(load):
    packet = one_claim(load, "taxi.pdf", ["taxi.txt"])
    assert not packet.claims[0].files
    assert '"taxi.pdf" is not there, though in/receipt_texts/taxi.txt is' in packet.warnings[0]


def test_a_file_named_after_a_row_number_is_only_offered(load):
    claims = load(
        "Amount,File\n5,taxi.pdf\n6,\n", ["receipt_texts/taxi.txt", "receipt_texts/r002.txt"]
    ).claims
    assert [(claim.files, short(claim.offered_files)) for claim in claims] == [
        ((), []),
        ((), ["r002.txt"]),
    ]


def test_a_name_in_two_folders_is_not_guessed(load):
    packet = one_claim(load, "taxi.txt", ["may/taxi.txt", "june/taxi.txt"])
    assert not packet.claims[0].files
    assert "several folders" in packet.warnings[0]


@pytest.mark.parametrize(
    "cell", ["../outside.txt", "receipt_texts/../../outside.txt", "{}/outside.txt", "link.txt"]
)
def test_nothing_outside_in_is_opened(load, tmp_path, cell):
    (tmp_path / "outside.txt").write_text("Total 5.00")
    (tmp_path / "in/receipt_texts").mkdir(parents=True)
    if cell == "link.txt":
        link(tmp_path / "in/receipt_texts/link.txt", tmp_path / "outside.txt")
    packet = one_claim(load, cell.format(tmp_path), [])
    assert (packet.claims[0].files, dict(packet.attachments)) == ((), {})
    assert "leads outside in/" in packet.warnings[0]


def test_a_junction_that_leads_outside_in_is_not_entered(load, tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/a.txt").write_text("Total 5.00")
    (tmp_path / "in").mkdir()
    junction(tmp_path / "in/scans", tmp_path / "outside")
    packet = one_claim(load, "scans/a.txt", [])
    assert (packet.claims[0].files, dict(packet.attachments)) == ((), {})
    assert any("leads outside in/" in each for each in packet.warnings)


@needs_posix
def test_links_and_absolute_paths_inside_in_work_and_loops_end(load, tmp_path):
    folder = tmp_path / "in/receipt_texts"
    folder.mkdir(parents=True)
    for name, target in {"link.txt": "a.txt", "up": "..", "self": "self", "broken": "gone"}.items():
        (folder / name).symlink_to(target)
    os.mkfifo(folder / "pipe.txt")
    packet = one_claim(load, f"{folder}/link.txt", ["a.txt", ".DS_Store", "Thumbs.db", "~$a.docx"])
    assert short(packet.claims[0].files) == ["link.txt"]
    assert short(packet.attachments) == ["a.txt", "link.txt"]


def test_a_missing_workspace_says_what_is_expected(tmp_path):
    for place in (tmp_path / "nowhere", tmp_path):
        with pytest.raises(InputError, match=r"the claims, the policy.*expense-review demo"):
            load_packet(place)
    (tmp_path / "in").mkdir()
    (tmp_path / "in/march.csv").write_text("Name,Amount\nAda,5\n")
    with pytest.raises(InputError, match=r"march\.csv, rename it"):
        load_packet(tmp_path)
    (tmp_path / "in/march.csv").rename(tmp_path / "in/Receipts.CSV")
    packet = load_packet(tmp_path)
    assert len(packet.claims) == 1
    assert packet.warnings == ("There are no receipts. Put them beside the claims, in any subfolders.",)


def test_hashes_and_the_stamp_follow_the_inputs(load, tmp_path):
    text = "Name,Amount\nAda,5\n"
    packet = load(text, {"rates.csv": "", "receipt_texts/a.txt": "x"})
    assert packet.hashes == {
        "receipts.csv": hashlib.sha256(text.encode()).hexdigest(),
        "rates.csv": hashlib.sha256(b"").hexdigest(),
    }
    before = input_stamp(tmp_path)
    (tmp_path / "in/.~lock.receipts.csv#").write_text("open")
    assert input_stamp(tmp_path) == before
    (tmp_path / "in/receipt_texts/a.txt").write_text("xy")
    assert input_stamp(tmp_path) != before


def test_many_claims_share_one_file_list_and_loading_can_be_cancelled(load, tmp_path):
    claims = load("Id,Name,Amount\n" + "R1,Ada,5.00\n" * 20_000, ["receipt_texts/r1.txt"]).claims
    assert len(claims) == 20_000
    assert all(
        getattr(claims[0], field) is getattr(claims[-1], field) for field in ("files", "employee", "amount")
    )

    def cancel(stage, done, total):
        raise Cancelled(stage)

    with pytest.raises(Cancelled, match="Reading claims"):
        load_packet(tmp_path, progress=cancel)

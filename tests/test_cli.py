import json
import os
import subprocess
import sys

import pytest

from tests.packets import claim, five_flagged, rows_of, slip, write_packet
from tui.cli import main


@pytest.fixture
def run(monkeypatch, capsys):
    def run(*args):
        monkeypatch.setattr(sys, "argv", ["expense-review", *map(str, args)])
        with pytest.raises(SystemExit) as ended:
            main()
        return (ended.value.code, *capsys.readouterr())

    return run


def test_help_lists_the_commands_and_version_prints(run):
    status, out, _ = run("--help")
    assert (
        status,
        [name for name in ("audit", "policy", "receipt", "demo", "close") if name not in out],
    ) == (0, [])
    assert run("--version")[1].startswith("expense-review 0.")


def test_audit_prints_the_contracts_json(run, tmp_path, monkeypatch):
    monkeypatch.setenv("WORKSPACE", str(five_flagged(tmp_path)))
    status, out, _ = run("audit", "--json")
    audit = json.loads(out)
    assert (status, audit["currency"], audit["total_claimed"], audit["total_allowed"]) == (
        0,
        "USD",
        "730.00",
        "531.00",
    )
    assert audit["claims"][1] == {
        "receipt_id": "R2",
        "employee": "Ada Lind",
        "date": "2026-03-02",
        "amount": "460.00",
        "allowed_amount": "400.00",
        "action": "reduce",
        "decided": False,
        "findings": [
            {
                "code": "over_cap",
                "message": "hotel cap exceeded: the limit is 200.00 a night, so 400.00 for 2 nights "
                "(from the description)",
                "policy_line": 3,
            }
        ],
        "hints": [],
        "files": ["receipt_texts/R2.txt"],
        "questions": [],
    }


def test_audit_prints_a_summary_for_people(run, tmp_path):
    _, out, _ = run("--reviewer", "kim", "audit", five_flagged(tmp_path), "--also", "workbook, log")
    for said in (
        "6 claims: 5 flagged",
        "allowed 531.00 USD",
        "duplicate of R1",
        "review.xlsx",
        "decision_log.csv",
    ):
        assert said in out


def test_policy_and_receipt_print_both_ways(run, tmp_path):
    policy = five_flagged(tmp_path) / "in/policy.md"
    first = json.loads(run("policy", policy, "--json")[1])["rules"][0]
    assert [first[key] for key in ("kind", "value", "subject", "per", "line")] == [
        "cap",
        "200.00",
        "hotel",
        "night",
        3,
    ]
    assert "Hotel: at most 200.00 per night" in run("policy", policy)[1]
    (file := tmp_path / "slip.txt").write_text(slip("1,065.00"))
    (read,) = json.loads(run("receipt", file, "--json")[1])
    assert [read[key] for key in ("total", "date", "merchant", "problem")] == [
        "1065.00",
        "2026-03-02",
        "Corner Shop",
        None,
    ]
    assert "1065.00" in run("receipt", file)[1]


def test_bad_input_names_the_line_and_leaves_earlier_outputs(run, tmp_path):
    run("audit", five_flagged(tmp_path))
    before = (tmp_path / "out/missing_docs.md").read_bytes()
    with (tmp_path / "in/receipts.csv").open("a") as stream:
        stream.write("R7,Ada,2026-03-02,x,y,1.00,a,b,c,d\n")
    status, out, err = run("audit", tmp_path, "--json")
    assert (status, out, "receipts.csv, line 8" in err, "Traceback" in err) == (2, "", True, False)
    assert (tmp_path / "out/missing_docs.md").read_bytes() == before


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (["nowhere"], "does not exist"),
        (["."], "needs a terminal"),
        (["audit", "--also", "pdf"], "no export called"),
        (["audit", "--also", "payments"], "--accept-recommendations"),
        (["audit", "--column", "price"], "ROLE=HEADER"),
        (["audit", "--rules", "gone.toml"], "gone.toml"),
        (["receipt", "gone.txt"], "gone.txt"),
        (["close"], "undecided"),
        (["reopen", "--reason", "x"], "not closed"),
        (["demo", "."], "already holds other files"),
    ],
)
def test_what_cannot_be_done_exits_2(run, tmp_path, monkeypatch, args, said):
    monkeypatch.chdir(five_flagged(tmp_path))
    status, _, err = run(*args)
    assert (status, said in err) == (2, True), err


def test_the_demo_shows_the_main_findings_and_resumes(run, tmp_path):
    assert run("demo", tmp_path / "demo")[0] == 0
    claims = json.loads(run("audit", tmp_path / "demo", "--json")[1])["claims"]
    assert {
        each["receipt_id"]: (each["findings"][-1]["code"], each["allowed_amount"])
        for each in claims
        if each["findings"]
    } == {
        "R002": ("over_cap", "500.00"),
        "R003": ("prohibited", "117.90"),
        "R005": ("duplicate", "0.00"),
        "R008": ("mileage_over_rate", "60.20"),
        "R009": ("amount_mismatch", "69.00"),
        "R010": ("tip_over_limit", "51.84"),
        "R011": ("approval_missing", "0.00"),
        "R014": ("late", "0.00"),
        "R015": ("invalid_attachment", "0.00"),
        "R018": ("missing_attachment", "0.00"),
    }
    assert [each["receipt_id"] for each in claims if each["questions"]] == ["R016", "R017"]
    (tmp_path / "demo/in/policy.md").write_text("My own words.")
    assert run("demo", tmp_path / "demo")[0] == 0
    assert (tmp_path / "demo/in/policy.md").read_text() == "My own words."


def test_pay_shows_records_finds_and_voids_a_run(run, tmp_path):
    march = five_flagged(tmp_path / "march")
    assert "A run would pay 531.00 USD" in run("pay", march, "--dry-run")[1]
    paid = json.loads(run("pay", march, "--json", "--accept-recommendations", "--account", "hotel=6200")[1])
    assert (paid["run"], paid["total"], [each["amount"] for each in paid["payees"]]) == (
        1,
        "531.00",
        ["462.00", "69.00"],
    )
    assert "6200" in (march / "out/payments/run-1/journal.csv").read_text(encoding="utf-8")
    assert 'policy.md:3 "Hotel: at most $200 per night."' in run("history", "--claim", "R2")[1]
    assert run("pay", march, "--void", "1")[0] == 2
    assert (
        json.loads(run("pay", march, "--void", "1", "--reason", "bounced", "--json")[1])["voided"]["run"] == 1
    )
    (found,) = json.loads(run("history", "--person", "Reyes, Bo", "--json")[1])["claims"]
    assert (found["receipt_id"], found["due"], found["void"]) == ("R5", "69.00", True)


def test_pay_asks_once_for_a_categorys_account_and_only_in_a_terminal(run, tmp_path, monkeypatch):
    asked = []
    monkeypatch.setattr("click.prompt", lambda question, default: asked.append(question) or "6100")
    for name in ("march", "april", "may"):
        assert run("pay", write_packet(tmp_path / name, [claim(name, "30.00")]))[0] == 0
        monkeypatch.setattr("tui.commands.payments.has_terminal", lambda: True)
    journals = [rows_of(file)[0]["Account Name"] for file in sorted(tmp_path.glob("*/out/*/*/journal.csv"))]
    assert (asked, journals) == (["supplies"], ["6100", "supplies", "6100"])


def test_close_history_and_reopen(run, tmp_path):
    march, team = five_flagged(tmp_path / "march"), ("--history", tmp_path / "team.db")
    assert "531.00 USD paid and 64.00 held" in run("close", march, "--accept-recommendations", *team)[1]
    history = json.loads(run("history", "--json", *team)[1])
    assert [(each["name"], each["total_allowed"]) for each in history["packets"]] == [("march", "531.00")]
    assert [(each["receipt_id"], each["held"], each["age_days"]) for each in history["holds"]] == [
        ("R4", "64.00", 0)
    ]
    assert run("reopen", march, "--reason", "late claim", *team)[0] == 0
    assert "reopened" in run("history", *team)[1]


def test_reopen_takes_the_payments_as_made_until_it_is_told_otherwise(run, tmp_path):
    def amounts():
        run("audit", tmp_path, "--also", "payments")
        return [row["amount"] for row in rows_of(tmp_path / "out/payments.csv")]

    assert run("--accept-recommendations", "close", five_flagged(tmp_path))[0] == 0
    assert "--unpaid" in run("reopen", tmp_path, "--reason", "the bank run failed")[1]
    assert amounts() == []
    assert run("reopen", tmp_path, "--unpaid")[0] == 0
    assert amounts() == ["462.00", "69.00"]


def test_a_plain_export_warns_of_payments_that_it_leaves_out_of_date(run, tmp_path):
    run("audit", five_flagged(tmp_path), "--also", "payments", "--accept-recommendations")
    assert json.loads(run("audit", tmp_path, "--json")[1])["warnings"] == []
    (tmp_path / "in/receipt_texts/R1.txt").write_text(slip("25.00", shop="Shop R1"))
    (warning,) = json.loads(run("audit", tmp_path, "--json")[1])["warnings"]
    assert "since the export of payments.csv." in warning


def process(*args, **options):
    command = [sys.executable, "-c", "from tui.cli import main; main()", *map(str, args)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)


def test_arguments_are_taken_as_typed(tmp_path):
    five_flagged(tmp_path / "March 2")
    write_packet(tmp_path / "March [2]", [claim("R1", "7.00")])
    out, _ = process("audit", tmp_path / "March [2]", "--json").communicate()
    assert json.loads(out)["total_claimed"] == "7.00"


def test_a_reason_is_recorded_as_typed(run, tmp_path):
    run("pay", write_packet(tmp_path, [claim("R1", "7.00")]))
    process("pay", tmp_path, "--void", "1", "--reason", "~ %PATH% $PATH *").communicate()
    assert "~ %PATH% $PATH *" in run("history", "--json")[1]


def test_redirected_text_keeps_its_letters(tmp_path):
    write_packet(tmp_path, [claim("R1", "7.00", None, employee="Łucja Żak")])
    out, _ = process("audit", tmp_path, env={**os.environ, "PYTHONIOENCODING": "cp1252"}).communicate()
    assert "Łucja Żak" in out.decode("utf-8")


@pytest.mark.parametrize("flags", [["--json"], []])
def test_a_closed_pipe_ends_the_command_quietly(tmp_path, flags):
    with process("audit", five_flagged(tmp_path), *flags) as running:
        running.stdout.close()
        assert running.stderr.read() == b""
    assert running.returncode == 1


def test_a_question_is_listed_and_answered(run, tmp_path):
    write_packet(tmp_path, [claim("R1", "100.00", slip("100.00 EUR", shop="Shop R1"), currency="EUR")])
    audit = json.loads(run("audit", tmp_path, "--json")[1])
    (question,) = audit["questions"]
    assert audit["claims"][0]["questions"] == [question["id"]] and question["about"] == "fact"
    assert question["id"] in run("audit", tmp_path)[1]
    assert run("answer", tmp_path, "nothing", "1.2")[0] == 2
    status, out, _ = run("answer", tmp_path, question["id"], "1.2")
    assert status == 0 and "was 0.00, and is 120.00. 0 questions are open." in out


def test_the_current_folder_is_no_packet_unless_it_is_named(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, _, error = run("audit")
    assert status == 2 and "has no in/ folder" in error and run("history")[0] == 0

"""The figures mean something only while the generated packets are what they claim to be."""

from collections import Counter
from statistics import mean

from tests.benchmarks.generator import generate, kept_packet
from tests.packets import rows_of, session_of


def test_an_ordinary_packet_has_the_main_findings_and_mostly_clean_claims(tmp_path):
    session = session_of(generate(tmp_path, 1000))
    codes = Counter(finding.code for verdict in session.audit.verdicts for finding in verdict.findings)
    assert 150 <= session.audit.totals.flagged <= 250
    assert {code for code, times in codes.items() if times >= 5} >= {
        *("over_cap", "prohibited", "amount_mismatch", "missing_attachment", "invalid_attachment"),
        *("duplicate", "tip_over_limit", "late", "approval_missing"),
    }
    assert len({claim.employee for claim in session.packet.claims}) == 50
    assert 14 <= mean(file.text.count("\n") for file in session.packet.attachments.values()) <= 17


def test_crowds_share_what_they_should(tmp_path):
    alike = rows_of(generate(tmp_path / "alike", 50, "alike") / "in" / "receipts.csv")
    assert len({(row["Employee"], row["Date"], row["Merchant"], row["Amount"]) for row in alike}) == 1
    one_file = rows_of(generate(tmp_path / "one", 50, "one-file") / "in" / "receipts.csv")
    assert {row["Attachment"] for row in one_file} == {"r0000001.txt"}


def test_a_kept_packet_is_reused_and_equals_a_new_one(tmp_path):
    claims = kept_packet(tmp_path, 50) / "in" / "receipts.csv"
    written = claims.stat().st_mtime_ns
    kept_packet(tmp_path, 50)
    assert claims.stat().st_mtime_ns == written
    assert claims.read_bytes() == (generate(tmp_path / "new", 50) / "in" / "receipts.csv").read_bytes()

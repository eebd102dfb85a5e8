"""Two people on one workspace."""

from tests.faults.running import assert_explained, reviewer, run
from tests.packets import five_flagged, rows_of, session_of


def test_the_second_is_told_who_and_may_look_but_decides_only_once_the_first_has_gone(tmp_path):
    workspace = five_flagged(tmp_path)
    with reviewer(workspace, "--reviewer", "Kim Sato") as first:
        first.send("\r")
        first.wait_for("1 of 5 decided")
        with reviewer(workspace, "--reviewer", "Lou Marsh") as second:
            assert "1 of 5 decided" in second.wait_for("Look only: Kim Sato")
            second.send("j")
            second.wait_for("R4 · Bo Reyes")
            for key in "\raedrnuC":
                second.send("\x1bk")
                second.wait_for("R3 · Ada Lind")
                second.send(f"j{key}")
                second.wait_for("you can look but not decide")
            second.send("\r")  # dismisses the last refusal
            assert len(session_of(workspace).log.steps) == 1

            first.send("\r")
            first.wait_for("2 of 5 decided")
            first.kill()
            second.send("\r")  # on a view that lacks the first one's last decision
            second.wait_for("changed since it was opened")
            second.send("R")
            second.wait_for("2 of 5 decided")
            second.send("\r")
            assert "Look only" not in second.wait_for("3 of 5 decided")
    assert [step.reviewer for step in session_of(workspace).log.steps] == [
        "Kim Sato",
        "Kim Sato",
        "Lou Marsh",
    ]


def test_audit_works_beside_an_open_screen_and_close_does_not(tmp_path):
    workspace = five_flagged(tmp_path)
    with reviewer(workspace, "--reviewer", "Kim Sato") as terminal:
        terminal.send("\r")
        terminal.wait_for("1 of 5 decided")
        assert_explained(run("close", workspace, "--accept-recommendations"), 2, "Kim Sato")
        assert run("audit", workspace).returncode == 0
    assert (
        rows_of(workspace / "out" / "reimbursement_audit.csv")[0]["recommended_action"] == "Reduce to 400.00"
    )
    assert not session_of(workspace).is_closed

"""Reading many files, in this process and in workers."""

import multiprocessing
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from auditcore.errors import Cancelled
from auditcore.model.receipts import Problem, Receipt
from auditcore.receipts import batch, read_attachments
from auditcore.receipts.files import read_many


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.setattr(batch, "_FEWEST_FOR_WORKERS", 1)
    paths = {f"{number}.txt": tmp_path / f"{number}.txt" for number in range(600, 0, -1)}
    for name, path in paths.items():
        path.write_text(f"Total {name[:-4]}.00")
    return {name: str(path) for name, path in paths.items()}


def read_on_two_cores(files, **options):
    with batch.reading_ahead(files, 2) as ahead:
        read = batch.Attachments(files, ahead=ahead, **options)
        read.finish()
        return read


def test_workers_read_what_one_process_reads(files, monkeypatch):
    alone = read_attachments(files)
    monkeypatch.setattr(batch, "read_attachment", None)  # nothing may be left over
    assert list(read_on_two_cores(files).items()) == list(alone.items())


def test_the_caller_reads_what_no_worker_has_begun(files, monkeypatch):
    monkeypatch.setattr(batch, "_CHUNK", 10)
    alone, here = read_attachments(files), []
    monkeypatch.setattr(batch, "read_many", lambda pairs: here.extend(pairs) or read_many(pairs))
    assert dict(read_on_two_cores(files)) == dict(alone)
    assert 0 < len(here) < len(files)


def test_what_a_dead_worker_left_is_read_in_process(files):
    with batch.reading_ahead(files, 2) as ahead:
        for worker in multiprocessing.active_children():
            worker.kill()
        read = batch.Attachments(files, ahead=ahead)
        read.finish()
    assert [attachment.receipt.total.amount for attachment in read.values()] == list(range(600, 0, -1))


def test_cancelling_stops_the_workers(files):
    def cancel(stage, done, total):
        assert multiprocessing.active_children()
        raise Cancelled

    with pytest.raises(Cancelled):
        read_on_two_cores(files, progress=cancel)
    assert not multiprocessing.active_children()


def run(script, folder):
    """Workers share the script's output, so this returns only once they too have ended."""
    (folder / "program").mkdir()
    (folder / "program" / "main.py").write_text(textwrap.dedent(script), encoding="utf-8")
    environment = {**os.environ, "PYTHONPATH": str(Path(batch.__file__).parents[2])}
    command = [sys.executable, str(folder / "program" / "main.py")]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=50)


def test_workers_start_under_the_screen_and_import_nothing_from_the_current_folder(tmp_path):
    (tmp_path / "multiprocessing.py").write_text("raise SystemExit", encoding="utf-8")
    script = """
        from auditcore.cores import in_processes

        if __name__ == "__main__":
            from textual.app import App

            class Screen(App):
                def on_mount(self):
                    with in_processes(abs, [-1, -2], 2) as futures:
                        self.exit([future.result() for future in futures])

            print(Screen().run(headless=True))
    """
    assert run(script, tmp_path).stdout.strip() == "[1, 2]"


def test_a_busy_worker_ends_with_its_killed_parent(tmp_path):
    script = """
        import os, time
        from auditcore.cores import in_processes

        if __name__ == "__main__":
            with in_processes(time.sleep, [0, 600, 600], 2) as futures:
                print(futures[0].result(), flush=True)
                os.kill(os.getpid(), 9)
    """
    assert run(script, tmp_path).stdout.strip() == "None"


def test_a_program_without_a_main_guard_runs_once(tmp_path):
    script = """
        from pathlib import Path
        from auditcore import Review
        from auditcore.receipts import batch
        from auditcore.sample import set_up_demo

        batch._FEWEST_FOR_WORKERS = 1
        print("started", flush=True)
        set_up_demo(Path("demo"))
        Review("demo")
    """
    ended = run(script, tmp_path)
    assert (ended.stdout.split(), ended.stderr) == (["started"], "")


def test_a_file_can_be_used_while_later_ones_are_still_being_read(files):
    first, *later = (batch.read_attachment(path, name) for name, path in files.items())
    arriving = iter([[], [first], later])
    read = batch.Attachments(files, ahead=arriving)
    assert (list(read), "1.txt" in read, "0.txt" in read) == (list(files), True, False)
    assert read["600.txt"].receipt.total.amount == 600
    assert next(arriving) is later  # not waited for, and now lost, as when a worker dies
    assert read["1.txt"].receipt.total.amount == 1


def test_a_photo_that_a_worker_left_pending_is_read_before_it_is_used(files, monkeypatch):
    photo = batch.read_attachment(files["1.txt"], "1.txt")
    pending = photo._replace(receipt=Receipt(problem=Problem("pending", "waiting")))
    monkeypatch.setattr(batch, "read_attachment", lambda path, name, ocr=True: photo if ocr else pending)
    one = {"1.txt": files["1.txt"]}
    assert batch.Attachments(one, ahead=[[pending]])["1.txt"] is photo
    assert batch.Attachments(one, ahead=[[pending]], ocr=False)["1.txt"] is pending

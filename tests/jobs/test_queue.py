import os
import subprocess
import time

import pytest

from fsr_core.accounts import user_settings
from fsr_core.backbones.background import start
from fsr_core.errors import FsrError
from fsr_core.jobs import queue
from fsr_core.jobs.worker import WATCH_SECONDS
from fsr_core.settings import cache_folder, home
from tests.support.dashboard import ROOT, free_port, wait_until
from tests.support.team import POSTGRES, listed, marks, postgres, scripted_research, state, worker

MARKER = "marker-key-5f1c9e"


def start_worker(tmp_path, runs):
    return worker({**os.environ, "FSR_MAX_RUNS": str(runs), "PYTHONPATH": str(ROOT)}, tmp_path / "worker.log")


def test_some_run_at_once_the_rest_queue_and_no_key_is_recorded(held, only_queues, tmp_path):
    user_settings.save("local", "compatible", key=MARKER)
    first, second, third, fourth = entries = [scripted_research() for _ in range(4)]
    with start_worker(tmp_path, runs=2):
        for entry in [*entries, first, fourth]:
            queue.submit(entry)
        wait_until(lambda: len(held.model.requests) == 2)
        assert [state(entry) for entry in entries] == ["running", "running", "queued", "queued"]

        queue.stop(third)
        queue.stop(first)
        wait_until(lambda: state(fourth) == "running")
        held.release()
        wait_until(lambda: state(second) == state(fourth) == "done")

    assert marks(first) == ["queued", "started", "stopped"]
    assert marks(second) == marks(fourth) == ["queued", "started", "done"]
    assert marks(third) == ["queued", "stopped"]
    assert held.model.requests[0].headers["authorization"] == f"Bearer {MARKER}"
    written = [path for top in (home(), cache_folder(), tmp_path) for path in top.rglob("*") if path.is_file()]
    assert home() / "queue.sqlite" in written
    assert [path.parent.name for path in written if MARKER.encode() in path.read_bytes()] == ["accounts"]
    assert job_arguments()[0][:2] == (first.id, "research")
    assert MARKER not in str(job_arguments())


def job_arguments():
    """Decoded, since the queue stores them in base64."""
    from dbos import DBOS

    # After a browser test, Playwright keeps an event loop on this thread, from which DBOS takes no blocking call.
    jobs = start(DBOS.list_workflows).result()
    return [(*job.input["args"], job.input["kwargs"], job.output, job.error) for job in jobs]


@pytest.mark.skipif(not POSTGRES, reason="PostgreSQL is not installed")
def test_when_a_worker_dies_another_finishes_its_run(held, monkeypatch, tmp_path):
    with postgres() as url:
        monkeypatch.setenv("FSR_DATABASE_URL", url)
        first, second = scripted_research(), scripted_research()
        try:
            with start_worker(tmp_path, runs=1) as doomed:
                queue.submit(first)
                queue.submit(second)
                wait_until(lambda: state(first) == "running")
                with start_worker(tmp_path, runs=1):
                    wait_until(lambda: len(held.model.requests) == 2)
                    time.sleep(1.5 * WATCH_SECONDS)
                    assert marks(first) == marks(second) == ["queued", "started"]

                    doomed.kill()
                    doomed.wait()
                    held.release()
                    wait_until(lambda: state(first) == state(second) == "done")
        finally:
            queue.shutdown()
        dump = subprocess.run([POSTGRES / "pg_dump", url], capture_output=True, text=True, check=True).stdout

    assert marks(first) == ["queued", "started", "started", "done"]
    assert marks(second) == ["queued", "started", "done"]
    assert "522 million" in (first.folder / "report.md").read_text(encoding="utf-8")
    assert first.id in dump
    assert not (home() / "queue.sqlite").exists()


@pytest.mark.parametrize("url", ["postgresql://fsr:hunter2@127.0.0.1:{port}/fsr", "fsr:hunter2"])
def test_a_database_that_does_not_open_is_named_without_its_password(only_queues, monkeypatch, capfd, url):
    monkeypatch.setenv("FSR_DATABASE_URL", url.format(port=free_port()))
    entry = listed()
    with pytest.raises(FsrError, match="Check FSR_DATABASE_URL") as raised:
        queue.submit(entry)
    assert "hunter2" not in f"{raised.value} {capfd.readouterr()}"
    assert marks(entry) == []

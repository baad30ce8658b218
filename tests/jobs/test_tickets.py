import pytest

from fsr_core.accounts import user_settings
from fsr_core.jobs import tickets
from fsr_core.research.runs.status import status
from fsr_core.settings import Settings
from fsr_core.workspace import catalog
from fsr_core.workspace.records import RunMark
from fsr_core.workspace.workspace import Workspace
from tests.support.team import listed, marks, scripted_research


@pytest.fixture
def entry(tmp_path):
    document = tmp_path / "tea.txt"
    document.write_text("Kenya exported 522 million kilograms of tea in 2023, more than in any year before.", "utf-8")
    return listed("Tea exports of Kenya", settings=Settings(web=False, pauses=("outline",)), documents=[document])


def test_a_job_that_is_delivered_twice_does_not_run_past_its_pause(entry):
    ticket = tickets.issue(Workspace(entry.folder))
    assert tickets.issue(Workspace(entry.folder)) == ticket
    tickets.redeem(entry.id, "research", ticket)
    tickets.redeem(entry.id, "research", ticket)
    assert marks(entry) == ["queued", "started", "paused"]


def test_a_running_research_is_not_queued_again_and_its_stop_holds(entry):
    workspace = Workspace(entry.folder)
    with workspace.running():
        workspace.runs.add(RunMark(state="started"))
        tickets.withdraw(workspace)
        assert tickets.issue(workspace) is None
    assert marks(entry) == ["started"]
    assert workspace.stop_flag.exists()


def test_a_stopped_place_in_the_queue_is_void_and_a_new_one_runs(entry):
    workspace = Workspace(entry.folder)
    first = tickets.issue(workspace)
    tickets.withdraw(workspace)
    second = tickets.issue(workspace)
    tickets.redeem(entry.id, "research", first)
    assert marks(entry) == ["queued", "stopped", "queued"]
    tickets.redeem(entry.id, "research", second)
    assert marks(entry)[3:] == ["started", "paused"]


def test_a_stop_that_a_crash_overtook_is_honoured_on_recovery(entry):
    workspace = Workspace(entry.folder)
    ticket = tickets.issue(workspace)
    workspace.runs.add(RunMark(state="started"))
    workspace.stop_flag.touch()
    tickets.redeem(entry.id, "research", ticket)
    assert marks(entry) == ["queued", "started", "stopped"]


def test_a_research_that_was_deleted_while_queued_is_skipped(entry):
    ticket = tickets.issue(Workspace(entry.folder))
    catalog.remove(entry)
    tickets.redeem(entry.id, "research", ticket)
    assert marks(entry) == ["queued"]


def test_the_highest_cap_holds_for_a_cap_that_was_raised_in_the_queue(entry, monkeypatch):
    monkeypatch.setenv("FSR_MAX_COST", "2")
    workspace = Workspace(entry.folder)
    ticket = tickets.issue(workspace)
    workspace.change(max_cost=500, max_tokens=10**9)
    tickets.redeem(entry.id, "research", ticket)
    settings = Workspace(workspace.root).settings
    assert (settings.max_cost, settings.max_tokens) == (2, 600_000)
    assert "lowered to $2.00" in workspace.files.read("log.md").text


def test_a_run_whose_credentials_cannot_be_used_fails_and_says_why():
    entry = scripted_research(owner="ann@example.org", base_url="http://127.0.0.1:9/v1")
    tickets.redeem(entry.id, "research", tickets.issue(Workspace(entry.folder)))
    now = status(Workspace(entry.folder))
    assert now.state == "failed"
    assert "FSR_ALLOW_HOSTS" in now.message


def test_a_run_uses_its_owners_key(held):
    held.release()
    user_settings.save("ann@example.org", "compatible", key="key-of-ann")
    entry = scripted_research(owner="ann@example.org")
    for job in ("research", "refresh"):
        tickets.redeem(entry.id, job, tickets.issue(Workspace(entry.folder)))
    assert marks(entry) == ["queued", "started", "done"] * 2
    assert {request.headers["authorization"] for request in held.model.requests} == {"Bearer key-of-ann"}

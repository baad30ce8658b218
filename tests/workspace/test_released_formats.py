"""Workspaces that a release wrote. Never change or remake these files: every later release must open them whole."""

import zipfile
from pathlib import Path

import pytest

from fsr_core.citations.gate import Gate
from fsr_core.citations.markers import cited_ids
from fsr_core.export.formats import export
from fsr_core.report.assembly import with_passage_ids
from fsr_core.research import ask
from fsr_core.research.checking import audit
from fsr_core.research.runs import status
from fsr_core.research.updates.out_of_date.outstanding import READY, outstanding
from fsr_core.research.updates.redrafts import redline
from fsr_core.research.updates.sources import striking
from fsr_core.tables import store
from fsr_core.workspace.record_files import JOURNALS
from fsr_core.workspace.text_records import Answer
from fsr_core.workspace.workspace import FORMAT, Workspace
from tests.support.histories import killed_after
from tests.support.researches import assert_valid_report, due_in, report_of, sections_of, world
from tests.support.shipments import Restless, figures_in


def unpacked(format, folder):
    with zipfile.ZipFile(Path(__file__).with_name(f"format-{format}.zip")) as archive:
        archive.extractall(folder)
    return folder


def texts_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.md") if ".fsr" not in path.parts}


def test_format_1_opens_whole_and_can_be_carried_on(tmp_path):
    texts = texts_in(unpacked(1, tmp_path))
    workspace = Workspace(tmp_path)
    assert (workspace.manifest.format, texts_in(tmp_path)) == (FORMAT, texts)
    assert not outstanding(workspace).needs_a_run
    assert (workspace.manifest.title, status.status(workspace).state) == ("Tea and coffee", "done")
    assert [source.id for source in workspace.sources.all()] == ["S1", "S2", "S3", "S4", "S5"]
    assert (len(workspace.sources.struck()), len(workspace.sources.live()), workspace.sources.damaged()) == (1, 3, [])
    assert [todo.status for todo in workspace.todos.all()] == ["COMPLETE"] * 3
    assert [report.name for report in workspace.reports()] == ["", "brief"]
    assert [gap.subject for gap in workspace.open_gaps()] == ["anything on saffron"]
    assert [
        len(records)
        for records in (workspace.rounds.read(), workspace.known_conflicts(), *ask.threads(workspace).values())
    ] == [1, 1, 1]
    assert status.total(workspace.spending.read()).cost > 0
    assert {proposal.section for proposal in redline.pending(workspace)} == {"key-takeaways", "tea"}
    assert workspace.files.versions("sections/coffee.md")

    verdicts = Gate(workspace).check_file("sections/coffee.md")
    assert {verdict.state for verdict in verdicts} == {"reviewed", "accepted", "interpretation"}
    assert "My own view is gloomy." in [verdict.claim.text for verdict in verdicts if verdict.by_hand]
    assert [doubt.claim.text[:12] for doubt in audit.doubts(workspace) if doubt.withheld] == ["A bag cost $"]
    for journal in (
        workspace.runs,
        workspace.events,
        workspace.spending,
        workspace.queries,
        Gate(workspace).judgements,
    ):
        assert len(journal.read()) == len(journal.path.read_text(encoding="utf-8").splitlines()) > 0

    sections, cited = sections_of(workspace), cited_ids(with_passage_ids(report_of(workspace)))
    with world() as the:
        assert the.run(workspace).state == "done"
    assert the.model.requests == the.site.requests == []
    assert (sections_of(workspace), cited_ids(with_passage_ids(report_of(workspace)))) == (sections, cited)
    assert_valid_report(workspace)
    assert export(workspace, "pdf").startswith(b"%PDF")


def test_a_migrated_report_goes_out_of_date_like_any_other_and_its_redline_can_be_accepted(tmp_path):
    workspace = Workspace(unpacked(1, tmp_path))
    redline.accept_all(workspace)
    assert outstanding(workspace).line() == READY
    workspace.files.update("knowledge_base/coffee/coffee.md", lambda text: f"{text}\nI doubt this.\n")
    assert due_in(workspace) == due_in(workspace, "brief") == ["coffee"]


def test_a_line_that_a_crash_tore_in_format_1_is_set_aside_and_named(tmp_path):
    usage = unpacked(1, tmp_path) / ".fsr/usage.jsonl"
    first, *rest = usage.read_bytes().splitlines(keepends=True)
    usage.write_bytes(b"".join([first, first[:40] + b"\n", *rest]))
    workspace = Workspace(tmp_path)
    assert len(workspace.spending.read()) == 1 + len(rest)
    assert "usage.jsonl" in workspace.events.read()[-1].text
    assert usage.with_suffix(".torn").read_bytes() == first[:40]


@pytest.mark.parametrize("writes", range(0, 21, 4))
def test_a_migration_that_is_killed_is_finished_at_the_next_opening(tmp_path, writes):
    unpacked(1, tmp_path)
    with killed_after(writes):
        Workspace(tmp_path)
    left = outstanding(Workspace(tmp_path))
    assert (left.needs_a_run, left.redrafts) == (False, 4)


def test_format_2_opens_whole_and_can_be_carried_on(tmp_path):
    texts = texts_in(unpacked(2, tmp_path))
    workspace = Workspace(tmp_path)
    archive, left = workspace.sources, outstanding(workspace)
    assert (len(archive.all()), len(archive.live()), len(archive.struck()), archive.damaged()) == (8, 4, 2, [])
    assert (left.questions, left.sections, left.outdated_claims > 0) == (1, (), True)
    assert {(one.report, one.section) for one in redline.pending(workspace)} >= {("", "tea"), ("brief", "tea")}
    assert len(workspace.journal(Answer).read()) == 1 and store.table_names(workspace) == ["ports"]
    for kind in JOURNALS:
        journal = workspace.journal(kind)
        assert len(journal.read()) == (len(journal.path.read_bytes().splitlines()) if journal.path.exists() else 0)
    assert texts_in(tmp_path) == texts

    redline.accept_all(workspace)
    striking.unstrike(workspace, next(id for id in archive.struck() if not archive.state(id).purged))
    with world(Restless()) as the:
        assert the.run(workspace).state == "done"
    assert figures_in(report_of(workspace)) == {7110, 4220, 4330, 7440, 4550}
    assert "My own view is gloomy." in report_of(workspace)
    assert_valid_report(workspace)

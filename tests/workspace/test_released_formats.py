"""Workspaces that a release wrote. Never change or remake these files: every later release must open them whole."""

import zipfile
from pathlib import Path

from fsr_core.citations.gate import Gate
from fsr_core.citations.markers import cited_ids
from fsr_core.export.formats import export
from fsr_core.report.assembly import with_passage_ids
from fsr_core.research import ask
from fsr_core.research.checking import audit
from fsr_core.research.runs import status
from fsr_core.research.updates import redline
from fsr_core.workspace.workspace import Workspace
from tests.support.researches import assert_valid_report, report_of, sections_of, world


def test_format_1_opens_whole_and_can_be_carried_on(tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name("format-1.zip")) as archive:
        archive.extractall(tmp_path)
    workspace = Workspace(tmp_path)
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
    # A journal skips what it cannot read, so count the lines too.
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

import json

import pytest

from fsr_core.errors import FsrError
from fsr_core.research.updates.sources.describing import correct_profile
from fsr_core.workspace.passages import Document, Passage
from fsr_core.workspace.profiles.profile import Profile
from fsr_core.workspace.workspace import Workspace
from tests.support.model_server import Answer
from tests.support.researches import TEA_ONLY, report_of, world
from tests.support.scripted import Scripted


def test_a_correction_changes_the_references_and_neither_the_source_file_nor_a_verdict():
    with world(Scripted(TEA_ONLY)) as the:
        workspace = the.finished()
        source, calls = workspace.sources.get("S1"), len(the.model.requests)
        before = workspace.files.read(source.path).text
        correct_profile(workspace, "S1", title="Tea Board: Yearbook", published="2021")
        assert "Tea Board: Yearbook" in report_of(workspace).partition("References")[2]
        the.run(workspace)
    assert (workspace.files.read(source.path).text, len(the.model.requests)) == (before, calls)
    assert Workspace(workspace.root).sources.get("S1").published == "2021"


@pytest.fixture
def filed(tmp_path):
    workspace = Workspace.create(tmp_path / "w", "Trucks")
    workspace.sources.add(Document("Scan", "pdf", (Passage("Sales rose."),)), origin="a")
    return workspace


def test_a_made_title_follows_its_fields_and_only_the_analyst_overwrites_the_analyst(filed):
    correct_profile(filed, "S1", title="", subject="Acme", kind="annual report", period={"fiscal_year": 2022})
    correct_profile(filed, "S1", period={"fiscal_year": 2023})
    filed.sources.set_profile("S1", Profile(title="Other", by="model"))
    assert filed.sources.get("S1").title == "Acme: Annual report, FY2023"


@pytest.mark.parametrize("fields", [{"published": "2024-02-30"}, {"published": "May"}, {"period": {"quarter": 5}}])
def test_a_bad_value_is_refused(filed, fields):
    with pytest.raises(FsrError, match="Not saved"):
        correct_profile(filed, "S1", **fields)


def test_a_correction_holds_for_the_source_s_next_version(tmp_path):
    (file := tmp_path / "tea.txt").write_text("Tea exports rose 8% to 540,000 tonnes last year.")
    with world() as the:
        workspace = the.finished("extractive", topic="Tea exports", documents=[file], web=False)
        correct_profile(workspace, "S1", subject="Tea Board")
        file.write_text("Tea exports rose 9% to 545,000 tonnes last year.")
        the.run(workspace)
    assert [(source.id, source.profile.subject) for source in workspace.sources.live()] == [("S2", "Tea Board")]


@pytest.mark.parametrize("kind", ["novel", "annual report"])
def test_a_model_is_asked_once_about_unclear_documents_and_only_their_own_words_are_taken(tmp_path, kind):
    class Identifying(Scripted):
        def identify(self, conversation):
            honest = {"id": "S1", "subject": "Kericho Growers", "kind": "report", "year": 2023, "title": "Tea in 2023"}
            invented = {"id": "S2", "subject": "Unilever", "kind": kind, "year": 1999, "title": "Unilever's tea"}
            return Answer("\n".join(map(json.dumps, (honest, invented))))

    texts = {"a": "Kericho Growers on 2023", "b": "Jottings", "c": "Acme Inc. Annual Report 2023"}
    for name, title in texts.items():
        parts = "".join(f"## Part {n}\n\nTea exports rose {n}% at the {name} auction.\n\n" for n in range(3))
        (tmp_path / f"{name}.md").write_text(f"# {title}\n\n{parts}")
    with world(Identifying(TEA_ONLY)) as the:
        workspace = the.finished(documents=[tmp_path / f"{name}.md" for name in texts], web=False)
        the.run(workspace)
    [request] = the.requests("identify")
    assert "Acme" not in request.briefing
    profiles = [source.profile for source in workspace.sources.all()[:2]]
    assert [(one.title, one.subject, one.kind, one.year) for one in profiles] == [
        ("Tea in 2023", "Kericho Growers", "report", 2023),
        ("Jottings", "", "", None),
    ]

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from fsr_core.citations.gate import Gate
from fsr_core.errors import ConflictError, FsrError
from fsr_core.report.assembly import assemble
from fsr_core.report.composition import compose
from fsr_core.research.ask import ask
from fsr_core.research.checking import audit
from fsr_core.research.runs import status
from fsr_core.research.updates.sources import striking
from fsr_core.research.updates.sources.purging import purge
from fsr_core.workspace.workspace import Workspace
from tests.support.researches import assert_valid_report, due_in, report_of, sections_of, world
from tests.support.scripted import Scripted

TEA = "sections/tea.md"


@pytest.fixture
def the():
    with world() as the:
        yield the


@pytest.fixture
def workspace(the):
    return the.finished()


def passage(workspace, words):
    return workspace.index.passages(words, every_word=True)[0].evidence


def states(workspace):
    return {verdict.claim.text: verdict.state for part in compose(workspace).parts for verdict in part.verdicts}


@pytest.fixture
def doubt(workspace):
    """A sentence with a wrong figure, withheld from between two sound ones."""
    id = passage(workspace, "Pakistan").id
    text = f"Kenya shipped 522 million kilograms [{id}]. Pakistan took 71.4% [{id}]. That is a lot."
    Gate(workspace).admit(TEA, text, replaces=None)
    (doubt,) = audit.doubts(workspace)
    return doubt


def test_an_accepted_claim_returns_to_its_place_until_its_wording_changes(workspace, doubt):
    audit.accept(workspace, doubt)
    text = workspace.files.read(TEA)
    assert f"]. {doubt.claim.text} That is a lot." in text.text
    assert states(Workspace(workspace.root))[doubt.claim.text] == "accepted"
    assert "71.4%" in report_of(workspace) and not audit.audit(workspace).doubts
    audit.save_section(workspace, "", "tea", text.text.replace("took", "bought"), replaces=text.version)
    assert len(audit.audit(workspace).failures) == 1


def test_an_edited_claim_is_checked_again(workspace, doubt):
    (verdict,) = audit.edit(workspace, doubt, doubt.claim.text.replace("71.4", "17.4"))
    assert verdict.state == "failed"
    (verdict,) = audit.edit(workspace, audit.doubts(workspace)[0], doubt.claim.text.replace("71.4", "41.7"))
    assert verdict.state == "figures"
    assert "41.7%" in report_of(workspace) and audit.doubts(workspace) == []


def test_a_removed_claim_leaves_the_queue(workspace, doubt):
    audit.remove(workspace, doubt)
    assert audit.doubts(workspace) == [] and "71.4" not in report_of(workspace)


def test_a_claim_with_no_such_passage_cannot_be_accepted(workspace):
    Gate(workspace).admit(TEA, "It is so [S77.1].", replaces=None)
    with pytest.raises(FsrError, match="missing"):
        audit.accept(workspace, audit.doubts(workspace)[0])


def test_a_withheld_row_returns_to_its_table_and_a_computed_figure_shows_its_arithmetic(workspace):
    id = passage(workspace, "Pakistan").id
    rows = f"| Pakistan | 218 [{id} = 522 * 41.7 / 100] |\n| Egypt | 99 [{id}] |\n| All | 522 [{id}] |\n"
    table = f"| Buyer | Kilograms (millions) |\n|---|---|\n{rows}"
    gate = Gate(workspace)
    gate.admit(TEA, table, replaces=None)
    (working,) = (working for verdict in gate.check_file(TEA) for working in verdict.workings)
    assert round(working.result) == 218 and {cited for _, cited in working.inputs} == {id}
    audit.accept(workspace, audit.doubts(workspace)[0])
    assert workspace.files.read(TEA).text == table


def test_hand_edits_outlive_rewrites(the, workspace):
    text = workspace.files.read(TEA)
    deleted, *_ = (verdict.claim.text for verdict in Gate(workspace).check_file(TEA))
    audit.save_section(
        workspace, "", "tea", text.text.replace(deleted, "") + "My own view is gloomy.", replaces=text.version
    )
    for _ in range(2):
        workspace.report().reopen("tea", "Tighten it.")
        the.run(workspace)
        assert workspace.files.read(TEA).text.count("My own view is gloomy.") == 1
        assert deleted not in workspace.files.read(TEA).text
    assert [v.claim.text for v in Gate(workspace).check_file(TEA) if v.by_hand] == ["My own view is gloomy."]
    with pytest.raises(ConflictError):
        audit.save_section(workspace, "", "tea", "From a second tab.", replaces=text.version)


def test_an_edit_made_while_the_writer_works_is_not_overwritten():
    class Overtaken(Scripted):
        def write(self, conversation):
            if "Section: Tea" in conversation.briefing:
                workspace.files.save(TEA, "Mine.\n", replaces=None)
            return super().write(conversation)

    with world(Overtaken()) as the:
        the.run(workspace := the.create())
    assert workspace.files.read(TEA).text == "Mine.\n"
    assert "Pakistan" in workspace.files.read(workspace.files.versions(TEA)[0].path).text


def test_a_hand_edited_report_is_checked_and_then_kept_as_a_version(workspace):
    edited = report_of(workspace).replace("41.7%", "47.1%")
    (workspace.root / "report.md").write_text(edited, encoding="utf-8")
    assert ["47.1%" in verdict.claim.text for verdict in audit.audit(workspace).failures] == [True]
    assemble(workspace)
    kept = workspace.files.versions("report.md")[0].path
    assert workspace.files.read(kept).text == edited
    assert kept in status.progress(workspace).notices[-1]


def test_claims_on_a_tampered_source_lose_their_checked_state(workspace):
    source = passage(workspace, "Belgium").source
    path = workspace.root / source.path
    path.write_text(path.read_text(encoding="utf-8").replace("season", "year"), encoding="utf-8")
    found = audit.audit(workspace)
    assert found.damaged_sources == (source.path,)
    assert found.failures and all("hash" in verdict.reason for verdict in found.failures)


def test_a_struck_source_leaves_the_report_and_only_its_sections_are_rewritten(the, workspace):
    source, before, report = passage(workspace, "Smallholders").source, sections_of(workspace), report_of(workspace)
    assert [one.path for one in striking.resting_on(workspace, source.id)][:1] == ["knowledge_base/coffee/coffee.md"]
    striking.strike(workspace, source.id)
    assert "Smallholders" not in report_of(workspace)
    striking.unstrike(workspace, source.id)
    assert report_of(workspace) == report and due_in(workspace) == []

    striking.strike(workspace, source.id)
    asked = len(the.model.requests)
    the.run(workspace)
    assert the.model.requests[asked:] and "Smallholders" not in str([r.messages for r in the.model.requests[asked:]])
    assert sections_of(workspace)["tea"] == before["tea"]
    assert b"Smallholders" not in sections_of(workspace)["coffee"]
    striking.unstrike(workspace, source.id)
    the.run(workspace)
    assert "Smallholders" in report_of(workspace)


def test_a_purged_source_leaves_no_text_behind(the, workspace, tmp_path):
    ask(workspace, "Who are the smallholders?", the.credentials)
    source = passage(workspace, "Smallholders").source
    purge(workspace, source.id)
    files = [path for path in (*workspace.root.rglob("*"), *workspace.index.path.parent.iterdir()) if path.is_file()]
    assert [path for path in files if b"109,000" in path.read_bytes()] == []
    assert the.run(workspace).state == "done"
    assert_valid_report(workspace)
    with pytest.raises(FsrError, match="cannot be undone"):
        striking.unstrike(workspace, source.id)


PIECES = [
    "[S1.1]",
    "[S2.1, S3.1]",
    "[S9.9]",
    "[S1.1-4]",
    "[S4.1 = 1 + 1]",
    "[3]",
    "[S1]",
    "[[1]](sources/x.md#p1)",
    "!",
    "\\",
]
PIECES += [
    "Tea sells. ",
    "Coffee rose 12%",
    "41.7% ",
    "\n",
    "\n\n",
    "## References\n",
    "| a | b |\n|---|---|\n| c | ",
    "- ",
    "> ",
]
PIECES += ["`", "```\n", "*", "[", "]", "(", ")", "<img src=x>", "【S2.1】", "茶叶。"]


@settings(derandomize=True, deadline=None, database=None, max_examples=150, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_whatever_a_model_writes_every_marker_resolves_and_every_reference_is_cited(workspace, text):
    Gate(workspace).admit(TEA, text, replaces=None)
    assemble(workspace)
    assert_valid_report(workspace)

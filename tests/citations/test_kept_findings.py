import pytest

from fsr_core.citations import kept_findings
from fsr_core.citations.gate import Gate
from fsr_core.research.updates.sources.purging import purge
from fsr_core.settings import Settings
from fsr_core.workspace.passages import Document, Passage
from fsr_core.workspace.workspace import Workspace

PATH = "knowledge_base/ferries/revenue.md"
TEXT = """Revenue rose 25% to $450 million [S1.1]. It was $630 million the year before [S1.1].

| $ million [S1.1] | 2023 |
|---|---|
| Revenue | 450 |
| Revenue a year earlier | 360 |
| Change | +25% |
"""


@pytest.fixture
def workspace(tmp_path):
    workspace = Workspace.create(tmp_path / "research", "Ferries", Settings.of(web=False))
    passage = Passage("Ferry revenue was $450 million in 2023, against $360 million in 2022.")
    workspace.sources.add(Document("Ferries", "text", (passage,)), origin="ferries")
    workspace.files.save(PATH, TEXT, replaces=None)
    Gate(workspace).check_file(PATH)
    return workspace


@pytest.fixture
def checked_anew(workspace, monkeypatch):
    texts, check_claims = [], kept_findings.check_claims

    def spy(claims, *evidence):
        texts.extend(claim.text for claim in claims)
        return check_claims(claims, *evidence)

    monkeypatch.setattr(kept_findings, "check_claims", spy)
    return texts


def test_kept_findings_give_the_same_verdicts_without_the_rules(workspace, checked_anew):
    def told(verdicts):
        return [(v.state, v.reason, v.located, [(w, w.formula, w.values) for w in v.workings]) for v in verdicts]

    assert told(Gate(workspace).check_file(PATH)) == told(Gate(workspace).check(TEXT))
    assert checked_anew == []


def test_an_edit_voids_the_finding_on_its_sentence_alone(workspace, checked_anew):
    workspace.files.save(PATH, TEXT.replace("rose 25%", "rose by 52%"), replaces=None)
    assert Gate(workspace).check_file(PATH)[0].state == "failed"
    assert checked_anew == ["Revenue rose by 52% to $450 million [S1.1]."]


def test_an_edited_row_voids_the_rows_that_may_be_computed_from_it(workspace, checked_anew):
    workspace.files.save(PATH, TEXT.replace("| 360 |", "| 300 |"), replaces=None)
    Gate(workspace).check_file(PATH)
    assert "| Change | +25% |" in checked_anew


def test_other_evidence_voids_a_finding(workspace, tmp_path):
    claims, file = [Gate(workspace).check(TEXT)[1].claim], tmp_path / "findings.json"
    outcomes = [
        kept_findings.check_and_keep(file, claims, {"S1.1": f"It was ${amount} million."}, {})[0].outcome
        for amount in (630, 360)
    ]
    assert outcomes == ["pass", "fail"]


def test_other_rules_void_every_finding(workspace, checked_anew, monkeypatch):
    monkeypatch.setattr(kept_findings, "_rules_version", lambda: "newer")
    assert len(Gate(workspace).check_file(PATH)) == len(checked_anew)


def test_a_damaged_cache_is_made_again(workspace, checked_anew):
    next(workspace.findings_cache.iterdir()).write_text("{")
    assert len(Gate(workspace).check_file(PATH)) == len(checked_anew)


def test_a_purge_removes_the_findings_which_quote_the_source(workspace):
    assert "$450 million" in next(workspace.findings_cache.iterdir()).read_text()
    purge(workspace, "S1")
    assert not any("450" in file.read_text() for file in workspace.findings_cache.glob("*"))

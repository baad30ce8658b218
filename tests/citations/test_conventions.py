import pytest

from fsr_core.citations.gate import Gate
from fsr_core.settings import Settings
from fsr_core.workspace.passages import Document, Passage
from fsr_core.workspace.workspace import Workspace

FLEET = (
    Passage("We build the 340 in Leith. In 2023, 340 deliveries rose to 52 boats."),
    Passage("The 340 programme earned $75 million, and the 340-8 followed."),
    Passage("We sell the 340, 365 and 385X models."),
    Passage("The yard employs 912 people. The 215 new welders are paid weekly."),
    Passage("The 215 new welders started in May. The 120 day trial ended."),
    Passage("The 120 day trial went well."),
)
DECLARED = "(Dollars in millions, except per share data)"
NOTES = (
    Passage("A season ticket costs $480.", heading="Business"),
    Passage(DECLARED, heading="Notes"),
    Passage("Dredging costs were $616 in 2023 and $560 in 2022.", heading="Dredging"),
    Passage("Dividends were $12 and $11 per share. Each award had a value of $100.", heading="Equity"),
    Passage(f"{DECLARED}\n| | 2023 |\n|---|---|\n| Hulls | 72 |", heading="Assets"),
    Passage("The settlement cost $245.", heading="Lawsuits"),
)


def workspace_of(tmp_path, passages, topic="Ferries"):
    workspace = Workspace.create(tmp_path / "research", topic, Settings.of(web=False))
    workspace.sources.add(Document("Ferries", "text", passages), origin="ferries")
    return workspace


def state(tmp_path, passages, text):
    return Gate(workspace_of(tmp_path, passages)).check(text)[-1].state


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The 340 is the yard's mainstay.", "interpretation"),
        ("Costs on the 340 were high.", "interpretation"),
        ("## 340 deliveries", "interpretation"),
        ("The 365 and the 385X came later.", "interpretation"),
        ("Staff have a 401(k) plan.", "interpretation"),
        ("The yard that builds the 340 has 912 people [S1.4].", "figures"),
        ("| Boat | Earned |\n|---|---|\n| 340 | $75 million [S1.2] |", "figures"),
        ("The yard has 340 suppliers [S1.4].", "doubtful"),
        ("The yard has 340 suppliers.", "doubtful"),
        ("The yard that builds the 340 has 921 people [S1.4].", "failed"),
        ("The yard earned $340 million [S1.4].", "failed"),
        ("The yard carried 340 million people [S1.4].", "failed"),
        ("The trial took 340 days.", "failed"),
        ("The yard has more than 340 suppliers.", "failed"),
        ("| Yard | Boats |\n|---|---|\n| Leith | 340 [S1.4] |", "failed"),
        ("The 350 is the yard's mainstay.", "failed"),
        ("It hired 215 welders.", "failed"),
        ("It has 120 berths.", "failed"),
    ],
)
def test_a_number_that_the_sources_use_as_a_name_is_no_quantity(tmp_path, text, expected):
    assert state(tmp_path, FLEET, text) == expected


def test_a_title_may_hold_a_name_but_no_figure(tmp_path):
    gate = Gate(workspace_of(tmp_path, FLEET, topic="How is the 520 selling?"))
    assert [gate.objection(title) for title in ("340 and 365 quality problems", "Orders for the 520")] == ["", ""]
    assert "912" in gate.objection("A yard of 912 people")


def test_no_citation_is_carried_onto_a_name(tmp_path):
    text = "The 340 programme earned $75 million [S1.2]. The 340 programme is the mainstay."
    assert Gate(workspace_of(tmp_path, FLEET)).check_draft(text).text == text


def test_a_kept_finding_is_void_when_a_new_source_shows_a_name(tmp_path):
    workspace, path = workspace_of(tmp_path, NOTES), "knowledge_base/ferries/boats.md"
    workspace.files.save(path, "The 340 is the mainstay.\n", replaces=None)
    states = [Gate(workspace).check_file(path)[0].state]
    workspace.sources.add(Document("Fleet", "text", FLEET), origin="fleet")
    states.append(Gate(workspace).check_file(path)[0].state)
    workspace.sources.set_state("S2", struck=True)
    assert [*states, Gate(workspace).check_file(path)[0].state] == ["failed", "interpretation", "failed"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dredging cost $616 million in 2023 [S1.3].", "figures"),
        ("Dredging cost $0.6 billion in 2023 [S1.3].", "figures"),
        ("Dredging costs rose by $56 million, or 10% [S1.3].", "figures"),
        ("Dredging cost $616 billion in 2023 [S1.3].", "failed"),
        ("Dredging cost $616 thousand in 2023 [S1.3].", "failed"),
        ("Dredging cost €616 million in 2023 [S1.3].", "failed"),
        ("Dredging cost $661 million in 2023 [S1.3].", "failed"),
        ("Dividends were $12 per share [S1.4].", "figures"),
        ("Dividends were $12 million [S1.4].", "failed"),
        ("An award had a value of $100 million [S1.4].", "doubtful"),
        ("A season ticket costs $480 million [S1.1].", "failed"),
        ("The settlement cost $245 million [S1.6].", "doubtful"),
        ("The settlement cost $245 billion [S1.6].", "failed"),
    ],
)
def test_a_scale_that_is_declared_once_holds_for_the_amounts_below(tmp_path, text, expected):
    assert state(tmp_path, NOTES, text) == expected


def test_a_scale_is_in_doubt_where_the_prose_below_it_spells_out_its_own(tmp_path):
    passages = (*NOTES[:2], Passage("Fuel cost $31 million.", heading="Fuel"), *NOTES[2:])
    verdict = Gate(workspace_of(tmp_path, passages)).check("Dredging cost $616 million in 2023 [S1.4].")[0]
    assert verdict.state == "doubtful"
    assert DECLARED in verdict.reason


def test_a_kept_finding_belongs_to_its_own_sources_declaration(tmp_path):
    workspace, path = workspace_of(tmp_path, NOTES), "knowledge_base/ferries/costs.md"
    workspace.sources.add(Document("Ferries", "text", (NOTES[0], NOTES[0], NOTES[2])), origin="undeclared")
    text = "Dredging cost $616 million in 2023 [S1.3]. Dredging cost $616 million in 2023 [S2.3].\n"
    workspace.files.save(path, text, replaces=None)
    for _ in range(2):
        assert [verdict.state for verdict in Gate(workspace).check_file(path)] == ["figures", "failed"]

import pytest

from fsr_core.citations.gate import Gate
from fsr_core.settings import Settings
from fsr_core.workspace.passages import Document, Passage
from fsr_core.workspace.workspace import Workspace

PASSAGES = (
    "Ferry revenue was $450 million in 2023, against $360 million in 2022.",
    "The canteen sold 41.7% of its meals before noon.",
    "The operating margin of the ferries was 41.7% in 2023.",
    "Crews were trained for 18 months, and 24 cadets passed.",
    "The night route cost $19.1 million and carried 129,312 passengers.",
    "The day route had a margin of 19.0%, with 480 sailings and 500 berths.",
)
TABLE = "| $ million | 2022 | 2023 | Change |\n|---|---|---|---|\n| Ferry revenue [S1.1] | 360 | 450 | +25% |\n"


@pytest.fixture
def gate(tmp_path):
    workspace = Workspace.create(tmp_path / "research", "Ferries", Settings.of(web=False))
    workspace.sources.add(Document("Ferries", "text", tuple(map(Passage, PASSAGES))), origin="ferries")
    return Gate(workspace)


def last(gate, text, established=""):
    return gate.check_draft(text, gate.check(established)).verdicts[-1]


def test_a_repeated_figure_takes_its_citation_along(gate):
    verdict = last(gate, "Revenue was $450 million [S1.1].\n\n**Revenue of $0.45 billion is a record.**")
    assert (verdict.claim.text, verdict.state) == ("**Revenue of $0.45 billion is a record [S1.1].**", "figures")


@pytest.mark.parametrize("established", [TABLE, "Revenue grew 25% [S1.1 = 450 / 360 - 1]."])
def test_a_computed_figure_of_the_body_takes_its_arithmetic_along(gate, established):
    verdict = last(gate, "Revenue grew by 25%.", established)
    assert verdict.state == "figures"
    assert [(working.arithmetic, working.result) for working in verdict.workings] == [("450 / 360 - 1", 25)]


def test_a_sentence_may_repeat_a_table_that_follows_it_and_compute_from_it(gate):
    text = gate.check_draft(f"Revenue rose by $90 million, from $360 million to $450 million.\n\n{TABLE}").text
    assert [verdict.state for verdict in gate.check(text) if verdict.claim.ids] == ["figures", "figures"]


@pytest.mark.parametrize(
    "sentence", ["That leaves about $19.1 million.", "Each ticket was subsidised by about $148 on average."]
)
def test_prose_may_call_a_figure_of_its_own_table_by_another_name(gate, sentence):
    table = "| Measure | Night |\n|---|---|\n| Cost, $ million | 19.1 [S1.5] |\n"
    table += "| Price, $ | 148 [S1.5 = 19.1/129312*1000000] |\n"
    verdict = last(gate, f"{table}\nIt is dear. {sentence}")
    assert (verdict.state, verdict.claim.ids) == ("figures", ("S1.5",))


@pytest.mark.parametrize(
    ("words", "state"),
    [
        ("profitability was 19.0%", "figures"),
        ("there were 480 crossings", "figures"),
        ("profitability was 18.0%", "failed"),
        ("there were 500 complaints", "failed"),
    ],
)
def test_a_sentence_with_other_citations_may_repeat_its_own_table(gate, words, state):
    table = "| Measure [S1.6] | Day |\n|---|---|\n| Margin | 19.0% |\n| Sailings | 480 |\n| Berths | 500 |\n"
    verdict = last(gate, f"{table}\nRevenue was $450 million [S1.1], and {words}.")
    assert (verdict.state, "S1.6" in verdict.claim.ids) == (state, state == "figures")


def test_a_length_of_time_is_carried_when_the_claim_is_about_the_same_thing(gate):
    text = "Crews trained for 18 months [S1.4].\n\nTraining crews for 18 months is costly."
    assert last(gate, text).claim.ids == ("S1.4",)


def test_a_cell_takes_a_citation_from_the_body(gate):
    verdict = last(gate, "| Measure | 2023 |\n|---|---|\n| Revenue | $450 million |", TABLE)
    assert verdict.claim.text == "| Revenue | $450 million [S1.1] |"


def test_of_two_equal_figures_the_one_about_the_same_thing_is_carried(gate):
    body = "The ferries' margin was 41.7% [S1.3]. The canteen sold 41.7% of meals early [S1.2]."
    assert last(gate, "A margin of 41.7% is high.", body).claim.ids == ("S1.3",)


@pytest.mark.parametrize(
    "text",
    [
        "The canteen sold 41.7% of meals early [S1.2].\n\nStaff turnover reached 41.7%.",
        "Crews trained for 18 months [S1.4].\n\nThe new hull is expected in 18 months.",
        "Crews trained for 18 months [S1.4].\n\nCrews sailed 18 routes.",
        "Crews trained for 18 months [S1.4].\n\nCrews may wait 18 months for a pay rise.",
        "The ferries' margin was 41.7% [S1.3].\n\nThe ferries' sales will be down 41.7%.",
        "In all, 24 cadets passed [S1.4]. They sailed 24 routes.",
        "Revenue rose 25% [S1.1 = 450 / 360 - 1].\n\nFuel prices rose 25%.",
        "Revenue was $450 million [S1.1]. Revenue of $540 million is a record.",
        "Revenue was $540 million [S1.1]. Revenue of $540 million is a record.",
    ],
)
def test_nothing_is_carried_from_an_unrelated_different_or_failed_figure(gate, text):
    verdict = last(gate, text)
    assert (verdict.state, verdict.claim.ids) == ("failed", ())
    assert "S1." not in verdict.reason

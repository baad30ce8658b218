"""What a researcher is shown of the pages that it reads."""

import re

import pytest

from fsr_core.errors import ToolError
from fsr_core.research.agents.reading import ReadingTools
from fsr_core.research.runs.run import Run
from fsr_core.retrieval import readers
from tests.support.researches import TEA_ONLY, results_of, world
from tests.support.scripted import Scripted, block
from tests.support.site import article

STANDING = "The board meets every quarter to review the tea trade, and publishes its figures six weeks later."
REPORTS = {
    "/one": article("Tea in spring", f"{STANDING} Spring exports of tea were 120 million kilograms."),
    "/two": article("Tea in autumn", f"{STANDING} Autumn sales of tea abroad reached 95 million kilograms."),
}


def opening_searches(pages, topic="How is tea doing?", query="tea"):
    with world(Scripted(((query,),)), pages) as the:
        the.run(the.create(topic=topic))
    return block(the.requests("gather")[0].briefing, "opening_searches")


def test_a_long_sentence_that_two_pages_share_is_shown_once_and_their_own_figures_both():
    shown = opening_searches(REPORTS)
    assert shown.count(STANDING) == 1 and "(repeats words of S1.1)" in shown
    assert "120 million" in shown and "95 million" in shown


def test_a_passage_is_not_shown_twice_unless_it_is_asked_for_by_its_id():
    (page, passage), _ = results_of(("read_file", {"name": "S2"}), ("read_file", {"name": "S2.1"}), pages=REPORTS)
    assert page == "(in another result: S2.1)"
    assert STANDING in passage


def test_the_reviewer_sees_every_passage_whole():
    with world(Scripted(TEA_ONLY), REPORTS) as the:
        the.finished()
    assert any(block(request.briefing, "passages").count(STANDING) == 2 for request in the.requests("verify"))


RIVALS = {
    "/ours": article("Kericho tea", "Kericho sold 12 million kilograms of tea to its buyers last year."),
    "/theirs": article("Nandi tea", "Nandi sold 31 million kilograms of tea to its buyers last year."),
}


def test_a_page_that_does_not_name_who_was_asked_about_is_only_listed():
    shown = opening_searches(RIVALS, "How much did Kericho sell?", "Kericho tea")
    assert "12 million" in shown and "31 million" not in shown
    assert re.search(r"Also: Nandi tea \S+/theirs", shown)


def test_all_pages_are_shown_when_none_names_who_was_asked_about():
    shown = opening_searches(RIVALS, "How much did Bomet sell?", "Bomet tea")
    assert "12 million" in shown and "31 million" in shown


ROWS = "".join(f"| Estate number {n} in the western hills | {n + 100} | {n + 300} |\n" for n in range(50))
REPORT = (
    "# Tea report\n\n## Harvest\n\nThe rains came late in the season.\n\n"
    f"## Estates\n\n| Estate | Hectares | Tonnes |\n|---|---|---|\n{ROWS}\n## Outlook\n\nPrices should recover soon.\n"
)


@pytest.fixture
def tools(tmp_path):
    with world() as the:
        workspace = the.create(web=True)
        for name, text in {"tea.md": REPORT, "coffee.md": "# Coffee report\n\nThe rains were good.\n"}.items():
            workspace.sources.add(readers.parse(text.encode(), ".md"), origin=name, filename=name)
        yield lambda **given: ReadingTools(Run(workspace, the.credentials), "builder", "test", "Tea?", **given)


def test_a_table_comes_whole_from_a_search_and_from_any_of_its_passages(tools):
    for text in (tools().search_archive("estate 7").text, tools().read_file("S1.3").text):
        assert all(f"Estate number {n} in" in text for n in range(50)) and "rains" not in text


def test_a_source_is_listed_by_heading_and_a_section_is_read_in_one_call(tools):
    assert re.search(r"S1\.2-\d Estates \(table\)", tools().contents("S1"))
    section = tools().read_file("S1", section="outlook").text
    assert "Prices should recover" in section and "Estate" not in section
    with pytest.raises(ToolError, match="no such heading"):
        tools().read_file("S1", section="Weather")


def test_a_short_source_is_read_whole_whatever_it_is_read_for(tools):
    assert "Prices should recover" in tools().read_file("S1", about="rains").text


def test_tools_that_are_confined_to_some_sources_reach_no_others(tools):
    confined = tools(sources=["S2"])
    assert "S1" not in confined.search_archive("rains").text + confined.list_sources() + confined.grep("rains")
    with pytest.raises(ToolError, match="not among"):
        confined.read_file("S1.1")

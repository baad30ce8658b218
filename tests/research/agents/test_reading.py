"""What a researcher is shown of the pages that it reads."""

import re

from benchmarks.window import long_page
from fsr_core.research.agents.reading import ENOUGH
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


def test_a_researcher_is_told_once_when_it_has_read_enough():
    calls = [("read_file", {"name": "S1", "page": page}) for page in range(1, 6)]
    pages = {"/long": long_page("tea", 1, 200)}
    assert not any(ENOUGH in result for result in results_of(calls[0], pages=pages)[0])
    assert sum(ENOUGH in result for result in results_of(*calls, pages=pages)[0]) == 1

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from fsr_core.errors import FsrError
from fsr_core.research.runs import status
from fsr_core.research.start import add_question, steer
from fsr_core.research.writing.length import count_words
from fsr_core.workspace.outline import Section
from fsr_core.workspace.workspace import Workspace
from tests.support.model_server import KEYS, SPECS, Answer, Fault
from tests.support.researches import AGENT, assert_valid_report, report_of, sections_of, world
from tests.support.scripted import PAGES, Scripted, block, step_of
from tests.support.site import Response, article


@pytest.mark.parametrize("backbone", SPECS)
def test_the_whole_job_runs_through_each_api(backbone):
    with world() as the:
        workspace = the.finished(backbone)
    assert_valid_report(workspace)
    report = report_of(workspace)
    assert re.findall(r"^## (.*)", report, re.MULTILINE) == ["Key Takeaways", "Coffee", "Tea", "References"]
    assert "Coffee earnings rose 12% to $450 million" in report
    assert set(the.site.reads.values()) == {1}
    spent = status.total(workspace.spending.read())
    assert (spent.calls, spent.input) == (len(the.model.requests), sum(r.input_tokens for r in the.model.requests))
    assert spent.cached > 0
    assert set(status.by_role_and_round(workspace)) == {("builder", 1), ("writer", 0)}
    stored = b"".join(path.read_bytes() for path in workspace.root.rglob("*") if path.is_file())
    assert not any(key.encode() in stored for key in KEYS.values())


def test_rounds_go_on_until_the_review_passes_or_the_budget_is_spent():
    with world(Scripted((("tea",), ("coffee",)))) as the:
        workspace = the.finished(rounds=1)
        assert "coffee" not in report_of(workspace)
        tea = sections_of(workspace)["tea"]
        workspace.change(rounds=5)
        the.run(workspace)
    assert [one.verdict for one in workspace.rounds.read()] == ["passed", "passed"]
    assert "Belgium was the largest buyer" in report_of(workspace)
    assert sections_of(workspace)["tea"] == tea


def test_a_round_that_adds_nothing_is_the_last():
    with world(Scripted((("tea",), ("saffron",), ("coffee",)))) as the:
        workspace = the.finished(rounds=5)
    assert [one.verdict for one in workspace.rounds.read()] == ["continue", "no_yield"]
    assert "found no answer on “anything on saffron" in report_of(workspace)


def test_a_round_that_was_stopped_in_its_review_is_finished_on_resume():
    class Stopped(Scripted):
        def review_knowledge(self, conversation):
            if len(the.requests("review_knowledge")) == 2:
                workspace.stop_flag.touch()
                return Answer(calls=[("grep", {"pattern": "tea"})])
            return super().review_knowledge(conversation)

    with world(Stopped((("tea",), ("belgium",), ("smallholders",)))) as the:
        workspace = the.create()
        assert the.run(workspace).state == "stopped"
        the.run(workspace)
    assert len(workspace.rounds.read()) == 3


def test_resuming_a_finished_research_does_nothing():
    with world() as the:
        workspace = the.finished()
        before = len(the.model.requests), len(the.site.requests), report_of(workspace)
        the.run(Workspace(workspace.root))
        assert (len(the.model.requests), len(the.site.requests), report_of(workspace)) == before


def test_it_pauses_at_the_plan_and_the_outline_and_writes_what_was_saved():
    with world() as the:
        workspace = the.create(pauses=("plan", "outline"))
        assert the.run(workspace).state == "paused"
        assert not the.site.requests
        assert the.run(workspace).state == "paused"
        assert not report_of(workspace)
        outline = workspace.report().outline()
        sections = (replace(outline.section("tea"), title="Leaves"), Section("Growers", "Smallholders coffee crop"))
        workspace.report().save_outline(replace(outline, sections=sections), replaces=None)
        assert the.run(workspace).state == "done"
    assert re.findall(r"^## (.*)", report_of(workspace), re.MULTILINE)[:2] == ["Leaves", "Growers"]
    assert "Smallholders grow 71%" in workspace.report().section("growers").text


def test_the_analysts_wishes_reach_every_writer_and_the_length_is_a_limit():
    class Wordy(Scripted):
        def write(self, conversation):
            return Answer("\n\n".join([self.draft(conversation)] * 20))

    with world(Wordy()) as the:
        wishes = {"audience": "a board", "language": "Chinese", "instructions": "Use metric units"}
        workspace = the.create(words=200, headings=("Beans", "Leaves"), **wishes)
        steer(workspace, "Mind the season")
        the.run(workspace)
    for request in the.requests("write"):
        assert all(wish in request.briefing for wish in [*wishes.values(), "Mind the season"])
    body, _, last = report_of(workspace).rpartition("\n## ")
    assert last.startswith("参考文献")
    assert "## Beans" in body
    assert count_words(re.sub(r"\[\[\d+\]\]\(\S+?\)", "", body)) <= 200


def test_a_question_added_during_a_run_is_researched():
    class Interrupted(Scripted):
        def gather(self, conversation):
            if "tea" in block(conversation.briefing, "your_question"):
                add_question(Workspace(workspace.root), "What about coffee?")
            return super().gather(conversation)

    with world(Interrupted((("tea",),))) as the:
        workspace = the.create(rounds=1)
        the.run(workspace)
    assert "Belgium" in report_of(workspace)


def test_sections_are_told_of_each_other_and_conclusions_see_their_text():
    with world() as the:
        the.finished()
    first, second, takeaways = the.requests("write")
    for request in (first, second):
        own, other = ("Tea", "Coffee") if "Section: Tea" in request.briefing else ("Coffee", "Tea")
        assert f"- {other}: " in block(request.briefing, "outline")
        assert f"Its notes: {own.lower()}" in block(request.briefing, "your_task")
    assert "Pakistan" in takeaways.briefing and "Belgium" in takeaways.briefing


@pytest.mark.parametrize("backbone", [AGENT, "extractive"])
def test_no_evidence_gives_no_report_and_can_be_resumed(backbone):
    with world(pages={}) as the:
        workspace = the.create(backbone)
        with pytest.raises(FsrError, match=r"No evidence .* Queries tried: .*tea"):
            the.run(workspace)
        assert status.status(workspace).state == "failed"
        assert not (workspace.root / "report.md").exists()
        the.site.pages.update(PAGES)
        assert the.run(workspace).state == "done"
    assert "sources: anything" not in report_of(workspace)


@pytest.mark.parametrize("backbone", [AGENT, "extractive"])
def test_a_refused_search_is_not_taken_for_no_results(backbone):
    with world(pages={"/search": Response("", 429, {"Retry-After": "0"})}) as the, pytest.raises(FsrError, match="429"):
        the.run(the.create(backbone))


def test_a_blocked_page_is_listed_among_the_limits():
    blocked = Response(article("Tea tea tea", "Tea behind a paywall."), 402)
    with world(pages={**PAGES, "/paid": blocked}) as the:
        workspace = the.finished()
    assert f"Not read, in whole or in part: “{the.site.url}/paid”." in report_of(workspace)


def test_a_wrong_key_fails_at_once_and_uses_no_round():
    with world(lambda _: Fault(401, "invalid x-api-key")) as the:
        workspace = the.create(SPECS[0])
        with pytest.raises(FsrError, match="ANTHROPIC_API_KEY"):
            the.run(workspace)
    assert len(the.model.requests) == 1
    assert not workspace.rounds.read()


def test_a_session_that_goes_in_circles_leaves_its_todo_open():
    class Circling(Scripted):
        def gather(self, conversation):
            stuck = "coffee" in block(conversation.briefing, "your_question")
            return Answer(calls=[("ls", {"folder": "coffee"})]) if stuck else super().gather(conversation)

    with world(Circling()) as the:
        workspace = the.finished(rounds=1)
    assert [todo.folder for todo in workspace.todos.open()] == ["coffee"]
    assert "(repeating)" in workspace.files.read("log.md").text
    assert "This research has not yet covered “What about coffee?”" in report_of(workspace)


def test_stop_ends_a_silent_call_and_resume_repeats_only_what_was_in_flight():
    released = threading.Event()

    class Silent(Scripted):
        def write(self, conversation):
            if "(takeaways)" in conversation.briefing and not released.is_set():
                workspace.stop_flag.touch()
                released.wait(60)
            return super().write(conversation)

    with world(Silent()) as the:
        workspace = the.create()
        assert the.run(workspace).state == "stopped"
        released.set()
        before = len(the.model.requests)
        assert the.run(workspace).state == "done"
    assert [step_of(request) for request in the.model.requests[before:]] == ["write", "review_report"]


@pytest.mark.parametrize("cap", [{"max_cost": 0.03}, {"max_cost": 0.025}, {"max_tokens": 11_000}])
def test_a_cap_holds_and_gives_the_best_report_so_far(cap):
    with world() as the:
        workspace = the.create(SPECS[0] if "max_cost" in cap else AGENT, **cap)
        assert the.run(workspace).state == "cut_short"
        spent = status.total(workspace.spending.read())
        assert (spent.cost or spent.input + spent.output) <= next(iter(cap.values()))
        assert "Cut short" in report_of(workspace)
        assert_valid_report(workspace)
        workspace.change(max_cost=10, max_tokens=1_000_000)
        assert the.run(workspace).state == "done"
    assert "Cut short" not in report_of(workspace) and "digest" not in report_of(workspace)


def test_two_researches_in_one_process_share_nothing():
    tea, coffee = ({path: PAGES[path]} for path in ("/tea", "/coffee"))
    with world(pages=tea) as first, world(pages=coffee) as second, ThreadPoolExecutor() as pool:
        one, other = map(report_of, pool.map(lambda the: the.finished(), (first, second)))
    assert first.site.url in one and second.site.url not in one and "Belgium" not in one
    assert second.site.url in other and first.site.url not in other and "Pakistan" not in other


def test_a_stop_gap_gives_way_to_a_new_outline_that_is_shown_first():
    with world() as the:
        workspace = the.create(SPECS[0], max_cost=0.025, pauses=("outline",))
        assert the.run(workspace).state == "cut_short"
        assert report_of(workspace) and not workspace.notes()
        workspace.change(max_cost=10)
        assert the.run(workspace).state == "paused"
        assert the.run(workspace).state == "done"
    assert re.findall(r"^## (.*)", report_of(workspace), re.MULTILINE) == [
        "Key Takeaways",
        "Coffee",
        "Tea",
        "References",
    ]


def test_a_question_added_during_the_writing_is_researched_in_the_same_run():
    class Asking(Scripted):
        def review_report(self, conversation):
            add_question(Workspace(workspace.root), "What about coffee?")
            return super().review_report(conversation)

    with world(Asking((("tea",),))) as the:
        the.run(workspace := the.create(rounds=1))
    assert "Belgium" in report_of(workspace)

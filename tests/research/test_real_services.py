"""Whole researches, on services that misbehave as real ones do."""

import pytest

from fsr_core.backbones import patience
from fsr_core.errors import FsrError
from fsr_core.network import retries
from fsr_core.research.ask import ask
from fsr_core.research.pipeline import research
from fsr_core.research.runs.status import progress
from fsr_core.settings import Endpoint
from tests.support.model_server import Answer, Fault, ModelServer
from tests.support.researches import TEA_ONLY, World, assert_valid_report, report_of, world
from tests.support.scripted import PAGES, Scripted, step_of
from tests.support.site import Site, as_json

FLAGGED = Fault(400, "Your prompt was flagged.", "invalid_prompt")


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(retries, "FIRST_WAIT_SECONDS", 0.01)


def notices(workspace):
    return " ".join(progress(workspace).notices)


def test_a_refused_question_ends_its_own_session_and_the_analyst_is_told():
    scripted = Scripted((("tea", "coffee"),))

    def script(seen):
        refused = step_of(seen) == "gather" and scripted.note(seen)[0] == "coffee"
        return FLAGGED if refused else scripted(seen)

    with world(script) as the:
        workspace = the.finished(rounds=1)
    assert_valid_report(workspace)
    assert "refused the work on “round-1-coffee”" in notices(workspace)
    assert "flagged" in workspace.transcript("round-1-coffee").read()[-1].text
    assert [todo.folder for todo in workspace.todos.open()] == ["coffee"]


@pytest.mark.parametrize("reply", [FLAGGED, Answer(calls=[("submit_plan", {"questions": [{"folder": "Tea"}]})])])
def test_without_a_plan_the_topic_is_the_one_question(reply):
    with world(lambda seen: reply) as the:
        workspace = the.create(pauses=("plan",))
        assert the.run(workspace).state == "paused"
    assert [todo.question for todo in workspace.todos.all()] == [workspace.topic]


def test_a_window_too_small_to_research_in_is_named_as_the_cause():
    scripted = Scripted(TEA_ONLY)

    def script(seen):
        return scripted(seen) if seen.messages[0][0] == "user" else Answer("What was the question?")

    with Site(PAGES) as site, ModelServer(script, window=2048) as model:
        the = World(site, model)
        with pytest.raises(FsrError, match=r"2,048 tokens, is too small.*OLLAMA_CONTEXT_LENGTH"):
            the.run(the.create(topic="How did tea exports change? " * 60))


def test_progress_shows_a_wait_for_the_server_while_it_lasts():
    scripted, shown = Scripted(TEA_ONLY), []

    def script(seen):
        shown.append(str(progress(workspace).doing))
        return Fault(503) if len(shown) < 3 else scripted(seen)

    with world(script) as the:
        workspace = the.create(pauses=("plan",))
        the.run(workspace)
    assert "is busy or failing. Try 3" in shown[2] and "127.0.0.1" not in shown[2]
    assert not progress(workspace).doing


def test_ask_has_less_patience_than_a_run(monkeypatch):
    monkeypatch.setattr(patience, "WATCHED_SECONDS", 0.05)
    scripted, down = Scripted(TEA_ONLY), []
    with world(lambda seen: Fault(500, "Down.") if down else scripted(seen)) as the:
        workspace = the.finished()
        down.append(True)
        with pytest.raises(FsrError, match=r"Down\. Gave up after \d s"):
            ask(workspace, "How much tea was exported?", the.credentials)


def test_a_run_that_uses_up_its_search_credit_finishes_with_what_it_has_and_says_so():
    scripted = Scripted((("tea",), ("coffee", "auction")))

    def script(seen):
        if step_of(seen) == "gather":
            the.site.pages["/search"] = as_json({"detail": {"error": "This exceeds your plan's usage limit."}}, 432)
        return scripted(seen)

    with world(script) as the:
        keyed = the.credentials.model_copy(update={"tavily": Endpoint(key="key", base_url=the.site.url)})
        workspace = the.create(workers=1)
        assert research(workspace, keyed).state == "done"
    assert_valid_report(workspace)
    assert "no credit left" in notices(workspace)
    assert "the search failed" in report_of(workspace)

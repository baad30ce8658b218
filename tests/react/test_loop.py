from itertools import pairwise

import pytest

from fsr_core.backbones.tokens import estimate_tokens
from fsr_core.errors import FsrError
from fsr_core.react.history import result_limit
from fsr_core.react.loop import Ending, Step, run_session
from fsr_core.react.tools import Finished, Result, tool
from tests.support.model_server import Answer, Fault, ModelServer
from tests.support.model_wire import sign
from tests.support.models import ANTHROPIC, COMPATIBLE, each_api, in_order, open_model


def read(page: int, words: int = 5) -> Result:
    """Read a page."""
    return Result(f"Page {page}: " + "word " * words, f"It is in sources/{page}.md.")


def finish(summary: str) -> Finished:
    """End the session."""
    return Finished(summary)


TOOLS = [tool(read), tool(finish, ordered=True)]
READ = Answer(calls=[("read", {"page": 1})])
FINISH = Answer(calls=[("finish", {"summary": "done"})])
DONE = Ending("finished", "done")


def session(script, spec=COMPATIBLE, window=None, briefing="Find revenue.", **options):
    with ModelServer(script) as server:
        model = open_model(server.credentials(), spec, window=window)
        return run_session(model, "You research.", briefing, TOOLS, **options), server.requests


def reader(pages, words):
    def script(seen):
        call = ("read", {"page": seen.turn, "words": words})
        return Answer(calls=[call], reasoning="Next.") if seen.turn < pages else FINISH

    return script


@each_api
def test_a_session_calls_tools_until_one_finishes_it(spec):
    steps = []
    ending, requests = session(in_order(Answer("Reading.", READ.calls), FINISH), spec, observe=steps.append)
    assert ending == DONE
    assert requests[1].last == [read(1).text]
    assert steps[:4] == [
        Step("briefing", "Find revenue."),
        Step("reply", "Reading."),
        Step("call", '{"page": 1}', "read"),
        Step("result", read(1).text, "read"),
    ]


@each_api
@pytest.mark.parametrize(
    ("lapse", "told", "name"),
    [
        (Answer(calls=[("finish", '{"summary": "stu')]), "not valid JSON", "malformed"),
        (Answer(calls=[("finish", {"summary": "stump"})], stop="cut_off"), "cut off", "malformed"),
        (Answer(calls=[("browse", {})]), "The tools are: read, finish", "malformed"),
        (Answer("I will now read the page."), "no tool call", "no_calls"),
        (Answer("<think>Let me see.</think>"), "empty", "no_calls"),
    ],
)
def test_a_lapse_is_explained_a_bounded_number_of_times(spec, lapse, told, name):
    ending, requests = session(in_order(lapse, lapse, READ, lapse, FINISH), spec)
    assert ending == DONE
    assert told in requests[1].last[0]
    ending, requests = session(in_order(lapse), spec)
    assert (ending, len(requests)) == (Ending(name), 3)


def test_broken_json_is_not_sent_back_to_the_server():
    _, requests = session(in_order(Answer(calls=[("read", '{"page": ')]), FINISH))
    assert requests[1].body["messages"][2]["tool_calls"][0]["function"]["arguments"] == "{}"


def test_a_model_that_repeats_itself_is_warned_and_then_stopped():
    ending, requests = session(in_order(READ))
    assert (ending, len(requests)) == (Ending("repeating"), 4)
    assert "exactly this before" in requests[2].last[0]


def test_a_refusal_ends_the_session():
    assert session(in_order(Answer("No.", stop="refused")), on_text=Finished)[0] == Ending("refused")


def test_the_last_turn_is_announced():
    ending, requests = session(reader(99, 5), max_turns=4)
    assert ending == Ending("out_of_turns")
    assert ["your last" in seen.last[0] for seen in requests] == [False, False, False, True]


def test_only_whole_replies_reach_on_text_and_its_feedback_reaches_the_model():
    drafts = []

    def check(text):
        drafts.append(text)
        return Finished(text) if "[S1.1]" in text else "Cite it."

    script = in_order(Answer("Sales ro", stop="cut_off"), Answer("<think>hm</think>Sales rose."), Answer("Up [S1.1]."))
    ending, requests = session(script, on_text=check)
    assert ending == Ending("finished", "Up [S1.1].")
    assert drafts == ["Sales rose.", "Up [S1.1]."]
    assert requests[2].last == ["Cite it."]


@pytest.mark.parametrize(
    "fault",
    [
        Fault(400, "library/gemma:2b does not support tools"),
        Fault(400, '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set'),
        Fault(404, "No endpoints found that support tool use."),
        Fault(500, "tools param requires --jinja flag"),
    ],
)
def test_a_model_that_cannot_call_tools_can_still_write(fault):
    def script(seen):
        return fault if seen.tools else Answer("done")

    assert session(script, on_text=Finished)[0] == DONE
    with pytest.raises(FsrError, match="extractive builder"):
        session(script)


def test_a_huge_result_is_cut_and_says_so():
    [result] = session(reader(1, 4_000_000), window=16_000)[1][1].last
    assert estimate_tokens(result) <= result_limit(16_000)
    assert result.startswith("Page 0") and "was cut" in result


@pytest.mark.parametrize("window", [8000, 16_000])
def test_old_results_give_way_to_pointers_and_most_requests_extend_the_last(window):
    ending, requests = session(reader(30, window // 20), window=window, max_turns=40)
    assert ending == DONE
    assert all(seen.input_tokens + seen.max_output <= window for seen in requests)
    assert all(seen.last[0].endswith("word ") for seen in requests[1:])
    assert requests[-1].messages[2] == ("tool", "[Removed to make room. It is in sources/0.md.]")
    rewritten = [b for a, b in pairwise(requests) if b.messages[: len(a.messages)] != a.messages]
    assert 0 < len(rewritten) <= len(requests) / 4


def test_anthropic_gets_no_thinking_that_was_signed_for_a_rewritten_past():
    messages = session(reader(12, 800), ANTHROPIC, window=16_000)[1][-1].body["messages"]
    signed = {at: b["signature"] for at, m in enumerate(messages) for b in m["content"] if b["type"] == "thinking"}
    assert 0 < len(signed) < 12
    assert signed == {at: sign(messages[:at]) for at in signed}


def test_the_results_of_one_turn_share_the_room():
    calls = [("read", {"page": page, "words": 5000 if page else 5}) for page in range(8)]
    ending, requests = session(in_order(Answer(calls=calls), FINISH), window=8000)
    assert ending == DONE
    assert requests[1].input_tokens + requests[1].max_output <= 8000
    assert requests[1].last[0] == read(0).text
    assert all(text.startswith(f"Page {page}: word") for page, text in enumerate(requests[1].last))


@each_api
def test_too_long_leads_to_a_smaller_request(spec):
    def script(seen):
        return Fault(400, code="context_length_exceeded") if seen.input_tokens > 9000 else reader(12, 1200)(seen)

    ending, requests = session(script, spec)
    refused = [number for number, seen in enumerate(requests) if seen.input_tokens > 9000]
    assert ending == DONE
    assert 1 <= len(refused) <= 2
    assert all(requests[number + 1].input_tokens < requests[number].input_tokens for number in refused)


def test_a_briefing_that_cannot_fit_ends_the_session_as_full():
    too_long = Fault(400, "prompt is too long: 12500 tokens > 8000 maximum")
    ending, requests = session(in_order(too_long), briefing="word " * 10_000)
    assert (ending, len(requests)) == (Ending("full"), 1)
    assert session(in_order(FINISH), window=8000, briefing="word " * 10_000) == (Ending("full"), [])

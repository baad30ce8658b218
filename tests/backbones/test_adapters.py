import json
from dataclasses import replace

import pytest

from fsr_core.backbones.messages import Request, ToolResult, ToolSpec
from tests.support.model_server import Answer, Fault, ModelServer
from tests.support.model_wire import Chat, sign
from tests.support.models import ANTHROPIC, COMPATIBLE, HELLO, OPENAI, each_api, in_order, open_model

LOOK = ToolSpec("look", "Look something up.", {"type": "object", "properties": {"query": {"type": "string"}}})
ASK = Request("Be brief. " * 200, ("Find revenue.",), (LOOK,))
THOUGHTFUL = Answer("Looking.", [("look", {"query": "营业收入"}), ("look", {"query": "b"})], reasoning="Two looks.")


def two_turns(server, spec):
    model = open_model(server.credentials(), spec)
    first = model.complete(ASK)
    results = [ToolResult(call.id, f"result {n}") for n, call in enumerate(first.calls)]
    return first, model.complete(replace(ASK, messages=(*ASK.messages, first, *results)))


def chat_stream(monkeypatch, *deltas, usage=None):
    events = [{"choices": [{"delta": delta}]} for delta in deltas]
    events.append({"choices": [{"finish_reason": "stop"}], "usage": usage})
    monkeypatch.setattr(Chat, "write", lambda *_: events)


@each_api
def test_calls_and_results_make_the_round_trip(spec):
    with ModelServer(in_order(THOUGHTFUL, Answer("Done."))) as server:
        first, second = two_turns(server, spec)
    assert (first.text, first.stop, second.text, second.calls) == ("Looking.", "complete", "Done.", ())
    assert [(call.name, json.loads(call.arguments)) for call in first.calls] == THOUGHTFUL.calls
    seen = server.requests[1]
    assert (seen.system, seen.tools, seen.turn, seen.last) == (ASK.system, ["look"], 1, ["result 0", "result 1"])


@each_api
def test_usage_is_the_servers_own_count_with_the_cached_share_inside_the_input(spec):
    with ModelServer(in_order(THOUGHTFUL)) as server:
        usage = two_turns(server, spec)[1].usage
    seen = server.requests[1]
    assert (usage.input, usage.cached, usage.output) == (seen.input_tokens, seen.cached_tokens, seen.output_tokens)
    assert 500 < usage.cached < usage.input
    assert (usage.cost is None) == (spec == COMPATIBLE)


@each_api
@pytest.mark.parametrize("stop", ["cut_off", "refused"])
def test_stop_reasons_have_common_names_and_the_call_is_still_paid_for(spec, stop):
    usages = []
    with ModelServer(in_order(Answer("Half", [("look", '{"query": "re')], stop=stop))) as server:
        assert open_model(server.credentials(), spec, usages=usages).complete(ASK).stop == stop
    assert [usage.output for usage in usages] == [server.requests[0].output_tokens]


@pytest.mark.parametrize(
    ("spec", "fields"),
    [
        (ANTHROPIC, {"system", "messages", "max_tokens", "cache_control"}),
        (OPENAI, {"instructions", "input", "max_output_tokens", "store"}),
        (COMPATIBLE, {"messages", "max_tokens", "stream_options"}),
    ],
)
def test_no_optional_parameter_is_sent(spec, fields):
    with ModelServer(in_order(Answer("Hi"))) as server:
        open_model(server.credentials(), spec).complete(HELLO)
    assert set(server.requests[0].body) == {"model", "stream", *fields}


def test_anthropic_caches_the_system_prompt_and_gets_its_thinking_back():
    with ModelServer(in_order(THOUGHTFUL)) as server:
        first, _ = two_turns(server, ANTHROPIC)
    body = server.requests[1].body
    assert body["cache_control"] == body["system"][0]["cache_control"] == {"type": "ephemeral"}
    thinking = {"type": "thinking", "thinking": "Two looks.", "signature": sign(body["messages"][:1])}
    assert body["messages"][1]["content"][0] == thinking
    assert first.usage.cost == pytest.approx((2 + (first.usage.input - 1) * 2.5 + first.usage.output * 10) / 1e6)


def test_openai_stores_nothing_and_gets_its_reasoning_and_phase_back():
    with ModelServer(in_order(THOUGHTFUL)) as server:
        two_turns(server, OPENAI)
    body = server.requests[1].body
    assert body["store"] is False
    assert body["input"][1] == {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "Two looks."}
    assert body["input"][2]["phase"] == "commentary"


def test_a_compatible_server_gets_its_reasoning_back():
    with ModelServer(in_order(THOUGHTFUL)) as server:
        two_turns(server, COMPATIBLE)
    assert server.requests[1].body["messages"][2]["reasoning_content"] == "Two looks."


@pytest.mark.parametrize(
    ("rejected", "complaint"),
    [
        ("max_tokens", "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
        ("stream_options", "Extra inputs are not permitted: stream_options"),
    ],
)
def test_a_rejected_parameter_is_not_sent_again(rejected, complaint):
    with ModelServer(lambda seen: Fault(400, complaint) if rejected in seen.body else Answer("Hi")) as server:
        model = open_model(server.credentials())
        replies = [model.complete(HELLO), model.complete(HELLO)]
    assert len(server.requests) == 3
    assert all(reply.text == "Hi" and reply.usage.input and reply.usage.output for reply in replies)


def test_a_reply_that_used_all_its_tokens_is_cut_off_whatever_the_server_calls_it(monkeypatch):
    chat_stream(monkeypatch, {"content": "Sales ro"}, usage={"prompt_tokens": 9, "completion_tokens": 600})
    with ModelServer(in_order(Answer())) as server:
        assert open_model(server.credentials()).complete(replace(HELLO, max_output=600)).stop == "cut_off"


def test_a_reply_that_goes_round_in_circles_is_not_read_to_its_end(monkeypatch):
    chat_stream(monkeypatch, *[{"content": "Sales rose. "}] * 1000, {"content": "The end."})
    with ModelServer(in_order(Answer())) as server:
        reply = open_model(server.credentials()).complete(HELLO)
    assert (reply.stop, len(server.requests)) == ("cut_off", 1)
    assert len(reply.text) < 3000 and reply.usage.output


def test_calls_with_no_index_or_id_stay_apart_and_keep_their_signature(monkeypatch):
    signature = {"google": {"thought_signature": "abc"}}
    chat_stream(
        monkeypatch,
        {"tool_calls": [{"id": "", "function": {"name": "look", "arguments": "{}"}, "extra_content": signature}]},
        {"tool_calls": [{"id": "", "function": {"name": "look", "arguments": {"query": "b"}}}]},
        usage={"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 500},
    )
    with ModelServer(in_order(Answer())) as server:
        first, _ = two_turns(server, COMPATIBLE)
    assert [call.arguments for call in first.calls] == ["{}", '{"query": "b"}']
    assert len({call.id for call in first.calls}) == 2
    assert first.usage.output == 400
    assert server.requests[1].body["messages"][2]["tool_calls"][0]["extra_content"] == signature


@pytest.mark.parametrize(
    ("sent", "kept"),
    [
        ("<think>a\nb</think>\nAnswer", "Answer"),
        ("musing</think>Answer", "Answer"),
        ("<think>never ends", ""),
        ("Models write <think> and </think> tags.", "Models write <think> and </think> tags."),
    ],
)
def test_thinking_aloud_is_not_part_of_the_text(sent, kept):
    with ModelServer(in_order(Answer(sent))) as server:
        assert open_model(server.credentials()).complete(HELLO).text == kept

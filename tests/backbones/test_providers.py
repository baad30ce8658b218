"""What particular providers ask for or do, as their documentation and their users' reports describe it."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from fsr_core.backbones.budget import Budget
from fsr_core.backbones.connect import open_backbone
from fsr_core.backbones.messages import Reply, Request, ToolResult, ToolSpec
from fsr_core.backbones.model import Model
from fsr_core.backbones.prices import price
from fsr_core.errors import FsrError
from fsr_core.settings import Credentials
from tests.support.model_server import Answer, Fault, ModelServer
from tests.support.model_wire import Chat
from tests.support.models import ANTHROPIC, COMPATIBLE, HELLO, OPENAI, each_api, in_order, open_model

HI = in_order(Answer("Hi"))
LOOK = ToolSpec("look", "Look something up.", {"type": "object", "properties": {}})
SECTION = Request("You write.", ("Write on tea.",), (LOOK,), shared="All the notes.")
ROUTED_CLAUDE = "compatible:anthropic/claude-sonnet-5.6"
MARK = {"cache_control": {"type": "ephemeral"}}


def from_environment(server, monkeypatch, **more):
    for name, value in (server.environment() | more).items():
        monkeypatch.setenv(name, value)
    return Credentials.from_environment()


def test_a_key_for_several_workspaces_names_the_setting_and_then_works(monkeypatch):
    wanted = "anthropic-workspace-id is required when authenticating with an identity-linked API key"

    def answer(seen):
        return Answer(seen.headers["anthropic-workspace-id"]) if "wrkspc" in str(seen.headers) else Fault(400, wanted)

    with ModelServer(answer) as server:
        with pytest.raises(FsrError, match="ANTHROPIC_WORKSPACE_ID or the Workspace ID under “Anthropic” in Settings"):
            open_model(server.credentials(), ANTHROPIC).complete(HELLO)
        credentials = from_environment(server, monkeypatch, ANTHROPIC_WORKSPACE_ID="wrkspc_1")
        assert open_model(credentials, ANTHROPIC).complete(HELLO).text == "wrkspc_1"


def test_an_organisation_and_a_project_go_to_openai_alone(monkeypatch):
    with ModelServer(HI) as server:
        credentials = from_environment(server, monkeypatch, OPENAI_ORG_ID="org-1", OPENAI_PROJECT_ID="proj_1")
        for spec in (OPENAI, COMPATIBLE):
            open_model(credentials, spec).complete(HELLO)
    sent = [(seen.headers.get("openai-organization"), seen.headers.get("openai-project")) for seen in server.requests]
    assert sent == [("org-1", "proj_1"), (None, None)]


def test_a_wrong_organisation_is_not_blamed_on_the_key():
    fault = Fault(401, "OpenAI-Organization header should match organization for API key", "mismatched_organization")
    with ModelServer(in_order(fault)) as server, pytest.raises(FsrError, match="OPENAI_ORG_ID"):
        open_model(server.credentials(), OPENAI).complete(HELLO)


@pytest.mark.parametrize(
    ("spec", "fault"),
    [
        (OPENAI, Fault(400, "Your prompt was flagged.", "invalid_prompt")),
        (OPENAI, Fault(200, "This content was flagged.", "bio_policy")),
        (OPENAI, Fault(200, "This content was flagged.", "cyber_policy")),
        (COMPATIBLE, Fault(400, "The prompt was flagged.", "content_filter")),
        (COMPATIBLE, Fault(403, "This model requires moderation. Your input was flagged.")),
    ],
)
def test_a_request_that_policy_refuses_is_a_refused_reply_and_is_not_sent_again(spec, fault):
    with ModelServer(in_order(fault)) as server:
        reply = open_model(server.credentials(), spec).complete(HELLO)
    assert (reply.stop, len(server.requests)) == ("refused", 1)
    assert "flagged" in reply.text and "127.0.0.1" not in reply.text


@each_api
def test_the_output_limit_rises_for_a_model_that_thinks_at_length(spec):
    with ModelServer(in_order(Answer("Done.", reasoning="hmm " * 20_000))) as server:
        model = open_model(server.credentials(), spec)
        assert [model.complete(HELLO).stop for _ in range(2)] == ["complete"] * 2
    assert [seen.max_output for seen in server.requests] == [16_000, 32_000, 32_000]


def test_the_output_limit_rises_no_further_than_the_model_allows():
    def answer(seen):
        return Fault(400, "max_tokens is too large") if seen.max_output > 20_000 else Answer(reasoning="hmm " * 30_000)

    with ModelServer(answer) as server:
        assert open_model(server.credentials()).complete(HELLO).stop == "cut_off"
    assert len(server.requests) == 3


def test_a_model_that_repeats_itself_gets_no_higher_limit():
    with ModelServer(in_order(Answer("Sales rose. " * 9000))) as server:
        model = open_model(server.credentials())
        assert [model.complete(HELLO).stop for _ in range(2)] == ["cut_off"] * 2
    assert [seen.max_output for seen in server.requests] == [16_000] * 2


@pytest.mark.parametrize(
    ("spec", "sent"),
    [
        (ANTHROPIC, {"output_config": {"effort": "low"}}),
        (OPENAI, {"reasoning": {"effort": "low"}}),
        (COMPATIBLE, {"reasoning_effort": "low"}),
    ],
)
def test_reasoning_effort_is_sent_and_dropped_with_a_notice_if_it_is_refused(spec, sent):
    notices = []
    with ModelServer(in_order(Fault(400, "Unsupported parameter: 'reasoning.effort'"), Answer("Hi"))) as server:
        model = Model(open_backbone(spec, server.credentials(), effort="low"), Budget(9, 10**6), print, lambda: None)
        model.notice = notices.append
        assert model.complete(HELLO).text == "Hi"
    assert [sent.items() <= seen.body.items() for seen in server.requests] == [True, False]
    assert "reasoning effort “low”" in notices[0]


def test_streamed_reasoning_goes_back_in_whole_blocks_until_its_past_changes(monkeypatch):
    block = {"type": "reasoning.text", "format": "anthropic-claude-v1", "index": 0}
    sealed = [{"type": "reasoning.encrypted", "data": data, "index": 1} for data in ("a", "b")]
    pieces = [block | {"text": "Let", "signature": ""}, block | {"text": " me"}, block | {"signature": "Et8"}, *sealed]
    events = [{"choices": [{"delta": {"reasoning_details": [piece]}}]} for piece in pieces]
    monkeypatch.setattr(Chat, "write", lambda *_: [*events, {"choices": [{"finish_reason": "stop"}]}])
    with ModelServer(HI) as server:
        model = open_model(server.credentials())
        first = model.complete(HELLO)
        for reply in (first, replace(first, past_changed=True)):
            model.complete(Request("", ("Hello", reply, "Go on.")))
    whole, changed = (seen.body["messages"][1] for seen in server.requests[1:])
    assert whole["reasoning_details"] == [block | {"text": "Let me", "signature": "Et8"}, *sealed]
    assert "reasoning_details" not in changed


def test_deepseek_gets_reasoning_on_every_turn_including_those_that_we_insert():
    def answer(seen):
        if all(turn.get("reasoning_content") for turn in seen.body["messages"] if turn["role"] == "assistant"):
            return Answer("Hi", reasoning="Hm.")
        return Fault(400, "The `reasoning_content` in the thinking mode must be passed back to the API.")

    with ModelServer(answer) as server:
        model = open_model(server.credentials())
        first = model.complete(HELLO)
        assert model.complete(Request("", ("Hello", first, "More.", Reply("(cut off)"), "Shorter."))).text == "Hi"
    assert [turn.get("reasoning_content") for turn in server.requests[-1].body["messages"][1::2]] == ["Hm.", " "]


def test_a_model_that_takes_tools_only_through_responses_is_called_there():
    refusal = "Function tools with reasoning_effort are not supported in /v1/chat/completions. Use /v1/responses."

    def answer(seen):
        return Fault(400, refusal) if seen.api == "compatible" else Answer(calls=[("look", {})])

    with ModelServer(answer) as server:
        model = open_model(server.credentials())
        first = model.complete(SECTION)
        model.complete(replace(SECTION, messages=("Write on tea.", first, ToolResult(first.calls[0].id, "Tea."))))
    assert [seen.api for seen in server.requests] == ["compatible", "openai", "openai"]
    assert len({seen.headers["authorization"] for seen in server.requests}) == 1


@pytest.mark.parametrize(
    ("spec", "opening", "mark"),
    [
        (ANTHROPIC, lambda body: body["messages"][0], MARK),
        (ROUTED_CLAUDE, lambda body: body["messages"][1], MARK),
        (OPENAI, lambda body: body["input"][0], {"prompt_cache_breakpoint": {"mode": "explicit"}}),
    ],
)
def test_the_end_of_a_shared_briefing_is_marked_for_the_cache(spec, opening, mark):
    with ModelServer(HI) as server:
        open_model(server.credentials(), spec).complete(SECTION)
    shared, own = opening(server.requests[0].body)["content"]
    assert (shared["text"], own["text"]) == ("All the notes.\n\n", "Write on tea.")
    assert mark.items() <= shared.items()


def test_claude_behind_a_gateway_also_caches_the_system_prompt_and_the_latest_turn():
    with ModelServer(in_order(Answer(calls=[("look", {})]))) as server:
        model = open_model(server.credentials(), ROUTED_CLAUDE)
        first = model.complete(SECTION)
        model.complete(replace(SECTION, messages=("Write on tea.", first, ToolResult(first.calls[0].id, "Tea."))))
    marks = [str(message).count("cache_control") for message in server.requests[1].body["messages"]]
    assert marks == [1, 1, 0, 1]


@pytest.mark.parametrize(
    ("spec", "mark", "asked"),
    [(OPENAI, "prompt_cache_breakpoint", 2), (ROUTED_CLAUDE, "cache_control", 2), (COMPATIBLE, "cache", 1)],
)
def test_a_server_that_takes_no_marks_gets_the_briefing_as_one_text(spec, mark, asked):
    with ModelServer(lambda seen: Fault(400, f"Unknown: {mark}") if mark in str(seen.body) else Answer("Hi")) as server:
        open_model(server.credentials(), spec).complete(SECTION)
    assert (server.requests[-1].briefing, len(server.requests)) == ("All the notes.\n\nWrite on tea.", asked)


def test_sessions_that_share_a_briefing_wait_until_the_first_has_cached_it_and_then_go_together():
    seen_by_the_first, together = [], threading.Barrier(3, timeout=30)

    def answer(seen):
        if seen is server.requests[0]:
            threading.Event().wait(0.3)
            seen_by_the_first.append(len(server.requests))
        else:
            together.wait()
        return Answer("Hi")

    with ModelServer(answer) as server, ThreadPoolExecutor(4) as pool:
        model = open_model(server.credentials(), ANTHROPIC)
        list(pool.map(model.complete, [replace(SECTION, messages=(f"Section {n}",)) for n in range(4)]))
    assert seen_by_the_first == [1]


@pytest.mark.parametrize(
    ("name", "address", "same_as"),
    [
        ("openai/gpt-6.2-sol", "https://openrouter.ai/api/v1", "gpt-6.2-sol"),
        ("openai/gpt-6.2-sol:nitro", "https://openrouter.ai/api/v1", "gpt-6.2-sol"),
        ("openai/gpt-4o", "https://gateway.example.org/v1", "gpt-4o"),
        ("models/gemini-2.5-pro", "https://generativelanguage.googleapis.com/v1beta/openai/", "gemini-2.5-pro"),
    ],
)
def test_a_gateways_name_for_a_model_has_the_makers_price(name, address, same_as):
    cost = price(f"compatible:{name}", 10_000, 1000, base_url=address)
    assert cost and cost == price(f"compatible:{same_as}", 10_000, 1000, base_url=address)


@pytest.mark.parametrize(
    ("text", "calls"),
    [
        ('A note.\n\n<tools>\n{"name": "look", "arguments": {"at": "tea"}}\n</tools>', ['{"at": "tea"}']),
        ('<call>{"name": "look", "parameters": {}}</call>\n```json\n{"name": "look", "arguments": {}}', ["{}", "{}"]),
        ('<tools>\n{"name": "look", "arguments": {"at": "tea"} </tools>', ['{"at": "tea"}']),
        ('{"name": "look", "arguments": {"at": "te', []),
        ('{"name": "delete", "arguments": {}}', []),
        ('The page says {"name": "look", "arguments": {}} in a footnote.', []),
        ('<think>\n{"name": "look", "arguments": {}}\n</think>No need.', []),
    ],
)
def test_a_call_that_a_local_model_wrote_as_text_is_a_call(text, calls):
    with ModelServer(in_order(Answer(text))) as server:
        model = open_model(server.credentials())
        reply = model.complete(SECTION)
        model.complete(replace(SECTION, messages=("Write on tea.", reply)))
    assert [call.arguments for call in reply.calls] == calls
    assert len(server.requests[1].body["messages"][2].get("tool_calls", ())) == len(calls)

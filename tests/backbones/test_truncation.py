import pytest

from fsr_core.backbones.faults import TooLongError
from fsr_core.backbones.messages import Request, ToolResult
from tests.support.model_server import Answer, ModelServer
from tests.support.model_wire import Chat
from tests.support.models import in_order, open_model

LOOKS = in_order(Answer(calls=[("look", {})]))


def words(tokens):
    return "tea " * tokens


@pytest.mark.parametrize(("window", "tokens"), [(4096, 4200), (4096, 20_000), (6000, 9000)])
def test_a_reply_to_part_of_a_request_is_not_used_and_the_window_is_learnt(window, tokens):
    notices = []
    with ModelServer(LOOKS, window=window) as server:
        model = open_model(server.credentials())
        model.notice = notices.append
        with pytest.raises(TooLongError):
            model.complete(Request("", (words(tokens),)))
    assert model.window == window
    assert f"only {window:,} tokens" in notices[0] and "OLLAMA_CONTEXT_LENGTH" in notices[0]


@pytest.mark.parametrize(("window", "briefing", "result"), [(4096, 600, 3700), (6000, 3000, 3500)])
def test_a_briefing_that_is_dropped_on_a_later_turn_is_noticed(window, briefing, result):
    with ModelServer(LOOKS, window=window) as server:
        model = open_model(server.credentials())
        first = model.complete(Request("", (words(briefing),)))
        assert not server.probes
        with pytest.raises(TooLongError):
            model.complete(Request("", (words(briefing), first, ToolResult(first.calls[0].id, words(result)))))
    assert model.window == window


def test_a_count_that_only_looks_like_a_window_costs_one_probe():
    with ModelServer(LOOKS) as server:
        model = open_model(server.credentials())
        for _ in range(2):
            assert model.complete(Request("", (words(4095),))).usage.input == 4096
    assert (len(server.probes), model.window) == (1, 128_000)


def test_a_server_that_makes_its_counts_up_keeps_its_window(monkeypatch):
    done = {"choices": [{"delta": {"content": "Hi"}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 10}}
    monkeypatch.setattr(Chat, "write", lambda *_: [done])
    with ModelServer(LOOKS) as server:
        model = open_model(server.credentials())
        assert (model.complete(Request("", (words(9000),))).text, model.window) == ("Hi", 128_000)


def test_a_request_that_was_in_flight_when_the_window_was_learnt_is_not_trusted():
    def answer(_):
        if len(server.requests) == 1:
            with pytest.raises(TooLongError):
                model.complete(Request("", (words(9000),)))
        return Answer("Hi")

    with ModelServer(answer, window=4096) as server:
        model = open_model(server.credentials())
        with pytest.raises(TooLongError):
            model.complete(Request("", (words(5000),)))
    assert len(server.probes) == 1

import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate
from types import SimpleNamespace

import pytest

from fsr_core.backbones import limiter, patience
from fsr_core.backbones.faults import TooLongError
from fsr_core.backbones.messages import Request
from fsr_core.errors import FsrError, StoppedError
from tests.support.model_server import KEYS, Answer, Fault, ModelServer
from tests.support.models import HELLO, each_api, in_order, open_model

LONG = Request("", ("word " * 8000,))


def stop_when(condition):
    def checkpoint():
        if condition():
            raise StoppedError

    return checkpoint


@each_api
@pytest.mark.parametrize(
    ("fault", "named"),
    [
        (Fault(401, f"Incorrect key provided: {', '.join(KEYS.values())}"), "refused: check .*_API_KEY"),
        (Fault(400, "API key not valid. Please pass a valid API key."), "refused: check .*_API_KEY"),
        (Fault(404, "model: nonesuch", "not_found_error"), "backbone's name"),
        (Fault(400, "nonesuch is not a valid model ID"), "backbone's name"),
        (Fault(429, "You exceeded your current quota.", "insufficient_quota"), "_API_KEY has no credit"),
        (Fault(400, "Your credit balance is too low to access the API."), "_API_KEY has no credit"),
        (Fault(429, "Daily limit.", headers={"Retry-After": "3600"}), "60 minutes"),
        (Fault(400, "Something\nnew"), "refused.*Something new"),
    ],
)
def test_what_no_wait_cures_stops_after_one_request_with_one_line_and_no_key(spec, fault, named):
    with ModelServer(in_order(fault)) as server, pytest.raises(FsrError, match=named) as raised:
        open_model(server.credentials(), spec).complete(HELLO)
    [seen] = server.requests
    assert "\n" not in str(raised.value)
    assert KEYS[seen.api] not in "".join(traceback.format_exception(raised.value))


@each_api
def test_a_busy_server_and_a_broken_stream_are_waited_out(spec):
    usages = []
    quota = Fault(429, "You exceeded your current quota, please check your plan and billing details.")
    faults = quota, Fault(529), Fault(200, "Overloaded", "overloaded_error"), Answer("Half", stop="broken")
    with ModelServer(in_order(*faults, Answer("Whole"))) as server:
        assert open_model(server.credentials(), spec, usages=usages).complete(HELLO).text == "Whole"
    assert len(server.requests) == 5
    assert len(usages) == 2  # the reply that broke off was billed as well


def test_a_server_that_stays_down_fails_the_run(monkeypatch):
    monkeypatch.setattr(patience, "RUN_SECONDS", 0.2)
    with ModelServer(in_order(Fault(500, "Down."))) as server, pytest.raises(FsrError, match=r"\(500\).*Gave up"):
        open_model(server.credentials()).complete(HELLO)
    assert 2 <= len(server.requests) <= 8


def test_a_session_keeps_waiting_while_other_calls_get_through(monkeypatch):
    clock = SimpleNamespace(now=1.0, monotonic=lambda: clock.now)
    for module in (patience, limiter):
        monkeypatch.setattr(module, "time", clock)
    monkeypatch.setattr(limiter.Limiter, "back_off", lambda *_: None)

    def answer(seen):
        if seen.briefing == "Hello" or clock.now > 600:
            return Answer("Hi")
        model.complete(HELLO)
        clock.now += 60
        return Fault(429, "Rate limit reached on tokens per min.")

    with ModelServer(answer) as server:
        model = open_model(server.credentials())
        assert model.complete(Request("", ("Unlucky",))).text == "Hi"


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_holds_back_every_session_on_the_endpoint(as_date):
    busy = Fault(429, headers={"Retry-After": formatdate(time.time() + 60, usegmt=True) if as_date else "60"})
    polls = iter(range(100))
    with ModelServer(in_order(busy, Answer("Too early"))) as server:
        for _ in range(2):
            checkpoint = stop_when(lambda: server.requests and next(polls) % 3 == 2)
            with pytest.raises(StoppedError):
                open_model(server.credentials(), checkpoint=checkpoint).complete(HELLO)
    assert len(server.requests) == 1


def test_sessions_settle_on_the_concurrency_that_the_server_allows():
    places = threading.Semaphore(2)

    def answer(_):
        if not places.acquire(blocking=False):
            return Fault(429)
        time.sleep(0.03)
        places.release()
        return Answer("Hi")

    with ModelServer(answer) as server, ThreadPoolExecutor(12) as pool:
        model = open_model(server.credentials())
        assert [reply.text for reply in pool.map(model.complete, [HELLO] * 24)] == ["Hi"] * 24
    assert len(server.requests) < 24 * 3


def test_stop_does_not_wait_for_a_silent_server():
    released = threading.Event()
    with ModelServer(lambda _: Answer(str(released.wait(30)))) as server:
        with pytest.raises(StoppedError):
            open_model(server.credentials(), checkpoint=stop_when(lambda: server.requests)).complete(HELLO)
        assert server.requests[0].output_tokens == 0
        released.set()


@pytest.mark.parametrize(
    "fault",
    [
        Fault(400, "prompt is too long: 10321 tokens > 8192 maximum"),
        Fault(400, "This model's maximum context length is 8192 tokens. However, you requested 26000 tokens."),
        Fault(400, "request (10321 tokens) exceeds the available context size (8192 tokens), try increasing it"),
        Fault(400, "The input token count (10321) exceeds the maximum number of tokens allowed (8192)."),
        Fault(429, "Request too large for gpt on tokens per min (TPM): Limit 8192, Requested 26000."),
        Fault(429, "This request would exceed the rate limit for your organization of 8,192 input tokens per minute."),
    ],
)
def test_the_window_that_a_server_states_is_adopted_and_the_request_is_not_repeated(fault):
    with ModelServer(in_order(fault)) as server:
        model = open_model(server.credentials())
        with pytest.raises(TooLongError):
            model.complete(LONG)
    assert (model.window, len(server.requests)) == (8192, 1)


def test_a_rate_limit_that_the_request_is_within_leaves_the_window_alone():
    fault = Fault(429, "This request would exceed the rate limit of 20,000 input tokens per minute.")
    with ModelServer(in_order(fault, Answer("Hi"))) as server:
        model = open_model(server.credentials())
        assert (model.complete(LONG).text, model.window) == ("Hi", 128_000)


@each_api
def test_too_long_with_no_figure_narrows_the_window_below_the_request(spec):
    with ModelServer(in_order(Fault(413))) as server:
        model = open_model(server.credentials(), spec)
        with pytest.raises(TooLongError):
            model.complete(LONG)
    assert 4000 < model.window < server.requests[0].input_tokens


def test_a_server_that_finds_everything_too_long_fails_the_run():
    with ModelServer(in_order(Fault(413))) as server, pytest.raises(FsrError, match="too small") as raised:
        open_model(server.credentials()).complete(HELLO)
    assert not isinstance(raised.value, TooLongError)


@pytest.mark.parametrize(
    "complaint",
    [
        "max_tokens: 16000 > 4096, which is the maximum allowed number of output tokens",
        "max_tokens is too large: 16000. This model supports at most 4096 completion tokens",
        "Invalid max_tokens value, the valid range of max_tokens is [1, 4096]",
        "This model's maximum context length is 4096 tokens. However, you requested 16020 tokens",
    ],
)
def test_an_output_limit_that_is_too_high_is_lowered_for_good(complaint):
    with ModelServer(lambda seen: Fault(400, complaint) if seen.max_output > 4096 else Answer("Hi")) as server:
        model = open_model(server.credentials())
        model.complete(HELLO)
        asked = len(server.requests)
        assert model.complete(HELLO).text == "Hi"
    assert len(server.requests) == asked + 1

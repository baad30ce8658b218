from concurrent.futures import ThreadPoolExecutor

import pytest

from fsr_core.backbones.messages import Usage
from fsr_core.backbones.prices import price
from fsr_core.errors import CapReachedError
from tests.support.model_server import Answer, ModelServer
from tests.support.models import ANTHROPIC, COMPATIBLE, HELLO, OPENAI, each_api, in_order, open_model

HI = in_order(Answer("Hi"))


@each_api
def test_the_cap_holds_when_parallel_sessions_write_all_that_they_may(spec):
    usages = []

    def session(model):
        with pytest.raises(CapReachedError):
            while True:
                model.complete(HELLO)

    with ModelServer(in_order(Answer("word " * 20_000)), lambda *_: 0.02) as server, ThreadPoolExecutor(8) as pool:
        model = open_model(server.credentials(), spec, caps=(1, 100_000), usages=usages)
        list(pool.map(session, [model] * 8))
    total = sum(usages, Usage())
    assert len(usages) == len(server.requests)
    assert 0.98 < ((total.input + total.output) / 100_000 if spec == COMPATIBLE else total.cost) <= 1


def test_a_call_waits_for_the_reservations_of_others_instead_of_failing():
    with ModelServer(HI, lambda *_: 0.02) as server, ThreadPoolExecutor(6) as pool:
        model = open_model(server.credentials(), caps=(1, 17_000))
        list(pool.map(model.complete, [HELLO] * 6))
    assert [seen.max_output for seen in server.requests] == [16_000] * 6


def test_a_small_cap_lowers_the_output_limit():
    with ModelServer(HI) as server:
        open_model(server.credentials(), OPENAI, caps=(0.02, 1)).complete(HELLO)
    assert 1900 < server.requests[0].max_output < 2000


def test_what_is_held_back_can_be_used_once_it_is_released():
    spent = {"caps": (1, 1), "usages": [Usage(cost=0.7)]}
    with ModelServer(HI) as server:
        with pytest.raises(CapReachedError, match=r"\$1, less what is kept back"):
            open_model(server.credentials(), ANTHROPIC, held_back=0.3, **spent).complete(HELLO)
        assert not server.requests
        assert open_model(server.credentials(), ANTHROPIC, **spent).complete(HELLO).text == "Hi"


def test_prices_count_cached_input_at_its_own_rate():
    assert price(ANTHROPIC, 100_000, 10_000) == pytest.approx(0.3)
    assert price(ANTHROPIC, 100_000, 10_000, cached=100_000) == pytest.approx(0.11)
    assert price("openai:nonesuch", 1, 1) is None
    assert price("extractive", 1, 1) is None


@pytest.mark.parametrize("host", ["localhost:11434", "127.0.0.1", "[::1]", "10.0.0.5", "gpu-box", "llm.internal"])
def test_a_model_on_a_private_server_has_no_price(host):
    assert price("compatible:deepseek-chat", 1000, 1000, base_url=f"http://{host}/v1") is None
    assert price("compatible:deepseek-chat", 1000, 1000, base_url="https://gateway.example.com/v1") > 0


def test_usage_adds_up_the_costs_that_are_known():
    assert Usage(1, 1, 1) + Usage(2, 0, 3, 0.5) == Usage(3, 1, 4, 0.5)
    assert (Usage(1) + Usage(2)).cost is None

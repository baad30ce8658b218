"""The three adapters against a real llama.cpp server. docs/backbones.md says how to start one."""

import os
from dataclasses import replace

import pytest

from fsr_core.backbones.connect import list_models
from fsr_core.backbones.faults import TooLongError
from fsr_core.backbones.messages import Request, ToolResult
from fsr_core.backbones.model import INPUT_MARGIN
from fsr_core.backbones.tokens import request_tokens
from fsr_core.react.tools import tool
from fsr_core.settings import PROVIDERS, Credentials, Endpoint
from tests.support.models import open_model

URL = os.environ.get("FSR_TEST_LLAMA_URL", "").rstrip("/").removesuffix("/v1")
WINDOW = 16_384
CREDENTIALS = Credentials(
    anthropic=Endpoint(key="none", base_url=URL),
    openai=Endpoint(key="none", base_url=f"{URL}/v1"),
    compatible=Endpoint(base_url=f"{URL}/v1"),
)
pytestmark = pytest.mark.skipif(not URL, reason="FSR_TEST_LLAMA_URL is not set")


@pytest.fixture(params=PROVIDERS)
def model(request):
    return open_model(CREDENTIALS, f"{request.param}:smollm3")


@pytest.mark.parametrize("provider", PROVIDERS)
def test_the_model_is_listed(provider):
    assert list_models(provider, CREDENTIALS) == ["smollm3"]


def test_a_conversation_is_answered_counted_and_cached(model):
    first = Request("Answer in one word.", ("What is the capital of France?",), max_output=60)
    reply = model.complete(first)
    assert (reply.stop, "Paris" in reply.text) == ("complete", True)
    again = model.complete(Request(first.system, (*first.messages, reply, "And of Italy?"), max_output=60))
    assert "Rome" in again.text
    assert 0 < again.usage.cached < again.usage.input


def test_a_reply_that_reaches_the_limit_is_marked_as_cut_off(model):
    reply = model.complete(Request("", ("Write a long essay on the history of banking.",), max_output=8))
    assert (reply.stop, reply.usage.output) == ("cut_off", 8)


def test_the_servers_real_window_is_learnt(model):
    with pytest.raises(TooLongError):
        model.complete(Request("", ("word " * 20_000,)))
    assert model.window == WINDOW


@pytest.mark.parametrize(
    "text",
    [
        "Revenue rose in the third quarter because demand for services grew faster than expected. ",
        "| Net sales | 81,797 | 82,959 | (1.4)% | $ 293,787 |\n",
        "2024年第三季度，公司营业收入同比增长12.5%，达到人民币450亿元。",
    ],
)
def test_what_the_budget_reserves_covers_the_real_count(text):
    request = Request("Read.", (text * 5,), max_output=1)
    counted = open_model(CREDENTIALS, "compatible:smollm3").complete(request).usage.input
    assert counted <= request_tokens(request) * INPUT_MARGIN


def test_a_tool_call_is_streamed_and_its_result_reaches_the_model(model):
    def look(at: str) -> str:
        """Look at something."""
        return "It is green."

    asked = Request("", ("Call look once, at the door.",), (tool(look).spec,), max_output=40)
    reply = model.complete(asked)
    assert (reply.calls[0].name, "door" in reply.calls[0].replayed_arguments()["at"]) == ("look", True)
    results = [ToolResult(call.id, "It is" + " green" * 20) for call in reply.calls]
    again = model.complete(replace(asked, messages=(*asked.messages, reply, *results), max_output=1))
    assert again.usage.input > reply.usage.input + reply.usage.output + 20

"""Chat Completions, as compatible servers speak it: Gemini, Ollama, vLLM, llama.cpp, OpenRouter, Azure."""

import json
import secrets
from collections.abc import Iterator
from typing import Any

import openai

from fsr_core.backbones.adapter import Adapter
from fsr_core.backbones.messages import Json, Message, Reply, Request, Stop, ToolCall, Usage
from fsr_core.backbones.server import Server

STOPS: dict[str, Stop] = {
    "length": "cut_off",
    "model_length": "cut_off",
    "abort": "cut_off",
    "error": "cut_off",
    "insufficient_system_resource": "cut_off",
    "content_filter": "refused",
}
REASONING_FIELDS = ("reasoning_content", "reasoning_details")
# The cap needs an output limit and the server's counts, but servers disagree on how to ask. Most know the first way.
OTHER_WAYS = ("max_completion_tokens", "stream_options")


class ChatCompletions(Adapter):
    def __init__(self, server: Server) -> None:
        super().__init__(server, openai, openai.OpenAI(**server.client_options()))
        self._complaints: frozenset[str] = frozenset()

    def _open(self, model: str, request: Request) -> Any:
        complaints = self._complaints
        limit = "max_completion_tokens" if "max_completion_tokens" in complaints else "max_tokens"
        system = [{"role": "system", "content": request.system}] if request.system else []
        try:
            return self._client.chat.completions.create(
                model=model,
                messages=[*system, *map(_message, request.messages)],
                tools=[{"type": "function", "function": vars(tool)} for tool in request.tools] or openai.omit,
                stream=True,
                stream_options=openai.omit if "stream_options" in complaints else {"include_usage": True},
                **{limit: request.max_output},
            )
        except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
            named = {name for name in OTHER_WAYS if name in str(error.body)} - complaints
            if not named or "too large" in str(error.body):
                raise
            self._complaints |= named
            return self._open(model, request)

    def _read(self, events: Iterator[Json]) -> Reply | None:
        message: Json = {}
        calls: list[Json] = []
        usage: Json = {}
        reason = None
        for event in events:
            usage = event.get("usage") or usage
            for choice in event.get("choices") or ():
                reason = choice.get("finish_reason") or reason
                delta = choice.get("delta") or {}
                for field in ("content", "refusal", *REASONING_FIELDS):
                    if piece := delta.get(field):
                        message[field] = message[field] + piece if field in message else piece
                for part in delta.get("tool_calls") or ():
                    _add_to_calls(calls, part)
        if reason is None:
            return None

        sent = usage.get("prompt_tokens") or 0
        # Gemini counts reasoning in the total alone, and bills it as output.
        written = max(usage.get("completion_tokens") or 0, (usage.get("total_tokens") or 0) - sent)
        details = usage.get("prompt_tokens_details") or {}
        reasoning = {field: message[field] for field in REASONING_FIELDS if field in message}
        return Reply(
            text=_text(message.get("content") or message.get("refusal") or ""),
            calls=tuple(ToolCall(call["id"], call["name"], call["arguments"]) for call in calls),
            stop="refused" if "refusal" in message else STOPS.get(reason, "complete"),
            usage=Usage(sent, details.get("cached_tokens") or 0, written),
            vendor=(reasoning, *(call["signature"] for call in calls)),
            cache_writes=details.get("cache_write_tokens") or 0,
        )


def _text(content: str | list[Json]) -> str:
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)


def _add_to_calls(calls: list[Json], part: Json) -> None:
    """Some servers give every call the same index, or none, and some give no id."""
    function = part.get("function") or {}
    index, identity, name = part.get("index"), part.get("id"), function.get("name")
    call = next((call for call in reversed(calls) if call["index"] == index), None)
    if call is None or (name and call["name"] and identity != call["id"]):
        call = {"index": index, "id": identity or secrets.token_hex(5), "name": "", "arguments": "", "signature": {}}
        calls.append(call)
    call["name"] = name or call["name"]
    arguments = function.get("arguments") or ""
    call["arguments"] += arguments if isinstance(arguments, str) else json.dumps(arguments)
    if "extra_content" in part:  # Gemini's thought signature
        call["signature"] = {"extra_content": part["extra_content"]}


def _message(message: Message) -> Json:
    if isinstance(message, str):
        return {"role": "user", "content": message}
    if not isinstance(message, Reply):
        return {"role": "tool", "tool_call_id": message.call_id, "content": message.text}
    reasoning, *signatures = message.vendor or ({},)
    calls = [
        {
            "id": call.id,
            "type": "function",
            "function": {"name": call.name, "arguments": call.arguments if call.replayed_arguments() else "{}"},
            **signature,
        }
        for call, signature in zip(message.calls, signatures, strict=True)
    ]
    return {"role": "assistant", "content": message.text, **reasoning, **({"tool_calls": calls} if calls else {})}

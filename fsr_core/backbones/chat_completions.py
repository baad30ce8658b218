"""Chat Completions, as compatible servers speak it: Gemini, Ollama, vLLM, llama.cpp, OpenRouter, Azure."""

import json
import secrets
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import openai

from fsr_core.backbones.adapter import Adapter
from fsr_core.backbones.messages import Json, Message, Reply, Request, Stop, ToolCall, Usage
from fsr_core.backbones.server import Server
from fsr_core.backbones.tokens import is_looping
from fsr_core.backbones.written_calls import written_calls

STOPS: dict[str, Stop] = {
    "length": "cut_off",
    "model_length": "cut_off",
    "abort": "cut_off",
    "error": "cut_off",
    "insufficient_system_resource": "cut_off",
    "content_filter": "refused",
}
REASONING_FIELDS = ("reasoning_content", "reasoning_details")
EVENTS_BETWEEN_LOOKS = 200
CACHE_MARK = {"cache_control": {"type": "ephemeral"}}


class ChatCompletions(Adapter):
    # The cap needs an output limit and the server's counts, but servers disagree on how to ask.
    negotiable = ("max_completion_tokens", "stream_options", "cache_control", "reasoning_content")

    def __init__(self, server: Server) -> None:
        super().__init__(server, openai, openai.OpenAI(**server.client_options()))

    def send(self, model: str, request: Request, on_event: Callable[[], None]) -> Reply:
        reply = super().send(model, request, on_event)
        calls = () if reply.calls else written_calls(reply.text, [tool.name for tool in request.tools])
        return replace(reply, text="", calls=calls, vendor=(*reply.vendor, *({} for _ in calls))) if calls else reply

    def _open(self, model: str, request: Request) -> Any:
        complaints = self._complaints
        limit = "max_completion_tokens" if "max_completion_tokens" in complaints else "max_tokens"
        return self._client.chat.completions.create(
            model=model,
            messages=self._messages(model, request),
            tools=[{"type": "function", "function": vars(tool)} for tool in request.tools] or openai.omit,
            reasoning_effort=request.effort or openai.omit,
            stream=True,
            stream_options=openai.omit if "stream_options" in complaints else {"include_usage": True},
            **{limit: request.max_output},
        )

    def _messages(self, model: str, request: Request) -> list[Json]:
        # Behind a gateway Claude caches only what is marked. OpenRouter passes marks on to GPT models too.
        takes_marks = "claude" in model.lower() or (model.startswith("openai/") and "openrouter" in self.server.host)
        mark = CACHE_MARK if takes_marks and "cache_control" not in self._complaints else None
        system: list[Json] = [{"role": "system", "content": request.system}] if request.system else []
        messages = [*system, {"role": "user", "content": request.opening(mark)}, *map(_message, request.messages[1:])]
        for message in (*system, messages[-1]) if mark else ():
            text = message["content"]
            *parts, last = [{"type": "text", "text": text}] if isinstance(text, str) else text
            message["content"] = [*parts, last | CACHE_MARK]
        if "reasoning_content" in self._complaints:  # DeepSeek wants it on every turn, and refuses an empty one
            return [{"reasoning_content": " ", **m} if m["role"] == "assistant" else m for m in messages]
        return messages

    def _read(self, events: Iterator[Json]) -> Reply | None:
        message: Json = {}
        calls: list[Json] = []
        usage: Json = {}
        reason = None
        for number, event in enumerate(events, 1):
            usage = event.get("usage") or usage
            for choice in event.get("choices") or ():
                reason = choice.get("finish_reason") or reason
                delta = choice.get("delta") or {}
                for field in ("content", "refusal", *REASONING_FIELDS):
                    if piece := delta.get(field):
                        message[field] = message[field] + piece if field in message else piece
                for part in delta.get("tool_calls") or ():
                    _add_to_calls(calls, part)
            if number % EVENTS_BETWEEN_LOOKS == 0 and is_looping(
                _text(message.get("content") or "") + "".join(call["arguments"] for call in calls)
            ):
                reason = "length"  # a local server would take an hour to reach the limit
                break
        if reason is None:
            return None

        sent = usage.get("prompt_tokens") or 0
        # Gemini counts reasoning in the total alone, and bills it as output.
        written = max(usage.get("completion_tokens") or 0, (usage.get("total_tokens") or 0) - sent)
        details = usage.get("prompt_tokens_details") or {}
        reasoning = {field: message[field] for field in REASONING_FIELDS if field in message}
        if "reasoning_details" in reasoning:
            reasoning["reasoning_details"] = _whole_blocks(reasoning["reasoning_details"])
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


def _whole_blocks(pieces: list[Json]) -> list[Json]:
    """OpenRouter streams a block of reasoning in pieces, and its signature holds only for the whole."""
    blocks: list[Json] = []
    for piece in pieces:
        kind = piece.get("type"), piece.get("index")
        block = next((b for b in reversed(blocks) if (b.get("type"), b.get("index")) == kind), None)
        # Encrypted blocks come whole, and some providers give all blocks one index.
        if block is None or "data" in piece or (block.get("signature") and piece.get("text")):
            blocks.append(dict(piece))
            continue
        for field, value in piece.items():
            if value:
                block[field] = (block.get(field) or "") + value if field in ("text", "summary") else value
    return blocks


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
    if message.past_changed:  # Claude's thinking is signed for the messages before it
        reasoning = {field: value for field, value in reasoning.items() if not _signed_by_claude(value)}
    return {"role": "assistant", "content": message.text, **reasoning, **({"tool_calls": calls} if calls else {})}


def _signed_by_claude(reasoning: str | list[Json]) -> bool:
    return not isinstance(reasoning, str) and any("claude" in str(block.get("format")) for block in reasoning)

"""Anthropic's Messages API."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import anthropic

from fsr_core.backbones.adapter import Adapter
from fsr_core.backbones.messages import Json, Message, Reply, Request, Stop, ToolCall, Usage
from fsr_core.backbones.server import Server

CACHE = {"type": "ephemeral"}
STOPS: dict[str, Stop] = {
    "max_tokens": "cut_off",
    "model_context_window_exceeded": "cut_off",
    "schema_enforcement_failed": "cut_off",
    "pause_turn": "cut_off",
    "refusal": "refused",
}


class AnthropicMessages(Adapter):
    def __init__(self, server: Server) -> None:
        super().__init__(server, anthropic, anthropic.Anthropic(**server.client_options(), open_telemetry=False))

    def _open(self, model: str, request: Request) -> Any:
        turns = groupby(request.messages, lambda message: "assistant" if isinstance(message, Reply) else "user")
        messages: list[Json] = [{"role": role, "content": [b for m in ms for b in _blocks(m)]} for role, ms in turns]
        if request.shared:
            messages[0]["content"][:1] = request.opening({"cache_control": CACHE})
        # The system prompt's mark serves every session of a role, and the top-level one this session's next turn.
        system = [{"type": "text", "text": request.system, "cache_control": CACHE}]
        tools = [{"name": t.name, "description": t.description, "input_schema": t.parameters} for t in request.tools]
        return self._client.messages.create(
            model=model,
            system=system if request.system else anthropic.omit,
            messages=messages,
            tools=tools or anthropic.omit,
            max_tokens=request.max_output,
            output_config={"effort": request.effort} if request.effort else anthropic.omit,
            cache_control=CACHE,
            stream=True,
        )

    def _read(self, events: Iterator[Json]) -> Reply | None:
        # Not the SDK's accumulator: it raises on broken tool JSON, losing the usage, and completes cut-off JSON.
        blocks: dict[int, Json] = {}
        arguments: dict[int, str] = defaultdict(str)
        counts: dict[str, int] = defaultdict(int)
        reason = None
        for event in events:
            match event:
                case {"type": "content_block_start", "index": index, "content_block": block}:
                    blocks[index] = block
                case {"type": "content_block_delta", "index": index, "delta": delta}:
                    arguments[index] += delta.get("partial_json", "")
                    for field in delta.keys() & {"text", "thinking", "signature"}:
                        blocks[index][field] = blocks[index].get(field, "") + delta[field]
                case {"type": "message_delta", "delta": delta}:
                    reason = delta.get("stop_reason")
            usage = event.get("message", event).get("usage") or {}
            counts.update({name: count for name, count in usage.items() if count})
        if reason is None:
            return None

        calls = {i: ToolCall(b["id"], b["name"], arguments[i]) for i, b in blocks.items() if b["type"] == "tool_use"}
        for index, call in calls.items():
            blocks[index]["input"] = call.replayed_arguments()
        cached, written = counts["cache_read_input_tokens"], counts["cache_creation_input_tokens"]
        return Reply(
            text="".join(block.get("text", "") for block in blocks.values()),
            calls=tuple(calls.values()),
            stop=STOPS.get(reason, "complete"),
            usage=Usage(counts["input_tokens"] + cached + written, cached, counts["output_tokens"]),
            # The API sends blank text blocks, but refuses to take them back.
            vendor=tuple(b for b in blocks.values() if b["type"] != "text" or b.get("text", "").strip()),
            cache_writes=written,
        )


def _blocks(message: Message) -> tuple[Json, ...]:
    if isinstance(message, str):
        return ({"type": "text", "text": message},)
    if isinstance(message, Reply):
        # A thinking block is signed for the messages before it, and the API refuses it once they have changed.
        kept = (block for block in message.vendor if not (message.past_changed and "thinking" in block["type"]))
        return tuple(kept) or _blocks(message.text)
    return ({"type": "tool_result", "tool_use_id": message.call_id, "content": message.text},)

"""OpenAI's Responses API."""

from collections.abc import Iterator
from typing import Any

import openai

from fsr_core.backbones.adapter import Adapter
from fsr_core.backbones.faults import diagnose
from fsr_core.backbones.messages import Json, Message, Reply, Request, Stop, ToolCall, Usage
from fsr_core.backbones.server import Server

# By itself the API caches a whole request, for the next turn. Older models cache any prefix, and take no mark.
CACHE_MARK = "prompt_cache_breakpoint"


class OpenAIResponses(Adapter):
    negotiable = (CACHE_MARK,)

    def __init__(self, server: Server) -> None:
        super().__init__(server, openai, openai.OpenAI(**server.client_options()))

    def _open(self, model: str, request: Request) -> Any:
        # Strict mode, the default, would make every optional argument required.
        tools = [{"type": "function", "strict": False, **vars(tool)} for tool in request.tools]
        mark = None if CACHE_MARK in self._complaints else {CACHE_MARK: {"mode": "explicit"}}
        opening = {"role": "user", "content": request.opening(mark, "input_text")}
        return self._client.responses.create(
            model=model,
            instructions=request.system or openai.omit,
            input=[opening, *(item for message in request.messages[1:] for item in _items(message))],
            tools=tools or openai.omit,
            max_output_tokens=request.max_output,
            reasoning={"effort": request.effort} if request.effort else openai.omit,
            store=False,  # or the provider keeps the analyst's documents for 30 days
            stream=True,
        )

    def _read(self, events: Iterator[Json]) -> Reply | None:
        items: list[Json] = []
        reply = None
        for event in events:
            match event:
                case {"type": "response.output_item.done", "item": item}:
                    items.append(item)
                case {"type": "response.completed" | "response.incomplete", "response": response}:
                    reply = _reply(response, items or response.get("output") or [])
                case {"type": "response.failed", "response": response}:
                    raise diagnose(self.server, None, response.get("error"), {})
                case {"type": "error"}:
                    raise diagnose(self.server, None, event, {})
        return reply


def _reply(response: Json, items: list[Json]) -> Reply:
    parts = [part for item in items if item["type"] == "message" for part in item["content"]]
    reason = (response.get("incomplete_details") or {}).get("reason")
    stop: Stop = "cut_off" if response.get("status") == "incomplete" else "complete"
    if reason == "content_filter" or any(part["type"] == "refusal" for part in parts):
        stop = "refused"
    usage = response.get("usage") or {}
    details = usage.get("input_tokens_details") or {}
    return Reply(
        text="".join(part.get("text") or part.get("refusal") or "" for part in parts),
        calls=tuple(ToolCall(i["call_id"], i["name"], i["arguments"]) for i in items if i["type"] == "function_call"),
        stop=stop,
        usage=Usage(usage.get("input_tokens", 0), details.get("cached_tokens") or 0, usage.get("output_tokens", 0)),
        vendor=tuple(items),
        cache_writes=details.get("cache_write_tokens") or 0,
    )


def _items(message: Message) -> tuple[Json, ...]:
    if isinstance(message, str):
        return ({"role": "user", "content": message},)
    if isinstance(message, Reply):
        own = tuple(item for item in message.vendor if "type" in item)  # the session may have begun on Chat Completions
        return own or ({"type": "message", "role": "assistant", "content": message.text},)
    return ({"type": "function_call_output", "call_id": message.call_id, "output": message.text},)

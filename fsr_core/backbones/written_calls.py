"""Tool calls that a small model wrote as text, because it used other tags than its server looks for."""

import json
import re
import secrets
from collections.abc import Collection
from contextlib import suppress

from fsr_core.backbones.messages import ToolCall

_START = re.compile(r'^[ \t]*(?:<\w+>)?\[?[ \t]*(?=\{\s*"name"\s*:)', re.MULTILINE)
_DECODER = json.JSONDecoder(strict=False)


def written_calls(text: str, tools: Collection[str]) -> tuple[ToolCall, ...]:
    """Whole JSON objects that start a line and name one of `tools`, with its arguments."""
    calls, text = [], text.rpartition("</think>")[2]
    for start in _START.finditer(text):
        with suppress(ValueError):
            match _DECODER.raw_decode(text, start.end())[0]:
                case {"name": str(name), "arguments": dict(given)} | {"name": str(name), "parameters": dict(given)}:
                    if name in tools:
                        calls.append(ToolCall(secrets.token_hex(5), name, json.dumps(given, ensure_ascii=False)))
    return tuple(calls)

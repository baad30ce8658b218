"""Tool calls that a small model wrote as text, because it used other tags than its server looks for.

Forcing a call with `tool_choice` is no cure: llama.cpp then lets such a model write on until its output limit.
"""

import json
import re
import secrets
from collections.abc import Collection
from contextlib import suppress

from fsr_core.backbones.messages import ToolCall

_START = re.compile(
    r'^[ \t]*(?:<\w+>)?\[?[ \t]*\{\s*"name"\s*:\s*"(\w+)"\s*,\s*"(?:arguments|parameters)"\s*:\s*(?=\{)', re.MULTILINE
)
_DECODER = json.JSONDecoder(strict=False)


def written_calls(text: str, tools: Collection[str]) -> tuple[ToolCall, ...]:
    """JSON objects that start a line and name one of `tools`. The arguments must be whole, but such models often
    forget the brace after them."""
    calls, text = [], text.rpartition("</think>")[2]
    for start in (start for start in _START.finditer(text) if start[1] in tools):
        with suppress(ValueError):
            arguments = json.dumps(_DECODER.raw_decode(text, start.end())[0], ensure_ascii=False)
            calls.append(ToolCall(secrets.token_hex(5), start[1], arguments))
    return tuple(calls)

"""Token counts without a tokenizer. They lean high, since they guard the window and the cap."""

import json
import string

from fsr_core.backbones.messages import Message, Reply, Request

MESSAGE_OVERHEAD = 8
TOOLS_OVERHEAD = 350  # providers add their own instructions on how to call tools


def _kind(byte: int) -> str:
    character = chr(byte)
    if byte > 127:
        return "u"
    if character in string.ascii_letters:
        return "A" if character.isupper() else "a"
    return "0" if character.isdigit() else " " if character == " " else "."


_KINDS = "".join(map(_kind, range(256))).encode("ascii")


def estimate_tokens(text: str) -> int:
    """Prose runs at about four characters a token, but many tokenizers spend a whole token on each digit, on the
    space before it and on each mark, and more than one on a Chinese character (three bytes)."""
    kinds = text.encode("utf-8", "replace").translate(_KINDS)
    whole = kinds.count(b"0") + kinds.count(b" 0") + kinds.count(b".")
    return int(whole + kinds.count(b"u") / 2 + kinds.count(b"A") / 2 + (kinds.count(b"a") + kinds.count(b" ")) / 4) + 1


def message_tokens(message: Message) -> int:
    if isinstance(message, Reply):
        visible = estimate_tokens(message.text + "".join(call.name + call.arguments for call in message.calls))
        # Reasoning that goes back with a reply is counted only in its usage.
        return max(visible, message.usage.output if message.vendor else 0) + MESSAGE_OVERHEAD * (1 + len(message.calls))
    return estimate_tokens(message if isinstance(message, str) else message.text) + MESSAGE_OVERHEAD


def request_tokens(request: Request) -> int:
    tools = [
        json.dumps([tool.name, tool.description, tool.parameters], separators=(",", ":")) for tool in request.tools
    ]
    overhead = TOOLS_OVERHEAD if tools else 0
    return overhead + sum(map(message_tokens, (request.system + request.shared, *tools, *request.messages)))


def cut_to_tokens(text: str, limit: int) -> str:
    """The start of a text, within `limit`. It ends with a whole line or word, so that no figure loses digits."""
    while (size := estimate_tokens(text)) > max(limit, 1):
        text = text[: len(text) * limit // size]
        boundaries = (text.rfind(mark, len(text) * 3 // 4) for mark in ("\n", "。", " "))
        text = text[: next((at for at in boundaries if at > 0), len(text))]
    return text


def is_looping(written: str) -> bool:
    """Whether a model has begun to repeat itself, and would go on until any limit."""
    return len(written) > 2000 and written.count(written[-200:]) >= 5

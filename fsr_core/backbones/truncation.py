"""Noticing a server that drops part of a long request and reports no error, as Ollama does.

Its token count gives it away. Counts vary with the tokenizer, so they only raise a suspicion, which a probe settles.
"""

from fsr_core.backbones.messages import Message, Reply, Request
from fsr_core.backbones.tokens import request_tokens

SMALLEST_WINDOW = 1024
"""A lower count for the probe is no window: that server does not count in earnest."""
MOST_CHARACTERS_A_TOKEN = 5
PROBE_WORD = " the"  # one token for every tokenizer


def looks_truncated(request: Request, counted: int) -> bool:
    """Whether the count is too low for what was sent, or stops at a usual window where more was to be expected."""
    window = 1 << round(counted * 0.75).bit_length()  # the nearest power of two
    if SMALLEST_WINDOW <= window < request_tokens(request) and -1 <= counted - window <= 3:
        return True
    opening = (request.system, request.shared)
    if counted < _characters(*opening, *request.messages) / MOST_CHARACTERS_A_TOKEN:
        return True
    replies = [(at, message) for at, message in enumerate(request.messages) if isinstance(message, Reply)]
    if not replies or replies[-1][1].past_changed:
        return False
    # Whole messages may have been dropped. A history only grows, so the count for the turn before is a yardstick.
    at, last = replies[-1]
    before = last.usage.input - sum(reply.usage.output for _, reply in replies[:-1])  # templates may drop reasoning
    added = _characters(*request.messages[at:])
    rate = last.usage.input / (_characters(*opening, *map(str, request.tools), *request.messages[:at]) or 1)
    next_window = 1 << counted.bit_length()
    return counted < before + added / MOST_CHARACTERS_A_TOKEN or before + added * rate > next_window


def probe(tokens: int) -> Request:
    """A request whose size is known without the tokenizer."""
    return Request("", (f"{PROBE_WORD * tokens}\n\nThis only measures the window. Reply with OK.",), max_output=16)


def window_shown(tokens: int, counted: int) -> int | None:
    """The window, if the server's count for `probe(tokens)` shows one."""
    return counted if SMALLEST_WINDOW <= counted < tokens * 0.98 else None


def _characters(*messages: Message) -> int:
    return sum(len(" ".join((message if isinstance(message, str) else message.text).split())) for message in messages)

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
    """Whether the server counted fewer tokens than it was sent, or just as many as a window tends to hold."""
    window = 1 << round(counted * 0.75).bit_length()
    fills_a_window = SMALLEST_WINDOW <= window < request_tokens(request) and -1 <= counted - window <= 3
    return fills_a_window or counted < _fewest_tokens(request)


def probe(tokens: int) -> Request:
    """A request whose size is known without the tokenizer."""
    return Request("", (f"{PROBE_WORD * tokens}\n\nThis only measures the window. Reply with OK.",), max_output=16)


def window_shown(tokens: int, counted: int) -> int | None:
    """The window, if the server's count for `probe(tokens)` shows one."""
    return counted if SMALLEST_WINDOW <= counted < tokens * 0.98 else None


def _fewest_tokens(request: Request) -> float:
    """A history only grows, so it holds at least what the server counted on the turn before and the messages since."""
    messages = request.messages
    fewest = sum(map(_fewest_in, (request.system, request.shared, *messages)))
    replies = [(at, message) for at, message in enumerate(messages) if isinstance(message, Reply)]
    if replies and not replies[-1][1].past_changed:
        at, last = replies[-1]
        reasoning = sum(reply.usage.output for _, reply in replies[:-1])  # which chat templates may leave out
        fewest = max(fewest, last.usage.input - reasoning + sum(map(_fewest_in, messages[at:])))
    return fewest


def _fewest_in(message: Message) -> float:
    text = message if isinstance(message, str) else message.text
    return len(" ".join(text.split())) / MOST_CHARACTERS_A_TOKEN

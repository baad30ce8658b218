"""The messages of one session, kept within the window."""

from collections.abc import Sequence
from dataclasses import replace

from fsr_core.backbones.messages import Message, Reply, Request, ToolResult, ToolSpec
from fsr_core.backbones.tokens import cut_to_tokens, estimate_tokens, message_tokens, request_tokens
from fsr_core.react.tools import Result

LARGEST_RESULT = 16_000
SMALLEST_RESULT = 150
# Changing an old message voids the provider's cache from there on, so make room for several turns at a time.
FILL_AFTER_CLEARING = 0.6
CUT = "\n[The rest was cut to fit. Ask for a smaller part, or for less at once.]"
READ_AGAIN = "Make the call again if you need it."


def result_limit(window: int) -> int:
    """The most tokens of one tool result that a model is shown. Tools that page should stay below it."""
    return min(window // 3, LARGEST_RESULT)


def bounded(text: str, limit: int) -> str:
    if estimate_tokens(text) <= limit:
        return text or "(nothing)"
    return cut_to_tokens(text, limit - estimate_tokens(CUT)) + CUT


class History:
    def __init__(self, system: str, briefing: str, tools: Sequence[ToolSpec], shared: str = "") -> None:
        self.tools = tuple(tools)
        self._system, self._shared = system, shared
        self._messages: list[Message] = [briefing]
        self._pointers: dict[int, str] = {}  # by position, for the results that are still whole
        self._unread = 1  # the position of the first message that the model has not answered

    def add_feedback(self, reply: Reply, feedback: str) -> None:
        self._add_reply(reply)
        self._messages.append(feedback)

    def add_results(self, reply: Reply, results: Sequence[Result]) -> None:
        self._add_reply(reply)
        for call, result in zip(reply.calls, results, strict=True):
            self._pointers[len(self._messages)] = f"[Removed to make room. {result.pointer or READ_AGAIN}]"
            self._messages.append(ToolResult(call.id, result.text))

    def drop_tools(self) -> None:
        self.tools = ()
        self._messages[0] = f"{self._messages[0]}\n\nYou have no tools here. Answer in plain text."

    def request(self, room: int) -> Request | None:
        """The next request, or None if it cannot be made to fit."""
        if self._size() > room:
            self._clear_old_results(int(room * FILL_AFTER_CLEARING))
            self._cut_new_results(room)
        return self._request() if self._size() <= room else None

    def _add_reply(self, reply: Reply) -> None:
        self._messages.append(reply)
        self._unread = len(self._messages)

    def _request(self) -> Request:
        return Request(self._system, tuple(self._messages), self.tools, shared=self._shared)

    def _size(self) -> int:
        return request_tokens(self._request())

    def _results(self) -> dict[int, ToolResult]:
        return {at: m for at, m in enumerate(self._messages) if at in self._pointers and isinstance(m, ToolResult)}

    def _clear_old_results(self, target: int) -> None:
        excess = self._size() - target
        for at, result in self._results().items():
            if excess <= 0 or at >= self._unread:
                return
            pointer = replace(result, text=self._pointers.pop(at))
            if (saved := message_tokens(result) - message_tokens(pointer)) > 0:
                later = (replace(m, past_changed=True) if isinstance(m, Reply) else m for m in self._messages[at + 1 :])
                self._messages[at:] = [pointer, *later]
                excess -= saved

    def _cut_new_results(self, room: int) -> None:
        """Share what room is left. The short results take what they need, and the long ones split the rest."""
        new = {at: result for at, result in self._results().items() if at >= self._unread}
        left = room - self._size() + sum(estimate_tokens(result.text) for result in new.values())
        for done, at in enumerate(sorted(new, key=lambda at: message_tokens(new[at]))):
            text = bounded(new[at].text, max(left // (len(new) - done), SMALLEST_RESULT))
            self._messages[at] = replace(new[at], text=text)
            left -= estimate_tokens(text)

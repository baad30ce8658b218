"""A conversation in terms that belong to no vendor."""

import json
from dataclasses import dataclass
from typing import Any, Literal

Json = dict[str, Any]
Stop = Literal["complete", "cut_off", "refused"]


@dataclass(frozen=True)
class Usage:
    """Token counts and their cost in US dollars. `input` includes `cached`; a cost of None is unknown."""

    input: int = 0
    cached: int = 0
    output: int = 0
    cost: float | None = None

    def __add__(self, other: "Usage") -> "Usage":
        known = [cost for cost in (self.cost, other.cost) if cost is not None]
        cost = sum(known) if known else None
        return Usage(self.input + other.input, self.cached + other.cached, self.output + other.output, cost)


@dataclass(frozen=True)
class ToolSpec:
    name: str
    description: str
    parameters: Json


@dataclass(frozen=True)
class ToolCall:
    """`arguments` is the model's own text, which may not be valid JSON."""

    id: str
    name: str
    arguments: str

    def replayed_arguments(self) -> Json:
        """The arguments as later requests show them. Servers refuse a history that holds broken JSON."""
        try:
            parsed = json.loads(self.arguments)
        except ValueError:
            return {}
        return parsed if isinstance(parsed, dict) else {}


@dataclass(frozen=True)
class ToolResult:
    call_id: str
    text: str


@dataclass(frozen=True)
class Reply:
    """`vendor` is what has to go back unchanged, such as signed reasoning. Only its own adapter reads it."""

    text: str
    calls: tuple[ToolCall, ...] = ()
    stop: Stop = "complete"
    usage: Usage = Usage()
    vendor: tuple[Json, ...] = ()
    cache_writes: int = 0  # input tokens that were put in the provider's cache, at a higher price
    past_changed: bool = False  # a message before this one has been rewritten since


Message = str | Reply | ToolResult  # a plain string is the user's


@dataclass(frozen=True)
class Request:
    """`max_output` is an upper bound: the backbone, the window or the budget may lower it."""

    system: str
    messages: tuple[Message, ...]
    tools: tuple[ToolSpec, ...] = ()
    max_output: int = 64_000
    shared: str = ""
    """Opens the first message, which is the user's. Other sessions send the same, so its end is marked for caching."""
    effort: str | None = None

    def opening(self, mark: Json | None, kind: str = "text") -> str | list[Json]:
        """The first message's content: text, or two parts when there is a shared one and a `mark` to put on it."""
        if self.shared and mark:
            return [{"type": kind, "text": f"{self.shared}\n\n", **mark}, {"type": kind, "text": self.messages[0]}]
        return f"{self.shared}\n\n{self.messages[0]}" if self.shared else str(self.messages[0])

"""The ReAct loop: the model replies, its calls run, and it sees their results, until a named ending."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from fsr_core.backbones.faults import NoToolsError, TooLongError
from fsr_core.backbones.messages import Reply
from fsr_core.backbones.model import Model
from fsr_core.react.history import History, bounded, result_limit
from fsr_core.react.tools import Finished, Tool
from fsr_core.react.turn import run_calls

EndingName = Literal["finished", "full", "repeating", "no_calls", "malformed", "refused", "out_of_turns"]
OnText = Callable[[str], str | Finished | None]

MOST_LAPSES = 3  # of one kind, with no sound turn between them
CUT_OFF = "Your reply was cut off at the length limit, and none of it was used. Send a shorter one, or do less at once."
EMPTY = "Your reply was empty. Carry on with the task."
CALL_DUE = "Your reply made no tool call, so nothing happened. Carry on by calling a tool: {names}."
REPEATED = "\n\n[You have done exactly this before, with the same result. Do something else, or finish.]"
LAST_TURN = "\n\n[Your next reply is your last. Save what you have and finish in it.]"


@dataclass(frozen=True)
class Step:
    """One line of a transcript. `name` is the tool's, for a call or its result."""

    kind: Literal["briefing", "reply", "call", "result"]
    text: str
    name: str = ""


@dataclass(frozen=True)
class Ending:
    """`value` is what `Finished` carried. After `full`, a new session needs a briefing sized to `model.window`."""

    name: EndingName
    value: Any = None


def run_session(
    model: Model,
    system: str,
    briefing: str,
    tools: Sequence[Tool],
    *,
    shared: str = "",
    on_text: OnText | None = None,
    max_turns: int = 20,
    observe: Callable[[Step], None] | None = None,
) -> Ending:
    """`on_text` takes a reply that has no tool call, and returns feedback, `Finished`, or None if a call was due.

    `shared` comes before the briefing. Sessions with the same tools, system prompt and `shared` pay for them once.
    """
    history = History(system, briefing, [tool.spec for tool in tools], shared)
    session = _Session(model, history, {tool.name: tool for tool in tools}, on_text, observe or (lambda step: None))
    session.observe(Step("briefing", f"{shared}\n\n{briefing}" if shared else briefing))
    for turn in range(1, max_turns + 1):
        if ending := session.take_turn(notice=LAST_TURN if tools and turn == max_turns - 1 else ""):
            return ending
    return Ending("out_of_turns")


class _Session:
    def __init__(
        self,
        model: Model,
        history: History,
        tools: dict[str, Tool],
        on_text: OnText | None,
        observe: Callable[[Step], None],
    ) -> None:
        self.model, self.history, self.tools, self.on_text, self.observe = model, history, tools, on_text, observe
        self.lapses: Counter[EndingName] = Counter()
        self.seen: set[tuple[str, ...]] = set()

    def take_turn(self, notice: str) -> Ending | None:
        reply = self.ask()
        if reply is None:
            return Ending("full")
        if reply.text:
            self.observe(Step("reply", reply.text))
        if reply.stop == "refused":
            return Ending("refused")
        if reply.stop == "cut_off":  # the stump is dropped: it would fill the window, and invite a continuation
            return self.tell(Reply("(cut off)"), CUT_OFF + notice, "malformed")
        if reply.calls:
            return self.run(reply, notice)
        if not reply.text:
            return self.tell(Reply("(empty)"), EMPTY + notice, "no_calls")
        if (feedback := self.on_text(reply.text) if self.on_text else None) is None:
            return self.tell(reply, CALL_DUE.format(names=", ".join(self.tools)) + notice, "no_calls")
        if isinstance(feedback, Finished):
            return Ending("finished", feedback.value)
        feedback = bounded(feedback, result_limit(self.model.window))
        return self.tell(reply, feedback + notice, "repeating" if self.repeats({(reply.text, feedback)}) else None)

    def ask(self) -> Reply | None:
        while request := self.history.request(self.model.room):
            try:
                return self.model.complete(request)
            except TooLongError:
                continue  # the model's room has shrunk, so the next request is smaller
            except NoToolsError:
                if self.on_text is None or not self.history.tools:
                    raise
                self.history.drop_tools()
        return None

    def run(self, reply: Reply, notice: str) -> Ending | None:
        for call in reply.calls:
            self.observe(Step("call", call.arguments, call.name))
        turn = run_calls(reply.calls, self.tools, self.model.checkpoint)
        limit = result_limit(self.model.window)
        results = [replace(result, text=bounded(result.text, limit)) for result in turn.results]
        for call, result in zip(reply.calls, results, strict=True):
            self.observe(Step("result", result.text, call.name))
        if turn.finished:
            return Ending("finished", turn.finished.value)
        repeats = self.repeats({(c.name, c.arguments, r.text) for c, r in zip(reply.calls, results, strict=True)})
        results[-1] = replace(results[-1], text=results[-1].text + (REPEATED if repeats else "") + notice)
        self.history.add_results(reply, results)
        return self.count("malformed" if turn.malformed else "repeating" if repeats else None)

    def tell(self, reply: Reply, feedback: str, lapse: EndingName | None) -> Ending | None:
        self.observe(Step("result", feedback))
        self.history.add_feedback(reply, feedback)
        return self.count(lapse)

    def repeats(self, exchanges: set[tuple[str, ...]]) -> bool:
        nothing_new = exchanges <= self.seen
        self.seen |= exchanges
        return nothing_new

    def count(self, lapse: EndingName | None) -> Ending | None:
        if lapse is None:
            self.lapses.clear()
            return None
        self.lapses[lapse] += 1
        return Ending(lapse) if self.lapses[lapse] >= MOST_LAPSES else None

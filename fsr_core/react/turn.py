"""Runs the tool calls of one reply."""

import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass

from fsr_core.backbones.background import Checkpoint, start, watch
from fsr_core.backbones.messages import ToolCall
from fsr_core.errors import ToolError
from fsr_core.react.tools import Finished, Output, Result, Tool

MOST_CALLS = 40


@dataclass(frozen=True)
class Turn:
    results: list[Result]  # one for each call, in their order
    finished: Finished | None
    malformed: bool  # not one call could be run


def run_calls(calls: Sequence[ToolCall], tools: Mapping[str, Tool], checkpoint: Checkpoint) -> Turn:
    outputs: dict[int, Output] = {}
    ready: dict[int, Callable[[], Output]] = {}
    for number, call in enumerate(calls):
        try:
            ready[number] = _bind(number, call, tools)
        except ToolError as error:
            outputs[number] = f"Error: {error}"
    all_well_formed = not outputs

    at_once = [number for number in ready if not tools[calls[number].name].ordered]
    finished = None
    for batch in (at_once, *([number] for number in ready if number not in at_once)):
        checkpoint()
        began = time.monotonic()
        running = {number: start(ready[number]) for number in batch}
        for number, future in running.items():
            watch([future], checkpoint, began + tools[calls[number].name].seconds)
        for number, future in running.items():
            output = outputs[number] = _output(future)
            if isinstance(output, Finished) and not all_well_formed:  # finishing would lose what that call carried
                outputs[number] = "Not finished, because another call could not be run. Mend it, then call this again."
            elif isinstance(output, Finished):
                finished = finished or output
        if finished:
            break
    results = [_result(outputs.get(number, "Not run: the session had finished.")) for number in range(len(calls))]
    return Turn(results, finished, malformed=not ready)


def _bind(number: int, call: ToolCall, tools: Mapping[str, Tool]) -> Callable[[], Output]:
    if call.name not in tools:
        raise ToolError(f"There is no tool named {call.name!r}. The tools are: {', '.join(tools) or 'none'}.")
    if number >= MOST_CALLS:
        raise ToolError(f"Not run: a reply may make at most {MOST_CALLS} calls.")
    return tools[call.name].bind(call.arguments)


def _output(future: Future[Output]) -> Output:
    if not future.done():
        return "Error: the tool did not answer within its time limit. Ask for less, or go on without it."
    try:
        return future.result()
    except ToolError as error:
        return f"Error: {error}"


def _result(output: Output) -> Result:
    if isinstance(output, Finished):
        return Result("Finished.")
    return output if isinstance(output, Result) else Result(output)

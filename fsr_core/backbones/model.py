"""A backbone as a run uses it: within the window and the budget, patient with a busy server, and quick to stop."""

import re
import threading
from collections.abc import Callable
from dataclasses import replace

from fsr_core.backbones import truncation
from fsr_core.backbones.background import Checkpoint, start, watch
from fsr_core.backbones.budget import LEAST_OUTPUT, Budget
from fsr_core.backbones.connect import USUAL_OUTPUT, Backbone
from fsr_core.backbones.faults import (
    EffortError,
    OutputLimitError,
    PolicyError,
    ResponsesOnlyError,
    ServerBusyError,
    TooLongError,
)
from fsr_core.backbones.messages import Reply, Request, Usage
from fsr_core.backbones.patience import Patience
from fsr_core.backbones.tokens import estimate_tokens, is_looping, message_tokens, request_tokens
from fsr_core.errors import FsrError, StoppedError
from fsr_core.network.retries import retried

__all__ = ["Model", "estimate_tokens"]

LEAST_WINDOW = 2000
INPUT_MARGIN = 1.25  # what a reservation adds to the estimate, for a tokenizer that splits more finely
RAISE_THE_WINDOW = (
    "To raise a server's window, start Ollama with OLLAMA_CONTEXT_LENGTH=32768, or llama.cpp with -c 32768."
)
# Some chat templates open the tag themselves, so that a reply holds only its end. Inside a sentence a tag is just text.
THINKING = re.compile(r"^ *<think(ing)?>.*?(</think(ing)?>|\Z)|\A((?!<think).)*?</think>", re.DOTALL | re.MULTILINE)


class Model:
    estimate_tokens = staticmethod(estimate_tokens)

    def __init__(
        self, backbone: Backbone, budget: Budget, on_usage: Callable[[Usage], None], checkpoint: Checkpoint
    ) -> None:
        self.checkpoint = checkpoint
        self._backbone = backbone
        self._budget = budget
        self._on_usage = on_usage

    @property
    def window(self) -> int:
        """Tokens that a request and its reply may take together. It drops when the server shows a smaller one."""
        return self._backbone.window

    @property
    def room(self) -> int:
        """The most tokens that a request may take, leaving enough for the reply."""
        return self.window - min(self.window // 4, USUAL_OUTPUT)

    def window_too_small(self, window: int | None = None) -> str:
        size = f"The window of {self._backbone.spec}, {window or self.window:,} tokens,"
        return f"{size} is too small for this work. {RAISE_THE_WINDOW} If the research sets a window, raise it too."

    def notice(self, text: str) -> None:
        """Something that the analyst should know. A run's models show it."""

    def waiting(self, why: str | None) -> None:
        """Called before each wait for the server, and with None when the waiting is over."""

    def complete(self, request: Request) -> Reply:
        """Raises TooLongError when the request exceeds `room`, which by then may be smaller than it was."""
        backbone, size = self._backbone, request_tokens(request)
        reply = self._answer(request, size)
        unproven = size > backbone.proven_window and not backbone.truncates
        if unproven and truncation.looks_truncated(request, reply.usage.input):
            self._measure_window(min(size * 3 // 2, self.room))
        if backbone.truncates and size > self.window:  # another session may have found that out meanwhile
            raise TooLongError(f"{backbone.spec} read only a part of the request.")
        return reply

    def _answer(self, request: Request, size: int) -> Reply:
        def attempt() -> Reply:
            while (reply := self._send(request, size)) is None:
                pass
            return reply

        patience = Patience(self._backbone, self.waiting)
        try:
            return retried(attempt, patience.wait)
        finally:
            if patience.failing_since:
                self.waiting(None)

    def _send(self, request: Request, size: int) -> Reply | None:
        """None means that the backbone has learnt something from the server, and the request should go again."""
        backbone, window, adapter = self._backbone, self.window, self._backbone.adapter
        if size > self.room:
            raise TooLongError(f"The request does not fit the window of {backbone.spec} ({window:,} tokens).")
        most = min(request.max_output, backbone.max_output, window - size)
        wanted = min(most, backbone.usual_output)
        with (
            backbone.prefixes.turn(request, self.checkpoint) as on_start,
            backbone.limiter.slot(self.checkpoint),
            self._budget.reserve(lambda output: self._worst_case(size, output), wanted, self.checkpoint) as limit,
        ):
            request = replace(request, max_output=limit, effort=backbone.effort)
            try:
                reply = self._call(request, size, on_start)
                written = reply.text + "".join(call.arguments for call in reply.calls)
                if reply.stop == "cut_off" and wanted == limit < most and not is_looping(written):
                    # Reasoning counts as output, so a model that thinks at length needs more than its reply would.
                    backbone.usual_output = max(backbone.usual_output, limit * 2)
                    return None if reply.usage.output > limit * 0.9 else reply
                if reply.stop == "cut_off" and reply.usage.output > USUAL_OUTPUT:
                    self.notice(f"{backbone.spec} was cut off at {limit:,} tokens. A lower reasoning effort may help.")
                return reply
            except PolicyError as error:
                return Reply(str(error), stop="refused", usage=Usage(size))
            except ServerBusyError as error:
                if error.tokens_a_minute and size > error.tokens_a_minute:
                    self._narrow_window(error, error.tokens_a_minute, size, limit)
                raise
            except TooLongError as error:
                self._narrow_window(error, error.window, size, limit)
            except OutputLimitError:
                if limit // 2 < LEAST_OUTPUT:
                    raise
                backbone.max_output = min(backbone.max_output, limit // 2)
            except EffortError:
                if not request.effort:
                    raise
                backbone.effort = None
                self.notice(f"{backbone.spec} refuses the reasoning effort “{request.effort}”, so it uses its own.")
            except ResponsesOnlyError:
                if not backbone.move_to_responses(adapter):
                    raise
        return None

    def _worst_case(self, size: int, output: int) -> Usage:
        tokens = int(size * INPUT_MARGIN)
        return self._backbone.priced(Usage(tokens, 0, output), cache_writes=tokens)

    def _call(self, request: Request, size: int, on_start: Callable[[], None]) -> Reply:
        backbone = self._backbone
        abandoned = threading.Event()
        events = 0

        def on_event() -> None:
            nonlocal events
            events += 1
            on_start()
            if abandoned.is_set():
                raise StoppedError  # closes the connection, which ends the provider's work and its bill

        call = start(lambda: backbone.adapter.send(backbone.name, request, on_event))
        try:
            watch([call], self.checkpoint)
            reply = call.result()
        except BaseException:
            abandoned.set()
            if events:  # a reply that broke off is billed too, but its counts never came
                self._record(Usage(size, 0, min(events, request.max_output)))
            raise
        usage = self._record(reply.usage if reply.usage.input else Usage(size, 0, message_tokens(reply)), reply)
        backbone.has_answered = True
        backbone.limiter.succeeded()
        if reply.usage.output >= request.max_output:  # llama.cpp's Responses API calls such a reply complete
            reply = replace(reply, stop="cut_off")
        return replace(reply, text=THINKING.sub("", reply.text).strip(), usage=usage)

    def _record(self, usage: Usage, reply: Reply | None = None) -> Usage:
        usage = self._backbone.priced(usage, reply.cache_writes if reply else 0)
        self._budget.ledger.book(usage)
        self._on_usage(usage)
        return usage

    def _measure_window(self, tokens: int) -> None:
        backbone = self._backbone
        shown = truncation.window_shown(tokens, self._answer(truncation.probe(tokens), tokens).usage.input)
        if not shown:
            backbone.proven_window = max(backbone.proven_window, tokens)
            return
        finding = f"{backbone.spec} reads only {shown:,} tokens of a request, and drops the rest."
        self._narrow_window(FsrError(finding), shown, tokens, 0)
        known, backbone.truncates = backbone.truncates, True
        if not known:
            self.notice(f"{finding} Requests are now kept within that, so less is read at once. {RAISE_THE_WINDOW}")

    def _narrow_window(self, error: FsrError, stated: int | None, size: int, output: int) -> None:
        """Trust the server's own figure if it explains the refusal. Either way the next request is smaller."""
        window = stated if stated and stated < size + output else size * 4 // 5
        if window < LEAST_WINDOW:
            raise FsrError(f"{error} {self.window_too_small(window)}") from None
        self._backbone.window = min(self.window, window)

"""A backbone as a run uses it: within the window and the budget, patient with a busy server, and quick to stop."""

import re
import threading
import time
from collections.abc import Callable
from dataclasses import replace

from fsr_core.backbones.background import Checkpoint, start, watch
from fsr_core.backbones.budget import LEAST_OUTPUT, Budget
from fsr_core.backbones.connect import Backbone
from fsr_core.backbones.faults import OutputLimitError, ServerBusyError, TooLongError, UnreachableError
from fsr_core.backbones.messages import Reply, Request, Usage
from fsr_core.backbones.tokens import estimate_tokens, message_tokens, request_tokens
from fsr_core.errors import FsrError, StoppedError
from fsr_core.network.retries import PassingError, retried

__all__ = ["Model", "estimate_tokens"]

PATIENCE_SECONDS = 120.0
FIRST_CONTACT_SECONDS = 2.0
LEAST_WINDOW = 2000
INPUT_MARGIN = 1.25  # what a reservation adds to the estimate, for a tokenizer that splits more finely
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
        """Tokens that a request and its reply may take together. It drops when the server says "too long"."""
        return self._backbone.window

    @property
    def room(self) -> int:
        """The most tokens that a request may take, leaving enough for the reply."""
        return self.window - min(self.window // 4, Request.max_output)

    def complete(self, request: Request) -> Reply:
        """Raises TooLongError when the request exceeds `room`, which by then may be smaller than it was."""
        return retried(lambda: self._attempt(request), self._back_off)

    def _attempt(self, request: Request) -> Reply:
        backbone, size = self._backbone, request_tokens(request)
        while True:
            window = self.window  # read once: another session may narrow it
            if size > self.room:
                raise TooLongError(f"The request does not fit the window of {backbone.spec} ({window:,} tokens).")
            wanted = min(request.max_output, backbone.max_output, window - size)
            with (
                backbone.limiter.slot(self.checkpoint),
                self._budget.reserve(lambda output: self._worst_case(size, output), wanted, self.checkpoint) as limit,
            ):
                try:
                    return self._call(replace(request, max_output=limit), size)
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

    def _worst_case(self, size: int, output: int) -> Usage:
        tokens = int(size * INPUT_MARGIN)
        return self._backbone.priced(Usage(tokens, 0, output), cache_writes=tokens)

    def _call(self, request: Request, size: int) -> Reply:
        backbone = self._backbone
        abandoned = threading.Event()
        events = 0

        def on_event() -> None:
            nonlocal events
            events += 1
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
        self._budget.spend(usage)
        self._on_usage(usage)
        return usage

    def _back_off(self, error: PassingError, failures: int, seconds: float) -> None:
        if failures == 1:
            self._failing_since = time.monotonic()
        waited = time.monotonic() - self._failing_since
        wrong_address = isinstance(error, UnreachableError) and not self._backbone.has_answered
        if error.retry_after > PATIENCE_SECONDS:
            raise FsrError(f"{error} It asks for a wait of {error.retry_after / 60:.0f} minutes.") from None
        if waited >= (FIRST_CONTACT_SECONDS if wrong_address else PATIENCE_SECONDS):
            raise FsrError(f"{error} Gave up after {waited:.0f} s.") from None
        self._backbone.limiter.back_off(seconds)

    def _narrow_window(self, error: FsrError, stated: int | None, size: int, output: int) -> None:
        """Trust the server's own figure if it explains the refusal. Either way the next request is smaller."""
        window = stated if stated and stated < size + output else size * 4 // 5
        if window < LEAST_WINDOW:
            raise FsrError(f"The window of {self._backbone.spec} is too small for research. {error}") from None
        self._backbone.window = min(self.window, window)

"""Sessions that share the start of their briefing take turns, so that the provider's cache serves them.

A cache entry exists only once the first reply has begun. Requests sent before then would each pay to write it.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from fsr_core.backbones.background import POLL_SECONDS, Checkpoint
from fsr_core.backbones.messages import Request


class Prefixes:
    def __init__(self, longest_wait: float) -> None:
        self._longest_wait = longest_wait
        self._cached: dict[int, threading.Event] = {}

    @contextmanager
    def turn(self, request: Request, checkpoint: Checkpoint) -> Iterator[Callable[[], None]]:
        """Gives the function to call when the reply begins."""
        own = threading.Event()
        key = hash((request.system, request.shared, *(tool.name for tool in request.tools)))
        first = self._cached.setdefault(key, own) if request.shared else own
        deadline = time.monotonic() + self._longest_wait
        while first is not own and time.monotonic() < deadline and not first.wait(POLL_SECONDS):
            checkpoint()
        try:
            yield first.set
        finally:
            first.set()

"""Paces all sessions that share a model and a key, so that a busy server sees fewer calls and not more."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from fsr_core.backbones.background import POLL_SECONDS, Checkpoint

MOST_CALLS = 64


class Limiter:
    """Halves the calls in flight when the server is busy, and allows one more for every two that succeed."""

    def __init__(self) -> None:
        self.last_success = 0.0
        self._allowed = float(MOST_CALLS)
        self._in_flight = 0
        self._paused_until = 0.0
        self._changed = threading.Condition()

    @contextmanager
    def slot(self, checkpoint: Checkpoint) -> Iterator[None]:
        while not self._take():
            checkpoint()
        try:
            yield
        finally:
            with self._changed:
                self._in_flight -= 1
                self._changed.notify_all()

    def succeeded(self) -> None:
        with self._changed:
            self.last_success = time.monotonic()
            self._allowed = min(MOST_CALLS, self._allowed + 0.5)

    def back_off(self, seconds: float) -> None:
        with self._changed:
            now = time.monotonic()
            if now >= self._paused_until:  # calls that fail together count as one signal
                self._allowed = max(1, min(self._allowed, self._in_flight) / 2)
            self._paused_until = max(self._paused_until, now + seconds)

    def _take(self) -> bool:
        with self._changed:
            if time.monotonic() >= self._paused_until and self._in_flight < int(self._allowed):
                self._in_flight += 1
                return True
            self._changed.wait(POLL_SECONDS)
            return False

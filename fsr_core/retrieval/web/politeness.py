"""Spacing out the requests that one run makes to one host."""

import threading
import time

from fsr_core.retrieval.web.sockets import Clock

GAP_SECONDS = 0.5
LONGEST_GAP_SECONDS = 10.0


class Politeness:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._free_at: dict[str, float] = {}
        self._lock = threading.Lock()

    def wait_turn(self, host: str, crawl_delay: float | None) -> None:
        gap = min(max(GAP_SECONDS, crawl_delay or 0), LONGEST_GAP_SECONDS)
        with self._lock:
            now = time.monotonic()
            turn = max(now, self._free_at.get(host, now))
            self._free_at[host] = turn + gap
        self._clock.sleep(turn - now)

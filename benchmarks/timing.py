"""The wall time of a piece of work, and the peak memory of the process that does it."""

import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import psutil


@dataclass
class Timing:
    seconds: float = 0
    megabytes: float = 0

    def __str__(self):
        return f"{self.seconds:.1f} s, {self.megabytes:.0f} MB"


@contextmanager
def measuring(pid):
    """Memory is sampled, with that of child processes: the system's own peak would include the parent's at the fork."""
    timing, ended, began = Timing(), threading.Event(), time.perf_counter()

    def sample():
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            while True:
                size = sum(one.memory_info().rss for one in (process, *process.children(recursive=True)))
                timing.megabytes = max(timing.megabytes, size / 2**20)
                if ended.wait(0.04):
                    return

    threading.Thread(target=sample, daemon=True).start()
    yield timing
    timing.seconds = time.perf_counter() - began
    ended.set()

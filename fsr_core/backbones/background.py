"""Blocking work that its caller can walk away from."""

import threading
import time
from collections.abc import Callable, Collection
from concurrent.futures import Future, wait
from typing import Any, TypeVar

T = TypeVar("T")
Checkpoint = Callable[[], None]  # raises when the run must end
POLL_SECONDS = 0.2


def start(work: Callable[[], T]) -> Future[T]:
    """A daemon thread and not an executor, whose threads would keep a stopped process alive."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:  # noqa: BLE001 - raised again by future.result()
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def watch(futures: Collection[Future[Any]], checkpoint: Checkpoint, deadline: float = float("inf")) -> None:
    """Wait until the work is done or `time.monotonic()` passes the deadline."""
    while wait(futures, POLL_SECONDS).not_done and time.monotonic() < deadline:
        checkpoint()

"""Asking again when a server is busy or a connection breaks."""

import random
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import TypeVar

from fsr_core.errors import FsrError

T = TypeVar("T")
FIRST_WAIT_SECONDS, LONGEST_WAIT_SECONDS = 0.5, 15.0


class PassingError(FsrError):
    """A failure that waiting may cure. `retry_after` is the wait that the server asked for."""

    retry_after = 0.0


def retried(attempt: Callable[[], T], wait: Callable[[PassingError, int, float], None]) -> T:
    """After each failure `wait` gets it, their number so far and the seconds to let pass. It raises to give up."""
    failures, pause = 0, FIRST_WAIT_SECONDS
    while True:
        try:
            return attempt()
        except PassingError as error:
            failures += 1
            # Jitter keeps parallel sessions from coming back together.
            wait(error, failures, max(pause * random.uniform(0.75, 1), error.retry_after))
            pause = min(pause * 2, LONGEST_WAIT_SECONDS)


def retry_after(headers: Mapping[str, str]) -> float:
    """Retry-After is either seconds or a date."""
    value = headers.get("retry-after", "")
    with suppress(ValueError):
        return max(0, float(value))
    with suppress(ValueError, OverflowError):
        return max(0, parsedate_to_datetime(value).timestamp() - time.time())
    return 0

"""Asking again, a bounded number of times, when a server is busy or a connection breaks."""

import random
import time
from collections.abc import Callable
from email.utils import mktime_tz, parsedate_tz

from fsr_core.retrieval.web.connections import HttpResponse
from fsr_core.retrieval.web.errors import ConnectionFailedError

FIRST_WAIT_SECONDS = 0.5


def is_busy(reply: HttpResponse) -> bool:
    return reply.status in (408, 429) or 500 <= reply.status < 600


def retried(
    send: Callable[[], HttpResponse], wait: Callable[[float], None], tries: int, longest_wait: float
) -> HttpResponse:
    """The first settled reply, or the last one. A server that asks for more than `longest_wait` is left alone."""
    for attempt in range(tries - 1):
        # Jitter keeps parallel sessions from coming back together.
        seconds = FIRST_WAIT_SECONDS * 2**attempt * random.uniform(1, 1.5)
        try:
            reply = send()
        except ConnectionFailedError:
            if attempt:
                raise
        else:
            seconds = max(seconds, retry_after(reply))
            if not is_busy(reply) or seconds > longest_wait:
                return reply
        wait(seconds)
    return send()


def retry_after(reply: HttpResponse) -> float:
    """The seconds that the server asks for, as a number or as a date."""
    value = reply.headers.get("retry-after", "")
    try:
        return float(value)
    except ValueError:
        moment = parsedate_tz(value)
        return mktime_tz(moment) - time.time() if moment and moment[0] <= 9999 else 0

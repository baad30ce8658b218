"""Sockets that go only to checked addresses, and give up when time runs out or the run stops.

HTTP libraries limit each read, so a server that sends a byte a second, even of headers, could hold one for ever.
"""

import ssl
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from httpcore2 import ConnectError, ConnectTimeout, NetworkBackend, NetworkStream, ReadTimeout

from fsr_core.network.routes import tls_context

POLL_SECONDS = 0.2
SILENCE_SECONDS = 30.0


class Clock(threading.local):
    """The deadline of the request that this thread is making, and the run's checkpoint."""

    def __init__(self, checkpoint: Callable[[], None]) -> None:
        self._checkpoint = checkpoint
        self._deadline = 0.0

    def start(self, seconds: float) -> None:
        self._deadline = time.monotonic() + seconds

    def check(self) -> None:
        self._checkpoint()
        if time.monotonic() > self._deadline:
            raise ReadTimeout

    def sleep(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        self._checkpoint()
        while (left := end - time.monotonic()) > 0:
            time.sleep(min(left, POLL_SECONDS))
            self._checkpoint()


class Sockets(NetworkBackend):
    def __init__(self, inner: NetworkBackend, addresses: Callable[[str, int], list[str]], clock: Clock) -> None:
        self._inner, self._addresses, self._clock = inner, addresses, clock

    def connect_tcp(self, host: str, port: int, timeout: float | None = None, *_: Any, **__: Any) -> NetworkStream:
        failure: Exception = ConnectError(f"the name {host} was not found")
        for address in self._addresses(host, port):
            self._clock.check()
            try:
                return _Stream(self._inner.connect_tcp(address, port, timeout), self._clock)
            except (ConnectError, ConnectTimeout) as error:
                failure = error
        raise failure


class _Stream(NetworkStream):
    def __init__(self, inner: NetworkStream, clock: Clock) -> None:
        self._inner, self._clock = inner, clock

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        for _ in range(round(SILENCE_SECONDS / POLL_SECONDS)):
            self._clock.check()
            with suppress(ReadTimeout):
                return self._inner.read(max_bytes, POLL_SECONDS)
        raise ReadTimeout

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._inner.write(buffer, timeout)

    def close(self) -> None:
        self._inner.close()

    def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> NetworkStream:
        with tls_context() as own:  # in place of the one that all connections of a pool would share
            return _Stream(self._inner.start_tls(own, server_hostname, timeout), self._clock)

    def get_extra_info(self, info: str) -> Any:
        return self._inner.get_extra_info(info)

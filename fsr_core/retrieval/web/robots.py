"""Each site's robots.txt, fetched once a run and read as RFC 9309 says."""

import threading
from collections.abc import Callable

from httpx2 import URL
from protego import Protego

from fsr_core.errors import UnreadableError
from fsr_core.retrieval.web.connections import AGENT, HttpResponse
from fsr_core.retrieval.web.errors import ContactWantedError, OutOfScopeError, TooSlowError
from fsr_core.retrieval.web.sockets import POLL_SECONDS, Clock

MAX_BYTES = 512_000


class Robots:
    def __init__(self, get: Callable[[URL], HttpResponse], clock: Clock) -> None:
        self._get, self._clock = get, clock
        self._rules: dict[tuple[str, bytes], Protego] = {}
        self._locks: dict[tuple[str, bytes], threading.Lock] = {}

    def admit(self, url: URL) -> float | None:
        """Raises unless the site lets us read `url`. Returns the delay between requests that it asks for."""
        site = (url.scheme, url.netloc)
        lock = self._locks.setdefault(site, threading.Lock())
        while not lock.acquire(timeout=POLL_SECONDS):
            self._clock.sleep(0)
        try:
            if site not in self._rules:
                self._rules[site] = Protego.parse(self._text(url.join("/robots.txt")))
        finally:
            lock.release()
        if not self._rules[site].can_fetch(str(url), AGENT):
            raise UnreadableError("the site's robots.txt does not permit it")
        return self._rules[site].crawl_delay(AGENT)

    def _text(self, url: URL) -> str:
        try:
            reply = self._get(url)
        except OutOfScopeError:
            # A redirect that we may not follow leaves the site without rules, as a missing file does.
            return ""
        except TooSlowError as error:
            raise UnreadableError(f"{error} to send its robots.txt") from None
        if reply.busy and reply.wants_contact:
            raise ContactWantedError
        if reply.busy:
            raise UnreadableError(f"the site's robots.txt is unavailable (HTTP {reply.status})")
        return reply.body[:MAX_BYTES].decode("utf-8-sig", errors="replace") if reply.status == 200 else ""

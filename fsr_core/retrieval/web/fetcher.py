"""Following a URL to its page, with the scope, the guard, robots.txt and politeness applied to every hop."""

from collections.abc import Callable
from functools import partial

import httpx2
from httpx2 import URL

from fsr_core.errors import UnreadableError
from fsr_core.retrieval.web.connections import Connections, HttpResponse, settled
from fsr_core.retrieval.web.errors import OutOfScopeError
from fsr_core.retrieval.web.guard import Guard, host_of, port_of, web_address
from fsr_core.retrieval.web.politeness import Politeness
from fsr_core.retrieval.web.robots import Robots
from fsr_core.retrieval.web.scope import WebLimits
from fsr_core.retrieval.web.sockets import Clock

REDIRECTS = (301, 302, 303, 307, 308)
MAX_HOPS = 10
TRIES = 2
LONGEST_WAIT_SECONDS = 10.0


class Fetcher:
    def __init__(self, scope: WebLimits, guard: Guard, clock: Clock, contact: str) -> None:
        self._scope, self._guard, self._clock = scope, guard, clock
        self._connections = Connections(clock, guard, contact)
        self._politeness = Politeness(clock)
        self._robots = Robots(self._follow, clock)

    def get(self, url: URL) -> HttpResponse:
        """The last reply, whatever its status: a redirect means that they did not end."""
        return self._follow(url, self._take_turn)

    def close(self) -> None:
        self._connections.close()

    def _take_turn(self, url: URL) -> None:
        crawl_delay = self._robots.admit(url)
        if not self._guard.exempts(host_of(url), port_of(url)):
            self._politeness.wait_turn(host_of(url), crawl_delay)

    def _follow(self, url: URL, before: Callable[[URL], None] = lambda _: None) -> HttpResponse:
        # Some sites set a cookie and redirect to themselves. Cookies last for this one page.
        cookies = httpx2.Cookies()

        def send(hop: URL) -> HttpResponse:
            return self._connections.exchange(httpx2.Request("GET", hop), cookies)

        for _ in range(MAX_HOPS):
            if not self._scope.has_host(host_of(url)):
                raise OutOfScopeError(f"{host_of(url)} is outside this research's domain lists")
            before(url)
            reply = settled(partial(send, url), self._clock, TRIES, LONGEST_WAIT_SECONDS)
            if reply.status not in REDIRECTS or "location" not in reply.headers:
                break
            try:
                url = web_address(str(url.join(reply.headers["location"])))
            except (httpx2.InvalidURL, ValueError):
                raise UnreadableError("it redirects to an address that is not valid") from None
        return reply

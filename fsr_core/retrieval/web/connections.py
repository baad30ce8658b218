"""One bounded HTTP exchange, over pooled connections, with the machine's proxy and certificate settings."""

import re
import threading
from collections.abc import Callable
from dataclasses import dataclass

import httpx2

from fsr_core.errors import UnreadableError
from fsr_core.network.retries import PassingError, retried, retry_after
from fsr_core.network.routes import open_transport, proxy_for
from fsr_core.retrieval.web.errors import ConnectionFailedError, TooSlowError
from fsr_core.retrieval.web.guard import Guard, host_of, port_of, resolve
from fsr_core.retrieval.web.sockets import Clock, Sockets

AGENT = "FS-Researcher"
HEADERS = {"User-Agent": f"Mozilla/5.0 (compatible; {AGENT})", "Accept": "*/*", "Accept-Encoding": "gzip, deflate"}
CONNECT_SECONDS = 8.0
EXCHANGE_SECONDS = 60.0
MAX_TEXT_BYTES = 15_000_000
MAX_FILE_BYTES = 60_000_000
FILE_SIGNATURES = (b"%PDF", b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# How the SEC, Wikimedia and others word it when they refuse a program that names no contact.
WANTS_CONTACT = re.compile(rb"undeclared automated tool|robot policy|(set|declare|updat\w+) (a|your) user.agent", re.I)


@dataclass(frozen=True)
class HttpResponse:
    url: httpx2.URL
    status: int
    headers: httpx2.Headers
    body: bytes

    @property
    def busy(self) -> bool:
        return self.status in (408, 429) or 500 <= self.status < 600

    @property
    def wants_contact(self) -> bool:
        return self.status in (403, 429) and WANTS_CONTACT.search(self.body) is not None


class _SiteBusyError(PassingError):
    def __init__(self, reply: HttpResponse) -> None:
        self.reply, self.retry_after = reply, retry_after(reply.headers)


def settled(send: Callable[[], HttpResponse], clock: Clock, tries: int, longest_wait: float) -> HttpResponse:
    """The first reply that is not busy, or the last. A server that asks for more than `longest_wait` is left alone."""

    def attempt() -> HttpResponse:
        if (reply := send()).busy:
            raise _SiteBusyError(reply)
        return reply

    def wait(error: PassingError, failures: int, seconds: float) -> None:
        if failures >= (tries if isinstance(error, _SiteBusyError) else 2) or seconds > longest_wait:
            raise error
        clock.sleep(seconds)

    try:
        return retried(attempt, wait)
    except _SiteBusyError as error:
        return error.reply


class Connections:
    """With a guard, for pages. Without one, for a search service whose address the operator gave."""

    def __init__(self, clock: Clock, guard: Guard | None = None, contact: str = "") -> None:
        self._clock, self._guard = clock, guard
        self._headers = {**HEADERS, "User-Agent": f"{AGENT} {contact}"} if contact else HEADERS
        self._transports: dict[tuple[str, str], httpx2.HTTPTransport] = {}
        self._lock = threading.Lock()

    def exchange(self, request: httpx2.Request, cookies: httpx2.Cookies | None = None) -> HttpResponse:
        """Redirects are not followed: each hop is the caller's to check."""
        url = request.url
        request.headers.update(self._headers)
        request.extensions["timeout"] = httpx2.Timeout(CONNECT_SECONDS).as_dict()
        if cookies:
            request.headers.encoding = "utf-8"
            cookies.set_cookie_header(request)
        proxy = proxy_for(url)
        if proxy and self._guard:
            # The proxy makes the connection, so the check cannot wait until then.
            self._guard.addresses(host_of(url), port_of(url))
        self._clock.start(EXCHANGE_SECONDS)
        try:
            response = self._transport(url.scheme, proxy).handle_request(request)
            try:
                response.request = request
                if cookies is not None and "set-cookie" in response.headers:
                    cookies.extract_cookies(response)
                return HttpResponse(url, response.status_code, response.headers, _body(response))
            finally:
                response.close()
        except httpx2.RequestError as error:
            raise _explained(error, url, proxy=bool(proxy)) from None

    def close(self) -> None:
        with self._lock:
            while self._transports:
                self._transports.popitem()[1].close()

    def _transport(self, scheme: str, proxy: str) -> httpx2.HTTPTransport:
        with self._lock:
            if (scheme, proxy) not in self._transports:
                transport = open_transport(scheme, proxy)
                addresses = self._guard.addresses if self._guard and not proxy else resolve
                # httpx2 has no public hook here. The attribute is read first, so a rename fails and opens nothing.
                pool = transport._pool
                pool._network_backend = Sockets(pool._network_backend, addresses, self._clock)
                self._transports[scheme, proxy] = transport
            return self._transports[scheme, proxy]


def _body(response: httpx2.Response) -> bytes:
    """Counted as it is unpacked, since a compressed answer can be a thousand times its length."""
    if len(response.headers.get_list("content-encoding", split_commas=True)) > 1:
        raise UnreadableError("the answer is compressed more than once")
    body = bytearray()
    for chunk in response.iter_bytes():
        body += chunk
        limit = MAX_FILE_BYTES if body.startswith(FILE_SIGNATURES) else MAX_TEXT_BYTES
        if len(body) > limit:
            raise UnreadableError(f"it is too large (over {limit // 1_000_000} MB)")
    return bytes(body)


def _explained(error: httpx2.RequestError, url: httpx2.URL, proxy: bool) -> UnreadableError:
    if isinstance(error, httpx2.TimeoutException):
        return TooSlowError("the server is too slow", url)
    if isinstance(error, httpx2.ConnectError) and "certificate" in str(error):
        return UnreadableError("its certificate is not trusted; for a company's own authority, set SSL_CERT_FILE")
    if isinstance(error, httpx2.ProxyError):
        return UnreadableError(f"the proxy refused the connection ({error})")
    if isinstance(error, httpx2.ConnectError):
        return ConnectionFailedError(f"no connection{' through the proxy' if proxy else ''} ({error})")
    return ConnectionFailedError("the answer was cut off or malformed")

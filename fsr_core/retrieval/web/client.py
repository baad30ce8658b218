"""The web as one run sees it: searches and pages, within the research's scope."""

from collections.abc import Callable
from dataclasses import replace

from httpx2 import URL

from fsr_core.errors import FsrError, SearchError, UnreadableError
from fsr_core.retrieval.web.connections import HttpResponse
from fsr_core.retrieval.web.errors import GoneError, OutOfScopeError
from fsr_core.retrieval.web.fetcher import Fetcher
from fsr_core.retrieval.web.guard import Guard, host_of, web_address
from fsr_core.retrieval.web.pages import Page, page_of
from fsr_core.retrieval.web.provider import Hit, Provider
from fsr_core.retrieval.web.scope import Scope
from fsr_core.retrieval.web.searxng import SearXNG
from fsr_core.retrieval.web.sockets import Clock
from fsr_core.retrieval.web.tavily import Tavily
from fsr_core.retrieval.web.urls import canonical
from fsr_core.settings import Credentials, Settings

__all__ = ["GoneError", "Hit", "Page", "Web", "check_search"]

# How sites turn programs away. A login, a paywall and a legal block (401, 402, 451) hold for people too.
REFUSALS = (403, 406, 429, 503, 999)


class Web:
    """One a run, shared by its threads. `checkpoint` raises when the run must stop.

    With the web off the search provider is never contacted. The library decides which pages may still be read.
    """

    def __init__(
        self, settings: Settings, credentials: Credentials, checkpoint: Callable[[], None] = lambda: None
    ) -> None:
        clock = Clock(checkpoint)
        self._on = settings.web
        self._scope = Scope.of(settings)
        self._guard = Guard(credentials.allow_hosts)
        self._fetcher = Fetcher(self._scope, self._guard, clock)
        self._provider: Provider = (
            Tavily(credentials.tavily, clock) if settings.search == "tavily" else SearXNG(credentials.searxng, clock)
        )
        self._dates: dict[str, str] = {}

    def search(self, query: str, limit: int = 8) -> list[Hit]:
        """An empty list means that nothing was found; a search that failed raises `SearchError`."""
        if not self._on:
            raise SearchError("No search was made: the web is off for this research")
        query = " ".join(query.encode(errors="ignore").decode().split())
        if not query:
            raise SearchError("The query is empty")
        hits: dict[str, Hit] = {}
        for hit in self._provider.search(query, limit, self._scope):
            if hit.published:
                self._dates[canonical(hit.url)] = hit.published
            if self._in_scope(hit):
                hits.setdefault(canonical(hit.url), hit)
        return list(hits.values())[:limit]

    def read(self, url: str) -> Page:
        """Raises `UnreadableError`, whose message names the URL and the cause."""
        try:
            return self._read(url)
        except UnreadableError as error:
            raise type(error)(f"{' '.join(url.split())[:300]} could not be read: {error}") from None

    def close(self) -> None:
        self._fetcher.close()
        self._provider.close()

    def _in_scope(self, hit: Hit) -> bool:
        try:
            return self._scope.has_host(host_of(web_address(hit.url))) and self._scope.has_date(hit.published)
        except UnreadableError:
            return False

    def _read(self, url: str) -> Page:
        asked = web_address(url)
        reply = self._fetcher.get(asked)
        if reply.status in (200, 203):
            page = page_of(reply.url, reply.body, reply.headers.get("content-type", ""))
        elif reply.status in REFUSALS and (extracted := self._extract(asked, reply.url)):
            page = extracted
        else:
            raise _failure(reply)
        published = page.document.published or self._dates.get(canonical(url), "")
        if not self._scope.has_date(published):
            raise OutOfScopeError(f"it was published on {published}, outside this research's date range")
        return page

    def _extract(self, asked: URL, final: URL) -> Page | None:
        """A redirect from an intranet can carry its names in the query, so both ends have to be public."""
        if not (self._on and isinstance(self._provider, Tavily) and all(map(self._guard.known_public, {asked, final}))):
            return None
        try:
            extract = self._provider.extract(str(final))
        except SearchError:
            return None
        if not extract or not extract.raw_content:
            return None
        page = page_of(final, extract.raw_content.encode(), "text/markdown; charset=utf-8", name=f"{host_of(final)}.md")
        return replace(page, document=replace(page.document, title=extract.title or page.document.title))


def check_search(provider: str, credentials: Credentials) -> None:
    """Makes one small search. Raises `FsrError`, naming the fault, unless it works."""
    web = Web(Settings.of(search=provider), credentials)
    try:
        web.search("annual report", limit=1)
    finally:
        web.close()


def _failure(reply: HttpResponse) -> FsrError:
    status = f"(HTTP {reply.status})"
    if reply.status in (404, 410):
        return GoneError(f"it is gone {status}")
    if reply.status in (401, 402):
        return UnreadableError(f"it is paywalled or needs a login {status}")
    if 300 <= reply.status < 400:
        return UnreadableError(f"its redirects lead to no page {status}")
    if reply.status in (*REFUSALS, 451):
        return UnreadableError(f"the site blocked the request {status}")
    return UnreadableError(f"the site sent no page {status}")

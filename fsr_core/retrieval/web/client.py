"""The web as one run sees it: searches and pages, within the research's scope."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace

from httpx2 import URL

from fsr_core.errors import FsrError, SearchError, UnreadableError
from fsr_core.retrieval.web.connections import HttpResponse
from fsr_core.retrieval.web.errors import (
    ContactWantedError,
    GoneError,
    NeedsScriptsError,
    OutOfScopeError,
    TooSlowError,
)
from fsr_core.retrieval.web.fetcher import Fetcher
from fsr_core.retrieval.web.guard import Guard, host_of, web_address
from fsr_core.retrieval.web.pages import Page, page_of
from fsr_core.retrieval.web.provider import Hit, Provider
from fsr_core.retrieval.web.scope import WebLimits
from fsr_core.retrieval.web.searxng import SearXNG
from fsr_core.retrieval.web.sockets import Clock
from fsr_core.retrieval.web.tavily import Tavily
from fsr_core.retrieval.web.urls import canonical
from fsr_core.settings import Credentials, Settings, checked_contact

__all__ = ["GoneError", "Hit", "Page", "Web", "try_search"]

# How sites turn programs away. A login, a paywall and a legal block (401, 402, 451) hold for people too.
REFUSALS = (403, 406, 429, 503, 999)
PROVIDERS: dict[str, type[Provider]] = {"tavily": Tavily, "searxng": SearXNG}
CONTACT_MISSING = "give your name and e-mail address as the Contact in Settings, or in FSR_CONTACT"
CONTACT_REFUSED = "check that the contact is a name and an e-mail address, or try again later"


class Web:
    """One a run, shared by its threads. `checkpoint` raises when the run must stop.

    With the web off the search provider is never contacted. The library decides which pages may still be read.
    """

    def __init__(
        self,
        settings: Settings,
        credentials: Credentials,
        checkpoint: Callable[[], None] = lambda: None,
        notice: Callable[[str], None] = lambda _: None,
    ) -> None:
        clock, contact = Clock(checkpoint), checked_contact(credentials.contact)
        self._on, self._notice = settings.web, notice
        self._advice = CONTACT_REFUSED if contact else CONTACT_MISSING
        self._scope = WebLimits.of(settings)
        self._guard = Guard(credentials.allow_hosts)
        self._fetcher = Fetcher(self._scope, self._guard, clock, contact)
        self._provider = PROVIDERS[settings.search](getattr(credentials, settings.search), clock)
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
            cause = str(error)
            if isinstance(error, ContactWantedError):
                cause = f"the site serves only programs that name a contact; {self._advice}"
                self._notice(f"Some sites serve only programs that name a contact; {self._advice}.")
            raise type(error)(f"{' '.join(url.split())[:300]} could not be read: {cause}") from None

    def close(self) -> None:
        self._fetcher.close()
        self._provider.close()

    def _in_scope(self, hit: Hit) -> bool:
        try:
            return self._scope.has_host(host_of(web_address(hit.url))) and self._scope.has_date(hit.published)
        except UnreadableError:
            return False

    def _read(self, url: str) -> Page:
        page = self._page(web_address(url))
        published = page.document.published or self._dates.get(canonical(url), "")
        if not self._scope.has_date(published):
            raise OutOfScopeError(f"it was published on {published}, outside this research's date range")
        return page

    def _page(self, asked: URL) -> Page:
        """Our own reading, or else Tavily's of a page that robots.txt permits and that a browser could read."""
        try:
            reply = self._fetcher.get(asked)
            if reply.status in (200, 203):
                return page_of(reply.url, reply.body, reply.headers.get("content-type", ""))
        except (TooSlowError, NeedsScriptsError) as error:
            final = (error.url or asked) if isinstance(error, TooSlowError) else reply.url
            if page := self._extract(asked, final, runs_scripts=isinstance(error, NeedsScriptsError)):
                return page
            raise
        if reply.status in REFUSALS and (page := self._extract(asked, reply.url)):
            return page
        raise _failure(reply)

    def _extract(self, asked: URL, final: URL, *, runs_scripts: bool = False) -> Page | None:
        """A redirect from an intranet can carry its names in the query, so both ends have to be public."""
        if not (self._on and isinstance(self._provider, Tavily) and all(map(self._guard.known_public, {asked, final}))):
            return None
        try:
            extract = self._provider.extract(str(final), runs_scripts=runs_scripts)
        except SearchError:
            return None
        if not extract or not extract.raw_content:
            return None
        page = page_of(final, extract.raw_content.encode(), "text/markdown; charset=utf-8", name=f"{host_of(final)}.md")
        return replace(page, document=replace(page.document, title=extract.title or page.document.title))


def try_search(provider: str, credentials: Credentials) -> None:
    """Makes one small search. Raises `FsrError`, naming the fault, unless it works."""
    with closing(PROVIDERS[provider](getattr(credentials, provider), Clock(lambda: None), longest_wait=1)) as service:
        service.search("annual report", 1, WebLimits())


def _failure(reply: HttpResponse) -> FsrError:
    status = f"(HTTP {reply.status})"
    if reply.wants_contact:
        return ContactWantedError()
    if reply.status in (404, 410):
        return GoneError(f"it is gone {status}")
    if reply.status in (401, 402):
        return UnreadableError(f"it is paywalled or needs a login {status}")
    if 300 <= reply.status < 400:
        return UnreadableError(f"its redirects lead to no page {status}")
    if reply.status in (*REFUSALS, 451):
        return UnreadableError(f"the site blocked the request {status}")
    return UnreadableError(f"the site sent no page {status}")

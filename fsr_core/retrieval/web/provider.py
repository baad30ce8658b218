"""What the search providers share: hits, and a JSON call that is retried and whose failures name their cause."""

import base64
from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar

import httpx2
from pydantic import AliasChoices, BaseModel, Field, ValidationError

from fsr_core.errors import FsrError, SearchError, UnreadableError
from fsr_core.retrieval.web.connections import Connections, HttpResponse, settled
from fsr_core.retrieval.web.scope import WebLimits
from fsr_core.retrieval.web.sockets import Clock
from fsr_core.settings import SERVICE_TITLES, Endpoint

TRIES = 4
LONGEST_WAIT_SECONDS = 90.0  # Tavily counts by the minute, and asks for 60
MAX_TITLE_CHARACTERS = 300
MAX_SNIPPET_CHARACTERS = 1500

Answer = TypeVar("Answer", bound=BaseModel)


@dataclass(frozen=True)
class Hit:
    url: str
    title: str
    snippet: str
    published: str = ""
    """An ISO date, or empty when the provider gives none."""


class ProviderResult(BaseModel):
    url: str | None = None
    title: str | None = None
    content: str | None = None
    published: str | None = Field(None, validation_alias=AliasChoices("published_date", "publishedDate", "published"))

    def hit(self) -> Hit:
        title, snippet = (" ".join((text or "").split()) for text in (self.title, self.content))
        published = _iso_date(self.published or "")
        return Hit((self.url or "").strip(), title[:MAX_TITLE_CHARACTERS], snippet[:MAX_SNIPPET_CHARACTERS], published)


class Provider(ABC):
    service: str
    default_url = ""

    def __init__(self, endpoint: Endpoint, clock: Clock, longest_wait: float = LONGEST_WAIT_SECONDS) -> None:
        self.name = SERVICE_TITLES[self.service]
        self._endpoint, self._longest_wait = endpoint, longest_wait
        self._base_url = (endpoint.base_url or self.default_url).strip().rstrip("/")
        self._key = endpoint.key.get_secret_value().strip() if endpoint.key else ""
        self._clock = clock
        self._connections = Connections(clock)

    @abstractmethod
    def search(self, query: str, limit: int, scope: WebLimits) -> list[Hit]:
        """Passes on as much of the scope as the service understands."""

    @abstractmethod
    def _refusal(self, reply: HttpResponse) -> FsrError | None:
        """The meaning that this service gives to a status, if it has its own."""

    def close(self) -> None:
        self._connections.close()

    def _setting(self, field: str) -> str:
        return self._endpoint.setting(self.service, field)

    def _request(self, method: str, path: str, **parts: Any) -> httpx2.Request:
        try:
            request = httpx2.Request(method, self._base_url + path, **parts)
        except (httpx2.InvalidURL, UnicodeError):
            request = None
        if request is None or request.url.scheme not in ("http", "https") or not request.url.host:
            raise FsrError(f"{self.name} needs an http(s) address: check {self._setting('base_url')}")
        if not (self._key.isascii() and self._key.isprintable()):
            raise FsrError(f"Paste {self._setting('key')} again: it holds characters that no key has")
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"
        elif request.url.userinfo:
            login = f"{request.url.username}:{request.url.password}".encode()
            request.headers["Authorization"] = f"Basic {base64.b64encode(login).decode()}"
        return request

    def _ask(self, request: httpx2.Request, shape: type[Answer], tries: int = TRIES) -> Answer:
        """Redirects are not followed, so that the key and the query reach one address only."""
        try:
            reply = settled(lambda: self._exchange(request), self._clock, tries, self._longest_wait)
        except UnreadableError as error:
            raise SearchError(f"{self.name} could not be reached: {error}") from None
        if reply.status != 200:
            cause = "is limiting requests" if reply.status == 429 else "failed" if reply.status >= 500 else "refused"
            raise self._refusal(reply) or SearchError(f"{self.name} {cause} (HTTP {reply.status})")
        try:
            return shape.model_validate_json(reply.body)
        except ValidationError:
            raise SearchError(f"{self.name} did not answer with results; check {self._setting('base_url')}") from None

    def _exchange(self, request: httpx2.Request) -> HttpResponse:
        return self._connections.exchange(request)


def _iso_date(text: str) -> str:
    """SearXNG writes ISO dates, and Tavily those of e-mail headers."""
    with suppress(ValueError):
        return date.fromisoformat(text[:10]).isoformat()
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(text).date().isoformat()
    return ""

"""Tavily's search and extract, through its official client.

The client's session is given our connections, which can be stopped, heed Retry-After and follow no redirect.
"""

import io
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any

import httpx2
from pydantic import AliasChoices, AliasPath, BaseModel, Field, ValidationError

from fsr_core.errors import FsrError, SearchError
from fsr_core.retrieval.web.connections import HttpResponse
from fsr_core.retrieval.web.provider import Hit, Provider, ProviderResult
from fsr_core.retrieval.web.scope import WebLimits

MAX_QUERY_CHARACTERS = 400
MAX_RESULTS = 20
# The client also adds a project and an organisation from the environment, which may be another user's.
SENT_HEADERS = ("Content-Type", "X-Tavily-Access-Mode", "X-Client-Source")


class TavilyReply(BaseModel):
    results: list[ProviderResult]


class Extract(BaseModel):
    title: str | None = None
    raw_content: str | None = None


class Extracts(BaseModel):
    results: list[Extract]


class Refusal(BaseModel):
    reason: str = Field(
        "", validation_alias=AliasChoices(AliasPath("detail", "error"), AliasPath("error", "message"), "detail")
    )
    seconds: float = Field(0, validation_alias=AliasPath("error", "retry_after_seconds"))
    """Without a key, the wait is given in the body."""

    @classmethod
    def of(cls, reply: HttpResponse) -> "Refusal":
        with suppress(ValidationError):
            return cls.model_validate_json(reply.body)
        return cls.model_validate({})


class Tavily(Provider):
    service = "tavily"
    default_url = "https://api.tavily.com"
    _no_credit: HttpResponse | None = None

    def search(self, query: str, limit: int, scope: WebLimits) -> list[Hit]:
        answer = self._client.search(
            query[:MAX_QUERY_CHARACTERS],
            max_results=min(limit, MAX_RESULTS),
            include_domains=_patterns(scope.allow) or None,
            exclude_domains=_patterns(scope.deny) or None,
            start_date=scope.since and scope.since.isoformat(),
            end_date=scope.until and scope.until.isoformat(),
            include_published_date=True,  # otherwise only news has dates
        )
        return [result.hit() for result in TavilyReply.model_validate(answer).results]

    def extract(self, url: str, *, runs_scripts: bool = False) -> Extract | None:
        """Tavily's own reading of a page, as Markdown."""
        answer = self._client.extract([url], format="markdown", extract_depth="advanced" if runs_scripts else None)
        return next((result for result in Extracts.model_validate(answer).results if result.raw_content), None)

    @cached_property
    def _client(self) -> Any:
        from tavily import TavilyClient

        self._request("POST", "")  # names an unusable address or key
        client = TavilyClient(self._key, proxies={}, api_base_url=self.default_url, client_source="fs-researcher")
        client.session.trust_env = False
        client.session.mount(self.default_url, _Forwarder(self._post))
        return client

    def _post(self, path: str, body: bytes, headers: dict[str, str]) -> bytes:
        request = self._request("POST", path, content=body, headers=headers)
        answer = self._ask(request, TavilyReply) if path == "/search" else self._ask(request, Extracts, tries=2)
        return answer.model_dump_json().encode()

    def _exchange(self, request: httpx2.Request) -> HttpResponse:
        reply = self._no_credit or super()._exchange(request)
        if reply.status in (432, 433):
            self._no_credit = reply
        elif reply.status == 429:
            reply.headers.setdefault("retry-after", str(Refusal.of(reply).seconds))
        return reply

    def _refusal(self, reply: HttpResponse) -> FsrError | None:
        key = self._setting("key")
        if not self._key and reply.status in (401, 403, 429, 432, 433):
            return SearchError(f"Tavily is limiting use without a key (HTTP {reply.status}); set {key}")
        if reply.status == 401:
            return FsrError(f"Tavily rejected the key; check {key}")
        if reply.status in (432, 433):
            return SearchError(
                f"The Tavily plan behind {key} has no credit left. No further search is made, "
                "and the research goes on with what it has"
            )
        reason = Refusal.of(reply).reason
        if reason and reply.status in (400, 403, 422):
            reason = " ".join((reason.replace(self._key, "[key]") if self._key else reason).split())[:300]
            return SearchError(f"Tavily refused (HTTP {reply.status}): {reason}")
        return None


class _Forwarder:
    """A transport adapter for `requests`."""

    def __init__(self, post: Callable[[str, bytes, dict[str, str]], bytes]) -> None:
        self._post = post

    def send(self, request: Any, **_: Any) -> Any:
        from requests import Response

        headers = {name: request.headers[name] for name in SENT_HEADERS if name in request.headers}
        response = Response()
        response.status_code, response.raw = 200, io.BytesIO(self._post(request.path_url, request.body, headers))
        return response


def _patterns(domains: tuple[str, ...]) -> list[str]:
    """Tavily refuses a bare suffix, and wants `*.gov`. Under a country's domain, `gov.uk` may be one or not."""
    patterns = []
    for domain in domains:
        *names, top = domain.split(".")
        patterns += [domain] * bool(names) + [f"*.{domain}"] * (not names or (len(names) == 1 and len(top) == 2))
    return patterns

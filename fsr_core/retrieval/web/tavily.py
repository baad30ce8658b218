"""Tavily's search and extract.

Called over our own connections: the official client cannot be stopped, hides Retry-After and reads the environment.
"""

from contextlib import suppress
from typing import Any

import httpx2
from pydantic import AliasPath, BaseModel, Field, ValidationError

from fsr_core.errors import FsrError, SearchError
from fsr_core.retrieval.web.connections import HttpResponse
from fsr_core.retrieval.web.provider import Hit, Provider, Result
from fsr_core.retrieval.web.scope import Scope

MAX_QUERY_CHARACTERS = 400
MAX_RESULTS = 20


class Results(BaseModel):
    results: list[Result]


class Extract(BaseModel):
    title: str | None = None
    raw_content: str | None = None


class Extracts(BaseModel):
    results: list[Extract]


class KeylessLimit(BaseModel):
    seconds: float = Field(validation_alias=AliasPath("error", "retry_after_seconds"))


class Tavily(Provider):
    name = "Tavily"
    default_url = "https://api.tavily.com"

    def search(self, query: str, limit: int, scope: Scope) -> list[Hit]:
        body = {
            "query": query[:MAX_QUERY_CHARACTERS],
            "max_results": min(limit, MAX_RESULTS),
            "include_domains": scope.allow,
            "exclude_domains": scope.deny,
            "start_date": scope.since and scope.since.isoformat(),
            "end_date": scope.until and scope.until.isoformat(),
        }
        request = self._post("/search", {name: value for name, value in body.items() if value})
        return [result.hit() for result in self._ask(request, Results).results]

    def extract(self, url: str) -> Extract | None:
        """Tavily's own reading of a page, as Markdown."""
        answer = self._ask(self._post("/extract", {"urls": [url], "format": "markdown"}), Extracts, tries=2)
        return next((result for result in answer.results if result.raw_content), None)

    def _post(self, path: str, body: dict[str, Any]) -> httpx2.Request:
        mode = {} if self._key else {"X-Tavily-Access-Mode": "keyless"}
        return self._request("POST", path, json=body, headers={"X-Client-Source": "fs-researcher", **mode})

    def _exchange(self, request: httpx2.Request) -> HttpResponse:
        reply = super()._exchange(request)
        if reply.status == 429:
            # Without a key, the wait is given in the body.
            with suppress(ValidationError):
                reply.headers.setdefault("retry-after", str(KeylessLimit.model_validate_json(reply.body).seconds))
        return reply

    def _refusal(self, reply: HttpResponse) -> FsrError | None:
        if not self._key and reply.status in (401, 403, 429, 432, 433):
            return SearchError(f"Tavily is limiting use without a key (HTTP {reply.status}); set TAVILY_API_KEY")
        if reply.status == 401:
            return FsrError("Tavily rejected the key; check TAVILY_API_KEY, or the key in Settings")
        if reply.status in (432, 433):
            return FsrError("The Tavily plan behind TAVILY_API_KEY has no credit left")
        return None

"""A team's own SearXNG server, through its JSON API."""

import re
from datetime import date

from pydantic import BaseModel

from fsr_core.errors import FsrError, SearchError
from fsr_core.retrieval.web.connections import HttpResponse
from fsr_core.retrieval.web.provider import Hit, Provider, ProviderResult
from fsr_core.retrieval.web.scope import WebLimits

# At the start of a word these pick an engine, a language or a timeout; `!!` sends the query to another site.
COMMANDS = re.compile(r"(?<!\S)[!:<]+")
TIME_RANGES = {"day": 1, "month": 28, "year": 365}


class SearxngReply(BaseModel):
    results: list[ProviderResult]
    unresponsive_engines: list[tuple[str, str]] = []


class SearXNG(Provider):
    service = "searxng"

    def search(self, query: str, limit: int, scope: WebLimits) -> list[Hit]:
        allowed = " OR ".join(f"site:{domain}" for domain in scope.allow)
        words = [COMMANDS.sub("", query), allowed, *(f"-site:{domain}" for domain in scope.deny)]
        params = {"q": " ".join(filter(None, words)), "format": "json"}
        # SearXNG knows only ranges that end today: take the shortest one that holds ours.
        age = (date.today() - (scope.since or date.min)).days
        if time_range := next((name for name, days in TIME_RANGES.items() if age < days), None):
            params["time_range"] = time_range
        answer = self._ask(self._request("GET", "/search", params=params), SearxngReply)
        if not answer.results and answer.unresponsive_engines:
            causes = ", ".join(f"{engine}: {cause}" for engine, cause in answer.unresponsive_engines[:5])
            raise SearchError(f"SearXNG found nothing while engines were failing ({causes})")
        return [result.hit() for result in answer.results]

    def _refusal(self, reply: HttpResponse) -> FsrError | None:
        if reply.status == 401:
            return FsrError(f"SearXNG rejected the login; check {self._setting('base_url')} and {self._setting('key')}")
        if reply.status == 403:
            return SearchError("SearXNG refused (HTTP 403); add json to search.formats in its settings.yml")
        if reply.status == 429:
            return SearchError(
                "SearXNG is limiting requests (HTTP 429): its limiter allows a program only a few searches an hour. "
                "Set server.limiter to false in its settings.yml, or add this machine to pass_ip in its limiter.toml"
            )
        return None

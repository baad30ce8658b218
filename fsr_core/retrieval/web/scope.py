"""The domain lists and the date range of a research."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Self

from fsr_core.retrieval.web.urls import plain_host
from fsr_core.settings import Settings


@dataclass(frozen=True)
class WebLimits:
    allow: tuple[str, ...] = ()
    deny: tuple[str, ...] = ()
    since: date | None = None
    until: date | None = None

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(_domains(settings.allow_domains), _domains(settings.deny_domains), settings.since, settings.until)

    def has_host(self, host: str) -> bool:
        """A domain covers its subdomains, and the deny list wins."""
        return not _covers(self.deny, host) and (not self.allow or _covers(self.allow, host))

    def has_date(self, published: str) -> bool:
        """Most reference pages state no date, so only a stated one can rule a page out."""
        return not published or str(self.since or date.min) <= published[:10] <= str(self.until or date.max)


def _domains(entries: tuple[str, ...]) -> tuple[str, ...]:
    """People write `https://www.sec.gov/edgar`, `*.sec.gov` or `a.com, b.com` where a domain is asked for."""
    written = (part for entry in entries for part in re.split(r"[\s,;]+", entry) if part)
    hosts = (re.sub(r"^\w+://|(:\d+)?([/?#].*)?$", "", part) for part in written)
    return tuple(plain_host(host.lstrip("*.")).removeprefix("www.") for host in hosts)


def _covers(domains: tuple[str, ...], host: str) -> bool:
    return f".{plain_host(host)}".endswith(tuple(f".{domain}" for domain in domains))

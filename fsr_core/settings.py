"""What a research is asked to do (shared with its workspace), and the credentials it runs with (never shared)."""

import os
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any, Literal, Self

import platformdirs
from pydantic import BaseModel, ConfigDict, Field, SecretStr, ValidationError, field_validator, model_validator

from fsr_core.errors import FsrError

EXTRACTIVE = "extractive"
PROVIDERS = ("anthropic", "openai", "compatible")
DEFAULT_MODELS = {"anthropic": "claude-sonnet-5-6", "openai": "gpt-6.2-sol"}
SERVICE_TITLES = {
    "anthropic": "Anthropic",
    "openai": "OpenAI",
    "compatible": "Another model server",
    "tavily": "Tavily",
    "searxng": "SearXNG",
}
ACCOUNT_IDS = {"anthropic": ("workspace",), "openai": ("organization", "project")}
"""What a key that reaches several accounts has to be sent with."""
ENDPOINT_FIELDS = {
    "key": ("Key", "API_KEY"),
    "base_url": ("Address", "BASE_URL"),
    "workspace": ("Workspace ID", "WORKSPACE_ID"),
    "organization": ("Organisation ID", "ORG_ID"),
    "project": ("Project ID", "PROJECT_ID"),
}
"""Each one's label in Settings, and the end of its variable's name."""
Reasoning = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]


@dataclass(frozen=True)
class Effort:
    """What a depth buys. `rounds` and `words` are defaults, which a research may set otherwise."""

    rounds: int
    words: int
    questions: int
    """At most, in a round."""
    reading_tokens: int
    """About how much a researcher reads for one question."""
    evidence_tokens: int
    """The passages that every author is shown beside the notes."""


Depth = Literal["quick", "standard", "deep"]
DEPTHS: dict[Depth, Effort] = {
    "quick": Effort(rounds=1, words=1200, questions=3, reading_tokens=15_000, evidence_tokens=15_000),
    "standard": Effort(rounds=3, words=3500, questions=6, reading_tokens=40_000, evidence_tokens=55_000),
    "deep": Effort(rounds=6, words=6000, questions=8, reading_tokens=80_000, evidence_tokens=100_000),
}


def home() -> Path:
    """The data folder: researches, keys and the job queue. A team shares it between machines."""
    return Path(os.environ.get("FSR_HOME") or platformdirs.user_data_path("fs-researcher")).expanduser().absolute()


def cache_folder() -> Path:
    """A folder on the local disk for what can be rebuilt."""
    return Path(os.environ.get("FSR_CACHE") or platformdirs.user_cache_path("fs-researcher")).expanduser().absolute()


def checked_contact(contact: str) -> str:
    contact = " ".join(contact.split())
    if not (contact.isascii() and contact.isprintable()) or len(contact) > 200:
        raise FsrError("The contact is sent in a header, so it must be short and in Latin letters without accents.")
    return contact


def describe_invalid(error: ValidationError) -> str:
    """Pydantic's first complaint as one line."""
    first = error.errors()[0]
    field = ".".join(str(part) for part in first["loc"])
    return f"{field + ': ' if field else ''}{first['msg'].removeprefix('Value error, ')}"


class Settings(BaseModel):
    """Stored in `research.json`, so it holds no key, endpoint or local path."""

    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True, allow_inf_nan=False)

    builder: str = EXTRACTIVE
    writer: str = EXTRACTIVE
    helper: str | None = None
    depth: Depth = "standard"
    rounds: int = Field(default_factory=lambda given: DEPTHS[given["depth"]].rounds, ge=1, le=100)
    words: int = Field(default_factory=lambda given: DEPTHS[given["depth"]].words, ge=100, le=50_000)
    workers: int = Field(default=6, ge=1, le=32)
    max_cost: float = Field(default=10.0, gt=0, description="US dollars")
    max_tokens: int = Field(default=3_000_000, gt=0, description="The cap for models with no known price")
    window: int | None = Field(default=None, ge=4000, description="The context window, where the provider does not say")
    reasoning: Reasoning | None = Field(default=None, description="The reasoning effort. None leaves it to the model")
    pauses: tuple[Literal["plan", "outline"], ...] = ()

    web: bool = True
    search: Literal["tavily", "searxng"] = "tavily"
    allow_domains: tuple[str, ...] = ()
    deny_domains: tuple[str, ...] = ()
    since: date | None = None
    until: date | None = None
    seed_urls: tuple[str, ...] = ()

    language: str = Field(default="", description="Empty means the topic's language")
    audience: str = ""
    instructions: str = ""
    headings: tuple[str, ...] = Field(default=(), description="The analyst's own outline, or a template's")

    @classmethod
    def of(cls, **values: Any) -> Self:
        """Settings from a user's input, with one clear line for what is wrong."""
        try:
            return cls(**values)
        except ValidationError as error:
            raise FsrError(describe_invalid(error)) from None

    @property
    def effort(self) -> Effort:
        return DEPTHS[self.depth]

    def changed(self, **values: Any) -> Self:
        return self.of(**{**self.model_dump(), **values})

    @field_validator("builder", "writer", "helper")
    @classmethod
    def _known_backbone(cls, spec: str | None) -> str | None:
        provider, _, model = (spec or "").partition(":")
        if spec in (None, EXTRACTIVE) or (provider in PROVIDERS and model.strip()):
            return spec
        raise ValueError(
            f"unknown backbone {spec!r}; use extractive, anthropic:MODEL, openai:MODEL or compatible:MODEL"
        )

    @field_validator("seed_urls")
    @classmethod
    def _web_addresses(cls, urls: tuple[str, ...]) -> tuple[str, ...]:
        if wrong := [url for url in urls if not url.lower().startswith(("http://", "https://"))]:
            raise ValueError(f"{wrong[0]!r} is not an http or https address")
        if any("@" in url.split("/")[2] for url in urls):
            raise ValueError("an address must not hold a user name or password, since it is printed in the report")
        return urls

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.helper == EXTRACTIVE:
            raise ValueError("the helper must be a language model")
        if self.since and self.until and self.since > self.until:
            raise ValueError("the date range ends before it starts")
        return self


class Endpoint(BaseModel):
    """A key and the one address that it may be sent to. No address means the provider's own."""

    model_config = ConfigDict(frozen=True)

    key: SecretStr | None = None
    base_url: str | None = None
    workspace: str | None = None
    organization: str | None = None
    project: str | None = None
    model: str | None = None
    """The one that new researches use."""
    entered: frozenset[str] = Field(default=frozenset(), exclude=True)
    """The fields that came from Settings, and not from the environment."""

    def setting(self, service: str, field: str) -> str:
        """Where the user changes a field, in the words of an error message."""
        on_the_page = f"the {ENDPOINT_FIELDS[field][0]} under “{SERVICE_TITLES[service]}” in Settings"
        if field in self.entered:
            return on_the_page
        name = _variable(service, field)
        name = f"--base-url ({name})" if (service, field) == ("compatible", "base_url") else name
        return name if getattr(self, field) else f"{name} or {on_the_page}"


def _variable(service: str, field: str) -> str:
    return f"{'FSR_' if service == 'compatible' else ''}{service.upper()}_{ENDPOINT_FIELDS[field][1]}"


class Credentials(BaseModel):
    """Handed to each run. Nothing below this module reads a key from the environment."""

    model_config = ConfigDict(frozen=True)

    anthropic: Endpoint = Endpoint()
    openai: Endpoint = Endpoint()
    compatible: Endpoint = Endpoint()
    tavily: Endpoint = Endpoint()
    searxng: Endpoint = Endpoint()
    allow_hosts: frozenset[str] = frozenset()
    contact: str = ""
    """A name and e-mail address, which some sites require of a program that reads them."""
    preferred: tuple[str, ...] = ()
    """The services that were saved in Settings, the latest first."""

    @classmethod
    def from_environment(cls) -> Self:
        def endpoint(service: str) -> dict[str, str | None]:
            fields = ("key", "base_url", *ACCOUNT_IDS.get(service, ()))
            return {field: os.environ.get(_variable(service, field), "").strip() or None for field in fields}

        hosts = frozenset(os.environ.get("FSR_ALLOW_HOSTS", "").lower().replace(",", " ").split())
        endpoints = {service: endpoint(service) for service in SERVICE_TITLES}
        return cls.model_validate({**endpoints, "allow_hosts": hosts, "contact": os.environ.get("FSR_CONTACT", "")})

    def backbones(self) -> list[str]:
        """One for each provider that is set up, those saved in Settings first."""
        specs = []
        for name in dict.fromkeys(name for name in (*self.preferred, *PROVIDERS) if name in PROVIDERS):
            endpoint: Endpoint = getattr(self, name)
            model = endpoint.model or DEFAULT_MODELS.get(name)
            if model and (endpoint.key if name in DEFAULT_MODELS else endpoint.base_url):
                specs.append(f"{name}:{model}")
        return specs

    def default_backbone(self) -> str:
        return next(iter(self.backbones()), EXTRACTIVE)

    def default_search(self) -> str:
        """The one saved last. Otherwise Tavily, unless only SearXNG is set up."""
        only_searxng = self.searxng.base_url and not (self.tavily.key or self.tavily.base_url)
        saved = (name for name in self.preferred if name not in PROVIDERS)
        return next(saved, "searxng" if only_searxng else "tavily")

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
    "standard": Effort(rounds=3, words=3500, questions=6, reading_tokens=40_000, evidence_tokens=45_000),
    "deep": Effort(rounds=6, words=6000, questions=8, reading_tokens=80_000, evidence_tokens=100_000),
}


def home() -> Path:
    """The data folder: researches, keys and the job queue. A team shares it between machines."""
    return Path(os.environ.get("FSR_HOME") or platformdirs.user_data_path("fs-researcher")).expanduser().absolute()


def cache_folder() -> Path:
    """A folder on the local disk for what can be rebuilt."""
    return Path(os.environ.get("FSR_CACHE") or platformdirs.user_cache_path("fs-researcher")).expanduser().absolute()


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


class Credentials(BaseModel):
    """Handed to each run. Nothing below this module reads a key from the environment."""

    model_config = ConfigDict(frozen=True)

    anthropic: Endpoint = Endpoint()
    openai: Endpoint = Endpoint()
    compatible: Endpoint = Endpoint()
    tavily: Endpoint = Endpoint()
    searxng: Endpoint = Endpoint()
    allow_hosts: frozenset[str] = frozenset()

    @classmethod
    def from_environment(cls) -> Self:
        def endpoint(prefix: str) -> Endpoint:
            key = os.environ.get(f"{prefix}_API_KEY", "").strip()
            return Endpoint(key=SecretStr(key) if key else None, base_url=os.environ.get(f"{prefix}_BASE_URL") or None)

        hosts = os.environ.get("FSR_ALLOW_HOSTS", "").lower().split(",")
        return cls(
            anthropic=endpoint("ANTHROPIC"),
            openai=endpoint("OPENAI"),
            compatible=endpoint("FSR_COMPATIBLE"),
            tavily=endpoint("TAVILY"),
            searxng=endpoint("SEARXNG"),
            allow_hosts=frozenset(host.strip() for host in hosts if host.strip()),
        )

    def default_backbone(self) -> str:
        """A provider whose key is set, else the extractive engine."""
        keyed = (f"{name}:{model}" for name, model in DEFAULT_MODELS.items() if getattr(self, name).key)
        return next(keyed, EXTRACTIVE)

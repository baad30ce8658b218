"""What a workspace remembers under `.fsr/`."""

from typing import Literal

from fsr_core.workspace.journal import Record

Outcome = Literal["done", "paused", "stopped", "cut_short", "failed"]
Stage = Literal["read", "plan", "gather", "review", "outline", "write", "check", "refresh"]
Role = Literal["builder", "writer", "helper"]


class RunMark(Record):
    """A run was queued, started or ended."""

    state: Literal["queued", "started"] | Outcome
    message: str = ""


class Event(Record):
    """Progress, in words for the analyst. A session's `doing` events end with one `ended`."""

    kind: Literal["stage", "doing", "ended", "notice"]
    text: str
    stage: Stage | None = None
    session: str = ""
    round: int = 0


class Spend(Record):
    """One model call, by the provider's own counts. `input` includes `cached`."""

    role: Role
    model: str
    round: int
    """0 outside the builder's rounds."""
    input: int
    cached: int
    output: int
    cost: float | None
    estimated: bool = False
    """The run ended before the provider's counts came."""


class Round(Record):
    """The knowledge base at the end of a builder round."""

    number: int
    sources: int
    notes: int
    cited_sources: int
    cited_passages: int
    budget: int
    """The round budget at the time. A higher one asks the builder to go on, whatever the verdict."""
    left_open: tuple[str, ...]
    verdict: Literal["continue", "passed", "no_yield"]


class Query(Record):
    text: str
    scope: Literal["web", "archive"] = "web"
    results: tuple[tuple[str, str, str], ...] = ()
    """URL, title and snippet of each hit on the web, so that no query is sent twice."""
    error: str = ""


class Gap(Record):
    """Something that the research looked for and does not have."""

    kind: Literal["not_found", "unread"]
    subject: str
    """The question, or the URL or file name."""
    reason: str = ""
    todo: str = ""
    """The question whose session noted it. A later session on that question starts afresh."""
    closed: bool = False


class Conflict(Record):
    """Passages that disagree on the same thing. A later record about the same passages replaces an earlier one."""

    subject: str
    passages: tuple[str, ...]
    resolution: str = ""


class TranscriptStep(Record):
    kind: str
    text: str
    name: str = ""


class EngineWrite(Record):
    """A version of a file that an engine wrote. Any other version is the analyst's."""

    path: str
    version: str


class SectionMark(Record):
    """A section was written to a brief, or was reopened with an instruction."""

    path: str
    brief: str = ""
    reopened: str = ""
    withdrawn: bool = False
    digest: bool = False
    """Written by the extractive engine."""


class ReportMark(Record):
    """What a report has taken in so far."""

    path: str
    known_passages: tuple[str, ...] = ()
    """Those that the notes cited when it was outlined or last brought up to date."""
    reviewed: bool = False
    cut_short: bool = False
    outline_again: bool = False
    """A model has taken over from the extractive writer."""
    stated: tuple[tuple[str, str], ...] = ()
    """Each thing that was not found and that the report itself says so of, with the fingerprint of that sentence."""

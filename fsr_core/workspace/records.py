"""What a workspace remembers of its runs, its research and its sources. `record_files.py` says where each is kept."""

from typing import Literal

from fsr_core.workspace.journal import Record

Outcome = Literal["done", "paused", "stopped", "cut_short", "failed"]
Stage = Literal["read", "plan", "gather", "review", "outline", "write", "check", "refresh"]
Role = Literal["builder", "writer", "helper"]
Reliability = Literal["high", "medium", "low"]


class RunMark(Record):
    """A run was queued, started or ended."""

    state: Literal["queued", "started"] | Outcome
    message: str = ""


class TableMark(Record):
    """The filling of an evidence table was queued, started or ended."""

    table: str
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


class RoundStart(Record):
    """A round is open from this record until its `Round`."""

    number: int


class AskedQuestion(Record):
    """The analyst asked for it, so it gets a round even if the builder has left it open before."""

    question: str
    rounds_done: int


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
    extra: bool = False
    """It took up only what the analyst had added, and does not count against the budget."""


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
    unchecked: bool = False
    """A model said so, and no search of the archive has confirmed it yet."""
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


class SourceState(Record):
    """What changes about a source, kept outside its write-once file."""

    id: str
    struck: bool = False
    purged: bool = False
    superseded_by: str = ""
    replaces: str = ""
    """Recorded before its file is written, so that a crash cannot leave two versions side by side."""
    missing: bool = False
    """Its page or file was not found when last looked for. That changes nothing, unless the analyst strikes it."""
    copy_of: str = ""
    """An earlier source with the same text, which makes this one no independent support."""
    type: str = ""
    reliability: Reliability | None = None
    other_origins: tuple[str, ...] = ()

    @property
    def live(self) -> bool:
        return not (self.struck or self.purged or self.superseded_by)


class OpenCall(Record):
    """A call is about to be sent, and would cost at least `least`. A later record with none closes it."""

    id: str
    least: Spend | None = None


class SourcesSeen(Record):
    """The builder has had every source up to this number, or has been asked again for it."""

    up_to: int
    struck: tuple[str, ...] = ()
    """Except these, which were struck at the time."""


class RefreshMark(Record):
    """A refresh has started, or has finished."""

    finished: bool
    found_changes: bool = True
    unchecked: int = 0
    """The sources and searches that could not be checked."""


class Stint(Record):
    """Time spent on a workspace. A snapshot inherits its builder's."""

    seconds: float


class AblationPass(Record):
    """The lab's one-agent ablation has gone over its report once more."""

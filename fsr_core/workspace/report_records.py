"""What a workspace remembers of its reports: what each section was written from, and its redrafts."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from fsr_core.workspace.journal import Record


class Basis(BaseModel):
    """What a section was written from. It is out of date when any of this differs."""

    model_config = ConfigDict(frozen=True)

    section: str
    brief: str
    """The fingerprint of its outline entry."""
    instructions: int = 0
    """How many of the instructions for it were followed."""
    inputs: dict[str, str] | None = None
    """The version of each note, other section and evidence table, by path. None when they are not known."""
    struck: tuple[str, ...] = ()
    written_without: tuple[str, ...] = ()
    """The struck sources that it had cited."""
    last_source: int = 0
    """A version of a cited source that has a higher number is news to it."""


class SectionMark(Record):
    """A section was written, or was found to need no change; or it was `reopened` with an instruction."""

    path: str
    basis: Basis | None = None
    reopened: str = ""
    digest: bool = False
    """Written by the extractive engine."""
    stop_gap: bool = False
    """Because the cap no longer paid for the model."""


class ReportMark(Record):
    """How far a report has come."""

    path: str
    shown_after: int | None = None
    """The number of rounds that were done when the run last paused at its outline."""
    reviewed: bool = False
    delivered: bool = False
    """It has been finished once. From then on it changes by redrafts."""
    cut_short: bool = False
    outline_again: bool = False
    """Its outline is a stop-gap's, or a digest's that a model is to write up."""
    notes_seen: dict[str, str] | None = None
    """The version of each note when it was outlined, or when a section for that note was decided on."""
    asked_for: tuple[tuple[str, str], ...] = ()
    """Each folder of notes that was researched for one section, with that section's id."""
    stated: tuple[tuple[str, str], ...] = ()
    """Each thing that was not found and that the report itself says so of, with the fingerprint of that sentence."""


class AffectedClaim(BaseModel):
    model_config = ConfigDict(frozen=True)

    claim: str
    was: tuple[str, ...]
    """Ids of its passages that changed or vanished."""
    now: tuple[str, ...]
    """Ids of the passages that took their place. None did when the evidence has vanished."""


class NewSection(BaseModel):
    """The outline entry of a section that is only proposed."""

    question: str
    words: int
    evidence: tuple[str, ...]


class Proposal(Record):
    """A redraft of one section. A later record with the same time holds the decision on it."""

    report: str
    section: str
    title: str
    draft: str
    basis: Basis | None = None
    before: str = ""
    basis_before: Basis | None = None
    """With `before`, what undoing a strike goes back to."""
    by_hand: tuple[str, ...] = ()
    """The analyst's sentences in both texts."""
    whole: bool = True
    """Whether the writer's text was taken as a whole, and not merged into the earlier one."""
    digest: bool = False
    new_section: NewSection | None = None
    reasons: tuple[str, ...] = ()
    affected: tuple[AffectedClaim, ...] = ()
    new_passages: tuple[str, ...] = ()
    state: Literal["pending", "accepted", "rejected"] = "pending"

"""What a workspace remembers of its notes, sections and answers. `journals.py` says where each is kept."""

from typing import Literal

from pydantic import BaseModel

from fsr_core.workspace.journal import Record

ClaimKind = Literal["sentence", "heading", "caption", "header", "row", "code"]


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


class Judgement(Record):
    key: str
    by: Literal["reviewer", "analyst", "nobody"]
    """`nobody` keeps a claim out until a reviewer gives a verdict that can be read."""
    supported: bool
    reason: str = ""


class Withheld(Record):
    """A claim that was kept out of a section, with enough to put it back."""

    path: str
    text: str
    kind: ClaimKind
    ids: tuple[str, ...]
    context: str
    after: str
    """The claim that stood before it."""
    reason: str
    closed: bool = False


class EngineClaims(Record):
    """Fingerprints of the claims that an engine wrote for a file. The others there are the analyst's."""

    path: str
    claims: tuple[str, ...]
    deleted: tuple[str, ...] = ()
    """Earlier ones that the analyst took out, and that no rewrite brings back."""
    saved: bool
    """Recorded before the save and again after it: a sentence that was never saved has not been deleted."""


class Answer(Record):
    question: str
    answer: str
    """Markdown with citations. Empty when the knowledge base does not answer."""
    digest: bool


class AffectedClaim(BaseModel):
    claim: str
    key: str
    was: tuple[str, ...]
    """Ids of its passages that changed or vanished."""
    now: tuple[str, ...]
    """Ids of the passages that took their place. None did when the evidence has vanished."""


class Proposal(Record):
    report: str
    section: str
    title: str
    draft: str
    affected: tuple[AffectedClaim, ...]
    new_passages: tuple[str, ...]
    state: Literal["pending", "accepted", "rejected"] = "pending"

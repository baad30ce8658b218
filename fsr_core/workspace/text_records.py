"""What a workspace remembers of its notes, sections and answers. `record_files.py` says where each is kept."""

from typing import Literal

from fsr_core.workspace.journal import Record

ClaimKind = Literal["sentence", "heading", "caption", "header", "row", "code"]


class EngineWrite(Record):
    """A version of a file that an engine wrote. Any other version is the analyst's."""

    path: str
    version: str


class UncheckedDraft(Record):
    """A section that was paid for, but whose check was cut off. A later record with no text says that it was used."""

    key: str
    """A fingerprint of what it was written from."""
    text: str = ""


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
    """Markdown with citations. Empty when the sources do not answer."""
    digest: bool
    """It only quotes the closest passages."""
    thread: str = "earlier"
    """Answers of format 1 have none, and make up one thread."""
    understood: str = ""
    searched: str = ""
    """The sources that the search was narrowed to."""
    remark: str = ""
    """What the sources do not cover, or what the check left out."""

    @property
    def meant(self) -> str:
        """The question in words that stand alone."""
        return self.understood or self.question

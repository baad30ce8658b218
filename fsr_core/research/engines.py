"""What the pipeline asks of a builder and a writer. The agents and the extractive engine each provide both."""

from dataclasses import dataclass
from typing import Protocol

from fsr_core.citations.verdicts import CheckedText
from fsr_core.workspace.outline import Outline, Section
from fsr_core.workspace.reports import ReportFolder
from fsr_core.workspace.todos import Todo


@dataclass(frozen=True)
class Plan:
    """The first plan, or what a review makes of it. A review with no todos has passed the knowledge base."""

    todos: tuple[Todo, ...]
    index: str = ""
    """Markdown for the top of `index.md`: how the topic breaks down. Empty keeps what is there."""
    summary: str = ""
    """A line for the log."""


@dataclass(frozen=True)
class Gathered:
    complete: bool
    """False leaves the todo open."""
    summary: str
    not_found: tuple[str, ...] = ()
    """Questions that were searched for without result, in the analyst's words."""
    beyond_the_model: bool = False
    """The model could not keep to its tools, so an empty result says nothing of the sources."""


@dataclass(frozen=True)
class Assignment:
    report: ReportFolder
    outline: Outline
    section: Section
    """`section.words` is an upper bound."""
    session: str
    instruction: str = ""
    """Why a section that has a text is written again."""
    current: str = ""
    written: tuple[tuple[Section, str], ...] = ()
    """The report's other sections that are finished, with their text."""


class Builder(Protocol):
    def plan(self) -> Plan: ...

    def gather(self, todo: Todo, session: str) -> Gathered:
        """Search, read and write notes through the gate, in `knowledge_base/<todo.folder>/` alone."""

    def review_knowledge(self, *, last: bool) -> Plan:
        """Check the whole knowledge base. `last` says that the round budget is spent."""


class Writer(Protocol):
    """A writer that returns None could not do the work, and the extractive writer does it instead."""

    def outline(self, report: ReportFolder, words: int) -> Outline | None: ...

    def write(self, assignment: Assignment) -> CheckedText | None:
        """A section's text without its heading, and its verdicts. The pipeline takes it through the gate to disk."""

    def review_report(self, report: ReportFolder) -> None:
        """Read the finished report once, and edit sections through the gate or reopen them."""

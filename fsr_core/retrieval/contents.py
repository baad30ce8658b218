"""The parts of a source that are larger than a passage: its tables, and its sections by heading."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from fsr_core.workspace.sources import Archive, Evidence


@dataclass(frozen=True)
class SourceSection:
    heading: str
    passages: tuple[Evidence, ...]


def sections_of(archive: Archive, source_id: str) -> list[SourceSection]:
    runs = groupby(archive.passages(source_id), key=lambda item: item.passage.heading)
    return [SourceSection(heading, tuple(run)) for heading, run in runs]


def under_heading(archive: Archive, source_id: str, heading: str) -> list[Evidence]:
    """The sections with that heading and those below them. Failing that, those whose heading holds the words."""
    wanted, sections = _plain(heading), sections_of(archive, source_id)
    exact = [one for one in sections if wanted in map(_plain, (one.heading, *one.heading.split(" › ")))]
    found = exact or [one for one in sections if wanted in _plain(one.heading)]
    return [item for section in found for item in section.passages]


def whole_table(archive: Archive, evidence: Evidence) -> Sequence[Evidence]:
    """All the passages that a table was split into. Any other passage stands alone."""
    if not evidence.passage.is_table:
        return [evidence]
    passages, top = archive.passages(evidence.source.id), _top(evidence)
    first = last = evidence.number
    while first > 1 and _top(passages[first - 2]) == top:
        first -= 1
    while last < len(passages) and _top(passages[last]) == top:
        last += 1
    return passages[first - 1 : last] or [evidence]


def _top(evidence: Evidence) -> tuple[str, str]:
    """Each passage of a table repeats its caption and header."""
    return evidence.passage.heading, evidence.text.partition("\n|---")[0]


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())

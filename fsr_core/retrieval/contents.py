"""The parts of a source that are larger than a passage: its tables, and its sections by heading."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from fsr_core.workspace.sources import Archive, Evidence

_LONGEST_CAPTION = 14
"""Words."""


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


def table_captioned(archive: Archive, source_id: str, name: re.Pattern[str]) -> Evidence | None:
    """The start of the longest table under that name. Summaries and notes borrow a statement's name, but are short."""
    passages = archive.passages(source_id)
    named = (
        item
        for before, item in zip([None, *passages], passages, strict=False)
        if item.passage.is_table and any(name.search(line) for line in _captions(item, before))
    )
    return max(named, key=lambda item: sum(one.text.count("\n") for one in whole_table(archive, item)), default=None)


def _captions(table: Evidence, before: Evidence | None) -> list[str]:
    """The short lines above it. A title may also stand in its first cell, or over a line that precedes it."""
    lines = [*table.passage.heading.split(" › "), *re.split(r"[\n|]", table.text.partition("\n|---")[0])]
    if before and before.passage.where == table.passage.where and len(before.text.split()) <= _LONGEST_CAPTION:
        lines += [before.passage.heading, before.text]
    return [line.strip() for line in lines if len(line.split()) <= _LONGEST_CAPTION or line.lower().startswith("tab")]


def _top(evidence: Evidence) -> tuple[str, str] | None:
    """Each passage of a table repeats its caption and header."""
    top = evidence.text.partition("\n|---")[0]
    return (evidence.passage.heading, re.sub(r"[| ]+", " ", top).strip()) if evidence.passage.is_table else None


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())

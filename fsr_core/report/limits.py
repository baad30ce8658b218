"""The limits of a research: what it did not find or could not read, and where its evidence is thin or at odds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from fsr_core.citations.markers import source_of
from fsr_core.citations.self_description import describes_the_report
from fsr_core.citations.verdicts import Verdict
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.workspace import Workspace

OLD = timedelta(days=3 * 365)
Kind = Literal["conflict", "not_found", "open", "unread", "one_source", "old_sources"]


@dataclass(frozen=True)
class Limit:
    kind: Kind
    subject: str
    detail: str = ""
    passages: tuple[str, ...] = ()


def find_limits(workspace: Workspace, sections: Mapping[str, Sequence[Verdict]]) -> list[Limit]:
    """`sections` holds each section's verdicts under its title."""
    gone = workspace.sources.not_live()
    limits = [
        Limit("conflict", conflict.subject, passages=conflict.passages)
        for conflict in workspace.known_conflicts()
        if not conflict.resolution and not any(source_of(id) in gone for id in conflict.passages)
    ]
    limits += [Limit("open" if gap.unchecked else gap.kind, gap.subject, gap.reason) for gap in workspace.open_gaps()]
    limits += [Limit("open", todo.question) for todo in workspace.todos.open()]
    for title, verdicts in sections.items():
        if describes_the_report(verdict.claim for verdict in verdicts):
            continue
        if len(independent_sources(workspace, verdicts)) == 1:
            limits.append(Limit("one_source", title))
        if rests_on_old_sources(verdicts):
            limits.append(Limit("old_sources", title))
    return limits


def independent_sources(workspace: Workspace, verdicts: Sequence[Verdict]) -> set[str]:
    """A syndicated copy counts as the source that it copies."""
    states = workspace.sources.states()
    ids = {item.source.id for verdict in verdicts for item in verdict.evidence}
    return {states[id].copy_of or id if id in states else id for id in ids}


def rests_on_old_sources(verdicts: Sequence[Verdict]) -> bool:
    sources = [item.source for verdict in verdicts for item in verdict.evidence]
    return bool(sources) and all(map(_is_old, sources))


def _is_old(source: Source) -> bool:
    return "" < source.published < (source.archived - OLD).date().isoformat()

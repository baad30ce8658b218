"""What the sources are, and what is in one of them, in few tokens."""

from collections.abc import Sequence

from fsr_core.research.agents.briefings import listing, source_line
from fsr_core.retrieval.contents import sections_of
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.workspace import Workspace


def catalogue(workspace: Workspace, tokens: int, sources: Sequence[Source] | None = None) -> str:
    """The live sources, or the given ones."""
    sources = workspace.sources.live() if sources is None else sources
    return listing((source_line(workspace, source) for source in sources), tokens)


def contents(workspace: Workspace, source: Source) -> str:
    """A line a heading, with the passages under it."""
    lines = [source_line(workspace, source)]
    for section in sections_of(workspace.sources, source.id):
        first, last = section.passages[0], section.passages[-1]
        span = first.id if first is last else f"{first.id}-{last.number}"
        tables = " (table)" * any(item.passage.is_table for item in section.passages)
        lines.append(f"{span} {section.heading[:100] or '(no heading)'}{tables}")
    return "\n".join(lines)

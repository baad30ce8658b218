"""The first step of a search: which sources a question is about."""

from collections.abc import Collection
from dataclasses import dataclass

from fsr_core.text.words import search_words
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.workspace import Workspace


@dataclass(frozen=True)
class SourceFilter:
    """Limits that a caller sets. Each is in the words that a person would use, such as `Acme` or `Q2 2023`."""

    ids: Collection[str] | None = None
    subject: str = ""
    period: str = ""
    kind: str = ""


ANY_SOURCE = SourceFilter()


@dataclass(frozen=True)
class Scope:
    sources: tuple[Source, ...]
    """The best fit first."""


def scope_of(workspace: Workspace, text: str, only: SourceFilter = ANY_SOURCE) -> Scope:
    wanted = set(search_words(f"{only.subject} {only.period} {only.kind}"))
    sources = workspace.sources.live() if only.ids is None else filter(None, map(workspace.sources.get, only.ids))
    return Scope(tuple(s for s in sources if wanted <= set(search_words(f"{s.title} {s.filename}"))))

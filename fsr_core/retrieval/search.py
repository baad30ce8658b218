"""The one search over a workspace's sources: first which sources, then which passages."""

from dataclasses import dataclass

from fsr_core.retrieval.contents import whole_table
from fsr_core.retrieval.ranking import Ranker
from fsr_core.retrieval.scope import ANY_SOURCE, Scope, SourceFilter, scope_of
from fsr_core.workspace.sources import Evidence
from fsr_core.workspace.workspace import Workspace

PAGE = 20
"""Passages."""
_LONGEST_TABLE = 8
"""Passages. Of a longer table, such as a spreadsheet, only the rows that match are shown."""


@dataclass(frozen=True)
class Find:
    best: Evidence
    passages: tuple[Evidence, ...]
    """The whole table that `best` is part of, or `best` alone."""


@dataclass(frozen=True)
class Results:
    scope: Scope
    hits: tuple[Find, ...]
    more: bool

    @property
    def evidence(self) -> list[Evidence]:
        return [item for hit in self.hits for item in hit.passages]


def search(workspace: Workspace, query: str, limit: int = PAGE, only: SourceFilter = ANY_SOURCE) -> Results:
    """The best `limit` passages, and the rest of a table that the last of them is part of."""
    scope, hits, shown = scope_of(workspace, query, only), list[Find](), set[str]()
    for match in Ranker(workspace).rank(query, limit + 1, sources=[source.id for source in scope.sources]):
        if (item := match.evidence).id in shown:
            continue
        if len(shown) >= limit:
            return Results(scope, tuple(hits), more=True)
        table = whole_table(workspace.sources, item)
        hits.append(Find(item, tuple(table) if len(table) <= _LONGEST_TABLE else (item,)))
        shown.update(one.id for one in hits[-1].passages)
    return Results(scope, tuple(hits), more=False)

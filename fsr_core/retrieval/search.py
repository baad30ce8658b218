"""The one search over a workspace's sources: first which sources, then which passages."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, zip_longest

from fsr_core.retrieval.contents import table_captioned, whole_table
from fsr_core.retrieval.period_fit import is_report
from fsr_core.retrieval.questions import tables_named, without_instructions
from fsr_core.retrieval.ranking import ranked
from fsr_core.retrieval.scope import ANY_SOURCE, Scope, SourceFilter, SubjectSources, scope_of
from fsr_core.text.periods import scan_periods
from fsr_core.text.words import search_words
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


def search(
    workspace: Workspace, query: str, limit: int = PAGE, only: SourceFilter = ANY_SOURCE, *, narrow: bool = True
) -> Results:
    """The best `limit` passages, and the rest of a table that the last of them is part of.

    Without `narrow`, a subject or period in the query is a word like any other.
    """
    scope, hits, shown = scope_of(workspace, query if narrow else "", only), list[Find](), set[str]()
    by_id = workspace.sources.evidence(query.strip("[] ").upper())
    if by_id and by_id.source in scope.sources:
        return Results(scope, (Find(by_id, (by_id,)),), more=False)
    # Subjects take turns, so that a comparison finds each of them.
    rankings = (_best(workspace, query, group, limit) for group in scope.groups)
    for item in chain.from_iterable(zip_longest(*rankings)):
        if item is None or item.id in shown:
            continue
        if len(shown) >= limit:
            return Results(scope, tuple(hits), more=True)
        table = whole_table(workspace.sources, item)
        hits.append(Find(item, tuple(table) if len(table) <= _LONGEST_TABLE else (item,)))
        shown.update(one.id for one in hits[-1].passages)
    return Results(scope, tuple(hits), more=False)


def words_to_find(query: str, group: SubjectSources) -> str:
    """The query as a subject's reports would word it. They need not say whose they are, or for which year."""
    text = without_instructions(query)
    own_years = {source.profile.year for source, fit in group.fits.items() if fit == 1 and is_report(source.profile)}
    for period in reversed([period for period in scan_periods(text)[0] if period.facet == "year"]):
        if period.fiscal or text[period.start : period.end].isdigit():
            text = f"{text[: period.start]} {period.value} {text[period.end :]}"
    bare = text
    for words in (*(group.named_as if group.all_its_own else ()), *map(str, own_years)):
        bare = re.sub(rf"(?<![A-Za-z\d]){re.escape(words)}(?:['’]s)?(?![A-Za-z\d])", " ", bare)
    return " ".join((bare if search_words(bare) else text).split())


def _best(workspace: Workspace, query: str, group: SubjectSources, limit: int) -> Iterator[Evidence]:
    """The tables that the query names come first, from the source that fits best."""
    found = ranked(workspace, words_to_find(query, group), group.fits, limit + 1)
    # Without a subject, sources that fit equally well may be anyone's, and only the passages tell them apart.
    near = [*(item.source for item in found[:PAGE]), *(list(group.fits)[:1] if group.name else ())]
    if source := max(near, key=lambda source: group.fits[source], default=None):
        yield from filter(None, (table_captioned(workspace.sources, source.id, name) for name in tables_named(query)))
    yield from found

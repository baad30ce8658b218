"""What the authors of a report read: every note and evidence table, and the passages behind them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from fsr_core.backbones.tokens import estimate_tokens
from fsr_core.citations.markers import cited_ids
from fsr_core.research.agents import briefings, excerpts
from fsr_core.research.building.knowledge import short_name
from fsr_core.research.runs.run import Run
from fsr_core.retrieval.contents import whole_table
from fsr_core.tables.references import briefing_text
from fsr_core.tables.store import table_names
from fsr_core.workspace.sources import Evidence
from fsr_core.workspace.workspace import Workspace

SHORT_PASSAGES = 12
"""A cited table or source with no more passages than this is shown whole, if there is room."""


@dataclass(frozen=True)
class Dossier:
    """The same for the lead author and for every section, so that a provider reads it once and caches it."""

    notes: str
    tables: str
    passages: str
    shown: frozenset[str]
    """The ids of the passages."""

    @cached_property
    def tokens(self) -> int:
        return estimate_tokens(self.notes + self.tables + self.passages)


def compile_dossier(run: Run, tokens: int) -> Dossier:
    """Notes are cut only when the window cannot hold them. The depth of the research bounds the passages."""
    workspace = run.workspace
    written = {short_name(note): run.gate.published(note) for note in workspace.notes()}
    notes = briefings.texts(written, tokens * 2 // 3)
    tables = briefings.texts({name: briefing_text(workspace, name) for name in table_names(workspace)}, tokens // 6)
    room = min(tokens - estimate_tokens(notes + tables), run.settings.effort.evidence_tokens)
    cited = _in_turn([_cited(workspace, text) for text in [tables, *written.values()]])
    chosen = excerpts.within(_with_surroundings(workspace, cited), room)
    return Dossier(notes, tables, excerpts.show(workspace, chosen), frozenset(item.id for item in chosen))


def beyond(run: Run, dossier: Dossier, notes: Sequence[str], named_in: str, tokens: int) -> str:
    """What one section needs and the dossier lacks: its own notes whole, and what they and `named_in` cite."""
    own = {short_name(note): run.gate.published(note) for note in notes}
    lacking = briefings.texts({name: text for name, text in own.items() if text.strip() not in dossier.notes}, tokens)
    cited = _cited(run.workspace, "\n".join([named_in, *own.values()]))
    room = min(tokens - estimate_tokens(lacking), run.settings.effort.evidence_tokens // 2)
    passages = excerpts.within((item for item in cited if item.id not in dossier.shown), room) if room > 0 else []
    return f"{lacking}\n\n{excerpts.show(run.workspace, passages)}"


def _cited(workspace: Workspace, text: str) -> list[Evidence]:
    struck = workspace.sources.struck()
    found = filter(None, map(workspace.sources.evidence, cited_ids(text)))
    return [item for item in found if item.source.id not in struck]


def _in_turn(lists: Sequence[Sequence[Evidence]]) -> list[Evidence]:
    """The start of every list before the end of any, so that a cut costs each note the same share."""
    placed = ((place / len(items), item) for items in lists for place, item in enumerate(items))
    return list({item.id: item for _, item in sorted(placed, key=lambda pair: pair[0])}.values())


def _with_surroundings(workspace: Workspace, cited: Sequence[Evidence]) -> list[Evidence]:
    """The cited passages, then the rest of their tables, then the rest of short sources."""
    archive = workspace.sources
    tables = [rows for item in cited if len(rows := whole_table(archive, item)) <= SHORT_PASSAGES]
    short = dict.fromkeys(item.source.id for item in cited if item.source.passages <= SHORT_PASSAGES)
    return list({item.id: item for item in chain(cited, *tables, *map(archive.passages, short))}.values())

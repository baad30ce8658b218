"""Researchers who work side by side read a long source whole only once between them."""

from fsr_core.backbones.tokens import estimate_tokens
from fsr_core.react.tools import Result
from fsr_core.research.agents import excerpts
from fsr_core.research.agents.reading import ReadingTools
from fsr_core.research.runs.run import Run
from fsr_core.retrieval.scope import SourceFilter
from fsr_core.retrieval.search import search
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.workspace import Workspace

SHORT_TOKENS = 1500
"""A source of this size is cheaper to show to everyone who finds it than to ask for."""
TAKEN = "(A colleague is reading all of {} and records what it holds. `contents` and `section` open any other part.)"


def length_of(workspace: Workspace, source: Source) -> int:
    return sum(estimate_tokens(item.text) for item in workspace.sources.passages(source.id))


class SharedReading(ReadingTools):
    def __init__(self, run: Run, session: str, question: str, readers: dict[tuple[int, str], str]) -> None:
        """`readers` is the builder's record of the session that read a source whole, by round and source."""
        super().__init__(run, "builder", session, question)
        self._readers = readers

    def read_source(self, source: Source, about: str, page: int) -> Result:
        is_read_whole = SHORT_TOKENS < length_of(self._workspace, source) <= self.page_tokens()
        if not is_read_whole or self._readers.setdefault((self._run.round, source.id), self._session) == self._session:
            return super().read_source(source, about, page)
        found = search(self._workspace, about or self._question, only=SourceFilter([source.id])).evidence
        return self._show(excerpts.within(found, SHORT_TOKENS), TAKEN.format(source.id))

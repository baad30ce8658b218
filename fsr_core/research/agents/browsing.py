"""The builder's web tools."""

import re

from fsr_core.errors import SearchError, ToolError, UnreadableError
from fsr_core.react.tools import Result
from fsr_core.research.agents import excerpts
from fsr_core.research.agents.reading import ReadingTools
from fsr_core.research.runs.run import Run
from fsr_core.retrieval.scope import SourceFilter
from fsr_core.retrieval.search import search
from fsr_core.workspace.source_file import Source

PAGES_READ = 5
OTHER_HITS = 5
_NAME = re.compile(r"\b[A-Z][A-Za-z]{2,}\b")


class Browsing:
    def __init__(self, run: Run, session: str, reading: ReadingTools) -> None:
        self._run, self._session, self._reading = run, session, reading
        self._listed: set[str] = set()
        self.searches_failed = 0

    def search_web(self, query: str) -> Result:
        """Search, archive the top pages and show their best passages, with further results to open."""
        self._run.doing(self._session, f"Searching the web for “{query}”")
        try:
            hits = self._run.library.search(query)
        except SearchError as error:
            self.searches_failed += 1
            raise ToolError(f"The search failed, which does not mean that nothing exists: {error}") from None
        if not hits:
            return Result("No results. Try other words, or another language.")
        # Reading here saves the turn in which a model would only ask for the top results.
        pages = self._run.library.read_all([hit.url for hit in hits[:PAGES_READ]])
        ids = self._on_subject(query, [page for page in pages if isinstance(page, Source)])
        ranked = search(self._run.workspace, query, only=SourceFilter(ids)).evidence
        best_of_each = {item.source.id: item for item in reversed(ranked)}
        room = self._reading.page_tokens()
        ranked = excerpts.within(sorted(ranked, key=lambda item: item is not best_of_each[item.source.id]), room)
        passages = self._reading.show_new(ranked, room)
        shown = {item.source.id for item in ranked}
        self._listed.update(
            hit.url for hit, page in zip(hits, pages, strict=False) if not isinstance(page, Source) or page.id in shown
        )
        others = [hit for hit in hits if hit.url not in self._listed][:OTHER_HITS]
        self._listed.update(hit.url for hit in others)
        lines = [str(page) for page in pages if isinstance(page, UnreadableError)]
        lines += (f"Also: {hit.title[:120]} {hit.url}" for hit in others)
        return Result("\n".join([passages.text, *lines]), passages.pointer)

    def read_webpage(self, url: str, about: str) -> Result:
        """Archive a URL from a search or a source, and read what bears on `about`: keywords for all that you want."""
        self._run.doing(self._session, f"Reading {url}")
        try:
            return self._reading.read_source(self._run.library.read(url), about, 1)
        except UnreadableError as error:
            raise ToolError(str(error)) from None

    def _on_subject(self, query: str, pages: list[Source]) -> list[str]:
        """A search for one company's report also finds its rivals'. Pages that name none of those asked about wait."""
        sources = self._run.workspace.sources
        # The request's first word has a capital whether or not it is a name.
        names = set(_NAME.findall(query)) & set(_NAME.findall(self._run.workspace.topic, 1))
        if not names:
            return list(dict.fromkeys(page.id for page in pages))
        texts = {p.id: " ".join([p.title, *(item.text for item in sources.passages(p.id))]).lower() for p in pages}
        return [id for id, text in texts.items() if any(name.lower() in text for name in names)] or list(texts)

"""The builder's web tools."""

import re
import threading
from collections.abc import Sequence

from fsr_core.errors import SearchError, ToolError, UnreadableError
from fsr_core.react.tools import Result
from fsr_core.research.agents.reading import ReadingTools
from fsr_core.research.agents.researchers.shared_reading import SHORT_TOKENS, length_of
from fsr_core.research.runs.run import Run
from fsr_core.retrieval.scope import SourceFilter
from fsr_core.retrieval.search import search
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.sources import Evidence

PAGES_READ = 5
_NAME = re.compile(r"\b[A-Z][A-Za-z]{2,}\b")


class Browsing:
    def __init__(self, run: Run, session: str, reading: ReadingTools) -> None:
        self._run, self._session, self._reading = run, session, reading
        self._listed: set[str] = set()
        self._lock = threading.Lock()
        self.searches_failed = 0

    def search_web(self, query: str) -> Result:
        """Search, and archive the top pages. Short ones are shown whole, and the others are yours to open."""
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
        found = self._on_subject(query, [page for page in pages if isinstance(page, Source)])
        shown = [self._first_look(source, query) for source in found if self._is_new(source.id)]
        passages = self._reading.show_new([item for items, _ in shown for item in items], self._reading.page_tokens())
        opened = {
            hit.url for hit, page in zip(hits, pages, strict=False) if not isinstance(page, Source) or page in found
        }
        self._listed |= opened
        lines = [passages.text if shown else "", *(remark for _, remark in shown)]
        lines += (str(page) for page in pages if isinstance(page, UnreadableError))
        lines += (f"Also: {hit.title[:160]} {hit.url}" for hit in hits if self._is_new(hit.url))
        return Result("\n".join(filter(None, lines)) or "Only results that you have seen.", passages.pointer)

    def read_webpage(self, url: str, about: str = "") -> Result:
        """Archive a URL from a search or a source, and read it. Of a very long one, `about` says what you want."""
        self._run.doing(self._session, f"Reading {url}")
        try:
            return self._reading.read_source(self._run.library.read(url), about, 1)
        except UnreadableError as error:
            raise ToolError(str(error)) from None

    def forget_shown(self) -> None:
        """For a fresh session, which has seen nothing."""
        self._listed.clear()
        self._reading.forget_shown()

    def _is_new(self, name: str) -> bool:
        with self._lock:
            is_new = name not in self._listed
            self._listed.add(name)
        return is_new

    def _first_look(self, source: Source, query: str) -> tuple[Sequence[Evidence], str]:
        """A short source whole. Of a long one, enough to decide whether to read it."""
        workspace = self._run.workspace
        passages = workspace.sources.passages(source.id)
        if (length := length_of(workspace, source)) <= SHORT_TOKENS:
            return passages, ""
        best = [hit.best for hit in search(workspace, query, 1, SourceFilter([source.id])).hits]
        return best or passages[:1], f"({source.id} goes on: {round(length, -2)} tokens in all)"

    def _on_subject(self, query: str, pages: list[Source]) -> list[Source]:
        """A search for one company's report also finds its rivals'. Pages that name none of those asked about wait."""
        sources = self._run.workspace.sources
        # The request's first word has a capital whether or not it is a name.
        names = set(_NAME.findall(query)) & set(_NAME.findall(self._run.workspace.topic, 1))
        if not names:
            return pages
        texts = {p.id: " ".join([p.title, *(item.text for item in sources.passages(p.id))]).lower() for p in pages}
        return [page for page in pages if any(name.lower() in texts[page.id] for name in names)] or pages

"""The builder's web tools."""

from fsr_core.errors import SearchError, ToolError, UnreadableError
from fsr_core.react.tools import Result
from fsr_core.research.agents.reading import SEARCH_TOKENS, Reading
from fsr_core.research.run import Run
from fsr_core.workspace.source_file import Source

PAGES_READ = 3
OTHER_HITS = 7


class Browsing:
    def __init__(self, run: Run, session: str, reading: Reading) -> None:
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
        ids = [page.id for page in pages if isinstance(page, Source)]
        ranked = [match.evidence for match in self._run.ranker.rank(query, 20, sources=ids)] if ids else []
        best_of_each = {item.source.id: item for item in reversed(ranked)}
        ranked.sort(key=lambda item: item is not best_of_each[item.source.id])
        passages = self._reading.show_new(ranked, SEARCH_TOKENS)
        others = [hit for hit in hits[PAGES_READ:] if hit.url not in self._listed][:OTHER_HITS]
        self._listed.update(hit.url for hit in hits[:PAGES_READ] + others)
        lines = [str(page) for page in pages if isinstance(page, UnreadableError)]
        lines += (f"Also: {hit.title[:120]} {hit.url}" for hit in others)
        return Result("\n".join([passages.text, *lines]), passages.pointer)

    def read_webpage(self, url: str, about: str = "", page: int = 1) -> Result:
        """Archive and read a URL from a search or a source. `about` picks what bears on it from a long page."""
        self._run.doing(self._session, f"Reading {url}")
        try:
            return self._reading.read_source(self._run.library.read(url), about, page)
        except UnreadableError as error:
            raise ToolError(str(error)) from None

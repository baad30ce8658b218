"""Reading a research's pages again, and searching for new ones. The archive only ever grows.

Each function returns how many things it could not check. Those are left as they were, and never taken as changed.
"""

from fsr_core.citations.uses import times_cited
from fsr_core.errors import SearchError, UnreadableError
from fsr_core.research.runs.run import Run
from fsr_core.retrieval.web.client import GoneError
from fsr_core.retrieval.web.urls import canonical
from fsr_core.workspace.passages import Document
from fsr_core.workspace.source_file import Source

MOST_SEARCHES = 24
NEW_PAGES_A_SEARCH = 3
A_STUB = 0.25
"""A page that has shrunk to this share and keeps no passage is a login or error page that answers 200."""


def read_pages_again(run: Run) -> int:
    """Those that a note or section cites. A page that is not found is only marked as missing."""
    archive = run.workspace.sources
    cited = {archive.newest_version(id) for id in times_cited(run.workspace)}

    def read_again(source: Source) -> bool:
        run.checkpoint()
        try:
            page = run.library.web.read(source.url)
            if _is_stub(page.document, [item.text for item in archive.passages(source.id)]):
                raise UnreadableError(f"{source.url} now shows only a stub")
        except UnreadableError as error:
            archive.set_missing(source.id, isinstance(error, GoneError) or archive.state(source.id).missing)
            run.workspace.notice(f"Left as it was, because {error}")
            return False
        archive.set_missing(source.id, False)
        run.library.archive_page(source.url, page, replaces=source)
        return True

    return run.in_parallel(read_again, [s for s in archive.live() if s.url and s.id in cited]).count(False)


def search_again(run: Run) -> int:
    """Repeat the research's first searches, and read the results that they did not give before."""
    queries = [query for query in run.workspace.queries.read() if query.scope == "web"]
    first = {query.text: query for query in reversed(queries)}
    seen = {canonical(url) for query in first.values() for url, _, _ in query.results} | set(
        run.workspace.sources.origins()
    )

    def search(text: str) -> bool:
        try:
            hits = run.library.search(text, again=True)
        except SearchError:
            return False
        run.library.read_all([hit.url for hit in hits if canonical(hit.url) not in seen][:NEW_PAGES_A_SEARCH])
        return True

    texts = list(dict.fromkeys(query.text for query in queries))
    if len(texts) > MOST_SEARCHES:
        run.workspace.notice(f"A refresh repeats only the first {MOST_SEARCHES} of the {len(texts)} searches.")
    return run.in_parallel(search, texts[:MOST_SEARCHES]).count(False)


def _is_stub(document: Document, before: list[str]) -> bool:
    now = [passage.text for passage in document.passages]
    return sum(map(len, now)) < A_STUB * sum(map(len, before)) and not set(now) & set(before)

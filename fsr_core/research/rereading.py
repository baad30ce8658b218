"""Reading a research's sources again, and searching for new ones. The archive only ever grows."""

from collections.abc import Collection
from contextlib import suppress

from fsr_core.errors import SearchError, UnreadableError
from fsr_core.research.run import Run
from fsr_core.retrieval.documents import find_files, read_files
from fsr_core.retrieval.library import file_origin
from fsr_core.retrieval.web.client import GoneError
from fsr_core.retrieval.web.urls import canonical
from fsr_core.workspace.catalog import entry_of
from fsr_core.workspace.source_file import Source

MOST_SEARCHES = 24
NEW_PAGES_A_SEARCH = 3


def read_pages_again(run: Run, cited: Collection[str]) -> None:
    """`cited` holds source ids. A page that is merely unreachable is left as it was."""
    archive = run.workspace.sources
    origins = {source.origin for source in archive.all() if source.url and source.id in cited}
    newest = {source for origin, source in archive.origins().items() if origin in origins and source.url}

    def read_again(source: Source) -> None:
        run.checkpoint()
        try:
            _settle(run, source, run.library.archive_page(source.url, run.library.web.read(source.url)))
        except GoneError:
            _settle(run, source, None)
        except UnreadableError as error:
            run.workspace.notice(f"Left as it was, because {error}")

    run.in_parallel(read_again, [source for source in newest if source.id not in archive.struck()])


def read_documents_again(run: Run) -> None:
    """A file has vanished only if the folder that it was attached with, or stood in, is still there."""
    archive, attached = run.workspace.sources, entry_of(run.workspace).document_paths
    known = archive.origins()
    files = find_files([path for path in attached if path.exists()])
    for document in read_files(files):
        run.checkpoint()
        earlier, source = known.get(file_origin(document.path)), run.library.archive_file(document)
        if earlier and source:
            _settle(run, earlier, source)
    if attached and all(path.exists() or (path.suffix and path.parent.exists()) for path in attached):
        present = {known[origin] for origin in map(file_origin, files) if origin in known}
        for source in {source for source in known.values() if not source.url} - present:
            _settle(run, source, None)
    elif any(not source.url for source in known.values()):
        run.workspace.notice("Some attached documents are not on this machine, and were left as they were.")


def search_again(run: Run) -> None:
    """Repeat the research's searches, and read the results that they did not give before."""
    queries = [query for query in run.workspace.queries.read() if query.scope == "web"]
    first = {query.text: query for query in reversed(queries)}
    seen = {canonical(url) for query in first.values() for url, _, _ in query.results}

    def search(text: str) -> None:
        with suppress(SearchError):
            hits = run.library.search(text, again=True)
            run.library.read_all([hit.url for hit in hits if canonical(hit.url) not in seen][:NEW_PAGES_A_SEARCH])

    run.in_parallel(search, list(dict.fromkeys(query.text for query in queries))[:MOST_SEARCHES])


def _settle(run: Run, earlier: Source, now: Source | None) -> None:
    archive, state = run.workspace.sources, run.workspace.sources.state(earlier.id)
    if now and now != earlier:
        archive.set_state(earlier.id, superseded_by=now.id)
        archive.set_state(now.id, type=state.type, reliability=state.reliability, struck=state.struck, copy_of="")
    elif state.gone != (now is None):
        archive.set_state(earlier.id, gone=now is None)

"""Reading a research's sources again, and searching for new ones. The archive only ever grows.

Each function returns how many things it could not check. Those are left as they were, and never taken as changed.
"""

from collections.abc import Collection

from fsr_core.errors import SearchError, UnreadableError
from fsr_core.research.runs.run import Run
from fsr_core.retrieval import collected
from fsr_core.retrieval.documents import find_files, read_files
from fsr_core.retrieval.library import file_origin
from fsr_core.retrieval.web.client import GoneError
from fsr_core.retrieval.web.urls import canonical
from fsr_core.workspace.catalog import entry_of
from fsr_core.workspace.passages import Document
from fsr_core.workspace.source_file import Source

MOST_SEARCHES = 24
NEW_PAGES_A_SEARCH = 3
A_STUB = 0.25
"""A page that has shrunk to this share and keeps no passage is a login or error page that answers 200."""


def read_pages_again(run: Run, cited: Collection[str]) -> int:
    """`cited` holds source ids."""
    archive = run.workspace.sources
    origins, struck = {source.origin for source in archive.all() if source.id in cited}, archive.struck()
    newest = {source for origin, source in archive.origins().items() if origin in origins and source.url}

    def read_again(source: Source) -> bool:
        run.checkpoint()
        try:
            page = run.library.web.read(source.url)
            if _is_stub(page.document, [item.text for item in archive.passages(source.id)]):
                raise UnreadableError(f"{source.url} now shows only a stub")
            _settle(run, source, run.library.archive_page(source.url, page))
        except GoneError:
            _settle(run, source, None)
        except UnreadableError as error:
            run.workspace.notice(f"Left as it was, because {error}")
            return False
        return True

    return run.in_parallel(read_again, [source for source in newest if source.id not in struck]).count(False)


def read_documents_again(run: Run) -> int:
    """A file has vanished only if the folder that it stood in is attached and still there."""
    archive, attached = run.workspace.sources, entry_of(run.workspace).document_paths
    collected.take(run.workspace, attached, lambda _: run.checkpoint())
    known, struck = archive.origins(), archive.struck()
    files = find_files([path for path in attached if path.exists()])
    unchecked = 0
    for document in read_files([f for f in files if getattr(known.get(file_origin(f)), "id", "") not in struck]):
        run.checkpoint()
        earlier, source = known.get(file_origin(document.path)), run.library.archive_file(document)
        if earlier and source:
            _settle(run, earlier, source)
        unchecked += bool(earlier and not source)

    folders = {path if path.is_dir() else path.parent for path in (*attached, *files)}
    listed = {file_origin(folder / "*").rpartition("/")[0]: folder for folder in folders if folder.is_dir()}
    existing = {file_origin(path) for folder in listed.values() for path in folder.iterdir()}
    known = {origin: source for origin, source in archive.origins().items() if origin.startswith("file:")}
    missing = set(known.values()) - {source for origin, source in known.items() if origin in existing}
    gone = {source for origin, source in known.items() if source in missing and origin.rpartition("/")[0] in listed}
    for source in gone:
        _settle(run, source, None)
    if elsewhere := [source for source in missing - gone if archive.state(source.id).live]:
        run.workspace.notice(
            f"{len(elsewhere)} attached documents are not on this machine, and were left as they were."
        )
    return unchecked + len(elsewhere)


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

    return run.in_parallel(search, list(dict.fromkeys(query.text for query in queries))[:MOST_SEARCHES]).count(False)


def _is_stub(document: Document, before: list[str]) -> bool:
    now = [passage.text for passage in document.passages]
    return sum(map(len, now)) < A_STUB * sum(map(len, before)) and not set(now) & set(before)


def _settle(run: Run, earlier: Source, now: Source | None) -> None:
    archive, state = run.workspace.sources, run.workspace.sources.state(earlier.id)
    if now and now != earlier:
        archive.set_state(earlier.id, superseded_by=now.id)
        archive.set_state(now.id, type=state.type, reliability=state.reliability, copy_of="")
    elif state.gone != (now is None):
        archive.set_state(earlier.id, gone=now is None)

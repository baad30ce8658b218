"""How sources enter a workspace. Nothing is searched for twice, and nothing is fetched twice."""

import re
import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import filterfalse
from pathlib import Path

from fsr_core.errors import SearchError, UnreadableError
from fsr_core.retrieval import collected
from fsr_core.retrieval.attachments import Attachments, file_origin
from fsr_core.retrieval.copies import Copies
from fsr_core.retrieval.documents import Attached, name_of
from fsr_core.retrieval.readers.pictures import is_about_pictures
from fsr_core.retrieval.web.client import Hit, Page, Web
from fsr_core.retrieval.web.urls import canonical
from fsr_core.settings import Credentials
from fsr_core.workspace.records import Gap, Query
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.workspace import Workspace

_URL = re.compile(r"https?://[^\s<>\"'，。）]*[^\s<>\"'，。）.,;:!?)\]]")
_HITS = 10
# A gap's subject is printed in the report, and the cause may name a private server.
SEARCH_FAILED = "“{}” (the search failed)"

_PICTURES = Gap(
    kind="unread", subject="pictures in the documents", reason="Each source's page says where its pictures are."
)


class Library:
    def __init__(self, workspace: Workspace, credentials: Credentials, checkpoint: Callable[[], None]) -> None:
        self._workspace = workspace
        self._sources = workspace.sources
        self._checkpoint = checkpoint
        settings = workspace.settings
        # With the web off nothing is searched for, and only the analyst's own URLs are opened.
        self.web = Web(settings, credentials, checkpoint, workspace.notice)
        self._answered = {_same_words(q.text): q for q in workspace.queries.read() if q.scope == "web" and q.results}
        self._unreadable: dict[str, UnreadableError] = {}
        self._locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._copies, self._compared = Copies(), set[str]()
        # A URL that a model composed could carry private text out, so only these are opened, as they were given.
        self._given = {canonical(url): url for url in settings.seed_urls}
        self.allow(*_URL.findall(workspace.topic))
        self.allow(*(url for query in self._answered.values() for url, _, _ in query.results))

    def allow(self, *urls: str) -> None:
        if self._workspace.settings.web:
            self._given.update((canonical(url), url) for url in urls)

    def attach(self, paths: Sequence[Path], progress: Callable[[str], None]) -> int:
        """Archive the files that are new or have changed. Returns how many sources could not be checked."""

        def step(text: str) -> None:
            self._checkpoint()
            progress(text)

        collected.take(self._workspace, paths, step)
        return Attachments(self._workspace, paths, self._skip).read(self.archive_file, step) if paths else 0

    def archive_file(self, attached: Attached, replaces: Source | None = None) -> Source | None:
        """One that cannot be read is named, so that the rest can go on."""
        name = name_of(attached.path)
        if attached.document is None:
            self._skip(attached.path, attached.problem)
            return None
        origin = file_origin(attached.path)
        source = self._sources.add(
            attached.document, origin=origin, filename=name, original=attached.original, replaces=replaces
        )
        return self._archived(source, name)

    def search(self, query: str, *, again: bool = False) -> list[Hit]:
        """A query that was answered before gets that answer, unless `again`. Raises SearchError."""
        key = _same_words(query)
        with self._locks[key]:
            if again or key not in self._answered:
                self._answered[key] = self._ask(query)
        results = self._answered[key].results
        self.allow(*(url for url, _, _ in results))
        return [Hit(url, title, snippet, "") for url, title, snippet in results]

    def read(self, url: str) -> Source:
        """The archived page, fetched if need be. Raises UnreadableError."""
        origin = canonical(url)
        with self._locks[origin]:
            if origin in self._unreadable:
                raise self._unreadable[origin]
            source = self._sources.origins().get(origin) or self._fetch(origin)
        if not self._sources.state(source.id).live:
            raise UnreadableError(f"{url} is no longer a source of this research.")
        return source

    def read_all(self, urls: Sequence[str]) -> list[Source | UnreadableError]:
        def attempt(url: str) -> Source | UnreadableError:
            try:
                return self.read(url)
            except UnreadableError as error:
                return error

        with ThreadPoolExecutor(8) as pool:
            return list(pool.map(attempt, urls))

    def archive_page(self, url: str, page: Page, replaces: Source | None = None) -> Source:
        source = self._sources.add(
            page.document, origin=canonical(url), url=page.url, original=page.original, replaces=replaces
        )
        self._sources.add_origin(source, canonical(page.url))
        self.allow(*page.links, *(url for passage in page.document.passages for url in _URL.findall(passage.text)))
        self._mark_copies()
        return self._archived(source, url)

    def _skip(self, path: Path, reason: str) -> None:
        self._workspace.notice(f"Skipped {name_of(path)}: {reason}")
        self._workspace.gaps.add(Gap(kind="unread", subject=name_of(path), reason=reason))

    def _ask(self, text: str) -> Query:
        try:
            hits = self.web.search(text, _HITS)
        except SearchError as error:
            self._workspace.queries.add(Query(text=text, error=str(error)))
            self._workspace.gaps.add(Gap(kind="not_found", subject=SEARCH_FAILED.format(text), reason=str(error)))
            self._workspace.notice(str(error))
            raise
        query = Query(text=text, results=tuple((hit.url, hit.title, hit.snippet) for hit in hits))
        self._workspace.queries.add(query)
        self._workspace.close_gaps(lambda gap: gap.subject == SEARCH_FAILED.format(text))
        return query

    def _fetch(self, origin: str) -> Source:
        url = self._given.get(origin)
        if url is None:
            raise UnreadableError("Only a URL from the user, a search result or an archived page can be opened.")
        try:
            return self.archive_page(url, self.web.read(url))
        except UnreadableError as error:
            self._unreadable[origin] = error
            self._workspace.gaps.add(Gap(kind="unread", subject=url, reason=str(error)))
            raise

    def _archived(self, source: Source, name: str) -> Source:
        self._workspace.close_gaps(lambda gap: gap.kind == "unread" and gap.subject == name)
        # Nearly every site hides something, so for a web page that is told only on the source's own page.
        unread = () if source.url and source.format == "html" else source.unread
        # Most long documents have a picture, so all of them share one entry among the report's limits.
        if any(map(is_about_pictures, unread)):
            self._workspace.gaps.add(_PICTURES)
        if parts := ", ".join(filterfalse(is_about_pictures, unread)):
            self._workspace.notice(f"Left out of {name}: {parts}")
            self._workspace.gaps.add(Gap(kind="unread", subject=f"{name}, {parts}", reason="This was not read."))
        return source

    def _mark_copies(self) -> None:
        """Compare each page that this run has not compared yet with the earlier ones."""
        with self._locks["copies"]:
            for source in self._sources.live():
                if source.url and source.id not in self._compared:
                    self._compared.add(source.id)
                    text = "\n".join(item.text for item in self._sources.passages(source.id))
                    original = self._copies.add(source.id, text)
                    if original and original != self._sources.state(source.id).copy_of:
                        self._sources.set_state(source.id, copy_of=original)


def _same_words(query: str) -> str:
    return " ".join(sorted(query.casefold().split()))

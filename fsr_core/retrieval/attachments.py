"""Which attached files are new, which are new versions of a source, and which are no longer there."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from fsr_core.retrieval.documents import Attached, find_files, name_of, read_files
from fsr_core.text.periods import scan_periods
from fsr_core.text.words import search_words
from fsr_core.workspace.files import fingerprint
from fsr_core.workspace.passages import Document
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.workspace import Workspace

_SAME_WORDING = 0.8
_FILE = "file:"
Archiver = Callable[[Attached, Source | None], Source | None]
"""Archives a file that was read, in place of a source if one is given."""


def file_origin(path: Path) -> str:
    """Names a file and its folder without giving the path away."""
    return f"{_FILE}{fingerprint(str(path.parent.resolve()))}/{fingerprint(path.name)}"


def sha256_of(path: Path) -> str:
    """Empty for a file that cannot be opened."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""


class Attachments:
    """The attached paths as they are now, against the archive as it was. Only what has changed is parsed."""

    def __init__(self, workspace: Workspace, paths: Sequence[Path], skip: Callable[[Path, str], None]) -> None:
        self._workspace, self._archive, self._paths = workspace, workspace.sources, set(paths)
        self._files = {file: sha256_of(file) for file in find_files([path for path in paths if path.exists()], skip)}
        self._origins = {file: file_origin(file) for file in self._files}
        self._known = self._archive.origins()
        self._by_bytes = {source.original_sha256: source for source in self._archive.all() if source.original_sha256}
        self._places = {self._known[origin].id: file for file, origin in self._origins.items() if origin in self._known}
        self._present = set(self._files.values())
        self._by_name = defaultdict[str, list[Source]](list)
        for source in self._archive.live():
            self._by_name[source.filename.casefold()].append(source)

    def read(self, archive: Archiver, progress: Callable[[str], None]) -> int:
        """Returns how many sources could not be checked."""
        files, unreadable = [file for file in self._files if self._is_to_be_read(file)], 0
        for count, attached in enumerate(read_files(files), 1):
            progress(f"Reading {name_of(attached.path)} ({count} of {len(files)})")
            source = archive(attached, self._replaced_by(attached))
            unreadable += source is None and self._origins[attached.path] in self._known
        return unreadable + self._mark_missing()

    def _is_to_be_read(self, file: Path) -> bool:
        here, same = self._known.get(self._origins[file]), self._by_bytes.get(self._files[file])
        is_named = file in self._paths
        for source in filter(None, (here, same)):
            if self._archive.state(source.id).purged and not is_named:
                self._workspace.notice(f"A file that was purged as {source.id} is still attached, and was not read.")
                return False
        if here and not self._archive.state(here.id).purged:
            return here.original_sha256 != self._files[file] and not self._archive.state(here.id).struck
        if same is None or (state := self._archive.state(same.id)).purged or (state.superseded_by and is_named):
            return True
        self._archive.add_origin(same, self._origins[file])
        if state.struck:
            self._workspace.notice(f"{name_of(file)} is {same.id}, which is struck. Undo the strike to use it.")
        return False

    def _replaced_by(self, attached: Attached) -> Source | None:
        """The source that a file is a new version of. When that is not plain, both stay and the analyst is told."""
        document, file = attached.document, attached.path
        here = self._known.get(self._origins[file])
        earlier = self._archive.get(self._archive.newest_version(here.id)) if here else None
        namesakes = [source for source in self._by_name[name_of(file).casefold()] if not self._is_beside(source, file)]
        candidates = [s for s in ([earlier] if earlier else namesakes) if self._archive.state(s.id).live]
        if document is None or not candidates:
            return None
        for source in candidates:
            is_gone = source.original_sha256 not in self._present
            if (earlier and is_gone) or self._corrects(document, source, is_gone=is_gone):
                if not earlier:
                    self._workspace.notice(f"{name_of(file)} was taken as a new version of {source.id}.")
                return source
        self._workspace.notice(
            f"{name_of(file)} has the name of {candidates[0].id} but reads as another document, so both are kept. "
            f"If it is a new version, replace {candidates[0].id} with it."
        )
        return None

    def _is_beside(self, source: Source, file: Path) -> bool:
        """Two files in one attached folder are two documents, however alike."""
        other = self._places.get(source.id)
        return other is not None and not self._paths.isdisjoint(set(file.parents) & set(other.parents))

    def _corrects(self, document: Document, source: Source, *, is_gone: bool) -> bool:
        """The same title and names. While the old file is there, also the same periods and nearly the same words."""
        if source.archived_title != " ".join(document.title.split()):
            return False
        old, new = (
            _text(item.text for item in self._archive.passages(source.id)),
            _text(p.text for p in document.passages),
        )
        if _names(old) - _names(new):  # Two branches' reports on one form differ in little else.
            return False
        if is_gone:
            return True
        periods = [{(period.facet, period.value) for period in scan_periods(text)[0]} for text in (old, new)]
        before, after = (Counter(search_words(re.sub(r"\d", " ", text))) for text in (old, new))
        return periods[0] == periods[1] and (before & after).total() >= _SAME_WORDING * (before | after).total()

    def _mark_missing(self) -> int:
        """A source that is not found stays as it is: its folder may only be unmounted."""
        origins, archive = self._archive.origins(), self._archive
        found = {archive.newest_version(origins[origin].id) for origin in self._origins.values() if origin in origins}
        files = [source for source in archive.live() if source.origin.startswith(_FILE)]
        for source in files:
            archive.set_missing(source.id, source.id not in found)
        if missing := [source.filename for source in files if source.id not in found]:
            more = f" and {len(missing) - 1} more" if len(missing) > 1 else ""
            self._workspace.notice(f"Not found, and left as archived: {missing[0]}{more}.")
        for path in (path for path in self._paths if not path.exists() and not missing and not found):
            self._workspace.notice(f"{name_of(path)} is not on this machine, so nothing is read from it.")
        return len(missing)


def _text(passages: Iterable[str]) -> str:
    return "\n".join(passages)


def _names(text: str) -> Counter[str]:
    """Every word that may be one: it has a capital, or its script has none."""
    return Counter(word for word in re.findall(r"[^\W\d]+", text) if not word.islower())

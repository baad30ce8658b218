"""What has become of each source since it was archived: struck, purged, replaced or missing."""

import threading
from datetime import datetime
from typing import Any

from fsr_core.workspace.files import Folder, now
from fsr_core.workspace.record_files import journal
from fsr_core.workspace.records import SourceState
from fsr_core.workspace.source_file import Source


class SourceStates:
    def __init__(self, folder: Folder) -> None:
        self._journal = journal(folder, SourceState)
        self._states: tuple[int, dict[str, SourceState]] = (0, {})
        self._lock = threading.RLock()

    def states(self) -> dict[str, SourceState]:
        size = self._journal.size()
        if size != self._states[0]:
            self._states = (size, {state.id: state for state in self._journal.read()})
        return self._states[1]

    def state(self, id: str) -> SourceState:
        return self.states().get(id) or SourceState(id=id)

    def set_state(self, id: str, **changes: Any) -> None:
        with self._lock:
            self._journal.add(SourceState(**{**self.state(id).model_dump(exclude={"at"}), **changes}))

    def not_live(self) -> set[str]:
        return {id for id, state in self.states().items() if not state.live}

    def struck(self) -> set[str]:
        """Those that nothing may rest on. A superseded source's citations still hold."""
        return {id for id, state in self.states().items() if state.struck or state.purged}

    def newest_version(self, id: str) -> str:
        # Versions only get higher ids, so a damaged record cannot make this go round.
        while (later := self.state(id).superseded_by) and (len(later), later) > (len(id), id):
            id = later
        return id

    def replaced_at(self, id: str) -> datetime:
        """When a superseded source's newest version took its place."""
        newest = self.newest_version(id)
        return next((state.at for state in self._journal.read() if state.superseded_by == newest), now())

    def add_origin(self, source: Source, origin: str) -> None:
        known = self.state(source.id).other_origins
        if origin not in (source.origin, *known):
            self.set_state(source.id, other_origins=(*known, origin))

    def set_missing(self, id: str, missing: bool) -> None:
        if self.state(id).missing != missing:
            self.set_state(id, missing=missing)

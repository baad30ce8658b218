"""The form for a new research, which stays as it was while the analyst visits other pages."""

import threading
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from fsr_core.errors import FsrError
from fsr_core.settings import Settings
from fsr_core.workspace import catalog
from fsr_core.workspace.catalog import Entry
from fsr_core.workspace.workspace import Workspace
from pages.collections.choice import collection_input
from pages.widgets.uploads import Documents, document_inputs


@dataclass
class FormValues:
    topic: str = ""
    settings: Settings = field(default_factory=lambda: Settings(pauses=("outline",)))
    """What the form starts from."""
    earlier: Entry | None = None
    """The research that is being run again."""
    documents: Documents = field(default_factory=lambda: Documents([], ""))
    _attached: list[UploadedFile | Path] = field(default_factory=list)
    """Those of the earlier research, and the uploads of earlier visits, which an uploader cannot be given."""
    _collected: list[Path] = field(default_factory=list)
    """What was chosen of a collection. Its own inputs remember that."""
    chosen: set[str] = field(default_factory=set)
    """The labels of the models that the analyst has picked."""
    _id: str = field(default_factory=lambda: uuid.uuid4().hex)
    _started: Entry | None = None
    _starting: threading.Lock = field(default_factory=threading.Lock)

    def key(self, name: str) -> str:
        return f"{self._id} {name}"

    def kept(self, name: str) -> dict[str, Any]:
        """The arguments with which a widget keeps its value."""
        return {"key": self.key(name), "persist_state": "session"}

    def document_inputs(self) -> Documents:
        """Attaching the first one turns the web off. Only the analyst turns it on."""
        if self.key("uploads") not in st.session_state:
            self._attached = [*self.documents.uploads, *(p for p in self.documents.paths if p not in self._collected)]
        documents = document_inputs(self.key("uploads"), self.kept("folder"))
        if self._attached:
            places = range(len(self._attached))
            chosen = st.multiselect("Attached already", places, places, lambda n: self._attached[n].name)
            earlier = [self._attached[n] for n in chosen]
            documents = replace(
                documents,
                uploads=[*(one for one in earlier if not isinstance(one, Path)), *documents.uploads],
                paths=tuple(one for one in earlier if isinstance(one, Path)),
            )
        self._collected = collection_input(self.kept)
        documents = replace(documents, paths=(*documents.paths, *self._collected))
        st.session_state.setdefault(self.key("web"), self.settings.web)
        if documents and not self.documents:
            st.session_state[self.key("web")] = False
        self.documents = documents
        return documents

    def start(self, create: Callable[[], Entry]) -> Entry:
        """A form makes one research, however often it is sent."""
        with self._starting:
            self._started = self._started or create()
            return self._started

    def is_spent(self) -> bool:
        return bool(self._started) and not st.session_state.get(self.key("start"))


def current_draft(user: str) -> FormValues:
    """With `?again=ID` it starts from that research, and with `?topic=TEXT` from that question."""
    again = st.query_params.get("again", "")
    drafts: dict[str, FormValues] = st.session_state.setdefault("drafts", {})
    if again not in drafts or drafts[again].is_spent():
        drafts[again] = _from_research(again, user) if again else FormValues()
    if (topic := st.query_params.pop("topic", None)) is not None:
        drafts[again] = FormValues(topic)
    return drafts[again]


def _from_research(id: str, user: str) -> FormValues:
    entry = catalog.find(id)
    if entry is None or entry.owner != user:
        raise FsrError("That research cannot be run again. It was deleted, or it is not yours.")
    workspace = Workspace(entry.folder)
    return FormValues(workspace.topic, workspace.settings, entry, Documents([], "", tuple(entry.document_paths)))

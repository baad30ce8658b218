"""Editing a file of the workspace, and going back to its earlier versions."""

from collections.abc import Callable
from dataclasses import dataclass

import htpy as h
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fsr_core.errors import ConflictError
from fsr_core.workspace.files import Text
from fsr_core.workspace.workspace import Workspace
from pages.widgets.markup import attempt, show, when
from pages.widgets.redlined import differences

Save = Callable[[str, str], object]
"""Takes the text and the version that it replaces."""
_CHANGED_MEANWHILE = "Not saved: this text was changed meanwhile. Save again to replace it. Versions keeps both."


@dataclass(frozen=True)
class Editor:
    """A text box on a file. Whatever else changes the file saves what was typed first, so that it is not lost."""

    workspace: Workspace
    path: str
    typed: str
    save: Save

    def save_typed(self) -> Text:
        """A save names the version that the editor was opened on, so it never replaces a change unseen."""
        base: Text = st.session_state["editing from"]
        if self.typed != base.text:
            try:
                self.save(self.typed, base.version)
            except ConflictError:
                current = st.session_state["editing from"] = self.workspace.files.read(self.path)
                show(h.p(".muted")["What was changed meanwhile:"], differences(base.text, current.text))
                raise ConflictError(_CHANGED_MEANWHILE) from None
            st.session_state["editing from"] = self.workspace.files.read(self.path)
        return self.workspace.files.read(self.path)

    def versions(self) -> None:
        earlier_versions(self.workspace, self.path, lambda text, _: self.save(text, self.save_typed().version))


def editor_frame() -> DeltaGenerator:
    """Holds an editor and every button that saves it. The browser keeps its text until one of them is pressed."""
    return st.container(key="kept-editor")


def edit_text(workspace: Workspace, path: str, save: Save, hint: str) -> Editor:
    current, key = workspace.files.read(path), f"text of {workspace.root} {path}"
    # Streamlit forgets a widget that is not drawn, so a missing key means that the editor has just been opened.
    if key not in st.session_state:
        st.session_state["editing from"], st.session_state["opened with"] = current, current.text
    typed = st.text_area("Text", st.session_state["opened with"], key=key, height=360, label_visibility="collapsed")
    editor = Editor(workspace, path, typed, save)
    st.caption(hint)
    with st.container(horizontal=True):
        saving, cancelling = st.button("Save", "save the text", type="primary"), st.button("Cancel", "drop the text")
    with attempt():
        if saving:
            editor.save_typed()
        if saving or cancelling:
            close_editor()
    return editor


def earlier_versions(workspace: Workspace, path: str, save: Save) -> None:
    versions, current = workspace.files.versions(path), workspace.files.read(path)
    if not versions:
        st.caption("No earlier version yet. One is kept each time this text changes.")
        return
    labels = {v.path: f"Version {len(versions) - n}, until {when(v.replaced)}" for n, v in enumerate(versions)}
    earlier = workspace.files.read(st.selectbox("Earlier version", labels, format_func=labels.__getitem__)).text
    if st.button("Restore this version"):
        with attempt():
            save(earlier, current.version)
            close_editor()
    show(h.p(".muted")["From that version to the text as it is now:"], differences(earlier, current.text))


def close_editor() -> None:
    st.query_params.pop("edit", None)
    st.rerun()

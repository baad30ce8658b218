"""Editing a file of the workspace, and going back to its earlier versions."""

from collections.abc import Callable

import htpy as h
import streamlit as st

from fsr_core.errors import ConflictError
from fsr_core.workspace.diff import word_diff
from fsr_core.workspace.files import Text
from fsr_core.workspace.workspace import Workspace
from pages.widgets.markup import attempt, message, show, when

Save = Callable[[str, str], object]
"""Takes the text and the version that it replaces."""


def differences(old: str, new: str) -> h.Element:
    tags = {"same": h.span, "removed": h.del_, "added": h.ins}
    return h.div(".redline", dir="auto")[[tags[kind][words] for kind, words in word_diff(old, new)]]


def edit_text(workspace: Workspace, path: str, save: Save, hint: str = "") -> None:
    """A save names the version that the editor was opened on, so it never replaces a change unseen."""
    current, key = workspace.files.read(path), f"text of {workspace.root} {path}"
    # Streamlit forgets a widget that is not drawn, so a missing key means that the editor has just been opened.
    if key not in st.session_state:
        st.session_state[key], st.session_state["editing from"] = current.text, current
    base: Text = st.session_state["editing from"]
    with st.container(key="editor"), st.form(f"edit {path}", border=False):
        text = st.text_area("Text", key=key, height=360, label_visibility="collapsed")
        if hint:
            st.caption(hint)
        with st.container(horizontal=True):
            saving, cancelling = st.form_submit_button("Save", type="primary"), st.form_submit_button("Cancel")
    if cancelling:
        close_editor()
    if saving:
        with attempt():
            try:
                save(text, base.version)
            except ConflictError:
                st.session_state["editing from"] = current
                advice = "Not saved: this text was changed meanwhile, as shown below. Save again to replace it."
                show(
                    message(f"{advice} Both texts are kept under Versions.", "error"),
                    differences(base.text, current.text),
                )
            else:
                close_editor()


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

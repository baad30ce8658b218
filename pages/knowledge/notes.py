"""Adding and deleting notes."""

from itertools import chain, count

import streamlit as st

from fsr_core.errors import FsrError
from fsr_core.research.building import knowledge
from fsr_core.text.markdown import escape
from fsr_core.workspace.files import ABSENT, slug
from fsr_core.workspace.notes import NOTES
from fsr_core.workspace.workspace import Workspace
from pages.widgets.frame import turn_to
from pages.widgets.markup import attempt, confirmed

OWN_FOLDER = "my-notes"


def folder_of(note: str) -> str:
    return knowledge.short_name(note).rpartition("/")[0]


def words_of(name: str) -> str:
    return name.removesuffix(".md").replace("-", " ").replace("_", " ").capitalize()


def new_note(workspace: Workspace, notes: list[str]) -> None:
    with (
        st.popover("Add a note", icon=":material/add:", key=f"after {len(notes)} notes"),
        st.form("note", True, border=False),
        attempt(),
    ):
        title = st.text_input("Title")
        folder = st.selectbox("Folder", dict.fromkeys([OWN_FOLDER, *map(folder_of, notes)]), format_func=words_of)
        if st.form_submit_button("Create"):
            if not title.strip():
                raise FsrError("Give the note a title.")
            stem = "/".join(filter(None, [NOTES, folder, slug(title)]))
            names = chain([f"{stem}.md"], (f"{stem}-{number}.md" for number in count(2)))
            path = next(name for name in names if name not in notes)
            workspace.files.save(path, f"# {escape(title)}\n\n", replaces=ABSENT)
            knowledge.update_index(workspace)
            turn_to("knowledge", note=path, edit="1")


def delete_note(workspace: Workspace, path: str) -> None:
    what_stays = "The report keeps its text. A new note of the same title has this one under Versions."
    if confirmed("Delete this note", "Delete", what_stays, type="tertiary", icon=":material/delete:"):
        workspace.files.remove(path)
        knowledge.update_index(workspace)
        turn_to("knowledge")

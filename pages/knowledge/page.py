"""Knowledge base: the notes as a tree, the files that steer the research, and search over it all."""

import re
from itertools import groupby

import htpy as h
import streamlit as st

from fsr_core.citations.gate import Gate
from fsr_core.research.building import knowledge
from fsr_core.workspace.workspace import STEERING, Workspace
from pages.knowledge.notes import delete_note, folder_of, new_note, words_of
from pages.widgets.access import Opened
from pages.widgets.cited import cited_text
from pages.widgets.editor import edit_text, editor_frame
from pages.widgets.frame import reading_and_rail, research_page
from pages.widgets.markup import address, count, empty, go, show
from pages.widgets.search import search_box, search_results

CONTROL_FILES = {
    knowledge.INDEX: "Index",
    "todos.md": "Questions",
    "checklist.md": "Checklist",
    STEERING: "Steering notes",
    "log.md": "Log",
}
OPEN_UP_TO = 25
"""With more notes than this, only the open note's folder is unfolded."""


def tree(workspace: Workspace, notes: list[str], selected: str) -> h.Node:
    def item(path: str, title: str) -> h.Element:
        return h.li[go(address("knowledge", note=path), aria_current=path == selected and "page")[title]]

    def title_of(note: str, unfolded: bool) -> str:
        """Opening every note for its heading would make a large tree slow."""
        return knowledge.note_title(workspace, note) if unfolded else words_of(note.rpartition("/")[2])

    folders, questions = [], {todo.folder: todo.question for todo in reversed(workspace.todos.all())}
    for folder, group in groupby(sorted(notes, key=folder_of), folder_of):
        inside = list(group)
        unfolded = selected in inside or len(notes) <= OPEN_UP_TO
        items = [item(note, title_of(note, unfolded)) for note in inside]
        name = h.summary[questions.get(folder) or words_of(folder)]
        folders.append(h.li[h.details(open=unfolded)[name, h.ul(".menu")[items]]] if folder else items)
    controls = [item(path, title) for path, title in CONTROL_FILES.items() if workspace.files.path(path).is_file()]
    return [h.ul(".menu.inline")[controls], h.div(".label")[count(len(notes), "note")], h.ul(".menu")[folders]]


def index(workspace: Workspace, notes: list[str]) -> h.Node:
    """The file's own list of notes links to files, so the page makes one that links to pages."""
    overview = re.sub(r"<!-- notes -->.*?<!-- /notes -->", "", workspace.files.read(knowledge.INDEX).text, flags=re.S)
    listed = [
        h.li[go(address("knowledge", note=note))[knowledge.note_title(workspace, note)]] for note in notes[:OPEN_UP_TO]
    ]
    more = len(notes) > OPEN_UP_TO and h.p(".muted")[f"And {len(notes) - OPEN_UP_TO} more in the tree."]
    return [cited_text(workspace, overview), bool(notes) and [h.h3["Notes"], h.ul[listed], more]]


def document(opened: Opened, path: str, notes: list[str]) -> None:
    workspace = opened.workspace

    def save(text: str, version: str) -> None:
        workspace.files.save(path, text, replaces=version)
        if path in notes:
            knowledge.update_index(workspace)

    editing = opened.can_edit and st.query_params.get("edit")
    action = go(address("knowledge", note=path, edit=int(not editing)))["Close" if editing else "Edit"]
    show(h.div(".spread")[h.span(".muted.clipped")[path], opened.can_edit and action])
    if editing:
        text, versions = editor_frame().tabs(["Text", "Versions"])
        with text:
            editor = edit_text(workspace, path, save, "Markdown. Cite a passage by its number, as in `[S12.4]`.")
        with versions:
            editor.versions()
        if path in notes:
            delete_note(workspace, path)
    elif path == knowledge.INDEX:
        show(h.div(".document")[index(workspace, notes)])
    elif path in CONTROL_FILES:
        show(h.div(".document")[cited_text(workspace, workspace.files.read(path).text)])
    else:
        gate = Gate(workspace)
        show(h.div(".document")[cited_text(workspace, gate.published(path), gate.check_file(path))])


with research_page("knowledge", watch=Workspace.notes) as opened:
    workspace = opened.workspace
    notes, selected = workspace.notes(), st.query_params.get("note", knowledge.INDEX)
    reading, rail = reading_and_rail()
    with rail:
        query = search_box()
        show(tree(workspace, notes, "" if query else selected))
        if opened.can_edit:
            new_note(workspace, notes)
    with reading:
        if query and (results := search_results(workspace, query, "knowledge")):
            show(results)
        elif query:
            empty(f"Nothing holds “{query}”", "Try other words, or add it as a question on the Progress page.")
        elif selected not in (*notes, *CONTROL_FILES):
            empty("There is no such note", "It may have been moved. Choose another from the tree, or search for it.")
        elif not notes and not workspace.files.read(selected).text:
            empty("No notes yet", "They appear here as the research reads its sources.")
        else:
            document(opened, selected, notes)

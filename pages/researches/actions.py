"""What can be done with a research from the list. Each of these is for its owner alone."""

import htpy as h
import streamlit as st

from fsr_core.jobs import example, housekeeping, queue
from fsr_core.jobs.listing import Row
from fsr_core.workspace import catalog
from fsr_core.workspace.workspace import Workspace
from pages.widgets import guarded
from pages.widgets.access import Viewer
from pages.widgets.markup import attempt, open_page, show


def actions_for(row: Row, who: Viewer) -> list[str]:
    if row.entry.owner != who.name:
        return []
    if row.entry.trashed:
        return ["Restore", "Delete for good"]
    if row.summary.state is None:
        return ["Move to the trash"]
    again = ["Run again"] * (row.summary.kind == "research")
    return ["Rename", *again, *["Share"] * who.signed_in, "Move to the trash"]


def try_the_sample(owner: str) -> None:
    from fsr_core.research.sample.ferries import create_sample

    entry = catalog.entry_of(create_sample(owner))
    queue.submit(entry)
    open_page("progress", research=entry.id)


def offer_the_example(owner: str) -> None:
    if st.button("Open a finished example", icon=":material/article:"):
        open_page("report", research=example.open_copy(owner).id)


@guarded.dialog("Import a research")
def import_zip(owner: str) -> None:
    upload = st.file_uploader("A zip that FS-Researcher exported", type="zip")
    if st.button("Import", type="primary", disabled=upload is None) and upload:
        with attempt():
            entry = housekeeping.import_zip(upload.getvalue(), upload.name, owner)
            is_collection = Workspace(entry.folder).manifest.kind == "collection"
            open_page("collection" if is_collection else "report", research=entry.id)


@guarded.dialog("Rename")
def rename(row: Row) -> None:
    with st.form("rename", border=False), attempt():
        name = st.text_input("Name", row.summary.title, help="Leave this empty to show the report’s title.")
        if st.form_submit_button("Save", type="primary"):
            Workspace(row.entry.folder).change(name=name)
            st.rerun()


@guarded.dialog("Share")
def share(row: Row) -> None:
    show(h.p["They can read and download ", h.strong[row.summary.title], " and its sources, and change nothing."])
    with st.form("share", border=False), attempt():
        readers = st.text_area("E-mail addresses, one a line", "\n".join(row.entry.readers))
        if st.form_submit_button("Save", type="primary"):
            housekeeping.share(row.entry, readers)
            st.rerun()


@guarded.dialog("Delete for good")
def delete(row: Row) -> None:
    ours = housekeeping.is_ours_to_delete(row.entry)
    what = (
        "Its report, notes, sources and uploads are deleted. This cannot be undone."
        if ours
        else f"It is taken off the list. You chose its folder, {row.entry.folder}, so that is left for you to delete."
    )
    show(h.p[h.strong[row.summary.title]], h.p[what])
    if st.button("Delete" if ours else "Take off the list", type="primary"):
        with attempt():
            housekeeping.delete(row.entry)
            st.rerun()


def carry_out(action: str, row: Row) -> None:
    if dialog := {"Rename": rename, "Share": share, "Delete for good": delete}.get(action):
        dialog(row)
    elif action == "Run again":
        open_page("new", again=row.entry.id)
    elif action == "Restore":
        housekeeping.restore(row.entry)
        st.toast("Restored.")
    else:
        housekeeping.trash(row.entry)
        st.toast("Moved to the trash, from which it can be restored.")

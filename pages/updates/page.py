"""Updates: bring a research up to date, take it further, or make another report from it."""

import htpy as h
import streamlit as st

from fsr_core.accounts.user_settings import credentials_of
from fsr_core.errors import FsrError
from fsr_core.jobs.queue import submit
from fsr_core.research.runs.run import open_backbones
from fsr_core.research.runs.status import is_refreshing, progress
from fsr_core.research.updates import follow_up
from fsr_core.research.updates.redrafts import redline
from fsr_core.settings import EXTRACTIVE, Settings
from fsr_core.workspace.reports import ReportRequest
from pages.updates.missing import missing_sources
from pages.updates.redline import changes
from pages.widgets.access import Opened
from pages.widgets.activity import activity
from pages.widgets.backbone import backbone_input, known_backbones, offer_model_list, what_leaves
from pages.widgets.frame import is_active, reading_and_rail, research_page, run
from pages.widgets.markup import attempt, empty, message, show, without_paths
from pages.widgets.uploads import document_inputs, lines


def introduce(title: str, text: str) -> None:
    show(h.h3[title], h.p(".muted")[text])


def privacy(opened: Opened, settings: Settings, *, documents: bool = False, pages: bool = False) -> None:
    documents = documents or bool(opened.entry.documents)
    leaves = what_leaves(settings, credentials_of(opened.entry), documents=documents, pages=pages)
    show(h.p(".muted")[h.strong["Privacy: "], " ".join(leaves)])


def refresh(opened: Opened) -> None:
    introduce(
        "Bring it up to date",
        "Reads the cited pages and documents again and looks for what is new. "
        "You get a redline, and the report changes only where you accept it.",
    )
    written = bool(opened.workspace.files.read(opened.workspace.report().path).text)
    if st.button("Refresh", icon=":material/update:", disabled=not written, help=None if written else "No report yet."):
        submit(opened.entry, "refresh")
        st.rerun()


def go_deeper(opened: Opened) -> None:
    introduce(
        "Add documents or questions",
        "What you add is researched, and you get a redline for the sections that it bears on.",
    )
    workspace, settings = opened.workspace, opened.workspace.settings
    questions = lines(st.text_area("More questions, one a line", height=80))
    urls = st.text_area("Pages to read, one address a line", height=80).split()
    documents = document_inputs()
    rounds = st.number_input("More rounds", 0, 20, 0, width=160)
    web, choice = settings.web, st.container()
    if web and documents and not opened.entry.documents:
        choice.caption("Adding documents turns web search off for this research, as searches could carry their words.")
        web = choice.toggle("Keep searching the web")
    privacy(opened, settings.changed(web=web), documents=bool(documents), pages=bool(urls))
    if st.button("Go deeper", type="primary"):
        if not (questions or urls or documents or rounds):
            raise FsrError("Add a question, a page, a document or a round first.")
        with documents.stored() as paths:
            follow_up.go_deeper(workspace, rounds=rounds, questions=questions, documents=paths, urls=urls, keep_web=web)
        run(opened)


def write_up(opened: Opened) -> None:
    introduce("Have a model write it up", "It turns this digest into written analysis, from the same knowledge base.")
    workspace, credentials, choice = opened.workspace, credentials_of(opened.entry), st.container()
    offer_model_list(credentials)
    with choice:
        writer = backbone_input("Writer", known_backbones(credentials))
    if writer:
        settings = workspace.settings.changed(writer=writer)
        privacy(opened, settings)
        if st.button("Write it up"):
            open_backbones(settings, credentials)
            follow_up.change_writer(workspace, writer)
            run(opened)


def another_report(opened: Opened) -> None:
    introduce("Another report", "Such as a one-page brief, or another language. The first report stays as it is.")
    with st.form("another", border=False), attempt():
        name = st.text_input("Name", placeholder="Board brief")
        if digest := opened.workspace.settings.writer == EXTRACTIVE:
            st.caption("A digest only quotes, so it takes no instructions and is not translated.")
        instructions = st.text_area("What it should be", height=80, disabled=digest)
        with st.container(horizontal=True):
            words = st.number_input("Words, at most", 100, 50_000, 500, 100)
            language = st.text_input("Language", placeholder="Unchanged", disabled=digest)
        if st.form_submit_button("Write it"):
            request = ReportRequest(instructions=instructions, language=language.strip(), words=words)
            run(opened, "report", "report", report=follow_up.add_report(opened.workspace, name, request).name)


def offers(opened: Opened) -> None:
    workspace = opened.workspace
    if is_refreshing(workspace):
        empty("The refresh is not finished", "Resume it with the button above. Its redline then appears here.")
        return
    if notices := progress(workspace).notices:
        show(message([h.strong["From the last run"], h.ul[[h.li[without_paths(notice)] for notice in notices]]]))
    reading, rail = reading_and_rail()
    if proposals := redline.pending(workspace):
        with reading:
            changes(opened, proposals)
    elif not opened.can_edit:
        empty("No changes are waiting", "When the owner updates this research, its redline appears here.")
    with reading, attempt():
        missing_sources(opened)
    cards = [(rail if proposals else reading, refresh), (reading, go_deeper), (rail, another_report)]
    cards += [(rail, write_up)] if workspace.settings.writer == EXTRACTIVE else []
    for column, card in cards if opened.can_edit else ():
        with column.container(border=True), attempt():
            card(opened)


with research_page("updates", live=lambda workspace: is_active(workspace) and activity(workspace)) as opened:
    if not is_active(opened.workspace):
        offers(opened)

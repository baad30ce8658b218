"""The buttons above the outline's grid."""

from dataclasses import replace

import streamlit as st

from fsr_core.report.assembly import assemble_or_remove
from fsr_core.research.updates.follow_up import find_more_evidence
from fsr_core.research.writing.templates import Template
from fsr_core.workspace.outline import Outline, Section
from fsr_core.workspace.reports import ReportFolder
from fsr_core.workspace.workspace import Workspace
from pages.widgets.access import Opened
from pages.widgets.frame import run
from pages.widgets.markup import attempt
from pages.widgets.templates import offer_to_save


def what_follows(workspace: Workspace, report: ReportFolder) -> str:
    if workspace.files.read(report.path).text:
        return "What is found goes to that section, as a redline."
    if "outline" in workspace.settings.pauses and not report.name:
        return "You then see the outline again."
    return "The report is then written."


def actions(opened: Opened, report: ReportFolder, outline: Outline, version: str, ticked: list[Section]) -> None:
    def save(changed: Outline) -> None:
        report.save_outline(changed, replaces=version)
        assemble_or_remove(opened.workspace, report.name)
        st.rerun()

    with st.container(horizontal=True):
        # With the version in their keys, a save closes them.
        adding = st.popover("Add a section", icon=":material/add:", key=f"add {version}")
        naming = st.popover("Title and argument", icon=":material/edit:", key=f"name {version}")
        with adding, st.form("section", True, border=False, width=420), attempt():
            added = Section(st.text_input("Section title"), st.text_area("Key question", height=80))
            if st.form_submit_button("Add"):
                save(replace(outline, sections=(*outline.sections, added)))
        with naming, st.form("title", border=False, width=420), attempt():
            title, argument = st.text_input("Report title", outline.title), st.text_area("Argument", outline.argument)
            if st.form_submit_button("Save"):
                save(replace(outline, title=title, argument=argument))
        headings = tuple(section.title for section in outline.sections if section.role != "takeaways")
        instructions = report.request().instructions or opened.workspace.settings.instructions
        offer_to_save(Template(headings=headings, instructions=instructions), ask_for_instructions=True)
        hint = None if ticked else "Tick a section first."
        again = hint or "Researches its question for another round. " + what_follows(opened.workspace, report)
        more = st.button("Find more evidence", icon=":material/search:", disabled=not ticked, help=again)
        deleting = st.button("Delete", icon=":material/delete:", disabled=not ticked, help=hint)
    with attempt():
        if deleting:
            kept = tuple(section for section in outline.sections if section not in ticked)
            save(replace(outline, sections=kept))
        if more:
            # One that sums up the others is refused, so it comes first, before anything is asked.
            for section in sorted(ticked, key=lambda section: section.role == "body"):
                find_more_evidence(opened.workspace, report, section)
            run(opened)

"""Report: the reading column, with its contents, downloads and questions beside it."""

from collections import Counter
from functools import partial

import htpy as h
import streamlit as st

from fsr_core.citations.verdicts import STATE_NAMES
from fsr_core.export.chapters import dateline
from fsr_core.report.composition import Report, compose
from fsr_core.report.references import Reference
from fsr_core.workspace.files import ABSENT
from fsr_core.workspace.memo import memo
from fsr_core.workspace.outline import Outline, Section
from fsr_core.workspace.reports import ReportFolder
from fsr_core.workspace.workspace import Workspace
from pages.report.section import section_editor
from pages.widgets.access import Opened
from pages.widgets.chat import conversation
from pages.widgets.cited import TONES, cited_text, site_of
from pages.widgets.frame import is_active, reading_and_rail, research_page
from pages.widgets.markup import address, badge, count, direction, empty, facts, go, message, show
from pages.widgets.reports import chosen_report, downloads
from pages.widgets.standing import section_marks


def versions(workspace: Workspace) -> list[str]:
    folder = workspace.report(st.query_params.get("report", ""))
    return [workspace.files.read(path).version for path in workspace.files.markdown_files(f"{folder.prefix}sections")]


def heading(title: str, id: str, *beside: h.Node) -> h.Element:
    linked = id in map(st.query_params.get, ("section", "edit"))
    return h.div(".spread", data_reveal=linked, dir=direction(title))[h.h2(id=f"section-{id}")[title], beside]


def sections(opened: Opened, folder: ReportFolder, outline: Outline, texts: dict[str, h.Node]) -> None:
    marks = memo(workspace)(section_marks, folder.name)
    busy = is_active(workspace) and badge("Being written", "busy")
    for section in outline.sections:
        editing = opened.can_edit and st.query_params.get("edit") == section.id
        target = address("report", report=folder.name, edit="" if editing else section.id)
        verb = "Close" if editing else "Edit"
        link = go(target, data_stay=True, aria_label=f"{verb} {section.title}")[verb]
        mark = section.id in marks and (busy or badge(marks[section.id], "warn"))
        top = heading(section.title, section.id, mark, opened.can_edit and link)
        with st.container():
            show(top, not editing and texts.get(section.id))
            if editing:
                section_editor(opened, folder, section)


def whole(opened: Opened, folder: ReportFolder, outline: Outline, report: Report) -> None:
    numbers = {item.source.id: one.number for one in report.references for item in one.evidence}
    cited = partial(cited_text, opened.workspace, label=lambda item: numbers[item.source.id])
    show(
        h.h1(dir=direction(report.title))[report.title],
        h.p(".muted")[facts(dateline(report), count(len(report.references), "source"))],
        [message(notice) for notice in report.notices],
    )
    sections(opened, folder, outline, {part.section.id: cited(part.text, part.verdicts) for part in report.parts})
    if report.limits_text:
        show(heading(report.labels.limits, "_limits"), cited(report.limits_text))
    references = [reference(report, one) for one in report.references]
    show(heading(report.labels.references, "_references"), h.ol(".references", dir=direction(report.title))[references])


def reference(report: Report, one: Reference) -> h.Element:
    source = one.source
    about = facts(source.url and site_of(source), *one.facts(report.labels))
    return h.li[go(address("sources", source=source.id))[one.title], about and " · ", h.span(".muted")[about]]


def contents(shown: tuple[Section, ...], report: Report) -> h.Node:
    titles = {section.id: section.title for section in shown}
    titles |= {"_limits": report.labels.limits} if report.limits_text else {}
    titles |= {"_references": report.labels.references}
    return h.nav(aria_label="Contents")[
        h.ul(".menu")[[h.li[h.a(href=f"#section-{id}")[title]] for id, title in titles.items()]]
    ]


def checks(report: Report, name: str) -> h.Node:
    states = Counter(v.state for part in report.parts for v in part.verdicts if v.state != "interpretation")
    badges: h.Node = [
        [badge(f"{n} {STATE_NAMES[state]}", TONES.get(state, "good")), " "] for state, n in states.most_common()
    ]
    return [
        h.div(".label")[count(states.total(), "checked claim")],
        h.p[badges, go(address("review", report=name))["Review"]],
    ]


with research_page("report", watch=versions) as opened:
    workspace = opened.workspace
    folder = chosen_report(workspace)
    outline = folder.outline()
    texts = [folder.section(section.id) for section in outline.sections] if outline else []
    if outline is None or all(text.version == ABSENT for text in texts):
        writing = outline and is_active(workspace)
        title = "The report is being written" if writing else "No report yet"
        empty(title, "Its sections appear here as they are finished." if outline else "It follows the outline.")
    elif not any(text.text.strip() for text in texts):
        with reading_and_rail()[0]:
            show(message("Every section is empty. To get a text back, choose Edit and then Versions."))
            sections(opened, folder, outline, {})
    else:
        report = memo(workspace)(compose, folder.name)
        reading, rail = reading_and_rail()
        with reading:
            whole(opened, folder, outline, report)
        with rail:
            downloads(opened, folder, report.title)
            first, second = st.tabs(["Contents", "Ask"])
            with first:
                show(contents(outline.sections, report), checks(report, folder.name))
            with second:
                conversation(opened, beside_a_report=True)

"""Which sections of a report the knowledge base's new evidence bears on."""

from dataclasses import replace

from fsr_core.research.building import knowledge
from fsr_core.research.runs.run import Run
from fsr_core.text.words import search_words
from fsr_core.workspace.files import ABSENT
from fsr_core.workspace.outline import Outline, Section
from fsr_core.workspace.reports import ReportFolder
from fsr_core.workspace.workspace import Workspace

NEW_EVIDENCE = "Work in what is new in these notes, and keep what still holds: {}"
CHANGED_SECTIONS = "Bring this in line with the sections that changed, and keep what still holds."
_SAME_QUESTION = 0.6
"""A note belongs to a section whose title and question hold this share of the words that set its title apart."""


def take_in(run: Run, report: ReportFolder) -> bool:
    """Reopen the sections whose notes cite new passages, and say whether there were any.

    A new note that fits no section gets one of its own.
    """
    workspace, outline = run.workspace, report.outline()
    known = set(report.progress().known_passages)
    fresh = [note for note in workspace.notes() if set(knowledge.cited_passages(workspace, [note])) - known]
    if outline is None or not fresh:
        return False
    # An outline that the analyst wrote before any evidence came in is theirs to extend.
    if known:
        version = workspace.files.read(report.outline_path).version
        if (placed := _with_notes_placed(workspace, outline, fresh)) != outline:
            if len(placed.sections) > len(outline.sections):
                words = sum(section.words for section in placed.sections)
                workspace.notice(f"New sections take the outline to {words} words. Edit it to shorten the report.")
            report.save_outline(outline := placed, replaces=version)
        _reopen(workspace, report, outline, fresh)
    report.set_progress(known_passages=knowledge.cited_passages(workspace))
    return True


def _reopen(workspace: Workspace, report: ReportFolder, outline: Outline, fresh: list[str]) -> None:
    touched: list[str] = []
    for section in sorted(outline.sections, key=lambda section: section.role != "body"):
        notes = [knowledge.short_name(note) for note in knowledge.notes_for(workspace, section) if note in fresh]
        if notes or (touched and section.role != "body"):
            touched.append(section.title)
            if report.section(section.id).version != ABSENT:
                report.reopen(section.id, NEW_EVIDENCE.format(", ".join(notes)) if notes else CHANGED_SECTIONS)
    if touched:
        workspace.notice(f"New evidence in {len(fresh)} of the notes bears on: {'; '.join(touched)}.")


def _with_notes_placed(workspace: Workspace, outline: Outline, notes: list[str]) -> Outline:
    sections = list(outline.sections)
    for note in notes:
        if any(note in knowledge.notes_for(workspace, section) for section in sections):
            continue
        name, title = knowledge.short_name(note), knowledge.note_title(workspace, note)
        body = [n for n, section in enumerate(sections) if section.role == "body"]
        fit, best = max(((_fit(workspace, name, title, sections[n]), -n) for n in body), default=(0, 0))
        if fit >= _SAME_QUESTION:
            sections[-best] = replace(sections[-best], evidence=(*sections[-best].evidence, name))
        else:
            folder = name.rpartition("/")[0]
            question = next((todo.question for todo in workspace.todos.all() if todo.folder == folder), title)
            words = min((sections[n].words for n in body), default=Section.words)
            sections.insert(body[-1] + 1 if body else len(sections), Section(title, question, words, (name,)))
    return replace(outline, sections=tuple(sections))


def _fit(workspace: Workspace, name: str, title: str, section: Section) -> float:
    words = set(search_words(title))
    shared = len(words & set(search_words(f"{section.title} {section.question}"))) / (len(words) or 1)
    folders = {knowledge.short_name(note).rpartition("/")[0] for note in knowledge.notes_for(workspace, section)}
    return shared + (name.rpartition("/")[0] in folders)

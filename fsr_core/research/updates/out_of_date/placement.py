"""Where notes belong that came after the outline. The outline itself is not changed: that is for the analyst."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from fsr_core.research.building import knowledge
from fsr_core.text.words import search_words
from fsr_core.workspace.notes import folder_of, named_notes, short_name
from fsr_core.workspace.outline import Outline, Section
from fsr_core.workspace.reports import ReportFolder
from fsr_core.workspace.workspace import Workspace

_SAME_QUESTION = 0.6
"""A note belongs to a section whose title and question hold this share of the words of its title."""


@dataclass(frozen=True)
class Placement:
    outline: Outline
    """With each later note among the evidence of the sections that it belongs to, and with the proposed sections."""
    proposed: frozenset[str]
    """Ids of sections that are not in `outline.md`, for the later notes that belong nowhere."""


def place_notes(workspace: Workspace, report: ReportFolder, outline: Outline, notes: Sequence[str]) -> Placement:
    progress, questions = report.progress(), {todo.folder: todo.question for todo in reversed(workspace.todos.all())}
    named = {section.id: named_notes(section, notes) for section in outline.sections}
    folders = {section.id: set(map(folder_of, named[section.id])) for section in outline.sections}
    added: dict[str, list[str]] = {section.id: [] for section in outline.sections}
    for folder, id in progress.asked_for:
        if id in added and folder in map(folder_of, notes):
            added[id].append(folder)
    asked_for = {folder for one in workspace.reports() for folder, _ in one.progress().asked_for}
    seen, taken = progress.notes_seen, {note for own in named.values() for note in own}
    body, homeless = [section for section in outline.sections if section.role == "body"], dict[str, list[str]]()
    unnamed = (note for note in notes if note not in taken and folder_of(note) != knowledge.ANSWERS)
    for note in unnamed if seen is not None else ():
        by_hand, folder = workspace.edited_by_hand(note), folder_of(note)
        if seen and note in seen and (not by_hand or seen[note] == workspace.files.read(note).version):
            continue
        homes = [section for section in body if folder and folder in folders[section.id]]
        if not homes and folder not in asked_for and (by_hand or folder not in map(folder_of, seen or ())):
            homes = _same_question(knowledge.note_title(workspace, note), body)
            if not homes and (by_hand or folder in questions):
                homeless.setdefault(short_name(note) if by_hand else folder, []).append(note)
        for section in homes:
            added[section.id].append(short_name(note))
    sections = [replace(s, evidence=tuple(dict.fromkeys([*s.evidence, *added[s.id]]))) for s in outline.sections]
    placed = replace(outline, sections=tuple(sections))
    words = max((section.words for section in body), default=Section.words)
    for name, own in homeless.items() if progress.delivered and not report.name else ():
        title = knowledge.note_title(workspace, own[0])
        placed = with_section(placed, Section(title, questions.get(name, title), min(words, Section.words), (name,)))
    return Placement(placed, frozenset(section.id for section in placed.sections) - set(added))


def with_section(outline: Outline, section: Section) -> Outline:
    """After the last body section."""
    sections = outline.sections
    at = max((n + 1 for n, one in enumerate(sections) if one.role == "body"), default=len(sections))
    return replace(outline, sections=(*sections[:at], section, *sections[at:]))


def _same_question(title: str, sections: Sequence[Section]) -> list[Section]:
    words = set(search_words(title))

    def fit(section: Section) -> float:
        return len(words & set(search_words(f"{section.title} {section.question}"))) / (len(words) or 1)

    return [section for section in sorted(sections, key=fit, reverse=True)[:1] if fit(section) >= _SAME_QUESTION]

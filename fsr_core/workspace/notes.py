"""The paths of notes, and which of them an outline entry names."""

from collections.abc import Iterable

from fsr_core.workspace.outline import Section

NOTES = "knowledge_base"


def is_note(path: str) -> bool:
    return path.startswith(f"{NOTES}/")


def short_name(note: str) -> str:
    """A note's path as outlines and models write it: `sales/trend.md`."""
    return note.removeprefix(f"{NOTES}/")


def folder_of(note: str) -> str:
    """The top folder, which belongs to one question. Empty for a note in none."""
    folder, inside, _ = short_name(note).partition("/")
    return folder if inside else ""


def named_notes(section: Section, notes: Iterable[str]) -> list[str]:
    """Those that its outline entry names, one by one or by their folder."""
    notes, names = list(notes), (f"{NOTES}/{short_name(name).strip('/')}" for name in section.evidence)
    named = (note for name in names for note in notes if note in (name, f"{name}.md") or note.startswith(f"{name}/"))
    return list(dict.fromkeys(named))

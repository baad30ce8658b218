"""`outline.md`: a report's argument, and each section's question, length and evidence."""

import re
from dataclasses import dataclass, replace
from typing import Literal, get_args

from fsr_core.workspace.files import fingerprint, slug

SectionRole = Literal["body", "conclusion", "takeaways"]
"""In the order in which they are written."""
ROLES: tuple[SectionRole, ...] = get_args(SectionRole)
DEFAULT_WORDS = 400

_HEADING = re.compile(r"\s{0,3}(#{1,2})(?!#)\s*(\S.*)")
_FIELD = re.compile(r"\s*(?:[-*+]\s*)?\**(id|role|words|evidence|(?:key )?question)\**\s*[:：]\**\s*(.*)", re.I)


@dataclass(frozen=True)
class Section:
    title: str
    question: str = ""
    words: int = DEFAULT_WORDS
    evidence: tuple[str, ...] = ()
    """Notes or folders under `knowledge_base/`. With none, evidence is found by the question."""
    role: SectionRole = "body"
    id: str = ""
    """Names the section's file, and survives renaming and reordering. An outline gives one where it is missing."""

    @property
    def brief(self) -> str:
        """Changes when the text has to be written again. A new title alone does not ask for that."""
        return fingerprint(self.question or self.title, str(self.words), self.role, *self.evidence)


@dataclass(frozen=True)
class Outline:
    title: str
    argument: str
    """The storyline and the lead author's findings, a line each. Writers read it, and it is not published."""
    sections: tuple[Section, ...]

    def __post_init__(self) -> None:
        taken = {slug(section.id) for section in self.sections if section.id}
        sections: dict[str, Section] = {}
        for section in self.sections:
            id = slug(section.id)
            if not section.id or id in sections:
                base = slug(section.title, 32)
                names = [base, *(f"{base}-{n}" for n in range(2, len(taken) + 3))]
                id = next(name for name in names if name not in taken)
                taken.add(id)
            sections[id] = replace(section, id=id, title=_line(section.title), question=_line(section.question))
        object.__setattr__(self, "sections", tuple(sections.values()))
        object.__setattr__(self, "title", _line(self.title))
        object.__setattr__(self, "argument", "\n".join(filter(None, map(_not_a_heading, self.argument.splitlines()))))

    def section(self, id: str) -> Section | None:
        return next((section for section in self.sections if section.id == id), None)

    def __str__(self) -> str:
        blocks = [
            f"## {s.title}\n- question: {s.question}\n- words: {s.words}\n"
            f"- evidence: {', '.join(s.evidence)}\n- role: {s.role}\n- id: {s.id}"
            for s in self.sections
        ]
        return "\n\n".join(filter(None, [f"# {self.title}", self.argument, *blocks])) + "\n"


def parse_outline(text: str) -> Outline:
    """Reads what people and models write: any other line under a heading adds to that section's question."""
    title = ""
    argument: list[str] = []
    sections: list[Section] = []
    for line in text.split("\n"):
        heading = _HEADING.fullmatch(line)
        if heading and heading[1] == "#" and not title and not sections:
            title = heading[2]
        elif heading:
            sections.append(Section(heading[2]))
        elif line.strip().startswith("```") or line.strip() == "#":
            continue
        elif sections:
            sections[-1] = _with_line(sections[-1], line)
        else:
            argument.append(line)
    return Outline(title, "\n".join(argument), tuple(sections))


def _with_line(section: Section, line: str) -> Section:
    field = _FIELD.fullmatch(line)
    key, value = (field[1].lower(), field[2].strip()) if field else ("question", line)
    if key == "id":
        return replace(section, id=value)
    if key == "words":
        found = re.search(r"([1-9]\d{0,5}(?:\.\d)?) ?(k\b)?", re.sub(r"(?<=\d)[,.'\s](?=\d{3}\b)", "", value), re.I)
        return replace(section, words=int(float(found[1]) * (1000 if found[2] else 1))) if found else section
    if key == "evidence":
        return replace(section, evidence=tuple(filter(None, (name.strip(" `") for name in re.split("[,，]", value)))))
    if key == "role":
        roles: dict[str, SectionRole] = {"conclusion": "conclusion", "takeaways": "takeaways"}
        return replace(section, role=roles.get(value.lower(), "body"))
    return replace(section, question=f"{section.question} {value}")


def _line(text: str) -> str:
    return " ".join(text.split())


def _not_a_heading(line: str) -> str:
    return _line(line).lstrip("#` ")

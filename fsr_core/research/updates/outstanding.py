"""All that a research has left to do or to decide, for the status line."""

from dataclasses import dataclass

from fsr_core.research.building.questions import unresearched, waiting_questions
from fsr_core.research.updates.standing import Standing
from fsr_core.workspace.workspace import Workspace

READY = "The report is ready."
_NAMED = 3


@dataclass(frozen=True)
class Outstanding:
    questions: int
    sources: int
    """Both not researched yet."""
    sections: tuple[str, ...]
    """Titles of those that are out of date and have no redraft."""
    redrafts: int
    outdated_claims: int
    """Those that no redraft will mend: the analyst wrote them, or rejected it."""

    @property
    def needs_a_run(self) -> bool:
        return bool(self.questions or self.sources or self.sections)

    def __str__(self) -> str:
        more = f" and {len(self.sections) - _NAMED} more" if len(self.sections) > _NAMED else ""
        parts = [
            _some(self.questions, "question has", "questions have", "not been researched."),
            _some(self.sources, "source has", "sources have", "not been researched."),
            self.sections and f"Out of date: {'; '.join(self.sections[:_NAMED])}{more}.",
            _some(self.redrafts, "section has", "sections have", "a redraft to accept or reject."),
            _some(self.outdated_claims, "claim rests", "claims rest", "on a passage that has changed."),
        ]
        return " ".join(str(part) for part in parts if part)


def outstanding(workspace: Workspace) -> Outstanding:
    sections, redrafts, outdated = list[str](), 0, 0
    for report in workspace.reports():
        standing = Standing(workspace, report)
        where = f" ({report.name})" if report.name else ""
        sections += (due.section.title + where for due in standing.due)
        sections += [f"the report {report.name}"] if report.name and not standing.texts else []
        redrafts += len(standing.pending)
        settled = standing.texts.keys() - {due.section.id for due in standing.due}
        settled -= {proposal.section for proposal in standing.pending}
        outdated += sum(len(standing.comparer.outdated(standing.texts[id], {})) for id in settled)
    return Outstanding(
        len(waiting_questions(workspace)), len(unresearched(workspace)), tuple(sections), redrafts, outdated
    )


def _some(number: int, one: str, several: str, rest: str) -> str:
    return f"{number} {one if number == 1 else several} {rest}" if number else ""

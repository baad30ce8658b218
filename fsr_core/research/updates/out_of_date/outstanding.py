"""All that a research has left to do or to decide, for the status line."""

from dataclasses import dataclass

from fsr_core.research.building.questions import unresearched, waiting_questions
from fsr_core.research.updates.out_of_date.standing import Standing
from fsr_core.workspace.records import RefreshMark
from fsr_core.workspace.workspace import Workspace

READY = "The report is ready."
NOTHING_NEW = "Nothing has changed that bears on the report."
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
    all_struck: bool
    refresh: RefreshMark | None
    """How the latest run ended, if it was a refresh."""

    @property
    def needs_a_run(self) -> bool:
        return bool(self.questions or self.sources or self.sections)

    def line(self) -> str:
        more = f" and {len(self.sections) - _NAMED} more" if len(self.sections) > _NAMED else ""
        parts = [
            self.all_struck and "Every source is struck. Undo a strike, or add a source.",
            _some(self.questions, "question has", "questions have", "not been researched."),
            _some(self.sources, "source has", "sources have", "not been researched."),
            self.sections and f"Out of date: {', '.join(f'“{title}”' for title in self.sections[:_NAMED])}{more}.",
            _some(self.redrafts, "section has", "sections have", "a redraft to accept or reject."),
            _some(self.outdated_claims, "claim rests", "claims rest", "on a passage that has changed."),
        ]
        left, refresh = " ".join(str(part) for part in parts if part), self.refresh
        if refresh and refresh.unchecked:
            found = left or (READY if refresh.found_changes else "No change was found.")
            return f"{found} Sources or searches that could not be checked: {refresh.unchecked}."
        return left or (NOTHING_NEW if refresh and not refresh.found_changes else READY)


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
    started = [mark.at for mark in workspace.runs.read() if mark.state == "started"][-1:]
    ends = (mark for mark in workspace.journal(RefreshMark).read()[-1:] if mark.finished)
    refresh = next((mark for mark in ends if started and mark.at > started[0]), None)
    questions, sources = len(waiting_questions(workspace)), len(unresearched(workspace))
    all_struck = bool(workspace.sources.struck()) and not workspace.sources.live()
    return Outstanding(questions, sources, tuple(sections), redrafts, outdated, all_struck, refresh)


def _some(number: int, one: str, several: str, rest: str) -> str:
    return f"{number} {one if number == 1 else several} {rest}" if number else ""

"""Where a report's sections stand, in a form that `memo` can keep."""

from fsr_core.research.updates.out_of_date.standing import Standing
from fsr_core.workspace.outline import Section
from fsr_core.workspace.workspace import Workspace


def section_marks(workspace: Workspace, report: str) -> dict[str, str]:
    """By section id, for those that are not up to date."""
    standing = Standing(workspace, workspace.report(report))
    ids = [due.section.id for due in standing.due]
    marks = {id: "Out of date" if standing.texts[id] else "To be written" for id in ids}
    return marks | {proposal.section: "Redraft waiting" for proposal in standing.pending}


def placed_sections(workspace: Workspace, report: str) -> tuple[Section, ...]:
    """With the notes that came after the outline among their evidence."""
    return Standing(workspace, workspace.report(report)).outline.sections

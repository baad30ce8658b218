"""How much a research leans on each source."""

from collections import Counter

from fsr_core.citations.markers import find_citations, source_of
from fsr_core.workspace.workspace import Workspace


def times_cited(workspace: Workspace) -> Counter[str]:
    """Citations in the notes and the reports' sections, by source id."""
    outlines = ((report, report.outline()) for report in workspace.reports())
    sections = [report.section_path(s.id) for report, outline in outlines if outline for s in outline.sections]
    return Counter(
        source
        for path in [*workspace.notes(), *sections]
        for citation in find_citations(workspace.files.read(path).text)
        for source in {source_of(id) for id in citation.ids}
    )

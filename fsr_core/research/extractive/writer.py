"""The writer that needs no language model: it quotes."""

from fsr_core.citations.markers import cited_ids
from fsr_core.citations.report import report_labels
from fsr_core.research import knowledge
from fsr_core.research.engines import Assignment
from fsr_core.research.extractive.quoting import quote
from fsr_core.research.length import count_words
from fsr_core.research.run import Run
from fsr_core.workspace.outline import Outline, Section
from fsr_core.workspace.reports import ReportFolder


class ExtractiveWriter:
    def __init__(self, run: Run) -> None:
        self._run, self._workspace = run, run.workspace

    def outline(self, report: ReportFolder, words: int) -> Outline:
        workspace = self._workspace
        parts = [(title, ()) for title in self._run.settings.headings] or [
            (todo.question, (todo.folder,)) for todo in workspace.todos.all()
        ]
        parts = parts or [(workspace.topic, ())]
        first = Section(report_labels(workspace, report).takeaways, workspace.topic, words // 10, role="takeaways")
        body = (Section(title, title, words * 9 // 10 // len(parts), notes) for title, notes in parts)
        return Outline(workspace.manifest.title, "", (first, *body))

    def write(self, assignment: Assignment) -> str:
        workspace, section = self._workspace, assignment.section
        ids = knowledge.cited_passages(workspace, knowledge.notes_for(workspace, section))
        found = list(filter(None, map(workspace.sources.evidence, ids))) or [
            match.evidence for match in self._run.ranker.rank(section.question or section.title, 20)
        ]
        taken = {id for _, text in assignment.written for id in cited_ids(text) if section.role == "body"}
        quotes: list[str] = []
        for text in (quote(evidence) for evidence in found if evidence.id not in taken):
            if not quotes or count_words("\n".join([*quotes, text])) <= section.words:
                quotes.append(text)
        return "\n\n".join(quotes) or report_labels(workspace, assignment.report, assignment.outline).nothing

    def review(self, report: ReportFolder) -> None:
        """Quotations need no second reading."""

"""Sources that arrive after the builder's rounds: their telling passages are quoted in the notes that they bear on."""

from collections import defaultdict
from collections.abc import Sequence

from fsr_core.citations.markers import cited_ids
from fsr_core.report.composition import escape
from fsr_core.research.building import knowledge
from fsr_core.research.extractive.quoting import quote
from fsr_core.research.runs.run import Run
from fsr_core.workspace.records import Filed
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.sources import Evidence
from fsr_core.workspace.workspace import NOTES, Workspace

TELLING = 8
"""A new passage bears on a question when it ranks among this many for it, against the whole archive."""


def mark_filed(workspace: Workspace) -> None:
    workspace.journal(Filed).add(Filed(up_to=max((s.number for s in workspace.sources.all()), default=0)))


def file_new_sources(run: Run, sources: Sequence[Source]) -> None:
    """Each passage goes to the one question that it fits best, so that it reopens no more sections than it must."""
    workspace, marks = run.workspace, run.workspace.journal(Filed).read()
    new = {source.id for source in sources if marks and source.number > marks[-1].up_to}
    if not new:
        return
    todos, cited = workspace.todos.all(), set(knowledge.cited_passages(workspace))
    best: dict[Evidence, tuple[float, str]] = {}
    for todo in todos:
        matches = run.ranker.rank(" ".join([todo.question, *todo.searches[:2]]), TELLING)
        for match in matches:
            if match.evidence.source.id in new and match.evidence.id not in cited:
                fit = (match.score / (matches[0].score or 1), todo.folder)
                best[match.evidence] = max(fit, best.get(match.evidence, fit))
    by_folder: defaultdict[str, list[Evidence]] = defaultdict(list)
    for evidence, (_, folder) in best.items():
        by_folder[folder].append(evidence)
    for folder, passages in by_folder.items():
        path = next(iter(workspace.notes(folder)), f"{NOTES}/{folder}/later-sources.md")
        note = workspace.files.read(path)
        if not note.text:
            answered = {todo.question for todo in todos if todo.folder == folder}
            _close_gaps_of(workspace, answered)
        title = f"# {escape(next(todo.question for todo in todos if todo.folder == folder))}"
        run.gate.admit(path, with_quotations(note.text or title, passages), replaces=note.version)
    knowledge.update_index(workspace)
    mark_filed(workspace)


def _close_gaps_of(workspace: Workspace, questions: set[str]) -> None:
    workspace.close_gaps(lambda gap: gap.todo in questions)


def with_quotations(note: str, passages: Sequence[Evidence]) -> str:
    cited = cited_ids(note)
    return "\n\n".join([note.strip(), *(quote(item) for item in dict.fromkeys(passages) if item.id not in cited)])

"""The builder that needs no language model."""

from fsr_core.citations.report import escape
from fsr_core.errors import SearchError
from fsr_core.research.engines import Gathered, Plan
from fsr_core.research.extractive.quoting import quote
from fsr_core.research.run import Run
from fsr_core.workspace.records import Query
from fsr_core.workspace.todos import Todo
from fsr_core.workspace.workspace import NOTES


class ExtractiveBuilder:
    def __init__(self, run: Run) -> None:
        self._run, self._workspace = run, run.workspace

    def plan(self) -> Plan:
        return Plan((Todo(self._workspace.topic),), escape(self._workspace.topic))

    def gather(self, todo: Todo, session: str) -> Gathered:
        run = self._run
        for query in (todo.searches or (todo.question,)) if run.settings.web else ():
            run.doing(session, f"Searching for {query}")
            try:
                run.library.read_all([hit.url for hit in run.library.search(query)])
            except SearchError as error:
                return Gathered(False, str(error))
        self._workspace.queries.add(Query(text=todo.question, scope="archive"))
        matches = run.ranker.rank(todo.question, 20)
        if not matches:
            return Gathered(True, "Nothing found.", (todo.question,))
        path = f"{NOTES}/{todo.folder}/passages.md"
        text = "\n\n".join([f"# {escape(todo.question)}", *(quote(match.evidence) for match in matches)])
        run.gate.admit(path, text, replaces=self._workspace.files.read(path).version)
        return Gathered(True, f"Kept {len(matches)} passages.")

    def review(self, *, last: bool) -> Plan:
        return Plan(())

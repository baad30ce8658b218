"""The builder that needs no language model: it searches, and notes the sentences and rows that answer best."""

from fsr_core.citations.report import escape
from fsr_core.errors import SearchError
from fsr_core.research import knowledge
from fsr_core.research.engines import Gathered, Plan
from fsr_core.research.extractive.excerpts import Excerpt
from fsr_core.research.extractive.leads import first_searches, next_searches
from fsr_core.research.extractive.quoting import digest, note_title
from fsr_core.research.extractive.relevance import Found, find
from fsr_core.research.extractive.request import NARROWED, read_question, split_request
from fsr_core.research.extractive.selection import Demand, choose
from fsr_core.research.run import Run
from fsr_core.workspace.files import slug
from fsr_core.workspace.records import Query
from fsr_core.workspace.todos import Todo
from fsr_core.workspace.workspace import NOTES

_SEARCHES_A_ROUND = 4
_LEAST_WORDS = 800


class ExtractiveBuilder:
    def __init__(self, run: Run) -> None:
        self._run, self._workspace = run, run.workspace

    def plan(self) -> Plan:
        topic = self._workspace.topic
        questions = [*split_request(topic), *self._run.settings.headings]
        todos = tuple(Todo(text, searches=first_searches(read_question(text, topic))) for text in questions)
        return Plan(todos, "".join(f"- {escape(text)}\n" for text in questions), f"Planned {len(todos)} questions.")

    def gather(self, todo: Todo, session: str) -> Gathered:
        run, workspace = self._run, self._workspace
        question, _, lead = todo.question.partition(NARROWED)
        searches = todo.searches or first_searches(read_question(question, workspace.topic))
        failure = self._read_the_web(searches, session) if run.settings.web else ""
        run.doing(session, "Choosing the most telling passages")
        workspace.queries.add(*(Query(text=query, scope="archive") for query in searches))
        found, chosen = self._best(question)
        if not chosen and not failure and run.settings.web:
            failure = self._read_the_web(tuple(next_searches(found, (), searches, _SEARCHES_A_ROUND).values()), session)
            found, chosen = self._best(question)
        path = f"{NOTES}/{todo.folder}/{slug(lead or question)}.md"
        others = [note for note in workspace.notes(todo.folder) if note != path]
        noted = set(knowledge.cited_passages(workspace, others))
        if new := [excerpt for excerpt in chosen if excerpt.evidence.id not in noted]:
            text = f"{note_title(todo.question)}\n\n{digest(new)}"
            run.gate.admit(path, text, replaces=workspace.files.read(path).version)
        if chosen:
            workspace.close_gaps(lambda gap: gap.kind == "not_found" and gap.subject == question)
        summary = failure or f"Noted {len({excerpt.evidence.id for excerpt in new})} passages."
        return Gathered(not failure, summary, () if chosen or failure else (question,))

    def review(self, *, last: bool) -> Plan:
        if last:
            return Plan(())
        tried = {query for todo in self._workspace.todos.all() for query in todo.searches}
        questions, todos = self._questions(), []
        for question, folder in questions.items():
            if leads := next_searches(*self._best(question), tried, max(_SEARCHES_A_ROUND // len(questions), 2)):
                todos.append(Todo(f"{question}{NARROWED}{'; '.join(leads)}", folder, tuple(leads.values())))
        return Plan(tuple(todos))

    def _read_the_web(self, searches: tuple[str, ...], session: str) -> str:
        """Returns why a search failed, if one did."""
        run, urls, failure = self._run, list[str](), ""
        for query in searches:
            run.checkpoint()
            run.doing(session, f"Searching for {query}")
            try:
                urls += (hit.url for hit in run.library.search(query))
            except SearchError as error:
                failure = str(error)
                break
        run.doing(session, f"Reading {len(set(urls))} pages")
        run.library.read_all(list(dict.fromkeys(urls)))
        return failure

    def _questions(self) -> dict[str, str]:
        """Each question on the list, with its folder."""
        return {todo.question.partition(NARROWED)[0]: todo.folder for todo in self._workspace.todos.all()}

    def _best(self, question: str) -> tuple[Found, list[Excerpt]]:
        """More than the question's share of the report, so that the writer has a choice."""
        words = max(self._run.settings.words * 3 // (len(self._questions()) + 1), _LEAST_WORDS)
        own = (todo for todo in self._workspace.todos.all() if todo.question.partition(NARROWED)[0] == question)
        found = find(self._run, question, words, [query for todo in own for query in todo.searches])
        return found, choose([Demand(found, words)])[0]

"""The builder that needs no language model: it searches, and notes the sentences and rows that answer best."""

import threading
from collections.abc import Sequence

from fsr_core.citations.markers import cited_ids
from fsr_core.errors import SearchError
from fsr_core.report.labels import labels_for
from fsr_core.research.building import knowledge
from fsr_core.research.engines import Gathered, Plan
from fsr_core.research.extractive.excerpts import Excerpt
from fsr_core.research.extractive.leads import first_searches, next_searches
from fsr_core.research.extractive.quoting import digest, note_title
from fsr_core.research.extractive.relevance import Found, find
from fsr_core.research.extractive.request import NARROWED, read_question, split_request
from fsr_core.research.extractive.selection import Demand, choose
from fsr_core.research.extractive.trends import series_for
from fsr_core.research.runs.run import Run
from fsr_core.retrieval.ranking import say_if_by_words_alone
from fsr_core.text.markdown import escape
from fsr_core.workspace.files import slug
from fsr_core.workspace.notes import NOTES
from fsr_core.workspace.records import Query
from fsr_core.workspace.todos import Todo

_SEARCHES_A_ROUND = 6
_LEAST_WORDS = 800


class ExtractiveBuilder:
    def __init__(self, run: Run) -> None:
        self._run, self._workspace = run, run.workspace
        self._labels = labels_for(run.settings.language, run.workspace.topic)
        self._failures: dict[tuple[int, str], str] = {}
        self._reading = threading.Lock()
        self._latest: dict[str, tuple[Found, list[Excerpt]]] = {}

    def plan(self) -> Plan:
        say_if_by_words_alone(self._workspace)
        questions = [*split_request(self._workspace.topic), *self._run.settings.headings]
        todos = tuple(Todo(text, searches=self._searches(Todo(text))) for text in questions)
        return Plan(todos, "".join(f"- {escape(text)}\n" for text in questions), f"Questions planned: {len(todos)}.")

    def gather(self, todo: Todo, session: str) -> Gathered:
        run, workspace = self._run, self._workspace
        question, searches = _question(todo), self._searches(todo)
        if todo.sources:
            return self._gather_from_new_sources(todo, session)
        # Every session ranks once the whole round has been read, so that none depends on how far another has got.
        due = (one for one in (todo, *workspace.todos.open()) if not one.sources)
        self._read_the_web([query for one in due for query in self._searches(one)], session)
        run.doing(session, f"Choosing passages on: {question}")
        workspace.queries.add(*(Query(text=query, scope="archive") for query in searches))
        found, chosen = self._best(question)
        if not chosen and not self._failure(searches) and run.settings.web:
            self._read_the_web(searches := tuple(next_searches(found, (), searches, 2).values()), session)
            found, chosen = self._best(question)
        self._latest[question] = found, chosen

        noted = self._note(todo, slug(todo.question.rpartition(NARROWED)[2]), found, chosen)
        if failure := self._failure(searches):
            return Gathered(False, failure)
        if not (chosen or noted):
            return Gathered(True, str(found.coverage) or "Nothing answers this.", (question,))
        workspace.close_gaps(lambda gap: gap.kind == "not_found" and gap.subject == question)
        return Gathered(True, f"Passages noted: {noted}.")

    def review_knowledge(self, *, last: bool) -> Plan:
        """For each question, a todo to search for what its evidence lacks or points to."""
        todos, follow_ups = self._workspace.todos.all(), []
        tried = {query for todo in todos for query in todo.searches}
        folders = {} if last else {_question(todo): todo.folder for todo in todos}
        for question, folder in folders.items():
            found, chosen = self._latest.get(question) or self._best(question)
            leads = next_searches(found, chosen, tried, max(_SEARCHES_A_ROUND // len(folders), 2))
            if leads and (chosen or self._run.settings.web):
                follow_ups.append(Todo(f"{question}{NARROWED}{'; '.join(leads)}", folder, tuple(leads.values())))
        return Plan(tuple(follow_ups))

    def _gather_from_new_sources(self, todo: Todo, session: str) -> Gathered:
        """They compete with all the others, and get a note of their own, so that the earlier notes stay as they are."""
        self._run.doing(session, f"Choosing passages on: {_question(todo)}")
        found, chosen = self._latest[_question(todo)] = self._best(_question(todo))
        new = [excerpt for excerpt in chosen if excerpt.evidence.source.id in todo.sources]
        if noted := self._note(todo, f"{slug(_question(todo))}-{slug(todo.sources[-1])}", found, new):
            self._workspace.close_gaps(lambda gap: gap.kind == "not_found" and gap.subject == _question(todo))
        return Gathered(True, f"Passages noted: {noted}.")

    def _note(self, todo: Todo, name: str, found: Found, chosen: Sequence[Excerpt]) -> int:
        """Note what the todo's other notes lack. Returns how many passages that is."""
        workspace, path = self._workspace, f"{NOTES}/{todo.folder}/{name}.md"
        known = set(knowledge.cited_passages(workspace, [one for one in workspace.notes(todo.folder) if one != path]))
        tables = [
            one.markdown
            for one in series_for(workspace, found.question, found.coverage)
            if not known >= {e.id for e in one.passages}
        ]
        new = [excerpt for excerpt in chosen if excerpt.evidence.id not in known]
        text = "\n\n".join([*tables, digest(new, self._labels)]).strip()
        if text:
            version = workspace.files.read(path).version
            self._run.gate.admit(path, f"{note_title(todo.question)}\n\n{text}", replaces=version)
        return len(cited_ids(text))

    def _searches(self, todo: Todo) -> tuple[str, ...]:
        return todo.searches or first_searches(read_question(_question(todo), self._workspace.topic))

    def _read_the_web(self, searches: Sequence[str], session: str) -> None:
        run = self._run

        def search_and_read(query: str) -> None:
            run.checkpoint()
            run.doing(session, f"Searching for {query}")
            try:
                run.library.read_all([hit.url for hit in run.library.search(query)])
                self._failures[run.round, query] = ""
            except SearchError as error:
                self._failures[run.round, query] = str(error)

        with self._reading:
            due = [query for query in dict.fromkeys(searches) if (run.round, query) not in self._failures]
            run.in_parallel(search_and_read, due if run.settings.web else [])

    def _failure(self, searches: Sequence[str]) -> str:
        """Why one of these failed in this round, if one did."""
        return next(filter(None, (self._failures.get((self._run.round, query)) for query in searches)), "")

    def _best(self, question: str) -> tuple[Found, list[Excerpt]]:
        """More than the question's share of the report, so that the writer has a choice."""
        todos = self._workspace.todos.all()
        words = max(self._run.settings.words * 3 // (len(set(map(_question, todos))) + 1), _LEAST_WORDS)
        leads = [query for todo in todos if _question(todo) == question for query in todo.searches]
        self._run.checkpoint()
        found = find(self._workspace, read_question(question, self._workspace.topic), words, leads)
        return found, choose([Demand(found, words)], self._labels)[0]


def _question(todo: Todo) -> str:
    return todo.question.partition(NARROWED)[0]

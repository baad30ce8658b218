"""The Context Builder on a language model."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated

from pydantic import BaseModel, Field

from fsr_core.citations.claims import split_claims
from fsr_core.citations.removal import remove_claims
from fsr_core.errors import FsrError, ToolError
from fsr_core.react.history import bounded
from fsr_core.react.tools import Finished, Tool, tool
from fsr_core.research.agents import briefings
from fsr_core.research.agents.absence import check_gaps
from fsr_core.research.agents.briefings import blocks, listing
from fsr_core.research.agents.catalogue import catalogue
from fsr_core.research.agents.reading import ReadingTools
from fsr_core.research.agents.researchers.browsing import Browsing
from fsr_core.research.agents.researchers.notes import Disagreement, Notebook
from fsr_core.research.agents.researchers.shared_reading import SharedReading
from fsr_core.research.agents.sessions import converse, prompt
from fsr_core.research.building import knowledge
from fsr_core.research.engines import Gathered, Plan
from fsr_core.research.runs.run import Run
from fsr_core.research.tables.planned import fill_planned_tables, plan_table
from fsr_core.workspace.records import Reliability
from fsr_core.workspace.todos import Todo

MOST_TODOS = 8
MOST_OPENING_SEARCHES = 5
LAST_ROUND = (
    "No round is left, so todos will be shown to the reader as not researched. Give at most two, with no searches."
)
NEW_SOURCES = (
    "These came after your notes were written:\n{}\nRead what they say on your question. Add it to the notes by edits "
    "or in a further note, correct what it makes untrue, and leave the rest word for word. If they add nothing, finish."
)


class PlannedQuestion(BaseModel):
    question: str = Field(min_length=1, description="One short sentence")
    folder: str = Field(description="Two or three words")
    searches: list[str] = []


class PlannedTable(BaseModel):
    title: str
    rows: list[str] = Field(description="A case each: a subject, a subject and period, or a source such as S12")
    columns: list[str] = Field(
        description="Each as `Name = A question that one row can answer alone? [figure]`, or with [text] or "
        "[one choice | another]; or a formula such as `Name = {Other} / {Third} - 1 [percent]`"
    )


class Rating(BaseModel):
    ids: list[str] = Field(description="Sources that you cited, such as S12")
    type: str = Field(description="Such as filing, paper, news, vendor, blog")
    reliability: Reliability


class AgentBuilder:
    def __init__(self, run: Run) -> None:
        self._run, self._workspace = run, run.workspace
        self._readers: dict[tuple[int, str], str] = {}

    def plan(self) -> Plan:
        run = self._run
        most = Field(json_schema_extra={"maxItems": run.settings.effort.questions})

        def submit_plan(
            overview: str, questions: Annotated[list[PlannedQuestion], most], table: PlannedTable | None = None
        ) -> Finished:
            """`overview` says in a sentence or two how you read the request."""
            if not questions:
                raise ToolError("Give at least one question.")
            try:
                if table:
                    plan_table(self._workspace, table.title, table.rows, table.columns)
            except FsrError as error:
                raise ToolError(str(error)) from None
            return Finished(Plan(_todos(questions), self._checked(overview), f"Planned {len(questions)} questions."))

        def briefing(tokens: int) -> str:
            reach = "the web and any sources listed here" if run.settings.web else "only the sources listed here"
            return blocks(
                briefings.request(run),
                ("headings_of_the_report", "\n".join(run.settings.headings)),
                ("effort", self._effort()),
                ("sources", f"Searches reach {reach}.\n{catalogue(self._workspace, tokens // 2)}"),
            )

        ending = converse(run, "builder", "plan", prompt("plan"), briefing, [tool(submit_plan)])
        if ending.name != "finished":  # every resume would end the same way
            self._workspace.notice(f"{run.settings.builder} gave no plan, so the request is the one question.")
            return Plan((Todo(self._workspace.topic, "topic"),), summary=f"No plan was made ({ending.name}).")
        plan: Plan = ending.value
        return plan

    def gather(self, todo: Todo, session: str) -> Gathered:
        run, workspace = self._run, self._workspace
        reading, notebook = (
            SharedReading(run, session, todo.question, self._readers),
            Notebook(run, session, todo.folder),
        )
        browsing = Browsing(run, session, reading)

        def finish(
            not_found: Sequence[str] = (), sources: Sequence[Rating] = (), conflicts: Sequence[Disagreement] = ()
        ) -> Finished:
            """End. `not_found`: at most two things that the request needs and no source had, as noun phrases."""
            if not workspace.notes(todo.folder) and not not_found:
                raise ToolError("You have saved no note. Write one, or say in not_found what could not be found.")
            for rating in sources:
                for source in filter(None, map(workspace.sources.get, rating.ids)):
                    workspace.sources.set_state(source.id, type=rating.type[:40], reliability=rating.reliability)
            missing.update(dict.fromkeys(subject for subject in not_found if not run.gate.objection(subject)))
            notebook.close(conflicts)
            return Finished()

        def briefing(tokens: int) -> str:
            browsing.forget_shown()
            others = (f"- {other.question}" for other in workspace.todos.all() if other.question != todo.question)
            return blocks(
                briefings.request(run),
                briefings.checklist(workspace, "Knowledge base"),
                ("colleagues_questions", listing(others, tokens // 12)),
                briefings.queries_tried(workspace, tokens // 20) if run.round > 1 else ("", ""),
                ("your_notes_so_far", briefings.notes(run, workspace.notes(todo.folder), tokens // 4)),
                ("opening_searches", self._opening_searches(todo, reading, browsing, tokens // 2)),
                ("reading", f"If sources matter, read about {run.settings.effort.reading_tokens} tokens of them."),
                ("new_sources", NEW_SOURCES.format(self._described(todo.sources)) if todo.sources else ""),
                ("your_question", todo.question),
            )

        missing: dict[str, None] = {}
        web = [tool(browsing.search_web), tool(browsing.read_webpage)] if run.settings.web else []
        tools = [*web, *_workspace_tools(reading, notebook), tool(finish, ordered=True)]
        ending = converse(
            run, "builder", session, prompt("gather"), briefing, tools, on_text=notebook.take_reply, max_turns=12
        )
        notebook.mend()
        notes = len(workspace.notes(todo.folder))
        if ending.name != "finished":
            summary = f"the session ended early ({ending.name.replace('_', ' ')}); the todo stays open."
            return Gathered(False, summary, beyond_the_model=ending.name != "refused")
        if browsing.searches_failed and not notes:
            return Gathered(False, "the search failed; the todo stays open.")
        return Gathered(True, f"{notes} note{'s' * (notes != 1)} in {todo.folder}/.", tuple(missing))

    def review_knowledge(self, *, last: bool) -> Plan:
        run, workspace, session = self._run, self._workspace, f"round-{self._run.round}-review"
        reading, notebook = (
            ReadingTools(run, "builder", session, workspace.topic),
            Notebook(run, session, "across-questions"),
        )

        missing = dict(enumerate(briefings.not_found(workspace), 1))

        def finish(
            todos: Sequence[PlannedQuestion] = (),
            conflicts: Sequence[Disagreement] = (),
            drop: Sequence[int] = (),
            overview: str = "",
        ) -> Finished:
            """End the review. `drop`: the numbers of "Not found" points that no reader needs to be told."""
            # A search that failed is a fact about this run, and not the model's to drop.
            workspace.close_gaps(
                lambda gap: bool(gap.todo) and gap.subject in [missing[n].subject for n in drop if n in missing]
            )
            notebook.close(conflicts)
            sound = [todo for todo in todos if not last or not run.gate.objection(todo.question)]
            summary = f"Round {run.round} review: {len(sound)} new todos."
            return Finished(Plan(_todos(sound), self._checked(overview), summary))

        def briefing(tokens: int) -> str:
            notes = briefings.notes(run, workspace.notes(), tokens * 3 // 5)
            todos = (f"[{todo.status}] {todo.question} ({todo.folder}/)" for todo in workspace.todos.all())
            return blocks(
                briefings.request(run),
                briefings.checklist(workspace, "Knowledge base"),
                ("overview", bounded(knowledge.overview(workspace), tokens // 20)),
                ("todos", listing(todos, tokens // 8)),
                ("notes", notes),
                briefings.sources_by_kind(workspace, notes, tokens // 30),
                briefings.open_points(workspace, tokens // 12),
                ("round", LAST_ROUND) if last else briefings.queries_tried(workspace, tokens // 12),
                ("effort", "" if last else self._effort()),
            )

        tools = [tool(reading.read_file), tool(reading.grep), *_note_tools(notebook), tool(finish, ordered=True)]
        with run.session(session, "Checking the notes against the checklist"), ThreadPoolExecutor(2) as pool:
            beside = pool.submit(check_gaps, run, session), pool.submit(fill_planned_tables, run)
            ending = converse(run, "builder", session, prompt("review_knowledge"), briefing, tools)
            notebook.mend()
            for work in beside:
                work.result()
        return ending.value or Plan((), summary=f"Round {run.round} review ended early ({ending.name}).")

    def _checked(self, overview: str) -> str:
        """It stands in the knowledge base, where no figure may be without its source."""
        return remove_claims(overview, [c for c in split_claims(overview) if self._run.gate.objection(c.text)]).strip()

    def _effort(self) -> str:
        settings = self._run.settings
        return f"The depth is {settings.depth}. A round has at most {settings.effort.questions} questions."

    def _described(self, ids: Sequence[str]) -> str:
        sources = filter(None, map(self._workspace.sources.get, ids))
        return listing((briefings.source_line(self._workspace, source) for source in sources), 1000)

    def _opening_searches(self, todo: Todo, reading: ReadingTools, browsing: Browsing, tokens: int) -> str:
        """Run by code, which saves the session its first turn."""
        has_documents = bool(knowledge.given_sources(self._workspace))
        searches_web = self._run.settings.web and not todo.sources
        ways = [browsing.search_web] * searches_web + [reading.search_archive] * (has_documents or bool(todo.sources))
        searches = [(way, query) for query in todo.searches[:MOST_OPENING_SEARCHES] or [todo.question] for way in ways]

        def search(number: int) -> str:
            way, query = searches[number]
            try:
                return f"> {query}\n{way(query).text}"
            except ToolError as error:
                return f"> {query}\n{error}"

        with ThreadPoolExecutor(len(searches) or 1) as pool:
            results = list(pool.map(search, range(len(searches))))
        if (text := bounded("\n\n".join(results), tokens)) != "\n\n".join(results):
            browsing.forget_shown()
        return text


def _workspace_tools(reading: ReadingTools, notebook: Notebook) -> list[Tool]:
    return [
        *reading.source_tools(),
        tool(reading.ls),
        tool(reading.grep),
        *_note_tools(notebook),
    ]


def _note_tools(notebook: Notebook) -> list[Tool]:
    return [tool(notebook.write_note, ordered=True), tool(notebook.edit_note, ordered=True)]


def _todos(questions: Sequence[PlannedQuestion]) -> tuple[Todo, ...]:
    return tuple(Todo(one.question, one.folder, tuple(one.searches)) for one in questions[:MOST_TODOS])

"""One short session, in which a model fills one row."""

from collections.abc import Callable, Mapping
from itertools import chain, zip_longest

from fsr_core.citations.verdicts import Verdict
from fsr_core.errors import ToolError
from fsr_core.react.tools import Finished, tool
from fsr_core.research.agents import excerpts
from fsr_core.research.agents.briefings import blocks
from fsr_core.research.agents.catalogue import catalogue
from fsr_core.research.agents.reading import ReadingTools
from fsr_core.research.agents.reviewing.reviewer import ModelReviewer
from fsr_core.research.agents.sessions import converse, prompt
from fsr_core.research.runs.run import Run
from fsr_core.research.tables.answers import answer_lines, read_answer
from fsr_core.research.tables.checking import checked, reviewed
from fsr_core.research.tables.keyless import CLOSEST, plain_answer
from fsr_core.research.tables.row_sources import RowTask
from fsr_core.retrieval.scope import SourceFilter, scope_of
from fsr_core.retrieval.search import search
from fsr_core.tables.table_file import Cell, Column
from fsr_core.workspace.sources import Evidence

OPENING_TOKENS, OPENING_TOKENS_A_COLUMN = 2500, 1000
"""How much of its sources a session is shown at the start."""
MENDINGS = 2
_FRONT_TOKENS = 700
_KINDS = {"figure": " (a figure)", "text": " (a short text)"}


class RowSession:
    def __init__(self, run: Run, task: RowTask, session: str, save: Callable[[Mapping[str, Cell]], None]) -> None:
        """`save` is given each cell as soon as it has been checked."""
        self._run, self._task, self._session, self._save = run, task, session, save
        self._reading = ReadingTools(run, "builder", session, task.name, task.ids)
        self._waiting = dict(enumerate(task.columns, 1))
        self._found = {column: self._search(column) for column in task.columns}
        self._replies = 0

    def fill(self) -> None:
        """A column that the model never answers stays due."""
        tools = [*self._reading.source_tools(), tool(self._reading.calculate)]
        converse(self._run, "builder", self._session, prompt("table_row"), self._briefing, tools, on_text=self._take)

    def _briefing(self, tokens: int) -> str:
        self._reading.forget_shown()
        task, workspace = self._task, self._run.workspace
        room = min(tokens * 3 // 4, OPENING_TOKENS + OPENING_TOKENS_A_COLUMN * len(task.columns))
        columns = (
            f"{number}. {column.asks}{_KINDS.get(column.kind, '')}"
            + f" (one of: {'; '.join(column.choices)})" * bool(column.choices)
            for number, column in self._waiting.items()
        )
        return blocks(
            ("sources", catalogue(workspace, min(tokens // 8, 1000), task.sources)),
            ("passages", self._reading.show_new(self._opening(room), room).text),
            ("row", task.name),
            ("columns", "\n".join(columns)),
        )

    def _opening(self, tokens: int) -> list[Evidence]:
        """Short sources whole. Otherwise the columns take turns, after the start of a lone paper or article."""
        sources, archive = self._task.sources, self._run.workspace.sources
        everything = chain.from_iterable(archive.passages(source.id) for source in sources)
        if len(whole := excerpts.within(everything, tokens)) == sum(source.passages for source in sources):
            return whole
        has_abstract = len(sources) == 1 and not sources[0].profile.period.end
        front = excerpts.within(whole, _FRONT_TOKENS) if has_abstract else []
        in_turn = (hit for hits in zip_longest(*self._found.values()) for hit in hits if hit)
        return list(dict.fromkeys(chain(front, *in_turn)))

    def _search(self, column: Column) -> list[tuple[Evidence, ...]]:
        """In the sources that fit the row best. Where the rules find a line, its passages come first."""
        task, workspace = self._task, self._run.workspace
        query = f"{task.row.subject} {column.asks}"
        groups = scope_of(workspace, f"{query} latest", SourceFilter(task.ids)).groups
        best = [source.id for group in groups for source, fit in group.fits.items() if fit == 1]
        plain = plain_answer(workspace, task, column)
        hits = search(workspace, query, only=SourceFilter(best)).hits
        return [*([plain.evidence] if plain else []), *(hit.passages for hit in hits)]

    def _take(self, reply: str) -> str | Finished:
        self._replies += 1
        cells, problems = self._judged({n: line for n, line in answer_lines(reply) if n in self._waiting})
        self._save({self._waiting[n].name: self._task.signed(self._waiting[n], cell) for n, cell in cells.items()})
        self._waiting = {n: column for n, column in self._waiting.items() if n in problems or n not in cells}
        if not self._waiting or self._replies > MENDINGS:
            return Finished()
        lines = (f"{n}: {problems.get(n, 'You gave no line for it.')}" for n in self._waiting)
        return "Send the lines of these columns again, mended. The others are saved.\n" + "\n".join(lines)

    def _judged(self, lines: Mapping[int, str]) -> tuple[dict[int, Cell], dict[int, str]]:
        cells: dict[int, Cell] = {}
        passed: dict[int, tuple[str, Cell, Verdict]] = {}
        for number, line in lines.items():
            column = self._waiting[number]
            try:
                cell = read_answer(line, column, self._task.ids)
            except ToolError as error:
                cell = Cell(remark=f"The answer that was given could not be used. {error}", by="model")
            if cell.value:
                cell, verdict = checked(self._run.gate, cell)
                passed |= {number: (f"{self._task.name}: {column.asks}", cell, verdict)} if cell.value else {}
            closest = tuple(dict.fromkeys(hit[0].id for hit in self._found[column]))[:CLOSEST]
            cells[number] = cell if cell.value else cell.model_copy(update={"passages": closest})
        reviewer = ModelReviewer(self._run, self._session)
        cells |= zip(passed, reviewed(reviewer, list(passed.values())), strict=True)
        return cells, {n: cell.remark for n, cell in cells.items() if cell.remark and not cell.searched}

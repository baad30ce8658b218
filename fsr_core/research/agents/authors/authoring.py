"""Sessions of the lead author and the section writers. All begin alike, so that a provider caches the beginning."""

import threading
from collections.abc import Callable

from fsr_core.react.loop import Ending
from fsr_core.react.tools import Finished, tool
from fsr_core.research.agents import briefings
from fsr_core.research.agents.authors.dossier import Dossier, compile_dossier
from fsr_core.research.agents.reading import ReadingTools
from fsr_core.research.agents.sessions import converse, prompt
from fsr_core.research.runs.run import Run
from fsr_core.workspace.reports import ReportFolder

BRIEFING = 0.7
"""An author seldom needs a tool, so most of the window can go to the briefing."""
SHARED = 0.7
"""The share of a briefing's room that the dossier may take."""


class Authoring:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._dossiers: dict[tuple[int, frozenset[str]], Dossier] = {}
        self._lock = threading.Lock()

    def converse(
        self,
        report: ReportFolder,
        session: str,
        question: str,
        own_part: Callable[[Dossier, int], str],
        on_text: Callable[[str], str | Finished],
    ) -> Ending:
        """`own_part` ends the briefing. It is given the dossier and the tokens that are left."""
        run = self._run
        reading = ReadingTools(run, "writer", session, question)

        def briefing(tokens: int) -> tuple[str, str]:
            reading.forget_shown()
            dossier = self._dossier(int(tokens * SHARED))
            shared = briefings.blocks(
                briefings.request(run, report.request()),
                ("notes", dossier.notes),
                ("evidence_tables", dossier.tables),
                ("passages", dossier.passages),
                briefings.open_points(run.workspace, tokens // 30),
            )
            return shared, own_part(dossier, tokens - dossier.tokens - tokens // 30)

        tools = [tool(reading.search_archive), tool(reading.read_file), tool(reading.calculate)]
        return converse(run, "writer", session, prompt("author"), briefing, tools, on_text=on_text, share=BRIEFING)

    def _dossier(self, tokens: int) -> Dossier:
        key = tokens, frozenset(self._run.workspace.sources.struck())
        with self._lock:
            if key not in self._dossiers:
                self._dossiers[key] = compile_dossier(self._run, tokens)
            return self._dossiers[key]

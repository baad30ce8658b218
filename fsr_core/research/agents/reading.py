"""The tools that read the workspace. Every result is paged, and no passage is shown twice unless asked for by id."""

import re
import threading
import time
from collections.abc import Sequence

import regex

from fsr_core.backbones.tokens import cut_to_tokens, estimate_tokens
from fsr_core.citations.markers import cited_ids, named_ids
from fsr_core.citations.rules import arithmetic
from fsr_core.errors import FsrError, ToolError
from fsr_core.react.tools import Finished, Result
from fsr_core.research.agents import briefings, excerpts
from fsr_core.research.agents.sessions import converse, prompt
from fsr_core.research.building.knowledge import note_title, short_name
from fsr_core.research.runs.run import Run
from fsr_core.retrieval.ranking import strongest
from fsr_core.workspace.records import Query, Role
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.sources import Evidence
from fsr_core.workspace.workspace import NOTES

SEARCH_TOKENS = 1500
PAGE_TOKENS = 3000
SHORT_PAGE_TOKENS = 1400
ENOUGH = (
    "[This turn ends your reading. Next, write what bears on the question and finish. The writer can look up a detail.]"
)
GREP_SECONDS = 5
CONTROL_FILES = ("index.md", "todos.md", "checklist.md", "log.md")


class ReadingTools:
    def __init__(self, run: Run, role: Role, session: str, question: str) -> None:
        self._run, self._workspace = run, run.workspace
        self._role: Role = role
        self._session, self._question = session, question
        self._shown: set[str] = set()
        self._said: dict[str, str] = {}
        self.allowance = 0
        """When this many more tokens have been shown, the model is told that it has read enough."""
        self._lock = threading.Lock()

    def search_archive(self, query: str, source: str = "") -> Result:
        """The best passages in the documents and pages archived so far, or in one source such as S12."""
        self._run.doing(self._session, f"Looking in the sources for “{query}”")
        if self._role == "builder":
            self._workspace.queries.add(Query(text=query, scope="archive"))
        matches = self._run.ranker.rank(query, 20, sources=[self._source(source).id] if source else None)
        return self.show_new(strongest(matches), SEARCH_TOKENS)

    def read_file(self, name: str, about: str = "", page: int = 1) -> Result:
        """Read a note, passages (S12.4-7), or from a source (S12) what bears on `about`. Without it, all, by pages."""
        self._run.doing(self._session, f"Reading {name}")
        if ids := cited_ids(f"[{name.strip('[] ')}]"):
            found = [
                item for item in map(self._workspace.sources.evidence, ids) if item and self._source(item.source.id)
            ]
            # Asked for by id, a passage is shown whole, even if it was before.
            text = excerpts.show(self._workspace, excerpts.within(found, self._page_tokens()))
            return Result(text or "No such passage.")
        if source := re.match(r"(?:sources/)?(S\d+)(?:-|$)", name):
            return self.read_source(self._source(source[1]), about, page)
        rest, part = self._text_of(name), ""
        for _ in range(min(max(page, 1), len(rest) + 1)):
            part = cut_to_tokens(rest, self._page_tokens())
            rest = rest[len(part) :]
        return Result(part + (f"\n(more on page {page + 1})" if rest else ""), f"It is in {name}.")

    def ls(self, folder: str = "") -> str:
        """List the notes, those of one folder, or `sources`."""
        workspace = self._workspace
        if folder.strip("/") == "sources":
            lines = [briefings.source_line(workspace, source) for source in workspace.sources.live()]
        else:
            names = [note for note in workspace.notes() if short_name(note).startswith(short_name(folder).lstrip("./"))]
            lines = [f"{short_name(note)}: {note_title(workspace, note)}" for note in names]
        return briefings.listing(lines, self._page_tokens())

    def grep(self, pattern: str) -> str:
        """Lines of notes and sources that match a regular expression, in any letter case."""
        workspace, deadline, hits = self._workspace, time.monotonic() + GREP_SECONDS, list[str]()
        notes = ((short_name(note), self._run.gate.published(note)) for note in workspace.notes())
        passages = ((f"[{e.id}]", e.text) for s in workspace.sources.live() for e in workspace.sources.passages(s.id))
        try:
            compiled = regex.compile(pattern, regex.IGNORECASE)
            for name, text in (pair for pairs in (notes, passages) for pair in pairs):
                for line in excerpts.compact(text).split("\n"):
                    if found := compiled.search(line, timeout=max(deadline - time.monotonic(), 0.001)):
                        hits.append(f"{name} {line[max(found.start() - 150, 0) :][:300]}")
                if len(hits) >= 30:
                    return f"{briefings.listing(hits, self._page_tokens())}\n(there are more; narrow the pattern)"
        except regex.error as error:
            raise ToolError(f"That is no regular expression: {error}.") from None
        except TimeoutError:
            raise ToolError("The pattern takes too long. Use a simpler one.") from None
        return "\n".join(hits) or "No match."

    def calculate(self, expression: str) -> str:
        """Work out arithmetic."""
        try:
            return f"{arithmetic.calculate(expression):.10g}"
        except ValueError as error:
            raise ToolError(str(error)) from None

    def read_source(self, source: Source, about: str, page: int) -> Result:
        pages, rest = [], self._workspace.sources.passages(source.id)
        while rest:
            pages.append(excerpts.within(rest, self._page_tokens()))
            rest = rest[len(pages[-1]) :]
        helped = bool(self._run.settings.helper) and self._role == "builder"
        long = len(pages) > 1
        if pages and page == 1 and (about or (helped and long)):
            question = about or self._question
            matches = self._run.ranker.rank(question, 40, sources=[source.id])
            chosen = self._condense(source, question, [m.evidence for m in matches]) if helped and long else []
            chosen = excerpts.within(
                chosen or strongest(matches) or pages[0], self._page_tokens() * 2 // 3 if long else SHORT_PAGE_TOKENS
            )
            return self._show(chosen, f"({len(chosen)} of {source.passages} passages; read_file {source.id} shows all)")
        if not 1 <= page <= len(pages):
            raise ToolError(f"{source.id} has {len(pages)} pages.")
        return self._show(pages[page - 1], f"(page {page} of {len(pages)})" if len(pages) > 1 else "")

    def show_new(self, ranked: Sequence[Evidence], tokens: int) -> Result:
        # What was shown before keeps its place, so that a repeated search is not padded with weaker passages.
        return self._show(excerpts.within(ranked, min(tokens, self._page_tokens())), "" if ranked else "Nothing found.")

    def forget_shown(self) -> None:
        """For a fresh session, which has seen nothing."""
        self._shown.clear()
        self._said.clear()
        self.allowance = 0

    def _show(self, evidence: Sequence[Evidence], remark: str) -> Result:
        with self._lock:
            seen = ", ".join(item.id for item in evidence if item.id in self._shown)
            new = excerpts.show(self._workspace, [item for item in evidence if item.id not in self._shown], self._said)
            self._shown.update(item.id for item in evidence)
            before, self.allowance = self.allowance, self.allowance - estimate_tokens(new)
            enough = self.allowance <= 0 < before
        text = "\n".join(filter(None, [new, seen and f"(in another result: {seen})", remark, ENOUGH * enough]))
        return Result(text, f"read_file shows it again: {', '.join(item.id for item in evidence[:12])}.")

    def _condense(self, source: Source, question: str, ranked: Sequence[Evidence]) -> list[Evidence]:
        """The helper only names passages, so the builder reads the source's own words under their own ids."""
        whole = {item.id: item for item in (*ranked, *self._workspace.sources.passages(source.id))}

        def briefing(tokens: int) -> str:
            document = excerpts.show(self._workspace, excerpts.within(whole.values(), tokens))
            return briefings.blocks(("document", document), ("question", question))

        session = f"{self._session}-{source.id}"
        reply = converse(
            self._run, "helper", session, prompt("condense"), briefing, on_text=Finished, largest_briefing=40_000
        )
        return [whole[id] for id in named_ids(reply.value or "") if id in whole]

    def _page_tokens(self) -> int:
        return min(self._run.model(self._role).window // 6, PAGE_TOKENS)

    def _source(self, id: str) -> Source:
        source = self._workspace.sources.get(id.strip("[] ").partition(".")[0].upper())
        if source is None or source.id in self._workspace.sources.struck():
            raise ToolError(f"There is no source {id}.")
        return source

    def _text_of(self, name: str) -> str:
        """Only what is on a list of our own making is opened, so no path can lead elsewhere."""
        known = {short_name(note): note for note in self._workspace.notes()} | {name: name for name in CONTROL_FILES}
        path = known.get(name.removeprefix(f"{NOTES}/")) or known.get(f"{short_name(name)}.md")
        if path is None:
            raise ToolError(f"There is no note {name}. Name a note as `ls` lists it, or a source such as S12.")
        try:
            return self._run.gate.published(path)
        except FsrError as error:
            raise ToolError(f"{name} cannot be read.") from error

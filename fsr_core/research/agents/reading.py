"""The tools that read the workspace. Every result is paged, and no passage is shown twice unless asked for by id."""

import re
import threading
import time
from collections.abc import Collection, Sequence

import regex

from fsr_core.backbones.tokens import cut_to_tokens
from fsr_core.citations.markers import cited_ids, named_ids
from fsr_core.citations.rules import arithmetic
from fsr_core.errors import FsrError, ToolError
from fsr_core.react.history import result_limit
from fsr_core.react.tools import Finished, Result, Tool, tool
from fsr_core.research.agents import briefings, catalogue, excerpts
from fsr_core.research.agents.sessions import converse, prompt
from fsr_core.research.building.knowledge import note_title, short_name
from fsr_core.research.runs.run import Run
from fsr_core.retrieval.contents import under_heading, whole_table
from fsr_core.retrieval.ranking import say_if_by_words_alone
from fsr_core.retrieval.scope import SourceFilter, scope_of
from fsr_core.retrieval.search import PAGE, search
from fsr_core.workspace.notes import NOTES
from fsr_core.workspace.records import Query, Role
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.sources import Evidence

GREP_SECONDS = 5
_WORTH_CONDENSING = 3000
"""Tokens. The helper's call would cost more time than a shorter source saves."""
_MOST_CONDENSED = 40_000
CONTROL_FILES = ("index.md", "todos.md", "checklist.md", "log.md")


class ReadingTools:
    def __init__(
        self, run: Run, role: Role, session: str, question: str, sources: Collection[str] | None = None
    ) -> None:
        """With `sources`, no other source can be searched or read."""
        self._run, self._workspace = run, run.workspace
        self._role: Role = role
        self._session, self._question, self._allowed = session, question, sources
        self._shown: set[str] = set()
        self._said: dict[str, str] = {}
        self._lock = threading.Lock()

    def source_tools(self) -> list[Tool]:
        return [tool(self.list_sources), tool(self.search_archive), tool(self.contents), tool(self.read_file)]

    def list_sources(self, subject: str = "", period: str = "", kind: str = "") -> str:
        """The archived sources: all, or those of a subject, a period (2023, Q2 2023) or a kind."""
        sources = scope_of(self._workspace, "", SourceFilter(self._allowed, subject, period, kind)).sources
        return catalogue.catalogue(self._workspace, self.page_tokens(), sources) or "There is no such source."

    def search_archive(
        self, query: str, source: str = "", subject: str = "", period: str = "", kind: str = "", page: int = 1
    ) -> Result:
        """The best passages of the archived sources, with tables whole. A subject or period in the query narrows it,
        and so do the filters. `source` takes ids, such as "S12, S14"."""
        self._run.doing(self._session, f"Looking in the sources for “{query}”")
        if self._role == "builder":
            self._workspace.queries.add(Query(text=query, scope="archive"))
            say_if_by_words_alone(self._workspace)
        ids = [self._source(id).id for id in source.replace(",", " ").split()] or self._allowed
        results = search(self._workspace, query, PAGE * max(page, 1), SourceFilter(ids, subject, period, kind))
        pages = excerpts.paged([hit.passages for hit in results.hits], self.page_tokens(), PAGE)
        if not 1 <= page <= len(pages):
            met = "Nothing found." if results.scope.sources else "No source meets those filters. See `list_sources`."
            return Result("Nothing more was found." if pages else met)
        more = f"more on page {page + 1}" * (results.more or page < len(pages))
        remark = "; ".join(filter(None, [str(results.scope) and f"searched {results.scope}", more]))
        return self._show(pages[page - 1], remark and f"({remark})")

    def contents(self, source: str, page: int = 1) -> str:
        """A source's headings, each with the passages under it."""
        return self._page_of(catalogue.contents(self._workspace, self._source(source)), page)

    def read_file(self, name: str, section: str = "", about: str = "", page: int = 1) -> Result:
        """Read a note, passages (S12.4-7; a table comes whole) or a source (S12): all of it, the `section` with a
        heading, or what bears on `about`."""
        self._run.doing(self._session, f"Reading {name}")
        archive = self._workspace.sources
        if ids := cited_ids(f"[{name.strip('[] ')}]"):
            found = [item for item in map(archive.evidence, ids) if item and self._source(item.source.id)]
            whole = list(dict.fromkeys(one for item in found for one in whole_table(archive, item)))
            # Of a table that is longer than a page, the rows that were asked for come first.
            wanted = whole if whole == excerpts.within(whole, self.page_tokens()) else [*found, *whole]
            return self._read(list(dict.fromkeys(wanted)), page, again=True) if found else Result("No such passage.")
        if not (named := re.match(r"(?:sources/)?(S\d+)(?:-|$)", name)):
            return Result(self._page_of(self._text_of(name), page), f"It is in {name}.")
        source = self._source(named[1])
        if not section:
            return self.read_source(source, about, page)
        if not (passages := under_heading(archive, source.id, section)):
            raise ToolError(f"{source.id} has no such heading. `contents` lists its headings.")
        return self._read(passages, page)

    def ls(self, folder: str = "") -> str:
        """List the notes, or those of one folder."""
        workspace = self._workspace
        names = [note for note in workspace.notes() if short_name(note).startswith(short_name(folder).lstrip("./"))]
        return briefings.listing((f"{short_name(n)}: {note_title(workspace, n)}" for n in names), self.page_tokens())

    def grep(self, pattern: str) -> str:
        """Lines of notes and sources that match a regular expression, in any letter case."""
        workspace, deadline, hits = self._workspace, time.monotonic() + GREP_SECONDS, list[str]()
        sources = scope_of(workspace, "", SourceFilter(self._allowed)).sources
        notes = ((short_name(note), self._run.gate.published(note)) for note in workspace.notes())
        passages = ((f"[{e.id}]", e.text) for s in sources for e in workspace.sources.passages(s.id))
        try:
            compiled = regex.compile(pattern, regex.IGNORECASE)
            for name, text in (pair for pairs in (notes, passages) for pair in pairs):
                for line in excerpts.compact(text).split("\n"):
                    if found := compiled.search(line, timeout=max(deadline - time.monotonic(), 0.001)):
                        hits.append(f"{name} {line[max(found.start() - 150, 0) :][:300]}")
                if len(hits) >= 30:
                    return f"{briefings.listing(hits, self.page_tokens())}\n(there are more; narrow the pattern)"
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
        """A source that fits one result is shown whole, whatever it is read for, unless a helper condenses it."""
        passages = self._workspace.sources.passages(source.id)
        helped = bool(self._run.settings.helper) and self._role == "builder"
        room = min(self.page_tokens(), _WORTH_CONDENSING) if helped else self.page_tokens()
        if page > 1 or not (about or helped) or passages == excerpts.within(passages, room):
            return self._read(passages, page)
        question = about or self._question
        found = search(self._workspace, question, 2 * PAGE, SourceFilter([source.id])).evidence
        chosen = (helped and self._condense(source, question, found)) or found or passages
        chosen = excerpts.within(chosen, self.page_tokens())
        return self._show(chosen, f"({len(chosen)} of {source.passages} passages; `contents` lists the rest)")

    def show_new(self, ranked: Sequence[Evidence], tokens: int) -> Result:
        # What was shown before keeps its place, so that a repeated search is not padded with weaker passages.
        return self._show(excerpts.within(ranked, min(tokens, self.page_tokens())), "" if ranked else "Nothing found.")

    def forget_shown(self) -> None:
        """For a fresh session, which has seen nothing."""
        self._shown.clear()
        self._said.clear()

    def page_tokens(self) -> int:
        """The most that one result holds. A small window has to take several of them."""
        window = self._run.model(self._role).window
        return min(window // 6, result_limit(window) * 9 // 10)

    def _read(self, passages: Sequence[Evidence], page: int, *, again: bool = False) -> Result:
        pages = excerpts.paged([[item] for item in passages], self.page_tokens())
        if not 1 <= page <= len(pages):
            raise ToolError(f"It has {len(pages)} pages.")
        remark = f"(page {page} of {len(pages)})" * (len(pages) > 1)
        if again:
            return Result(f"{excerpts.show(self._workspace, pages[page - 1])}\n{remark}".strip())
        return self._show(pages[page - 1], remark)

    def _page_of(self, text: str, page: int) -> str:
        part = ""
        for _ in range(min(max(page, 1), len(text) + 1)):
            part = cut_to_tokens(text, self.page_tokens())
            text = text[len(part) :]
        return part + (f"\n(more on page {page + 1})" if text else "")

    def _show(self, evidence: Sequence[Evidence], remark: str) -> Result:
        with self._lock:
            seen = ", ".join(item.id for item in evidence if item.id in self._shown)
            new = excerpts.show(self._workspace, [item for item in evidence if item.id not in self._shown], self._said)
            self._shown.update(item.id for item in evidence)
        text = "\n".join(filter(None, [new, seen and f"(in another result: {seen})", remark]))
        return Result(text, f"read_file shows it again: {', '.join(item.id for item in evidence[:12])}.")

    def _condense(self, source: Source, question: str, ranked: Sequence[Evidence]) -> list[Evidence]:
        """The helper only names passages, so the builder reads the source's own words under their own ids."""
        whole = {item.id: item for item in (*ranked, *self._workspace.sources.passages(source.id))}

        def briefing(tokens: int) -> str:
            document = excerpts.show(self._workspace, excerpts.within(whole.values(), min(tokens, _MOST_CONDENSED)))
            return briefings.blocks(("document", document), ("question", question))

        session = f"{self._session}-{source.id}"
        reply = converse(self._run, "helper", session, prompt("condense"), briefing, on_text=Finished)
        return [whole[id] for id in named_ids(reply.value or "") if id in whole]

    def _source(self, id: str) -> Source:
        source = self._workspace.sources.get(id.strip("[] ").partition(".")[0].upper())
        if source is None or source.id in self._workspace.sources.struck():
            raise ToolError(f"There is no source {id}.")
        if self._allowed is not None and source.id not in self._allowed:
            raise ToolError(f"{id} is not among the sources of this task.")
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

"""The writer that needs no language model: it quotes the most telling sentences and rows."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace

from fsr_core.citations.claims import split_claims
from fsr_core.citations.markers import cited_ids
from fsr_core.report.composition import report_labels
from fsr_core.research.building import knowledge
from fsr_core.research.engines import Assignment
from fsr_core.research.extractive.excerpts import Excerpt
from fsr_core.research.extractive.quoting import digest
from fsr_core.research.extractive.relevance import Found, find
from fsr_core.research.extractive.request import NARROWED, split_request
from fsr_core.research.extractive.selection import Demand, choose
from fsr_core.research.extractive.series import OVER_TIME
from fsr_core.research.extractive.takeaways import takeaways
from fsr_core.research.extractive.terms import label
from fsr_core.research.extractive.themes import divide, find_themes
from fsr_core.research.extractive.timeline import tabulated
from fsr_core.research.runs.run import Run
from fsr_core.research.writing.length import count_words
from fsr_core.workspace.outline import Outline, Section
from fsr_core.workspace.reports import ReportFolder

_TAKEAWAY_WORDS = 130
_SHORTEST_SECTION = 25


class ExtractiveWriter:
    def __init__(self, run: Run) -> None:
        self._run, self._workspace = run, run.workspace
        self._found: dict[tuple[str, tuple[str, ...]], Found] = {}
        self._allotted: dict[tuple[Outline, Section], list[Excerpt]] = {}
        self._lock = threading.Lock()

    def outline(self, report: ReportFolder, words: int) -> Outline:
        """Sections as long as their evidence warrants."""
        first = Section(
            report_labels(self._workspace, report).takeaways, words=min(_TAKEAWAY_WORDS, words // 4), role="takeaways"
        )
        words -= first.words
        sections = [replace(section, words=words) for section in self._questions()]
        chosen = choose(self._demands(sections), words)
        if not self._run.settings.headings:
            asked, alone = zip(sections, chosen, strict=True), len(sections) == 1
            sections = [part for section, own in asked for part in self._by_theme(section, own, alone=alone)]
            chosen = choose(self._demands(sections), words)
        sizes = {
            section: max(count_words(_text(self._evidence(section), own)), _SHORTEST_SECTION)
            for section, own in zip(sections, chosen, strict=True)
            if own or NARROWED not in section.question
        }
        scale = words / sum(sizes.values())
        body = (replace(section, words=int(size * scale)) for section, size in sizes.items())
        return Outline(self._workspace.manifest.title, "", (first, *body))

    def write(self, assignment: Assignment) -> str:
        section = assignment.section
        with self._lock:
            text = self._body(assignment) if section.role == "body" else self._takeaways(assignment)
        unchanged = {claim.text for claim in split_claims(text)} == {c.text for c in split_claims(assignment.current)}
        nothing = report_labels(self._workspace, assignment.report, assignment.outline).nothing
        return assignment.current if text and unchanged else text or nothing

    def review(self, report: ReportFolder) -> None:
        """Quotations need no second reading."""

    def _questions(self) -> list[Section]:
        """The analyst's headings, or else a section for each question that the builder worked on."""
        workspace, folders = self._workspace, dict[str, str]()
        for todo in workspace.todos.all():
            folders.setdefault(todo.folder, todo.question.partition(NARROWED)[0])
        noted = {question: (folder,) for folder, question in folders.items()}
        titles = self._run.settings.headings or noted or split_request(workspace.topic)
        return [Section(title, title, evidence=noted.get(title, ())) for title in titles]

    def _by_theme(self, section: Section, chosen: Sequence[Excerpt], *, alone: bool) -> Iterator[Section]:
        """Beside other questions' sections, a theme's heading also says whom it is about."""
        found = self._evidence(section)
        if alone and chosen:  # the report's title asks the question already
            section = replace(section, title=label("findings", section.title))
        for theme in find_themes(found, chosen):
            title = ": ".join(filter(None, ["" if alone else found.whose, theme[:1].upper() + theme[1:]]))
            yield replace(section, title=title, question=f"{section.question}{NARROWED}{theme}") if theme else section

    def _body(self, assignment: Assignment) -> str:
        """Sections are written side by side, so the first to come shares the passages out among all that are due."""
        outline, section = assignment.outline, assignment.section
        if (outline, section) not in self._allotted:
            written = {other.id: text for other, text in assignment.written if other.role == "body"}
            sections = [s for s in outline.sections if s.role == "body"] if section in outline.sections else [section]
            taken = {id for other in sections for id in cited_ids(written.get(other.id, ""))}
            due, demands = [], []
            for other, demand in zip(sections, self._demands(sections), strict=True):
                if other == section or other.id not in written:
                    text = assignment.current if other == section else assignment.report.section(other.id).text
                    due.append((outline, other))
                    demands.append(
                        Demand(demand.found.only(lambda e: e.evidence.id not in taken), other.words, cited_ids(text))
                    )
            self._allotted.update(zip(due, choose(demands), strict=True))
        found, chosen = self._evidence(section), self._allotted.pop((outline, section))
        if found.answers and found.excerpts and not chosen:
            # To say that there is no answer would be worse than to repeat one that another section gives.
            chosen = [found.excerpts[found.ranked()[0]]]
        return _text(found, chosen)

    def _takeaways(self, assignment: Assignment) -> str:
        """The best of what the body cites for each question."""
        cited: dict[str, tuple[str, ...]] = {}
        for section, text in assignment.written:
            if section.role == "body" and (ids := cited_ids(text)):
                cited[_question(section)] = (*cited.get(_question(section), ()), *ids)
        founds = (self._among(question, ids, 0) for question, ids in (cited or {self._workspace.topic: ()}).items())
        return takeaways([found for found in founds if found.answers], assignment.section.words)

    def _demands(self, sections: Sequence[Section]) -> list[Demand]:
        """Sections that narrow the same question divide its evidence."""
        families: dict[tuple[str, tuple[str, ...]], list[Section]] = {}
        for section in sections:
            families.setdefault((_question(section), section.evidence), []).append(section)
        parts = {key: divide(self._evidence(own[0]), list(map(_theme, own))) for key, own in families.items()}
        return [Demand(parts[_question(s), s.evidence][_theme(s)], s.words) for s in sections]

    def _evidence(self, section: Section) -> Found:
        """What the section's notes cite, or what the archive holds when it has none."""
        ids = knowledge.cited_passages(self._workspace, knowledge.notes_for(self._workspace, section))
        return self._among(_question(section), tuple(ids), section.words)

    def _among(self, question: str, ids: tuple[str, ...], words: int) -> Found:
        if (question, ids) not in self._found:
            sources, gone = self._workspace.sources, self._workspace.sources.not_live()
            noted = [item for item in map(sources.evidence, ids) if item and item.source.id not in gone]
            depth = self._run.settings.words if noted else words
            self._found[question, ids] = find(self._run, question, depth, noted=noted)
        return self._found[question, ids]


def _text(found: Found, chosen: Sequence[Excerpt]) -> str:
    rows, rest = [row for row in found.series if row in chosen], [one for one in chosen if one not in found.series]
    quoted = digest(rest, newest_first=bool(OVER_TIME.search(found.question.meant)))
    return "\n\n".join(filter(None, [tabulated(rows, found.whose) if rows else "", quoted]))


def _question(section: Section) -> str:
    return (section.question or section.title).partition(NARROWED)[0]


def _theme(section: Section) -> str:
    return section.question.partition(NARROWED)[2]

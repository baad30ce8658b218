"""The writer that needs no language model: it quotes the most telling sentences and rows."""

import threading
from dataclasses import dataclass, replace

from fsr_core.citations.claims import split_claims
from fsr_core.citations.markers import cited_ids
from fsr_core.citations.verdicts import CheckedText
from fsr_core.report.composition import report_labels
from fsr_core.report.labels import Labels
from fsr_core.research.building import knowledge
from fsr_core.research.engines import Assignment
from fsr_core.research.extractive.excerpts import Excerpt
from fsr_core.research.extractive.quoting import digest
from fsr_core.research.extractive.relevance import Found, find
from fsr_core.research.extractive.request import NARROWED, read_question, split_request
from fsr_core.research.extractive.selection import Demand, choose
from fsr_core.research.extractive.takeaways import takeaways
from fsr_core.research.extractive.trends import latest_of, series_for
from fsr_core.research.runs.run import Run
from fsr_core.research.writing.length import count_words
from fsr_core.settings import EXTRACTIVE
from fsr_core.workspace.outline import Outline, Section
from fsr_core.workspace.reports import ReportFolder

_TAKEAWAY_WORDS = 160
_SHORTEST_SECTION = 25
_AT_A_TIME = 16


@dataclass(frozen=True)
class _Material:
    found: Found
    tables: tuple[str, ...]
    """The Markdown of each series, which opens the section."""

    @property
    def series(self) -> str:
        return "\n\n".join(self.tables)

    def text(self, chosen: list[Excerpt], labels: Labels) -> str:
        return f"{self.series}\n\n{digest(chosen, labels)}".strip()

    def demand(self, words: int, current: str = "") -> Demand:
        return Demand(self.found, words - count_words(self.series), cited_ids(current))


class ExtractiveWriter:
    def __init__(self, run: Run) -> None:
        self._run, self._workspace = run, run.workspace
        self._materials: dict[tuple[str, tuple[str, ...]], _Material] = {}
        self._waiting: dict[Outline, dict[Section, list[Excerpt]]] = {}
        self._given: dict[Outline, dict[str, set[str]]] = {}
        """By section id, the passages that it was last given."""
        self._lock = threading.Lock()

    def outline(self, report: ReportFolder, words: int) -> Outline:
        """Sections as long as their evidence warrants."""
        settings, request = self._run.settings, report.request()
        if settings.writer == EXTRACTIVE and (settings.instructions or settings.audience or request.instructions):
            self._workspace.notice("A digest only quotes, so it follows no instructions and suits no audience.")
        labels = report_labels(self._workspace, report)
        first = Section(labels.takeaways, words=min(_TAKEAWAY_WORDS, words // 4), role="takeaways")
        sections, words = self._questions(), words - first.words
        materials = list(map(self._material, sections))
        left = words - sum(count_words(material.series) for material in materials)
        chosen = choose([material.demand(words) for material in materials], labels, left)
        texts = (material.text(own, labels) for material, own in zip(materials, chosen, strict=True))
        sizes = [max(count_words(text), _SHORTEST_SECTION) for text in texts]
        if len(sections) == 1 and chosen[0] and not self._run.settings.headings:  # the title asks the question already
            sections = [replace(sections[0], title=labels.findings)]
        body = (replace(one, words=size * words // sum(sizes)) for one, size in zip(sections, sizes, strict=True))
        return Outline(self._workspace.manifest.title, "", (first, *body))

    def write(self, assignment: Assignment) -> CheckedText:
        labels = report_labels(self._workspace, assignment.report, assignment.outline)
        compose = self._body if assignment.section.role == "body" else self._takeaways
        with self._lock:
            text = compose(assignment, labels) or labels.nothing
        unchanged = {claim.text for claim in split_claims(text)} == {c.text for c in split_claims(assignment.current)}
        text = assignment.current if unchanged else text
        return CheckedText(text, tuple(self._run.gate.check(text)))

    def review_report(self, report: ReportFolder) -> None:
        """Quotations need no second reading."""

    def _questions(self) -> list[Section]:
        """The analyst's headings, or else a section for each question that the builder worked on."""
        workspace, folders = self._workspace, dict[str, str]()
        for todo in workspace.todos.all():
            folders.setdefault(todo.folder, todo.question.partition(NARROWED)[0])
        noted = {question: (folder,) for folder, question in folders.items()}
        titles = self._run.settings.headings or noted or split_request(workspace.topic)
        return [Section(title, title, evidence=noted.get(title, ())) for title in titles]

    def _body(self, assignment: Assignment, labels: Labels) -> str:
        section, waiting = assignment.section, self._waiting.setdefault(assignment.outline, {})
        if section not in waiting:
            waiting |= self._share_out(assignment, labels)
        material, own = self._material(section), waiting.pop(section)
        # To say that there is no answer would be worse than to repeat one that another section gives.
        return material.text(own, labels) or digest(material.found.best(), labels)

    def _share_out(self, assignment: Assignment, labels: Labels) -> dict[Section, list[Excerpt]]:
        """Sections are written side by side, so the first to come shares the passages out among those that are due."""
        outline, section = assignment.outline, assignment.section
        given = self._given.setdefault(outline, {})
        given |= {other.id: set(cited_ids(text)) for other, text in assignment.written if other.role == "body"}
        taken = {id for other, ids in given.items() if other != section.id for id in ids}
        others = [s for s in outline.sections if s.role == "body" and s.id not in given and s != section]
        texts = {other: assignment.report.section(other.id).text for other in others[: _AT_A_TIME - 1]}
        due = {s: texts.get(s, assignment.current) for s in outline.sections if s in texts or s == section}
        demands = (self._material(one).demand(one.words, text) for one, text in due.items())
        free = [replace(one, found=one.found.only(lambda e: e.evidence.id not in taken)) for one in demands]
        chosen = choose(free, labels)
        given |= {one.id: {excerpt.evidence.id for excerpt in own} for one, own in zip(due, chosen, strict=True)}
        return dict(zip(due, chosen, strict=True))

    def _takeaways(self, assignment: Assignment, labels: Labels) -> str:
        """The best of what the body quotes, under its series, or their latest lines if that is all that fits.

        A model's section quotes little or nothing, so there any sentence of the passages that it cites will do.
        """
        body = [(section, text) for section, text in assignment.written if section.role == "body" and cited_ids(text)]
        materials = [self._among(_question(section), tuple(cited_ids(text)), 0) for section, text in body]
        quoted = "\n".join(text for _, text in body).replace("\\", "")
        founds = [
            one.found.only(lambda e: bool(e.row) or e.text in quoted)
            if self._run.settings.writer == EXTRACTIVE or any(e.text in quoted for e in one.found.excerpts)
            else one.found
            for one in materials
        ]
        words, tables = assignment.section.words, list(dict.fromkeys(t for one in materials for t in one.tables))
        forms = ["\n\n".join(tables), *("\n\n".join(latest_of(table, n) for table in tables) for n in (2, 1))]
        series = next((form for form in forms if count_words(form) <= words * 0.6), "")
        series = series or forms[-1] * (count_words(forms[-1]) <= words)
        if series:
            founds = [found.only(lambda excerpt: not excerpt.row) for found in founds]
        left = words - count_words(series)
        sentences = takeaways(founds, labels, left, assignment.current)
        return f"{series}\n\n{sentences * (not series or count_words(sentences) <= left)}".strip()

    def _material(self, section: Section) -> _Material:
        """What the section's notes cite, or what the archive holds when it has none."""
        ids = knowledge.cited_passages(self._workspace, knowledge.notes_for(self._workspace, section))
        return self._among(_question(section), tuple(ids), section.words)

    def _among(self, question: str, ids: tuple[str, ...], words: int) -> _Material:
        if (question, ids) not in self._materials:
            self._run.checkpoint()
            workspace, gone = self._workspace, self._workspace.sources.not_live()
            noted = [item for item in map(workspace.sources.evidence, ids) if item and item.source.id not in gone]
            found = find(workspace, read_question(question, workspace.topic), words, noted=noted)
            series = series_for(workspace, found.question, found.coverage)
            shown = {(item.id, one.label) for one in series for item in one.passages}
            rest = found.only(lambda excerpt: (excerpt.evidence.id, excerpt.label) not in shown)
            self._materials[question, ids] = _Material(rest, tuple(one.markdown for one in series))
        return self._materials[question, ids]


def _question(section: Section) -> str:
    return section.question or section.title

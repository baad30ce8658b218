"""A report composed from its outline and sections. `report.md`, the dashboard and every export start from this."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import cached_property
from itertools import count

from fsr_core.citations.gate import Gate
from fsr_core.citations.markers import cited_ids, strip_citations
from fsr_core.citations.verdicts import Verdict
from fsr_core.errors import NoReportError
from fsr_core.report.closing import limits_text, workings_text
from fsr_core.report.labels import Labels, labels_for
from fsr_core.report.limits import Limit, find_limits
from fsr_core.report.marks import can_be_numbered, marked_if_outdated, numbered
from fsr_core.report.references import PageCitation, Reference, references_for
from fsr_core.tables.references import with_tables
from fsr_core.text.direction import is_right_to_left
from fsr_core.workspace.files import fingerprint
from fsr_core.workspace.outline import Outline, Section
from fsr_core.workspace.reports import ReportFolder
from fsr_core.workspace.sources import Evidence
from fsr_core.workspace.workspace import Workspace

NOTICE = "notice.md"
"""Its lines stand under the title of each of the workspace's reports."""


@dataclass(frozen=True)
class ComposedSection:
    section: Section
    text: str
    """Markdown with `[S12.4]` citations. Untrusted: render it with HTML and images off."""
    verdicts: tuple[Verdict, ...]
    """Their claims' offsets are into `text`."""


@dataclass(frozen=True)
class Report:
    title: str
    date: date
    labels: Labels
    notices: tuple[str, ...]
    """Plain text for under the title: that it is a digest, or was cut short."""
    parts: tuple[ComposedSection, ...]
    """The sections that are written, in the outline's order."""
    limits: tuple[Limit, ...]
    limits_text: str
    """The closing section, as Markdown like a part's. Empty when there is nothing to say."""
    references: tuple[Reference, ...]

    @cached_property
    def right_to_left(self) -> bool:
        return is_right_to_left(" ".join(strip_citations(part.text) for part in self.parts))

    @property
    def workings_text(self) -> str:
        """The closing note on computed figures, as Markdown like a part's. Empty when there are none."""
        parts = sorted(self.parts, key=lambda part: part.section.role == "takeaways")
        return workings_text([(part.section.title, part.verdicts) for part in parts], right_to_left=self.right_to_left)

    def resolve(self, passage_id: str) -> tuple[int, Evidence] | None:
        """A cited passage and its document's number in the references."""
        return self._cited.get(passage_id)

    def by_page(self, passage_ids: Iterable[str]) -> list[PageCitation]:
        """Each document once, in the order of the references, with the pages that these passages are on."""
        found: dict[int, list[Evidence]] = {}
        for number, item in filter(None, map(self.resolve, passage_ids)):
            found.setdefault(number, []).append(item)
        return [
            PageCitation(number, self.references[number - 1].pages(cited, self.labels), cited[0])
            for number, cited in sorted(found.items())
        ]

    @cached_property
    def _cited(self) -> dict[str, tuple[int, Evidence]]:
        return {item.id: (one.number, item) for one in self.references for item in one.evidence}


def report_labels(workspace: Workspace, folder: ReportFolder, outline: Outline | None = None) -> Labels:
    language = folder.request().language or workspace.settings.language
    return labels_for(language, f"{workspace.topic} {outline.argument if outline else ''}")


def compose(workspace: Workspace, name: str = "") -> Report:
    """Raises NoReportError until at least one section is written."""
    folder, gate = workspace.report(name), Gate(workspace)
    outline = folder.outline()
    paths = {section: folder.section_path(section.id) for section in (outline.sections if outline else ())}
    parts = tuple(
        ComposedSection(section, text, tuple(gate.check_file(path)))
        for section, path in paths.items()
        if (text := gate.published(path)).strip()
    )
    if outline is None or not parts:
        raise NoReportError(
            f"No report has been written in {workspace.root.name} yet. Resume the research to write it."
        )
    labels = report_labels(workspace, folder, outline)
    parts = tuple(ComposedSection(p.section, *with_tables(workspace, p.text, p.verdicts, labels.unlike)) for p in parts)
    parts = tuple(ComposedSection(p.section, *marked_if_outdated(p.text, p.verdicts, labels.outdated)) for p in parts)
    parts = _with_table_numbers(parts, labels)
    limits = find_limits(workspace, {p.section.title: p.verdicts for p in parts if p.section.role == "body"})
    # An open question is in a model's words, which may hold a figure that nobody has checked.
    sound = [limit for limit in limits if limit.kind != "open" or not gate.objection(limit.subject)]
    sentences = {fingerprint(verdict.claim.text) for part in parts for verdict in part.verdicts}
    told = {subject for subject, sentence in folder.progress().stated if sentence in sentences}
    untold = [limit for limit in sound if limit.kind != "not_found" or limit.subject not in told]
    withheld = any(item.path in paths.values() for item in gate.withheld())
    closing = limits_text(untold, [verdict for part in parts for verdict in part.verdicts], labels, withheld=withheld)
    cited = cited_ids("\n".join([*(part.text for part in parts), closing]))
    written = max(workspace.files.path(paths[part.section]).stat().st_mtime for part in parts)
    return Report(
        title=outline.title or workspace.manifest.title,
        date=datetime.fromtimestamp(written, UTC).date(),
        labels=labels,
        notices=(*filter(None, workspace.files.read(NOTICE).text.splitlines()), *_notices(folder, parts, labels)),
        parts=parts,
        limits=tuple(limits),
        limits_text=closing,
        references=references_for([*filter(None, map(workspace.sources.evidence, cited))]),
    )


def _with_table_numbers(parts: tuple[ComposedSection, ...], labels: Labels) -> tuple[ComposedSection, ...]:
    if not all(can_be_numbered(part.text, part.verdicts) for part in parts):
        return parts
    numbers = map(labels.table.format, count(1))
    return tuple(ComposedSection(part.section, *numbered(part.text, part.verdicts, numbers)) for part in parts)


def _notices(folder: ReportFolder, parts: tuple[ComposedSection, ...], labels: Labels) -> tuple[str, ...]:
    paths = folder.digest_paths()
    digests = [part.section.title for part in parts if folder.section_path(part.section.id) in paths]
    notices = [labels.cut_short] if folder.progress().cut_short else []
    if digests:
        notices.append(labels.digest if len(digests) == len(parts) else labels.part_digest.format("; ".join(digests)))
    return tuple(notices)

"""A report composed from its outline and sections. `report.md`, the dashboard and every export start from this."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime
from itertools import count

from fsr_core.citations.gate import Gate
from fsr_core.citations.markers import cited_ids, source_of, strip_citations
from fsr_core.citations.verdicts import Verdict
from fsr_core.errors import NoReportError
from fsr_core.report.labels import Labels, labels_for
from fsr_core.report.limits import Limit, find_limits, summarise
from fsr_core.report.numbering import can_be_numbered, numbered
from fsr_core.workspace.files import fingerprint
from fsr_core.workspace.outline import Outline, Section
from fsr_core.workspace.reports import ReportFolder
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.sources import Evidence
from fsr_core.workspace.workspace import Workspace


@dataclass(frozen=True)
class ComposedSection:
    section: Section
    text: str
    """Markdown with `[S12.4]` citations. Untrusted: render it with HTML and images off."""
    verdicts: tuple[Verdict, ...]
    """Their claims' offsets are into `text`."""


@dataclass(frozen=True)
class Reference:
    number: int
    source: Source
    evidence: tuple[Evidence, ...]
    """The cited passages, in the source's order."""

    @property
    def places(self) -> str:
        """Such as `page 4, 19`."""
        places = list(dict.fromkeys(item.passage.where for item in self.evidence if item.passage.where))
        units = {place.split()[0] for place in places}
        if units in ({"page"}, {"slide"}):
            return f"{units.pop()}{'s' * (len(places) > 1)} {', '.join(place.split()[-1] for place in places)}"
        return "; ".join(places)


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

    def resolve(self, passage_id: str) -> tuple[int, Evidence] | None:
        """A cited passage and its source's number in the references."""
        source_id = source_of(passage_id)
        cited = (reference for reference in self.references if reference.source.id == source_id)
        return next(((one.number, item) for one in cited for item in one.evidence if item.id == passage_id), None)


def escape(text: str) -> str:
    """Plain text as Markdown that shows just that text."""
    return re.sub(r"[\\`*\[\]<]|(?<!\w)_|_(?!\w)|&(?=#?\w+;)|~(?=~)", r"\\\g<0>", text)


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
    parts = _with_table_numbers(parts, labels)
    limits = find_limits(workspace, {p.section.title: p.verdicts for p in parts if p.section.role == "body"})
    # An open question is in a model's words, which may hold a figure that nobody has checked.
    sound = [limit for limit in limits if limit.kind != "open" or not gate.objection(limit.subject)]
    sentences = {fingerprint(verdict.claim.text) for part in parts for verdict in part.verdicts}
    told = {subject for subject, sentence in folder.progress().stated if sentence in sentences}
    untold = [limit for limit in sound if limit.kind != "not_found" or limit.subject not in told]
    lines = [escape(line) + (f" [{', '.join(ids)}]" if ids else "") for line, ids in summarise(untold, labels)]
    if withheld := sum(item.path in paths.values() for item in gate.withheld()):
        lines.append(labels.withheld.format(withheld))
    if failing := [strip_citations(v.claim.text) for part in parts for v in part.verdicts if v.state == "failed"]:
        lines.append(labels.failing.format(escape("; ".join(f"“{text[:80]}”" for text in failing))))
    limits_text = "".join(f"- {' '.join(line.split())}\n" for line in lines)
    written = max(workspace.files.path(paths[part.section]).stat().st_mtime for part in parts)
    return Report(
        title=outline.title or workspace.manifest.title,
        date=datetime.fromtimestamp(written, UTC).date(),
        labels=labels,
        notices=_notices(folder, parts, labels),
        parts=parts,
        limits=tuple(limits),
        limits_text=limits_text,
        references=_references(workspace, "\n".join([*(part.text for part in parts), limits_text])),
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


def _references(workspace: Workspace, text: str) -> tuple[Reference, ...]:
    by_source: dict[str, list[Evidence]] = {}
    for evidence in filter(None, map(workspace.sources.evidence, cited_ids(text))):
        by_source.setdefault(evidence.source.id, []).append(evidence)
    return tuple(
        Reference(number, cited[0].source, tuple(sorted(cited, key=lambda item: item.number)))
        for number, cited in enumerate(by_source.values(), 1)
    )

"""Which sections of a report are out of date, and which have a redraft waiting. Derived from the files each time."""

from dataclasses import dataclass

from fsr_core.citations.claims import split_claims
from fsr_core.citations.gate import Gate
from fsr_core.citations.markers import cited_ids, source_of
from fsr_core.citations.removal import remove_claims
from fsr_core.research.building.knowledge import ANSWERS
from fsr_core.research.updates.out_of_date.differences import Comparer, Differences
from fsr_core.research.updates.out_of_date.placement import Placement, place_notes
from fsr_core.tables.references import referred
from fsr_core.workspace.files import ABSENT, version_of
from fsr_core.workspace.notes import folder_of, named_notes
from fsr_core.workspace.outline import ROLES, Outline, Section
from fsr_core.workspace.report_records import Basis, Proposal
from fsr_core.workspace.reports import ReportFolder
from fsr_core.workspace.workspace import Workspace


@dataclass(frozen=True)
class DueSection:
    section: Section
    differences: Differences


class Standing:
    """One look at one report. Conclusions and takeaways are held against the body as its redrafts would leave it."""

    def __init__(self, workspace: Workspace, report: ReportFolder) -> None:
        self.workspace, self.report, self.comparer = workspace, report, Comparer(workspace, report)
        self._notes = {note: workspace.files.read(note).text for note in workspace.notes()}
        own = report.outline()
        placement = place_notes(workspace, report, own, list(self._notes)) if own else _NOWHERE
        self.outline, self.proposed = placement.outline, placement.proposed
        self._entries = {section.id: section for section in (own.sections if own else ())}
        self._struck = tuple(sorted(workspace.sources.struck()))
        self._last_source = workspace.sources.last_number()
        self.records = report.records()
        self.texts: dict[str, str] = {}
        """Each section's text, or that of its redraft."""
        self.due: list[DueSection] = []
        self.pending: list[Proposal] = []
        """Both in the order of writing."""
        latest = {one.section: one for one in workspace.journal(Proposal).read() if one.report == report.name}
        for section in sorted(self.outline.sections, key=lambda section: ROLES.index(section.role)):
            self._look_at(section, latest.get(section.id))

    def inputs(self, section: Section, text: str) -> dict[str, str]:
        """The notes and other sections that it is written from, and the tables that it and they show, by path."""
        notes = named_notes(section, self._notes)
        if section.role == "body" and not self._entries.get(section.id, section).evidence:
            notes = [note for note in self._notes if folder_of(note) != ANSWERS]
        inputs = {note: self._notes[note] for note in notes}
        earlier = ROLES[: ROLES.index(section.role)]
        others = (other.id for other in (self.outline.sections if earlier else ()) if other.role in earlier)
        sections = {self.report.section_path(id): self.texts[id] for id in others if self.texts[id]}
        tables = referred(self.workspace, "\n\n".join([text, *sections.values()]))
        return inputs | sections | {f"tables/{reference}": shown for reference, shown in tables.items()}

    def basis(self, section: Section, text: str) -> Basis:
        """What the section would be written from now, in place of `text`."""
        record = self.records.get(section.id)
        without = {*map(source_of, cited_ids(text)), *(record.basis.written_without if record else ())}
        return Basis(
            section=section.id,
            brief=self._entries.get(section.id, section).brief,
            instructions=len(self.report.instructions(section.id)),
            inputs={path: version_of(own) for path, own in self.inputs(section, text).items()},
            struck=self._struck,
            written_without=tuple(id for id in self._struck if id in without),
            last_source=self._last_source,
        )

    def differences(self, section: Section, then: Basis, text: str) -> Differences:
        now, inputs = self.basis(section, text), self.inputs(section, text)
        return self.comparer.compare(then, now, inputs, text, sums_up=section.role != "body")

    def _look_at(self, section: Section, proposal: Proposal | None) -> None:
        file, record = self.report.section(section.id), self.records.get(section.id)
        self.texts[section.id] = file.text
        if proposal and proposal.state == "pending" and proposal.basis and not (record and record.at > proposal.at):
            is_same_kind = bool(proposal.new_section) == (section.id in self.proposed)
            if is_same_kind and not self.differences(section, proposal.basis, proposal.draft):
                self.pending.append(proposal)
                self.texts[section.id] = outcome(self.workspace, proposal)
                return
        if file.version == ABSENT or (record and record.stop_gap):
            differences = Differences(anew=True)
        else:
            unknown = Basis(section=section.id, brief=self._entries.get(section.id, section).brief)
            differences = self.differences(section, record.basis if record else unknown, file.text)
        if differences:
            self.due.append(DueSection(section, differences))


_NOWHERE = Placement(Outline("", "", ()), frozenset())


def outcome(workspace: Workspace, proposal: Proposal) -> str:
    """The section as it will be if the proposal is accepted, with the analyst's own edits as they are by then."""
    path = workspace.report(proposal.report).section_path(proposal.section)
    return Gate(workspace).preview(path, without_withdrawn(workspace, proposal, proposal.draft))


def without_withdrawn(workspace: Workspace, proposal: Proposal, text: str) -> str:
    """A text of the proposal's, less the sentences of the analyst's own that the analyst has taken out since."""
    current = workspace.report(proposal.report).section(proposal.section).text
    withdrawn = {sentence for sentence in proposal.by_hand if sentence not in current}
    return remove_claims(text, [c for c in split_claims(text) if c.text in withdrawn]) if withdrawn else text

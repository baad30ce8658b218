"""The writer's work on one report: the books that code keeps around each session."""

from collections.abc import Callable
from typing import TypeVar, get_args

from fsr_core.citations.markers import cited_ids
from fsr_core.errors import CapReachedError, ConflictError, FsrError
from fsr_core.report.assembly import assemble
from fsr_core.research.agents.writer import AgentWriter
from fsr_core.research.building import knowledge
from fsr_core.research.engines import Assignment, Writer
from fsr_core.research.extractive.writer import ExtractiveWriter
from fsr_core.research.runs.run import Run
from fsr_core.research.writing import length
from fsr_core.research.writing.new_evidence import take_in
from fsr_core.settings import EXTRACTIVE
from fsr_core.workspace.files import ABSENT
from fsr_core.workspace.outline import Outline, Section, SectionRole
from fsr_core.workspace.reports import DueSection, ReportFolder

Value = TypeVar("Value")
CUT_SHORT = "Write this section in full: a cap cut the last run short."


class ReportDrafter:
    def __init__(self, run: Run, report: ReportFolder, cap: CapReachedError | None = None) -> None:
        self._run, self._workspace, self._report = run, run.workspace, report
        self._digest = ExtractiveWriter(run)
        self._writer: Writer = self._digest if run.settings.writer == EXTRACTIVE else AgentWriter(run)
        self._out_of_money = False
        self.cap = cap
        """The cap that cut this run short, if one did."""

    def outline(self) -> bool:
        """Make the outline, unless there is one. A digest's gives way to a model's if nothing was edited."""
        report, workspace = self._report, self._workspace
        earlier, file = report.outline(), workspace.files.read(report.outline_path)
        sections = [report.section_path(section.id) for section in earlier.sections] if earlier else []
        again = report.progress().outline_again and not any(
            map(workspace.edited_by_hand, [report.outline_path, *sections])
        )
        if earlier and not again:
            # Ids that a hand-written outline lacks are stored, so that its sections survive a later renaming.
            if any(section.id not in file.text.lower().split() for section in earlier.sections):
                report.save_outline(earlier, replaces=file.version)
            return False
        self._run.stage("outline", "Outlining the report")
        words = length.body_budget(report.request().words or self._run.settings.words)
        outline, _ = self._by_either(lambda writer: writer.outline(report, words))
        if earlier and self._out_of_money:
            return False
        for path in sections:
            workspace.files.remove(path)
        report.set_progress(known_passages=knowledge.cited_passages(workspace), reviewed=False, outline_again=False)
        workspace.save_as_engine(report.outline_path, str(length.fitted(outline, words)), replaces=file.version)
        workspace.log(f"Outlined {len(outline.sections)} sections.")
        return True

    def take_in_new_evidence(self) -> bool:
        return take_in(self._run, self._report)

    def write_due_sections(self) -> None:
        """Body sections side by side, then conclusions, then Key Takeaways. Each sees what came before.

        The outline is read again after each batch, since the analyst may have changed it meanwhile.
        """
        tried: set[DueSection] = set()
        while due := [one for one in self._report.due() if one not in tried and not self._waits_for_money(one)]:
            first = min((one.section.role for one in due), key=get_args(SectionRole).index)
            batch = [one for one in due if one.section.role == first]
            tried.update(batch)
            self._run.stage("write", f"Writing {len(batch)} section{'s' * (len(batch) > 1)}")
            self._run.in_parallel(self._write, batch)

    def review(self) -> bool:
        """Review a report that has not been reviewed. Later changes leave its other sections as they are."""
        if self._report.progress().reviewed or self.cap:
            return False
        self._run.stage("check", "Reviewing the whole report")
        try:
            self._writer.review(self._report)
        except CapReachedError as cap:
            self.cap, self._out_of_money = cap, True
            return False
        self._report.set_progress(reviewed=True)
        return True

    def finish(self) -> CapReachedError | None:
        outline = self._outline()
        if not any(cited_ids(self._run.gate.published(self._report.section_path(s.id))) for s in outline.sections):
            raise self.cap or FsrError(knowledge.why_no_evidence(self._workspace))
        self._report.set_progress(cut_short=self.cap is not None)
        assemble(self._workspace, self._report.name)
        return self.cap

    def draft(self, section: Section, instruction: str, session: str) -> tuple[str, bool]:
        """A text for a section, not yet saved, and whether it is a digest."""
        outline, due = self._outline(), {one.section.id for one in self._report.due()}
        texts = {s: self._run.gate.published(self._report.section_path(s.id)) for s in outline.sections}
        written = tuple((s, text) for s, text in texts.items() if text.strip() and s.id not in {*due, section.id})
        assignment = Assignment(self._report, outline, section, session, instruction, texts.get(section, ""), written)
        return self.carry_out(assignment)

    def carry_out(self, assignment: Assignment) -> tuple[str, bool]:
        text, digest = self._by_either(lambda writer: writer.write(assignment))
        return length.trimmed(text, assignment.section.words), digest

    def is_worse(self, section: Section, text: str, digest: bool) -> bool:
        """Whether a redraft would replace a cited text with nothing, or written analysis with a digest."""
        path = self._report.section_path(section.id)
        falls_back = digest and self._writer is not self._digest and path not in self._report.digest_paths()
        return bool(cited_ids(self._run.gate.published(path))) and (falls_back or not cited_ids(text))

    def _write(self, due: DueSection) -> None:
        section, path = due.section, self._report.section_path(due.section.id)
        version = self._report.section(section.id).version
        with self._run.session(f"{self._report.name}-section-{section.id}".lstrip("-"), section.title) as session:
            text, digest = self.draft(section, due.instruction, session)
            stands_in = digest and self._out_of_money
            if stands_in and version != ABSENT:
                return
            if due.instruction and self.is_worse(section, text, digest):
                self._workspace.notice(f"The writer could not redo “{section.title}”, so it stays as it was.")
                return
            try:
                withheld = self._run.gate.admit(path, text, replaces=version)
                self._workspace.log(
                    f"Wrote “{section.title}”" + (f", withholding {len(withheld)}." if withheld else ".")
                )
            except ConflictError:
                self._workspace.notice(f"You edited “{section.title}” meanwhile. The writer's text is in its versions.")
            self._report.mark_written(section, digest=digest)
            if stands_in:
                self._report.reopen(section.id, CUT_SHORT)

    def _waits_for_money(self, due: DueSection) -> bool:
        return self._out_of_money and self._report.section(due.section.id).version != ABSENT

    def _by_either(self, work: Callable[[Writer], Value | None]) -> tuple[Value, bool]:
        """The extractive writer stands in for a model that cannot do the work, or that the cap no longer pays for."""
        if self._writer is not self._digest:
            try:
                if (value := work(self._writer)) is not None:
                    return value, False
            except CapReachedError as cap:
                self.cap, self._out_of_money = cap, True
        if (value := work(self._digest)) is None:
            raise FsrError(knowledge.why_no_evidence(self._workspace))
        return value, True

    def _outline(self) -> Outline:
        outline = self._report.outline()
        if outline is None:
            raise FsrError(f"{self._report.outline_path} was emptied during the run. Resume to have a new one made.")
        return outline

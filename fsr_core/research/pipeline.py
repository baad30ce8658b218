"""The method, from topic to report. Each step looks at the files first, so resuming is running it again."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from fsr_core.errors import CapReachedError, ConflictError, FsrError, PausedError
from fsr_core.report.assembly import assemble_or_remove
from fsr_core.research import collecting
from fsr_core.research.agents.identifying import identifying
from fsr_core.research.agents.researchers.builder import AgentBuilder
from fsr_core.research.building import rounds
from fsr_core.research.building.questions import is_round_open, waiting_questions
from fsr_core.research.engines import Builder, Writer
from fsr_core.research.extractive.builder import ExtractiveBuilder
from fsr_core.research.extractive.writer import ExtractiveWriter
from fsr_core.research.runs.run import Run, execute
from fsr_core.research.runs.status import is_refreshing
from fsr_core.research.tables.planned import fill_planned_tables
from fsr_core.research.updates.out_of_date.outstanding import READY, outstanding
from fsr_core.research.updates.out_of_date.standing import DueSection, Standing
from fsr_core.research.updates.redrafts import redline
from fsr_core.research.updates.redrafts.redrafting import Redraft
from fsr_core.research.updates.sources import intake
from fsr_core.research.writing import drafting
from fsr_core.settings import EXTRACTIVE, Credentials
from fsr_core.workspace.files import ABSENT
from fsr_core.workspace.records import RunMark
from fsr_core.workspace.report_records import Proposal
from fsr_core.workspace.reports import ReportFolder
from fsr_core.workspace.workspace import Workspace


def research(workspace: Workspace, credentials: Credentials | None = None, *, accept: bool = True) -> RunMark:
    """Take a research as far as its settings allow, and say how it ended. Raises FsrError when it fails.

    Without `accept`, changes to a finished report wait as a redline.
    """
    return execute(workspace, credentials or Credentials.from_environment(), partial(carry_on, accept=accept))


def write_further_reports(workspace: Workspace, credentials: Credentials | None = None) -> RunMark:
    """Write the further reports that are not finished, and leave the others alone."""

    def job(run: Run) -> str:
        intake.read_what_was_given(run)
        build_and_write(run, [one for one in workspace.reports()[1:] if not one.progress().delivered], accept=False)
        return READY

    return execute(workspace, credentials or Credentials.from_environment(), job)


def carry_on(run: Run, *, accept: bool) -> str:
    workspace = run.workspace
    if is_refreshing(workspace):
        return bring_up_to_date(run)
    before = workspace.sources.last_number()
    intake.read_what_was_given(run)
    if workspace.manifest.kind == "collection":
        workspace.index.sync()
        return collecting.summary(workspace, before)
    with identifying(run):
        build_and_write(run, workspace.reports(), accept=accept)
    return outstanding(workspace).line()


def bring_up_to_date(run: Run) -> str:
    """A refresh: the same steps on sources that were read again, but all that they change waits as a redline."""
    unchecked = intake.read_again(run)
    if run.workspace.manifest.kind != "collection":
        build(run, builder_for(run))
        for report in run.workspace.reports():
            write_sections(run, report, drafting.writer_for(run), accept=False)
    return intake.end_refresh(run.workspace, unchecked)


def build_and_write(run: Run, reports: list[ReportFolder], *, accept: bool) -> None:
    try:
        while True:
            build(run, builder_for(run))
            for report in reports:
                write(run, report, accept=accept)
            if not waiting_questions(run.workspace):  # the analyst may have asked more meanwhile
                return
    except CapReachedError:
        for report in (report for report in reports if not report.progress().delivered):
            write_stop_gap(run, report)
        raise


def builder_for(run: Run) -> Builder:
    return ExtractiveBuilder(run) if run.settings.builder == EXTRACTIVE else AgentBuilder(run)


def build(run: Run, builder: Builder) -> None:
    """Plan, then gather and review in rounds. What the analyst adds gets an extra round, whatever the budget."""
    workspace = run.workspace
    if rounds.plan(run, builder) and "plan" in run.settings.pauses:
        raise PausedError("The plan is ready. Change its questions if you like, then resume.")
    while (goes_on := builder_goes_on(workspace)) or waiting_questions(workspace) or is_round_open(workspace):
        rounds.do_round(run, builder, extra=not goes_on)
    if workspace.report().progress().delivered:
        fill_planned_tables(run)


def builder_goes_on(workspace: Workspace) -> bool:
    """It stops when its review passes, a round adds almost nothing, or the round budget is spent."""
    done, budget = [one for one in workspace.rounds.read() if not one.extra], workspace.settings.rounds
    if not done or len(done) >= budget:
        return not done
    has_questions = bool(done[-1].left_open and workspace.todos.open()) or is_round_open(workspace)
    return budget > done[-1].budget or (done[-1].verdict == "continue" and has_questions)


def write(run: Run, report: ReportFolder, *, accept: bool = True) -> None:
    """Outline a report, write it and review it once as a whole. After that, redraft what goes out of date."""
    writer, rounds_done = drafting.writer_for(run), len(run.workspace.rounds.read())
    drafting.outline(run, report, writer)
    if not report.progress().delivered:
        if "outline" in run.settings.pauses and not report.name and report.awaits_a_look(rounds_done):
            report.set_progress(shown_after=rounds_done)
            raise PausedError("The outline is ready. Change it if you like, then start the writer.")
        write_sections(run, report, writer, accept=True)
        if not report.progress().reviewed:
            run.stage("check", "Reviewing the whole report")
            writer.review_report(report)
            report.set_progress(reviewed=True)
            write_sections(run, report, writer, accept=True, wanted=lambda due: bool(due.differences.instructions))
            drafting.take_review_as_read(run, report)
        drafting.deliver(run, report)
        if not Standing(run.workspace, report).due:
            return
    write_sections(run, report, writer, accept=accept)
    assemble_or_remove(run.workspace, report.name)


def write_stop_gap(run: Run, report: ReportFolder) -> None:
    """At the cap, the model writes with what was kept back for it, and the extractive writer does the rest."""

    def unwritten(due: DueSection) -> bool:
        return report.section(due.section.id).version == ABSENT

    with_model = [drafting.writer_for(run)] if is_round_open(run.workspace) and run.workspace.notes() else []
    for writer in [*with_model, ExtractiveWriter(run)] if run.workspace.sources.live() else ():
        with suppress(CapReachedError, FsrError):
            drafting.outline(run, report, writer, stop_gap=True)
            write_sections(run, report, writer, accept=True, wanted=unwritten)
            drafting.deliver(run, report, cut_short=True)


def write_sections(
    run: Run, report: ReportFolder, writer: Writer, *, accept: bool, wanted: Callable[[DueSection], bool] = bool
) -> None:
    for standing, batch in drafting.batches(run, report, wanted):
        run.in_parallel(partial(write_section, run, writer, standing, accept=accept), batch)


def write_section(run: Run, writer: Writer, standing: Standing, due: DueSection, *, accept: bool) -> None:
    """A first text goes through the gate to disk. Any later one is a redraft, which passes the gate when accepted."""
    workspace, report, title = run.workspace, standing.report, due.section.title
    is_first = report.section(due.section.id).version == ABSENT and not report.progress().delivered
    with run.session(f"{report.name}-section-{due.section.id}".lstrip("-"), title) as session:
        redraft = Redraft(run, writer, standing, due, session)
        draft = redraft.proposal()
    if draft is None or draft.basis is None:
        workspace.notice(f"The writer could not redo “{title}”, so it stays as it was.")
    elif accept and is_first:
        stands_in = isinstance(writer, ExtractiveWriter) and run.settings.writer != EXTRACTIVE
        report.mark(draft.basis, digest=draft.digest, stop_gap=stands_in)
        try:
            path = report.section_path(draft.section)
            withheld = run.gate.admit(path, draft.draft, replaces=ABSENT, checked=redraft.checked)
            workspace.log(f"Wrote “{title}”" + (f", withholding {len(withheld)}." if withheld else "."))
        except ConflictError:
            workspace.notice(f"You wrote “{title}” meanwhile. The writer's text is in its versions.")
    elif redline.changes_nothing(workspace, draft):
        # What a strike has hidden now leaves the file too, which shows nowhere.
        (redline.publish if due.differences.struck else redline.leave_as_it_is)(workspace, draft)
    elif accept and not redline.waits_for(standing, draft):
        redline.publish(workspace, draft)
    else:
        workspace.journal(Proposal).add(draft)

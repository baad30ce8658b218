"""The method, from topic to report. Each step looks at the files first, so resuming is running it again."""

from fsr_core.errors import CapReachedError, FsrError, PausedError
from fsr_core.research.agents.builder import AgentBuilder
from fsr_core.research.building import knowledge, late_sources, rounds
from fsr_core.research.building.questions import is_round_open, waiting_questions
from fsr_core.research.engines import Builder
from fsr_core.research.extractive.builder import ExtractiveBuilder
from fsr_core.research.runs.run import Run, execute
from fsr_core.research.updates import refresh
from fsr_core.research.writing import drafting, stop_gap
from fsr_core.research.writing.new_evidence import take_in
from fsr_core.settings import EXTRACTIVE, Credentials
from fsr_core.workspace.catalog import entry_of
from fsr_core.workspace.records import RunMark
from fsr_core.workspace.workspace import Workspace


def research(workspace: Workspace, credentials: Credentials | None = None) -> RunMark:
    """Take a research as far as its settings allow, and say how it ended. Raises FsrError when it fails."""
    return execute(workspace, credentials or Credentials.from_environment(), carry_on)


def carry_on(run: Run) -> str:
    if run.workspace.manifest.kind == "collection":
        return collect(run)
    if refresh.is_unfinished(run.workspace):
        return refresh.bring_up_to_date(run)
    read_what_was_given(run)
    try:
        while True:
            build(run, builder_for(run))
            write(run)
            if not waiting_questions(run.workspace):  # the analyst may have asked more meanwhile
                return "The report is ready."
    except CapReachedError:
        stop_gap.write(run, with_model=is_round_open(run.workspace))
        raise


def collect(run: Run) -> str:
    """A collection only reads what it is given."""
    before = len(run.workspace.sources.all())
    read_what_was_given(run)
    sources = run.workspace.sources
    run.workspace.index.sync()
    return f"Sources: {len(sources.live())}. New: {len(sources.all()) - before}."


def builder_for(run: Run) -> Builder:
    return ExtractiveBuilder(run) if run.settings.builder == EXTRACTIVE else AgentBuilder(run)


def read_what_was_given(run: Run) -> None:
    attached, urls = entry_of(run.workspace).document_paths, run.settings.seed_urls
    documents = [path for path in attached if path.exists()]
    for path in set(attached) - set(documents):
        run.workspace.notice(f"{path.name} is not on this machine, so nothing new is read from it.")
    if documents or urls:
        run.stage("read", "Reading your documents")
        with run.session("documents", "Reading your documents") as session:
            run.library.attach(documents, lambda text: run.doing(session, text))
            run.library.read_all(urls)
        late_sources.file_new_sources(run, knowledge.given_sources(run.workspace))
    if not run.settings.web and not run.workspace.sources.live():
        raise FsrError(knowledge.why_no_evidence(run.workspace))


def build(run: Run, builder: Builder) -> None:
    """Plan, then gather and review in rounds."""
    workspace = run.workspace
    if rounds.plan(run, builder) and "plan" in run.settings.pauses:
        raise PausedError("The plan is ready. Change its questions if you like, then resume.")
    while (own := builder_goes_on(workspace)) or waiting_questions(workspace) or is_round_open(workspace):
        rounds.do_round(run, builder, extra=not own)


def builder_goes_on(workspace: Workspace) -> bool:
    """It stops when its review passes, a round adds almost nothing, or the round budget is spent."""
    done, budget = [one for one in workspace.rounds.read() if not one.extra], workspace.settings.rounds
    if not done or len(done) >= budget:
        return not done
    has_questions = bool(workspace.todos.open()) or is_round_open(workspace)
    return budget > done[-1].budget or (done[-1].verdict == "continue" and has_questions)


def write(run: Run) -> None:
    """Outline each report, write the sections that are due, and review a new report once as a whole."""
    for report in run.workspace.reports():
        writer = drafting.writer_for(run)
        # An outline that the builder was sent back for is shown again, as long as nothing has been written.
        to_look_at = drafting.outline(run, report, writer) or (
            take_in(run, report) and not run.workspace.files.read(report.path).text
        )
        if to_look_at and "outline" in run.settings.pauses and not report.name:
            raise PausedError("The outline is ready. Change it if you like, then start the writer.")
        drafting.write_due_sections(run, report, writer)
        if not report.progress().reviewed:
            run.stage("check", "Reviewing the whole report")
            writer.review(report)
            report.set_progress(reviewed=True)
            drafting.write_due_sections(run, report, writer)
        drafting.finish(run, report)

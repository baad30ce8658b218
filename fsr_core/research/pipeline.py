"""The method, from topic to report. Each step looks at the files first, so resuming is running it again."""

from fsr_core.errors import CapReachedError, FsrError, PausedError
from fsr_core.research.agents.builder import AgentBuilder
from fsr_core.research.building import knowledge, late_sources, rounds
from fsr_core.research.engines import Builder
from fsr_core.research.extractive.builder import ExtractiveBuilder
from fsr_core.research.runs.run import Run, execute
from fsr_core.research.updates import refresh
from fsr_core.research.writing import drafting
from fsr_core.settings import EXTRACTIVE, Credentials
from fsr_core.workspace.catalog import entry_of
from fsr_core.workspace.records import RunMark
from fsr_core.workspace.workspace import Workspace

KEPT_FOR_THE_REPORT = 0.4
"""The share of the cap that the builder may not spend."""


def research(workspace: Workspace, credentials: Credentials | None = None) -> RunMark:
    """Take a research as far as its settings allow, and say how it ended. Raises FsrError when it fails."""
    return execute(workspace, credentials or Credentials.from_environment(), carry_on)


def carry_on(run: Run) -> str:
    if run.workspace.manifest.kind == "collection":
        return collect(run)
    if refresh.is_unfinished(run.workspace):
        return refresh.bring_up_to_date(run)
    cap = None
    read_what_was_given(run)
    try:
        build(run, builder_for(run))
    except CapReachedError as reached:
        if not run.workspace.sources.live():
            raise
        cap = reached
    write(run, cap)
    return "The report is ready."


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
    """Plan, then gather and review in rounds until the review passes, a round adds nothing or the budget is spent."""
    run.budget.held_back = 0 if run.settings.writer == EXTRACTIVE else KEPT_FOR_THE_REPORT
    try:
        if rounds.plan(run, builder) and "plan" in run.settings.pauses:
            raise PausedError("The plan is ready. Change its questions if you like, then resume.")
        while rounds.start_round(run, builder):
            rounds.gather(run, builder)
            rounds.review(run, builder)
    finally:
        run.budget.held_back, run.round = 0, 0


def write(run: Run, cap: CapReachedError | None = None) -> None:
    """Outline each report, write the sections that are due, and review a new report once as a whole."""
    for report in run.workspace.reports():
        drafter = drafting.ReportDrafter(run, report, cap)
        # An outline that the builder was sent back for is shown again, as long as nothing has been written.
        to_look_at = drafter.outline() or (
            drafter.take_in_new_evidence() and not run.workspace.files.read(report.path).text
        )
        if to_look_at and "outline" in run.settings.pauses and not report.name and not drafter.cap:
            raise PausedError("The outline is ready. Change it if you like, then start the writer.")
        drafter.write_due_sections()
        if drafter.review():
            drafter.write_due_sections()
        cap = drafter.finish()
    if cap:
        raise cap

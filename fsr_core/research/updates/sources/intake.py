"""What a run reads before it researches: the analyst's documents and pages, and in a refresh all cited pages again."""

from dataclasses import replace

from fsr_core.errors import FsrError, UnreadableError
from fsr_core.research.building import knowledge, new_sources
from fsr_core.research.runs.run import Run
from fsr_core.research.updates.out_of_date.outstanding import outstanding
from fsr_core.research.updates.redrafts import redline
from fsr_core.research.updates.redrafts.corrections import correct_notes
from fsr_core.research.updates.sources import rereading
from fsr_core.workspace.catalog import entry_of
from fsr_core.workspace.records import RefreshMark
from fsr_core.workspace.workspace import Workspace


def read_what_was_given(run: Run) -> int:
    """Returns how many documents could not be checked, and were left as they were."""
    workspace, urls = run.workspace, run.settings.seed_urls
    attached, unchecked = entry_of(workspace).document_paths, 0
    redline.finish_accepted(workspace)
    workspace.sources.finish_replacing()
    if attached or urls:
        run.stage("read", "Reading your documents")
        with run.session("documents", "Reading your documents") as session:
            unchecked = run.library.attach(attached, lambda text: run.doing(session, text))
            for url, result in zip(urls, run.library.read_all(urls), strict=True):
                if isinstance(result, UnreadableError) and any(gap.subject == url for gap in workspace.open_gaps()):
                    workspace.notice(f"A start page was left out: {result}")
    if not run.settings.web and not workspace.sources.all():
        raise FsrError(knowledge.why_no_evidence(workspace))
    if workspace.manifest.kind != "collection":
        correct_notes(workspace)
        new_sources.ask_again(workspace)
    return unchecked


def read_again(run: Run) -> int:
    """Returns how many sources and searches could not be checked."""
    run.workspace.sources.finish_replacing()
    run.stage("refresh", "Reading the cited sources again")
    unchecked = rereading.read_pages_again(run)
    if run.settings.web:
        run.stage("refresh", "Searching for what is new")
        unchecked += rereading.search_again(run)
    return unchecked + read_what_was_given(run)


def end_refresh(workspace: Workspace, unchecked: int) -> str:
    left = outstanding(workspace)
    end = RefreshMark(finished=True, found_changes=bool(left.redrafts or left.needs_a_run), unchecked=unchecked)
    redline.write_changes(workspace, summary := replace(left, refresh=end).line())
    workspace.journal(RefreshMark).add(end)
    return summary

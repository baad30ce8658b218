"""The commands that run a research."""

import sys
from argparse import Namespace
from collections.abc import Callable

from fsr_core.accounts.user_settings import credentials_of
from fsr_core.cli.display import EXIT_CODES, printable, showing_progress
from fsr_core.cli.options import given_settings, new_settings, own_credentials
from fsr_core.errors import AlreadyRunningError
from fsr_core.research.pipeline import research, write_further_reports
from fsr_core.research.runs import status as standing
from fsr_core.research.runs.estimate import estimate
from fsr_core.research.runs.run import open_backbones
from fsr_core.research.start import checked_documents, create_research
from fsr_core.research.updates import follow_up
from fsr_core.research.updates import refresh as refreshing
from fsr_core.research.updates.out_of_date.outstanding import outstanding
from fsr_core.research.updates.redrafts import redline
from fsr_core.settings import EXTRACTIVE, Credentials
from fsr_core.workspace import catalog
from fsr_core.workspace.records import RunMark
from fsr_core.workspace.reports import ReportRequest
from fsr_core.workspace.workspace import Workspace

DECIDE = "Accept them all with `fsr refresh --accept`, or decide one by one on the dashboard."


def run(arguments: Namespace) -> int:
    credentials = own_credentials(arguments.base_url)
    settings = new_settings(arguments, credentials)
    workspace = create_research(
        arguments.topic, settings, documents=arguments.docs, folder=arguments.workspace, credentials=credentials
    )
    catalog.register(workspace, base_url=arguments.base_url)
    print(f"Workspace: {workspace.root}", file=sys.stderr)
    if {settings.builder, settings.writer} != {EXTRACTIVE}:
        expected = estimate(settings, credentials.compatible.base_url)
        cost = f"capped at {settings.max_tokens:,} tokens, since the model has no known price"
        if expected.cost is not None:
            cost = f"${expected.cost:.2f}, capped at ${settings.max_cost:g}"
        print(f"Estimate: about {max(expected.seconds / 60, 1):.0f} min, {cost}.", file=sys.stderr)
    return _execute(workspace, research)


def resume(arguments: Namespace) -> int:
    workspace, given = _idle(arguments), given_settings(arguments)
    entry = catalog.entry_of(workspace)
    entry = entry.model_copy(update={"base_url": arguments.base_url or entry.base_url})
    # Everything is checked before anything is changed.
    open_backbones(workspace.settings.changed(**given, seed_urls=arguments.url), credentials_of(entry))
    checked_documents(arguments.docs)
    catalog.register(workspace, base_url=entry.base_url)
    follow_up.change_writer(workspace, given.get("writer", workspace.settings.writer))
    workspace.change(**given)
    follow_up.go_deeper(
        workspace,
        questions=arguments.question,
        documents=arguments.docs,
        urls=arguments.url,
        keep_web=bool(arguments.web),
    )
    code = _execute(workspace, research)
    if redline.pending(workspace):
        print(DECIDE)
    return code


def report(arguments: Namespace) -> int:
    workspace = _idle(arguments)
    request = ReportRequest(
        instructions=arguments.instructions or "", language=arguments.language or "", words=arguments.words
    )
    return _execute(workspace, write_further_reports, follow_up.add_report(workspace, arguments.name, request).path)


def refresh(arguments: Namespace) -> int:
    workspace = Workspace(arguments.workspace)
    code = _execute(workspace, refreshing.refresh, redline.CHANGES)
    proposals = redline.pending(workspace)
    for proposal in proposals:
        print(printable("\n  ".join([f"\n{proposal.title}", *redline.what_changed(proposal)])))
    if proposals and arguments.accept:
        redline.accept_all(workspace)
        print("\nAll accepted.")
    elif proposals:
        print(f"\n{DECIDE}")
    return code


def replace(arguments: Namespace) -> None:
    workspace = _idle(arguments)
    source = follow_up.replace_source(workspace, arguments.source, arguments.file)
    print(f"{source.id} takes the place of {arguments.source.upper()}. `fsr resume` redrafts what rests on it.")


def status(arguments: Namespace) -> None:
    workspace = Workspace(arguments.workspace)
    now = standing.status(workspace)
    message = now.message
    if now.state == "done" and workspace.manifest.kind != "collection":
        left = outstanding(workspace)
        message = left.line() + " `fsr resume` brings it up to date." * left.needs_a_run
    print(printable(f"{workspace.manifest.title}\n{now.state.replace('_', ' ').capitalize()}. {message}"))
    for done in workspace.rounds.read():
        print(f"Round {done.number}: sources {done.sources}, notes {done.notes}, passages cited {done.cited_passages}")
    for (role, number), spent in standing.by_role_and_round(workspace).items():
        print(f"{role.capitalize()}{f', round {number}' if number else ''}: {spent}")


def _idle(arguments: Namespace) -> Workspace:
    workspace = Workspace(arguments.workspace)
    if workspace.is_running():
        raise AlreadyRunningError(f"{workspace.root} is being run by another process. Stop that one first.")
    return workspace


def _execute(workspace: Workspace, job: Callable[[Workspace, Credentials], RunMark], result: str = "report.md") -> int:
    with showing_progress(workspace):
        ending = job(workspace, credentials_of(catalog.entry_of(workspace)))
    if (spent := standing.total(workspace.spending.read())).calls:
        print(f"Spent so far: {spent}.", file=sys.stderr)
    print(ending.message)
    if ending.state == "paused":
        print(workspace.root / ("outline.md" if workspace.report().outline() else "todos.md"))
    elif ending.state != "stopped" and (workspace.root / result).exists():
        print(workspace.root / result)
    return EXIT_CODES.get(ending.state, 0)

"""The commands that run a research or fill a collection."""

import sys
from argparse import Namespace
from collections.abc import Callable

from fsr_core.cli.display import EXIT_CODES, printable
from fsr_core.cli.options import credentials_in, given_settings, new_settings, own_credentials
from fsr_core.cli.progress import showing_progress
from fsr_core.research import collecting
from fsr_core.research.pipeline import research, write_further_reports
from fsr_core.research.runs.estimate import estimate
from fsr_core.research.runs.run import open_backbones
from fsr_core.research.runs.status import total
from fsr_core.research.start import checked_documents, create_research
from fsr_core.research.updates import follow_up
from fsr_core.research.updates import refresh as refreshing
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
    workspace, given = Workspace(arguments.workspace), given_settings(arguments)
    # Everything is checked before anything is changed.
    credentials = credentials_in(workspace, arguments.base_url)
    open_backbones(workspace.settings.changed(**given, seed_urls=arguments.url), credentials)
    documents, keep_web = checked_documents(arguments.docs), bool(arguments.web)
    with workspace.running():
        catalog.register(workspace, base_url=arguments.base_url or catalog.entry_of(workspace).base_url)
        follow_up.change_writer(workspace, given.get("writer", workspace.settings.writer))
        workspace.change(**given)
        follow_up.go_deeper(
            workspace, questions=arguments.question, documents=documents, urls=arguments.url, keep_web=keep_web
        )
    code = _execute(workspace, research)
    if redline.pending(workspace):
        print(DECIDE)
    return code


def collect(arguments: Namespace) -> int:
    folder = arguments.workspace
    checked_documents(arguments.paths)
    collection = collecting.open_collection(folder) or collecting.create_collection(
        arguments.name or folder.name, new_settings(arguments, own_credentials(arguments.base_url)), folder=folder
    )
    collecting.add_documents(collection, arguments.paths)
    collection.change(name=arguments.name, **given_settings(arguments))
    catalog.register(collection, base_url=arguments.base_url or catalog.entry_of(collection).base_url)
    return _execute(collection, research, result="")


def report(arguments: Namespace) -> int:
    workspace = Workspace(arguments.workspace)
    request = ReportRequest(
        instructions=arguments.instructions or "", language=arguments.language or "", words=arguments.words
    )
    with workspace.running():
        added = follow_up.add_report(workspace, arguments.name, request)
    return _execute(workspace, write_further_reports, added.path)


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


def _execute(workspace: Workspace, job: Callable[[Workspace, Credentials], RunMark], result: str = "report.md") -> int:
    with showing_progress(workspace):
        ending = job(workspace, credentials_in(workspace))
    if (spent := total(workspace.spending.read())).calls:
        print(f"Spent so far: {spent}.", file=sys.stderr)
    print(ending.message)
    if ending.state == "paused":
        print(workspace.root / ("outline.md" if workspace.report().outline() else "todos.md"))
    elif ending.state != "stopped" and (workspace.root / result).exists():
        print(workspace.root / result)
    return EXIT_CODES.get(ending.state, 0)

"""`fsr status`."""

from argparse import Namespace

from fsr_core.cli.display import printable
from fsr_core.research.runs.status import by_role_and_round, status
from fsr_core.research.updates.out_of_date.outstanding import outstanding
from fsr_core.workspace.workspace import Workspace


def show(arguments: Namespace) -> None:
    workspace = Workspace(arguments.workspace)
    now = status(workspace)
    message = now.message
    if now.state == "done" and workspace.manifest.kind != "collection":
        left = outstanding(workspace)
        message = left.line() + " `fsr resume` brings it up to date." * left.needs_a_run
    print(printable(f"{workspace.manifest.title}\n{now.state.replace('_', ' ').capitalize()}. {message}"))
    for done in workspace.rounds.read():
        print(f"Round {done.number}: sources {done.sources}, notes {done.notes}, passages cited {done.cited_passages}")
    for (role, number), spent in by_role_and_round(workspace).items():
        print(f"{role.capitalize()}{f', round {number}' if number else ''}: {spent}")

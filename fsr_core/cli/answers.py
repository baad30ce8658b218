"""`fsr ask`."""

from argparse import Namespace

from fsr_core.accounts.user_settings import credentials_of
from fsr_core.citations.markers import cited_ids
from fsr_core.cli.display import printable
from fsr_core.research import ask as asking
from fsr_core.workspace.catalog import entry_of
from fsr_core.workspace.workspace import Workspace


def ask(arguments: Namespace) -> None:
    workspace = Workspace(arguments.workspace)
    answer = asking.ask(workspace, arguments.question, credentials_of(entry_of(workspace)))
    if not answer.answer:
        print(f"{asking.NOT_KNOWN} To research it, use `fsr resume` with --question.")
        return
    print(printable(answer.answer))
    for item in filter(None, map(workspace.sources.evidence, cited_ids(answer.answer))):
        place = ", ".join(filter(None, [item.source.title, item.passage.where]))
        print(printable(f"[{item.id}] {place}: {item.source.path}#p{item.number}"))
    if arguments.keep:
        print(f"Kept as {asking.keep_as_note(workspace, answer)}")

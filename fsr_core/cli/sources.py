"""`fsr strike` and `fsr replace`."""

from argparse import Namespace

from fsr_core.citations.markers import strip_citations
from fsr_core.cli.display import printable
from fsr_core.research.updates.out_of_date.outstanding import outstanding
from fsr_core.research.updates.sources import striking
from fsr_core.research.updates.sources.purging import purge
from fsr_core.workspace.workspace import Workspace


def strike(arguments: Namespace) -> None:
    workspace, source = Workspace(arguments.workspace), arguments.source.upper()
    resting = striking.resting_on(workspace, source)
    change = striking.unstrike if arguments.undo else purge if arguments.purge else striking.strike
    change(workspace, source)
    for reliance in resting:
        print(printable("\n  ".join([reliance.path, *(strip_citations(claim.text) for claim in reliance.claims)])))
    due = len(outstanding(workspace).sections)
    print(f"{source} is {'restored' if arguments.undo else 'purged' if arguments.purge else 'struck'}.", end=" ")
    print(f"`fsr resume` redrafts the sections ({due})." if due else "No section has to be rewritten.")


def replace(arguments: Namespace) -> None:
    from fsr_core.research.updates.follow_up import replace_source

    with (workspace := Workspace(arguments.workspace)).running():
        source = replace_source(workspace, arguments.source, arguments.file)
    print(f"{source.id} takes the place of {arguments.source.upper()}. `fsr resume` redrafts what rests on it.")

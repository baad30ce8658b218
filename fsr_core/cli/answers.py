"""`fsr ask` and `fsr threads`."""

from argparse import Namespace

from fsr_core.citations.gate import Gate
from fsr_core.citations.markers import cited_ids
from fsr_core.cli.display import printable
from fsr_core.cli.options import credentials_in
from fsr_core.errors import FsrError
from fsr_core.research import ask as asking
from fsr_core.workspace.text_records import Answer
from fsr_core.workspace.workspace import Workspace


def ask(arguments: Namespace) -> None:
    workspace, thread = Workspace(arguments.workspace), arguments.thread
    if arguments.follow_up and (thread := next(iter(asking.threads(workspace)), None)) is None:
        raise FsrError("Nothing has been asked yet, so there is nothing to follow up.")
    answer = asking.ask(workspace, arguments.question, credentials_in(workspace), thread=thread)
    _print(workspace, answer)
    if answer.digest or not answer.answer:
        how = "`fsr run` with --docs" if workspace.manifest.kind == "collection" else "`fsr resume` with --question"
        print(f"To research it, use {how}.")
    if arguments.add_to:
        asking.add_to_report(workspace, answer, workspace.report(arguments.report), arguments.add_to)
        print(f"`fsr resume` will work it into {arguments.add_to}.")
    elif arguments.keep and answer.answer:
        print(f"Kept as {asking.keep_as_note(workspace, answer)}")


def threads(arguments: Namespace) -> None:
    workspace = Workspace(arguments.workspace)
    every = asking.threads(workspace)
    if arguments.thread is None:
        for id, thread in every.items():
            print(printable(f"{id}  {thread[-1].at:%Y-%m-%d %H:%M}  {len(thread):3}  {thread[0].question}"))
    elif arguments.thread not in every:
        raise FsrError(f"There is no thread {arguments.thread}.")
    for answer in every.get(arguments.thread, ()):
        print(printable(f"\n# {answer.question}\n"))
        _print(workspace, answer)


def _print(workspace: Workspace, answer: Answer) -> None:
    lines = [
        f"Understood as: {answer.meant}" * (answer.meant != answer.question),
        answer.searched and f"Searched {answer.searched}.",
        asking.remark_on(answer, Gate(workspace).check_current(answer.answer)),
        answer.answer,
    ]
    for item in filter(None, map(workspace.sources.evidence, cited_ids(answer.answer))):
        place = ", ".join(filter(None, [item.source.title, item.passage.where]))
        lines.append(f"[{item.id}] {place}: {item.source.path}#p{item.number}")
    print(printable("\n".join(filter(None, lines))))

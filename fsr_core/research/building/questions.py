"""What the builder still has to do, as far as the files say."""

from fsr_core.workspace.records import AskedQuestion, RoundStart, SourcesSeen
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.todos import Todo
from fsr_core.workspace.workspace import Workspace


def waiting_questions(workspace: Workspace) -> list[Todo]:
    """The open todos, less those that the builder itself left open in its last round."""
    done = workspace.rounds.read()
    asked = {one.question.casefold() for one in workspace.journal(AskedQuestion).read() if one.rounds_done == len(done)}
    left_open = {question.casefold() for question in (done[-1].left_open if done else ())} - asked
    return [todo for todo in workspace.todos.open() if todo.question.casefold() not in left_open]


def is_round_open(workspace: Workspace) -> bool:
    return any(start.number > len(workspace.rounds.read()) for start in workspace.journal(RoundStart).read()[-1:])


def unresearched(workspace: Workspace) -> list[Source]:
    seen, last = workspace.journal(SourcesSeen).read(), workspace.sources.last_number()
    if not seen or (seen[-1].up_to >= last and not seen[-1].struck):
        return []
    skipped = set(map(workspace.sources.newest_version, seen[-1].struck))
    return [source for source in workspace.sources.live() if source.number > seen[-1].up_to or source.id in skipped]

"""Sources that arrive after a question was answered. The question goes back to the builder, for those sources."""

import re
from collections import Counter

from fsr_core.research.building import knowledge
from fsr_core.research.building.questions import is_round_open, unresearched
from fsr_core.retrieval.search import search
from fsr_core.text.sentences import sentences
from fsr_core.workspace.records import AskedQuestion, SourcesSeen
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.workspace import Workspace


def mark_seen(workspace: Workspace, *, after_a_round: bool) -> None:
    """A round writes notes without the struck sources, so those have to be researched again if they return."""
    earlier, last = workspace.journal(SourcesSeen).read()[-1:], workspace.sources.last_number()
    up_to, skipped = (earlier[0].up_to, earlier[0].struck) if earlier else (0, ())
    struck = tuple(
        sorted(id for id in workspace.sources.struck() if after_a_round or int(id[1:]) > up_to or id in skipped)
    )
    if not earlier or (last, struck) != (up_to, skipped):
        workspace.journal(SourcesSeen).add(SourcesSeen(up_to=last, struck=struck))


def ask_again(workspace: Workspace) -> None:
    """The analyst's new documents go to every question. Other news goes to the questions that it ranks for."""
    if new := unresearched(workspace):
        archive, given = workspace.sources, {source.id for source in knowledge.given_sources(workspace)}
        replaces = {state.superseded_by: id for id, state in archive.states().items() if state.superseded_by}
        restored = {archive.newest_version(id) for id in workspace.journal(SourcesSeen).read()[-1].struck}
        documents = {source.id for source in new} & (given - replaces.keys() | restored)
        # In an open round, new pages are the builder's own finds.
        others = [s for s in new if s.id in replaces or (s.id not in given and not is_round_open(workspace))]
        news = {id for source in others for id in _news(workspace, source, replaces)}
        for todo in {todo.folder: todo for todo in reversed(workspace.todos.all())}.values():
            found = search(workspace, " ".join([todo.question, *todo.searches[:2]])).evidence if news else []
            if sources := sorted(documents | {item.source.id for item in found if item.id in news}):
                is_answered = todo.status == "COMPLETE" or todo.sources or workspace.notes(todo.folder)
                workspace.todos.mark(todo, "PENDING", sources=sources if is_answered else ())
                asked = AskedQuestion(question=todo.question, rounds_done=len(workspace.rounds.read()))
                workspace.journal(AskedQuestion).add(asked)
    mark_seen(workspace, after_a_round=False)


def _news(workspace: Workspace, source: Source, replaces: dict[str, str]) -> list[str]:
    """Ids of the passages that say something which the last version seen did not, other than a changed figure."""
    up_to, earlier = workspace.journal(SourcesSeen).read()[-1].up_to, replaces.get(source.id, "")
    while earlier and int(earlier[1:]) > up_to:
        earlier = replaces.get(earlier, "")
    known = Counter(shape for item in workspace.sources.passages(earlier) for shape in _shapes(item.text))
    news = []
    for item in workspace.sources.passages(source.id):
        shapes = Counter(_shapes(item.text))
        news += [item.id] if shapes - known else []
        known.subtract(shapes & known)
    return news


def _shapes(text: str) -> list[str]:
    return [re.sub(r"\d[\d.,]*", "0", sentence.strip()) for line in text.splitlines() for sentence in sentences(line)]

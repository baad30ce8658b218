"""Absence is a claim too. Code searches the archive for the thing, and a model reads the best passages."""

import re
from collections.abc import Collection, Sequence

from fsr_core.citations.markers import named_ids, strip_citations
from fsr_core.citations.rules.words import pattern
from fsr_core.react.tools import Finished
from fsr_core.research.agents import excerpts
from fsr_core.research.agents.briefings import blocks
from fsr_core.research.agents.sessions import converse, prompt
from fsr_core.research.runs.run import Run
from fsr_core.research.updates.redrafts.corrections import with_quotations
from fsr_core.retrieval.scope import SourceFilter, scope_of
from fsr_core.retrieval.search import search
from fsr_core.workspace.notes import NOTES
from fsr_core.workspace.sources import Evidence
from fsr_core.workspace.workspace import Workspace

ABSENCE = pattern("absence")
PASSAGES = 6
TOKENS_A_SUBJECT = 2500
FOUND_LATER = "found-on-a-second-search"


def best_passages(workspace: Workspace, subject: str, tokens: int, sources: Collection[str] = ()) -> list[Evidence]:
    """For a thing, or for a sentence that says it is missing."""
    query = ABSENCE.sub(" ", strip_citations(subject))
    if not scope_of(workspace, query).subjects:  # a sentence seldom repeats whom the whole report is about
        query = " ".join([*scope_of(workspace, workspace.topic).subjects, query])
    found = search(workspace, query, PASSAGES * 3, only=SourceFilter(ids=tuple(sources) or None))
    return excerpts.within((hit.best for hit in found.hits[:PASSAGES]), min(tokens, TOKENS_A_SUBJECT))


def find_answers(run: Run, session: str, subjects: Sequence[str]) -> dict[str, list[Evidence]]:
    """For each thing said to be missing, the passages that give it after all, which are mostly none.

    A subject is left out when no usable verdict came on it. It takes one call, and none when the search finds nothing.
    """
    room = run.model("helper").room // 2 // max(len(subjects), 1)
    found = {subject: best_passages(run.workspace, subject, room) for subject in subjects}
    asked = dict(enumerate((subject for subject in found if found[subject]), 1))
    answers: dict[str, list[Evidence]] = {subject: [] for subject in found if not found[subject]}
    if not asked:
        return answers
    run.doing(session, "Searching the archive for what was not found")
    shown = {item.id: item for items in found.values() for item in items}
    briefing = blocks(
        ("passages", excerpts.show(run.workspace, list(shown.values()))),
        ("missing", "\n".join(f"{number}. {subject}" for number, subject in asked.items())),
    )
    system = prompt("absence")
    reply = converse(run, "helper", f"{session}-absence", system, lambda _: briefing, on_text=Finished, max_turns=2)
    for number, answer in re.findall(r"^\W*(\d{1,3})[.:)*\s]+(.*)", reply.value or "", re.MULTILINE):
        is_none = re.match(r"\W*no", answer, re.IGNORECASE)
        passages = [] if is_none else [shown[id] for id in named_ids(answer) if id in shown]
        if int(number) in asked and (passages or is_none):
            answers[asked[int(number)]] = passages
    return answers


def check_gaps(run: Run, session: str) -> None:
    """Of what researchers did not find, the archive may hold some. That goes into a note, where writers see it."""
    workspace = run.workspace
    gaps = [gap for gap in workspace.open_gaps() if gap.kind == "not_found" and gap.todo]
    answers = find_answers(run, session, [gap.subject for gap in gaps])
    folders = {todo.question: todo.folder for todo in workspace.todos.all()}
    for gap in gaps:
        if passages := answers.get(gap.subject):
            path = f"{NOTES}/{folders.get(gap.todo, 'across-questions')}/{FOUND_LATER}.md"
            note = workspace.files.read(path)
            run.gate.admit(
                path, with_quotations(note.text or "# Found on a second search", passages), replaces=note.version
            )
        now = gap.model_copy(update={"closed": bool(passages), "unchecked": gap.subject not in answers})
        if now != gap and gap in workspace.open_gaps():
            workspace.gaps.add(now)

"""A run as it goes: stages, figures, sessions, questions, sources and rounds."""

import htpy as h

from fsr_core.research.runs.status import progress, status, total
from fsr_core.settings import EXTRACTIVE
from fsr_core.workspace.records import Event
from fsr_core.workspace.todos import Todo
from fsr_core.workspace.workspace import Workspace
from pages.widgets.cited import site_of
from pages.widgets.frame import is_at_the_plan
from pages.widgets.markup import address, count, facts, go, message, without_paths

STEPS = ("Read", "Plan", "Research", "Outline", "Write", "Check")
_STEP_OF = {"read": 0, "plan": 1, "gather": 2, "review": 2, "refresh": 2, "outline": 3, "write": 4, "check": 5}
LATEST = 5


def activity(workspace: Workspace) -> h.Node:
    state, now = status(workspace).state, progress(workspace)
    first = _first_events(workspace) if state == "running" else {}
    doing = {first[session].text: text for session, text in now.doing.items() if session in first}
    todos = workspace.todos.all()
    others = [_tick("busy", work, doing[work]) for work in doing if all(work != todo.question for todo in todos)]
    lists = h.div(".pair")[
        h.section[_questions(todos, doing), bool(others) and [h.h3["Working on now"], h.ul(".ticks")[others]]],
        h.section[_rounds(workspace), _sources(workspace)],
    ]
    return [
        _steps(now.stage, done=state == "done"),
        _figures(workspace),
        [message(without_paths(notice)) for notice in now.notices],
        not is_at_the_plan(workspace) and lists,  # there the questions stand in a box to edit
    ]


def session_titles(workspace: Workspace) -> dict[str, str]:
    return {name: facts(e.round and f"Round {e.round}", e.text) for name, e in _first_events(workspace).items()}


def _first_events(workspace: Workspace) -> dict[str, Event]:
    """A session's first event says what it is for."""
    first: dict[str, Event] = {}
    for event in workspace.events.read():
        if event.session:
            first.setdefault(event.session, event)
    return first


def _steps(stage: Event | None, *, done: bool) -> h.Element:
    at = len(STEPS) if done else _STEP_OF[stage.stage] if stage and stage.stage else -1
    return h.ol(".steps", aria_label="Stages")[
        [h.li(class_={"past": n < at}, aria_current=n == at and "step")[name] for n, name in enumerate(STEPS)]
    ]


def _figures(workspace: Workspace) -> h.Element:
    settings, spent = workspace.settings, total(workspace.spending.read())
    if settings.builder == settings.writer == EXTRACTIVE and not spent.calls:
        spend: h.Node = ["Spent", h.strong["Nothing"]]
    elif spent.cost is None:
        tokens = spent.input + spent.output
        spend = ["Tokens", h.strong[f"{tokens:,} of {settings.max_tokens:,}"], _bar(tokens / settings.max_tokens)]
    else:
        spend = [
            "Spent",
            h.strong[f"${spent.cost:.2f} of ${settings.max_cost:g}"],
            _bar(spent.cost / settings.max_cost),
        ]
    # A round that was cut short has no record of its own.
    number = max([len(workspace.rounds.read()), *(event.round for event in workspace.events.read())])
    return h.div(".figures")[
        h.div["Round", h.strong[f"{number} of {max(number, settings.rounds)}" if number else "None yet"]],
        h.div["Sources", h.strong[f"{len(workspace.sources.live()):,}"]],
        h.div["Notes", h.strong[f"{len(workspace.notes()):,}"]],
        h.div[spend],
    ]


def _bar(share: float) -> h.Element:
    return h.span(".track")[h.span(".bar", style=f"width:{min(share, 1):.1%}")]


def _questions(todos: list[Todo], doing: dict[str, str]) -> h.Node:
    from fsr_core.research.extractive.request import NARROWED

    def item(todo: Todo) -> h.Element:
        """A digest's follow-up is an earlier question with words to search for."""
        question, _, leads = todo.question.partition(NARROWED)
        below = f"Searched again for: {leads}" if leads else doing.get(todo.question, "")
        return _tick({"COMPLETE": "good", "IN-PROGRESS": "busy"}.get(todo.status, ""), question, below)

    done = sum(todo.status == "COMPLETE" for todo in todos)
    return [
        h.h3["Questions ", bool(todos) and h.span(".muted")[f"{done} of {len(todos)} done"]],
        h.ul(".ticks")[map(item, todos)]
        if todos
        else h.p(".muted")["They appear once the topic has been broken down."],
    ]


def _tick(tone: str, work: str, below: str) -> h.Element:
    return h.li(class_=tone)[work, below not in work and h.div(".muted")[below]]


def _rounds(workspace: Workspace) -> h.Node:
    rounds = workspace.rounds.read()
    cited = [0, *(one.cited_passages for one in rounds)]
    added = {one.number: max(one.cited_passages - before, 0) for one, before in zip(rounds, cited, strict=False)}
    rows = [
        [h.span[f"Round {number}"], _bar(new / (max(added.values()) or 1)), h.span[f"+{count(new, 'cited passage')}"]]
        for number, new in added.items()
    ]
    return bool(rows) and [h.h3["What each round added"], h.div(".rounds")[rows]]


def _sources(workspace: Workspace) -> h.Node:
    latest = [
        h.li[
            go(address("sources", source=source.id))[
                source.title, h.span(".muted")[facts(site_of(source), source.published)]
            ]
        ]
        for source in workspace.sources.live()[: -LATEST - 1 : -1]
    ]
    return [h.h3["Latest sources"], h.ul(".menu")[latest] if latest else h.p(".muted")["None read yet."]]

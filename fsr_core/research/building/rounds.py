"""The builder's rounds: the books that code keeps around each session."""

from importlib.resources import files
from typing import Literal

from fsr_core.citations.markers import source_of
from fsr_core.errors import FsrError
from fsr_core.research.building import knowledge, new_sources
from fsr_core.research.building.questions import is_round_open, waiting_questions
from fsr_core.research.engines import Builder, Gathered, Plan
from fsr_core.research.runs.run import Run
from fsr_core.settings import EXTRACTIVE
from fsr_core.workspace.files import ABSENT
from fsr_core.workspace.records import Gap, Round, RoundStart
from fsr_core.workspace.todos import Todo

LEAST_YIELD = 0.03
"""A round that adds a smaller share of cited passages has added almost nothing."""


def plan(run: Run, builder: Builder) -> bool:
    """Make the first plan, unless there is one."""
    workspace = run.workspace
    if workspace.files.read("checklist.md").version == ABSENT:
        checklist = files(__package__).joinpath("checklist.md").read_text(encoding="utf-8")
        workspace.files.save("checklist.md", checklist, replaces=ABSENT)
    if workspace.rounds.read() or (workspace.todos.all() and workspace.files.read(knowledge.INDEX).text):
        return False
    with run.in_round(1):
        run.stage("plan", "Breaking the topic into questions")
        _adopt(run, builder.plan())
    return True


def do_round(run: Run, builder: Builder, *, extra: bool = False) -> None:
    """Gather and review. An `extra` round takes up only what the analyst has added, and opens no new question."""
    workspace = run.workspace
    done = workspace.rounds.read()
    with run.in_round(len(done) + 1):
        if not is_round_open(workspace):
            if done and not extra and not workspace.todos.open():
                run.stage("review", "Looking for what a further round could add")
                _adopt(run, builder.review_knowledge(last=False))
            workspace.journal(RoundStart).add(RoundStart(number=run.round))
        tried = _gather(run, builder, extra)
        _review(run, builder, extra, tried)


def _gather(run: Run, builder: Builder, extra: bool) -> set[str]:
    """One session a todo, side by side. Todos that the analyst adds meanwhile are part of the round."""
    workspace = run.workspace

    def work_through(todos: list[Todo]) -> None:
        for todo in todos:
            work_on(todo)

    def work_on(todo: Todo) -> None:
        with run.session(f"round-{run.round}-{todo.folder}", todo.question) as session:
            workspace.todos.mark(todo, "IN-PROGRESS")
            had_notes = bool(workspace.notes(todo.folder))
            results.append(gathered := builder.gather(todo, session))
            # A session on a few new sources does not know what the others lack.
            if not todo.sources or (workspace.notes(todo.folder) and not had_notes):
                workspace.close_gaps(lambda gap: gap.todo == todo.question)
                missing = () if todo.sources else gathered.not_found
                unchecked = run.settings.builder != EXTRACTIVE
                workspace.gaps.add(
                    *(Gap(kind="not_found", subject=s, todo=todo.question, unchecked=unchecked) for s in missing)
                )
            workspace.log(f"Round {run.round}, {todo.question}: {gathered.summary}")
            workspace.todos.mark(todo, "COMPLETE" if gathered.complete else "PENDING")

    def untried() -> list[Todo]:
        todos = waiting_questions(workspace) if extra else workspace.todos.open()
        return [todo for todo in todos if todo.question not in tried]

    run.stage("gather", f"Round {run.round}: searching and reading")
    tried, results = set[str](), list[Gathered]()
    while todos := untried():
        tried |= {todo.question for todo in todos}
        # Todos that share a folder take turns, so that no two sessions write in one.
        folders = dict.fromkeys(todo.folder for todo in todos)
        run.in_parallel(work_through, [[todo for todo in todos if todo.folder == folder] for folder in folders])
    if not workspace.rounds.read() and not knowledge.cited_passages(workspace):
        for todo in workspace.todos.all():
            workspace.todos.mark(todo, "PENDING")
        if results and all(result.beyond_the_model for result in results):
            raise FsrError(
                f"{run.settings.builder} ended every session without a sound note. "
                "Choose a stronger builder, or the extractive one, and resume."
            )
        raise FsrError(knowledge.why_no_evidence(workspace))
    return tried


def _review(run: Run, builder: Builder, extra: bool, tried: set[str]) -> None:
    workspace, budget = run.workspace, run.workspace.settings.rounds
    earlier = workspace.rounds.read()
    before = earlier[-1].cited_passages if earlier else 0
    run.stage("review", f"Round {run.round}: checking the knowledge base")
    spent = len(knowledge.cited_passages(workspace)) - before <= LEAST_YIELD * before
    review = builder.review_knowledge(last=extra or spent or sum(not one.extra for one in earlier) + 1 >= budget)
    # What the analyst has added since the sessions ended is not left open: it waits for a round of its own.
    waiting = {todo.question for todo in waiting_questions(workspace)} - tried
    _adopt(run, Plan((), review.index) if extra else review)
    cited = knowledge.cited_passages(workspace)
    left_open = tuple(todo.question for todo in workspace.todos.open() if todo.question not in waiting)
    verdict: Literal["continue", "passed", "no_yield"] = "no_yield" if spent else "continue" if left_open else "passed"
    new_sources.mark_seen(workspace, after_a_round=True)
    workspace.rounds.add(
        Round(
            number=run.round,
            sources=len(workspace.sources.live()),
            notes=len(workspace.notes()),
            cited_sources=len({source_of(id) for id in cited}),
            cited_passages=len(cited),
            budget=earlier[-1].budget if extra else budget,
            left_open=left_open,
            verdict=earlier[-1].verdict if extra else verdict,
            extra=extra,
        )
    )


def _adopt(run: Run, plan: Plan) -> None:
    run.workspace.todos.add(plan.todos)
    knowledge.update_index(run.workspace, plan.index)
    if plan.summary:
        run.workspace.log(plan.summary)

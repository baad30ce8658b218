"""The builder's rounds: the books that code keeps around each session."""

from importlib.resources import files
from typing import Literal

from fsr_core.citations.markers import source_of
from fsr_core.errors import FsrError
from fsr_core.research.building import knowledge, late_sources
from fsr_core.research.engines import Builder, Plan
from fsr_core.research.runs.run import Run
from fsr_core.workspace.files import ABSENT
from fsr_core.workspace.records import Gap, Round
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
    run.round = 1
    run.stage("plan", "Breaking the topic into questions")
    _adopt(run, builder.plan())
    return True


def start_round(run: Run, builder: Builder) -> bool:
    """Whether there is another round to do."""
    workspace = run.workspace
    # The analyst may raise the budget, by adding a question, while the run goes on.
    done, budget = workspace.rounds.read(), workspace.reloaded().settings.rounds
    run.round = len(done) + 1
    if not done or len(done) >= budget:
        return not done
    # A round that was cut off before its review may have no open todo left.
    if any(event.stage == "gather" and event.round == run.round for event in workspace.events.read()):
        return True
    last, questions = done[-1], {todo.question for todo in workspace.todos.open()}
    if budget > last.budget and not questions:
        run.stage("review", "Looking for what a further round could add")
        _adopt(run, builder.review(last=False))
        return True
    return bool(questions - set(last.left_open) or (questions and (last.verdict == "continue" or budget > last.budget)))


def gather(run: Run, builder: Builder) -> None:
    """One session a todo, side by side. Todos that the analyst adds meanwhile are part of the round."""
    workspace = run.workspace

    def work_through(todos: list[Todo]) -> None:
        for todo in todos:
            work_on(todo)

    def work_on(todo: Todo) -> None:
        with run.session(f"round-{run.round}-{todo.folder}", todo.question) as session:
            workspace.todos.mark(todo, "IN-PROGRESS")
            gathered = builder.gather(todo, session)
            workspace.close_gaps(lambda gap: gap.todo == todo.question)
            workspace.gaps.add(
                *(Gap(kind="not_found", subject=subject, todo=todo.question) for subject in gathered.not_found)
            )
            workspace.log(f"Round {run.round}, {todo.question}: {gathered.summary}")
            workspace.todos.mark(todo, "COMPLETE" if gathered.complete else "PENDING")

    run.stage("gather", f"Round {run.round}: searching and reading")
    tried: set[str] = set()
    while todos := [todo for todo in workspace.todos.open() if todo.question not in tried]:
        tried |= {todo.question for todo in todos}
        # Todos that share a folder take turns, so that no two sessions write in one.
        folders = dict.fromkeys(todo.folder for todo in todos)
        run.in_parallel(work_through, [[todo for todo in todos if todo.folder == folder] for folder in folders])
    if not knowledge.cited_passages(workspace):
        for todo in workspace.todos.all():
            workspace.todos.mark(todo, "PENDING")
        raise FsrError(knowledge.why_no_evidence(workspace))


def review(run: Run, builder: Builder) -> None:
    workspace = run.workspace
    earlier, budget = workspace.rounds.read(), workspace.reloaded().settings.rounds
    before = earlier[-1].cited_passages if earlier else 0
    run.stage("review", f"Round {run.round}: checking the knowledge base")
    spent = len(knowledge.cited_passages(workspace)) - before <= LEAST_YIELD * before
    _adopt(run, builder.review(last=spent or run.round >= budget))
    cited, left_open = knowledge.cited_passages(workspace), tuple(todo.question for todo in workspace.todos.open())
    verdict: Literal["continue", "passed", "no_yield"] = "no_yield" if spent else "continue" if left_open else "passed"
    late_sources.mark_filed(workspace)
    workspace.rounds.add(
        Round(
            number=run.round,
            sources=len(workspace.sources.live()),
            notes=len(workspace.notes()),
            cited_sources=len({source_of(id) for id in cited}),
            cited_passages=len(cited),
            budget=budget,
            left_open=left_open,
            verdict=verdict,
        )
    )


def _adopt(run: Run, plan: Plan) -> None:
    run.workspace.todos.add(plan.todos)
    knowledge.update_index(run.workspace, plan.index)
    if plan.summary:
        run.workspace.log(plan.summary)

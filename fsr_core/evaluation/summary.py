"""What an experiment found: its arms' measures over the same tasks, and what a sweep's curve says."""

from dataclasses import dataclass

from fsr_core.evaluation import scores
from fsr_core.evaluation.experiment import FULL, Experiment, ExperimentPlan, TaskResult
from fsr_core.evaluation.scores import Measures
from fsr_core.export.charts.chart import Chart, ChartSeries
from fsr_core.workspace.workspace import Workspace

NOT_A_LEADERBOARD = "A judge's scores come from this project's own prompts. They are not leaderboard scores."


@dataclass(frozen=True)
class Metric:
    label: str
    decimals: int
    is_quality: bool = False

    def text(self, value: float | None) -> str:
        whole = self.decimals == 1 and value is not None and value == int(value)
        return "" if value is None else f"{value:,.{0 if whole else self.decimals}f}"


MEASURES = {
    "recall": Metric("Fact recall", 3, is_quality=True),
    "race": Metric("RACE", 3, is_quality=True),
    "correct": Metric("Correct answers", 3, is_quality=True),
    "quality": Metric("Judge's mark (0–10)", 2, is_quality=True),
    "race_comprehensiveness": Metric("RACE: comprehensiveness", 3),
    "race_insight": Metric("RACE: insight", 3),
    "race_instruction_following": Metric("RACE: instruction following", 3),
    "race_readability": Metric("RACE: readability", 3),
    "win": Metric("Win rate", 3, is_quality=True),
    "tie": Metric("Tie rate", 3),
    "loss": Metric("Loss rate", 3),
    "citation_accuracy": Metric("FACT: citation accuracy", 3),
    "effective_citations": Metric("FACT: effective citations", 1),
    "rounds": Metric("Rounds done", 1),
    "sources": Metric("Sources read", 1),
    "cited_sources": Metric("Sources cited", 1),
    "citations": Metric("Passages cited", 1),
    "words": Metric("Words", 0),
    "tokens": Metric("Tokens", 0),
    "cost": Metric("Cost (US$)", 3),
    "seconds": Metric("Seconds", 1),
}


@dataclass(frozen=True)
class Curve:
    measure: Metric
    rounds: tuple[int, ...]
    values: tuple[float, ...]

    @property
    def chart(self) -> Chart:
        label, decimals = self.measure.label, self.measure.decimals * any(value % 1 for value in self.values)
        series = ChartSeries(label, self.values, decimals)
        return Chart("line", tuple(map(str, self.rounds)), (series,), "", f"{label}, by builder rounds")


@dataclass(frozen=True)
class Summary:
    columns: dict[str, Measures]
    """By the arm's name."""
    curves: dict[str, Curve]
    """Of a sweep: quality, sources, citations and cost."""
    remarks: tuple[str, ...]
    failures: tuple[tuple[str, str], ...]
    """A task's id, and why it failed."""


def arm_name(plan: ExperimentPlan, arm: str) -> str:
    if plan.kind == "sweep":
        return f"{arm} round{'s' * (arm != '1')}"
    return "Full method" if arm == FULL else arm.replace("-", " ").capitalize()


def table(columns: dict[str, Measures]) -> list[list[str]]:
    """A header, then a row for each measure that any column has."""
    rows = (
        [measure.label, *(measure.text(column.get(name)) for column in columns.values())]
        for name, measure in MEASURES.items()
        if any(name in column for column in columns.values())
    )
    return [["", *columns], *rows]


def summarise(experiment: Experiment) -> Summary:
    plan, results = experiment.plan, experiment.results()
    done = {key: result for key, result in results.items() if not result.error}
    arms = [arm for arm in plan.arms if any(result.arm == arm for result in done.values())]
    # Means over different tasks could not be compared.
    tasks = [task.key for task in plan.tasks if arms and all((task.key, arm) in done for arm in arms)]
    errors = {result.task: result.error for result in reversed(results.values()) if result.error}
    pooled = {arm: scores.pooled([done[key, arm].measures for key in tasks], len(errors)) for arm in arms if tasks}
    remarks = [f"Means over {len(tasks)} of {len(plan.tasks)} tasks."] if tasks and len(plan.tasks) > 1 else []
    curves: dict[str, Curve] = {}
    if plan.kind == "sweep" and tasks:
        pooled = _while_rounds_grow(pooled)
        curves = _curves(pooled)
        remarks += _reading(curves, plan, [done[key, arms[-1]] for key in tasks])
    if errors and any("correct" in column for column in pooled.values()):
        remarks.append("A task that failed counts as a wrong answer.")
    if plan.judge and tasks:
        remarks.append(f"Judged by {plan.judge}. {NOT_A_LEADERBOARD}")
    failures = tuple((str(task.id), errors[task.key]) for task in plan.tasks if task.key in errors)
    return Summary({arm_name(plan, arm): column for arm, column in pooled.items()}, curves, tuple(remarks), failures)


def yield_curves(workspace: Workspace) -> tuple[list[Curve], str]:
    """What each round of any research brought, from its own records, and what that says."""
    rounds, spent = workspace.rounds.read(), workspace.spending.read()
    if not rounds:
        return [], "No round of this research has ended yet."
    numbers, cited = tuple(one.number for one in rounds), tuple(one.cited_passages for one in rounds)
    curves = [
        Curve(Metric("Passages cited in the notes", 0), numbers, cited),
        Curve(MEASURES["sources"], numbers, tuple(one.sources for one in rounds)),
    ]
    if any(call.cost for call in spent):
        costs = tuple(sum(call.cost or 0 for call in spent if 0 < call.round <= number) for number in numbers)
        curves.append(Curve(Metric("The builder's cost (US$)", 3), numbers, costs))
    in_budget = rounds[-1].number < rounds[-1].budget
    endings = {
        "continue": "The builder still had questions.",
        "passed": "Its review found nothing of weight missing." if in_budget else "The round budget was spent.",
        "no_yield": "That was almost nothing, so the builder stopped.",
    }
    added = cited[-1] - (cited[-2] if len(cited) > 1 else 0)
    return curves, f"Round {numbers[-1]} added {added} of the {cited[-1]} cited passages. {endings[rounds[-1].verdict]}"


def _while_rounds_grow(pooled: dict[str, Measures]) -> dict[str, Measures]:
    """A budget that no task made use of is no point on the curve."""
    first_with = {column["rounds"]: arm for arm, column in reversed(pooled.items())}
    return {arm: column for arm, column in pooled.items() if arm in first_with.values()}


def _curves(pooled: dict[str, Measures]) -> dict[str, Curve]:
    shared = [name for name in MEASURES if all(name in column for column in pooled.values())]
    quality = [name for name in shared if MEASURES[name].is_quality][:1]
    cost = [name for name in ("cost", "tokens", "seconds") if name in shared][:1]
    names = [*quality, "sources", "citations", *cost]
    rounds = tuple(map(int, pooled))
    return {name: Curve(MEASURES[name], rounds, tuple(column[name] for column in pooled.values())) for name in names}


def _reading(curves: dict[str, Curve], plan: ExperimentPlan, last: list[TaskResult]) -> list[str]:
    curve, remarks = next(iter(curves.values())), []
    if not curve.measure.is_quality:
        remarks.append("Quality was not measured: that takes gold facts or a judge.")
    elif len(curve.rounds) > 1:
        label, knee = curve.measure.label, scores.knee(curve.rounds, curve.values)
        first, last_value = (curve.measure.text(curve.values[n]) for n in (0, -1))
        remarks.append(f"{label} goes from {first} to {last_value}.")
        if (r := scores.correlation(curve.rounds, curve.values)) is not None:
            remarks.append(f"Its correlation with rounds is {r:.2f}, over {len(curve.rounds)} points.")
        if knee == curve.rounds[0]:
            remarks.append(f"Nothing was gained beyond {arm_name(plan, str(knee))}.")
        elif knee == curve.rounds[-1]:
            remarks.append(f"More rounds were still paying at {knee}.")
        else:
            remarks.append(
                f"More rounds stop paying at {knee}, which brings {scores.NEARLY_ALL:.0%} of the gain or more."
            )
    if early := [int(one.measures["rounds"]) for one in last if one.measures["rounds"] < int(one.arm)]:
        where = f"in {len(early)} of {len(last)} tasks" if len(last) > 1 else f"after round {early[0]}"
        remarks.append(f"The builder stopped by itself {where}, so a higher budget gives the same report there.")
    return remarks

"""The arithmetic of every score. Nothing here calls a model."""

import statistics
from collections.abc import Mapping, Sequence

from fsr_core.evaluation.tasks import Rubric

Measures = dict[str, float]
NEARLY_ALL = 0.9
"""More rounds have stopped paying once this share of a sweep's whole gain is in."""


def race(rubric: Rubric, marks: Sequence[tuple[float, float]]) -> Measures:
    """`marks` are ours and the reference's on each criterion, in the rubric's order. 0.5 is level with it."""
    left, by_dimension = iter(marks), {}
    for name, criteria in rubric.criterions.items():
        pairs, weights = [next(left) for _ in criteria], [criterion.weight for criterion in criteria]
        by_dimension[name] = [statistics.fmean(side, weights) for side in zip(*pairs, strict=True)]
    weights = [rubric.dimension_weight[name] for name in by_dimension]
    overall = [statistics.fmean(side, weights) for side in zip(*by_dimension.values(), strict=True)]
    return {"race": _share(*overall)} | {f"race_{name}": _share(*pair) for name, pair in by_dimension.items()}


def outcomes(votes: Sequence[Sequence[int]]) -> Measures:
    """Each dimension's votes are 1 for ours, -1 for the other and 0 for neither. Its majority is its outcome."""
    margins = [sum(dimension) for dimension in votes]
    return {
        "win": statistics.fmean(margin > 0 for margin in margins),
        "tie": statistics.fmean(margin == 0 for margin in margins),
        "loss": statistics.fmean(margin < 0 for margin in margins),
    }


def pooled(reports: Sequence[Mapping[str, float]], failed: int = 0) -> Measures:
    """One arm over its tasks: means, except that FACT pools its pairs and a failed task is a wrong answer."""
    names = dict.fromkeys(name for report in reports for name in report if name not in ("judged", "supported"))
    means = {name: statistics.fmean(report[name] for report in reports if name in report) for name in names}
    if citing := [report for report in reports if report.get("judged")]:
        supported = sum(report["supported"] for report in citing)
        means["citation_accuracy"] = supported / sum(report["judged"] for report in citing)
        means["effective_citations"] = supported / len(citing)
    if graded := [report["correct"] for report in reports if "correct" in report]:
        means["correct"] = sum(graded) / (len(graded) + failed)
    return means


def correlation(rounds: Sequence[float], values: Sequence[float]) -> float | None:
    """Pearson's. Any two points lie on a line, so it takes three."""
    return statistics.correlation(rounds, values) if len(values) > 2 and len(set(values)) > 1 else None


def knee(rounds: Sequence[int], values: Sequence[float]) -> int:
    """The fewest rounds that bring nearly all of the gain from the first point to the best."""
    enough = values[0] + NEARLY_ALL * (max(values) - values[0])
    return next(count for count, value in zip(rounds, values, strict=True) if value >= enough - 1e-9)


def _share(ours: float, theirs: float) -> float:
    return ours / (ours + theirs) if ours + theirs else 0

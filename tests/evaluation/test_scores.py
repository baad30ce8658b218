import pytest
from pytest import approx

from fsr_core.evaluation import scores
from fsr_core.evaluation.articles import uncited
from fsr_core.evaluation.tasks import Rubric


def rubric(**dimensions):
    """Each dimension as its weight, then its criteria's."""
    return Rubric(
        dimension_weight={name: weights[0] for name, weights in dimensions.items()},
        criterions={
            name: [{"criterion": "c", "weight": w} for w in weights[1:]] for name, weights in dimensions.items()
        },
    )


def test_race_weights_within_each_dimension_then_across_them():
    # Insight: ours .75*8 + .25*4 = 7, theirs .75*4 + .25*8 = 5. Readability: 2 and 6.
    # Overall: ours .6*7 + .4*2 = 5, theirs .6*5 + .4*6 = 5.4.
    found = scores.race(rubric(insight=(0.6, 0.75, 0.25), readability=(0.4, 1)), [(8, 4), (4, 8), (2, 6)])
    assert found == approx({"race": 5 / 10.4, "race_insight": 7 / 12, "race_readability": 2 / 8})


def test_race_takes_weights_that_do_not_add_up_to_one_and_marks_of_zero():
    found = scores.race(rubric(insight=(3, 30, 10), readability=(2, 5)), [(8, 4), (4, 8), (2, 6)])
    assert found["race"] == approx(5 / 10.4)
    assert scores.race(rubric(insight=(1, 1)), [(0, 0)])["race"] == 0


def test_each_dimension_goes_to_the_majority_of_its_votes():
    votes = [[1, 1, 1, 1, -1, -1], [1, 1, 1, -1, -1, -1], [0, 0, 0, 0, 0, -1], [1, 0, 0, 0, 0, 0]]
    assert scores.outcomes(votes) == {"win": 0.5, "tie": 0.25, "loss": 0.25}


def test_fact_pools_pairs_and_counts_only_reports_that_cite():
    reports = [{"judged": 10, "supported": 9}, {"judged": 2, "supported": 0}, {"judged": 0, "supported": 0}]
    assert scores.pooled(reports) == {"citation_accuracy": 9 / 12, "effective_citations": 4.5}


def test_race_is_averaged_over_tasks_and_a_failed_task_is_a_wrong_answer():
    assert scores.pooled([{"race": 0.4}, {"race": 0.6}], failed=2) == {"race": 0.5}
    assert scores.pooled([{"correct": 1}, {"correct": 0}, {"correct": 1}], failed=1) == {"correct": 0.5}


def test_correlation_needs_three_points_that_differ():
    # Deviations (-1, 0, 1) and (-1, 1, 0) give 1 / sqrt(2 * 2).
    assert scores.correlation([1, 2, 3], [1, 3, 2]) == approx(0.5)
    assert scores.correlation([1, 2], [1, 3]) is None
    assert scores.correlation([1, 2, 3], [4, 4, 4]) is None


@pytest.mark.parametrize(
    ("values", "knee"),
    [([0.3, 0.5, 0.57, 0.6], 5), ([0.3, 0.4, 0.5, 0.6], 10), ([0.3, 0.6, 0.5, 0.4], 3), ([0.5, 0.5, 0.4, 0.5], 1)],
)
def test_rounds_stop_paying_once_nine_tenths_of_the_gain_is_in(values, knee):
    assert scores.knee([1, 3, 5, 10], values) == knee


@pytest.mark.parametrize(
    "text",
    [
        "Tea rose 9% in [2023] [1][2].\n\n[1] https://a.example - A\n[2] https://b.example - B",
        "Tea rose 9% in [2023] [[1]](https://a.example/x).\n\n## References\n\n1. A book",
        "[Tea](https://a.example) rose 9% in [2023]【3†L4-L9】 [1, 2].\n\n参考文献：\n- 甲",
    ],
)
def test_a_reference_report_loses_its_citations_and_nothing_else(text):
    assert uncited(text) == "Tea rose 9% in [2023]."


def test_a_bracket_that_closes_after_a_link_stays():
    text = "Tea (a [leaf](https://a.example/Tea_(plant))) rose (by 9% [[1]](sources/S1.md#p2))."
    assert uncited(text) == "Tea (a leaf) rose (by 9%)."

import csv
import json
import re
import threading

import pytest
from pytest import approx

from fsr_core.errors import FsrError
from fsr_core.evaluation.ablations import ARMS, ablation_arms
from fsr_core.evaluation.batch import create_comparison, run_experiment
from fsr_core.evaluation.experiment import Experiment
from fsr_core.evaluation.summary import summarise, yield_curves
from fsr_core.evaluation.tasks import one_task
from fsr_core.research.runs.status import status, total
from fsr_core.settings import Settings
from fsr_core.workspace.workspace import Workspace
from tests.support.lab import GOLD, PRICED, Judging, create, finished, lab_step
from tests.support.model_server import Answer, Fault
from tests.support.researches import assert_valid_report, report_of, world
from tests.support.scripted import TOPIC, block

TWO_ROUNDS = (("tea",), ("coffee",))
RUBRIC = {"dimension_weight": {"insight": 1}, "criterions": {"insight": [{"criterion": "Deep", "weight": 1}] * 2}}


def arm(experiment, name):
    return Workspace(experiment.folder(experiment.plan.tasks[0], name))


def output(experiment, name):
    return (experiment.root / "outputs" / name).read_text(encoding="utf-8")


def asked(there, step):
    return [request for request in there.model.requests if lab_step(request) == step]


def test_a_sweep_builds_once_reports_at_each_count_and_ends_where_the_builder_stopped():
    with world(Judging(TWO_ROUNDS)) as there:
        experiment = finished(there, "sweep", {"facts": GOLD}, arms=("1", "2", "4"))
    summary, spent = summarise(experiment), total(experiment.workspace.spending.read())
    assert [len(there.requests(step)) for step in ("plan", "gather", "outline")] == [1, 2, 2]
    assert list(summary.curves) == ["recall", "sources", "citations", "cost"]
    assert summary.curves["recall"].rounds == (1, 2)
    assert summary.curves["recall"].values == approx((1 / 3, 2 / 3))
    assert "stopped by itself after round 2" in summary.remarks[-1]
    assert summary.remarks[:2] == ("Fact recall goes from 0.333 to 0.667.", "More rounds were still paying at 2.")
    assert "450" not in report_of(arm(experiment, "1"))
    assert_valid_report(arm(experiment, "2"))
    # Each point bears its share of the builder's cost, and the experiment pays for it once.
    assert spent.calls == len(there.model.requests)
    assert max(summary.curves["cost"].values) < spent.cost < sum(summary.curves["cost"].values)
    assert "Fact recall" in output(experiment, "recall.svg")
    assert [curve.values for curve in yield_curves(arm(experiment, "2"))[0][:2]] == [(2, 4), (2, 4)]


def test_one_cap_covers_research_and_judge_and_resuming_pays_for_nothing_twice():
    options = {"arms": ("1", "2"), "judge": "compatible:judge", "backbone": "compatible:scripted", "workers": 1}
    with world(Judging(TWO_ROUNDS)) as there:
        whole = finished(there, "sweep", **options)
        calls, experiment, cuts = len(there.model.requests), create(there, "sweep", max_tokens=1500, **options), 0
        while run_experiment(experiment, there.credentials).state == "cut_short":
            spent, cuts = total(experiment.workspace.spending.read()), cuts + 1
            assert spent.input + spent.output <= experiment.workspace.settings.max_tokens
            experiment.change(there.credentials, max_tokens=experiment.workspace.settings.max_tokens + 1200)
        assert len(there.model.requests) == 2 * calls
    assert cuts > 5
    assert summarise(experiment).curves["quality"] == summarise(whole).curves["quality"]
    assert report_of(arm(experiment, "2")).count("reports say") == report_of(arm(whole, "2")).count("reports say") == 10


def test_deep_research_bench_gets_its_format_race_and_fact_from_a_judge_added_later():
    task = {"question": f" {TOPIC}\n", "reference": "Tea is up [1].\n\n[1] https://a.example", "rubric": RUBRIC}
    with world(Judging((("tea",),))) as there:
        experiment = finished(there, "drb", task)
        before = len(there.model.requests)
        experiment.change(there.credentials, judge=PRICED)
        run_experiment(experiment, there.credentials)
    assert [lab_step(request) for request in there.model.requests[before:]] == ["race", "fact", "fact"]
    answer = json.loads(output(experiment, "answers.jsonl"))
    assert (list(answer), answer["id"], answer["prompt"]) == (["id", "prompt", "article"], 1, task["question"])
    assert re.search(rf"say \[1\]\..*\n\[1\] [^\n]*{there.site.url}/", answer["article"], re.DOTALL)
    race = asked(there, "race")[0].briefing
    assert block(race, "report_b") == "Tea is up."
    assert "[" not in block(race, "report_a")
    # Four sentences, of which the takeaways repeat one, and one is about Pakistan.
    column = summarise(experiment).columns["Full method"]
    assert (column["race"], column["citation_accuracy"], column["effective_citations"]) == approx((0.6, 0.75, 3))
    assert "not leaderboard scores" in summarise(experiment).remarks[-1]


def test_deepconsult_is_judged_three_times_in_each_order_and_a_stop_loses_no_ruling():
    class Stopping(Judging):
        def pairwise(self, conversation):
            if len(asked(there, "pairwise")) == 4:
                return Fault(401)
            return super().pairwise(conversation)

    with world(Stopping()) as there:
        experiment = create(there, "deepconsult", {"reference": "=1+1"}, judge=PRICED, workers=1)
        with pytest.raises(FsrError, match="1 of 1 tasks failed"):
            run_experiment(experiment, there.credentials)
        assert "Pakistan" in output(experiment, "answers.csv")
        run_experiment(experiment, there.credentials)
    firsts = [block(request.briefing, "report_a") == "=1+1" for request in asked(there, "pairwise")]
    assert firsts == [False] * 3 + [True] * 4
    column = summarise(experiment).columns["Full method"]
    assert (column["win"], column["tie"], column["loss"]) == (0.75, 0.25, 0)
    [row] = csv.DictReader(output(experiment, "answers.csv").splitlines(keepends=True))
    assert list(row) == ["question", "baseline_answer", "candidate_answer"]
    assert (row["question"], row["baseline_answer"]) == (TOPIC, "'=1+1")


def test_short_answers_are_cited_and_a_failed_task_neither_ends_the_batch_nor_flatters_it():
    class Lost(Judging):
        def plan(self, conversation):
            return Answer(stop="refused") if "cocoa" in conversation.briefing else super().plan(conversation)

    tasks = {"question": "Who buys cocoa?", "answer": "Ghana"}, {"answer": "Pakistan"}, {"answer": "Peru"}
    with world(Lost((("tea",),))) as there:
        experiment = create(there, "browsecomp", *tasks, judge=PRICED)
        with pytest.raises(FsrError, match="1 of 3 tasks failed"):
            run_experiment(experiment, there.credentials)
        with pytest.raises(FsrError, match="Task 1 has no `answer`"):
            create(there, "browsecomp", judge=PRICED)
    summary = summarise(experiment)
    assert summary.columns["Full method"]["correct"] == approx(1 / 3)
    assert summary.columns["Full method"]["words"] <= 80
    assert [id for id, _ in summary.failures] == ["1"]
    answers = [json.loads(line) for line in output(experiment, "answers.jsonl").splitlines()]
    assert [(answer["id"], "[1]" in answer["response"]) for answer in answers] == [(2, True), (3, True)]


def test_a_wrong_key_stops_the_batch_after_three_tasks():
    with world(lambda _: Fault(401)) as there:
        experiment = create(there, "drb", *[{}] * 6)
        with pytest.raises(FsrError, match="3 tasks in a row failed alike"):
            run_experiment(experiment, there.credentials)
    assert len(there.model.requests) == 3
    assert status(experiment.workspace).state == "failed"


def test_a_stop_ends_the_task_in_flight_and_the_call_that_it_cut_off_goes_on_the_bill():
    class Slow(Judging):
        def plan(self, conversation):
            experiment.workspace.stop_flag.touch()
            stopped.wait(30)
            return super().plan(conversation)

    stopped = threading.Event()
    with world(Slow()) as there:
        experiment = create(there, "drb")
        assert run_experiment(experiment, there.credentials).state == "stopped"
        experiment.change(there.credentials, max_cost=0.0001)
        assert run_experiment(experiment, there.credentials).state == "cut_short"
        stopped.set()
    assert len(there.model.requests) == total(experiment.workspace.spending.read()).calls == 1


def test_a_judge_that_skips_a_criterion_is_asked_again_and_gets_no_default():
    class Lazy(Judging):
        def race(self, conversation):
            return {"marks": [{"criterion": 1, "a": 11 - conversation.turn, "b": 4}]}

    with world(Lazy()) as there:
        experiment = create(there, "drb", {"reference": "Tea.", "rubric": RUBRIC}, judge=PRICED)
        with pytest.raises(FsrError, match="1 of 1 tasks failed"):
            run_experiment(experiment, there.credentials)
    _, too_high, incomplete = (request.last[-1] for request in asked(there, "race"))
    assert "less than or equal to 10" in too_high
    assert "each of 1 to 2" in incomplete
    assert summarise(experiment).columns == {}
    assert "gave no usable answer" in summarise(experiment).failures[0][1]


def test_each_ablation_lacks_its_part_and_still_passes_the_gate():
    class Flat(Judging):
        def note(self, conversation):
            return f"finding-{len(there.model.requests)}", super().note(conversation)[1]

    with world(Flat(TWO_ROUNDS)) as there:
        experiment = finished(there, "ablation", arms=tuple(ARMS), judge=PRICED, rounds=2)
    arms = {name: arm(experiment, name) for name in ARMS}
    sessions = {name: {path.stem for path in one.root.glob(".fsr/transcripts/*.jsonl")} for name, one in arms.items()}
    for workspace in arms.values():
        assert_valid_report(workspace)
    assert len(arms["full"].notes()) == len(arms["sequential"].notes()) == 2
    assert arms["flat-note"].notes() == ["knowledge_base/notes/notes.md"]
    assert {name for name in sessions["flat-note"] if "round" in name} == {"round-1-notes", "round-2-notes"}
    assert arms["one-agent"].notes() == []
    assert {name.removesuffix("-check") for name in sessions["one-agent"]} == {"pass-1", "pass-2"}
    assert "777" not in report_of(arms["one-agent"])
    assert arms["one-shot"].notes() == arms["full"].notes()
    assert {name.removesuffix("-check") for name in sessions["one-shot"] - sessions["full"]} == {"section-report"}
    assert [one.settings.workers for one in arms.values()] == [6, 6, 6, 6, 1]
    assert all("quality" in column for column in summarise(experiment).columns.values())
    with pytest.raises(FsrError, match="Choose a model"):
        ablation_arms([], Settings())


def test_a_comparison_scores_copies_and_pays_only_for_the_judge(tmp_path):
    with world(Judging(TWO_ROUNDS)) as there:
        pair = there.finished(PRICED, rounds=1), there.finished(PRICED, rounds=2)
        create_comparison(tmp_path, one_task(TOPIC), pair, PRICED, Settings(), there.credentials)
        run_experiment(experiment := Experiment(tmp_path), there.credentials)
    a, b = summarise(experiment).columns.values()
    assert a["quality"] < b["quality"]
    assert (a["loss"], a["tie"], b["win"]) == (0.75, 0.25, 0.75)
    assert total(experiment.workspace.spending.read()).calls == 2 + 6

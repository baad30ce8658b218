"""A scripted model that also judges, and experiments on the small web."""

import json
import re

from fsr_core.evaluation.batch import run_experiment
from fsr_core.evaluation.experiment import Experiment, ExperimentPlan, new_folder
from fsr_core.evaluation.prompts import prompt
from fsr_core.evaluation.tasks import Task
from fsr_core.settings import Settings
from fsr_core.workspace.catalog import LOCAL_USER
from tests.support.model_server import Answer
from tests.support.scripted import TOPIC, Scripted, block, passage_sentences

PRICED = "openai:gpt-6.2-sol"
LAB_STEPS = ("quality", "race", "pairwise", "fact", "grade", "one_agent")
GOLD = [
    {"anchors": [figure], "quotes": [{"quote": quote}]}
    for figure, quote in {
        "522": "Kenya exported 522 million kilograms of tea",
        "450": "Coffee earnings rose 12% to $450 million",
        "999": "Kenya sold 999 tonnes of cocoa",
    }.items()
]


def lab_step(conversation):
    return next((step for step in LAB_STEPS if conversation.system.startswith(prompt(step))), None)


def numbered(conversation, tag):
    return [(int(n), text) for n, text in re.findall(r"^(\d+)\. (.*)", block(conversation.briefing, tag), re.MULTILINE)]


class Judging(Scripted):
    """As a judge it likes figures, and believes no statement about Pakistan."""

    def __call__(self, conversation):
        step = lab_step(conversation)
        if step is None:
            return super().__call__(conversation)
        answer = getattr(self, step)(conversation)
        return Answer(f"```json\n{json.dumps(answer)}\n```") if isinstance(answer, dict) else answer

    def mark(self, conversation, tag):
        return min(len(set(re.findall(r"\d[\d,.]*\d|\d", block(conversation.briefing, tag)))), 10)

    def quality(self, conversation):
        names = ("comprehensiveness", "insight", "instruction_following", "readability")
        return dict.fromkeys(names, self.mark(conversation, "report"))

    def race(self, conversation):
        return {"marks": [{"criterion": n, "a": 6, "b": 4} for n, _ in numbered(conversation, "criteria")]}

    def pairwise(self, conversation):
        a, b = self.mark(conversation, "report_a"), self.mark(conversation, "report_b")
        better = "a" if a > b else "b" if b > a else "tie"
        # On writing it prefers whatever it reads first.
        return dict.fromkeys(("instruction_following", "comprehensiveness", "completeness"), better) | {
            "writing_quality": "a"
        }

    def fact(self, conversation):
        statements = numbered(conversation, "statements")
        return {"checks": [{"statement": n, "supported": "Pakistan" not in text} for n, text in statements]}

    def grade(self, conversation):
        return {"correct": block(conversation.briefing, "true_answer") in block(conversation.briefing, "response")}

    def one_agent(self, conversation):
        if conversation.turn == 0:
            return Answer(calls=[("search_web", {"query": "tea"})])
        return Answer(" ".join(["Tea sales were $777 million [S1.1].", *passage_sentences(conversation.last[-1])]))


def create(world, kind, *tasks, arms=("full",), judge=None, backbone=PRICED, owner=LOCAL_USER, **settings):
    """Each task is given as its fields, apart from the id. The question is the small web's, unless it is named."""
    tasks = [Task(**{"id": n, "question": TOPIC, **fields}) for n, fields in enumerate(tasks or [{}], 1)]
    settings = {"builder": backbone, "writer": backbone, "rounds": int(arms[-1]) if kind == "sweep" else 1} | settings
    plan = ExperimentPlan(kind=kind, arms=arms, judge=judge, tasks=tasks)
    return Experiment.create(new_folder(owner, kind), plan, Settings.of(**settings), world.credentials)


def finished(world, *arguments, **options):
    experiment = create(world, *arguments, **options)
    assert run_experiment(experiment, world.credentials).state == "done"
    return experiment

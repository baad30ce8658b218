"""A model as the judge. Every answer is kept, so none is paid for twice."""

from collections.abc import Sequence
from statistics import fmean
from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, Field, ValidationError

from fsr_core.backbones.connect import open_backbone
from fsr_core.backbones.model import Model
from fsr_core.errors import FsrError
from fsr_core.evaluation import articles, scores
from fsr_core.evaluation.prompts import prompt
from fsr_core.evaluation.scores import Measures
from fsr_core.evaluation.tasks import Rubric, Task
from fsr_core.react.loop import run_session
from fsr_core.react.tools import Finished
from fsr_core.report.composition import Report
from fsr_core.research.agents import excerpts
from fsr_core.research.agents.briefings import blocks
from fsr_core.research.runs.metering import MeteredModel
from fsr_core.research.runs.run import Run
from fsr_core.settings import Credentials, describe_invalid
from fsr_core.workspace.files import fingerprint
from fsr_core.workspace.journal import Journal, Record
from fsr_core.workspace.workspace import Workspace

TRIALS_AN_ORDER = 3
LONGEST_PAGE = 20_000
"""Tokens. Of a longer page the judge sees the cited passages and those nearest to them."""

Mark = Annotated[float, Field(ge=0, le=10)]
Choice = Literal["a", "b", "tie"]


class Ruling(Record):
    key: str
    reply: str


class _Quality(BaseModel):
    comprehensiveness: Mark
    insight: Mark
    instruction_following: Mark
    readability: Mark


class _Preference(BaseModel):
    instruction_following: Choice
    comprehensiveness: Choice
    completeness: Choice
    writing_quality: Choice


class _Grade(BaseModel):
    correct: bool


class _Pair(BaseModel):
    number: int = Field(alias="criterion")
    a: Mark
    b: Mark


class _Marks(BaseModel):
    entries: list[_Pair] = Field(alias="marks")


class _Check(BaseModel):
    number: int = Field(alias="statement")
    supported: bool


class _Checks(BaseModel):
    entries: list[_Check] = Field(alias="checks")


Form = TypeVar("Form", bound=BaseModel)


class Judge:
    def __init__(self, batch: Run, spec: str, credentials: Credentials) -> None:
        self._batch, self._spec = batch, spec
        self._backbone = open_backbone(spec, credentials)
        self._journal = Journal(batch.workspace.files.path(".fsr/rulings.jsonl"), Ruling)
        self._replies = {ruling.key: ruling.reply for ruling in self._journal.read()}

    def quality(self, task: Task, text: str) -> Measures:
        marks = self._ask("quality", _Quality, blocks(("request", task.question), ("report", text)))
        return {"quality": fmean(marks.model_dump().values())}

    def grade(self, task: Task, text: str) -> Measures:
        question = blocks(("question", task.question), ("true_answer", task.answer), ("response", text))
        return {"correct": self._ask("grade", _Grade, question).correct}

    def race(self, task: Task, rubric: Rubric, text: str) -> Measures:
        criteria = [f"{one.criterion}: {one.explanation}" for group in rubric.criterions.values() for one in group]
        reports = ("report_a", text), ("report_b", articles.uncited(task.reference))
        question = blocks(("request", task.question), *reports, ("criteria", _numbered(criteria)))
        marks = sorted(self._ask("race", _Marks, question, len(criteria)).entries, key=lambda pair: pair.number)
        return scores.race(rubric, [(pair.a, pair.b) for pair in marks])

    def pairwise(self, task: Task, text: str, other: str) -> Measures:
        """In both orders, since judges favour a position."""

        def vote(trial: int) -> list[int]:
            ours, (a, b) = ("a", (text, other)) if trial < TRIALS_AN_ORDER else ("b", (other, text))
            question = blocks(("request", task.question), ("report_a", a), ("report_b", b))
            choices = self._ask("pairwise", _Preference, question, trial=trial % TRIALS_AN_ORDER).model_dump().values()
            return [0 if choice == "tie" else 1 if choice == ours else -1 for choice in choices]

        return scores.outcomes(list(zip(*self._batch.in_parallel(vote, range(2 * TRIALS_AN_ORDER)), strict=True)))

    def fact(self, workspace: Workspace, report: Report) -> Measures:
        """Against each page as it was archived, one call a page."""
        by_source = articles.statements(report)

        def check(source: str) -> list[bool]:
            cited = {evidence.number for passages in by_source[source].values() for evidence in passages}
            page = sorted(workspace.sources.passages(source), key=lambda one: min(abs(one.number - n) for n in cited))
            shown = excerpts.show(workspace, excerpts.within(page, min(self._model().room // 2, LONGEST_PAGE)))
            question = blocks(("page", shown), ("statements", _numbered(list(by_source[source]))))
            return [one.supported for one in self._ask("fact", _Checks, question, len(by_source[source])).entries]

        checks = [one for page in self._batch.in_parallel(check, list(by_source)) for one in page]
        return {"judged": len(checks), "supported": sum(checks)}

    def _model(self) -> Model:
        batch = self._batch
        return MeteredModel(self._backbone, batch.budget, batch.checkpoint, batch.workspace, "helper", 0)

    def _ask(self, name: str, form: type[Form], question: str, items: int = 0, *, trial: int = 0) -> Form:
        """An answer that is incomplete is asked for again, and is never made up for with a default."""

        def on_text(text: str) -> str | Finished:
            reply = text[text.find("{") : text.rfind("}") + 1]
            try:
                numbers = sorted(one.number for one in getattr(form.model_validate_json(reply), "entries", ()))
            except ValidationError as error:
                return f"That cannot be used ({describe_invalid(error)}). Send the whole JSON object again."
            complete = numbers == list(range(1, items + 1))
            return Finished(reply) if complete else f"Send it again, with one entry for each of 1 to {items}."

        key = fingerprint(self._spec, prompt(name), question, str(trial))
        if key not in self._replies:
            ending = run_session(self._model(), prompt(name), question, (), on_text=on_text, max_turns=3)
            if ending.name != "finished":
                why = "the texts do not fit its window" if ending.name == "full" else ending.name.replace("_", " ")
                raise FsrError(f"The judge {self._spec} gave no usable answer ({why}). Try another judge.")
            self._journal.add(Ruling(key=key, reply=ending.value))
            self._replies[key] = ending.value
        return form.model_validate_json(self._replies[key])


def _numbered(items: Sequence[str]) -> str:
    return "\n".join(f"{number}. {item}" for number, item in enumerate(items, 1))

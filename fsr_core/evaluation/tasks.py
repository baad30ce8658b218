"""What the lab is asked, and what an answer is scored against, under the field names of each public benchmark."""

import base64
import hashlib
from collections.abc import Callable, Sequence
from itertools import cycle
from typing import Annotated, Any, Self, TypeVar

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, field_validator, model_validator

from fsr_core.errors import FsrError
from fsr_core.evaluation.recall import GoldFact
from fsr_core.evaluation.rows import GivenFile
from fsr_core.workspace.files import fingerprint, slug

Weight = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Criterion(BaseModel):
    criterion: str
    explanation: str = ""
    weight: Weight


class Rubric(BaseModel):
    """A task's RACE criteria, by dimension."""

    dimension_weight: dict[str, Weight]
    criterions: dict[str, list[Criterion]]

    @model_validator(mode="after")
    def _weighs_something(self) -> Self:
        if set(self.criterions) != set(self.dimension_weight) or not any(self.dimension_weight.values()):
            raise ValueError("dimension_weight and criterions must name the same dimensions, with a weight above zero")
        if not all(any(one.weight for one in criteria) for criteria in self.criterions.values()):
            raise ValueError("each dimension needs a criterion with a weight above zero")
        return self


class Asked(BaseModel):
    model_config = ConfigDict(frozen=True)

    question: str = Field(validation_alias=AliasChoices("question", "prompt", "query", "problem"))
    """Exactly as given, since the benchmarks' scripts match on it."""

    @field_validator("question")
    @classmethod
    def _asks_something(cls, question: str) -> str:
        if not any(map(str.isalnum, question)):
            raise ValueError("it is empty")
        return question


class Task(Asked):
    id: int | str = ""
    facts: tuple[GoldFact, ...] = ()
    by_figure: bool | None = None
    """Whether its facts count by their figures, or by their quotes."""
    answer: str = Field(default="", coerce_numbers_to_str=True)
    """The true short answer."""
    reference: str = Field(default="", validation_alias=AliasChoices("reference", "baseline_answer"))
    """The report that ours is compared with."""
    rubric: Rubric | None = None

    @property
    def key(self) -> str:
        """Names its folder and its results. Ids such as `a.1` and `A-1` have the same slug."""
        return f"{slug(str(self.id), 24)}-{fingerprint(str(self.id))[:4]}"

    @field_validator("facts")
    @classmethod
    def _can_be_found(cls, facts: tuple[GoldFact, ...]) -> tuple[GoldFact, ...]:
        if not all(fact.anchors or fact.quotes for fact in facts):
            raise ValueError("each needs anchors or quotes, by which to find it in a report")
        return facts

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, row: Any) -> Any:
        """A table saved as JSON has null for an empty cell."""
        return {name: value for name, value in row.items() if value is not None} if isinstance(row, dict) else row

    @model_validator(mode="before")
    @classmethod
    def _deciphered(cls, row: Any) -> Any:
        """BrowseComp ships its problems and answers enciphered with each row's `canary`."""
        if not isinstance(row, dict) or not isinstance(row.get("canary"), str):
            return row
        key = hashlib.sha256(row["canary"].encode()).digest()
        try:
            ciphers = {name: base64.b64decode(str(row[name]), validate=True) for name in ("problem", "answer")}
            plain = {name: bytes(a ^ b for a, b in zip(data, cycle(key))).decode() for name, data in ciphers.items()}
        except (KeyError, ValueError):
            raise ValueError("its canary does not decipher problem and answer; if they are plain, drop it") from None
        return row | plain


class _Reference(Asked):
    article: str = Field(min_length=1, validation_alias=AliasChoices("article", "baseline_answer", "reference"))


class _Criteria(Asked, Rubric):
    pass


Extra = TypeVar("Extra", _Reference, _Criteria)


def one_task(question: str) -> Task:
    if not any(map(str.isalnum, question)):
        raise FsrError("The question is empty. Say what to research.")
    return Task(id=1, question=question.strip())


def read_tasks(
    file: GivenFile,
    *,
    references: GivenFile | None = None,
    criteria: GivenFile | None = None,
    ids: Sequence[str] = (),
    limit: int | None = None,
) -> list[Task]:
    """A task with no id gets its place in the file. References and criteria are matched to tasks by the question."""
    by_id: dict[str, Task] = {}
    rows = file.rows(Task)
    # Settled for the whole file, so that all its tasks are scored by one rule, whichever are chosen.
    by_figure = all(fact.anchors for task in rows.values() for fact in task.facts)
    for place, (line, task) in enumerate(rows.items(), 1):
        id = place if task.id == "" else task.id
        if str(id).strip() in by_id:
            raise file.fault(line, f"the id {id} was used before")
        by_id[str(id).strip()] = task.model_copy(update={"id": id, "by_figure": by_figure})
    if unknown := [id for id in ids if id not in by_id]:
        raise FsrError(f"{file.name} has no task with the id {unknown[0]}.")
    tasks = [task for id, task in by_id.items() if not ids or id in ids][:limit]
    if references:
        tasks = _joined(tasks, references, _Reference, lambda row: {"reference": row.article})
    if criteria and not all(task.reference for task in tasks):
        raise FsrError("RACE scores a report against a reference report. Give those as well as the criteria.")
    if criteria:
        tasks = _joined(tasks, criteria, _Criteria, lambda row: {"rubric": Rubric(**row.model_dump())})
    return tasks


def find_task(file: GivenFile, question: str) -> Task:
    found = next((task for task in read_tasks(file) if _words(task.question) == _words(question)), None)
    if found is None:
        raise FsrError(f"{file.name} has no row with the question “{question[:80]}”.")
    return found


def _joined(
    tasks: list[Task], file: GivenFile, kind: type[Extra], fields: Callable[[Extra], dict[str, Any]]
) -> list[Task]:
    rows = {_words(row.question): row for row in file.rows(kind).values()}
    if missing := [task for task in tasks if _words(task.question) not in rows]:
        raise FsrError(f"{file.name} has no row with the question of task {missing[0].id}.")
    return [task.model_copy(update=fields(rows[_words(task.question)])) for task in tasks]


def _words(question: str) -> str:
    return " ".join(question.split())

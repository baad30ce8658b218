"""What the rules make of one claim."""

from dataclasses import dataclass, field
from typing import Literal

from fsr_core.citations.rules.facts import Fact

Outcome = Literal["pass", "suspect", "fail"]


@dataclass(frozen=True)
class Working:
    """How a computed figure follows from its inputs."""

    figure: str
    arithmetic: str
    result: float
    inputs: tuple[tuple[str, str], ...]
    """Each value as written, and the id of the passage that holds it."""


@dataclass(frozen=True)
class Cells:
    """The supported figures of a table row, which the rows below it may be computed from."""

    written: tuple[Fact, ...] = ()
    exact: tuple[Fact, ...] = ()
    """The same with the precision of their passages."""


@dataclass(frozen=True)
class Finding:
    outcome: Outcome
    reasons: tuple[str, ...] = ()
    verbatim: bool = False
    has_figures: bool = False
    workings: tuple[Working, ...] = ()
    cells: Cells = field(default=Cells(), compare=False, repr=False)

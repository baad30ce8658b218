"""What the rules make of one claim."""

from dataclasses import dataclass, field
from typing import Literal

from fsr_core.citations.rules.facts import Fact

Outcome = Literal["pass", "suspect", "fail"]


@dataclass(frozen=True)
class Located:
    """Where a passage gives a figure of the claim."""

    figure: str
    position: int
    """The figure's column in a row, or 0 in a sentence."""
    source: str
    """The passage's id."""
    text: str
    """As the passage writes it."""
    value: float
    """Unrounded, with its sign and scale, in the claim's unit of measure. 12% is 0.12."""


@dataclass(frozen=True)
class Working:
    """How a computed figure follows from its inputs."""

    figure: str
    arithmetic: str
    result: float
    inputs: tuple[tuple[str, str], ...]
    """Each value as written, and the id of the passage that holds it."""
    position: int = 0
    formula: str = field(default="", compare=False)
    """Such as `{0} / {1} - 1`. On `values` it gives the figure with its scale, as a Located's value has it."""
    values: tuple[float, ...] = field(default=(), compare=False)


@dataclass(frozen=True)
class Cells:
    """The supported figures of a table row, which the rows below it may be computed from."""

    written: tuple[Fact, ...] = ()
    exact: tuple[Fact, ...] = ()
    """The same with the precision of their passages."""
    repeats: tuple[tuple[Fact, Fact], ...] = ()
    """Each that a passage gives, with the passage's."""


@dataclass(frozen=True)
class Finding:
    outcome: Outcome
    reasons: tuple[str, ...] = ()
    verbatim: bool = False
    workings: tuple[Working, ...] = ()
    located: tuple[Located, ...] = ()
    failed_cells: tuple[int, ...] = ()
    """Of a row that fails in these columns and in nothing else."""
    loose: tuple[tuple[str, int], ...] = ()
    """The quantities that no cited passage gives and that do not follow, each with its column."""

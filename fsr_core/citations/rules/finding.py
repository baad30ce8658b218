"""What the rules make of one claim."""

from dataclasses import dataclass
from typing import Literal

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
class Finding:
    outcome: Outcome
    reasons: tuple[str, ...] = ()
    verbatim: bool = False
    has_figures: bool = False
    workings: tuple[Working, ...] = ()

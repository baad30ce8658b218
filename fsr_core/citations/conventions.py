"""What a claim's sources settle outside the passages that it cites: which numbers are names, and scales stated once."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Declaration:
    """A line such as `(Dollars in millions)`, as it bears on a passage further down."""

    source: str
    """The id of the passage that holds the line."""
    line: str
    scale: float
    currency: str
    is_certain: bool = False
    """Whether the passage stands in the part of the document that the line speaks for."""


@dataclass(frozen=True)
class Conventions:
    names: tuple[str, ...] = ()
    """The claim's numbers that are names, alone and with the word that sources put after them: `340`, `340 sales`."""
    scales: tuple[tuple[str, Declaration], ...] = ()
    """Each with the id of the cited passage that it may hold for."""

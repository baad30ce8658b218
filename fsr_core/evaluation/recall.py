"""Fact recall: the share of a question's gold facts that a report's body holds."""

import re
from collections.abc import Sequence

from pydantic import BaseModel, ConfigDict

_OPENING = 80


class Quote(BaseModel):
    model_config = ConfigDict(frozen=True)

    quote: str


class GoldFact(BaseModel):
    model_config = ConfigDict(frozen=True)

    text: str = ""
    anchors: tuple[str, ...] = ()
    """Its figures, the main one first."""
    quotes: tuple[Quote, ...] = ()
    """The words in which sources state it."""


def fact_recall(facts: Sequence[GoldFact], body: str, *, by_figure: bool | None = None) -> float:
    """A fact counts by its first figure, as a whole number, or by the first 80 letters and digits of a quote.

    Unless `by_figure` says which, figures decide when every fact has one. `body` should be free of citations.
    """
    by_figure = all(fact.anchors for fact in facts) if by_figure is None else by_figure
    letters = _letters(body)

    def holds(fact: GoldFact) -> bool:
        if fact.anchors and (by_figure or not fact.quotes):
            return bool(re.search(rf"(?<!\d)(?<!\d[.,]){re.escape(fact.anchors[0])}(?![.,]?\d)", body))
        return any(opening in letters for one in fact.quotes if (opening := _letters(one.quote)[:_OPENING]))

    return sum(map(holds, facts)) / len(facts) if facts else 0


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())

"""Choosing what to quote: the most telling excerpts that fit, each point once, each passage in one section."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from fsr_core.research.extractive.excerpts import Excerpt
from fsr_core.research.extractive.quoting import is_quotable, overhead_of_passage, overhead_of_source
from fsr_core.research.extractive.relevance import Found
from fsr_core.research.extractive.series import document_of
from fsr_core.retrieval.embeddings import Vectors

_LEAST_WORTH = 0.35
_LEAST_WORTH_AS_CONTEXT = 0.2
"""For a sentence beside one that is quoted."""
_LEAST_WORTH_OF_A_TABLE = 0.62
"""A table takes more reading than a sentence."""
_SHORT_TABLE = 5
"""A table of so few rows is best shown whole."""
_RELATED, _SAME = 0.6, 0.9
"""How alike two sentences are when they start to overlap, and when one is the other reworded."""


@dataclass(frozen=True)
class Demand:
    found: Found
    words: int
    favoured: Collection[str] = ()
    """Ids of passages that keep their place unless something is clearly better."""


def choose(demands: Sequence[Demand], words: int | None = None) -> list[list[Excerpt]]:
    """For each demand its excerpts, best first. Each keeps to its own length, and together they keep to `words`."""
    shelves = [_Shelf(demand) for demand in demands]
    left = sum(demand.words for demand in demands) if words is None else words
    while offers := [(offer, shelf) for shelf in shelves if (offer := shelf.best(left))]:
        (_, n), shelf = max(offers, key=lambda offer: offer[0][0])
        shelf.open[n] = False
        if is_quotable(excerpt := shelf.found.excerpts[n]):
            left -= shelf.take(n)
            for other in shelves:
                other.heed(excerpt, shelf.found.vectors[n], own=other is shelf)
    return [shelf.taken for shelf in shelves]


class _Shelf:
    """What one demand may still take, and what each excerpt would add and cost."""

    def __init__(self, demand: Demand) -> None:
        self.found, self._left = demand.found, demand.words
        self.taken: list[Excerpt] = []
        excerpts = self.found.excerpts
        self.open = np.full(len(excerpts), self.found.answers)
        self._worth = self.found.scores.copy()
        self._favour = 0.1 * np.array([excerpt.evidence.id in demand.favoured for excerpt in excerpts])
        self._repeats = np.zeros(len(excerpts))
        self._is_row = np.array([bool(excerpt.row) for excerpt in excerpts], bool)
        self._least = np.where(self._is_row, _LEAST_WORTH_OF_A_TABLE, _LEAST_WORTH)
        self._passages = np.array([excerpt.evidence.id for excerpt in excerpts], str)
        self._documents = np.array(
            [document_of(e.evidence.source) + e.evidence.source.published for e in excerpts], str
        )
        self._own = np.array([self._words_of(excerpt) for excerpt in excerpts])
        self._for_passage = np.array([overhead_of_passage(excerpt.evidence) for excerpt in excerpts])
        self._for_source = np.array([overhead_of_source(excerpt.evidence.source) for excerpt in excerpts])

    def best(self, left: int) -> tuple[float, int] | None:
        """The gain and the place of the excerpt to take next. A demand that has nothing yet has a head start."""
        gains = self._worth - self._repeats
        fits = self._own + self._for_passage + self._for_source <= min(left, self._left)
        if not (allowed := self.open & fits & (gains >= self._least)).any():
            return None
        gains += self._favour
        n = int(np.where(allowed, gains, -np.inf).argmax())
        return gains[n] + 0.45 * (not self.taken), n

    def take(self, n: int) -> int:
        """Returns the words that it took."""
        cost, excerpts = int(self._own[n] + self._for_passage[n] + self._for_source[n]), self.found.excerpts
        self._left -= cost
        self.taken += [excerpt for excerpt in excerpts[n].with_needs() if excerpt not in self.taken]
        beside = self._passages == self._passages[n]
        self._for_passage[beside] = 0
        if not self._is_row[n]:
            self._least[beside] = _LEAST_WORTH_AS_CONTEXT
        elif beside.sum() <= _SHORT_TABLE and self._least[n] == _LEAST_WORTH_OF_A_TABLE:
            self._worth[beside] += 0.1
            self._least[beside] = _LEAST_WORTH
        self._for_source[self._documents == self._documents[n]] = 0
        self._own[beside] = [self._words_of(excerpts[other]) for other in np.flatnonzero(beside)]
        return cost

    def heed(self, taken: Excerpt, vector: Vectors, *, own: bool) -> None:
        """What repeats an excerpt that was taken is worth less, or nothing."""
        excerpts, elsewhere = self.found.excerpts, self._passages != taken.evidence.id
        if not own:
            self.open &= elsewhere
        if taken.row:
            for n in np.flatnonzero(self.open & self._is_row & elsewhere):
                self.open[n] = not (excerpts[n].label == taken.label and excerpts[n].adds_no_figure_to(taken))
        elif self.found.vectors.shape[1:] == vector.shape:
            alike = self.found.vectors @ vector
            for n in np.flatnonzero(self.open & ~self._is_row & (alike > _RELATED)):
                same_figures = excerpts[n].adds_no_figure_to(taken)
                self.open[n] = not (same_figures and alike[n] > _SAME)
                overlap = (alike[n] - _RELATED) / (1 - _RELATED)
                self._repeats[n] = max(self._repeats[n], overlap * (0.35 if same_figures else 0.1))

    def _words_of(self, excerpt: Excerpt) -> int:
        return sum(one.words for one in excerpt.with_needs() if one not in self.taken)

"""Choosing what to quote: the most telling excerpts that fit, each point once, each passage in one section."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from fsr_core.report.labels import Labels
from fsr_core.research.extractive.excerpts import Excerpt
from fsr_core.research.extractive.quoting import document_of, is_quotable, overhead_of_passage, source_line
from fsr_core.research.extractive.relevance import Found
from fsr_core.research.extractive.terms import places_by
from fsr_core.research.writing.length import count_words
from fsr_core.retrieval.embeddings import Vectors

_LEAST_WORTH = 0.35
_LEAST_WORTH_AS_CONTEXT = 0.2
"""For a sentence beside one that is quoted."""
_LEAST_WORTH_OF_A_TABLE = 0.62
"""A table takes more reading than a sentence."""
_COST_OF_A_TABLES_WORD, _COST_OF_ANOTHER_TABLE = 0.0015, 0.03
_SLIGHT = 9
"""A sentence of fewer words needs as much: it would get in only because it fits the last gap."""
_RELATED, _SAME = 0.6, 0.9
"""How alike two sentences are when they start to overlap, and when one is the other reworded."""


@dataclass(frozen=True)
class Demand:
    found: Found
    words: int
    favoured: Collection[str] = ()
    """Ids of passages that keep their place unless something is clearly better."""


def choose(demands: Sequence[Demand], labels: Labels, words: int | None = None) -> list[list[Excerpt]]:
    """For each demand its excerpts, best first. Each keeps to its own length, and together they keep to `words`."""
    shelves = [_Shelf(demand, labels) for demand in demands]
    left = sum(demand.words for demand in demands) if words is None else words
    while offers := [(offer, shelf) for shelf in shelves if (offer := shelf.best(left))]:
        (_, n), shelf = max(offers, key=lambda offer: offer[0][0])
        shelf.open[n] = False
        if is_quotable(excerpt := shelf.found.excerpts[n]):
            left -= shelf.take(n)
            for other, one in product(shelves, excerpt.with_needs() if excerpt.row else [excerpt]):
                other.heed(one, shelf.found.vectors[n], own=other is shelf)
    return [shelf.taken for shelf in shelves]


class _Shelf:
    """What one demand may still take, and what each excerpt would add and cost."""

    def __init__(self, demand: Demand, labels: Labels) -> None:
        self.found, self._left = demand.found, demand.words
        self.taken: list[Excerpt] = []
        self._quoted: set[Excerpt] = set()
        excerpts = self.found.excerpts
        self.open = np.full(len(excerpts), True)
        self._worth = self.found.scores.copy()
        self._favour = 0.1 * np.array([excerpt.evidence.id in demand.favoured for excerpt in excerpts])
        self._repeats = np.zeros(len(excerpts))
        self._is_row = np.array([bool(excerpt.row) for excerpt in excerpts], bool)
        slight = np.array([excerpt.words < _SLIGHT for excerpt in excerpts], bool)
        self._least = np.where(self._is_row | slight, _LEAST_WORTH_OF_A_TABLE, _LEAST_WORTH)
        self._of_passage = places_by([excerpt.evidence.id] for excerpt in excerpts)
        self._of_document = places_by([document_of(excerpt.evidence.source)] for excerpt in excerpts)
        self._of_label = places_by([excerpt.label] if excerpt.row else [] for excerpt in excerpts)
        self._of_particular = places_by(excerpt.particulars for excerpt in excerpts)
        self._own = np.array([self._words_of(excerpt) for excerpt in excerpts])
        self._for_passage = np.array([overhead_of_passage(excerpt.evidence) for excerpt in excerpts])
        self._for_source = np.zeros(len(excerpts), int)
        for places in self._of_document.values():
            self._for_source[places] = count_words(source_line(excerpts[places[0]].evidence.source, labels))
        self._particulars = np.array([len(excerpt.particulars) for excerpt in excerpts])

    def best(self, left: int) -> tuple[float, int] | None:
        """The gain and the place of the excerpt to take next. A demand that has nothing yet has a head start."""
        gains = self._worth - self._repeats - self._is_row * (self._own + self._for_passage) * _COST_OF_A_TABLES_WORD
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
        self.taken.append(excerpts[n])
        self._quoted.update(excerpts[n].with_needs())
        beside = self._of_passage[excerpts[n].evidence.id]
        if not self._is_row[n]:
            self._least[beside] = _LEAST_WORTH_AS_CONTEXT
        elif self._for_passage[n]:
            self._worth[np.setdiff1d(np.flatnonzero(self._is_row), beside)] -= _COST_OF_ANOTHER_TABLE
        self._for_passage[beside] = 0
        self._for_source[self._of_document[document_of(excerpts[n].evidence.source)]] = 0
        self._own[beside] = [self._words_of(excerpts[other]) for other in beside]
        return cost

    def heed(self, taken: Excerpt, vector: Vectors, *, own: bool) -> None:
        """What repeats an excerpt that was taken is worth less, or nothing."""
        if not own:
            self.open[self._of_passage[taken.evidence.id]] = False
        if taken.row:
            for n in self._of_label[taken.label]:
                row = self.found.excerpts[n]
                self.open[n] &= row.evidence.id == taken.evidence.id or not row.adds_no_figure_to(taken)
        elif self.found.vectors.shape[1:] == vector.shape:
            alike = self.found.vectors @ vector
            related, same_figures = self.open & ~self._is_row & (alike > _RELATED), self._add_no_figure_to(taken)
            self.open &= ~(related & same_figures & (alike > _SAME))
            overlap = related * (alike - _RELATED) / (1 - _RELATED)
            self._repeats = np.maximum(self._repeats, overlap * np.where(same_figures, 0.35, 0.1))

    def _add_no_figure_to(self, taken: Excerpt) -> NDArray[np.bool_]:
        """Which sentences have no figure or period of their own. All at once: a long digest asks thousands of times."""
        unshared = self._particulars.copy()
        for particular in taken.particulars:
            unshared[self._of_particular[particular]] -= 1
        return np.asarray(unshared == 0)

    def _words_of(self, excerpt: Excerpt) -> int:
        return sum(one.words for one in excerpt.with_needs() if one not in self._quoted)

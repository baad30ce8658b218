"""The signs that an excerpt bears on a question: its meaning, its words, and the kind of thing that it says."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from fsr_core.research.extractive import series
from fsr_core.research.extractive.candidates import Candidates
from fsr_core.research.extractive.excerpts import Excerpt, frame_of
from fsr_core.research.extractive.request import Question
from fsr_core.research.extractive.terms import keywords, label_terms, pattern, stem, stems
from fsr_core.retrieval.embeddings import Vectors
from fsr_core.text.words import CJK
from fsr_core.workspace.sources import Evidence

Scores = NDArray[np.float64]
MOVES, CAUSES, _ASKS_WHY = pattern("moves"), pattern("causes"), pattern("asks_why")


def by_meaning(
    excerpts: Sequence[Excerpt], vectors: Vectors, asked: Vectors, embed: Callable[[Sequence[str]], Vectors]
) -> Scores:
    """A sentence often matters for the company that it keeps, so its passage and its source count too."""
    own = (vectors @ asked).astype(float)
    passage = _best_of([excerpt.evidence.id for excerpt in excerpts], own, 2)
    passage = np.maximum(passage, (passage + embed([frame_of(excerpt.evidence) for excerpt in excerpts]) @ asked) / 2)
    source = np.minimum(_best_of([excerpt.evidence.source.id for excerpt in excerpts], own, 3), passage + 0.2)
    return np.asarray(0.3 * own + 0.3 * passage + 0.5 * source)


def by_words(excerpts: Sequence[Excerpt], wording: "Wording", candidates: Candidates, *, alone: bool) -> Scores:
    """`alone` is for when there is no model of meaning."""
    searched = np.array([candidates.searched.get(excerpt.evidence.id, 0) for excerpt in excerpts])
    held = np.array([wording.held(excerpt) for excerpt in excerpts])
    named = np.array([wording.named(excerpt) for excerpt in excerpts])
    on_topic = np.array([candidates.on_topic.get(excerpt.evidence.source.id, 0) for excerpt in excerpts])
    # Words alone cannot tell what "Which solutions are there?" is about, but the rest of the request can.
    return np.asarray(
        alone * np.minimum(on_topic - 0.3, 0) + 0.15 * held / (held.max() or 1) + 0.25 * named + 0.1 * searched
    )


def by_kind(excerpts: Sequence[Excerpt], question: Question) -> Scores:
    """Figures, the right period and what other sources say too tell more. Restating the question tells nothing."""
    asked = set(stems(question.whole))
    said = [() if excerpt.row else stems(excerpt.text) for excerpt in excerpts]
    pairs = [{pair for pair in pairwise(words) if not asked.issuperset(pair)} for words in said]
    # What one series of reports says in each issue is not confirmed by that.
    voices = (series.title_words(excerpt.evidence.source) for excerpt in excerpts)
    spread = Counter(pair for pair, _ in {(p, voice) for own, voice in zip(pairs, voices, strict=True) for p in own})
    confirmed = np.array([min(sum(spread[pair] > 2 for pair in own) / 8, 1) for own in pairs])
    restates = np.array([len(asked.intersection(words)) / (len(set(words)) or 1) for words in said])
    timely = np.maximum(
        series.timeliness(question.meant, [excerpt.evidence.source for excerpt in excerpts]),
        [series.names_the_quarter(question.meant, excerpt.text) for excerpt in excerpts],
    )
    form = np.array([0.06 * bool(excerpt.figures) - 0.08 * excerpt.is_rough for excerpt in excerpts])
    if series.OVER_TIME.search(question.meant):
        form += 0.08 * np.array([bool(excerpt.row and excerpt.figures) for excerpt in excerpts])
    if _ASKS_WHY.search(f"{question.text} {question.sequel}"):
        form += 0.1 * np.array([bool(CAUSES.search(excerpt.text)) for excerpt in excerpts])
    return np.asarray(0.2 * confirmed - 0.3 * restates - 0.3 * (1 - timely) + form)


class Wording:
    """The question's terms. A rare one counts for more than a common one, and its own for more than its context's."""

    def __init__(self, question: Question, candidates: Candidates) -> None:
        spread = Counter(term for evidence in candidates.passages for term in set(stems(evidence.text)))
        self._over_time = bool(series.OVER_TIME.search(question.meant))
        self._weights: dict[str, float] = {}
        shares = (question.context, 0.8 if question.leans else 0.2), (question.sequel, 0.4), (question.text, 1)
        for text, share in shares:
            words = [stem(word) for word in keywords(text) if word not in candidates.understood]
            self._weights |= {w: share * math.log(1 + len(candidates.passages) / (spread[w] + 3)) for w in words}
            pairs = (pair for pair in pairwise(stems(text)) if set(pair) <= set(words))
            self._weights |= {" ".join(pair): min(self._weights[word] for word in pair) for pair in pairs}
        needed = self._weights.keys() & map(stem, keywords(question.whole if question.leans else question.text))
        # Unspaced text is compared in pairs of characters. A pair that straddles two words is no word to be missed.
        seen = {letter for term in needed if spread[term] and not term.isascii() for letter in term}
        straddling = {term for term in needed if not spread[term] and re.match(f"[{CJK}]", term) and seen & set(term)}
        self._needed = {term: self._weights[term] for term in sorted(needed - straddling)}

    def held(self, excerpt: Excerpt) -> float:
        """The weight of the terms in an excerpt, or to a lesser degree above it or near it."""
        places = (excerpt.gist, 1), (frame_of(excerpt.evidence), 0.7), (excerpt.evidence.text, 0.25)
        shares = {term: share for text, share in reversed(places) for term in _terms(text) & self._weights.keys()}
        return math.fsum(share * self._weights[term] for term, share in shares.items())

    def named(self, excerpt: Excerpt) -> float:
        """How much of a row's label, and of its group's, the question names."""
        labels = [label_terms(text) for text in (excerpt.label, excerpt.gist) if excerpt.row]
        named = sum(len(label & self._weights.keys()) / len(label) for label in labels if label) / 2
        # Unless a series is sought, a row that names one word of a long question is no answer to it.
        share = math.fsum(self._needed.get(term, 0) for term in set(stems(excerpt.gist))) / (
            sum(self._needed.values()) or 1
        )
        return named if self._over_time else named * min(2 * share, 1)

    def covered(self, evidence: Evidence) -> float:
        """The share of the question that a passage speaks of."""
        terms = _terms(evidence.text) | _terms(frame_of(evidence)) | _terms(evidence.source.title)
        total = sum(self._needed.values())
        return sum(weight for term, weight in self._needed.items() if term in terms) / total if total else 1


@lru_cache(maxsize=8192)
def _terms(text: str) -> frozenset[str]:
    """Stems, and pairs of neighbours."""
    words = stems(text)
    return frozenset((*words, *map(" ".join, pairwise(words))))


def _best_of(groups: Sequence[str], values: Scores, count: int) -> Scores:
    """For each value, the mean of the highest few in its group."""
    members: dict[str, list[float]] = {}
    for group, value in zip(groups, values, strict=True):
        members.setdefault(group, []).append(value)
    means = {group: np.mean(sorted(own)[-count:]) for group, own in members.items()}
    return np.array([means[group] for group in groups])

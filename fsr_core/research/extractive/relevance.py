"""The excerpts in the archive that bear on a question, how much, and whether the sources cover it at all."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from fsr_core.research.extractive.candidates import find_candidates
from fsr_core.research.extractive.excerpts import BOILERPLATE, Excerpt, excerpts_of, frame_of
from fsr_core.research.extractive.request import Question
from fsr_core.research.extractive.terms import bags, stem_sequence, stems
from fsr_core.research.extractive.trends import rows_named
from fsr_core.retrieval.coverage import Coverage, coverage_of
from fsr_core.retrieval.embeddings import Vectors
from fsr_core.retrieval.period_fit import LIKELY, is_report
from fsr_core.retrieval.ranking import embedder_for
from fsr_core.retrieval.scope import Scope, scope_of
from fsr_core.retrieval.search import words_to_find
from fsr_core.workspace.sources import Evidence
from fsr_core.workspace.workspace import Workspace

Scores = NDArray[np.float64]
_NAMED = 1.3
"""The score of a row that the question names, which is quoted whatever its table costs."""
_WORDS_A_CANDIDATE = 16
_FEWEST_CANDIDATES, _MOST_CANDIDATES = 40, 400
_ENOUGH_WORDS, _CLOSE, _CLOSE_TO_A_HEADING = 0.4, 0.45, 0.3
"""What the best passage must have to be quoted at all: this share of the question's words, or this close a meaning."""


@dataclass(frozen=True)
class Found:
    question: Question
    coverage: Coverage
    excerpts: tuple[Excerpt, ...]
    """Empty when nothing is close enough to the question."""
    scores: Scores
    """The best has 1."""
    vectors: Vectors
    named: tuple[Excerpt, ...] = ()
    """The rows that the question names."""

    @property
    def scope(self) -> Scope:
        return self.coverage.scope

    def only(self, keep: Callable[[Excerpt], bool]) -> "Found":
        kept = [n for n, excerpt in enumerate(self.excerpts) if keep(excerpt)]
        excerpts = tuple(self.excerpts[n] for n in kept)
        return replace(self, excerpts=excerpts, scores=self.scores[kept], vectors=self.vectors[kept])

    def best(self) -> list[Excerpt]:
        """The best excerpt, if there is any."""
        return [self.excerpts[n] for n in self.ranked()[:1]]

    def ranked(self) -> list[int]:
        """Places in `excerpts`, best first."""
        return [int(n) for n in (-self.scores).argsort(kind="stable")]


def find(
    workspace: Workspace, question: Question, words: int, leads: Sequence[str] = (), noted: Sequence[Evidence] = ()
) -> Found:
    """Looks deep enough to fill `words`, and also where `leads` point. With `noted` passages, only in those."""
    scope = scope_of(workspace, question.text)
    if question.context and (question.leans or not scope.subjects):
        scope = scope_of(workspace, question.whole)
    coverage = coverage_of(workspace, question.text, scope)
    depth = min(max(words // _WORDS_A_CANDIDATE, _FEWEST_CANDIDATES), _MOST_CANDIDATES)
    passages = noted or list(filter(coverage.admits, find_candidates(workspace, question.meant, scope, depth, leads)))
    # Source ids follow the order in which pages arrived, which differs from run to run.
    passages = sorted(passages, key=lambda item: (item.source.sha256, item.number))
    excerpts = tuple(excerpt for item in passages for excerpt in excerpts_of(item, or_whole=bool(noted)))
    fragments = (item for item in passages if not BOILERPLATE.search(item.text))
    excerpts = excerpts or tuple(excerpt for item in fragments for excerpt in excerpts_of(item, or_whole=True))
    nothing = Found(question, coverage, (), np.zeros(0), bags([]))
    if not excerpts:
        return nothing
    embedder = embedder_for(question.whole)
    embed = embedder.embed if embedder else bags
    bare = words_to_find(question.lead, scope.groups[0])
    vectors, (own, whole) = embed([excerpt.gist for excerpt in excerpts]), embed([bare, question.whole])
    asked = 2 * own + whole * (2 if question.leans else 1)
    passages = list(dict.fromkeys(excerpt.evidence for excerpt in excerpts))
    wording = _Wording(words_to_find(question.whole, scope.groups[0]) if question.leans else bare, passages)
    # A heading such as "Outlook" asks for a kind of passage, which no passage is very close to.
    least = _CLOSE if question.text.endswith(("?", "？")) or len(question.text.split()) > 4 else _CLOSE_TO_A_HEADING
    is_close = bool(embedder) and (vectors @ np.stack([own, whole][: 1 + question.leans]).T).max() >= least
    if not (noted or is_close or any(wording.is_met_by(item, question, 2 if embedder else 1) for item in passages)):
        return nothing
    scores = _by_meaning(excerpts, vectors, asked / (np.linalg.norm(asked) or 1), embed) + _by_form(excerpts, wording)
    scores += _by_news(excerpts, stems(question.whole))
    fits = {source: fit for group in scope.groups for source, fit in group.fits.items()}
    scores += 0.6 * np.array([fits.get(excerpt.evidence.source, 1) - 1 for excerpt in excerpts])
    fitting = (excerpts[n] for n in (-scores).argsort(kind="stable"))
    named = rows_named(bare, [excerpt for excerpt in fitting if fits.get(excerpt.evidence.source, 1) > LIKELY])
    is_named = np.array([excerpt in named for excerpt in excerpts])
    # Where every sign is faint the best excerpt may score below zero, and it is still the best.
    best = max(scores[~is_named].max(initial=-1), scores.max() * 2 / 3)
    scores = np.where(is_named, _NAMED + scores / 10, 1 + (scores - best) / max(best, 0.25))
    return Found(question, coverage, excerpts, scores, vectors, tuple(named))


def _by_meaning(
    excerpts: Sequence[Excerpt], vectors: Vectors, asked: Vectors, embed: Callable[[Sequence[str]], Vectors]
) -> Scores:
    """A sentence often matters for the company that it keeps, so its passage and its source count as much."""
    own = (vectors @ asked).astype(float)
    passage = _best_of([excerpt.evidence.id for excerpt in excerpts], own, 2)
    passage = np.maximum(passage, (passage + embed([frame_of(excerpt.evidence) for excerpt in excerpts]) @ asked) / 2)
    source = np.minimum(_best_of([excerpt.evidence.source.id for excerpt in excerpts], own, 3), passage + 0.2)
    return np.asarray((own + passage + source) / 3)


def _by_news(excerpts: Sequence[Excerpt], asked: frozenset[str]) -> Scores:
    """A sentence that only restates the question tells nothing. One whose other phrases several voices use does."""
    said = [() if excerpt.row else stem_sequence(excerpt.text) for excerpt in excerpts]
    phrases = [{pair for pair in pairwise(words) if not asked.issuperset(pair)} for words in said]
    # What one company says in each of its reports is not confirmed by that.
    sources = (excerpt.evidence.source for excerpt in excerpts)
    voices = (source.profile.subject if is_report(source.profile) else source.id for source in sources)
    spread = Counter(pair for pair, _ in {(p, voice) for own, voice in zip(phrases, voices, strict=True) for p in own})
    confirmed = np.array([min(sum(spread[pair] > 2 for pair in own) / 8, 1) for own in phrases])
    restates = np.array([len(asked.intersection(words)) / (len(set(words)) or 1) for words in said])
    return np.asarray(0.25 * (confirmed - restates))


def _by_form(excerpts: Sequence[Excerpt], wording: "_Wording") -> Scores:
    """The question's own words and a figure count for an excerpt, and being broken off counts against it."""
    words = np.array([wording.in_excerpt(excerpt) for excerpt in excerpts])
    return np.asarray(0.2 * words + 0.1 * np.array([bool(one.figures) - one.is_rough for one in excerpts]))


class _Wording:
    """The question's words. A rare one counts for more than a common one."""

    def __init__(self, question: str, passages: Sequence[Evidence]) -> None:
        spread = Counter(term for evidence in passages for term in stems(evidence.text))
        # Unspaced text is compared in pairs of characters. A pair that straddles two words is no word to be missed.
        seen = {letter for term in stems(question) if spread[term] and not term.isascii() for letter in term}
        terms = (term for term in stems(question) if spread[term] or term.isascii() or seen.isdisjoint(term))
        self._weights = {term: math.log(1 + len(passages) / (spread[term] + 3)) for term in terms}

    def is_met_by(self, evidence: Evidence, question: Question, fewest: int) -> bool:
        """Whether a passage has enough of them, by their weight or by their number."""
        terms = stems(evidence.text) | stems(frame_of(evidence)) | stems(evidence.source.title)
        count = len(terms & self._weights.keys())
        if question.context.endswith((":", "：")):  # one side of a subject, which the passage has to be on
            return count > 0 and not terms.isdisjoint(stems(question.context))
        return self._share(terms) >= _ENOUGH_WORDS or count >= max(fewest, _ENOUGH_WORDS * len(self._weights))

    def in_excerpt(self, excerpt: Excerpt) -> float:
        return self._share(stems(excerpt.gist) | stems(frame_of(excerpt.evidence)))

    def _share(self, terms: frozenset[str]) -> float:
        total = math.fsum(self._weights.values())
        return math.fsum(self._weights[term] for term in terms & self._weights.keys()) / total if total else 1


def _best_of(groups: Sequence[str], values: Scores, count: int) -> Scores:
    """For each value, the mean of the highest few in its group."""
    members: dict[str, list[float]] = {}
    for group, value in zip(groups, values, strict=True):
        members.setdefault(group, []).append(value)
    means = {group: np.mean(sorted(own)[-count:]) for group, own in members.items()}
    return np.array([means[group] for group in groups])

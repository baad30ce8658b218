"""The excerpts in the archive that bear on a question, how much, and whether the sources cover it at all."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from fsr_core.research.extractive.candidates import find_candidates
from fsr_core.research.extractive.excerpts import BOILERPLATE, Excerpt, excerpts_of, frame_of
from fsr_core.research.extractive.request import Question
from fsr_core.research.extractive.terms import bags, pattern, places_by, stem_sequence, stems
from fsr_core.research.extractive.trends import rows_named
from fsr_core.research.extractive.wording import WordMatch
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
_WORDS_A_CANDIDATE = 24
_FEWEST_CANDIDATES, _MOST_CANDIDATES = 40, 400
_CLOSE, _CLOSE_TO_A_HEADING = 0.45, 0.3
"""Without enough of the question's words, some excerpt must be this close in meaning for any to be quoted."""
_CONCLUSIONS, _PROCEDURE = pattern("conclusions"), pattern("procedure")


@dataclass(frozen=True)
class Found:
    question: Question
    coverage: Coverage
    excerpts: tuple[Excerpt, ...]
    """Empty when nothing is close enough to the question."""
    scores: Scores
    """The best has 1."""
    closeness: Scores
    """Of each excerpt alone, without its passage and its source."""
    vectors: Vectors
    named: tuple[Excerpt, ...] = ()
    """The rows that the question names."""

    @property
    def scope(self) -> Scope:
        return self.coverage.scope

    def only(self, keep: Callable[[Excerpt], bool]) -> "Found":
        kept = [n for n, excerpt in enumerate(self.excerpts) if keep(excerpt)]
        excerpts = tuple(self.excerpts[n] for n in kept)
        scores, closeness, vectors = self.scores[kept], self.closeness[kept], self.vectors[kept]
        return replace(self, excerpts=excerpts, scores=scores, closeness=closeness, vectors=vectors)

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
    excerpts, bare = _excerpts_in(passages, or_whole=bool(noted)), words_to_find(question.lead, scope.groups[0])
    wording = WordMatch(words_to_find(question.whole, scope.groups[0]) if question.leans else bare, excerpts)
    vectors, own, frames, answers = _compare(excerpts, question, bare, wording)
    if not (excerpts and (noted or answers)):
        return Found(question, coverage, (), own[:0], own[:0], vectors[:0])
    scores = _in_company(excerpts, own, frames) + _by_form(excerpts, wording)
    scores += _by_news(excerpts, stems(question.whole)) + _by_part(excerpts, question.text)
    fits = {source: fit for group in scope.groups for source, fit in group.fits.items()}
    scores += 0.6 * np.array([fits.get(excerpt.evidence.source, 1) - 1 for excerpt in excerpts])
    fitting = (excerpts[n] for n in (-scores).argsort(kind="stable"))
    named = rows_named(bare, [excerpt for excerpt in fitting if fits.get(excerpt.evidence.source, 1) > LIKELY])
    is_named = np.array([excerpt in named for excerpt in excerpts])
    # Where every sign is faint the best excerpt may score below zero, and it is still the best.
    best = max(scores[~is_named].max(initial=-1), scores.max() * 2 / 3)
    scores = np.where(is_named, _NAMED + scores / 10, 1 + (scores - best) / max(best, 0.25))
    return Found(question, coverage, excerpts, scores, own, vectors, tuple(named))


def _excerpts_in(passages: Sequence[Evidence], *, or_whole: bool) -> tuple[Excerpt, ...]:
    """Where no passage has a whole sentence or row, their fragments will do."""
    # Source ids follow the order in which pages arrived, which differs from run to run.
    passages = sorted(passages, key=lambda item: (item.source.sha256, item.number))
    excerpts = tuple(excerpt for item in passages for excerpt in excerpts_of(item, or_whole=or_whole))
    fragments = (item for item in passages if not BOILERPLATE.search(item.text))
    return excerpts or tuple(excerpt for item in fragments for excerpt in excerpts_of(item, or_whole=True))


def _compare(
    excerpts: Sequence[Excerpt], question: Question, bare: str, wording: WordMatch
) -> tuple[Vectors, Scores, Scores, bool]:
    """Their vectors, how close they and their frames are to the question, and whether any may answer it."""
    gists, frames = [one.gist for one in excerpts], [frame_of(one.evidence) for one in excerpts]
    if not (embedder := embedder_for(question.whole)):
        own, framed = (np.array([wording.share_in(text) for text in texts]) for texts in (gists, frames))
        return bags(gists), own, framed, wording.is_met(question, fewest=1)
    vectors, (lead, whole) = embedder.embed(gists), embedder.embed([bare, question.whole])
    asked = 2 * lead + whole * (2 if question.leans else 1)
    own, framed = ((each @ asked / np.linalg.norm(asked)).astype(float) for each in (vectors, embedder.embed(frames)))
    # A heading such as "Outlook" asks for a kind of passage, which no passage is very close to.
    least = _CLOSE if question.text.endswith(("?", "？")) or len(question.text.split()) > 4 else _CLOSE_TO_A_HEADING
    is_close = (vectors @ np.stack([lead, whole][: 1 + question.leans]).T).max(initial=0) >= least
    return vectors, own, framed, is_close or wording.is_met(question, fewest=2)


def _in_company(excerpts: Sequence[Excerpt], own: Scores, frames: Scores) -> Scores:
    """A sentence often matters for the company that it keeps, so its passage and its source count as much."""
    passage = _best_of([excerpt.evidence.id for excerpt in excerpts], own, 2)
    passage = np.maximum(passage, (passage + frames) / 2)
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


def _by_form(excerpts: Sequence[Excerpt], wording: WordMatch) -> Scores:
    """The question's own words and a figure count for an excerpt, and being broken off counts against it."""
    words = np.array([wording.share_in(one.gist, frame_of(one.evidence)) for one in excerpts])
    return np.asarray(0.2 * words + 0.1 * np.array([bool(one.figures) - one.is_rough for one in excerpts]))


def _by_part(excerpts: Sequence[Excerpt], question: str) -> Scores:
    """What a source concludes tells more than how it went about its work, unless that is the question."""
    headings = [excerpt.evidence.passage.heading for excerpt in excerpts]
    procedures = [bool(_PROCEDURE.search(heading)) and not _PROCEDURE.search(question) for heading in headings]
    return np.asarray(
        0.07 * (np.array([bool(_CONCLUSIONS.search(heading)) for heading in headings], int) - np.array(procedures))
    )


def _best_of(groups: Sequence[str], values: Scores, count: int) -> Scores:
    """For each value, the mean of the highest few in its group."""
    means = np.empty_like(values)
    for places in places_by([group] for group in groups).values():
        means[places] = np.sort(values[places])[-count:].mean()
    return means

"""The excerpts in the archive that bear on a question, how much, and whether they answer it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fsr_core.research.extractive import change, relevance_scores, series
from fsr_core.research.extractive.candidates import Candidates, find_candidates
from fsr_core.research.extractive.excerpts import BOILERPLATE, Excerpt, excerpts_of
from fsr_core.research.extractive.request import Question, proper_names, read_question
from fsr_core.research.extractive.terms import bags, keywords, label_terms
from fsr_core.research.extractive.timeline import points, series_of
from fsr_core.research.runs.run import Run
from fsr_core.retrieval.embeddings import Vectors
from fsr_core.workspace.sources import Evidence

_WORDS_A_CANDIDATE = 16
_FEWEST_CANDIDATES, _MOST_CANDIDATES = 40, 400


@dataclass(frozen=True)
class Found:
    question: Question
    names: tuple[str, ...]
    excerpts: tuple[Excerpt, ...]
    scores: relevance_scores.Scores
    """The best is about 1."""
    vectors: Vectors
    answers: bool
    """Whether the best of them is close enough to count as an answer."""
    series: tuple[Excerpt, ...] = ()
    """For a question about change: the row that answers it, from each period's report, oldest first."""
    subjects: tuple[str, ...] = ()
    """The series' measure, and its parts that moved most."""

    def only(self, keep: Callable[[Excerpt], bool]) -> "Found":
        kept = [n for n, excerpt in enumerate(self.excerpts) if keep(excerpt)]
        excerpts = tuple(self.excerpts[n] for n in kept)
        return replace(self, excerpts=excerpts, scores=self.scores[kept], vectors=self.vectors[kept])

    @property
    def whose(self) -> str:
        """The names, as the question writes them."""
        return " ".join(dict.fromkeys(w for w in re.findall(r"\w+", self.question.whole) if w.lower() in self.names))

    def ranked(self) -> list[int]:
        """Places in `excerpts`, best first."""
        return [int(n) for n in (-self.scores).argsort(kind="stable")]


def find(run: Run, text: str, words: int, leads: Sequence[str] = (), noted: Sequence[Evidence] = ()) -> Found:
    """Looks deep enough to fill `words`, and also where `leads` point.

    With `noted` passages only their excerpts are returned. The rest of the archive still shows what is confirmed.
    """
    run.checkpoint()
    question = read_question(text, run.workspace.topic)
    depth = min(max(words // _WORDS_A_CANDIDATE, _FEWEST_CANDIDATES), _MOST_CANDIDATES)
    candidates = find_candidates(run.workspace, question, depth, leads, noted)
    ids = {item.id for item in noted}
    found = _weighed(run, question, candidates, ids)
    if not series.OVER_TIME.search(question.meant):
        return found
    parts: dict[str, float] = {}
    if rows := _series(found):
        parts, behind = change.look_behind(run.workspace.index, candidates.sources, rows)
        if not noted:
            passages = tuple({item.id: item for item in (*candidates.passages, *behind)}.values())
            found = _weighed(run, question, replace(candidates, passages=passages), ids)
            rows = _series(found)
    scores = change.with_each_period(found.excerpts, found.scores)
    if not rows:
        return replace(found, scores=scores)
    asked = label_terms(" ".join(word for word in keywords(question.text) if word not in candidates.understood))
    scores = change.with_drivers(found.excerpts, scores, rows, parts, asked)
    return replace(found, scores=scores, series=rows, subjects=(rows[-1].gist, *parts))


def _weighed(run: Run, question: Question, candidates: Candidates, ids: set[str]) -> Found:
    passages = candidates.passages
    excerpts = tuple(excerpt for item in passages for excerpt in excerpts_of(item, or_whole=item.id in ids))
    fragments = (item for item in passages if not BOILERPLATE.search(item.text))
    excerpts = excerpts or tuple(excerpt for item in fragments for excerpt in excerpts_of(item, or_whole=True))
    if not excerpts:
        return Found(question, candidates.names, (), np.zeros(0), bags([]), answers=False)
    embedder = run.ranker.embedder(question.whole)
    embed = embedder.embed if embedder else bags
    vectors, wording = embed([excerpt.gist for excerpt in excerpts]), relevance_scores.Wording(question, candidates)
    core = [
        word
        for word in keywords(question.whole if question.leans else question.text)
        if word not in candidates.understood
    ]
    own, whole, bare = embed([question.text, question.whole, " ".join(core) or question.text])
    asked = own + 2 * whole + bare if question.leans else 3 * own + whole * (1.5 if question.sequel else 0.5) + bare / 2
    scores = relevance_scores.by_meaning(excerpts, vectors, asked / (np.linalg.norm(asked) or 1), embed)
    scores += relevance_scores.by_words(excerpts, wording, candidates, alone=not embedder) + relevance_scores.by_kind(
        excerpts, question
    )

    # A passage with nothing to quote, such as an index that repeats the request, answers nothing.
    covered = max(map(wording.covered, {excerpt.evidence for excerpt in excerpts}))
    close = float((vectors @ bare).max())
    answers = bool(ids) or _is_answer(run, question, passages, covered, close if embedder else None)
    found = Found(question, candidates.names, excerpts, scores, vectors, answers)
    found = found.only(lambda excerpt: excerpt.evidence.id in ids or not ids)
    # Where every sign is faint the best excerpt may score below zero, and it is still the best.
    best = found.scores.max(initial=-1)
    return replace(found, scores=1 + (found.scores - best) / max(best, 0.25))


def _is_answer(run: Run, question: Question, passages: Sequence[Evidence], covered: float, close: float | None) -> bool:
    """`covered` is the most of the question's words in one passage, and `close` the nearest excerpt's meaning."""
    seen, names = " ".join(item.text for item in passages), proper_names(question.text)
    known = [name in seen or bool(run.workspace.index.passages(name, 1)) for name in names]
    if not all(known) and not (any(known) and max(covered, close or 0) >= 0.6):
        return False
    if close is None:
        return covered >= (0.45 if len(set(keywords(question.text))) < 5 and not question.leans else 0.3)
    # A heading such as "Outlook" asks for a kind of passage, which no passage is very close to.
    is_heading = not question.text.endswith(("?", "？")) and len(question.text.split()) <= 4
    return covered >= 0.55 or close >= (0.3 if is_heading else 0.45)


def _series(found: Found) -> tuple[Excerpt, ...]:
    """Nothing answers a question about change as well as the same row for every period, if a row is near the top."""
    ranked = [found.excerpts[n] for n in found.ranked()]
    rows = [one for one in ranked if one.row and series.month_of(one.evidence.source) and points(one)]
    if not rows or rows[0] not in ranked[: min(30, int((found.scores > 0.6).sum()))]:
        return ()
    return series_of(rows, label_terms(" ".join(keywords(found.question.meant))))

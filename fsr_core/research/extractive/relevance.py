"""The excerpts in the archive that bear on a question, how much, and whether they answer it."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fsr_core.research.extractive import series, signs
from fsr_core.research.extractive.candidates import find_candidates
from fsr_core.research.extractive.excerpts import Excerpt, excerpts_of
from fsr_core.research.extractive.request import Question, proper_names, read_question
from fsr_core.research.extractive.terms import bags, keywords, label_terms, stems
from fsr_core.research.run import Run
from fsr_core.retrieval.embeddings import Vectors
from fsr_core.workspace.sources import Evidence

_WORDS_A_CANDIDATE = 16
_FEWEST_CANDIDATES, _MOST_CANDIDATES = 40, 400
_SENTENCES_A_PERIOD = 4
_FOLLOW_UP = 0.8
"""What a follow-up question's excerpts are worth beside those of the question that it follows."""


@dataclass(frozen=True)
class Found:
    question: Question
    names: tuple[str, ...]
    excerpts: tuple[Excerpt, ...]
    scores: signs.Scores
    """The best is about 1."""
    vectors: Vectors
    answers: bool
    """Whether the best of them is close enough to count as an answer."""
    series: tuple[Excerpt, ...] = ()
    """For a question about change: the row that answers it, from each period's report, oldest first."""

    def only(self, keep: Callable[[Excerpt], bool]) -> "Found":
        kept = [n for n, excerpt in enumerate(self.excerpts) if keep(excerpt)]
        excerpts = tuple(self.excerpts[n] for n in kept)
        return replace(self, excerpts=excerpts, scores=self.scores[kept], vectors=self.vectors[kept])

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
    ids, passages = {item.id for item in noted}, candidates.passages
    excerpts = tuple(excerpt for item in passages for excerpt in excerpts_of(item, or_whole=item.id in ids))
    excerpts = excerpts or tuple(excerpt for item in passages for excerpt in excerpts_of(item, or_whole=True))
    if not excerpts:
        return Found(question, candidates.names, (), np.zeros(0), bags([]), answers=False)
    embedder = run.ranker.embedder(question.whole)
    embed = embedder.embed if embedder else bags
    vectors, wording = embed([excerpt.gist for excerpt in excerpts]), signs.Wording(question, candidates)
    core = [
        word
        for word in keywords(question.whole if question.leans else question.text)
        if word not in candidates.understood
    ]
    own, whole, bare = embed([question.text, question.whole, " ".join(core) or question.text])
    asked = own + 2 * whole + bare if question.leans else 3 * own + whole / 2 + bare / 2
    scores = signs.by_meaning(excerpts, vectors, asked / (np.linalg.norm(asked) or 1), embed)
    scores += signs.by_words(excerpts, wording, candidates) + signs.by_kind(excerpts, question)

    covered, close = max(map(wording.covered, passages)), float((vectors @ bare).max())
    answers = bool(noted) or _is_answer(run, question, passages, covered, close if embedder else None)
    found = Found(question, candidates.names, excerpts, scores, vectors, answers)
    found = found.only(lambda excerpt: excerpt.evidence.id in ids or not ids)
    # Where every sign is faint the best excerpt may score below zero, and it is still the best.
    best = found.scores.max(initial=-1)
    found = replace(found, scores=1 + (found.scores - best) / max(best, 0.25))
    if question.follows:
        return replace(found, scores=found.scores * _FOLLOW_UP)
    return _with_series(_with_each_period(found)) if series.OVER_TIME.search(question.meant) else found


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


def _with_each_period(found: Found) -> Found:
    """Each period's best sentences with figures go before the rest of what any one period says."""
    scores, lifted = found.scores.copy(), Counter[int]()
    for n in found.ranked():
        excerpt, month = found.excerpts[n], series.month_of(found.excerpts[n].evidence.source)
        if month and excerpt.figures and not excerpt.row and lifted[month] < _SENTENCES_A_PERIOD:
            lifted[month] += 1
            scores[n] = min(scores[n] + 0.15, 1)
    return replace(found, scores=scores)


def _with_series(found: Found) -> Found:
    """Nothing answers a question about change as well as the same row for every period, with a total's parts."""
    ranked = [found.excerpts[n] for n in found.ranked() if found.scores[n] > 0.6]
    rows = [one for one in ranked if one.row and one.figures and series.month_of(one.evidence.source)]
    if not rows or rows[0] not in ranked[:30]:
        return found
    of_each: dict[int, list[Excerpt]] = {}
    for row in rows:
        if label_terms(row.label) == label_terms(rows[0].label):
            of_each.setdefault(series.month_of(row.evidence.source), []).append(row)
    if len(of_each) < 2:
        return found
    best = tuple(_headline(of_each[month], set(stems(found.question.meant))) for month in sorted(of_each))
    lifted = [1.3 if one in best else 1.1 * any(map(one.is_part_of, best)) for one in found.excerpts]
    others = found.scores * [0.8 if one.row else 1 for one in found.excerpts]
    return replace(found, scores=np.where(lifted, lifted, others), series=best)


def _headline(rows: Sequence[Excerpt], asked: set[str]) -> Excerpt:
    """Of like rows, best first: that of the group asked about, or else the whole, and not a part or a side note."""
    groups = {row: label_terms(row.gist) - label_terms(row.label) for row in rows}
    most = max(len(group & asked) for group in groups.values())
    sizes = {
        row: max(float(re.sub(r"\.\d{1,2}$|\D", "", x) or 0) for x in row.figures)
        for row in rows
        if len(groups[row] & asked) == most
    }
    return min(
        (row for row in sizes if 5 * sizes[row] >= max(sizes.values())), key=lambda row: len(groups[row] - asked)
    )

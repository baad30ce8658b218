"""What answers a question about change: the series, its breakdowns, and what each report says moved it."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence, Set

import numpy as np

from fsr_core.research.extractive.excerpts import Excerpt, excerpts_of, heading_of
from fsr_core.research.extractive.relevance_scores import CAUSES, MOVES, Scores
from fsr_core.research.extractive.series import month_of
from fsr_core.research.extractive.terms import label_terms
from fsr_core.research.extractive.timeline import bears_out, movers, points, size
from fsr_core.text.periods import scan_periods
from fsr_core.workspace.index import Index
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.sources import Evidence

_MOST_MOVERS = 6
_PASSAGES_A_SUBJECT = 6
_SENTENCES_A_PERIOD = 4
_VERB = re.compile(r"\b(?:was|were|is|are|ha[sd]|have)\b")
_OF_ANY_MEASURE = label_terms("our first fiscal year segment consolidated revenue expense million billion")
"""Words that a sentence may add to a row's label and still mean that row."""


def look_behind(
    index: Index, sources: Collection[Source], series: Sequence[Excerpt]
) -> tuple[dict[str, float], list[Evidence]]:
    """The parts that moved the measure most, by weight, and each period's passages on them and on it."""
    periods: dict[int, list[str]] = {}
    for source in filter(month_of, sources):
        periods.setdefault(month_of(source), []).append(source.id)

    def search(query: str, row: Excerpt) -> list[Evidence]:
        ids = periods.get(_month(row), [])
        return [match.evidence for match in index.passages(query, _PASSAGES_A_SUBJECT, sources=ids)]

    # A breakdown is known by its total, whatever it calls that.
    tables = [item for row in series for item in search(points(row)[0].cell, row)]
    totals = [
        excerpt for item in tables for excerpt in excerpts_of(item) if excerpt.parts and _repeats(excerpt, series)
    ]
    parts = dict(list(movers(totals).items())[:_MOST_MOVERS])
    queries = [f"{subject} {series[-1].label} increased decreased" for subject in (series[-1].gist, *parts)]
    return parts, [*tables, *(item for query in queries for row in series for item in search(query, row))]


def with_each_period(excerpts: Sequence[Excerpt], scores: Scores) -> Scores:
    """Each period's best sentences with figures go before the rest of what any one period says."""
    scores, lifted = scores.copy(), Counter[int]()
    for n in (-scores).argsort(kind="stable"):
        excerpt, month = excerpts[n], _month(excerpts[n])
        if month and excerpt.figures and not excerpt.row and lifted[month] < _SENTENCES_A_PERIOD:
            lifted[month] += 1
            scores[n] = min(scores[n] + 0.15, 1)
    return scores


def with_drivers(
    excerpts: Sequence[Excerpt], scores: Scores, series: Sequence[Excerpt], parts: Mapping[str, float], asked: Set[str]
) -> Scores:
    """The series goes first, then what is said of the largest movements, then the breakdowns that show them."""
    measure = label_terms(series[-1].label) | (label_terms(series[-1].gist) & asked)
    asked = (asked - _OF_ANY_MEASURE) | measure
    # A row that is only part of what was asked leaves more room for the rest.
    fit = len(measure) / (len(asked) or 1)
    on_the_matter = label_terms(series[-1].label) | (asked - measure)
    scores, weight = (1 - 0.2 * fit) * scores, 0.0
    for n, excerpt in enumerate(excerpts):
        newest = _month(excerpt) == _month(series[-1])
        if excerpt.row and _repeats(excerpt, series):
            scores[n] = 2 * (excerpt in series)
        elif excerpt.block and _repeats(excerpt.block[-1], series):
            scores[n] = max(scores[n], 0.6 + (0.3 + 0.3 * newest) * fit * parts.get(excerpt.label, 0))
        elif not excerpt.row:
            moves, explains = bool(MOVES.search(excerpt.text)), bool(CAUSES.search(excerpt.text))
            own = _share(excerpt, measure, parts, asked) if moves else 0
            # In a part's own chapter, a bare "Revenue was" gives that part's figure. It must not pass for the whole.
            rows = (row for row in series if _month(row) == _month(excerpt))
            if (
                own
                and _subject(excerpt) <= measure | _OF_ANY_MEASURE
                and not all(bears_out(row, excerpt.text) for row in rows)
            ):
                scores[n] = weight = 0
                continue
            # The cause often stands in the sentence after the movement.
            follows = excerpt.evidence is excerpts[n - 1].evidence and explains and (excerpt.needs or not moves)
            if share := own or (weight if follows else 0):
                tells = 0.5 + 0.4 * share + 0.12 * explains + 0.08 * bool(excerpt.figures) + 0.1 * newest
                scores[n] = max(scores[n], tells + 0.1 * scores[n])
            elif not label_terms(excerpt.text) & on_the_matter:
                scores[n] *= 0.6
            weight = own
    return np.asarray(scores)


def _share(sentence: Excerpt, measure: Set[str], parts: Mapping[str, float], asked: Set[str]) -> float:
    """How much of the question its subject stands for: "Revenue rose" is about the whole, "Export revenue" a part."""
    said = _subject(sentence)
    in_view = said | label_terms(heading_of(sentence.evidence))
    if said and said <= asked | _OF_ANY_MEASURE and measure <= in_view:
        return len(measure | (said & asked)) / len(asked)
    own = said - measure - _OF_ANY_MEASURE
    named = {label_terms(part) - measure - _OF_ANY_MEASURE: share for part, share in reversed([*parts.items()])}
    shares = (share for terms, share in named.items() if terms and terms <= own and len(own - terms) < 4)
    return max(shares, default=0) * len(measure) / len(asked) if measure & in_view else 0


def _subject(sentence: Excerpt) -> frozenset[str]:
    pieces = MOVES.split(_VERB.split(scan_periods(sentence.text)[1])[0])
    return next(filter(None, map(label_terms, pieces)), frozenset())


def _repeats(row: Excerpt, series: Sequence[Excerpt]) -> bool:
    """Whether it gives one of the series' amounts again, whatever it calls that."""
    return any(size(row) == size(other) for other in series if points(row) and _month(row) == _month(other))


def _month(excerpt: Excerpt) -> int:
    return month_of(excerpt.evidence.source)

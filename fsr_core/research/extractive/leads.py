"""What to search for: first the question itself, then what the evidence so far lacks or points to."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, zip_longest

from fsr_core.research.extractive import series
from fsr_core.research.extractive.excerpts import Excerpt
from fsr_core.research.extractive.relevance import Found
from fsr_core.research.extractive.request import Question
from fsr_core.research.extractive.terms import FILLER, keywords, phrases, stem, stems
from fsr_core.text.periods import scan_periods
from fsr_core.text.words import CJK, STOPWORDS

_LONGEST_QUERY = 380
_UNSPACED_PHRASE = re.compile(f"(?:(?![的了是在和与及为对将已也都等从])[{CJK}]){{3,8}}")
"""In Chinese, what stands between the commonest particles is good enough for a query."""


def first_searches(question: Question) -> tuple[str, ...]:
    whole = question.whole if len(question.whole) <= _LONGEST_QUERY else question.text[:_LONGEST_QUERY]
    # Without a short subject, such as a name, the question would be about anyone.
    needs_context = question.meant == question.whole or len(question.context.split()) < 4
    short = _short(question.whole) if needs_context else question.text
    return tuple(dict.fromkeys([whole, short[:_LONGEST_QUERY]]))


def next_searches(found: Found, chosen: Sequence[Excerpt], tried: Collection[str], count: int) -> dict[str, str]:
    """Queries that were not tried, each under a few words that say what it is for."""
    kinds = (_other_periods(found, chosen), _thin_words(found, chosen), _recurring(found, chosen))
    fresh = (
        ((lack, query[:_LONGEST_QUERY]) for lack, query in kind if query[:_LONGEST_QUERY] not in tried)
        for kind in kinds
    )
    return dict(list(filter(None, chain.from_iterable(zip_longest(*fresh))))[:count])


def _short(text: str) -> str:
    words = (word.strip(",.:;?!()\"'").removesuffix("'s").removesuffix("’s") for word in text.split())
    return " ".join(dict.fromkeys(word for word in words if word.lower() not in FILLER | STOPWORDS)) or text


def _other_periods(found: Found, chosen: Sequence[Excerpt]) -> Iterator[tuple[str, str]]:
    """The rows that answer best, in each report of the series. The report that has given least comes first."""
    dated = filter(series.month_of, (excerpt.evidence.source for excerpt in found.excerpts))
    question, sources = found.question.meant, list({series.document_of(source): source for source in dated}.values())
    labels = list(dict.fromkeys(excerpt.label for excerpt in chosen if excerpt.row and excerpt.figures))[:2]
    given = Counter(series.document_of(excerpt.evidence.source) for excerpt in chosen[:20])
    timely = [source for source, fit in zip(sources, series.timeliness(question, sources), strict=True) if fit >= 0.75]
    if len(sources) > 1 and found.names:
        for subject in dict.fromkeys([_short(found.question.text), *found.subjects[:2], *labels]):
            for title in sorted(map(series.document_of, timely), key=lambda title: (given[title], title)):
                yield f"{subject}, {_last_period(title)}", f"{title} {subject}"


def _last_period(title: str) -> str:
    periods = scan_periods(title)[0][-2:]
    return title[periods[0].start : periods[-1].end]


def _thin_words(found: Found, chosen: Sequence[Excerpt]) -> Iterator[tuple[str, str]]:
    """Parts of the question that the evidence says least about."""
    spread = Counter(term for excerpt in chosen for term in set(stems(excerpt.gist)))
    words = [
        word for word in _short(found.question.meant).split() if keywords(word) and word.lower() not in found.names
    ]
    anchor = max(words, key=lambda word: spread[stem(word)]) if chosen and words else ""
    pairs = [words[n : n + 2] for n in range(0, len(words), 2)] if len(words) > 2 else []
    for pair in sorted(pairs, key=lambda pair: min(spread[stem(word)] for word in pair)):
        yield " ".join(pair), " ".join(dict.fromkeys([*found.names, anchor, *pair])).strip()


def _recurring(found: Found, chosen: Sequence[Excerpt]) -> Iterator[tuple[str, str]]:
    """Phrases that the best evidence keeps using, and the question does not."""
    known = set(stems(found.question.whole))
    weights: Counter[str] = Counter()
    for rank, excerpt in enumerate(chosen):
        text = scan_periods(excerpt.label)[1].lower()
        for phrase in {*phrases(text), *_UNSPACED_PHRASE.findall(text)}:
            weights[phrase] += 100 // (10 + rank) + 1
    subject = " ".join(_short(found.question.meant).split()[:8])
    for phrase in sorted(weights, key=lambda phrase: (-weights[phrase], -len(phrase), phrase))[:40]:
        if new := set(stems(phrase)) - known:
            known |= new
            yield phrase, f"{subject} {phrase}"

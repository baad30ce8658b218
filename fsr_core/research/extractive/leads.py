"""What to search for: first the question itself, then what the evidence so far lacks or points to."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice, pairwise, zip_longest

from fsr_core.research.extractive.candidates import periods_of
from fsr_core.research.extractive.excerpts import Excerpt, frame_of
from fsr_core.research.extractive.relevance import Found
from fsr_core.research.extractive.request import Question
from fsr_core.research.extractive.terms import keywords, stems
from fsr_core.retrieval.subjects import ending
from fsr_core.text.words import CJK
from fsr_core.workspace.profiles.profile import ReportingPeriod

_LONGEST_QUERY = 380
_UNSPACED_PHRASE = re.compile(f"(?:(?![的了是在和与及为对将已也都等从])[{CJK}]){{3,8}}")
"""In Chinese, what stands between the commonest particles is good enough for a query."""
_LONGEST_SUBJECT = 8
_BEST = 20
"""Excerpts."""


def first_searches(question: Question) -> tuple[str, ...]:
    # Without a short subject, such as a name, the question would be about anyone.
    needs_context = question.meant == question.whole or len(question.context.split()) < 4
    short = _short(question.whole) if needs_context else question.text
    whole = question.whole if len(question.whole) <= _LONGEST_QUERY else question.text
    return tuple(dict.fromkeys([whole[:_LONGEST_QUERY], short[:_LONGEST_QUERY]]))


def next_searches(found: Found, chosen: Sequence[Excerpt], tried: Collection[str], count: int) -> dict[str, str]:
    """Queries that were not tried, each under a few words that say what it is for."""
    matter = _matter(found, chosen)
    by_turns = chain.from_iterable(zip_longest(_thin_words(found, chosen), _recurring(found, chosen, matter)))
    leads = chain(_each_period(found, chosen, matter), filter(None, by_turns))
    fresh = ((lack, query[:_LONGEST_QUERY]) for lack, query in leads if query[:_LONGEST_QUERY] not in tried)
    return dict(islice(fresh, count))


def _short(text: str) -> str:
    words = (re.sub(r"^\W+|['’]s$|\W+$", "", word) for word in text.split())
    return " ".join(dict.fromkeys(word for word in words if keywords(word) or any(map(str.isdigit, word)))) or text


def _matter(found: Found, chosen: Sequence[Excerpt]) -> str:
    """The question's words that its best evidence uses too. The others only say how it is asked."""
    used = Counter(term for excerpt in chosen[:_BEST] for term in stems(f"{excerpt.gist} {frame_of(excerpt.evidence)}"))
    words = [word for word in _short(found.question.meant).split() if word not in found.scope.subjects]
    return " ".join([word for word in words if any(used[term] > 1 for term in stems(word))] or words)


def _each_period(found: Found, chosen: Sequence[Excerpt], matter: str) -> Iterator[tuple[str, str]]:
    """The rows that were asked for, and the matter, in each period's report. The one that gave least is first."""
    rows = [*found.named, *(excerpt for excerpt in chosen[:_BEST] if excerpt.row and excerpt.figures)]
    labels = list(dict.fromkeys(row.label for row in rows))[:2]
    given = Counter(ending(excerpt.evidence.source) for excerpt in chosen[:_BEST])
    reports = [next(iter(own)) for group in found.scope.groups if group.name for own in periods_of(group)]
    for words in dict.fromkeys([*labels[:1], matter, *labels[1:]]):
        for report in sorted(reports, key=lambda report: (given[ending(report)], ending(report))):
            period = report.profile.period
            when = ReportingPeriod(end=period.end) if period.end else period
            yield f"{words}, {when}", f"{report.profile.short_name} {when} {words}"


def _thin_words(found: Found, chosen: Sequence[Excerpt]) -> Iterator[tuple[str, str]]:
    """Parts of the question that the evidence says least about, each beside the word that it says most about."""
    spread = Counter(term for excerpt in chosen for term in stems(excerpt.gist))
    words = [word for word in _short(found.question.meant).split() if word not in found.scope.subjects]
    uses = {word: min((spread[term] for term in stems(word)), default=0) for word in words}
    anchor = max(words, key=uses.__getitem__, default="")
    pairs = [words[n : n + 2] for n in range(0, len(words), 2)] if len(words) > 2 else []
    for pair in sorted(pairs, key=lambda pair: min(uses[word] for word in pair)):
        yield " ".join(pair), " ".join(dict.fromkeys([*found.scope.subjects, anchor, *pair]))


def _recurring(found: Found, chosen: Sequence[Excerpt], matter: str) -> Iterator[tuple[str, str]]:
    """Phrases that the best evidence keeps using, and the question does not."""
    known, weights = set(stems(found.question.whole)), Counter[str]()
    for rank, excerpt in enumerate(chosen):
        pairs = pairwise(re.findall(r"[\w-]+|\S", excerpt.label.lower()))
        spaced = (" ".join(pair) for pair in pairs if all(w.isalpha() and keywords(w) == [w] for w in pair))
        weights.update(dict.fromkeys({*spaced, *_UNSPACED_PHRASE.findall(excerpt.label)}, 100 // (10 + rank) + 1))
    subject = " ".join([*found.scope.subjects, *matter.split()[:_LONGEST_SUBJECT]])
    for phrase in sorted(weights, key=lambda phrase: (-weights[phrase], phrase))[:40]:
        if new := stems(phrase) - known:
            known |= new
            yield phrase, f"{subject} {phrase}"

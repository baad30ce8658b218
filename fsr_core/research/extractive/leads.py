"""What to search for: first the question itself, then what the evidence so far lacks or points to."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, pairwise, zip_longest

from fsr_core.research.extractive.candidates import periods_of
from fsr_core.research.extractive.excerpts import Excerpt, frame_of
from fsr_core.research.extractive.relevance import Found
from fsr_core.research.extractive.request import Question
from fsr_core.research.extractive.terms import keywords, stems
from fsr_core.research.extractive.wording import matter_of
from fsr_core.retrieval.search import words_to_find
from fsr_core.retrieval.subjects import ending
from fsr_core.tables.measures import measures_in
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
    short = " ".join(matter_of(question.whole)) if needs_context else question.text
    whole = question.whole if len(question.whole) <= _LONGEST_QUERY else question.text
    return tuple(dict.fromkeys(query[:_LONGEST_QUERY] for query in (whole, short) if query))


def next_searches(found: Found, chosen: Sequence[Excerpt], tried: Collection[str], count: int) -> dict[str, str]:
    """Queries that were not tried, each under a few words that say what it is for."""
    words = _matter(found, chosen)
    matter = " ".join(words)
    by_turns = chain.from_iterable(zip_longest(_thin_words(found, chosen, words), _recurring(found, chosen, words)))
    leads = chain(_each_period(found, chosen, matter), filter(None, by_turns))
    fresh = ((lack, query[:_LONGEST_QUERY]) for lack, query in leads if query[:_LONGEST_QUERY] not in tried)
    return dict(islice(fresh, count))


def _matter(found: Found, chosen: Sequence[Excerpt]) -> list[str]:
    """The words that name it, without whom and when, which each query adds. Those that its evidence uses, if any."""
    question = found.question
    text = question.meant.removesuffix(question.text) + question.lead
    for group in found.scope.groups:
        text = words_to_find(text, replace(group, all_its_own=True))
    forms = {source.profile.form for source in found.scope.sources}
    words = [word for word in matter_of(text) if keywords(word) and word.removesuffix("s") not in forms]
    used = Counter(term for excerpt in chosen for term in stems(f"{excerpt.gist} {frame_of(excerpt.evidence)}"))
    return [word for word in words if any(used[term] for term in stems(word))] or words


def _each_period(found: Found, chosen: Sequence[Excerpt], matter: str) -> Iterator[tuple[str, str]]:
    """The rows that were asked for, and the matter, in each period's report. The one that gave least is first."""
    rows = (one for one in chosen[:_BEST] if one.row and one.figures and stems(one.label) & stems(matter))
    standard = (measure.name for measure in measures_in(matter))
    labels = list(dict.fromkeys([*(row.label for row in found.named), *standard, *(row.label for row in rows)]))[:3]
    given = Counter(ending(excerpt.evidence.source) for excerpt in chosen[:_BEST])
    reports = [next(iter(own)) for group in found.scope.groups if group.name for own in periods_of(group)]
    # "Debt or interest costs" are seldom on one page, so each side gets its own query.
    sides = (re.findall(r"[\w&-]+", side) for side in re.split(r" (?:and|or) ", found.question.lead))
    matters = [" ".join(word for word in side if word in matter.split()) for side in sides]
    for words in filter(None, dict.fromkeys([*labels[:1], *matters, matter, *labels[1:]])):
        for report in sorted(reports, key=lambda report: (given[ending(report)], ending(report))):
            period = report.profile.period
            when = ReportingPeriod(end=period.end) if period.end else period
            yield f"{words}, {when}", f"{report.profile.short_name} {when} {words}"


def _thin_words(found: Found, chosen: Sequence[Excerpt], words: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Parts of the question that the evidence says least about, each beside the word that it says most about."""
    spread = Counter(term for excerpt in chosen for term in stems(excerpt.gist))
    uses = {word: min((spread[term] for term in stems(word)), default=0) for word in words}
    anchor = max(words, key=uses.__getitem__, default="")
    pairs = [words[n : n + 2] for n in range(0, len(words), 2)] if len(words) > 2 else []
    for pair in sorted(pairs, key=lambda pair: min(uses[word] for word in pair)):
        yield " ".join(pair), " ".join(dict.fromkeys([*found.scope.subjects, anchor, *pair]))


def _recurring(found: Found, chosen: Sequence[Excerpt], words: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Phrases that the best evidence keeps using, and the question does not."""
    known, weights = set(stems(found.question.whole)), Counter[str]()
    for rank, excerpt in enumerate(chosen):
        pairs = pairwise(re.findall(r"[\w-]+|\S", excerpt.label.lower()))
        spaced = (" ".join(pair) for pair in pairs if all(w.isalpha() and keywords(w) == [w] for w in pair))
        weights.update(dict.fromkeys({*spaced, *_UNSPACED_PHRASE.findall(excerpt.label)}, 100 // (10 + rank) + 1))
    subject = " ".join([*found.scope.subjects, *words[:_LONGEST_SUBJECT]])
    for phrase in sorted(weights, key=lambda phrase: (-weights[phrase], phrase))[:40]:
        if new := stems(phrase) - known:
            known |= new
            yield phrase, f"{subject} {phrase}"

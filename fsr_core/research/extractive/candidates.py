"""The passages worth a closer look for a question: found by their words, in the sources that it is about."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from fsr_core.research.extractive.terms import pattern
from fsr_core.research.extractive.wording import matter_of
from fsr_core.retrieval.period_fit import LIKELY, is_report
from fsr_core.retrieval.ranking import by_words
from fsr_core.retrieval.scope import Scope, SubjectSources
from fsr_core.retrieval.search import words_to_find
from fsr_core.retrieval.subjects import ending
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.sources import Evidence
from fsr_core.workspace.workspace import Workspace

_MOST_PERIODS = 12
_FORMALITY, _CERTIFIES = pattern("formality"), pattern("certifies")
_LONGEST_CERTIFICATE = 6
"""Passages."""


def find_candidates(
    workspace: Workspace, question: str, scope: Scope, depth: int, leads: Sequence[str] = ()
) -> list[Evidence]:
    """The best `depth` passages, some from each period's report, and a few for each of the `leads`."""
    found: list[Evidence] = []
    for group in scope.groups:
        if len(scope.period.years) == 1 and group.has_period:
            # Other periods' reports say the same things with other figures, which were not asked for.
            group = replace(group, fits={s: f for s, f in group.fits.items() if f > LIKELY or not is_report(s.profile)})
        words, share = words_to_find(question, group), depth // len(scope.groups)
        best = [match.evidence for match in by_words(workspace, words, group.fits, share)]
        matter = " ".join(matter_of(words))
        searches = [(matter, own, share // 4) for own in periods_of(group) if own != group.fits]
        searches.append((matter, group.fits, share // 2))
        searches += ((words_to_find(lead, group), group.fits, share // 8) for lead in leads)
        found += best + [match.evidence for search in searches for match in by_words(workspace, *search)]
        # A passage often carries on from a good one without using the question's words.
        beside = (f"{item.source.id}.{item.number + step}" for item in best[: share // 5] for step in (-1, 1))
        found += (item for item in map(workspace.sources.evidence, beside) if item and not item.passage.is_table)
    return [item for item in dict.fromkeys(found) if not _is_formality(workspace, item)]


def periods_of(group: SubjectSources) -> Iterator[dict[Source, float]]:
    """A subject's sources for each period that fits about as well as the best, unless there are very many."""
    periods: dict[object, dict[Source, float]] = {}
    for source, fit in group.fits.items():
        if is_report(source.profile) and fit >= LIKELY:
            periods.setdefault((source.profile.subject, ending(source)), {})[source] = fit
    yield from periods.values() if len(periods) <= _MOST_PERIODS else ()


def _is_formality(workspace: Workspace, evidence: Evidence) -> bool:
    """Contents, signatures and certificates name every subject and tell nothing about any."""
    if _FORMALITY.fullmatch(evidence.passage.heading.rpartition(" › ")[2]):
        return True
    numbers = range(max(evidence.number - _LONGEST_CERTIFICATE, 1), evidence.number + 1)
    before = filter(None, (workspace.sources.evidence(f"{evidence.source.id}.{number}") for number in numbers))
    return any(_CERTIFIES.search(item.text) for item in before if item.passage.where == evidence.passage.where)

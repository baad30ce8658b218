"""The passages worth a closer look for a question: found by their words, in sources on the right subject."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from fsr_core.research.extractive import series
from fsr_core.research.extractive.request import OWNER, Question
from fsr_core.research.extractive.terms import keywords, with_synonyms
from fsr_core.text.words import search_words
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.sources import Evidence
from fsr_core.workspace.workspace import Workspace

_LONGEST_SERIES = 12
_PLACE = re.compile(r"\b[Ii]n ((?:[A-Z][\w-]+ ?)+)(?![\w'’])")


@dataclass(frozen=True)
class Candidates:
    passages: tuple[Evidence, ...]
    searched: Mapping[str, float]
    """By passage id: how well its words matched, the best being 1."""
    on_topic: Mapping[str, float]
    """By source id: how well its best passage matched the question together with its context."""
    names: tuple[str, ...]
    """Whom or what the question is about, as sources' titles have it."""
    understood: frozenset[str]
    """The question's words that all the titles share, such as the name of the company in its own reports."""
    sources: tuple[Source, ...]
    """Those on the subject."""


def find_candidates(
    workspace: Workspace, question: Question, depth: int, leads: Sequence[str] = (), known: Sequence[Evidence] = ()
) -> Candidates:
    """The best `depth` passages, a few for each of the `leads`, and those that are `known` to bear on it."""
    index, live = workspace.index, workspace.sources.live()
    first = index.passages(" ".join(keywords(question.whole)) or question.whole, depth)
    sample = "\n".join(match.evidence.text for match in first)
    names = series.names_in(question.text, live, sample) or series.names_in(question.context, live, sample)
    titled = [source for source in live if series.title_words(source).intersection(names)]
    sources = _on_the_subject(workspace, question, names, titled, live) if titled else live

    common = frozenset.intersection(*map(series.title_words, sources)) if names and sources else frozenset()
    core = [word for word in keywords(question.meant) if word not in common]
    query = " ".join(with_synonyms(core or keywords(question.whole))) or question.whole
    ids = [source.id for source in sources]
    matches = index.passages(query, depth, sources=ids)
    documents: dict[str, list[str]] = {}
    for source in filter(series.month_of, sources):
        documents.setdefault(series.document_of(source), []).append(source.id)
    if 1 < len(documents) <= _LONGEST_SERIES:
        # Each period gets its say, however much another has on the matter.
        matches += (m for own in documents.values() for m in index.passages(query, depth // 4, sources=own))
    best = max((match.score for match in matches), default=0) or 1
    searched = {match.evidence.id: match.score / best for match in matches}
    matches += (match for lead in leads for match in index.passages(lead, depth // 8, sources=ids))
    if keywords(question.sequel):
        matches += index.passages(" ".join([*core, *keywords(question.sequel)]), depth // 3, sources=ids)
    passages = [*(match.evidence for match in matches), *known]
    # A passage often carries on from a good one without using the question's words.
    best_ones = (match.evidence for match in matches[: depth // 5] if not match.evidence.passage.is_table)
    beside = (f"{item.source.id}.{item.number + step}" for item in best_ones for step in (-1, 1))
    passages += filter(None, map(workspace.sources.evidence, beside))
    if not passages or (names and not core):
        passages += (match.evidence for match in first if match.evidence.source.id in ids)
    # Source ids follow the order in which pages arrived, which differs from run to run.
    ordered = sorted({item.id: item for item in passages}.values(), key=lambda e: (e.source.sha256, e.number))
    on_topic = {match.evidence.source.id: match.score / (first[0].score or 1) for match in reversed(first)}
    if len(first) < depth:  # among few passages, a word's rarity says little
        on_topic = dict.fromkeys(ids, 1)
    return Candidates(tuple(ordered), searched, on_topic, tuple(names), common, tuple(sources))


def _on_the_subject(
    workspace: Workspace, question: Question, names: Collection[str], titled: Sequence[Source], live: Sequence[Source]
) -> list[Source]:
    """Without rivals' reports, and without sources that never mention whom the question is about."""
    places = search_words(" ".join(_PLACE.findall(question.whole)))
    subjects = [name for name in names if name not in places]
    gone = series.rivals(subjects, live)
    # On the web, and in a language without capitals, a source may well be on the subject without using the word.
    reports = any(source.filename for source in titled) or len(set(filter(None, map(series.month_of, titled)))) > 2
    if subjects and "".join(subjects).isascii() and (reports or OWNER.search(question.whole)):
        mentions = workspace.index.passages(" ".join(subjects), 5000)
        gone |= {source.id for source in live} - {match.evidence.source.id for match in mentions}
    return [source for source in live if source.id not in gone]

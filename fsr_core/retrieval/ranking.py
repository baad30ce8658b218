"""The second step of a search: passages found by their words, then put in order by their meaning."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from fsr_core.workspace.index import Match
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.sources import Evidence
from fsr_core.workspace.workspace import Workspace

if TYPE_CHECKING:
    from fsr_core.retrieval.embeddings import Embedder

SWITCHED_OFF = "Passages are ranked by their words alone, because FSR_EMBEDDINGS is off."
NO_MODEL = "Passages are ranked by their words alone, because the embedding model could not be downloaded."
OTHER_LANGUAGE = "Passages are ranked by their words alone, because the embedding model knows only English."
_CANDIDATES = 200
_REORDERED = 10
"""The model takes about a hundredth of a second for a passage that it has not seen."""


def by_words(workspace: Workspace, query: str, fits: Mapping[Source, float], limit: int) -> list[Match]:
    """Each passage's score is how well its words match, times how well its source fits. The best has 1."""
    matches = workspace.index.passages(query, max(limit, _CANDIDATES), sources=[source.id for source in fits])
    scores = {match.evidence: match.score * fits[match.evidence.source] for match in matches}
    best = max(scores.values(), default=0) or 1
    return [Match(item, scores[item] / best) for item in sorted(scores, key=lambda item: -scores[item])[:limit]]


def ranked(workspace: Workspace, query: str, fits: Mapping[Source, float], limit: int) -> list[Evidence]:
    """The first passages are the same whatever the limit, so that results can be paged."""
    matches = by_words(workspace, query, fits, max(limit, _REORDERED))
    found = [match.evidence for match in matches]
    if len(found) > 1 and (embedder := embedder_for(query)):
        vectors = embedder.embed([query, *(f"{item.passage.heading}. {item.text}" for item in found[:_REORDERED])])
        scores = {
            match.evidence: match.score / 2 + fits[match.evidence.source] * (1 + float(closeness))
            for match, closeness in zip(matches, vectors[1:] @ vectors[0], strict=False)
        }
        found[:_REORDERED] = sorted(scores, key=lambda item: -scores[item])
    return found[:limit]


def embedder_for(text: str) -> "Embedder | None":
    """The model of meaning, if it can be used for this text."""
    from fsr_core.retrieval import embeddings

    embedder = None if embeddings.switched_off() else embeddings.load_embedder()
    return embedder if embedder and embedder.knows(text) else None


def say_if_by_words_alone(workspace: Workspace) -> None:
    """Tell the analyst, once a run, why the model of meaning is of no use for this research."""
    from fsr_core.retrieval import embeddings

    if embeddings.switched_off():
        workspace.notice(SWITCHED_OFF)
    elif not embedder_for(workspace.topic):
        workspace.notice(OTHER_LANGUAGE if embeddings.load_embedder() else NO_MODEL)

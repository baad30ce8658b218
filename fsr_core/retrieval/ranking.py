"""The passages that bear on a query: found by their words, then put in order by their meaning."""

import threading
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from fsr_core.workspace.index import Match
from fsr_core.workspace.sources import Evidence
from fsr_core.workspace.workspace import Workspace

if TYPE_CHECKING:
    from fsr_core.retrieval.embeddings import Embedder

SWITCHED_OFF = "Passages are ranked by their words alone, because FSR_EMBEDDINGS is off."
NO_MODEL = "Passages are ranked by their words alone, because the embedding model could not be downloaded."
OTHER_LANGUAGE = "Passages are ranked by their words alone, because the embedding model knows only English."
_LEAST_DEPTH = 30
_WEIGHT_OF_WORDS = 0.2
_CLOSE_TO_THE_BEST = 0.72


class Ranker:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._said: set[str] = set()
        self._lock = threading.Lock()

    def rank(self, query: str, limit: int, *, sources: Collection[str] | None = None) -> list[Match]:
        """The best passages of live sources, or of the given ones. Scores compare within one call only."""
        matches = self._workspace.index.passages(query, max(limit * 3 // 2, _LEAST_DEPTH), sources=sources)
        if len(matches) < 2 or not (embedder := self.embedder(query)):
            return matches[:limit]
        vectors = embedder.embed([query, *(_in_context(match.evidence) for match in matches)])
        best = matches[0].score or 1
        scored = (
            Match(match.evidence, float(closeness) + _WEIGHT_OF_WORDS * match.score / best)
            for match, closeness in zip(matches, vectors[1:] @ vectors[0], strict=True)
        )
        return sorted(scored, key=lambda match: -match.score)[:limit]

    def embedder(self, query: str) -> "Embedder | None":
        """The model, if it can be used for this query. If not, the analyst is told why, once."""
        from fsr_core.retrieval import embeddings

        if embeddings.switched_off():
            reason = SWITCHED_OFF
        elif (embedder := embeddings.load_embedder()) is None:
            reason = NO_MODEL
        elif embedder.knows(query):
            return embedder
        elif embedder.knows(self._workspace.topic):
            # One query of rare words in an English research is not worth a notice.
            return None
        else:
            reason = OTHER_LANGUAGE
        with self._lock:
            if reason not in self._said:
                self._said.add(reason)
                self._workspace.notice(reason)
        return None


def strongest(matches: Sequence[Match], at_least: int = 4) -> list[Evidence]:
    """The passages of one ranking without its weak tail, which a model would pay for on every turn and seldom cite."""
    least = matches[0].score * _CLOSE_TO_THE_BEST if matches else 0
    return [match.evidence for place, match in enumerate(matches) if place < at_least or match.score >= least]


def _in_context(evidence: Evidence) -> str:
    return f"{evidence.source.title}. {evidence.passage.heading}. {evidence.text}"

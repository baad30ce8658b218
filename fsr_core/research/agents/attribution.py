"""Citations for a text that has none. Small models retell their sources well enough, but do not learn to cite them."""

from fsr_core.citations.carrying import with_marker
from fsr_core.citations.claims import split_claims
from fsr_core.citations.markers import cited_ids, named_ids
from fsr_core.citations.removal import remove_claims
from fsr_core.research.runs.run import Run
from fsr_core.retrieval.search import search
from fsr_core.text.words import search_words

CANDIDATES = 4
LEAST_WORDS = 4
LEAST_SHARED = 0.6
"""The share of a sentence's words that its passage must have."""


def attributed(run: Run, text: str) -> str:
    """The sentences that retell one passage, each citing it, under their headings. Empty when there are none."""
    for claim in reversed([claim for claim in split_claims(text) if claim.kind == "sentence"]):
        text = text[: claim.start] + _cited(run, claim.text) + text[claim.end :]
    loose = [claim for claim in split_claims(text) if not cited_ids(claim.text) and claim.kind != "heading"]
    return remove_claims(text, loose) if cited_ids(text) else ""


def _cited(run: Run, sentence: str) -> str:
    words = set(search_words(sentence))
    if len(words) < LEAST_WORDS or named_ids(sentence):  # a line of the model's own list of sources
        return sentence
    hits = search(run.workspace, sentence, CANDIDATES).hits
    shares = {hit.best.id: len(words.intersection(search_words(hit.best.text))) / len(words) for hit in hits}
    for id in sorted(shares, key=lambda id: -shares[id]):
        cited = with_marker(sentence, f"[{id}]")
        if shares[id] >= LEAST_SHARED and all(v.state not in ("failed", "doubtful") for v in run.gate.check(cited)):
            return cited
    return sentence

"""A question's words: which of them name its matter, and how much of that a text has."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from fsr_core.research.extractive.excerpts import Excerpt, frame_of
from fsr_core.research.extractive.request import Question
from fsr_core.research.extractive.terms import keywords, stems
from fsr_core.retrieval.ranking import embedder_for
from fsr_core.text.languages import language_of
from fsr_core.text.words import CJK

_MATTER = 0.35
"""The weight from which a word names the matter, and does not only say how it is asked about."""
_ENOUGH = 0.4
"""The share of the question's words that a passage must have to be quoted for them alone."""
_LONG_WORD = 6
"""Letters. Outside English, words that agree this far are taken for forms of one word."""


def word_weights(text: str) -> dict[str, float]:
    """From 0 to 1, by how close a word's meaning is to the whole's. In other languages, short words are grammar."""
    words = list(dict.fromkeys(keywords(text)))
    if words and (embedder := embedder_for(text)):
        vectors = embedder.embed([text, *words])
        closeness = dict(zip(words, map(float, (vectors[1:] @ vectors[0]).clip(0.01)), strict=True))
        # A name stands out in any sentence, so it is no yardstick for the other words.
        closest = max([closeness[word] for word in words if word.islower()] or closeness.values())
        return {word: 1 if value >= _MATTER * closest else value / closest for word, value in closeness.items()}
    if language_of(text) == "en":
        return dict.fromkeys(words, 1)
    # A capital inside the sentence marks a name or a German noun, however short it is.
    weighty = (w for w in words if re.match(f"[{CJK}]", w) or (w[0].isupper() and not text.lstrip("¿").startswith(w)))
    return {word: min(len(word) / _LONG_WORD, 1) ** 4 for word in words} | dict.fromkeys(weighty, 1)


def matter_of(text: str) -> list[str]:
    """Its words as they are written, without those that only ask. Names and figures stay."""
    weights = word_weights(text)
    written = (re.sub(r"^\W+|['’]s$|\W+$", "", word) for word in text.split())
    return [
        word
        for place, word in enumerate(dict.fromkeys(written))
        if any(weights.get(part, 0) >= _MATTER or (place and not part.islower()) for part in keywords(word))
        or any(map(str.isdigit, word))
    ]


class WordMatch:
    """A word counts by its weight in the question, and by how rare it is among the passages."""

    def __init__(self, question: str, excerpts: Sequence[Excerpt]) -> None:
        self._passages = passages = {excerpt.evidence for excerpt in excerpts}
        self._letters = None if embedder_for(question) or language_of(question) == "en" else _LONG_WORD
        spread = Counter(term for evidence in passages for term in self._terms(evidence.text))
        weights = {term: weight for word, weight in word_weights(question).items() for term in self._terms(word)}
        # Unspaced text is compared in pairs of characters. A pair that straddles two words is no word to be missed.
        seen = {letter for term in weights if spread[term] for letter in re.findall(f"[{CJK}]", term)}
        terms = (term for term in weights if spread[term] or seen.isdisjoint(term))
        self._weights = {term: weights[term] * math.log(1 + len(passages) / (spread[term] + 3)) for term in terms}
        self._matter = {term for term in self._weights if weights[term] >= _MATTER}

    def is_met(self, question: Question, fewest: int) -> bool:
        """Whether any passage has enough of the words, by their weight or by their number."""
        texts = (f"{item.text}\n{frame_of(item)}\n{item.source.title}" for item in self._passages)
        if question.context.endswith((":", "：")):  # one side of a subject, which the passage has to be on
            subject = self._terms(question.context)
            return any(terms & self._matter and terms & subject for terms in map(self._terms, texts))
        enough = max(fewest, _ENOUGH * len(self._matter))
        return any(self.share_in(text) >= _ENOUGH or len(self._terms(text) & self._matter) >= enough for text in texts)

    def share_in(self, *texts: str) -> float:
        total, terms = math.fsum(self._weights.values()), self._terms(*texts)
        return math.fsum(self._weights[term] for term in terms & self._weights.keys()) / total if total else 1

    def _terms(self, *texts: str) -> set[str]:
        return {term[: self._letters] for text in texts for term in stems(text)}

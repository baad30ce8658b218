"""Text as the extractive engine compares it: stems and figures."""

import re
import tomllib
import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from importlib.resources import files

import numpy as np

from fsr_core.retrieval.embeddings import Vectors
from fsr_core.text.periods import scan_periods
from fsr_core.text.words import FUNCTION_WORDS, stem, with_bigrams

_VOCABULARY = tomllib.loads(files(__package__).joinpath("vocabulary.toml").read_text(encoding="utf-8"))
_BUCKETS = 1024


def pattern(name: str) -> re.Pattern[str]:
    return re.compile(_VOCABULARY[name], re.IGNORECASE | re.VERBOSE)


_GRAMMAR = pattern("grammar")


def keywords(text: str) -> list[str]:
    """Its words without periods and grammar. In capitals, US and IT are words like any other."""
    undated = re.sub(r"[A-Za-z\d]*#+[A-Za-z\d]*", " ", scan_periods(text)[1])
    words = re.findall(r"[^\W_]+", with_bigrams(_GRAMMAR.sub(" ", undated)))
    return [word for word in words if word.lower() not in FUNCTION_WORDS or (word.isupper() and len(word) > 1)]


@lru_cache(maxsize=20_000)
def stem_sequence(text: str) -> tuple[str, ...]:
    return tuple(map(stem, keywords(text)))


def stems(text: str) -> frozenset[str]:
    return frozenset(stem_sequence(text))


@lru_cache(maxsize=20_000)
def figures(text: str) -> frozenset[str]:
    """Its numbers, dates apart."""
    return frozenset(re.findall(r"(?<![A-Za-z\d-])\d+(?:[.,]\d+)*(?![\d.,]*-[A-Z]\b)", scan_periods(text)[1]))


def places_by(keys: Iterable[Iterable[str]]) -> defaultdict[str, list[int]]:
    """From the keys of each item, the places of the items that have each key."""
    places = defaultdict(list)
    for place, own in enumerate(keys):
        for key in own:
            places[key].append(place)
    return places


def bags(texts: Sequence[str]) -> Vectors:
    """Vectors of shared stems, which stand in for the embedding model's."""
    vectors = np.zeros((len(texts), _BUCKETS), np.float32)
    for vector, text in zip(vectors, texts, strict=True):
        vector[[zlib.crc32(one.encode(errors="replace")) % _BUCKETS for one in stems(text)]] = 1
        vector /= np.linalg.norm(vector) or 1
    return vectors

"""Text as the extractive engine compares it: stems, figures and phrases."""

import re
import tomllib
import zlib
from collections.abc import Iterator, Sequence
from functools import lru_cache
from importlib.resources import files
from itertools import takewhile

import numpy as np

from fsr_core.retrieval.embeddings import Vectors
from fsr_core.text.periods import scan_periods
from fsr_core.text.words import CJK, FUNCTION_WORDS, STOPWORDS, search_words
from fsr_core.text.words import stem as word_stem

_VOCABULARY = tomllib.loads(files(__package__).joinpath("vocabulary.toml").read_text(encoding="utf-8"))
FILLER = frozenset(_VOCABULARY["filler"].split())
_NO_PHRASE = FILLER | STOPWORDS | FUNCTION_WORDS
_BEFORE_A_PHRASE = re.compile(r"\b(?:the|an?|of|in|for|on|with|by|from|their|its|our) ", re.IGNORECASE)
_UNSPACED_FILLER = re.compile("|".join(sorted((w for w in FILLER if not w.isascii()), key=lambda w: (-len(w), w))))
_BUCKETS = 1024


def pattern(name: str) -> re.Pattern[str]:
    return re.compile(_VOCABULARY[name], re.IGNORECASE | re.VERBOSE)


def label(name: str, beside: str) -> str:
    """The digest's own few words, in the language of the text that they stand beside."""
    return str(_VOCABULARY["labels"][name][bool(re.search(f"[{CJK}]", beside))])


_SYNONYMS = {word_stem(word): line.split() for line in _VOCABULARY["synonyms"] for word in line.split()}


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """Its stem, which synonyms share."""
    cut = word_stem(word.lower())
    return word_stem(_SYNONYMS[cut][0]) if cut in _SYNONYMS else cut


def with_synonyms(words: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(other for word in words for other in (word, *_SYNONYMS.get(word_stem(word), ()))))


@lru_cache(maxsize=20_000)
def stems(text: str) -> tuple[str, ...]:
    return tuple(map(stem, search_words(text)))


def label_terms(label: str) -> frozenset[str]:
    """What a row is of, whether or not it says that it is a total, and without its footnote's mark."""
    return frozenset(term for term in stems(label) if term not in ("total", "net") and not term.isdigit())


def keywords(text: str) -> list[str]:
    """The words that say what a request is about, without its periods."""
    undated = re.sub(r"\w*#+\w*", " ", re.sub(f"(?<=[{CJK}])#|#(?=[{CJK}])", " ", scan_periods(text)[1]))
    return [word for word in search_words(_UNSPACED_FILLER.sub(" ", undated)) if word not in FILLER]


@lru_cache(maxsize=20_000)
def figures(text: str) -> frozenset[str]:
    """Its numbers, dates apart."""
    return frozenset(re.findall(r"(?<![A-Za-z\d-])\d+(?:[.,]\d+)*(?![\d.,]*-[A-Z]\b)", scan_periods(text)[1]))


def phrases(text: str) -> Iterator[str]:
    """Whole runs of two to four content words after an article or a preposition, which are mostly names of things."""
    for opening in _BEFORE_A_PHRASE.finditer(text):
        words = re.split(r"[^\w &-]|(?<!\w)[\d&-]", text[opening.end() :])[0].split()
        run = list(takewhile(lambda word: word.lower() not in _NO_PHRASE and not word.endswith("ly"), words))
        run = run[:1] + list(takewhile(lambda word: not word.endswith(("ed", "ing")), run[1:]))
        if 2 <= len(run) <= 4 and not re.search(f"[{CJK}]|^\\w+(?:ed|ing) ", " ".join(run)):
            yield " ".join(run)


def bags(texts: Sequence[str]) -> Vectors:
    """Vectors of shared stems, which stand in for the embedding model's."""
    vectors = np.zeros((len(texts), _BUCKETS), np.float32)
    for vector, text in zip(vectors, texts, strict=True):
        vector[[zlib.crc32(one.encode(errors="replace")) % _BUCKETS for one in stems(text)]] = 1
        vector /= np.linalg.norm(vector) or 1
    return vectors

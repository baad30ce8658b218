"""Telling a syndicated copy from an independent source."""

import re
import threading
import unicodedata
from collections import defaultdict
from itertools import chain
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from fsr_core.text.months import MONTH_WORDS
from fsr_core.text.words import CJK

SHINGLE_WORDS = 4
SHARED_SHINGLES = 0.75
# Texts that share three quarters of their shingles all but surely share one of their lowest few hashes.
KEYS = 12
# A key that many unlike sources share is boilerplate, and comparing with them all would be quadratic.
SOURCES_A_KEY = 8

UNSPACED = re.compile(f"([{CJK}])")
SENTENCE_END = re.compile(r"[.!?][\"”']?\s|[。\n]")
COPYRIGHT = re.compile(r"(?:©|copyright|\(c\))[\s©]*\d{4}(?:\s?[-–]\s?\d{4})?")
PUNCTUATION = "\"'“”‘’«».,;:!?[]|*_—。、"
HAS_DIGIT = re.compile(r"\d").search
FIGURE_WORDS = MONTH_WORDS | frozenset(
    re.findall(
        r"[a-z]+|\S",
        """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
        seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million
        billion trillion thousands millions billions half halved double doubled triple tripled
        monday tuesday wednesday thursday friday saturday sunday
        spring summer autumn winter 零一二两三四五六七八九十百千万亿""",
    )
)
# These take their meaning from the word before: `third quarter`, `last year`, `上半`.
PERIOD_WORDS = frozenset(["quarter", "half", "year", "month", "week", "半", "年", "月"])
WORDS_BEFORE, WORDS_AFTER = 2, 1


class Copies:
    """Two sources are copies when their wording is nearly the same and their figures and periods are the same."""

    def __init__(self) -> None:
        self._shingles: dict[str, NDArray[np.uint32]] = {}
        self._sources: defaultdict[tuple[int, int], list[str]] = defaultdict(list)
        self._lock = threading.Lock()

    def add(self, source_id: str, text: str) -> str | None:
        """The id of the earlier source that this one copies, if there is one."""
        sentences = _sentences(text)
        words = list(chain.from_iterable(sentences))
        if len(words) < SHINGLE_WORDS:
            return None
        shingles, figures = _shingles(words), hash(_figures(sentences))
        keys = [(figures, lowest) for lowest in shingles[:KEYS].tolist()]
        with self._lock:
            if source_id in self._shingles:
                return None
            for earlier in dict.fromkeys(source for key in keys for source in self._sources.get(key, ())):
                if _overlap(shingles, self._shingles[earlier]) >= SHARED_SHINGLES:
                    return earlier
            self._shingles[source_id] = shingles
            for key in keys:
                if len(self._sources[key]) < SOURCES_A_KEY:
                    self._sources[key].append(source_id)
        return None


def _sentences(text: str) -> list[list[str]]:
    text = COPYRIGHT.sub(" ", unicodedata.normalize("NFKC", text).lower()).replace("’", "'")
    if not text.isascii():
        text = " ".join(UNSPACED.split(text))
    return [
        [word for token in sentence.split() if (word := token.strip(PUNCTUATION))]
        for sentence in SENTENCE_END.split(text)
    ]


def _figures(sentences: list[list[str]]) -> tuple[str, ...]:
    """Every figure and period in order, with the words around it, which hold its direction and unit."""
    vocabulary = set(chain.from_iterable(sentences))
    marked = vocabulary & (FIGURE_WORDS | PERIOD_WORDS) | set(filter(HAS_DIGIT, vocabulary))
    return tuple(
        " ".join(words[max(place - WORDS_BEFORE, 0) : place + WORDS_AFTER + 1])
        for words in sentences
        for place, word in enumerate(words)
        if word in marked
    )


def _shingles(words: list[str]) -> NDArray[np.uint32]:
    """The sorted hashes of each run of words. CRC, unlike `hash`, gives the same answer after a restart."""
    codes = np.fromiter(map(crc32, " ".join(words).encode(errors="replace").split()), np.uint32)
    count = len(codes) - SHINGLE_WORDS + 1
    mixed = np.zeros(count, np.uint32)
    for offset in range(SHINGLE_WORDS):
        mixed = (mixed + codes[offset : offset + count]) * np.uint32(0x9E3779B1)
    mixed.sort()
    return np.compress(np.append(True, mixed[1:] != mixed[:-1]), mixed)


def _overlap(one: NDArray[np.uint32], other: NDArray[np.uint32]) -> float:
    return len(np.intersect1d(one, other, assume_unique=True)) / max(len(one), len(other))

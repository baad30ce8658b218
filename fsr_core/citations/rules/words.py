"""Text as the rules compare it: without markup, and as sets of content words."""

import re
from functools import lru_cache
from itertools import pairwise

from fsr_core.text import sentences as splitting
from fsr_core.text.words import CJK, FUNCTION_WORDS, stem

NEGATION = re.compile(
    r"\b(?:not(?! only| just)|no(?!\.? ?\d| (?:more|less|fewer) than)|never|none|neither|nor|cannot|without|unable"
    r"|(?:fail|refus)(?:s|e|es|ed)? to|lack(?:s|ed|ing)?|den(?:y|ies|ied)|exclud\w+|absence|failure)\b|n't\b"
    r"|没有?|并非|(?<![毫])无(?![论线人])|未(?!来)|不(?![仅但断同过足到少低超止久])|否认",
    re.IGNORECASE,
)
_WORD = re.compile(rf"([a-z][a-z&]*+\d*)|(?=([{CJK}]{{2}}))")
_CLAUSE_BREAK = re.compile(r"[;。]|,(?= (?!\d{4}\b(?! ?年)))|\b(?:while|whereas|but|(?:al)?though|versus|against)\b")


@lru_cache(maxsize=4096)
def sentences(text: str) -> tuple[str, ...]:
    return tuple(sentence.strip() for sentence in splitting.sentences(text))


def stem_list(text: str) -> list[str]:
    """English content words cut to a rough stem, and Chinese as pairs of characters, in order."""
    return list(filter(None, map(_stem, _WORD.findall(text.lower()))))


@lru_cache(maxsize=32768)
def _stem(found: tuple[str, str]) -> str:
    word, pair = found
    if len(word) < 2 or word in FUNCTION_WORDS:
        return pair
    return stem(word)


@lru_cache(maxsize=8192)
def stems(text: str) -> frozenset[str]:
    return frozenset(stem_list(text))


@lru_cache(maxsize=8192)
def terms(text: str) -> frozenset[str]:
    """Its stems and its numbers."""
    return stems(text).union(re.findall(r"\d+(?:[.,]\d+)*", text))


@lru_cache(maxsize=8192)
def clauses(text: str) -> tuple[tuple[int, int], ...]:
    """The spans between commas, semicolons and words of contrast. The comma in a date or a number is none."""
    return tuple(pairwise([0, *(found.end() for found in _CLAUSE_BREAK.finditer(text)), len(text)]))

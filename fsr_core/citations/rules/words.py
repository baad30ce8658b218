"""Text as the rules compare it: as clauses, as sets of content words, and by the words that the rules know."""

import re
import tomllib
from functools import lru_cache
from importlib.resources import files
from itertools import pairwise

from fsr_core.text import sentences as splitting
from fsr_core.text.lexicon import LETTER
from fsr_core.text.words import CJK, FUNCTION_WORDS, stem

VOCABULARY = tomllib.loads(files(__package__).joinpath("vocabulary.toml").read_text(encoding="utf-8"))
_WORD = re.compile(rf"({LETTER}(?:{LETTER}|&)*+\d*)|(?=([{CJK}]{{2}}))|(\d+(?:[.,]\d+)*)")


def pattern(template: str) -> re.Pattern[str]:
    """One entry of the vocabulary by its name, or a verbose pattern with such names between `<<` and `>>`."""
    source = VOCABULARY.get(template) or re.sub(r"<<(\w+)>>", lambda name: f"(?:{VOCABULARY[name[1]]})", template)
    return re.compile(source, re.IGNORECASE | re.VERBOSE)


_MEANINGS = "|".join(f"(?P<{meaning}>{words})" for meaning, words in VOCABULARY["glossary"].items())
GLOSSARY = pattern(rf"(?<![a-z])(?=\w)(?:{_MEANINGS})")
NEGATION = pattern("negation")
_CLAUSE_BREAK = pattern(r"(?![而但]|compared)<<contrast>>|、|,(?=\ (?!\d{4}\b(?!\ ?年)))")


@lru_cache(maxsize=4096)
def sentences(text: str, language: str) -> tuple[str, ...]:
    return tuple(sentence.strip() for sentence in splitting.sentences(text, language))


def term_list(text: str) -> list[str]:
    """Its content words as stems, its numbers, and Chinese, Japanese and Korean as pairs of characters, in order."""
    found = _WORD.findall(text.lower())
    return [pair or n or stem(word) for word, pair, n in found if not word or (word[1:] and word not in FUNCTION_WORDS)]


def stem_list(text: str) -> list[str]:
    return [term for term in term_list(text) if not term[0].isdecimal()]


@lru_cache(maxsize=8192)
def stems(text: str) -> frozenset[str]:
    return frozenset(stem_list(text))


@lru_cache(maxsize=8192)
def terms(text: str) -> frozenset[str]:
    """Its stems and its numbers."""
    return frozenset(term_list(text))


@lru_cache(maxsize=8192)
def clauses(text: str) -> tuple[tuple[int, int], ...]:
    """The spans between commas, semicolons and words of contrast. The comma in a date or a number is none."""
    return tuple(pairwise([0, *(found.end() for found in _CLAUSE_BREAK.finditer(text)), len(text)]))

"""Words and symbols with what each stands for, looked up at a place in a text."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from importlib.resources import files
from typing import Generic, TypeVar

from fsr_core.text.words import CJK

T = TypeVar("T")
VOCABULARY = tomllib.loads(files(__package__).joinpath("vocabulary.toml").read_text(encoding="utf-8"))
LETTER = rf"[^\W\d_{CJK}]"
"""A letter of a script that puts spaces between its words."""
_INSIDE_A_WORD = re.compile(rf"(?<={LETTER})(?!CO2)(?:{LETTER}|&{LETTER})")


class Lexicon(Generic[T]):
    def __init__(self, words: Mapping[str, T], symbols: Mapping[str, T] = {}) -> None:
        """`words` are read in any case, and `symbols` only in their own."""
        self._words, self._symbols = {word.lower(): meaning for word, meaning in words.items()}, symbols
        self.first_words = {re.split(r"[\W\d]", key.lower())[0] for key in (*words, *symbols)}
        self._entries = tuple(key.lower() for key in (*words, *symbols))
        self._lengths: dict[str, list[int]] = {}
        for opening, length in sorted({(key[:2].lower(), len(key)) for key in (*words, *symbols)}, reverse=True):
            self._lengths.setdefault(opening, []).append(length)

    def at(self, text: str, start: int) -> tuple[T, int] | None:
        """The meaning and the end of the longest entry that starts there, or after one space or hyphen."""
        start += text[start : start + 1] in (" ", "-")
        for length in (*self._lengths.get(text[start : start + 2].lower(), ()), 1):
            if (meaning := self._meaning(text, start, start + length)) is not None:
                return meaning, start + length
        return None

    def before(self, text: str, end: int) -> tuple[T, int] | None:
        """The meaning and the start of the longest entry that ends there, or before one space."""
        end -= text[end - 1 : end] == " "
        first = max(end - 18, 0)
        if not text[first:end].lower().endswith(self._entries):
            return None
        for start in range(first, end):
            if (meaning := self._meaning(text, start, end)) is not None and not _INSIDE_A_WORD.match(text, start):
                return meaning, start
        return None

    def _meaning(self, text: str, start: int, end: int) -> T | None:
        meaning = self._symbols.get(text[start:end], self._words.get(text[start:end].lower()))
        return None if meaning is None or end > len(text) or _INSIDE_A_WORD.match(text, end) else meaning


def spelled(entries: Iterable[tuple[T, str]]) -> dict[str, T]:
    """From meanings with their spellings, as the vocabulary lists them, to each spelling's meaning."""
    return {word: meaning for meaning, words in entries for word in words.split("|")}

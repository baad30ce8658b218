"""What changed between two texts, as a person would mark it."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Literal

from fsr_core.text.words import CJK

Change = tuple[Literal["same", "removed", "added"], str]
_SENTENCE_END = re.compile(r"(?<=[.!?])(?=\s)|(?<=[。！？\n])")
_WORD = re.compile(rf"\s+|[{CJK}]|[^\s{CJK}]+")
_ALIKE = 0.6


def word_diff(old: str, new: str) -> list[Change]:
    """A sentence that was reworded a little shows which words. Any other goes or comes whole."""
    changes: list[Change] = []
    for same, before, after in _runs(_SENTENCE_END.split(old), _SENTENCE_END.split(new)):
        words = [(same, before, after)] if same else list(_runs(_WORD.findall(before), _WORD.findall(after)))
        kept = sum(len(text) for unchanged, text, _ in words if unchanged)
        for unchanged, was, now in words if 2 * kept >= _ALIKE * len(before + after) else [(False, before, after)]:
            changes += [("same", was)] if unchanged else [("removed", was), ("added", now)]
    return [change for change in changes if change[1]]


def _runs(old: list[str], new: list[str]) -> Iterator[tuple[bool, str, str]]:
    for code, a, b, c, d in SequenceMatcher(str.isspace, old, new).get_opcodes():
        yield code == "equal", "".join(old[a:b]), "".join(new[c:d])

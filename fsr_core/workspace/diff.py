"""What changed between two texts, as a person would mark it."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import product
from typing import Literal

from fsr_core.text.words import CJK

Change = tuple[Literal["same", "removed", "added"], str]
_SENTENCE_END = re.compile(r"(?<=[.!?])(?=\s)|(?<=[。！？\n])")
_WORD = re.compile(rf"\s+|[{CJK}]|[^\s{CJK}]+")
_ALIKE = 0.6
_RELATED = 0.4


def word_diff(old: str, new: str) -> list[Change]:
    """A sentence that was reworded a little shows which words. Any other goes or comes whole."""
    changes: list[Change] = []
    for same, before, after in _runs(_SENTENCE_END.split(old), _SENTENCE_END.split(new)):
        words = [(same, before, after)] if same else list(_runs(_WORD.findall(before), _WORD.findall(after)))
        kept = sum(len(text) for unchanged, text, _ in words if unchanged)
        for unchanged, was, now in words if 2 * kept >= _ALIKE * len(before + after) else [(False, before, after)]:
            changes += [("same", was)] if unchanged else [("removed", was), ("added", now)]
    return [change for change in changes if change[1]]


def paired(old: Sequence[str], new: Sequence[str]) -> list[tuple[int | None, int | None]]:
    """The places of the texts that stand for each other, in order. One that came or went is paired with None."""
    pairs: list[tuple[int | None, int | None]] = []
    for code, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        in_place = code == "equal" or b - a == d - c == 1
        twins = (
            list(zip(range(a, b), range(c, d), strict=True)) if in_place else _twins(old, new, range(a, b), range(c, d))
        )
        for was, now in [*twins, (b, d)]:
            pairs += [*((n, None) for n in range(a, was)), *((None, n) for n in range(c, now)), (was, now)]
            a, c = was + 1, now + 1
        pairs.pop()
    return pairs


def _twins(old: Sequence[str], new: Sequence[str], among_old: range, among_new: range) -> list[tuple[int, int]]:
    """Those that share most of their words are paired first, and no two pairs cross."""
    was, now = (
        {n: set(_WORD.findall(texts[n])) - {" "} for n in among}
        for texts, among in ((old, among_old), (new, among_new))
    )
    shares = {(a, b): 2 * len(was[a] & now[b]) / (len(was[a]) + len(now[b]) or 1) for a, b in product(was, now)}
    twins: list[tuple[int, int]] = []
    for a, b in sorted(shares, key=shares.__getitem__, reverse=True):
        if shares[a, b] >= _RELATED and all((a - c) * (b - d) > 0 for c, d in twins):
            twins.append((a, b))
    return sorted(twins)


def _runs(old: list[str], new: list[str]) -> Iterator[tuple[bool, str, str]]:
    for code, a, b, c, d in SequenceMatcher(str.isspace, old, new).get_opcodes():
        yield code == "equal", "".join(old[a:b]), "".join(new[c:d])

"""What changed between two texts, word by word."""

import re
from difflib import SequenceMatcher
from typing import Literal

from fsr_core.workspace.index import CJK

Change = tuple[Literal["same", "removed", "added"], str]
_WORD = re.compile(rf"\s+|\[[^\[\]\n]*\]|[{CJK}]|[^\s\[{CJK}]+|\[")


def word_diff(old: str, new: str) -> list[Change]:
    """Lines are matched first, since matching every word of a long text against every other takes seconds."""
    changes: list[Change] = []
    for same, before, after in _runs(old.splitlines(keepends=True), new.splitlines(keepends=True)):
        runs = [(same, before, after)] if same else _runs(_WORD.findall(before), _WORD.findall(after))
        for same, before, after in runs:
            changes += [("same", before)] if same else [("removed", before), ("added", after)]
    return [change for change in changes if change[1]]


def _runs(old: list[str], new: list[str]) -> list[tuple[bool, str, str]]:
    codes = SequenceMatcher(str.isspace, old, new).get_opcodes()
    return [(code == "equal", "".join(old[a:b]), "".join(new[c:d])) for code, a, b, c, d in codes]

"""Citations as a model writes them: `[S12.4]`, `[S12.4, S13.2]`, `[S12.4, S13.2 = 117154 / 82959 - 1]`."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

CHART = re.compile(r"<!--\s*chart:([^<>\n]*)-->")
"""On a line of its own under a table, asks for a chart of it. It states nothing, so it is no claim."""
TABLE_REFERENCE = re.compile(r"<!--\s*table:([^<>\n]*)-->")
"""Stands for an evidence table, whose cells have each passed the gate already. So it is no claim either."""
_BRACKETS = re.compile(r"(?<!\\)[\[【［]\s{0,3}([SsＳ]\d[^\[\]【】［］\n]{0,1000})[\]】］]")
_ID = r"[Ss]?([0-9]{1,9})\.([0-9]{1,9})(?: ?[-–—~] ?(?:[Ss]?([0-9]{1,9})\.)?([0-9]{1,9}))?"
_ID_LIST = re.compile(rf"(?=[Ss]){_ID}(?:(?:[,、 ]|and|&)+{_ID})*+[, ]*")
_LONGEST_RANGE = 50


@dataclass(frozen=True)
class Citation:
    start: int
    end: int
    ids: tuple[str, ...]
    arithmetic: tuple[str, ...] = ()


def find_citations(text: str) -> list[Citation]:
    """Every citation, in order. `[S1.2][S3.4]` is two; an escaped bracket opens none."""
    return [Citation(*found.span(), *cited) for found in _BRACKETS.finditer(text) if (cited := _parse(found[1]))]


def cited_ids(text: str) -> list[str]:
    """Each id once, in the order of its first citation."""
    return list(dict.fromkeys(id_ for citation in find_citations(text) for id_ in citation.ids))


def named_ids(text: str) -> list[str]:
    """The passage ids in a reason or a reply, whether or not they stand in brackets."""
    return list(dict.fromkeys(re.findall(r"S\d+\.\d+", text)))


def source_of(passage_id: str) -> str:
    """`S12` for `S12.4`."""
    return passage_id.partition(".")[0]


def strip_citations(text: str) -> str:
    """The text without its citations and the space before each."""
    kept, position = [], 0
    for citation in find_citations(text):
        kept.append(text[position : citation.start].rstrip(" \t"))
        position = citation.end
    return "".join(kept) + text[position:]


def blank_citations(text: str, filler: str = " ") -> str:
    """The text with its citations painted over, so that offsets hold."""
    return _BRACKETS.sub(lambda found: filler * len(found[0]) if _parse(found[1]) else found[0], text)


@lru_cache(maxsize=8192)
def _parse(inside: str) -> tuple[tuple[str, ...], tuple[str, ...]] | None:
    """The ids and the arithmetic between a pair of brackets."""
    ids: list[str] = []
    arithmetic: list[str] = []
    for part in filter(None, map(str.strip, unicodedata.normalize("NFKC", inside).split(";"))):
        listed, _, expression = part.partition("=")
        if _ID_LIST.fullmatch(listed):
            ids += (id_ for span in re.findall(_ID, listed) for id_ in _expand(*span))
        elif arithmetic:
            expression = part.removeprefix("=")
        else:
            return None
        if expression.strip():
            arithmetic.append(expression.strip())
    return tuple(dict.fromkeys(ids)), tuple(arithmetic)


def _expand(source: str, first: str, last_source: str, last: str) -> list[str]:
    last_source, last = last_source or source, last or first
    if last_source == source and 0 <= int(last) - int(first) <= _LONGEST_RANGE:
        return [f"S{int(source)}.{number}" for number in range(int(first), int(last) + 1)]
    return [f"S{int(source)}.{int(first)}", f"S{int(last_source)}.{int(last)}"]

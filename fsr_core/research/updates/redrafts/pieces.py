"""A text as the pieces that a redraft keeps or changes, each of them whole."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import Literal

from fsr_core.citations.claims import Claim, split_claims
from fsr_core.citations.leads import TITLE, lead_level
from fsr_core.citations.markers import strip_citations
from fsr_core.text.words import search_words

PieceKind = Literal["lead", "table", "quotation", "item", "sentence"]
_BLOCK = re.compile(r"^.*\S.*(?:\n.*\S.*)*", re.MULTILINE)
_TABLE_FOLLOWS = re.compile(r"\s*\|")
_ITEM = re.compile(r"^(?:[-+*]|\d+[.)]) .*(?:\n(?![-+*] |\d+[.)] ).*)*", re.MULTILINE)
_QUOTATION = re.compile(r"^> *\S.*(?:\n(?!> *$).*)*", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class Piece:
    kind: PieceKind
    text: str
    start: int
    block_end: int
    """Where its paragraph, list, quotation or table ends."""
    title: str
    """The heading, or the title of a source, that it stands under."""
    claims: tuple[Claim, ...]

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def ids(self) -> set[str]:
        return {id for claim in self.claims for id in claim.ids} if self.kind != "lead" else set()

    @cached_property
    def words(self) -> str:
        return words_of(self.text)

    @cached_property
    def search_words(self) -> list[str]:
        return search_words(self.words)


def words_of(text: str) -> str:
    """What stays the same when only citations or spacing change."""
    return " ".join(strip_citations(text).split())


def split_pieces(text: str) -> list[Piece]:
    pieces, title, claims = [], "", split_claims(text)
    for start, end, is_table in _blocks(text, claims):
        block, own = text[start:end], _between(claims, start, end)
        kind: PieceKind = "table" if is_table else "lead" if lead_level(block) else "sentence"
        spans = [(start, end)]
        if kind == "lead":
            title = block if lead_level(block) <= TITLE else title
        elif kind == "sentence" and (_QUOTATION.match(block) or _ITEM.match(block)):
            kind, pattern = ("quotation", _QUOTATION) if block[0] == ">" else ("item", _ITEM)
            spans = [(start + found.start(), start + found.end()) for found in pattern.finditer(block)]
        elif kind == "sentence" and own and own[0].start == start:
            spans = [(claim.start, claim.end) for claim in own]
        for a, b in spans:
            pieces.append(Piece(kind, text[a:b], a, end, title, tuple(_between(own, a, b))))
    return pieces


def _between(claims: list[Claim], start: int, end: int) -> list[Claim]:
    return claims[slice(*(bisect_left(claims, at, key=attrgetter("start")) for at in (start, end)))]


def _blocks(text: str, claims: list[Claim]) -> Iterator[tuple[int, int, bool]]:
    """A table is one block with its captions."""
    table: list[int] = []
    has_header = False
    for found in _BLOCK.finditer(text):
        kinds = {claim.kind for claim in _between(claims, *found.span())}
        belongs = "header" in kinds or (kinds == {"caption"} and not 0 < lead_level(found[0]) <= TITLE)
        opens = "header" in kinds or _TABLE_FOLLOWS.match(text, found.end())
        if table and (not belongs or (has_header and opens)):
            yield table[0], table[-1], True
            table, has_header = [], False
        if belongs:
            table, has_header = [*table, *found.span()], has_header or "header" in kinds
        else:
            yield *found.span(), False
    if table:
        yield table[0], table[-1], True

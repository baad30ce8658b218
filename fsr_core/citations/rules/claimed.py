"""The figures that a claim states, and the citations that cover each."""

import re
from functools import lru_cache

from fsr_core.citations.claims import Claim
from fsr_core.citations.markers import cited_ids, find_citations, strip_citations
from fsr_core.citations.rules.facts import Fact, row_facts, sentence_facts
from fsr_core.citations.rules.names import with_names
from fsr_core.text.numerals import notation_of
from fsr_core.text.periods import scan_periods
from fsr_core.text.words import plain
from fsr_core.workspace.tables import split_row

_ITEM_NUMBER = re.compile(r"^\d{1,2}[.、)](?!\d)")
_RANK = re.compile(r"^\d\d?(?:\.?$|[.)] (?!\d))")
_SECTION_NUMBER = re.compile(r"^(?:1?\d|\d\d?(?:\.\d\d?){1,4})(?:[.、)](?!\d)|(?![\d.,]| ?[a-z%万亿]))")


@lru_cache(maxsize=4096)
def claimed_facts(claim: Claim) -> tuple[Fact, ...]:
    return with_names(_facts(claim), claim.conventions.names)


def _facts(claim: Claim) -> list[Fact]:
    text, context = strip_citations(claim.text), strip_citations(claim.context)
    notation = notation_of(plain(f"{context} {text}"), claim.language)
    if claim.kind != "row":
        numbering = _SECTION_NUMBER if claim.kind == "heading" else _ITEM_NUMBER
        return sentence_facts(numbering.sub("", plain(text)), notation)
    caption, _, header = context.rpartition("\n")
    cells, columns = ([plain(cell) for cell in split_row(line)] for line in (text, header))
    # The row's rank, but not the start of "2. Quartal".
    if not any(period.start == 0 for period in scan_periods(cells[0])[0]):
        cells[0] = _RANK.sub("", cells[0])
    return row_facts(cells, columns, f"{plain(caption)} | {columns[0]}", notation)


def cell_of(claim: Claim, position: int) -> str:
    """A row's cell, with its citations. The row's label is none, since what it cites covers the whole row."""
    return "".join(split_row(claim.text)[position : position + 1]) if position else ""


def arithmetic_in(text: str) -> list[str]:
    return [expression for citation in find_citations(text) for expression in citation.arithmetic]


@lru_cache(maxsize=4096)
def covering_ids(claim: Claim, position: int) -> tuple[str, ...]:
    """The ids that cover one cell of a row: its own, or else all but those that only head other columns."""
    caption, _, header = claim.context.rpartition("\n")
    columns, covering = split_row(header), cited_ids(cell_of(claim, position))
    if not covering and 0 < position < len(columns) and (own := cited_ids(columns[position])):
        covering = own + cited_ids(f"{claim.text} {columns[0]} {caption}")
    return tuple(id_ for id_ in dict.fromkeys(covering) if id_ in claim.ids) or claim.ids

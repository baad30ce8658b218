"""The figures that a claim states, and the citations that cover each."""

import re
from collections.abc import Sequence
from functools import lru_cache

from fsr_core.citations.claims import Claim
from fsr_core.citations.markers import cited_ids, strip_citations
from fsr_core.citations.rules.facts import Fact, row_facts, sentence_facts
from fsr_core.citations.rules.matching import states
from fsr_core.citations.rules.words import stems
from fsr_core.text.words import plain
from fsr_core.workspace.tables import split_row

_ITEM_NUMBER = re.compile(r"^\d{1,2}[.、)](?!\d)")
_SECTION_NUMBER = re.compile(r"^(?:1?\d|\d\d?(?:\.\d\d?){1,4})(?:[.、)](?!\d)|(?![\d.,]| ?[a-z%万亿]))")


@lru_cache(maxsize=4096)
def claimed_facts(claim: Claim) -> tuple[Fact, ...]:
    text = strip_citations(claim.text)
    if claim.kind != "row":
        numbering = _SECTION_NUMBER if claim.kind == "heading" else _ITEM_NUMBER
        return tuple(sentence_facts(numbering.sub("", plain(text))))
    caption, _, header = strip_citations(claim.context).rpartition("\n")
    cells, columns = ([plain(cell) for cell in split_row(line)] for line in (text, header))
    if re.fullmatch(r"\d\d?\.?", cells[0]):
        cells[0] = ""  # The row's rank.
    return tuple(row_facts(cells, columns, f"{plain(caption)} {columns[0]}"))


@lru_cache(maxsize=4096)
def covering_ids(claim: Claim, position: int) -> tuple[str, ...]:
    """The ids that cover one column of a row: not those that only head other columns."""
    caption, _, header = claim.context.rpartition("\n")
    columns = split_row(header)
    if not 0 < position < len(columns) or not (own := cited_ids(columns[position])):
        return claim.ids
    cell = "".join(split_row(claim.text)[position : position + 1])
    covering = cited_ids(cell) + own + cited_ids(f"{claim.text} {columns[0]} {caption}")
    return tuple(id_ for id_ in dict.fromkeys(covering) if id_ in claim.ids) or claim.ids


def where_cited(claimed: Fact, established: Sequence[Claim]) -> str:
    """How the same figure is cited elsewhere in the text. Equal numbers are common, so the words must agree too."""
    # `8.2%` says more than `8%`.
    is_telling = claimed.figure.decimals or claimed.figure.number > 100
    for other in (other for other in established if other.ids):
        for fact in claimed_facts(other):
            if states(claimed, fact.value, fact.unit) and (is_telling or stems(claimed.words) & stems(fact.words)):
                arithmetic = f" = {'; '.join(other.arithmetic)}" if other.arithmetic else ""
                citation = f"[{', '.join(covering_ids(other, fact.position))}{arithmetic}]"
                return f"if it is the {fact.figure.text} stated elsewhere, cite {citation}"
    return ""

"""A table's cell as a claim of its own, so that it can be its own link."""

from collections.abc import Sequence
from dataclasses import replace

from fsr_core.citations.verdicts import Verdict
from fsr_core.export.amounts import is_blank
from fsr_core.export.tree import Node


def own_ids(cell: Node) -> list[str]:
    return [id for node in cell.walk() if node.citation for id in node.citation.ids]


def cell_verdict(of_the_row: Verdict, header: Node, row: Node, column: int) -> Verdict | None:
    """With the cell's own words, workings and passages, the one that gives its figure first.

    None for a cell that is not to be a link: one without words, or a label or a blank that cites nothing.
    """
    cell, own = row.children[column], own_ids(row.children[column])
    if not cell.plain or not (own or (column and row is not header and not is_blank(cell.plain))):
        return None
    workings = tuple(one for one in of_the_row.workings if one.position == column)
    located = tuple(one for one in of_the_row.located if one.position == column)
    used = [*(one.source for one in located), *(id for one in workings for _, id in one.inputs if id), *own]
    passages = {item.id: item for item in of_the_row.evidence}
    evidence = tuple(passages[id] for id in dict.fromkeys(used or passages) if id in passages)
    if not evidence or not set(own) <= set(passages):
        return None
    labels = [row.children[0].plain, header.children[column].plain] if column and row is not header else []
    claim = replace(of_the_row.claim, text=_words(labels, cell.plain)) if labels else of_the_row.claim
    return replace(of_the_row, claim=claim, evidence=evidence, workings=workings, located=located)


def _words(labels: Sequence[str], cell: str) -> str:
    place = ", ".join(filter(None, labels))
    return f"{place}: {cell}" if place else cell

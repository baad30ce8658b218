"""A model's reply for one row, read as cells."""

import re
from collections.abc import Collection, Iterator

from fsr_core.citations.markers import find_citations, source_of, strip_citations
from fsr_core.errors import ToolError
from fsr_core.tables.figures import figure_in
from fsr_core.tables.table_file import Cell, Column
from fsr_core.workspace.tables import split_row

NOT_FOUND = "It was searched for in this row's sources, and not found."
_LONGEST_VALUE, _LONGEST_BASIS = 300, 600


def answer_lines(reply: str) -> Iterator[tuple[int, str]]:
    """Each line that starts with a column's number, as that number and the rest."""
    for number, rest in re.findall(r"^[\s|`*-]*(\d{1,3})\.? *\|(.*?)[\s|`]*$", reply, re.MULTILINE):
        yield int(number), rest


def read_answer(line: str, column: Column, sources: Collection[str]) -> Cell:
    """Raises ToolError, saying what to mend."""
    value, period, basis, *_ = (*split_row(f"|{strip_citations(line)}|"), "", "")
    if value.upper().startswith("NOT FOUND"):
        return Cell(remark=NOT_FOUND, searched=True, by="model")
    citations = find_citations(line)
    passages = tuple(dict.fromkeys(id for citation in citations for id in citation.ids))
    if not (value and passages):
        raise ToolError("Give a value, and cite the passages that show it.")
    if outside := [id for id in passages if source_of(id) not in sources]:
        raise ToolError(f"{outside[0]} is not from this row's sources.")
    if len(value) > _LONGEST_VALUE or len(period + basis) > _LONGEST_BASIS:
        raise ToolError("It is too long for a cell.")
    if column.kind == "choice":
        value = next((choice for choice in column.choices if choice.casefold() == value.casefold().rstrip(".")), "")
        if not value:
            raise ToolError(f"The value must be one of: {'; '.join(column.choices)}.")
    if column.kind == "figure" and not figure_in(value):
        raise ToolError("The value must be one figure with its unit, and nothing else.")
    arithmetic = "; ".join(expression for citation in citations for expression in citation.arithmetic)
    return Cell(value=value, period=period, basis=basis, passages=passages, arithmetic=arithmetic, by="model")

"""The lines of one table into rows and columns, with the header bound only where that is sure."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from fsr_core.retrieval.readers.cells import TextCell, is_amount, is_figure, is_unit, joined
from fsr_core.retrieval.readers.headers import bind
from fsr_core.retrieval.readers.lines import Line, levels, runs_on, unwrap
from fsr_core.workspace.tables import Row, Table

_LEADER = re.compile(r"(?: ?[.·…]){3,} *$")


@dataclass
class _Row:
    label: str
    line: Line
    values: list[TextCell] = field(default_factory=list)


def table_of(head: Sequence[Line], body: Sequence[tuple[Line, bool]], placed: bool) -> Table:
    """`body` says of each line whether it holds figures. `placed` says whether positions can be trusted."""
    rows = _rows(body, placed)
    columns = _columns(rows) if placed else None
    units, tiers = _tiers(head)
    while not placed and len(tiers) > 1 and len(tiers[-1]) == 1 < len(tiers[-2]):  # a label under the header
        rows.insert(0, _Row(tiers.pop()[0].text, head[-1]))
    width = len(columns) if columns else _usual_width(rows, len(tiers[-1]) if tiers else 0)
    header, unbound = bind(tiers, width, columns) if width else ((), tiers)
    full = width or max(len(row.values) for row in rows)
    cells = [_by_place(row, columns) if columns else _by_count(row, full) for row in rows]
    return Table((*units, *("  ".join(cell.text for cell in tier) for tier in unbound)), header, tuple(cells))


def _usual_width(rows: Sequence[_Row], names: int) -> int:
    """How many values a full row has, or 0 where the rows disagree too much to say."""
    counts = Counter(len(row.values) for row in rows if row.values)
    width = max((width for width, count in counts.items() if count >= counts.total() * 0.4), default=0)
    longer = sum(count for other, count in counts.items() if other > width)
    # One name more than values is the name of the labels' column, unless some row has a value for it.
    return 0 if longer > 1 + counts.total() / 10 or (names > width and counts[names]) else width


def _rows(body: Sequence[tuple[Line, bool]], placed: bool) -> list[_Row]:
    """Each row's label, whole again where it was wrapped, and its values."""
    labels = [line.cells[0] for line, _ in body if not is_figure(line.cells[0].text)]
    margin = min((line.cells[1].left for line, figures in body if figures), default=0)
    widest = max((cell.right for cell in labels), default=0)
    rows: list[_Row] = []
    for n, (line, _) in enumerate(body):
        first, *rest = line.cells
        bare = is_amount(first.text) and (first.left >= widest if placed and labels else bool(labels))
        bare = bare or (placed and first.left >= margin)
        while placed and not bare and rest and rest[0].right < margin:
            first = joined([first, rest.pop(0)])
        row = _Row("", line, list(line.cells)) if bare else _Row(_LEADER.sub("", first.text), line, rest)
        above = rows[-1] if rows else None
        if above and not above.values and not above.label.endswith((":", "：")):
            close = line.top - above.line.top < line.height * 1.25
            full = placed and close and len(above.label) > 25 and margin - above.line.right < line.height * 4
            if bare or full or runs_on(above.label, row.label):
                row.label = unwrap([rows.pop().label, row.label])
        elif above and above.values and not row.values and runs_on(above.label, row.label):
            below = body[n + 1][0].text if n + 1 < len(body) else ""
            if not runs_on(row.label, below) and not row.label.endswith(":"):
                above.label = unwrap([above.label, row.label])
                continue
        rows.append(row)
    return rows


def _columns(rows: Sequence[_Row]) -> list[TextCell] | None:
    """The stretches that values cover. A few cells that straddle two columns do not make them one."""
    columns = _stretches(rows)
    if all(_are_apart(row, columns) for row in rows):
        return columns
    most = max(len(row.values) for row in rows)
    columns = _stretches([row for row in rows if len(row.values) == most])
    fitting = sum(_are_apart(row, columns) and all(_is_within(cell, columns) for cell in row.values) for row in rows)
    return columns if len(columns) == most and fitting >= len(rows) * 0.7 else None


def _stretches(rows: Sequence[_Row]) -> list[TextCell]:
    columns: list[TextCell] = []
    for cell in sorted((cell for row in rows for cell in row.values), key=lambda cell: cell.left):
        if columns and cell.left < columns[-1].right:
            columns[-1] = TextCell("", columns[-1].left, max(columns[-1].right, cell.right))
        else:
            columns.append(TextCell("", cell.left, cell.right))
    return columns


def _are_apart(row: _Row, columns: Sequence[TextCell]) -> bool:
    places = [_column_of(cell, columns) for cell in row.values if cell.text != "—"]
    return len(set(places)) == len(places)


def _is_within(cell: TextCell, columns: Sequence[TextCell]) -> bool:
    _, left, right = cell
    return [start < right and left < end for _, start, end in columns].count(True) == 1


def _column_of(cell: TextCell, columns: Sequence[TextCell]) -> int:
    _, left, right = cell
    overlaps = [(end if end < right else right) - (start if start > left else left) for _, start, end in columns]
    return overlaps.index(max(overlaps))


def _by_place(row: _Row, columns: Sequence[TextCell]) -> Row:
    if not (_are_apart(row, columns) and all(_is_within(cell, columns) for cell in row.values)):
        return _by_count(row, 0)
    values = {_column_of(cell, columns): cell.text for cell in sorted(row.values, key=lambda cell: cell.text != "—")}
    return (row.label, *(values.get(n, "") for n in range(len(columns))))


def _by_count(row: _Row, width: int) -> Row:
    """Nothing says which cells a short row lacks, so its values stay with its label, under no header."""
    texts = [cell.text for cell in row.values]
    if not texts or len(texts) != width:
        return (" ".join([row.label, *texts]), "")
    return (row.label, *texts)


def _tiers(head: Sequence[Line]) -> tuple[list[str], list[list[TextCell]]]:
    """The header's unit lines, and its other cells level by level."""
    units: list[str] = []
    tiers: list[list[TextCell]] = []
    found = levels(head)
    for level in found:
        cells = list(level.cells)
        if units and units[-1].count("(") > units[-1].count(")") and cells[0].text.endswith(")"):
            units[-1] += " " + cells.pop(0).text
        elif is_unit(cells[0].text) and not any(is_unit(cell.text) for cell in cells[1:]):
            units.append(cells.pop(0).text)
        elif len(cells) == 2 and cells[0].text.endswith(":") and is_unit(cells[1].text):
            units.append(cells.pop().text)
        if cells:
            tiers.append(cells if level is found[-1] and len(cells) == 1 else _over_their_rules(cells, level))
    return units, tiers


def _over_their_rules(cells: Sequence[TextCell], level: Line) -> list[TextCell]:
    """A rule under one name alone shows which columns that name covers."""
    widened = list(cells)
    for left, right in level.underlines:
        over = [cell for cell in level.cells if cell.left < right and left < cell.right]
        if len(over) == 1 and over[0] in cells and left - 2 < over[0].left and over[0].right < right + 2:
            widened[cells.index(over[0])] = TextCell(over[0].text, left, right)
    return widened

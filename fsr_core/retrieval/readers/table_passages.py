"""A table into passages of whole rows, each under the table's caption, unit line and header."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from fsr_core.retrieval.readers.blocks import NumberedTable
from fsr_core.retrieval.readers.cells import is_amount, is_period
from fsr_core.workspace.passages import Passage
from fsr_core.workspace.tables import Row, Table

TABLE_MOST = 900
ROWS_LEAST = 450
_TOTALS = ("total", "subtotal", "net cash", "合计", "合計")


def table_passages(block: Table | NumberedTable, where: str, heading: str) -> Iterator[Passage]:
    table = block.table if isinstance(block, NumberedTable) else block
    lead = dict.fromkeys(" ".join(line.split()).lstrip("| ") for line in table.lead)
    table = replace(table, lead=tuple(filter(None, lead)))
    room = max(TABLE_MOST - len(str(replace(table, rows=()))), ROWS_LEAST)
    for run in _runs(table.rows, room):
        place = where
        if isinstance(block, NumberedTable):
            own = [n for n in run if not _is_label(table.rows[n])] or run
            first, last = block.numbers[own[0]], block.numbers[own[-1]]
            place = ", ".join(filter(None, [where, f"rows {first}-{last}" if last > first else f"row {first}"]))
        yield Passage(str(replace(table, rows=tuple(table.rows[n] for n in run))), place, heading)


def _runs(rows: Sequence[Row], room: int) -> Iterator[list[int]]:
    """Row numbers for each passage. A group that does not fit goes on under its label, and under its period."""
    sizes = [sum(map(len, row)) + 3 * len(row) + 2 for row in rows]
    left = sum(sizes)
    run: list[int] = []
    period: list[int] = []
    size = 0
    for labels, members in _groups(rows):
        dated = [n for n in labels if is_period(rows[n][0])]
        period = dated[-1:] or period
        whole = sum(sizes[n] for n in (*labels, *members))
        # A little over is better than a last passage of one stray row.
        if size > room / 2 and size + whole > room and size + left > room * 1.25:
            yield run
            run, size = [], 0
        above = labels if dated else [*period, *labels]
        run += labels if run else above
        size += sum(sizes[n] for n in labels)
        for n in members:
            if size + sizes[n] > room * 1.25 and n != members[0]:
                yield run
                run, size = list(above), sum(sizes[n] for n in above)
            run.append(n)
            size += sizes[n]
        left -= whole
    if run:
        yield run


def _is_label(row: Row) -> bool:
    return len(row) > 1 and not any(row[1:]) and len(row[0]) < 200 and not is_amount(row[0].rpartition(" ")[2])


def _groups(rows: Sequence[Row]) -> Iterator[tuple[list[int], list[int]]]:
    """Labels such as "Net sales:" with the rows that they cover, which end at a total or the next label."""
    labels: list[int] = []
    members: list[int] = []
    for n, row in enumerate(rows):
        is_label = _is_label(row)
        if is_label and (members or len(labels) == 3):
            yield labels, members
            labels, members = [], []
        (labels if is_label else members).append(n)
        if members and (not labels or row[0].lower().startswith(_TOTALS)):
            yield labels, members
            labels, members = [], []
    if labels:
        yield labels, members

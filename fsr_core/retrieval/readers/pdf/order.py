"""The order in which a page's lines are read. The order of drawing keeps columns of prose apart, so it is the start."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise
from math import inf
from statistics import median

from fsr_core.retrieval.readers.cells import is_amount
from fsr_core.retrieval.readers.lines import Line, levels

_PROSE = re.compile(r"(?: [a-zà-ÿа-я]\S*){6}|\S.{90}")
_ROWS_LEAST = 3


def in_reading_order(lines: list[Line]) -> list[Line]:
    return _above_first(_footer_last(_with_whole_rows(lines)))


def _with_whole_rows(lines: list[Line]) -> list[Line]:
    """Some programs draw a table column by column, or from the bottom up."""
    places = {id(line): n for n, line in enumerate(lines)}
    bands: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.top):
        if bands and line.top - bands[-1][0].top < line.height * 0.25:
            bands[-1].append(line)
        else:
            bands.append([line])
    if sum(len(band) > 1 for band in bands) < _ROWS_LEAST:
        return lines
    for is_row, group in groupby(bands, _is_row):
        rows = list(group)
        if not is_row or sum(len(band) > 1 for band in rows) < _ROWS_LEAST:
            continue
        # The line above names the columns, if it has as many cells.
        above = bands[bands.index(rows[0]) - 1] if rows[0] is not bands[0] else []
        named = sum(len(line.cells) for line in above) >= sum(len(line.cells) for line in rows[0]) - 1 > 1
        taken = [line for band in (above * named, *rows) for line in band]
        numbers = [places[id(line)] for line in taken]
        if all(a < b for a, b in pairwise(numbers)):
            continue
        gone = {id(line) for line in taken}
        rest = [line for line in lines if id(line) not in gone]
        # It goes after all that stands above it.
        at = max((n + 1 for n, line in enumerate(rest) if line.top < taken[0].top), default=0)
        lines = [*rest[:at], *levels(taken), *rest[at:]]
    return lines


def _is_row(band: Sequence[Line]) -> bool:
    """Not lines of prose side by side, and not the rows of two tables."""
    cells = [cell.text for line in band for cell in line.cells]
    labelled = sum(not is_amount(line.cells[0].text) and is_amount(line.cells[-1].text) for line in band)
    return len(cells) > 1 and labelled < 2 and any(map(is_amount, cells)) and not any(map(_PROSE.search, cells))


def _footer_last(lines: list[Line]) -> list[Line]:
    """Many programs draw it first. Lifting only the lines right above it would tear them from their neighbours."""
    middle = median([line.top for line in lines] or [0])
    footer = []
    for n, line in enumerate(lines[: len(lines) // 3]):
        above = [one for one in lines[n + 1 :] if one.top < line.top - one.height] if line.top > middle else []
        if len(above) > max(len(lines) / 2, n * 3) and any(_share_width(line, one) for one in above):
            footer.append(n)
    return [line for n, line in enumerate(lines) if n not in footer] + [lines[n] for n in footer]


def _above_first(lines: list[Line]) -> list[Line]:
    """Nothing comes after a line that stands right below it."""
    ordered: list[Line] = []
    lowest = -inf
    for line in lines:
        bottom, at = line.top + line.height * 0.8, len(ordered)
        if bottom < lowest:
            below = (n for n, one in enumerate(ordered) if one.top > bottom and _share_width(one, line))
            if (at := next(below, at)) < len(ordered):
                for _ in range(2):  # a table's first labels
                    at -= bool(at and ordered[at - 1].top > bottom and len(ordered[at - 1].text) < 30)
        ordered.insert(at, line)
        lowest = max(lowest, line.top)
    return ordered


def _share_width(a: Line, b: Line) -> bool:
    return min(a.right, b.right) - max(a.left, b.left) > b.height

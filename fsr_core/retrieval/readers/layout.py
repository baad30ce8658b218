"""Finds the tables among lines. The same rules serve PDF pages, plain text and web pages made of <br> lines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from fsr_core.retrieval.readers.blocks import Block
from fsr_core.retrieval.readers.cells import gives_scale, is_amount, is_figure, is_period, is_unit
from fsr_core.retrieval.readers.columns import table_of
from fsr_core.retrieval.readers.lines import Line, ends_sentence
from fsr_core.retrieval.readers.table_lines import LABEL_LINES, is_label, is_row, top_of
from fsr_core.retrieval.readers.word_tables import words_and_prose
from fsr_core.workspace.tables import Table


@dataclass(frozen=True)
class _Found:
    start: int
    end: int
    table: Table
    head: Sequence[Line]
    """The lines that name its unit and columns, which may be those of an earlier table."""
    ends: Sequence[float]
    """Where its figures end."""


def blocks_of(lines: Sequence[Line]) -> list[Block]:
    """For lines of text, whose positions are true only where they are padded."""
    return _blocks(lines, list(_figure_tables(lines, None, typeset=False)), 1)


def blocks_of_pages(pages: Sequence[list[Line]], body_height: float) -> Iterator[list[Block]]:
    last: _Found | None = None
    for above, below in pairwise(pages):
        _move_header(above, below)
    for lines in pages:
        tables = list(_figure_tables(lines, last, typeset=True))
        yield _blocks(lines, tables, body_height)
        last = next((found for found in tables[-1:] if _only_titles(lines[found.end :], found)), None)


def _blocks(lines: Sequence[Line], tables: Sequence[_Found], body_height: float) -> list[Block]:
    blocks: list[Block] = []
    done = 0
    for found in tables:
        blocks += words_and_prose(lines[done : found.start], body_height, before_table=True)
        blocks.append(found.table)
        done = found.end
    return [*blocks, *words_and_prose(lines[done:], body_height, before_table=False)]


def _move_header(above: list[Line], below: list[Line]) -> None:
    """A page may end between a table's header and its first row."""
    first = next((n for n, line in enumerate(below[: LABEL_LINES + 1]) if is_row(line)), None)
    if first is None or not above or is_row(above[-1]):
        return
    edge = below[first].cells[1].left
    head, body = top_of(below, 0, first, edge)
    if head == body:
        drop = below[0].top - below[0].height * 1.5 - max(line.top for line in above[-3:])
        lowered = [replace(line, top=line.top + drop) for line in above]
        head, body = top_of([*lowered, *below], 0, len(above) + first, edge)
        if head < min(body, len(above)) and sum(len(line.cells) for line in above[head:]) > 1:
            below[:0], above[head:] = lowered[head:], []


def _figure_tables(lines: Sequence[Line], last: _Found | None, *, typeset: bool) -> Iterator[_Found]:
    rows = [n for n, line in enumerate(lines) if is_row(line)]
    done = at = 0
    while at < len(rows):
        first = at
        edge = lines[rows[at]].cells[1].left  # where the labels end and the figures start
        while at + 1 < len(rows) and _are_labels(lines[rows[at] : rows[at + 1] + 1], edge if typeset else None):
            at += 1
            edge = min(edge, lines[rows[at]].cells[1].left)
        at += 1
        start, end = rows[first], rows[at - 1] + 1
        placed = typeset or _is_padded(lines[start:end])
        top, body = top_of(lines, done, start, edge if placed else None)
        ends = [cell.right for n in rows[first:at] for cell in lines[n].cells[1:] if is_amount(cell.text)]
        head = lines[top:body]
        if (
            typeset
            and last
            and any(last.table.header)
            and not head
            and _goes_on(last, lines[done:top], ends, lines[start].height)
        ):
            own_scale = any(gives_scale(line.text) for line in lines[done:top])
            head = [line for line in last.head if not (own_scale and len(line.cells) == 1 and is_unit(line.text))]
        if at - first < 2 and not (head and _stands_alone(lines[start], head[-1])):
            continue
        if end < len(lines) and _is_label_tail(lines[end - 1], lines[end], edge):
            end += 1
        table = table_of(head, [(line, is_row(line)) for line in lines[body:end]], placed)
        units = [line for line in lines[max(top - 1, done) : top] if len(line.cells) == 1 and is_unit(line.text)]
        yield (last := _Found(top, end, table, [*units, *head], ends))
        done = end


def _goes_on(last: _Found, between: Sequence[Line], ends: Sequence[float], height: float) -> bool:
    """Whether rows with no header of their own stand under that of the table above, past a title or a page break."""
    in_line = sum(any(abs(end - known) < height for known in last.ends) for end in ends)
    return in_line > len(ends) * 0.9 and _only_titles(between, last)


def _only_titles(lines: Sequence[Line], last: _Found) -> bool:
    """A period among them may be that of the rows below, which the header above would then misdate."""
    dated = any(map(is_period, last.table.header))
    return len(lines) <= LABEL_LINES and not any(
        len(line.text) > 100 or (len(line.text) > 50 and ends_sentence(line.text)) or (dated and is_period(line.text))
        for line in lines
    )


def _stands_alone(row: Line, header: Line) -> bool:
    """One row makes a table if it is more than a line that ends with a page number or a postcode."""
    amounts = [cell.text for cell in row.cells[1:] if is_amount(cell.text)]
    if len(amounts) > 1:
        return any(map(str.isalnum, row.text))  # "* * *" parts two texts
    return is_period(header.text) and not re.fullmatch(r"[\d-]+", amounts[0])


def _is_padded(lines: Sequence[Line]) -> bool:
    """Whether spaces were typed to make columns: the last figures of most rows start or end together."""
    cells = [(line.cells[-2], line.cells[-1]) for line in lines if is_row(line)]
    spread = min(len({last.left for _, last in cells}), len({last.right for _, last in cells}))
    wide = any(b.left - a.right > 2 for line in lines for a, b in zip(line.cells, line.cells[1:], strict=False))
    return wide and spread <= 1 + len(cells) // 3


def _are_labels(lines: Sequence[Line], edge: float | None) -> bool:
    """Whether the lines between two rows leave them in one table."""
    above, *between, below = lines
    if len(between) > LABEL_LINES or below.top < above.top - above.height * 2:
        return False
    worded = [not all(is_figure(cell.text) for cell in row.cells[1:]) for row in (above, below)]
    if worded == [False, True] and len(below.cells) == 3 and below.top - lines[-2].top > below.height * 1.9:
        return False  # a footer with its page number
    if below.top - above.top > above.height * (5 + 2 * len(between)):
        return False
    return all(is_label(line, edge) or _is_sparse_row(line, above) for line in between)


def _is_sparse_row(line: Line, above: Line) -> bool:
    """A row of words, or of numbers that look like years, among rows of figures."""
    texts = [cell.text for cell in line.cells]
    if len(texts) < 2 or len(texts) != len(above.cells) or is_unit(texts[0]) or is_period(line.text[len(texts[0]) :]):
        return False
    return line.top - above.top < above.height * 1.9 and not line.bold


def _is_label_tail(row: Line, line: Line, edge: float) -> bool:
    near = line.top - row.top < row.height * 1.3
    return near and len(line.cells) == 1 and line.right < edge and line.text[0].islower()

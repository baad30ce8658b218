"""Finds the tables among lines. The same rules serve PDF pages, plain text and web pages made of <br> lines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from fsr_core.retrieval.readers.blocks import Block
from fsr_core.retrieval.readers.cells import is_amount, is_figure, is_period, is_unit, is_year
from fsr_core.retrieval.readers.columns import table_of
from fsr_core.retrieval.readers.lines import BULLET, Line, ends_sentence, prose, runs_on
from fsr_core.workspace.tables import Table

LABEL_LINES = 4
HEADER_LINES = 60  # a PDF gives each line of each header cell apart


@dataclass(frozen=True)
class _Found:
    start: int
    end: int
    table: Table


def blocks_of(lines: Sequence[Line], *, body_height: float = 1, typeset: bool = False) -> list[Block]:
    """`typeset` says that positions are true, as on a page. In a text they are true only where it is padded."""
    blocks: list[Block] = []
    done = 0
    for found in _figure_tables(lines, typeset):
        blocks += _between(lines[done : found.start], body_height, before_table=True)
        blocks.append(found.table)
        done = found.end
    return [*blocks, *_between(lines[done:], body_height, before_table=False)]


def is_row(line: Line) -> bool:
    """Whether the line holds the figures of a table's body."""
    if len(line.cells) < 2:
        return False
    first, *rest = (cell.text for cell in line.cells)
    if not any(map(is_amount, rest)) or BULLET.fullmatch(first) or len(first) > 300:
        return False
    worded = [text for text in rest if not is_figure(text)]
    figures = len(rest) - len(worded)
    few = len(worded) <= 3 + figures and sum(len(text.split()) for text in worded) <= 10 + 2 * figures
    return few and (is_figure(rest[-1]) or not rest[-1].endswith((".", ",")))


def _figure_tables(lines: Sequence[Line], typeset: bool) -> Iterator[_Found]:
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
        head, body = _top(lines, done, start, edge if placed else None)
        if at - first < 2 and (head == body or not _stands_alone(lines[start], lines[body - 1])):
            continue
        if end < len(lines) and _is_label_tail(lines[end - 1], lines[end], edge):
            end += 1
        table = table_of(lines[head:body], [(line, is_row(line)) for line in lines[body:end]], placed)
        yield _Found(head, end, table)
        done = end


def _stands_alone(row: Line, header: Line) -> bool:
    """One row makes a table if it is more than a line that ends with a page number or a postcode."""
    amounts = [cell.text for cell in row.cells[1:] if is_amount(cell.text)]
    return len(amounts) > 1 or (is_period(header.text) and not re.fullmatch(r"[\d-]+", amounts[0]))


def _is_padded(lines: Sequence[Line]) -> bool:
    """Whether spaces were typed to make columns: the last figures of most rows start or end together."""
    cells = [(line.cells[-2], line.cells[-1]) for line in lines if is_row(line)]
    spread = min(len({last.left for _, last in cells}), len({last.right for _, last in cells}))
    wide = any(b.left - a.right > 2 for line in lines for a, b in zip(line.cells, line.cells[1:], strict=False))
    return wide and spread <= 1 + len(cells) // 3


def _is_label(line: Line, edge: float | None) -> bool:
    text = line.text
    if (
        (len(line.cells) > 1 and (edge is None or line.right > edge))
        or len(text) > 200
        or (text.endswith((".", "。")) and len(text) > 40)
    ):
        return False
    if is_unit(text) or re.search(r"\bfollow(s|ing)\b", text):
        return False
    return edge is None or line.left < edge - line.height * 4 or line.right < edge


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
    return all(_is_label(line, edge) or _is_sparse_row(line, above) for line in between)


def _is_sparse_row(line: Line, above: Line) -> bool:
    """A row of words, or of numbers that look like years, among rows of figures."""
    texts = [cell.text for cell in line.cells]
    if len(texts) < 2 or len(texts) != len(above.cells) or is_unit(texts[0]) or is_period(line.text[len(texts[0]) :]):
        return False
    return line.top - above.top < above.height * 1.9 and not line.bold


def _is_label_tail(row: Line, line: Line, edge: float) -> bool:
    near = line.top - row.top < row.height * 1.3
    return near and len(line.cells) == 1 and line.right < edge and line.text[0].islower()


def _top(lines: Sequence[Line], floor: int, first_row: int, edge: float | None) -> tuple[int, int]:
    """Where the header starts, and where the body starts: labels may stand above the first row."""
    body = first_row
    while body > max(floor, first_row - LABEL_LINES) and _is_label(lines[body - 1], edge):
        if edge is None and _is_header(lines[body - 1], None) and not _header_above(lines, floor, body - 1):
            break
        body -= 1
    head = _header_start(lines, floor, body, first_row, edge)
    if head < body:
        while body < first_row and any(lines[body].is_beside(line) for line in lines[head:body]):
            body += 1
        if edge is not None and sum(_is_worded_row(lines[n - 1], lines[n], edge) for n in range(head + 1, body)) > 1:
            while body - 1 > head and _is_worded_row(lines[body - 2], lines[body - 1], edge):
                body -= 1
        return head, body
    # With no header, a line above the first row is a heading unless it reads as a label.
    body = first_row
    while body > floor and _is_label(above := lines[body - 1], edge):
        if not (runs_on(above.text, lines[body].text) or (above.text.endswith(":") and len(above.text) < 50)):
            break
        body -= 1
    if floor < body < first_row and lines[body].text.endswith(":") and runs_on(lines[body - 1].text, lines[body].text):
        body += 1  # the end of the sentence that introduces the table
    return body, body


def _header_start(lines: Sequence[Line], floor: int, body: int, first_row: int, edge: float | None) -> int:
    head = body
    row = lines[first_row]
    for n in range(body - 1, max(floor, body - HEADER_LINES) - 1, -1):
        line = lines[n]
        rise = (min(other.top for other in lines[n + 1 : first_row + 1]) - line.top) / line.height
        alone = len(line.cells) == 1 and rise > 0.5
        if rise > 4 or line.top > row.top or is_row(line) or (alone and line.height > row.height * 1.15):
            break
        if is_unit(line.text) and len(line.cells) == 1:
            if alone and head < body and (edge is None or line.left > row.left + line.height):
                break  # above it is the title
        elif (
            alone
            and head < body
            and not is_period(line.text)
            and (rise * line.height > row.height * 2.1 or _is_title(line.text))
        ):
            break
        elif _is_header(line, edge):
            head = n
        elif edge is not None and len(line.text) < 80 and rise < 0.5:
            head = n  # the header of the labels' column
        elif (
            len(line.text) > 40 or ends_sentence(line.text) or head - n > 2 or not _header_above(lines, floor, n, edge)
        ):
            break
    return head


def _is_title(text: str) -> bool:
    return text.isupper() and len(text) > 16


def _is_worded_row(above: Line, line: Line, edge: float) -> bool:
    labelled = len(line.cells) > 1 and line.cells[0].right < edge and not is_unit(line.text)
    return labelled and line.top - above.top > line.height * 1.4 and not is_period(line.text)


def _header_above(lines: Sequence[Line], floor: int, n: int, edge: float | None = None) -> bool:
    above = lines[max(floor, n - 1) : n]
    return any(_is_header(line, edge) and (edge is not None or len(line.cells) > 1) for line in above)


def _is_header(line: Line, edge: float | None) -> bool:
    text = line.text
    if is_unit(text) and len(line.cells) == 1:
        return False
    if BULLET.fullmatch(line.cells[0].text) or (text.endswith((".", ":", "。")) and len(text) > 30):
        return False
    if any(len(cell.text) > 100 for cell in line.cells) or (len(text) > 4 and is_amount(line.cells[0].text)):
        return False
    if len(line.cells) > 1:
        return is_unit(line.cells[-1].text) or not re.search(r"(?i)[.:]$|^(note|item) \d", line.cells[0].text)
    if edge is not None:
        return line.left > edge - line.height * 4 and line.right > edge
    words = text.split()
    titled = sum(word[0].islower() for word in words) <= len(words) / 3
    return is_year(text) or (is_period(text) and titled and bool(re.match(r"(?i)as of|.*ended|\S+ \d", text)))


def _between(lines: Sequence[Line], body_height: float, *, before_table: bool) -> Iterator[Block]:
    """Prose, and tables of words: three or more lines with the same columns."""
    done = start = 0
    while start < len(lines):
        end = start + 1
        while end < len(lines) and _same_columns(lines[end - 1], lines[end]):
            end += 1
        if end - start >= 3:
            yield from prose(lines[done:start], body_height, before_table=True)
            rows = tuple(tuple(cell.text for cell in line.cells) for line in lines[start:end])
            headed = lines[start].bold and not lines[start + 1].bold
            yield Table((), rows[0], rows[1:]) if headed else Table((), (), rows)
            done = end
        start = end
    yield from prose(lines[done:], body_height, before_table=before_table)


def _same_columns(above: Line, line: Line) -> bool:
    if not 1 < len(line.cells) == len(above.cells) or BULLET.match(line.text[:1]) or len(line.cells[0].text) < 4:
        return False
    aligned = all(abs(a.left - b.left) < line.height / 2 for a, b in zip(above.cells, line.cells, strict=True))
    return aligned and not any(cell.text.endswith(".") for cell in line.cells[:-1])

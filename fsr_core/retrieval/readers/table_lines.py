"""What a line is to a table of figures: a row, a label, or a part of the header."""

import re
from collections.abc import Sequence

from fsr_core.retrieval.readers.cells import is_amount, is_figure, is_period, is_unit, is_year
from fsr_core.retrieval.readers.lines import BULLET, Line, ends_sentence, runs_on

LABEL_LINES = 4
HEADER_LINES = 60  # a PDF gives each line of each header cell apart


def is_row(line: Line) -> bool:
    """Whether the line holds the figures of a table's body."""
    if len(line.cells) < 2:
        return False
    first, *rest = [cell.text for cell in line.cells]
    if not any(map(is_amount, rest)) or BULLET.fullmatch(first) or len(first) > 300:
        return False
    worded = [text for text in rest if not is_figure(text)]
    figures = len(rest) - len(worded)
    few = len(worded) <= 3 + figures and sum(len(text.split()) for text in worded) <= 10 + 2 * figures
    return few and (is_figure(rest[-1]) or not rest[-1].endswith((".", ",")))


def is_label(line: Line, edge: float | None) -> bool:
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


def top_of(lines: Sequence[Line], floor: int, first_row: int, edge: float | None) -> tuple[int, int]:
    """Where the header starts, and where the body starts: labels may stand above the first row."""
    body = first_row
    while body > max(floor, first_row - LABEL_LINES) and is_label(lines[body - 1], edge):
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
    while body > floor and is_label(above := lines[body - 1], edge):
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
        size = max(row.height, lines[body - 1].height if head < body else 0)
        is_larger = alone and line.height > size * 1.15 and not _is_over_a_column(line, edge)
        if rise > 4 or line.top > row.top or is_row(line) or is_larger:
            break
        if is_unit(line.text) and len(line.cells) == 1:
            named = any(not is_unit(other.cells[-1].text) for other in lines[head:body])
            if alone and named and (edge is None or line.left > row.left + line.height):
                break  # above it is the title
        elif (
            (alone or (rise > 2 and edge is not None and line.cells[0].right < edge and not is_unit(line.text)))
            and head < body
            and not is_period(line.text)
            and (rise * line.height > row.height * 2.1 or _is_title(line, edge))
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


def _is_title(line: Line, edge: float | None) -> bool:
    """In capitals, and not the name of one column."""
    return line.text.isupper() and len(line.text) > 16 and not _is_over_a_column(line, edge)


def _is_over_a_column(line: Line, edge: float | None) -> bool:
    return edge is not None and line.left > edge and line.right - line.left < line.height * 10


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

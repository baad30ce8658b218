"""Tables in text cut from a PDF, whose columns are set apart by spaces."""

import re
from collections.abc import Sequence

from fsr_core.text.periods import scan_periods
from fsr_core.text.quantities import find_figures
from fsr_core.text.words import plain

Row = tuple[Sequence[str], Sequence[str]]
"""Its cells, and the names of their columns."""

_NUMERIC_CELL = re.compile(r"[-—\d\s.,%()$€£¥]+")
_SECTION = re.compile(r"[A-Z].{0,58}[^.,]")


def split_spaced(text: str) -> tuple[Sequence[str], list[Row]]:
    """The lines of prose, and the rows, each under the header lines that last stood above it."""
    prose: list[str] = []
    rows: list[Row] = []
    heads: list[str] = []
    in_rows = False
    for line in text.split("\n"):
        label, *cells = re.split(
            r"\s{2,}|\t|(?<=[%)\d]) (?=\$)| (?=\$[\d,]+  )", re.sub(r"([$€£¥])\s+", r"\1", line.strip())
        )
        numeric = all(map(_NUMERIC_CELL.fullmatch, cells)) and any(find_figures(plain(cell)) for cell in cells)
        # One number after a full sentence is a page number.
        if numeric and (cells[1:] or not re.search(r"[a-z]\. ", label)):
            if rows and not rows[-1][1] and label[:1].islower():
                label = f"{rows.pop()[0][0]} {label}"  # A long label starts on the line above.
            cells.insert(0, label)
            rows.append((cells, column_names(heads, cells)))
            in_rows = True
            continue
        prose.append(line)
        if cells:
            heads, in_rows = [line] if in_rows else [*heads, line], False
        elif _SECTION.fullmatch(label):
            rows.append(([label], ()))
    return prose, rows if any(header for _, header in rows) else []


def column_names(lines: Sequence[str], cells: Sequence[str]) -> list[str]:
    """From header lines that are not bound to columns, where their parts divide evenly over them."""
    header = [""] * len(cells)
    everywhere = range(1, len(cells))
    amounts = [n for n in everywhere if "%" not in cells[n]]
    for line in lines[-6:]:
        parts = re.split(r"\s{2,}|(?<=\d{4}) (?=\d{4}\b)|(?<=[a-z]) (?=(?:Three|Six|Nine|Twelve) )", line.strip())
        dates = [part for part in parts if scan_periods(part)[0]]
        # Dates stand over the amounts, and not over the percentage change between them.
        for names, columns in ((parts[-len(everywhere) :], everywhere), (dates, amounts)):
            if len(names) > 1 and columns and not len(columns) % len(names):
                for n, column in enumerate(columns):
                    header[column] += f" {names[n * len(names) // len(columns)]}"
                break
    return header

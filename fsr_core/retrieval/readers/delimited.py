"""CSV and TSV, with any of the usual separators."""

import csv
import io
import re
from collections import Counter

from fsr_core.errors import UnreadableError
from fsr_core.retrieval.readers import limits
from fsr_core.retrieval.readers.blocks import Content, Part
from fsr_core.retrieval.readers.grids import grid_row, sheet_blocks

_EXCEL_HINT = re.compile(r"\Asep=(.)\n")


def separator_of(text: str) -> tuple[str, float]:
    """The separator that gives most lines the same number of cells, and the share of lines that agree.

    csv.Sniffer is misled by a title above the header and by decimal commas.
    """
    if hint := _EXCEL_HINT.match(text):
        return hint[1], 1
    shares = {}
    for separator in "\t;|,":  # a tie goes to the rarer one, since commas also occur inside cells
        rows = csv.reader(io.StringIO(text[:50_000]), delimiter=separator, skipinitialspace=True)
        widths = Counter(len(row) for row in rows if any(row))
        shares[separator] = max((count for width, count in widths.items() if width > 1), default=0) / (
            widths.total() or 1
        )
    best = max(shares, key=shares.__getitem__)
    return (best, shares[best]) if shares[best] else (",", 0)


def read_delimited(text: str) -> Content:
    separator, _ = separator_of(text)
    limits.check(text.count(separator) + text.count("\n"), limits.CELLS, "cells")
    reader = csv.reader(io.StringIO(_EXCEL_HINT.sub("", text)), delimiter=separator, skipinitialspace=True)
    try:
        records = list(reader)
    except csv.Error as error:
        raise UnreadableError(
            f"line {reader.line_num} is not valid CSV ({error}); look for an unclosed quote"
        ) from error
    if records and "".join(records[-1]).count("\n") > 1 and text.count('"') % 2:
        raise UnreadableError(f"a quote that opens in row {len(records)} is never closed")
    return Content([Part(list(sheet_blocks([grid_row(n, row) for n, row in enumerate(records, 1)])))])


def is_delimited(text: str) -> bool:
    """For a file whose name does not say so. Prose has commas too, but with a space after them."""
    separator, share = separator_of(text)
    sample = text[:5000].strip()
    spaced = sample.count(f"{separator} ") > sample.count(separator) / 2
    only_in_numbers = not re.search(r"\D,|,\D", sample) and separator == "," and " " in sample
    return share >= 0.8 and sample.count("\n") >= 2 and not (spaced or only_in_numbers or sample.count("\n\t") > 2)

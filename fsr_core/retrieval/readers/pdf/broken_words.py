"""Words that typesetting broke apart, mended by how the rest of the document spells them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise

from fsr_core.retrieval.readers.lines import SOFT_HYPHEN, Line

_LOOSE_LETTER = re.compile(r"\b([^\W\d]{3,}) ([b-z])(?!\S)")


def mend_hyphens(pages: Sequence[list[Line]]) -> None:
    """A hyphen that ends a line stays if the document spells the word with one, or does not break words at all."""
    breaks = [
        (lines, n, stem[0].lower(), rest[0])
        for lines in pages
        for n, (line, below) in enumerate(pairwise(lines))
        if line.text.endswith(SOFT_HYPHEN)
        and (stem := re.search(r"[\w-]+(?=.$)", line.text.rpartition(" ")[2]))
        and (rest := re.match(r"\w+", below.text))
    ]
    if not breaks:
        return
    distinct = set(" ".join(line.text for lines in pages for line in lines).split())
    words = set(re.findall(r"[\w-]+", " ".join(distinct).lower()))
    whole = sum(start + end in words for _, _, start, end in breaks)
    apart = sum(f"{start}-{end}" in words for _, _, start, end in breaks)
    for lines, n, start, end in breaks:
        is_compound = whole < apart or "-" in start
        if not end.islower() or f"{start}-{end}" in words or (start + end not in words and is_compound):
            *cells, last = lines[n].cells
            lines[n] = replace(lines[n], cells=[*cells, last._replace(text=last.text[:-1] + "-")])


def mend_headings(pages: Sequence[list[Line]]) -> None:
    """A link's anchor can leave a gap before a heading's last letter: "Balance Shee t"."""
    text = cache(lambda: " ".join(line.text for lines in pages for line in lines).lower())

    def mended(found: re.Match[str]) -> str:
        start, letter = found[1].lower(), found[2]
        return found[1] + letter if text().count(f" {start}{letter} ") > text().count(f" {start} ") else found[0]

    for lines in pages:
        for n, line in enumerate(lines):
            if line.bold and _LOOSE_LETTER.search(line.text):
                cells = [cell._replace(text=_LOOSE_LETTER.sub(mended, cell.text)) for cell in line.cells]
                lines[n] = replace(line, cells=cells)

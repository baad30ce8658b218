"""Running headers, footers and page numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from fsr_core.retrieval.readers.blocks import Block, Content, Paragraph
from fsr_core.retrieval.readers.cells import is_unit
from fsr_core.retrieval.readers.lines import CONTENTS, Line
from fsr_core.retrieval.readers.table_lines import is_row
from fsr_core.workspace.tables import Table

_DEPTH = 3
_NUMBER = re.compile(r"(?<![A-Za-z\d,.])\d{1,4}(?![,.]?\d|-?[A-Za-z])")
_PAGE_NUMBER = re.compile(r"(?i)[-–— ]*(page )?\d{1,3}( ?(of|/) ?\d+)?[-–— ]*")
_FOOTER = re.compile(r"(?i)(?:(?=[^|]*[a-z])[^|]+\| ){2,3}\d{1,3}|(?:.+\| )?page \d+(?: of \d+)?")


def without_footer(content: Content) -> Content:
    """One page saved as text has no others to show what repeats, so only a last line with a page number goes."""
    [part] = content.parts
    match part.blocks:
        case [*_, above, Paragraph(text)] if len(text) < 100 and _is_footer(text, above):
            return replace(content, parts=[replace(part, blocks=part.blocks[:-1])])
    return content


def _is_footer(text: str, above: Block) -> bool:
    """Under a line with bars it may be a row, and under a label a number is that label's value."""
    if _FOOTER.fullmatch(text):
        return not (isinstance(above, Paragraph) and "|" in above.text)
    ended = isinstance(above, Table) or (isinstance(above, Paragraph) and above.text.endswith((".", ".”", "。")))
    return ended and re.fullmatch(r"(?:[-–—] ?)?\d{1,3} ?[-–—]|\d{1,3}", text) is not None


def without_margins(pages: Sequence[Sequence[Line]], body_height: float) -> list[list[Line]]:
    pages = _without_links_back(pages)
    by_height = [sorted(lines, key=lambda line: line.top) for lines in pages]
    edges = [(lines[:_DEPTH], lines[: -_DEPTH - 1 : -1]) for lines in by_height]
    offset = _numbering(by_height)

    def key(line: Line, page: int | None) -> tuple[str, int]:
        printed = None if page is None or offset is None else page + offset
        text = _NUMBER.sub(lambda number: "#" if int(number[0]) == printed else number[0], line.text)
        # Only the page number may differ: rows of a table differ in their figures alone.
        return text, 0 if "#" in text else round(line.top / body_height / 3)

    seen: dict[tuple[str, int], set[int]] = defaultdict(set)
    for page, (top, bottom) in enumerate(edges):
        for line in (*top, *bottom):
            seen[key(line, page)].add(page)
            seen[key(line, None)].add(page)

    def is_running(line: Line, page: int, outermost: bool) -> bool:
        text, _ = found = key(line, page)
        if outermost and _PAGE_NUMBER.fullmatch(line.text) and ("#" in text or _stands_apart(line, pages[page])):
            return True
        # The words next to a page number may name the chapter.
        numbered = len(line.cells) > 1 and re.search(r"^# | #$", text) and not is_row(Line(line.cells[:-1], 0))
        if outermost and numbered and _stands_apart(line, pages[page]):
            return True
        on = seen[found] | seen[key(line, None)]
        # A table's unit line and header, repeated on each of its pages, are needed on each.
        if (is_unit(line.text) and " " in line.text) or ("#" not in text and (len(line.cells) > 2 or is_row(line))):
            return False
        if page == min(on) and line.height > body_height * 1.3:
            return False
        in_a_row = any({n, n + 1, n + 2} <= on for n in range(page - 2, page + 1))
        return in_a_row or len(on) >= max(2, len(pages) * 0.4)

    kept = []
    for page, sides in enumerate(edges):
        running = set()
        for side in sides:
            for line in side:
                if not is_running(line, page, line.is_beside(side[0])):
                    break
                running.add(id(line))
        kept.append([line for line in pages[page] if id(line) not in running])
    # Pages that are all alike are content, not margins.
    return kept if any(kept) else [list(lines) for lines in pages]


def _without_links_back(pages: Sequence[Sequence[Line]]) -> Sequence[Sequence[Line]]:
    """A web page's link to its contents, and the page number before it, which printing can put anywhere on a page."""
    links = [{n for n, line in enumerate(lines) if CONTENTS.fullmatch(line.text)} for lines in pages]
    if sum(map(bool, links)) < max(3, len(pages) / 20):
        return pages
    return [
        [
            line
            for n, line in enumerate(lines)
            if n not in at and not (n + 1 in at and _PAGE_NUMBER.fullmatch(line.text))
        ]
        for lines, at in zip(pages, links, strict=True)
    ]


def _numbering(pages: Sequence[Sequence[Line]]) -> int | None:
    """The printed page number less the page's place in the file, where most pages agree."""
    offsets = Counter(
        offset
        for page, lines in enumerate(pages)
        for offset in {int(n) - page for line in (*lines[:2], *lines[-2:]) for n in _NUMBER.findall(line.text)}
    )
    return next((offset for offset, count in offsets.most_common(1) if count >= max(2, len(pages) * 0.4)), None)


def _stands_apart(line: Line, lines: Sequence[Line]) -> bool:
    gaps = (abs(other.top - line.top) for other in lines if not other.is_beside(line))
    return min(gaps, default=0) > line.height * 1.8

"""Taking claims out of a text, which stays sound Markdown."""

import re
from collections.abc import Iterable
from itertools import accumulate

from fsr_core.citations.claims import LINE, Block, Claim, blocks_of, emphasis_marks
from fsr_core.citations.markers import find_citations


def remove_claims(markdown: str, claims: Iterable[Claim]) -> str:
    """Delete claims that `split_claims` found in this text. Claims that stay keep the citations they inherited."""
    gone = {claim.start for claim in claims}
    blocks, lines = blocks_of(markdown), LINE.findall(markdown)
    starts = [0, *accumulate(map(len, lines))]
    for header in (block for block in blocks if block.kind == "header"):
        captions = [claim for block in header.table if block.kind == "caption" for claim in block.claims]
        rows = {claim.start for block in header.table if block.kind == "row" for claim in block.claims}
        if header.claims[0].start in gone or (rows and rows <= gone):
            gone |= {header.claims[0].start, *rows, *(claim.start for claim in captions)}
        elif markers := _markers(claim for claim in captions if claim.start in gone):
            first = header.lines.start
            cut = re.compile(r"(?<!\\)\||$").search(lines[first], header.claims[0].start - starts[first] + 1)
            at = cut.start() if cut else 0
            lines[first] = f"{lines[first][:at].rstrip()} {markers} {lines[first][at:]}"
    for block in reversed(blocks):
        if any(claim.start in gone for claim in block.claims):
            first, stop = block.lines.start, block.lines.stop
            before, after = (
                markdown[starts[first] : block.claims[0].start],
                markdown[block.claims[-1].end : starts[stop]],
            )
            rest = _without(markdown, block, gone)
            lines[first:stop] = [before + rest + after if rest else "", *[""] * (stop - first - 1)]
            if not rest:
                _close_gap(lines, block, before[: len(before) - len(before.lstrip(" "))])
    return "".join(lines)


def _without(markdown: str, block: Block, gone: set[int]) -> str:
    """What is left of a block, with emphasis that spanned several sentences still paired."""
    text, opening, previous = "", "", block.claims[0]
    for claim in block.claims:
        if claim.start not in gone:
            text += (markdown[previous.end : claim.start] if text else "") + opening + claim.text
            opening = ""
        elif len(marks := emphasis_marks(claim.text)) % 2:
            if opening:
                opening = ""
            elif len(emphasis_marks(text)) % 2:
                text += marks[0][0]
            else:
                opening = marks[-1][0]
        previous = claim
    is_needed = block.shares_citation and any(claim.ids and claim.start not in gone for claim in block.claims)
    return f"{text} {_markers([previous])}" if is_needed and previous.start in gone else text


def _markers(claims: Iterable[Claim]) -> str:
    return "".join(claim.text[found.start : found.end] for claim in claims for found in find_citations(claim.text))


def _close_gap(lines: list[str], block: Block, margin: str) -> None:
    """Move up what was nested under a deleted list item, and leave one blank line where there were two."""
    if nested := [n for n in block.item if lines[n].strip()]:
        indent = min(len(lines[n]) - len(lines[n].lstrip(" ")) for n in nested)
        for n in nested:
            lines[n] = margin + lines[n][indent:]
    above = next((lines[n] for n in range(block.lines.start - 1, -1, -1) if lines[n]), "")
    below = next((n for n in range(block.lines.stop, len(lines)) if lines[n]), None)
    if below is not None and not above.strip("> \t\r\n") and not lines[below].strip("> \t\r\n"):
        lines[below] = ""

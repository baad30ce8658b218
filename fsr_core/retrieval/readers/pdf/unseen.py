"""The characters of a page that a reader does not take in: struck out, invisible, covered, or off the page."""

from collections.abc import Sequence
from contextlib import closing

import numpy as np
import pypdfium2
from numpy.typing import NDArray

from fsr_core.retrieval.readers.pdf.drawing import Box, Rules
from fsr_core.retrieval.readers.pdf.glyphs import Glyphs

Mask = NDArray[np.bool_]

_SCALE = 1.5
_FAINTEST = 12
"""The least difference between greys, of 255, in which letters can be made out."""


def struck(page: pypdfium2.PdfPage, glyphs: Glyphs, rules: Rules) -> Mask:
    """A line through the middle of some letters, which starts and ends with them. A chart's grid goes on."""
    found = np.zeros(len(glyphs.inked), bool)
    at = np.flatnonzero(glyphs.inked)
    if not rules.levels or not len(at):
        return found
    left, top, right, bottom = glyphs.upright.take(at, axis=0).T
    high, low, middle = top + (bottom - top) * 0.38, top + (bottom - top) * 0.69, (left + right) / 2
    groups: list[NDArray[np.intp]] = []
    levels = np.array(rules.levels)
    for level in levels[np.searchsorted(np.sort(high), levels) > np.searchsorted(np.sort(low), levels)].tolist():
        crossed = np.flatnonzero((high < level) & (level < low))
        for start, end in rules.between(level, level + 0.1):
            under = crossed[(start < middle[crossed]) & (middle[crossed] < end)]
            if len(under) and any(glyphs.text[n].isalnum() for n in at[under]):
                size = bottom[under[0]] - top[under[0]]
                gaps = np.append(np.sort(left[under]), end) - np.append(start, np.sort(right[under]))
                groups += [at[under]] * bool(max(gaps[0], gaps[-1]) < size * 0.6 and gaps.max() < size * 1.5)
    # The line may have the colour of its background, or have been painted over.
    for letters, seen in zip(groups, greys_in(page, [_inside(glyphs, letters) for letters in groups]), strict=True):
        lines = seen.T if seen.shape[0] > seen.shape[1] and len(letters) > 2 else seen
        found[letters] |= bool(seen.size and lines.max(axis=1).min() < int(seen.max()) - _FAINTEST)
    return found


def hidden(page: pypdfium2.PdfPage, glyphs: Glyphs, suspects: list[Box]) -> Mask:
    """White on dark shows, and so do the words behind a scan. So a picture of the page decides."""
    left, top, right, bottom = glyphs.boxes.T
    x, y = (left + right) / 2, (top + bottom) / 2
    edges = page.get_bbox()
    outside = (x < edges[0] - 5) | (x > edges[2] + 5) | (y < edges[1] - 5) | (y > edges[3] + 5)
    # Word by word, since half of a figure would read as another.
    words = np.cumsum(~glyphs.inked)
    seen_in_part = np.bincount(words, glyphs.inked & ~outside & (np.maximum(top - bottom, right - left) >= 1)) > 0
    found: Mask = glyphs.inked & ~seen_in_part[words]
    groups = [
        inside
        for a, b, c, d in suspects
        if len(inside := np.flatnonzero(glyphs.inked & (a <= x) & (x <= c) & (d - 3 <= y) & (y <= b + 3)))
    ]
    # A lone `i` is too thin to tell.
    groups = [
        inside for inside in groups if sum(glyphs.text[n].isalnum() + glyphs.text[n].isdigit() for n in inside) > 1
    ]
    for inside, seen in zip(groups, greys_in(page, [_inside(glyphs, inside) for inside in groups]), strict=True):
        found[inside] |= bool(seen.size and np.ptp(seen) < _FAINTEST)
    return found


def _inside(glyphs: Glyphs, letters: NDArray[np.intp]) -> Box:
    """Their box, a little smaller, so that a neighbour's ink or the edge of a bar does not count."""
    boxes = glyphs.boxes[letters]
    left, top, right, bottom = boxes[:, 0].min(), boxes[:, 1].max(), boxes[:, 2].max(), boxes[:, 3].min()
    across, down = min((right - left) / 4, 1.5), min((top - bottom) / 4, 3)
    return left + across, top - down, right - across, bottom + down


def greys_in(page: pypdfium2.PdfPage, areas: Sequence[Box]) -> list[NDArray[np.uint8]]:
    """Each area's part of a picture of the page, which is made only if there is one."""
    if not areas:
        return []
    parts = []
    with closing(page.render(scale=min(_SCALE, 3000 / max(page.get_size())), grayscale=True)) as bitmap:
        greys, place = bitmap.to_numpy(), bitmap.get_posconv(page)
        for left, top, right, bottom in areas:
            corners = place.to_bitmap(left, top), place.to_bitmap(right, bottom)
            (x0, x1), (y0, y1) = (sorted(max(n, 0) for n in pair) for pair in zip(*corners, strict=True))
            parts.append(greys[y0 : y1 + 1, x0 : x1 + 1].copy())
    return parts

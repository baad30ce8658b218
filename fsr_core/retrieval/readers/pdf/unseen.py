"""The characters of a page that a reader does not take in: struck out, invisible, covered, or off the page."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

import numpy as np
import pypdfium2
from numpy.typing import NDArray
from pypdfium2 import raw

from fsr_core.retrieval.readers.pdf.bulk import Objects
from fsr_core.retrieval.readers.pdf.drawing import Box, Drawing, Rules
from fsr_core.retrieval.readers.pdf.glyphs import Glyphs, Mask, text_of

_WORD = re.compile(r"[^\s\0][^\r\n\0]+?(?![^\s\0])|\d")
_SCALE = 1.5
_FAINTEST = 12
"""The least difference between greys, of 255, in which letters can be made out."""


def struck(page: pypdfium2.PdfPage, glyphs: Glyphs, rules: Rules) -> Mask:
    """A line through the middle of some letters, which starts and ends with them. A chart's grid goes on."""
    found = np.zeros(len(glyphs.at), bool)
    if not rules.levels:
        return found
    left, top, right, bottom = glyphs.upright
    high, low, middle = top + (bottom - top) * 0.38, top + (bottom - top) * 0.69, (left + right) / 2
    groups: list[NDArray[np.intp]] = []
    levels = np.array(rules.levels)
    for level in levels[np.searchsorted(np.sort(high), levels) > np.searchsorted(np.sort(low), levels)].tolist():
        crossed = np.flatnonzero((high < level) & (level < low))
        for start, end in rules.between(level, level + 0.1):
            under = crossed[(start < middle[crossed]) & (middle[crossed] < end)]
            if len(under) and is_worded(glyphs.letters(under)):
                size = bottom[under[0]] - top[under[0]]
                gaps = np.append(np.sort(left[under]), end) - np.append(start, np.sort(right[under]))
                groups += [under] * bool(max(gaps[0], gaps[-1]) < size * 0.6 and gaps.max() < size * 1.5)
    # The line may have the colour of its background, or have been painted over.
    for letters, seen in zip(groups, greys_in(page, [_inside(glyphs, letters) for letters in groups]), strict=True):
        lines = seen.T if seen.shape[0] > seen.shape[1] and len(letters) > 2 else seen
        found[letters] |= bool(seen.size and lines.max(axis=1).min() < int(seen.max()) - _FAINTEST)
    return found


def hidden(page: pypdfium2.PdfPage, glyphs: Glyphs, drawing: Drawing) -> Mask:
    """White on dark shows, and so do the words behind a scan. So a picture of the page decides."""
    left, top, right, bottom = glyphs.boxes
    x, y = (left + right) / 2, (top + bottom) / 2
    edges = page.get_bbox()
    outside = (x < edges[0] - 5) | (x > edges[2] + 5) | (y < edges[1] - 5) | (y > edges[3] + 5)
    found: Mask = outside | (np.maximum(top - bottom, right - left) < 1)
    if found.any():  # word by word, since half of a figure would read as another
        words = glyphs.at - np.arange(len(glyphs.at))
        found = (np.bincount(words, ~found) == 0)[words]
    suspect = np.zeros_like(found)
    for a, b, c, d in drawing.suspects:
        suspect |= (a <= x) & (x <= c) & (d - 3 <= y) & (y <= b + 3)
    found |= _blank(page, glyphs, suspect)
    return found | _painted_over(page, glyphs, drawing) if drawing.covered else found


def _painted_over(page: pypdfium2.PdfPage, glyphs: Glyphs, drawing: Drawing) -> Mask:
    under = glyphs.drawn_by(drawing.covered)
    with _without(drawing.uncovered):  # a correction may be typed on top
        found = _blank(page, glyphs, under)
    if drawing.inked_under_pictures and not drawing.is_mostly_picture(page):  # a scan shows the words behind it
        found |= _without_effect(page, glyphs, drawing.inked_under_pictures)
    if found.any():
        # pdfium drops a letter that stands on the same letter, so there the covered one speaks for it.
        kept = glyphs.boxes[:, ~under].T.tolist()
        with _without(drawing.covered), closing(page.get_textpage()) as characters:
            for box in {*map(tuple, Glyphs(characters).boxes.T.tolist())} - {*map(tuple, kept)}:
                found[abs(glyphs.boxes.T - box).sum(axis=1).argmin()] = False
    return found


def _blank(page: pypdfium2.PdfPage, glyphs: Glyphs, some: Mask) -> Mask:
    """Those of them in whose place the page shows one flat colour."""
    found = np.zeros_like(some)
    words = _words(glyphs, some) if some.any() else []
    for word, seen in zip(words, greys_in(page, [_inside(glyphs, word) for word in words]), strict=True):
        found[word] = bool(seen.size and np.ptp(seen) < _FAINTEST)
    return found


def _without_effect(page: pypdfium2.PdfPage, glyphs: Glyphs, texts: Objects) -> Mask:
    """Those of their words without which the page looks the same."""
    found = np.zeros(len(glyphs.at), bool)
    words = _words(glyphs, glyphs.drawn_by(texts))
    places = [_inside(glyphs, word) for word in words]
    with _without(texts):
        bare = greys_in(page, places)
    for word, seen, other in zip(words, greys_in(page, places), bare, strict=True):
        found[word] = bool(seen.size and np.array_equal(seen, other))
    return found


@contextmanager
def _without(objects: Objects) -> Iterator[None]:
    for one in objects:
        raw.FPDFPageObj_SetIsActive(one, False)
    yield
    for one in objects:
        raw.FPDFPageObj_SetIsActive(one, True)


def is_worded(text: str) -> bool:
    return any(map(str.isalnum, text))


def _words(glyphs: Glyphs, some: Mask) -> list[NDArray[np.intp]]:
    """A lone letter, which is too thin to tell, goes with the next word."""
    codes = glyphs.codes.copy()
    codes[glyphs.at[~some]] = 0
    words = (word for word in _WORD.finditer(text_of(codes)) if is_worded(word[0]))
    return [found for word in words if len(found := np.arange(*glyphs.at.searchsorted(word.span())))]


def _inside(glyphs: Glyphs, letters: NDArray[np.intp]) -> Box:
    """Their box, a little smaller, so that a neighbour's ink or the edge of a bar does not count."""
    lefts, tops, rights, bottoms = glyphs.boxes[:, letters].tolist()
    left, top, right, bottom = min(lefts), max(tops), max(rights), min(bottoms)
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

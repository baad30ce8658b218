"""What a page draws besides its letters: rules, and whatever may hide text."""

import ctypes
from bisect import bisect_left
from math import prod

import numpy as np
import pypdfium2
from numpy.typing import NDArray
from pypdfium2 import raw

from fsr_core.retrieval.readers.colours import BLACK, WHITE, Colour, is_alike
from fsr_core.retrieval.readers.pdf import bulk
from fsr_core.retrieval.readers.pdf.glyphs import Boxes, Glyphs

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, in the page's own coordinates."""

Numbers = NDArray[np.intp]
"""Of some objects, which are numbered in the order of drawing."""

_RULE_MOST = 2.5
_PAIRS_MOST = 20_000_000
"""A map may have more areas and labels than can be compared with each other."""


class _Group:
    """The objects of a page, or of a form that it draws."""

    def __init__(self, objects: bulk.Objects, matrix: pypdfium2.PdfMatrix | None = None) -> None:
        self._objects, self.matrix = objects, matrix
        # Most objects are text, often a letter each, and only text has a mode.
        self.modes = bulk.numbers("FPDFTextObj_GetTextRenderMode", objects)
        is_text = self.modes != raw.FPDF_TEXTRENDERMODE_UNKNOWN
        self.texts, self._others = is_text.nonzero()[0], (~is_text).nonzero()[0]
        self._kinds = bulk.numbers("FPDFPageObj_GetType", self.some(self._others))
        self.fills = bulk.outputs("FPDFPageObj_GetFillColor", objects, 4, np.int32).astype(np.uint8).view("u4").ravel()
        """Red, green, blue and opacity, as the four bytes of one number."""

    def of_kind(self, kind: int) -> Numbers:
        found: Numbers = self._others[self._kinds == kind]
        return found

    def some(self, numbers: Numbers) -> bulk.Objects:
        return [self._objects[n] for n in numbers.tolist()]

    def handles(self, numbers: Numbers) -> bulk.Objects:
        return [ctypes.cast(one, raw.FPDF_PAGEOBJECT) for one in self.some(numbers)]

    def boxes(self, numbers: Numbers) -> Boxes:
        boxes = bulk.outputs("FPDFPageObj_GetBounds", self.some(numbers), 4, np.float32)
        if self.matrix:
            boxes = np.array([self.matrix.on_rect(*box) for box in boxes.tolist()], np.float32)
        return boxes.T[[0, 3, 2, 1]]

    def texts_under(self, covers: Numbers, boxes: Boxes) -> Numbers:
        earlier: Numbers = self.texts[self.texts < covers[-1]]
        if not 0 < len(earlier) * len(covers) < _PAIRS_MOST:
            return earlier[:0]
        (a, b, c, d), (left, top, right, bottom) = boxes[..., None], self.boxes(earlier)
        under = (top < b + 2) & (d - 2 < bottom) & (left + 1 < c) & (a < right - 1) & (earlier < covers[:, None])
        return earlier.compress(under.any(axis=0))


class Drawing:
    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self.rules: list[Box] = []
        self.suspects: list[Box] = []
        """Where text may not show: it has no ink, or the colour of a background."""
        self.covered: bulk.Objects = []
        """The texts that a filled area or a picture is drawn over."""
        self.inked_under_pictures: bulk.Objects = []
        self.uncovered: bulk.Objects = []
        """The others, where some are covered."""
        self.squares: list[Box] = []
        """Of about the size of a letter."""
        self.pictures: list[tuple[Box, int]] = []
        """Each with the number of its bytes, by which it is known again."""
        self._inks: set[Colour] = {BLACK}
        self._add(_Group(bulk.members("FPDFPage_GetObject", page.raw, raw.FPDFPage_CountObjects(page))))

    def _add(self, group: _Group) -> None:
        self._add_faint(group)
        paths, images = group.of_kind(raw.FPDF_PAGEOBJ_PATH), group.of_kind(raw.FPDF_PAGEOBJ_IMAGE)
        covered = self._add_paths(group, paths) if len(paths) else paths
        if len(images):
            sizes = (raw.FPDFImageObj_GetImageDataRaw(image, None, 0) for image in group.handles(images))
            boxes = group.boxes(images)
            self.pictures += zip(boxes.T.tolist(), sizes, strict=True)
            under = group.texts_under(images, boxes)
            self.inked_under_pictures += group.handles(under[group.modes[under] != raw.FPDF_TEXTRENDERMODE_INVISIBLE])
            covered = np.union1d(covered, under)
        if len(covered):
            self.covered += group.handles(covered)
            self.uncovered += group.handles(np.setdiff1d(group.texts, covered))
        for form in group.handles(group.of_kind(raw.FPDF_PAGEOBJ_FORM)):
            raw.FPDFPageObj_GetMatrix(form, own := raw.FS_MATRIX())
            inner = bulk.members("FPDFFormObj_GetObject", form, raw.FPDFFormObj_CountObjects(form))
            self._add(_Group(inner, pypdfium2.PdfMatrix.from_raw(own).multiply(group.matrix or pypdfium2.PdfMatrix())))

    def _add_faint(self, group: _Group) -> None:
        fills = group.fills[group.texts]
        faint = group.modes[group.texts] == raw.FPDF_TEXTRENDERMODE_INVISIBLE
        for fill in {*fills[:1], *fills[1:][fills[1:] != fills[:-1]]}:
            *ink, alpha = fill.tobytes()
            self._inks.add(tuple(ink))
            if alpha < 15 or is_alike(ink, WHITE):
                faint |= fills == fill
        if faint.any():
            self.suspects += group.boxes(group.texts[faint]).T.tolist()

    def _add_paths(self, group: _Group, paths: Numbers) -> Numbers:
        """Returns the texts that they are filled over."""
        left, top, right, bottom = boxes = group.boxes(paths)
        width, height = right - left, top - bottom
        thin = np.minimum(width, height) < _RULE_MOST
        self.rules += boxes[:, thin].T.tolist()
        self.squares += boxes[:, (abs(width - height) < 1) & (width > 6) & (width < 18)].T.tolist()
        filled = (~thin).nonzero()[0]
        filled = filled[bulk.outputs("FPDFPath_GetDrawMode", group.some(paths[filled]), 2, np.int32)[:, 0] > 0]
        return self._add_areas(group, paths[filled], boxes[:, filled]) if len(filled) else filled

    def _add_areas(self, group: _Group, areas: Numbers, boxes: Boxes) -> Numbers:
        fills, suspect = group.fills[areas], np.zeros(len(areas), bool)
        for fill in set(fills):
            if any(is_alike(fill.tobytes()[:3], ink) for ink in self._inks):
                suspect |= fills == fill
        self.suspects += boxes[:, suspect].T.tolist()
        return group.texts_under(areas, boxes)

    def is_mostly_picture(self, page: pypdfium2.PdfPage) -> bool:
        """As a scan is."""
        pictured = sum((right - left) * (top - bottom) for (left, top, right, bottom), _ in self.pictures)
        return bool(pictured > prod(page.get_size()) / 2)


class Rules:
    """The lines that run the way the text does, from the top down."""

    def __init__(self, glyphs: Glyphs, boxes: list[Box]) -> None:
        left, top, right, bottom = glyphs.turned(np.array(boxes, np.float32).reshape(-1, 4).T)
        level = right - left > np.maximum(bottom - top, 1.5)
        heights = np.rint((top + bottom) * 2) / 4
        order = level.nonzero()[0][heights[level].argsort()]
        self._heights: list[float] = heights[order].tolist()
        self._spans: list[tuple[float, float]] = list(zip(left[order].tolist(), right[order].tolist(), strict=True))
        self.levels = sorted(set(self._heights))

    def between(self, top: float, bottom: float) -> list[tuple[float, float]]:
        """Where each starts and ends. A line is often drawn in pieces."""
        spans: list[tuple[float, float]] = []
        for start, end in sorted(self._spans[bisect_left(self._heights, top) : bisect_left(self._heights, bottom)]):
            if spans and start < spans[-1][1] + 1:
                spans[-1] = spans[-1][0], max(spans[-1][1], end)
            else:
                spans.append((start, end))
        return spans

"""What a page draws besides its letters: rules, and whatever may hide text."""

import ctypes
from bisect import bisect
from collections.abc import Iterator
from itertools import compress
from typing import Any

import numpy as np
import pypdfium2
from pypdfium2 import raw

from fsr_core.retrieval.readers.pdf.glyphs import Glyphs

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, in the page's own coordinates."""

_RULE_MOST = 2.5
_PANEL_LEAST = 20


class Drawing:
    """What a page draws besides its letters."""

    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self._rules: list[Box] = []
        self.suspects: list[Box] = []
        """Where text may not show: it is white or has no ink, or something dark is filled there."""
        self._fills: list[tuple[int, Box]] = []
        """Opaque areas, each with the number of rules that were drawn before it."""
        self._modes = ctypes.c_int(), ctypes.c_int()
        self._sides = [ctypes.c_float() for _ in range(4)]
        self._colour = [ctypes.c_uint() for _ in range(4)]
        self._walk((raw.FPDFPage_GetObject(page.raw, n) for n in range(raw.FPDFPage_CountObjects(page))), None)

    def _walk(self, objects: Iterator[Any], matrix: pypdfium2.PdfMatrix | None) -> None:
        red, green, blue, alpha = self._colour
        for one in objects:
            kind = raw.FPDFPageObj_GetType(one)
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                raw.FPDFPageObj_GetFillColor(one, red, green, blue, alpha)
                faint = (red.value > 240 and green.value > 240 and blue.value > 240) or alpha.value < 15
                if faint or raw.FPDFTextObj_GetTextRenderMode(one) == raw.FPDF_TEXTRENDERMODE_INVISIBLE:
                    self.suspects.append(self._box(one, matrix))
            elif kind == raw.FPDF_PAGEOBJ_PATH:
                left, top, right, bottom = box = self._box(one, matrix)
                if min(right - left, top - bottom) < _RULE_MOST:
                    self._rules.append(box)
                elif raw.FPDFPath_GetDrawMode(one, *self._modes) and self._modes[0].value:  # filled
                    raw.FPDFPageObj_GetFillColor(one, red, green, blue, alpha)
                    self.suspects += [box] * (max(red.value, green.value, blue.value) < 40)
                    self._fills += [(len(self._rules), box)] * (alpha.value == 255)
            elif kind == raw.FPDF_PAGEOBJ_FORM:
                own = raw.FS_MATRIX()
                raw.FPDFPageObj_GetMatrix(one, own)
                inner = pypdfium2.PdfMatrix.from_raw(own)
                members = (raw.FPDFFormObj_GetObject(one, n) for n in range(raw.FPDFFormObj_CountObjects(one)))
                self._walk(members, inner.multiply(matrix) if matrix else inner)

    def showing_rules(self) -> list[Box]:
        """Without those that were painted over."""
        showing = np.ones(len(self._rules), bool)
        left, top, right, bottom = np.array(self._rules).reshape(-1, 4).T
        for before, (a, b, c, d) in (fill for fill in self._fills if fill[1][1] - fill[1][3] > _PANEL_LEAST):
            showing[:before] &= ~((a <= left) & (right <= c) & (d < bottom) & (top < b))[:before]
        return list(compress(self._rules, showing))

    def _box(self, one: Any, matrix: pypdfium2.PdfMatrix | None) -> Box:
        raw.FPDFPageObj_GetBounds(one, *self._sides)
        left, bottom, right, top = (side.value for side in self._sides)
        if matrix:
            left, bottom, right, top = matrix.on_rect(left, bottom, right, top)
        return left, top, right, bottom


class Rules:
    """The lines that run the way the text does, from the top down."""

    def __init__(self, glyphs: Glyphs, boxes: list[Box]) -> None:
        left, top, right, bottom = glyphs.turned(np.array(boxes, np.float32).reshape(-1, 4)).T
        level = right - left > np.maximum(bottom - top, 1.5)
        found = np.column_stack([np.round((top + bottom) * 2) / 4, left, right])[level]
        self._rules: list[list[float]] = sorted(found.tolist())
        self.levels = sorted({rule[0] for rule in self._rules})

    def between(self, top: float, bottom: float) -> list[tuple[float, float]]:
        """Where each starts and ends. A line is often drawn in pieces."""
        spans: list[tuple[float, float]] = []
        for start, end in sorted(
            rule[1:] for rule in self._rules[bisect(self._rules, [top]) : bisect(self._rules, [bottom])]
        ):
            if spans and start < spans[-1][1] + 1:
                spans[-1] = spans[-1][0], max(spans[-1][1], end)
            else:
                spans.append((start, end))
        return spans

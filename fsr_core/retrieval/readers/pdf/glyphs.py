"""A page's characters with their boxes, and the runs in which they stand side by side in one size."""

import re
import threading
from collections.abc import Iterator
from functools import lru_cache
from math import pi
from typing import NamedTuple

import numpy as np
import pypdfium2
from numpy.typing import NDArray
from pypdfium2 import raw

from fsr_core.retrieval.readers import marks
from fsr_core.retrieval.readers.cells import TextCell
from fsr_core.retrieval.readers.lines import SOFT_HYPHEN
from fsr_core.retrieval.readers.pdf import bulk

PDFIUM = threading.Lock()
"""pdfium is not thread-safe. Hold this for every call, and close what you open before letting go."""

Boxes = NDArray[np.float32]
"""Left, top, right and bottom, one box a row."""

SPACE = 0.13
"""The narrowest gap between words, as a share of the height."""
_LEFT_OUT = "\0"
_WORD = re.compile(r"\S+")
_LIGATURE = re.compile("[ﬀ-ﬄ]")
_BOLD = re.compile(rb"(?i)bold|black|heavy|demi|cmbx")
_MAY_BE_SYMBOL = re.compile(r"[\uf020-\uf0ffþý¨oxnqrRST£§Øü](?:(?<=[\uf020-\uf0ff])|(?!\S)(?<!\S.))")
# pdfium has marks of its own for a hyphen that ends a line.
_SPELLED = str.maketrans(
    {"\ufffe": SOFT_HYPHEN, "\x02": SOFT_HYPHEN, "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
)
_HAS_INK = np.ones(0x10000, bool)
_HAS_INK[[0, 9, 10, 13, 32, 0xA0, 0x3000, 0xFEFF, *range(0x2000, 0x2010), 0x202F]] = False
_SIGNS = np.array([[1, 1, 1, 1], [1, -1, 1, -1], [-1, -1, -1, -1], [-1, 1, -1, 1]], np.float32)


class GlyphRun(NamedTuple):
    """With the text upright, and measured downwards."""

    text: str
    left: float
    right: float
    baseline: float
    height: float
    start: int = -1
    """Its first character on the page, unless it is the value of a form's field."""
    end: int = -1


class Glyphs:
    def __init__(self, characters: pypdfium2.PdfTextPage) -> None:
        self._handle = characters.raw
        self._font = bulk.font_names(self._handle)
        count = characters.count_chars()
        self.text: str = characters.get_text_range()
        if len(self.text) != count:  # positions in the text must be pdfium's character numbers
            self.text = "".join(chr(min(raw.FPDFText_GetUnicode(characters, n), 0x10FFFF)) for n in range(count))
        self.codes = np.frombuffer(self.text.encode("utf-32-le", "surrogatepass"), np.uint32)
        self.inked = _HAS_INK[np.minimum(self.codes, 0xFFFF)]
        inked = np.flatnonzero(self.inked)
        self.boxes: Boxes = np.zeros((count, 4), np.float32)
        """In the page's own coordinates, where the top is the higher number."""
        self.boxes[inked] = bulk.character_boxes(self._handle, inked.tolist())
        # A wide table is often printed sideways, so boxes are turned the way that most of the text runs.
        turns = [self._turn_of(n) for n in inked[:: len(inked) // 9 + 1].tolist()]
        self.turn = max(range(4), key=turns.count)
        self.upright = self.turned(self.boxes)
        self._lefts, self._rights = self.upright[:, 0].data, self.upright[:, 2].data

    def turned(self, boxes: Boxes) -> Boxes:
        """With the text upright, and the top measured downwards."""
        downwards: Boxes = boxes * _SIGNS[1]
        return np.roll(downwards, -self.turn, axis=1) * _SIGNS[self.turn] if self.turn else downwards

    def runs(self, left_out: NDArray[np.bool_]) -> list[GlyphRun]:
        """In the order of drawing. pdfium's own line breaks are not used: it joins rows and breaks up words."""
        at = np.flatnonzero(self.inked)
        if not len(at):
            return []
        left, top, right, bottom = self.upright.take(at, axis=0).T
        height = np.maximum(bottom - top, 1)
        gap, size = left[1:] - right[:-1], height[1:]
        moved = (abs(np.diff(top)) + abs(np.diff(bottom)) > size * 0.15) | (left[1:] < left[:-1] - 0.01)
        breaks = np.flatnonzero(moved | (gap > size * 0.3)) + 1
        codes = self.codes.copy()
        codes[left_out] = 0
        codes[(codes == 10) | (codes == 13)] = 0
        codes[(codes > 0) & ~self.inked] = 32
        parted = at[1:][(gap > size * SPACE) & (np.diff(at) > 1)]
        codes[parted - 1] = 32
        self.text = _MAY_BE_SYMBOL.sub(self._symbol, codes.tobytes().decode("utf-32-le", "surrogatepass"))
        firsts, lasts = np.append(0, breaks), np.append(breaks - 1, -1)
        starts, ends = at[firsts].tolist(), (at[lasts] + 1).tolist()
        texts = [" ".join(_spelled(self.text[start:end]).split()) for start, end in zip(starts, ends, strict=True)]
        x, y = bulk.character_origins(self._handle, starts).T
        places = left[firsts], right[lasts], (-y, -x, y, x)[self.turn], height[firsts]
        return list(self._askew_as_one(map(GlyphRun, texts, *(one.tolist() for one in places), starts, ends)))

    def words(self, run: GlyphRun) -> list[TextCell]:
        if " " not in run.text or run.start < 0:
            return [TextCell(run.text, run.left, run.right)]
        return [
            TextCell(text, self._lefts[start], self._rights[start + len(word[0].strip(_LEFT_OUT)) - 1])
            for word in _WORD.finditer(self.text, run.start, run.end)
            if (text := _spelled(word[0])) and (start := word.end() - len(word[0].lstrip(_LEFT_OUT))) >= 0
        ]

    def is_bold(self, n: int) -> bool:
        return n >= 0 and _is_bold(self._font(n))

    def _askew_as_one(self, runs: Iterator[GlyphRun]) -> Iterator[GlyphRun]:
        """Text that runs another way, such as a stamp in the margin, would otherwise come a letter a line."""
        askew: GlyphRun | None = None
        for run in runs:
            is_askew = len(run.text) < 4 and self._turn_of(run.start) != self.turn
            if askew and is_askew and "\n" not in map(chr, self.codes[askew.end : run.start]):
                askew = askew._replace(text=_spelled(self.text[askew.start : run.end]), end=run.end)
                continue
            if askew:
                yield askew._replace(start=-1)
            askew = run if is_askew else None
            if run.text and not is_askew:
                yield run
        if askew:
            yield askew._replace(start=-1)

    def _turn_of(self, n: int) -> float:
        """Quarter turns. Slanted letters count as upright, and a diagonal stamp as neither."""
        turns = float(raw.FPDFText_GetCharAngle(self._handle, n)) / (pi / 2)
        return round(turns) % 4 if abs(turns - round(turns)) < 0.3 else -1

    def _symbol(self, found: re.Match[str]) -> str:
        font = self._font(found.start()).decode(errors="replace")
        return marks.in_font(found[0], font) if found[0] > "\uf000" or "ding" in font.lower() else found[0]


@lru_cache(maxsize=256)
def _is_bold(font: bytes) -> bool:
    return _BOLD.search(font) is not None


def _spelled(text: str) -> str:
    text = text.replace(_LEFT_OUT, "")
    if text.isprintable() and (text.isascii() or not _LIGATURE.search(text)):
        return text
    return text.translate(_SPELLED).encode("utf-16", "surrogatepass").decode("utf-16", "replace")

"""A page's characters with their boxes, and the runs in which they stand side by side in one size."""

import codecs
import ctypes
import re
import threading
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from math import pi
from typing import Any, NamedTuple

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
"""Four rows, which hold the left, top, right and bottom of each box."""
Mask = NDArray[np.bool_]
"""One answer for each glyph."""

SPACE = 0.13
"""The narrowest gap between words, as a share of the height."""
_LEFT_OUT = "\0"
_WORD = re.compile(r"[^\s\0](?:\S*[^\s\0])?")
_TO_SPELL = re.compile("[\x02\ufffe\uf0a7\uf0b7ﬀ-ﬄ\ud800-\udfff]")
_BOLD = re.compile(rb"(?i)bold|black|heavy|demi|cmbx")
_DINGBATS = "þý¨oxnqrRST£§Øü"
# pdfium has marks of its own for a hyphen that ends a line.
_SPELLED = str.maketrans(
    {"\ufffe": SOFT_HYPHEN, "\x02": SOFT_HYPHEN, "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
    | dict.fromkeys("\uf0a7\uf0b7", "•")  # Word's bullets, whatever their font is called
)
_HAS_INK = np.ones(0x10000, bool)
_HAS_INK[[0, 9, 10, 13, 32, 0xA0, 0x3000, 0xFEFF, *range(0x2000, 0x2010), 0x202F]] = False
_SIGNS = np.array([[1, 1, 1, 1], [1, -1, 1, -1], [-1, -1, -1, -1], [-1, 1, -1, 1]], np.float32)[..., None]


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
    """A glyph is a character that has ink."""

    def __init__(self, characters: pypdfium2.PdfTextPage) -> None:
        self._handle = characters.raw
        self._font = bulk.font_names(self._handle)
        count = characters.count_chars()
        self.text: str = characters.get_text_range()
        if len(self.text) != count:  # positions in the text must be pdfium's character numbers
            self.text = "".join(chr(min(raw.FPDFText_GetUnicode(characters, n), 0x10FFFF)) for n in range(count))
        self.codes = np.frombuffer(self.text.encode("utf-32-le", "surrogatepass"), np.uint32)
        self.unusual = text_of(self.codes[(self.codes < 32) | (self.codes > 126)])
        """The characters that are not plain ASCII, which are far fewer to search."""
        self._inked = _HAS_INK.take(self.codes, mode="clip")
        self.at = self._inked.nonzero()[0]
        """Each glyph's place in the text."""
        self.boxes: Boxes = bulk.character_boxes(self._handle, self.at.tolist()).T.copy()
        """In the page's own coordinates, where the top is the higher number."""
        # A wide table is often printed sideways, so boxes are turned the way that most of the text runs.
        turns = [self._turn_of(n) for n in self.at[:: len(self.at) // 9 + 1].tolist()]
        self.turn = max(range(4), key=turns.count)
        self.upright = self.turned(self.boxes)
        self._spelled = _spelled if _TO_SPELL.search(self.unusual) else _without_left_out

    def turned(self, boxes: Boxes) -> Boxes:
        """With the text upright, and the top measured downwards."""
        downwards: Boxes = boxes * _SIGNS[1]
        return np.roll(downwards, -self.turn, axis=0) * _SIGNS[self.turn] if self.turn else downwards

    def letters(self, some: Mask | NDArray[np.intp]) -> str:
        return text_of(self.codes[self.at[some]])

    def drawn_by(self, objects: Iterable[Any]) -> Mask:
        addresses = [ctypes.addressof(one.contents) for one in objects]
        return np.isin(bulk.character_objects(self._handle, self.at.tolist()), addresses)

    def runs(self, struck: Mask, hidden: Mask) -> list[GlyphRun]:
        """In the order of drawing. pdfium's own line breaks are not used: it joins rows and breaks up words."""
        # What is hidden leaves a gap, and what is struck out does not.
        at, (left, top, right, bottom) = (
            (self.at[~hidden], self.upright[:, ~hidden]) if hidden.any() else (self.at, self.upright)
        )
        if not len(at):
            return []
        height = np.maximum(bottom - top, 1)
        gap, size, spaced = left[1:] - right[:-1], height[1:], at[1:] - at[:-1] > 1
        moved = abs(top[1:] - top[:-1]) + abs(bottom[1:] - bottom[:-1]) > size * 0.15
        breaks = (moved | (left[1:] < left[:-1] - 0.01) | (gap > size * 0.3)).nonzero()[0]
        codes = self._with_symbols(at[np.concatenate(([True], spaced)) & np.concatenate((spaced, [True]))])
        codes[self.at[struck | hidden]] = 0
        codes[at[1:][(gap > size * SPACE) & spaced] - 1] = 32
        self.text = text_of(codes)
        firsts, lasts = np.concatenate(([0], breaks + 1)), np.concatenate((breaks, [-1]))
        starts, ends = at[firsts].tolist(), (at[lasts] + 1).tolist()
        texts = [self._between(start, end) for start, end in zip(starts, ends, strict=True)]
        x, y = bulk.character_origins(self._handle, starts).T
        places = left[firsts], right[lasts], (-y, -x, y, x)[self.turn], height[firsts]
        return list(self._askew_as_one(map(GlyphRun, texts, *(one.tolist() for one in places), starts, ends)))

    def words(self, run: GlyphRun) -> list[TextCell]:
        if " " not in run.text or run.start < 0:
            return [TextCell(run.text, run.left, run.right)]
        lefts, rights = self._sides
        return [
            TextCell(self._spelled(word[0]), lefts[word.start()], rights[word.end() - 1])
            for word in _WORD.finditer(self.text, run.start, run.end)
        ]

    def is_bold(self, n: int) -> bool:
        return n >= 0 and _is_bold(self._font(n))

    @cached_property
    def _sides(self) -> tuple[memoryview, memoryview]:
        """The left and the right of each character of the text."""
        lefts, rights = np.zeros((2, len(self.codes)), np.float32)
        lefts[self.at], rights[self.at] = self.upright[::2]
        return lefts.data, rights.data

    def _between(self, start: int, end: int) -> str:
        text = self._spelled(self.text[start:end])
        return " ".join(text.split()) if "  " in text else text.strip()

    def _with_symbols(self, lone: NDArray[np.intp]) -> NDArray[np.uint32]:
        """The codes, with every blank a space and each letter of a symbol font as the sign that it shows."""
        codes = np.where(self._inked, self.codes, np.uint32(32))
        # pdfium's own line break is both characters. One alone is what some fonts call their space.
        ends = ((self.codes[:-1] == 13) & (self.codes[1:] == 10)).nonzero()[0]
        codes[ends] = codes[ends + 1] = codes[self.codes == 0] = 0
        dingbats = [n for n in lone.tolist() if self.text[n] in _DINGBATS]
        for n in (*dingbats, *(codes >> 8 == 0xF0).nonzero()[0].tolist()):
            font = self._font(n).decode(errors="replace")
            if self.text[n] > "\uf000" or "ding" in font.lower():
                codes[n] = ord(marks.in_font(self.text[n], font))
        return codes

    def _askew_as_one(self, runs: Iterable[GlyphRun]) -> Iterator[GlyphRun]:
        """Text that runs another way, such as a stamp in the margin, would otherwise come a letter a line."""
        askew: GlyphRun | None = None
        for run in runs:
            is_askew = len(run.text) < 4 and self._turn_of(run.start) != self.turn
            if askew and is_askew and "\n" not in text_of(self.codes[askew.end : run.start]):
                askew = askew._replace(text=self._spelled(self.text[askew.start : run.end]), end=run.end)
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
        return turns and (round(turns) % 4 if abs(turns - round(turns)) < 0.3 else -1)


def text_of(codes: NDArray[np.uint32]) -> str:
    return codecs.utf_32_le_decode(codes.tobytes(), "surrogatepass")[0]


@lru_cache(maxsize=256)
def _is_bold(font: bytes) -> bool:
    return _BOLD.search(font) is not None


def _without_left_out(text: str) -> str:
    return text.replace(_LEFT_OUT, "")


def _spelled(text: str) -> str:
    text = _without_left_out(text)
    if _TO_SPELL.search(text):
        return text.translate(_SPELLED).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text

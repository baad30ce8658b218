"""The lines of a PDF's pages, with their places, from pdfium."""

import ctypes
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from math import inf, pi

import pypdfium2
from pypdfium2 import raw

from fsr_core.retrieval.readers.cells import Cell, cells_of, is_figure
from fsr_core.retrieval.readers.lines import RULE, SOFT_HYPHEN, Line

PDFIUM = threading.Lock()
"""pdfium is not thread-safe. Hold this for every call, and close what you open before letting go."""

# pdfium marks a hyphen that ends a line, and leaves out the line break.
_LINE = re.compile(r"[^\s\ufffe\x02][^\r\n\ufffe\x02]*[\ufffe\x02]?")
_WORD = re.compile(r"\S+")
_LOWER_WORD = re.compile(r" [a-zà-ÿа-я]")
_GARBLED = re.compile(r"[\x00\x01\x03-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_MARKS = re.compile(r"(?:\(\w\)|[®™*†‡, ]|TM|SM|st|nd|rd|th|\d(?!\d))+")
_RAISED = re.compile(r"\(?\d\d?\)?$")
_BOLD = re.compile(rb"(?i)bold|black|heavy|demi|cmbx")
_SPELLED = str.maketrans(
    {"\ufffe": SOFT_HYPHEN, "\x02": SOFT_HYPHEN, "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
)

Box = tuple[float, float, float, float]
"""Left, right, top and height, with the text upright and the top measured downwards."""


def lines_of(page: pypdfium2.PdfPage) -> list[Line]:
    with closing(page.get_textpage()) as characters:
        count = characters.count_chars()
        text = characters.get_text_range()
        if len(text) != count:  # positions in the text must be pdfium's character numbers
            text = "".join(chr(min(raw.FPDFText_GetUnicode(characters, n), 0x10FFFF)) for n in range(count))
        if len(_GARBLED.findall(text)) > len(text) / 3:  # fonts that do not say which letters they draw
            return []
        lines = list(_lines(characters.raw, text))
    return _in_reading_order(
        [line for line in lines if not (RULE.fullmatch(line.text) or _is_raised_mark(line, lines))]
    )


def looks_scanned(page: pypdfium2.PdfPage, lines: list[Line]) -> bool:
    """Whether the page shows more than its text, which may be no more than a stamp or a page number."""
    letters = sum(len(line.text) for line in lines)
    if letters > 120:
        return False
    area = page.get_width() * page.get_height()
    bounds = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    pictured = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    if lines:
        return bool(pictured > area * 0.5)
    return bool(pictured > 0 or raw.FPDFPage_CountObjects(page) > 10)


def _lines(handle: object, text: str) -> Iterator[Line]:
    box = _measure(handle, len(text))
    font = ctypes.create_string_buffer(128)

    def is_bold(n: int) -> bool:
        raw.FPDFText_GetFontInfo(handle, n, font, len(font), None)
        return _BOLD.search(font.value) is not None

    line: Line | None = None
    for found in _LINE.finditer(text):
        content = found[0].rstrip()
        start, end = found.start(), found.start() + len(content)
        tokens = content.split()
        # The longest word, because a bullet or a footnote mark has another size.
        _, _, top, height = box(start + content.index(max(tokens, key=len)))
        piece = Line([], top, max(height, 1), is_bold(start) and is_bold(end - 1))
        left = box(start)[0]
        # pdfium starts a new line after raised or lowered letters.
        if line and not (line.is_beside(piece) and left > line.right - 1):
            yield replace(line, cells=cells_of(line.cells, gap=line.height / 2))
            line = None
        before = list(line.cells) if line else []
        line = line if line and line.height >= piece.height else piece
        # Measuring each word is the costly part, and running prose has no need of it.
        if len(_LOWER_WORD.findall(content)) > max(5, len(tokens) * 0.6) and not _ends_in_figures(tokens):
            words = [*before, Cell(_spelled(" ".join(tokens)), left, max(box(end - 1)[1], left + 1))]
        else:
            words = _words(before, _WORD.finditer(text, start, end), box, line.height)
        line = Line(words, line.top, line.height, line.bold)
    if line:
        yield replace(line, cells=cells_of(line.cells, gap=line.height / 2))


def _words(words: list[Cell], more: Iterator[re.Match[str]], box: Callable[[int], Box], height: float) -> list[Cell]:
    """A footnote mark or an exponent is written `^1`, so that it is neither a figure nor a digit of one."""
    for word in more:
        text, left = word[0], box(word.start())[0]
        _, right, _, size = box(word.end() - 1)
        if size < height * 0.8 and (mark := _RAISED.search(text)):
            small = next(n for n in range(mark.start(), len(text)) if box(word.start() + n)[3] < height * 0.8)
            base, raised = text[:small], text[small:].strip("()")
            if not base and words and left - words[-1].right < height / 2:
                base, left, right = words.pop()
            text = f"{base}^{raised}" if base and raised else text
        words.append(Cell(_spelled(text), left, max(right, left + 1)))
    return words


def _is_raised_mark(line: Line, lines: list[Line]) -> bool:
    """Browsers print footnote marks after the rest of the page, where they would read as figures."""
    if len(line.text) > 40 or not _MARKS.fullmatch(line.text):
        return False
    return any(
        other.height > line.height * 1.1 and -1 < (line.top - other.top) / other.height * 2 < 0.5 for other in lines
    )


def _in_reading_order(lines: list[Line]) -> list[Line]:
    """The order of drawing keeps columns apart, but nothing comes after a full-width line that stands below it."""
    width = max((line.right for line in lines), default=0) - min((line.left for line in lines), default=0)
    ordered: list[Line] = []
    lowest = -inf

    def is_wide(line: Line) -> bool:
        return line.right - line.left > width * 0.7

    for line in lines:
        bottom = line.top + line.height
        at = len(ordered)
        if bottom < lowest:
            at = next(n for n, other in enumerate(ordered) if other.top > bottom and is_wide(other))
            for _ in range(2):  # a table's first labels
                at -= bool(at and ordered[at - 1].top > bottom and len(ordered[at - 1].text) < 30)
        ordered.insert(at, line)
        lowest = max(lowest, line.top) if is_wide(line) else lowest
    return ordered


def _ends_in_figures(tokens: list[str]) -> bool:
    return is_figure(tokens[-1]) or tokens[-1] in ("%", ")")


def _spelled(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text
    return text.translate(_SPELLED).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _measure(handle: object, count: int) -> Callable[[int], Box]:
    """A wide table is often printed sideways, so boxes are turned the way that most of the text runs."""
    angles = [raw.FPDFText_GetCharAngle(handle, n) for n in range(0, count, count // 9 + 1)]
    turns = [round(angle / (pi / 2)) % 4 for angle in angles if angle >= 0]
    turn = max(range(4), key=turns.count)
    rect = raw.FS_RECTF()
    pointer = ctypes.byref(rect)

    def box(n: int) -> Box:
        raw.FPDFText_GetLooseCharBox(handle, n, pointer)
        if turn == 0:
            return rect.left, rect.right, -rect.top, rect.top - rect.bottom
        if turn == 1:
            return -rect.top, -rect.bottom, -rect.right, rect.right - rect.left
        if turn == 2:
            return -rect.right, -rect.left, rect.bottom, rect.top - rect.bottom
        return rect.bottom, rect.top, rect.left, rect.right - rect.left

    return box

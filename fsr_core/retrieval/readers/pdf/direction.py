"""Hebrew and Arabic, which a PDF holds as glyphs in places and not in the order of reading."""

import re
from collections.abc import Sequence
from dataclasses import replace
from unicodedata import normalize

from fsr_core.retrieval.readers.cells import TextCell, with_signs
from fsr_core.retrieval.readers.lines import Line

_LETTERS = "\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
RIGHT_TO_LEFT = re.compile(f"[{_LETTERS}]")
_NUMBER = r"(?:(?<!\S)[-−+])?[$€£₪]?\d+(?:[.,:/\u066b\u066c-]\d+)*%?(?:\^-?\d+)*"
_LATIN = r"[^\W\d_" + _LETTERS + "]"
# What keeps running to the right inside such text: a number, or Latin words with the numbers that follow them.
_FORWARDS = re.compile(rf"\d*{_LATIN}(?:[^{_LETTERS}()]*(?:{_LATIN}|(?<={_LATIN})\d+))?|{_NUMBER}")
_STRETCH = re.compile(f"[{_LETTERS}](?:(?:(?!{_LATIN}).)*[{_LETTERS}])?")
_SHAPED = re.compile("[\ufb1d-\ufdff\ufe70-\ufefc]+")
_MIRRORED = str.maketrans("()[]", ")(][")


def in_order(lines: Sequence[Line]) -> list[Line]:
    """A page that reads from the right is mirrored, so that a table's labels come first there too."""
    text = "".join(line.text for line in lines)
    if len(RIGHT_TO_LEFT.findall(text)) <= len(re.findall(_LATIN, text)):
        return [replace(line, cells=[_forwards(cell) for cell in line.cells]) for line in lines]
    return [
        replace(
            line,
            cells=with_signs(TextCell(_backwards(cell.text), -cell.right, -cell.left) for cell in line.cells[::-1]),
            underlines=[(-right, -left) for left, right in line.underlines],
        )
        for line in lines
    ]


def _forwards(cell: TextCell) -> TextCell:
    mostly = len(RIGHT_TO_LEFT.findall(cell.text)) > len(re.findall(_LATIN, cell.text))
    text = _backwards(cell.text) if mostly else _STRETCH.sub(lambda found: _backwards(found[0]), cell.text)
    return cell._replace(text=text)


def _backwards(seen: str) -> str:
    """From the order in which the characters stand, left to right."""
    if not RIGHT_TO_LEFT.search(seen):
        return re.sub(r"^(\d[\d.,]*)-$", r"-\1", seen)
    text = _FORWARDS.sub(lambda found: found[0][::-1], seen)[::-1]
    # Programs differ on whether a bracket is stored as it looks or as it reads.
    if re.match(r"[^(\[]*[)\]].*[(\[]", text):
        text = text.translate(_MIRRORED)
    return _SHAPED.sub(lambda found: normalize("NFKC", found[0]), text)

"""A piece of text with its horizontal extent, and what it looks like: a figure, a period or a unit."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from fsr_core.text.months import MONTH


class TextCell(NamedTuple):
    """The extent is in points on a page, in characters in a text, and in columns in a grid."""

    text: str
    left: float
    right: float

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


YEAR = r"(?<![\d,.])(?:19|20)\d\d(?![,.]?\d)"
_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩￥])"
_SUFFIX = r"(?:[%％‰]|pp?ts?|bps?|pp)"
# "More than 5 years" names a column.
_ROUGHLY = (
    r"(?:[<>~≥≤≈]|(?i:approx(?:imately|\.)|about|around|roughly|ca\.) "
    r"|(?i:up to|at least|(?:more|less) than) (?!\d+ (?:years|days)))"
)
_ONE = (
    rf"{_ROUGHLY}?[(+\-−–]?{_CURRENCY}?[(+\-−–]?"
    r"(?:\.?\d(?:[\d,.'’ ]*\d)?(?:[Ee][+-]\d+)?|[—–-]{1,2})\)?"
    rf" ?(?:{_SUFFIX}|[x×BMK€]|bn|[mb]illion)?\)?"
)
_RANGE = re.compile(rf"(?=\D{{0,4}}\d){_ONE}(?: ?[–-] ?| to )(?=\D{{0,4}}\d){_ONE}")
_FIGURE = re.compile(
    rf"(?:{_ONE}(?: years| days)?|{_RANGE.pattern})(?:[*†‡]|\^-?\w+|\([a-z]\))*|[Nn]/?[AaMm]|n\.[am]\.|\*"
)
_OPENS = re.compile(rf"\(?{_CURRENCY}\(?|\(")
_CLOSES = re.compile(rf"\)?{_SUFFIX}\)?|\)")
_YEAR_LABEL = re.compile(r"(?:19|20)\d\d(?: ?[–-] ?\d{2,4})?(?:\*|\^\w+|\([a-z]\))*")
_PERIOD = re.compile(
    rf"{YEAR}|\b{MONTH} ?\d|\b(?:ended|ending|as of|as at|quarters?|Q[1-4]|H[12]|FY\d*)\b|年度|季度", re.I
)
_SCALE = re.compile(
    rf"(?:\b(?:in|en)|{_CURRENCY}|\b[A-Z]{{3}}) (?:[^\s\d]{{1,3}} )?(?:thousands?|millions?|billions?|mio|mrd)\b"
    r"|^[(（]?(?:单位|單位|単位|단위)",
    re.I,
)
_UNIT = re.compile(rf"{_SCALE.pattern}|^unaudited$|^\(unaudited\b[^()]*\)$", re.I)
_UNIT_STEMS = ("thousand", "illion", "mio", "mrd", "位", "위", "unaudited")
"""Whatever the two patterns above match has one of these, which are far quicker to look for."""


@lru_cache(maxsize=8192)
def is_figure(text: str) -> bool:
    return _FIGURE.fullmatch(text) is not None


def is_year(text: str) -> bool:
    return _YEAR_LABEL.fullmatch(text) is not None


@lru_cache(maxsize=8192)
def is_amount(text: str) -> bool:
    """A figure that cannot be the name of a column."""
    return is_figure(text) and not is_year(text)


@lru_cache(maxsize=8192)
def is_period(text: str) -> bool:
    return _PERIOD.search(text) is not None


@lru_cache(maxsize=8192)
def is_unit(text: str) -> bool:
    """Such as "(In millions, except per share amounts)", but not a sentence that mentions millions."""
    found = _UNIT.search(text) if len(text) < 160 and _may_name_unit(text) else None
    return found is not None and found.start() < 24 and not text.endswith((".", ":"))


def gives_scale(text: str) -> bool:
    return _may_name_unit(text) and _SCALE.search(text) is not None


def _may_name_unit(text: str) -> bool:
    return any(map(text.lower().__contains__, _UNIT_STEMS))


def joined(cells: Sequence[TextCell], between: str = " ") -> TextCell:
    return TextCell(between.join([cell.text for cell in cells]), cells[0].left, cells[-1].right)


def with_signs(cells: Iterable[TextCell]) -> list[TextCell]:
    """Typesetters set `$`, `%` and `)` apart from their number."""
    found: list[TextCell] = []
    for cell in cells:
        if found and len(found[-1].text) < 5 and _OPENS.fullmatch(found[-1].text) and is_figure(cell.text):
            found[-1] = joined([found[-1], cell], "")
        elif found and len(cell.text) < 6 and _CLOSES.fullmatch(cell.text) and is_amount(found[-1].text):
            found[-1] = joined([found[-1], cell], " " * cell.text[0].isalpha())
        else:
            found.append(cell)
    return found


def cells_of(words: Sequence[TextCell], gap: float) -> list[TextCell]:
    """The words of one line, parted at gaps wider than `gap` and between the figures that end the line."""
    words = with_signs(words)
    tail = len(words)
    while tail and is_figure(words[tail - 1].text):
        tail -= 1
    groups: list[list[TextCell]] = []
    for word in words:
        if groups and (word.left - groups[-1][-1].right <= gap or word.text in ":,."):
            groups[-1].append(word)
        else:
            groups.append([word])
    if len(groups) == 1 and len(words) - tail >= 2:
        groups = [group for group in (words[:tail], words[tail:]) if group]
    return [cell for group in groups for cell in (group if _separate_figures(group) else [joined(group)])]


def _separate_figures(words: Sequence[TextCell]) -> bool:
    """Not so a range, or one number with spaces between its thousands."""
    if len(words) < 2 or not all(is_figure(word.text) for word in words):
        return False
    text = joined(words).text
    is_range = len(words) == 3 and words[1].text in "–-" and _RANGE.fullmatch(text)
    return not (is_range or re.fullmatch(r"\D{0,2}\d{1,3}( \d{3})+([,.]\d+)?\)?", text))

"""The numbers of clauses and lists, which Word works out as it shows them."""

import re
from collections import defaultdict

from fsr_core.retrieval.readers import marks
from fsr_core.retrieval.readers.office.package import Element, attribute, is_on, under, value_at

_ROMAN = {"M": 1000, "CM": 900, "D": 500, "CD": 400, "C": 100, "XC": 90, "L": 50, "XL": 40}
_ROMAN |= {"X": 10, "IX": 9, "V": 5, "IV": 4, "I": 1}


class Numbering:
    def __init__(self, root: Element) -> None:
        self._lists = {attribute(one, "numId"): one for one in under(root, "num")}
        self._kinds = {attribute(one, "abstractNumId"): one for one in under(root, "abstractNum")}
        self._counts: dict[Element, dict[int, int]] = defaultdict(dict)
        self._started: set[tuple[str, int]] = set()

    def next(self, id: str, level: int) -> str:
        """Counts one more paragraph, and gives what stands before it."""
        own = self._lists.get(id)
        kind = self._kinds.get(value_at(own, "abstractNumId")) if own is not None else None
        if kind is None:
            return ""
        if shared := value_at(kind, "numStyleLink"):
            kind = next((one for one in self._kinds.values() if value_at(one, "styleLink") == shared), kind)
        levels = {
            int(attribute(one, "ilvl", "0")): one for one in (*under(kind, "lvl"), *under(own, "lvlOverride/lvl"))
        }
        if level not in levels:
            return ""
        # Lists of one kind count on from each other, unless one says where it starts.
        counts = self._counts[kind]
        starts = {n: int(value_at(one, "start", "1")) for n, one in levels.items()}
        anew = [
            value_at(one, "startOverride") for one in under(own, "lvlOverride") if attribute(one, "ilvl") == str(level)
        ]
        if any(anew) and (id, level) not in self._started:
            counts[level] = int(anew[0]) - 1
        self._started.add((id, level))
        kept = {n: counts.get(n, starts[n] - (n == level)) + (n == level) for n in levels if n <= level}
        self._counts[kind] = kept
        return _label(levels, level, starts | kept)


def _label(levels: dict[int, Element], level: int, counts: dict[int, int]) -> str:
    own = levels[level]
    pattern = value_at(own, "lvlText")
    if value_at(own, "numFmt") == "bullet":
        sign = marks.in_font(pattern, attribute(own.find("{*}rPr/{*}rFonts"), "ascii"))
        return sign if sign in (marks.TICKED, marks.UNTICKED, "☑", "✓", "✗") else "•"

    def number(found: re.Match[str]) -> str:
        n = int(found[1]) - 1
        style = "decimal" if n not in levels or is_on(own.find("{*}isLgl")) else value_at(levels[n], "numFmt")
        return numeral(counts.get(n, 1), style)

    return re.sub(r"%(\d)", number, pattern)


def numeral(number: int, style: str) -> str:
    text = str(number)
    if style.endswith("Letter") and 0 < number < 800:
        text = chr(65 + (number - 1) % 26) * ((number + 25) // 26)
    elif style.endswith("Roman") and 0 < number < 4000:
        text = ""
        for letters, value in _ROMAN.items():
            times, number = divmod(number, value)
            text += letters * times
    elif style == "decimalZero":
        text = text.zfill(2)
    return "" if style == "none" else text.lower() if style.startswith("lower") else text

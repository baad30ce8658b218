"""The figure that a cell holds, and the one way in which it is written."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from math import floor, log10

from fsr_core.citations.rules.facts import read_passage
from fsr_core.text.numerals import notation_of
from fsr_core.text.quantities import find_figures, read_cell
from fsr_core.text.units import PERCENT, POINTS, TIMES, is_currency
from fsr_core.text.words import plain
from fsr_core.workspace.sources import Evidence

SCALE_WORDS = {1.0: "", 1e3: "thousand", 1e6: "million", 1e9: "billion", 1e12: "trillion"}
_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£"}
_ENGLISH = notation_of("The cells of this table are written in English, as in 1,250.5 and 3.25.")
_THINGS_COUNTED = re.compile(r"(?: [^\W\d]+){1,2}")


@dataclass(frozen=True)
class CellFigure:
    number: float
    """As written, with its sign."""
    decimals: int = 0
    scale: float = 1.0
    """A million is 1e6, and one percent 0.01."""
    unit: str = ""
    """A ratio's kind, a unit of measure, or what is counted."""
    currency: str = ""

    @property
    def value(self) -> float:
        return self.number * self.scale

    @property
    def before(self) -> str:
        return self.currency + " " * self.currency.isalpha()

    @property
    def after(self) -> str:
        if self.unit in (PERCENT, TIMES):
            return "%" if self.unit == PERCENT else "x"
        words = ["percentage points"] if self.unit == POINTS else [SCALE_WORDS[self.scale], self.unit]
        return "".join(f" {word}" for word in words if word)

    def at(self, scale: float) -> "CellFigure":
        """The same figure in thousands or millions, say, with none of its digits lost. A ratio stays as it is."""
        if self.scale < 1 or self.scale == scale:
            return self
        digits = (Decimal(f"{self.number:.{self.decimals}f}") * Decimal(self.scale) / Decimal(scale)).normalize()
        return replace(self, number=float(digits), decimals=len(f"{digits:f}".partition(".")[2]), scale=scale)

    def __str__(self) -> str:
        return f"{'-' * (self.number < 0)}{self.before}{abs(self.number):,.{self.decimals}f}{self.after}"


def shared_scale(figures: Iterable[CellFigure]) -> float:
    """The one that most of them have, or the larger. Many thousands are easier to read as millions."""
    scales = Counter(1e6 if one.scale == 1e3 and abs(one.number) >= 1e4 else one.scale for one in figures)
    return max((scale for scale in scales if scale >= 1), key=lambda scale: (scales[scale], scale), default=1)


@lru_cache(maxsize=16384)
def figure_in(value: str) -> CellFigure | None:
    """None unless the value is one figure, with at most its unit beside it. A year is none."""
    text, counted = plain(value), ""
    if re.fullmatch(r"(?:19|20)\d\d", text) or not re.search(r"\d", text):
        return None
    if not (figure := read_cell(text, _ENGLISH)):
        figures = find_figures(text, _ENGLISH)
        if len(figures) != 1 or figures[0].start or not _THINGS_COUNTED.fullmatch(text, figures[0].end):
            return None
        figure, counted = figures[0], text[figures[0].end :]
    unit = f"{figure.measure}{counted}".strip()
    return _figure(figure.number * (figure.sign or 1), figure.decimals, figure.scale, figure.unit, unit)


def printed_figure(evidence: Evidence, label: str, column: int, cell: str) -> CellFigure | None:
    """A cell of a passage's table as the gate reads it, with the scale and unit that the table gives it."""
    place = (plain(label), column, plain(cell))
    fact = next(
        (f for f in read_passage(evidence.id, evidence.text).facts if (f.row, f.position, f.text) == place), None
    )
    if fact is None or not re.fullmatch(r"[\W_]*(?:\^[\w,]+)?", fact.text.replace(fact.figure.text, "", 1)):
        return None
    kind, scale = fact.readings[0]
    return _figure(fact.figure.number * (fact.figure.sign or 1), fact.figure.decimals, scale, kind, str(fact.measure))


def _figure(number: float, decimals: int, scale: float, kind: str, measure: str) -> CellFigure:
    """With a scale that has an English word. `kind` is a currency or a kind of ratio."""
    usual = 0.01 if kind in (PERCENT, POINTS) else max((s for s in SCALE_WORDS if s <= scale), default=1.0)
    if usual != scale:
        decimals = max(decimals - floor(log10(scale / usual) + 0.5), 0)
        number = round(number * scale / usual, decimals)
    currency = _SIGNS.get(kind, kind) if is_currency(kind) else ""
    return CellFigure(number, decimals, usual, measure if currency or not kind else kind, currency)

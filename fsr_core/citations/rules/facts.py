"""A figure in its place: the sentence, or the row and column, that says what it measures."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from fsr_core.citations.rules.figures import Figure, find_figures
from fsr_core.citations.rules.numerals import SCALES
from fsr_core.citations.rules.plain_text_tables import Row, column_names, split_spaced
from fsr_core.citations.rules.units import PERCENT, POINTS, only_currency
from fsr_core.citations.rules.words import sentences
from fsr_core.text.words import plain
from fsr_core.workspace.tables import Table

_UNIT_LINE = re.compile(
    r"(?<![\d.] )(?<!of )\b(thousand|million|billion|trillion)s\b(?! of (?!dollars|U\.?S|euros|shares|units))"
    r"|(?:[$€£¥(]|USD|EUR|RMB|, ) ?(thousand|million|billion|bn|mn|mm|(?<!\()[mbk]|'?000s?)\b(?![.-]\w)"
    r"|(?:单位:|\()[^\d()]{0,4}?([十百千万]?亿|[十百千]?万|千)",
    re.IGNORECASE,
)
_UNSCALED = re.compile(r"\b(?:per|price|eps|ratio|rate|number|employees|headcount|days)\b|每股|价|人数", re.IGNORECASE)
_IN_PERCENT = re.compile(r"%|percent|margin|\brate|growth|share of|率|占比|比例|同比|增速", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Fact:
    figure: Figure
    text: str
    """The sentence or the cell that holds it."""
    source: str
    readings: tuple[tuple[str, float], ...]
    """The units and scales that it may have, the likeliest first: a cell takes them from its table."""
    line: list["Fact"] = field(repr=False)
    """The facts of its sentence or row, itself among them."""
    position: int = 0
    """Its column, or 0 in a sentence."""
    row: str = ""
    column: str = ""
    section: str = ""
    """The row without figures, such as `Europe:`, that it stands under."""

    @property
    def is_quantity(self) -> bool:
        return self.figure.role == "quantity"

    @property
    def words(self) -> str:
        return f"{self.row} {self.column} {self.text}"

    @property
    def unit(self) -> str:
        return self.readings[0][0]

    @property
    def value(self) -> float:
        return self.figure.number * self.readings[0][1] * (self.figure.sign or 1)


@dataclass(frozen=True)
class ParsedPassage:
    """One passage, as the rules see it."""

    facts: tuple[Fact, ...]
    unit_line: str
    """The text that gives its tables their scale, if it has any."""


@lru_cache(maxsize=2048)
def read_passage(source: str, text: str, unit_line: str = "") -> ParsedPassage:
    """`unit_line` is for a table that lacks its own."""
    header: Sequence[str] = ()
    lines: Sequence[str]
    rows: list[Row]
    if table := Table.parse(text):
        header, lines = table.header, table.lead
        rows = [(row, header if any(header) else column_names(lines, row)) for row in table.rows]
    else:
        lines, rows = split_spaced(text)
    lead = plain(" ".join(lines))
    caption = plain(" ".join([lead, *header[:1]]))
    if rows:
        caption += f" {'' if unit_scales(caption) else unit_line} {only_currency(text)}"
    facts = [fact for sentence in sentences(lead) for fact in sentence_facts(sentence, source, caption)]
    facts += (fact for cell in header for fact in sentence_facts(plain(cell), source))
    section = ""
    for cells, names in rows:
        if any(cells[1:]):
            facts += row_facts(list(map(plain, cells)), list(map(plain, names)), caption, source, section)
        else:
            section = plain(cells[0])
            facts += sentence_facts(section, source, caption) if table else ()
    return ParsedPassage(tuple(facts), caption if unit_scales(caption) else "")


def sentence_facts(text: str, source: str = "", unit_line: str = "") -> list[Fact]:
    line: list[Fact] = []
    for figure in find_figures(text):
        scales = unit_scales(unit_line) if figure.scale == 1 else ()
        line.append(Fact(figure, text, source, tuple((figure.unit, scale) for scale in (figure.scale, *scales)), line))
    return line


def row_facts(
    cells: Sequence[str], header: Sequence[str], caption: str, source: str = "", section: str = ""
) -> list[Fact]:
    line: list[Fact] = []
    for position, cell in enumerate(cells):
        column = header[position] if position < len(header) else ""
        for figure in find_figures(cell):
            if re.fullmatch(r"[$€£¥ ]*\([$€£¥ ]*[\d.,]+ ?%?\)[ %]*", cell):
                figure = replace(figure, sign=-1)
            readings = _readings(figure, (f"{cells[0]} {column}", section, caption))
            if not position:
                readings = ((figure.unit, figure.scale), *readings)
            line.append(Fact(figure, cell, source, readings, line, position, cells[0], column, section))
    return line


def _readings(figure: Figure, labels: Sequence[str]) -> tuple[tuple[str, float], ...]:
    """`labels` are the texts that may give a cell its unit, the nearest first."""
    if figure.scale != 1:
        return ((figure.unit, figure.scale),)
    scaled = next((n for n, label in enumerate(labels) if unit_scales(label)), len(labels) - 1)
    unit = figure.unit or next(filter(None, map(only_currency, labels[: scaled + 1])), "")
    # In "in millions, except shares in thousands", the second scale is never that of money.
    general, *exceptions = re.split("except", labels[scaled], maxsplit=1, flags=re.I)
    readings = [(unit, scale) for scale in unit_scales(general) or unit_scales(labels[scaled]) or (1.0,)]
    readings += [("shares", scale) for text in exceptions for scale in unit_scales(text) if not figure.unit]
    if _UNSCALED.search(f"{labels[0]} {labels[1]}") or (figure.decimals == 2 and "except" in labels[-1].lower()):
        readings.insert(0 if figure.decimals else len(readings), (unit, 1.0))
    if not figure.unit and figure.number < 1000 and any(map(_IN_PERCENT.search, labels)):
        first = "%" in labels[0] and not unit_scales(labels[0])
        readings.insert(0 if first else len(readings), (PERCENT, 0.01))
    if not figure.unit and re.search(r"\b(?:points|pp|pts|bps)\b|百分点", labels[0]):
        readings.insert(0, (POINTS, 0.0001 if re.search("bps|basis", labels[0]) else 0.01))
    return tuple(readings)


@lru_cache(maxsize=4096)
def unit_scales(label: str) -> tuple[float, ...]:
    return tuple(dict.fromkeys(SCALES.get("".join(words).lower(), 1e3) for words in _UNIT_LINE.findall(label)))

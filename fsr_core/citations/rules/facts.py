"""A figure in its place: the sentence, or the row and column, that says what it measures."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from fsr_core.citations.conventions import Declaration
from fsr_core.citations.rules.plain_text_tables import Row, column_names, split_spaced
from fsr_core.citations.rules.words import pattern, sentences, stems
from fsr_core.text.measures import Measure
from fsr_core.text.numerals import Notation, notation_of
from fsr_core.text.quantities import Figure, find_figures, read_cell
from fsr_core.text.unit_labels import UnitLabel, read_unit_label
from fsr_core.text.units import PERCENT, POINTS, RATIOS, is_currency
from fsr_core.text.words import plain
from fsr_core.workspace.tables import Table

Readings = tuple[tuple[str, float], ...]
_UNSCALED, _IN_PERCENT, _COUNT_AND_SHARE = map(pattern, ("unscaled", "in_percent", "count_and_share"))
_OF_THINGS = re.compile(r"^\w+ of(?: [\w-]+){1,2}(?=[;,]|$)")
"""A line such as `Thousands of homes` is no prose, and is read as if it stood in brackets."""


@dataclass(frozen=True, eq=False)
class Fact:
    figure: Figure
    text: str
    """The sentence or the cell that holds it."""
    source: str
    readings: Readings
    """The units and scales that it may have, the likeliest first: a cell takes them from its table."""
    measure: Measure
    line: list["Fact"] = field(repr=False)
    """The facts of its sentence or row, itself among them."""
    language: str
    position: int = 0
    """Its column, or 0 in a sentence."""
    row: str = ""
    column: str = ""
    section: str = ""
    """The row without figures, such as `Europe:`, that it stands under."""
    caption: str = ""
    may_be_in: tuple[Declaration, ...] = ()
    """Scales that its source declares further up, and that may or may not hold for it."""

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

    @property
    def lacks_scale(self) -> bool:
        """Whether it may have a scale that was not read: an amount in a table that gives none, or a bare number."""
        return self.readings[0][1] == 1 and bool(self.position or not (self.unit or self.measure))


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
    notation, lead = notation_of(plain(text)), plain(" ".join(lines))
    # In prose, a unit line stands in brackets or on a short line of its own.
    unit_lines = lines if rows else re.findall(r"(?m)^.{1,60}$|[(（][^()（）\d]{3,80}[)）]", text)
    caption = " | ".join(_OF_THINGS.sub(r"(\g<0>)", plain(line)) for line in (*unit_lines, *header[:1]))
    if rows and not read_unit_label(caption, notation).scales:
        caption += f" | {unit_line}"
    scales = read_unit_label(caption, notation).scales
    facts = [
        fact for each in sentences(lead, notation.language) for fact in sentence_facts(each, notation, source, scales)
    ]
    facts += (fact for cell in header for fact in sentence_facts(plain(cell), notation, source))
    # Accounts give the currency's sign in their first row only.
    signs = {f.unit for cells, _ in rows[:3] for cell in cells[1:] for f in find_figures(plain(cell), notation)}
    currency, section = "".join(money) if len(money := set(filter(is_currency, signs))) == 1 else "", ""
    for cells, names in rows:
        if any(cells[1:]):
            cells, names = list(map(plain, cells)), list(map(plain, names))
            facts += row_facts(cells, names, f"{caption} | {currency}", notation, source, section)
        else:
            section = plain(cells[0])
            facts += sentence_facts(section, notation, source, scales) if table else ()
    return ParsedPassage(tuple(facts), caption if scales else "")


def sentence_facts(text: str, notation: Notation, source: str = "", scales: Sequence[float] = ()) -> list[Fact]:
    """`scales` are those of a unit line in its passage."""
    line: list[Fact] = []
    figures = _figures(text, notation, source)
    for figure in figures:
        readings = [(figure.unit, scale) for scale in (figure.scale, *(scales if figure.scale == 1 else ()))]
        readings += _other_readings(figure, figures)
        line.append(Fact(figure, text, source, tuple(readings), figure.measure, line, notation.language))
    return line


def row_facts(
    cells: Sequence[str], header: Sequence[str], caption: str, notation: Notation, source: str = "", section: str = ""
) -> list[Fact]:
    line: list[Fact] = []
    for position, cell in enumerate(cells):
        column = header[position] if position < len(header) else ""
        place = position, cells[0], column, section, caption
        is_amount = position and not re.fullmatch(r"(?:19|20)\d\d", cell)
        whole = read_cell(cell.partition("^")[0], notation) if is_amount else None
        figures = _figures(cell, notation, source)
        for figure in figures:
            figure = replace(figure, sign=whole.sign) if whole else figure
            texts = f"{cells[0]} | {column}", section, _for_column(caption, column, tuple(header[1:]), notation)
            readings, measure = _in_table(figure, cell, texts, notation)
            if not position:
                readings, measure = ((figure.unit, figure.scale), *readings), figure.measure
            readings += _other_readings(figure, figures)
            line.append(Fact(figure, cell, source, readings, measure, line, notation.language, *place))
    return line


def _figures(text: str, notation: Notation, source: str) -> tuple[Figure, ...]:
    """A source's `918 735` may also be two numbers, and its `2000` a count. Those only ever match as they stand."""
    figures = find_figures(text, notation)
    others = re.finditer(
        r"(?<![\d.,])(?:(?:1[5-9]|20)\d\d|\d{1,3}(?= \d{3})|(?<=\d )\d{3})(?![.,]?\d)", text if source else ""
    )
    known = {(figure.start, figure.number) for figure in figures}
    return figures + tuple(
        Figure(each[0], *each.span(), float(each[0]), role="name")
        for each in others
        if (each.start(), float(each[0])) not in known
    )


def _other_readings(figure: Figure, beside: Sequence[Figure]) -> Readings:
    """What else its sentence or cell may make of it."""
    if re.fullmatch(r"[\d.,]+ ?m", figure.text):
        return (("", 1e6), ("", 1.0))
    if figure.unit in RATIOS and re.fullmatch(r"[-+]?[\d.,·]+(?: ?(?:index )?p[ou]\w+|pts?)?", figure.text, re.I):
        return (("", 1.0),)
    # An interval leaves out the sign of its estimate, as in "66.9% (59.0 to 73.4)".
    if not (figure.unit or figure.measure) and figure.scale == 1:
        before = [other for other in beside if 0 < figure.start - other.end < 45 and other.number != 95]
        return tuple(
            (other.unit, other.scale)
            for other in before
            if other.unit in (PERCENT, POINTS) and (figure.decimals or not other.decimals) and figure.number <= 100
        )
    return ()


@lru_cache(maxsize=4096)
def _for_column(caption: str, column: str, columns: tuple[str, ...], notation: Notation) -> str:
    """Of `Weights in kg, moisture in %`, the part that names this column, or else those that name none."""
    for line in caption.split(" | "):
        parts = [part for part in re.split("[;,] ", line) if 0 < part.count(" ") < 9]
        parts = [part for part in parts if read_unit_label(part, notation) != UnitLabel()]
        # In accounts, "per share" and "shares in thousands" do not mean a column such as "Treasury shares".
        named = {part: [each for each in columns if stems(each) & stems(part) - {"share"}] for part in parts}
        if parts[1:] and any(named.values()):
            own = [part for part in parts if column in named[part]] or [part for part in parts if not named[part]]
            return caption.replace(line, "; ".join(own) or line)
    return caption


def _in_table(figure: Figure, cell: str, texts: Sequence[str], notation: Notation) -> tuple[Readings, Measure]:
    """`texts` are those that may give a cell its unit, the nearest first."""
    labels = [read_unit_label(text, notation) for text in texts]
    named = next((label.measure for label in labels if label.measure), Measure())
    measure = figure.measure or (Measure(per=named.per) if figure.unit else named)
    if figure.unit in RATIOS:
        return ((figure.unit, figure.scale),), Measure()
    nearest = next((n for n, label in enumerate(labels) if label.scales or label.measure.unit), len(labels) - 1)
    unit = figure.unit or next((label.currency for label in labels[: nearest + 1] if label.currency), "")
    if figure.scale != 1 or figure.measure.unit:
        return ((figure.unit if measure.unit else unit, figure.scale),), measure
    # Of "in millions, with shares in thousands", the second scale is never that of money.
    general, *others = labels[nearest].scales or (1.0,)
    readings = [("" if measure.unit else unit, general), *(("count", scale) for scale in others if not figure.unit)]
    if _UNSCALED.search(f"{texts[0]} {texts[1]}") or (figure.decimals == 2 and _UNSCALED.search(texts[2])):
        readings.insert(0 if figure.decimals else len(readings), (unit, 1.0))
    if figure.unit:
        return tuple(readings), measure
    if any(map(_COUNT_AND_SHARE.search, texts)) and re.search(r"\d ?\(", cell):
        return ((PERCENT, 0.01), ("", 1.0)) if "(" in cell[: figure.start] else (("", 1.0),), Measure()
    if ratio := next((label.ratio for label in labels if label.ratio), None):
        is_first = any(label.ratio and not label.scales for label in labels[: nearest + 1]) and not labels[0].measure
        readings.insert(0 if is_first else len(readings), ratio)
    if figure.number < 1000 and any(map(_IN_PERCENT.search, texts)):
        readings.append((PERCENT, 0.01))
    return tuple(dict.fromkeys(readings)), Measure() if readings[0][0] in RATIOS else measure

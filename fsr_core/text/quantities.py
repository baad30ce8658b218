"""The numbers in a text, each with its precision, sign, scale, currency, unit, rate base and bound."""

import re
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Literal, cast

from fsr_core.text.lexicon import VOCABULARY, Lexicon, spelled
from fsr_core.text.measures import NO_MEASURE, Measure
from fsr_core.text.numerals import DIGITS, Notation, notation_of, number_words, read_number
from fsr_core.text.periods import scan_periods
from fsr_core.text.roles import Role, find_fractions, role_of
from fsr_core.text.suffixes import PER, Suffix, read_prefix, read_suffix
from fsr_core.text.units import PERCENT, POINTS, is_currency
from fsr_core.text.words import CJK, any_of

Bound = Literal["", "over", "under", "about"]

_BOUND_BEFORE, _BOUND_AFTER = (Lexicon(spelled(VOCABULARY["bounds"][side].items())) for side in ("before", "after"))
_SIGN = re.compile(r"(?:(?<![^\W一-鿿ぁ-ヿ가-힯])(?<![%)#])(?<![\d%] )[-+]|[△▲] ?|\b(?:minus|negative) )$", re.I)
_MINUS_AFTER = re.compile(r"-(?:$|(?=[.;)]|(?<=[.,]\d\d-)\W|(?<=[.,]\d\d\d-)\W)(?! ?(?:and\b|to\b|or\b|\W?\d)))")
_JOINED = re.compile(rf" ?(?:[-~±]|\+/-|(?:, (?=and))?{any_of(VOCABULARY['joins'].split('|'))}|, ) ?")


@dataclass(frozen=True)
class Figure:
    text: str
    start: int
    end: int
    number: float
    """As written, without sign or scale."""
    decimals: int = 0
    scale: float = 1.0
    """A billion is 1e9, and one percent 0.01."""
    unit: str = ""
    """PERCENT, POINTS, TIMES, a currency, or none."""
    sign: int = 0
    bound: Bound = ""
    role: Role = "quantity"
    """Only a quantity needs a citation: not `a third of`, `three things` or `iPhone 14`."""
    measure: Measure = NO_MEASURE

    @property
    def value(self) -> float:
        """With its sign and scale, in its own unit of measure."""
        return self.number * self.scale * (self.sign or 1)


@lru_cache(maxsize=16384)
def find_figures(text: str, notation: Notation | None = None) -> tuple[Figure, ...]:
    """The figures of a `plain` text, in order, without its dates. Give the notation of the whole that it is part of."""
    notation = notation or notation_of(text)
    periods, hidden = scan_periods(text)
    for period in periods:
        if period.facet == "span" and re.fullmatch(r"\w+ months", text[period.start : period.end]):
            hidden = hidden[: period.start] + text[period.start : period.end] + hidden[period.end :]
    fractions = []
    for start, end, number, unit in find_fractions(text):
        # "Three-quarters of a million tonnes" is an amount, and no share.
        of = read_suffix(text, end + 5, "", notation) if text.startswith(" of a ", end) else Suffix(end)
        of = of if of.scale > 1 else Suffix(end, unit=unit)
        end, bound = of.end, _bound(text, start, end, reverse=number < 1 and unit != PERCENT)
        fractions.append(
            Figure(text[start:end], start, end, number, 0, of.scale, of.unit, 0, bound, "fraction", of.measure)
        )
        hidden = hidden[:start] + "#" * (end - start) + hidden[end:]
    figures: list[Figure] = []
    position = 0
    while found := _numbers(notation.language).search(hidden, position):
        figure = _figure(found, text, position, notation)
        position = figure.end
        if figures and (whole := _compound(figures[-1], figure, text)):
            figures[-1] = whole
            continue
        if figures and figure.text[0] == "-" and not text[figures[-1].end : figure.start].strip():
            figure = replace(figure, text=figure.text[1:], start=figure.start + 1, sign=0)  # The dash of a range.
        figures.append(figure)
    for n in range(len(figures) - 1, 0, -1):
        if gap := _JOINED.fullmatch(text, figures[n - 1].end, figures[n].start):
            # A comma alone joins only the items of a longer list.
            is_list = gap[0] != ", " or (
                figures[n + 1 :] and _JOINED.fullmatch(text, figures[n].end, figures[n + 1].start)
            )
            if is_list:
                figures[n - 1 : n + 1] = _share_units(figures[n - 1], figures[n])
    return tuple(sorted(figures + fractions, key=lambda figure: figure.start))


def read_cell(cell: str, notation: Notation | None = None) -> Figure | None:
    """The one figure that a `plain` table cell holds, if it holds nothing else. Brackets make it negative."""
    if re.search(r"\d ?[()] ?\(?\d", cell):
        return None  # "79(5.7%)" is two figures.
    bare = re.sub(r"[()]", "", cell).strip(" ~≈约")
    # In a cell, 2023 may as well be an amount as a year.
    figures = (Figure(bare, 0, 4, float(bare)),) if re.fullmatch(r"[12]\d{3}", bare) else find_figures(bare, notation)
    if len(figures) != 1 or figures[0].text != bare.rstrip(".") or cell.count("(") != cell.count(")"):
        return None
    is_bracketed = re.search(r"\(\D*\d.*\)", cell) and not figures[0].sign
    return replace(figures[0], sign=-1) if is_bracketed else figures[0]


@cache
def _numbers(language: str) -> re.Pattern[str]:
    digits = rf"(?<!\d)(?:(?<![\w.)%])|(?!\.))(?:{DIGITS})"
    power = r"(?:e(?P<power>[-+]?\d\d?)(?!\w)| ?[x×] ?10\^\(?(?P<power_2>-?\d\d?)|(?<=\b10)\^(?P<power_3>-?\d\d?))?"
    return re.compile(rf"(?P<number>{digits}|{number_words(language)}){power}", re.IGNORECASE)


def _figure(found: re.Match[str], text: str, taken: int, notation: Notation) -> Figure:
    """`taken` is where the figure before it ends."""
    number, decimals = read_number(found["number"], notation.decimal_mark)
    start, unit, scale, sign = read_prefix(text, found.start(), taken, notation.language)
    suffix = read_suffix(text, found.end(), unit, notation)
    # Nobody measures to three decimals and finds them all zero.
    if decimals == 3 and number.is_integer() and (number > 1 or (number and suffix.measure)):
        number, decimals = number * 1000, 0
    if power := found["power"] or found["power_2"] or found["power_3"]:
        number, scale = 1 if found["power_3"] else number, scale * 10.0 ** int(power)
    end = suffix.end
    if written := _SIGN.search(text, max(start - 9, 0), start):
        is_rise = written[0] == "+" or (written[0][0] == "▲" and notation.language != "ja")
        start, sign = written.start(), 1 if is_rise else -1
    elif found["number"][-1].isdecimal() and _MINUS_AFTER.match(text, end):
        end, sign = end + 1, -1
    elif suffix.closes and "(" in text[max(start - 1, 0) : end] and not sign:
        sign = -1
    bound = "over" if suffix.more else _bound(text, start, end)
    unit, scale = suffix.unit or unit, scale * suffix.scale
    role = role_of(text, found.span(), number, unit, scale, suffix.measure, bool(bound or sign), notation.language)
    if re.fullmatch("10+", f"{number * scale:.0f}") and not unit and PER.search(text, max(start - 12, 0), start):
        role = "name"  # The base of a rate, which its quantity carries.
    return Figure(text[start:end], start, end, number, decimals, scale, unit, sign, bound, role, suffix.measure)


def _bound(text: str, start: int, end: int, reverse: bool = False) -> Bound:
    noun = re.compile(rf" [a-z]+(?= or )|[{CJK}](?=以)").match(text, end)
    found = (
        _BOUND_BEFORE.before(text, start) or _BOUND_AFTER.at(text, end) or (noun and _BOUND_AFTER.at(text, noun.end()))
    )
    bound = found[0] if found else ""
    return cast(Bound, {"over": "under", "under": "over"}.get(bound, bound) if reverse else bound)


def _compound(high: Figure, low: Figure, text: str) -> Figure | None:
    """2兆3,400億, 23만 400 and 2千500万 are one number each."""
    if high.unit and not is_currency(high.unit):
        return None
    if text[high.end : low.start].strip() or not re.search("[千万萬亿億兆천만억조]$", high.text) or low.sign:
        return None
    step = high.scale if high.scale < low.scale else high.scale / low.scale
    if low.number >= step or low.scale < 1:
        return None
    whole = replace(high, text=text[high.start : low.end], end=low.end, number=high.number * step + low.number)
    return replace(whole, decimals=low.decimals, scale=low.scale, unit=low.unit or high.unit, measure=low.measure)


def _share_units(low: Figure, high: Figure) -> tuple[Figure, Figure]:
    """In `15-20%`, `88.9 vs. 38.9%` and `$5 to 7 billion`, what is written once holds for both."""
    if low.role == "name":
        # "Tables 2 and 3"
        is_name = not (high.unit or high.measure) and high.scale == 1 and high.number <= 10 * low.number
        return low, replace(high, role="name") if is_name else high
    alike = high.number / 50 <= low.number <= high.number * 10 or (high.unit in (PERCENT, POINTS) and low.number <= 100)
    if low.unit in ("", high.unit or low.unit) and high.role == "quantity" and not low.measure.unit:
        if low.scale == 1 and alike:
            low = replace(low, scale=high.scale, unit=low.unit or high.unit, role="quantity")
        elif is_currency(high.unit):
            low = replace(low, unit=high.unit)
        low = replace(low, measure=low.measure or high.measure)
    return low, replace(high, unit=low.unit) if is_currency(low.unit) and not (high.unit or high.measure) else high

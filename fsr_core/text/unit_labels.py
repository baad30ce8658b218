"""The unit that a caption, a header or a row's label gives to cells: `in TEUR`, `Dose (mg/kg)`, `£'000`."""

import re
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from fsr_core.text.lexicon import LETTER
from fsr_core.text.measures import NO_MEASURE, TIME_UNITS, Measure, measure_words
from fsr_core.text.numerals import Notation, notation_of, scale_words
from fsr_core.text.periods import scan_periods
from fsr_core.text.quantities import find_figures
from fsr_core.text.roles import CLAUSE
from fsr_core.text.suffixes import Suffix, read_suffix
from fsr_core.text.units import RATIOS, currency_words, is_currency, ratio_words
from fsr_core.text.words import CJK, STOPWORDS

_OPENING = re.compile(rf"(?<!{LETTER}|[\d/-])(?:{LETTER}+|[$€£¥₹₩%‰°])|(?:(?<=[(:位])|(?<=[:,] ))[{CJK}]")
_THOUSANDS = re.compile(
    r"'000s?|(?<![\d.,])(?<!\d )000s?\b"
    r"|(?:(?<=in )|(?<=[x×] )|(?<=[€$£] )|(?<=[(€$£x×])|(?<=[A-Z]{3} ))1[., ]?000\b(?![.,]\d)"
)
_OF_THINGS = re.compile(r" of (?!shares|units)")


@dataclass(frozen=True)
class UnitLabel:
    scales: tuple[float, ...] = ()
    """In the order that it names them, as in `in millions, with shares in thousands`."""
    currency: str = ""
    ratio: tuple[str, float] | None = None
    """Percent, points or times, with its scale."""
    measure: Measure = NO_MEASURE


@lru_cache(maxsize=8192)
def read_unit_label(text: str, notation: Notation | None = None) -> UnitLabel:
    """Of a `plain` text. A label that names several currencies, ratios or measures gives none of them."""
    found = _units(text, notation or notation_of(text))
    currencies = {each.unit for each in found if is_currency(each.unit)}
    ratios = {(each.unit, each.scale) for each in found if each.unit in RATIOS}
    measures = {each.measure for each in found if each.measure}
    return UnitLabel(
        tuple(dict.fromkeys(each.scale for each in found if each.scale != 1 and each.unit not in RATIOS)),
        currencies.pop() if len(currencies) == 1 else "",
        ratios.pop() if len(ratios) == 1 else None,
        measures.pop() if len(measures) == 1 else Measure(),
    )


@cache
def _first_words(language: str) -> set[str]:
    lexicons = (scale_words(language), currency_words(language), measure_words(language), ratio_words())
    return {word for lexicon in lexicons for word in lexicon.first_words}


def _units(text: str, notation: Notation) -> list[Suffix]:
    text = _THOUSANDS.sub(" thousand", re.sub(rf"(?<=\d)(?<!\b(?:19|20)\d\d){CLAUSE.pattern}", "", text))
    hidden = scan_periods(text)[1]
    for figure in (figure for figure in find_figures(text, notation) if figure.role != "name"):
        hidden = hidden[: figure.start] + "#" * len(figure.text) + hidden[figure.end :]
    found, end = [], 0
    for opening in _OPENING.finditer(hidden):
        start, word = opening.start(), opening[0]
        # Most words start no unit. A short one may have two parts, as `TEUR` has.
        if start < end or (
            (len(word) > 4 or word in STOPWORDS) and word.lower() not in _first_words(notation.language)
        ):
            continue
        unit, place = currency_words(notation.language).at(hidden, start) or ("", start)
        suffix = read_suffix(hidden, place, unit, notation)
        end, written, before = suffix.end, hidden[start : suffix.end], hidden[:start]
        # A lone letter, a word of time and "millions of people" are mostly prose.
        is_set_off = before.endswith(("(", ", ", "in ")) and not re.match(r" ?[\w=<>#$€£]", hidden[end:])
        is_prose = re.fullmatch("[A-Za-z]|times|points?|won", written) or suffix.measure.unit in TIME_UNITS
        is_of_things = _OF_THINGS.match(hidden, end) and not before.lower().endswith(("(", "(in "))
        if (is_set_off or not is_prose) and (suffix.unit or suffix.measure or not is_of_things):
            found.append(replace(suffix, unit=suffix.unit or unit))
    return found

"""Currencies, percent, points and multiples: how each is written, and which agree."""

from functools import cache

from fsr_core.text.languages import LANGUAGES, locale
from fsr_core.text.lexicon import VOCABULARY, Lexicon, spelled
from fsr_core.text.measures import unit_names

PERCENT, POINTS, TIMES = "%", "points", "times"
RATIOS = {PERCENT, POINTS, TIMES}
MONEY = "money"
"""Some currency: that of `cents`."""

_SHARED: dict[str, list[str]] = {sign: entry["of"].split() for sign, entry in VOCABULARY["shared"].items()}
_CODES = {*VOCABULARY["currencies"], *(code for codes in _SHARED.values() for code in codes if code.isupper())}
_CODES |= {"HUF", "RON", "ILS", "SAR", "AED", "EGP", "MYR", "KES", "BDT", "QAR"}
_SMALL = {
    "percent": (PERCENT, 0.01),
    "permille": (PERCENT, 0.001),
    "tenths": (PERCENT, 0.1),
    "points": (POINTS, 0.01),
    "plain_points": (POINTS, 0.01),
    "basis_points": (POINTS, 0.0001),
    "times": (TIMES, 1.0),
    "cents": (MONEY, 0.01),
    "euro_cents": ("EUR", 0.01),
    "us_cents": ("USD", 0.01),
    "ore": ("krone", 0.01),
    "pence": ("GBP", 0.01),
}


@cache
def currency_words(language: str) -> Lexicon[str]:
    """Each means an ISO code, or a sign that several currencies share."""
    names = {
        name: code
        for each in map(locale, ("zh", "ja", "ko", "en", language))
        for code in sorted(_CODES)
        for name in (each.currencies.get(code, code), *each._data["currency_names_plural"].get(code, {}).values())
        if name != code
    }
    names |= spelled(VOCABULARY["currencies"].items())
    names |= spelled((sign, entry["words"]) for sign, entry in VOCABULARY["shared"].items())
    signs = {sign: code for code in _CODES for sign in (code, locale("en").currency_symbols.get(code, code))}
    return Lexicon(names, {sign: code for sign, code in signs.items() if sign not in _SHARED})


@cache
def ratio_words() -> Lexicon[tuple[str, float]]:
    """Each means a unit and its scale: a basis point is 0.0001 of POINTS."""
    percent = {name: _SMALL["percent"] for each in LANGUAGES for name in unit_names(each, "concentr-percent")}
    return Lexicon(percent | spelled((_SMALL[name], words) for name, words in VOCABULARY["ratios"].items()))


def is_currency(unit: str) -> bool:
    return unit in _CODES or unit in _SHARED or unit == MONEY


def same_unit(one: str, other: str) -> bool:
    """An amount may leave its currency unsaid, or name it by a sign that others share."""
    if not (one and other):
        return (one or other) not in (PERCENT, POINTS)
    if MONEY in (one, other):
        return is_currency(one) and is_currency(other)
    return one == other or one in _SHARED.get(other, ()) or other in _SHARED.get(one, ())

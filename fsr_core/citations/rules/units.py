"""Currencies, percent, points and multiples: how each is written, and which agree."""

import re
from functools import lru_cache

PERCENT, POINTS, TIMES = "%", "points", "times"
RATIOS = {PERCENT, POINTS, TIMES}

_CURRENCIES = {
    "$": r"US\$|\$|USD|(?:US |U\.S\. )?dollars?|美元|美金",
    "€": "€|EUR|euros?|欧元",
    "£": "£|GBP|pounds? sterling|英镑",
    "yuan": "RMB|CNY|yuan|renminbi|元人民币|人民币|元",
    "yen": "JPY|yen|日元",
    "¥": "¥",
    "₹": r"₹|INR|Rs\.?|rupees?|卢比",
    "HK$": r"HK\$|HKD|港元|港币",
    "A$": r"AU?\$|AUD|澳元",
    "C$": r"CA?\$|CAD|加元",
    "CHF": "CHF|(?:Swiss )?francs?|瑞士法郎",
}
CURRENCY = "|".join(_CURRENCIES.values())
_UNITS = (
    (r"(?:percentage|percent|%)[ -]points?|points?|p\.?p\.?|ppts?|pts?|个?百分点", POINTS, 0.01),
    ("basis[ -]points?|bps?|个?基点", POINTS, 0.0001),
    ("(?:wt|vol)?%|per[ -]?cent|pct|百分之", PERCENT, 0.01),
    ("成(?![为本员功立果长熟不])", PERCENT, 0.1),
    ("times|x|×|-?fold|倍", TIMES, 1.0),
    ("cents?|美分", "$", 0.01),
    *((pattern, currency, 1.0) for currency, pattern in _CURRENCIES.items()),
)
UNIT = "|".join(pattern for pattern, _, _ in _UNITS)
# A bare sign may stand for any of several currencies.
_SAME_SIGN = ({"¥", "yuan"}, {"¥", "yen"}, {"$", "HK$"}, {"$", "A$"}, {"$", "C$"})


@lru_cache(maxsize=256)
def read_unit(written: str) -> tuple[str, float]:
    """The unit, and its scale: a basis point is 0.0001 of POINTS."""
    return next(((unit, scale) for pattern, unit, scale in _UNITS if re.fullmatch(pattern, written, re.I)), ("", 1.0))


def is_currency(unit: str) -> bool:
    return unit in _CURRENCIES


@lru_cache(maxsize=4096)
def only_currency(text: str) -> str:
    """The currency that a text names, unless it names several."""
    written = re.findall(rf"(?<![A-Za-z])(?:{CURRENCY})(?![A-Za-z])(?<![单多]元)", text)
    found = {read_unit(each)[0] for each in written}
    return found.pop() if len(found) == 1 else ""


def same_unit(one: str, other: str) -> bool:
    """An amount may leave its currency unsaid."""
    if one and other:
        return one == other or {one, other} in _SAME_SIGN
    return (one or other) not in (PERCENT, POINTS)

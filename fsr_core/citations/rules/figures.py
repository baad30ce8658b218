"""The numbers in a text, each with its scale, unit, sign and bound."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from fsr_core.citations.rules.numerals import CHINESE, DIGITS, ENGLISH, SCALES, read_number
from fsr_core.citations.rules.periods import scan_periods
from fsr_core.citations.rules.words import FUNCTION_WORDS

Bound = Literal["", "over", "under", "about"]
PERCENT, POINTS, TIMES = "%", "points", "times"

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
_CURRENCY = "|".join(_CURRENCIES.values())
_UNITS = (
    (r"(?:percentage|percent|%)[ -]points?|points?|p\.?p\.?|ppts?|pts?|个?百分点", POINTS, 0.01),
    ("basis[ -]points?|bps?|个?基点", POINTS, 0.0001),
    ("(?:wt|vol)?%|per[ -]?cent|pct|百分之", PERCENT, 0.01),
    ("成(?![为本员功立果长熟不])", PERCENT, 0.1),
    ("times|x|×|-?fold|倍", TIMES, 1.0),
    ("cents?|美分", "$", 0.01),
    *((pattern, currency, 1.0) for currency, pattern in _CURRENCIES.items()),
)
_FIGURE = re.compile(
    # Looking at the first character spares most positions the rest.
    r"(?=[-+\d.$€£¥₹百一二两三四五六七八九十]|(?<![a-z])[acefhijnorstuz])"
    r"(?:(?<![a-z\d%)#])(?<![\d%] )(?P<sign>[-+]))?"
    rf"(?:(?P<prefix>{_CURRENCY}|百分之) ?(?P<inner>[-(])?)?"
    rf"(?P<number>(?<!\d)(?:(?<![\w.)%])|(?!\.))(?:{DIGITS})|(?<![a-z]){ENGLISH}|{CHINESE})"
    r"(?P<close>\)(?= ?%)|(?(inner)\)|(?!)))?(?P<more>[多余+])?"
    r"(?:[ -]?(?P<scale>(?:thousand|[mb]illion|trillion|lakh|crore|[mbt]n|[mb]ln|trn)(?![a-z])"
    r"|[十百千万]?亿|[十百千]?万|千(?![克米瓦卡]))|(?P<letter>(?(prefix) ?(?:mm|[kmbt])|[kmb]))(?![a-z\d]))?[多余]?"
    rf"(?:[ -]?(?P<unit>{'|'.join(unit[0] for unit in _UNITS)})"
    # A unit ends a word, and a currency sign before the next number is that number's.
    r"(?!(?<=[a-z])[a-z\d]|(?<=[$€£¥₹]) ?\(?\d))?",
    re.IGNORECASE,
)
_FRACTION = re.compile(
    r"\b(?:(?P<top>a|one|two|three|four)[ -](?P<bottom>third|quarter|fifth|tenth)s?(?= of (?!fiscal|FY|\d))"
    r"|(?<!first )(?<!second )(?P<half>half)(?= of)"
    r"|(?P<few>one|two|three|four|six|seven|eight|nine|[1-9]) (?:in|out of) (?:every )?"
    r"(?P<many>three|four|five|ten|10)\b"
    r"|(?P<multiple>doubled|twice|tripled|quadrupled|halved)\b)"
    r"|(?P<many_2>[三四五十])分之(?P<few_2>[一二三四])|(?P<half_2>一半|半数)|(?P<multiple_2>翻倍|翻了?一番)",
    re.IGNORECASE,
)
_BOUNDS: dict[Bound, str] = {
    "over": r"(?:no|not) (?:less|fewer) than|(?:more|greater|higher) than|over|above|at least|exceed(?:s|ed|ing)?"
    r"|excess of|upwards of|(?:sur)?passed|topp(?:ed|ing)|minimum of|[>≥]"
    r"|不[低少]于|超过?了?|逾|至少|高于|多于|大于|突破了?",
    "under": r"(?:no|not) more than|(?:less|fewer|lower) than|under|below|at most|up to|nearly|almost|short of"
    r"|maximum of|(?:not|n't) exceed|[<≤]|不[足到]|[不未]超过|低于|少于|小于|至多|最多|近",
    "about": r"about|around|roughly|approximately|approx\.|some|circa|close to|near|estimated|[~≈]|约为?|大概",
}
_BOUND = re.compile(rf"(?<![a-z])(?:{'|'.join(f'(?P<{k}>{v})' for k, v in _BOUNDS.items())}) ?$", re.IGNORECASE)
_BOUND_AFTER = re.compile(
    r"(?P<over> or (?:more|higher)|以上)|(?P<under> or (?:less|fewer|lower)|以[下内])|(?P<about>左右| or so)"
)
_REFERENCE = re.compile(
    r"(?:\b(?:table|figure|fig\.|section|chapter|page|p\.|note|item|part|step|phase|exhibit|appendix|article|version"
    r"|no\.|level|tier|type|stage|grade|round|scope|top)s? |(?<![代发报仪地意企试])[表图]|[第§#])\s?$",
    re.IGNORECASE,
)
_RANGE = re.compile(r" ?(?:[-~至到]|to|and|or) ?")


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
    role: Literal["quantity", "fraction", "count", "name"] = "quantity"
    """Only a quantity needs a citation: not `a third of`, `three things` or `iPhone 14`."""


def is_currency(unit: str) -> bool:
    return unit in _CURRENCIES


def currencies(text: str) -> set[str]:
    written = re.findall(rf"(?<![A-Za-z])(?:{_CURRENCY})(?![A-Za-z])(?<![单多]元)", text)
    return {_unit(each)[0] for each in written}


@lru_cache(maxsize=16384)
def find_figures(text: str) -> tuple[Figure, ...]:
    """The figures of a `plain` text, in order. Dates and years are left out."""
    fractions = [figure for found in _FRACTION.finditer(text) if (figure := _fraction(found, text))]
    hidden = scan_periods(text)[1]
    for figure in fractions:
        hidden = hidden[: figure.start] + "#" * len(figure.text) + hidden[figure.end :]
    figures: list[Figure] = []
    for found in _FIGURE.finditer(hidden):
        figure = _figure(found, text)
        if figures and (last := figures[-1]).end == figure.start and last.scale > figure.scale * figure.number >= 1:
            # 1亿2000万 is one number.
            number = last.number * last.scale / figure.scale + figure.number
            figures[-1] = replace(
                figure, text=last.text + figure.text, start=last.start, number=number, bound=last.bound
            )
            continue
        if figures and _RANGE.fullmatch(text, figures[-1].end, figure.start):
            figures[-1], figure = _share_units(figures[-1], figure)
        figures.append(figure)
    return tuple(sorted(figures + fractions, key=lambda figure: figure.start))


@lru_cache(maxsize=256)
def _unit(written: str) -> tuple[str, float]:
    return next(((unit, scale) for pattern, unit, scale in _UNITS if re.fullmatch(pattern, written, re.I)), ("", 1.0))


def _bound(text: str, start: int, end: int) -> Bound:
    found = _BOUND.search(text, max(start - 18, 0), start) or _BOUND_AFTER.match(text, end)
    return next(bound for bound in _BOUNDS if found[bound]) if found else ""


def _figure(found: re.Match[str], text: str) -> Figure:
    start, end = found.span()
    number, decimals = read_number(found["number"])
    unit, scale = _unit(found["prefix"] or found["unit"] or "")
    scale *= SCALES.get((found["scale"] or found["letter"] or "").strip().lower(), 1)
    sign = found["sign"]
    negative = sign == "-" or found["inner"] == "-" or (found["close"] and "(" in text[max(start - 1, 0) : end])
    bound = "over" if found["more"] else _bound(text, start, end)
    figure = Figure(text[start:end], start, end, number, decimals, scale, unit, -1 if negative else sign == "+", bound)
    before, after = text[max(start - 24, 0) : start], text[end : end + 12]
    if not found["number"][-1].isdecimal():
        idiom = len(found["number"]) == 1 and found["unit"] == "元"
        small = (not unit or unit == TIMES or idiom) and scale == 1 and (number <= 20 or after.startswith("-"))
        return replace(figure, role="count") if small else figure
    if re.search(r"[A-Za-z]-?$", before) and not found["prefix"] and unit != PERCENT and not found["scale"]:
        return replace(figure, role="name")
    if (
        unit
        or found["scale"]
        or (found["letter"] and not re.fullmatch(r"3M|\dK|10K", figure.text))
        or "," in figure.text
    ):
        return figure
    if found["letter"] or (_is_name(before, after) and not bound):
        return replace(figure, role="name")
    # "a 14-week quarter", the "(2)" of a list, and "3个方面".
    is_count = re.match(r"-(?:year|month|week|day|hour|minute)", after) or (
        number <= 10 and not decimals and re.match(r"\)|、| ?[个种点大项方]", after)
    )
    return replace(figure, role="count") if is_count else figure


def _is_name(before: str, after: str) -> bool:
    """`10-Q`, `5G`, `21st`, `Table 3`, `iPhone 14`, `3.11.7`."""
    if re.match(r"-?[A-Z](?![A-Za-z])|(?![KMGT][WB])[A-Z]{2}|(?:st|nd|rd|th|s|/7)\b|\.\d|\]", after):
        return True
    if _REFERENCE.search(before) or before.endswith(("24/", "^")):
        return True
    word = re.search(r"([A-Za-z&]+) $", before)
    return bool(
        word and not word[1].islower() and word[1].lower() not in FUNCTION_WORDS and word[1][-2:] not in ("ed", "ly")
    )


def _share_units(low: Figure, high: Figure) -> tuple[Figure, Figure]:
    """In `15-20%` and `$5 to 7 billion`, what is written once holds for both ends."""
    if low.role == "name":
        return low, high if high.unit or high.scale != 1 or high.number > 10 * low.number else replace(
            high, role="name"
        )
    alike = high.number / 50 <= low.number <= high.number * 10 or high.unit in (PERCENT, POINTS)
    if low.scale == 1 and alike and low.unit in ("", high.unit or low.unit) and high.role == "quantity":
        low = replace(low, scale=high.scale, unit=low.unit or high.unit, role="quantity")
    return low, replace(high, unit=low.unit) if is_currency(low.unit) and not high.unit else high


def _fraction(found: re.Match[str], text: str) -> Figure | None:
    unit, multiple = PERCENT, (found["multiple"] or found["multiple_2"] or "").lower()
    if multiple:
        unit, number = TIMES, {"tripled": 3, "quadrupled": 4, "halved": 0.5}.get(multiple, 2)
    elif found["top"]:
        number = read_number(found["top"])[0] / {"th": 3, "qu": 4, "fi": 5, "te": 10}[found["bottom"][:2].lower()]
    elif few := found["few"] or found["few_2"]:
        number = read_number(few)[0] / read_number(found["many"] or found["many_2"])[0]
    else:
        number = 0.5
    if text.endswith("first ", 0, found.start()):
        return None
    return Figure(found[0], *found.span(), number, unit=unit, bound=_bound(text, *found.span()), role="fraction")

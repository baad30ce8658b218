"""The numbers in a text, each with its scale, unit, sign and bound."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from fsr_core.citations.rules.numerals import CHINESE, DIGITS, ENGLISH, SCALES, read_number
from fsr_core.citations.rules.units import CURRENCY, PERCENT, POINTS, TIMES, UNIT, is_currency, read_unit
from fsr_core.text.periods import scan_periods
from fsr_core.text.words import FUNCTION_WORDS

Bound = Literal["", "over", "under", "about"]
Role = Literal["quantity", "fraction", "count", "name"]

_FIGURE = re.compile(
    # Looking at the first character spares most positions the rest.
    r"(?=[-+\d.$€£¥₹人百一二两三四五六七八九十]|(?<![a-z])[acefhijnorstuz])"
    r"(?:(?<![a-z\d%)#])(?<![\d%] )(?P<sign>[-+]))?"
    rf"(?:(?P<prefix>{CURRENCY}|百分之) ?(?P<inner>[-(])?)?"
    rf"(?P<number>(?<!\d)(?:(?<![\w.)%])|(?!\.))(?:{DIGITS})|(?<![a-z]){ENGLISH}|{CHINESE})"
    r"(?P<close>\)(?= ?%)|(?(inner)\)|(?!)))?(?P<more>[多余+])?"
    r"(?:[ -]?(?P<scale>(?:thousand|[mb]illion|trillion|lakh|crore|[mbt]n|[mb]ln|trn)(?![a-z])"
    r"|[十百千万]?亿|[十百千]?万|千(?![克米瓦卡]))|(?P<letter>(?(prefix) ?(?:mm|[kmbt])|[kmb]))(?![a-z\d]))?[多余]?"
    rf"(?:[ -]?(?P<unit>{UNIT})"
    # A unit ends a word, and a currency sign before the next number is that number's.
    r"(?!(?<=[a-z])[a-z\d]|(?<=[$€£¥₹]) ?\(?\d))?",
    re.IGNORECASE,
)
_FRACTION = re.compile(
    r"\b(?<!first )(?:(?P<by>(?<=by ))?(?P<top>a|one|two|three|four)(?: |(?P<hyphen>-))"
    r"(?P<bottom>third|quarter|fifth|tenth)s?\b(?(by)|(?(hyphen)|(?= of (?!fiscal|FY|\d))))"
    r"|(?<!second )half(?= of)|(?<=by )half\b"
    r"|(?P<few>one|two|three|four|six|seven|eight|nine|[1-9]) (?:in|out of) (?:every )?"
    r"(?P<many>three|four|five|ten|10)\b"
    r"|(?P<multiple>doubled|twice|tripled|quadrupled|halved)\b)"
    r"|(?P<many_2>[三四五十])分之(?P<few_2>[一二三四])|一半|半数|(?P<multiple_2>翻倍|翻了?一番)",
    re.IGNORECASE,
)
_BOUNDS: dict[Bound, str] = {
    "over": r"(?:no|not) (?:less|fewer) than|(?:more|greater|higher|larger|longer|older) than|over|above(?: the)?|"
    r"at least|exceed(?:s|ed|ing)?"
    r"|excess of|upwards of|(?:sur)?passed|topp(?:ed|ing)|minimum of|[>≥]"
    r"|不[低少]于|超过?了?|逾|至少|高于|多于|大于|突破了?",
    "under": r"(?:no|not) more than|(?:less|fewer|lower|smaller|shorter|younger) than|under|below(?: the)?|"
    r"at most|up to|nearly|almost|short of"
    r"|maximum of|(?:not|n't) exceed|[<≤]|不[足到]|[不未]超过|低于|少于|小于|至多|最多|近",
    "about": r"about|around|roughly|approximately|approx\.|some|circa|close to|near|estimated|[~≈]|约为?|大概",
}
_OPPOSITE: dict[Bound, Bound] = {"over": "under", "under": "over"}
_BOUND = re.compile(rf"(?<![a-z])(?:{'|'.join(f'(?P<{k}>{v})' for k, v in _BOUNDS.items())}) ?$", re.IGNORECASE)
_BOUND_AFTER = re.compile(
    r"(?: [a-z]+|\w)?(?:(?P<over> or (?:more|higher|older|above)|以上)|(?P<under> or (?:less|fewer|lower|younger|below)"
    r"|以[下内])|(?P<about>左右| or so))"
)
_REFERENCE = re.compile(
    r"(?:\b(?:table|figure|fig\.|section|chapter|page|passage|p\.|note|item|part|step|phase|exhibit|appendix|article|version"
    r"|no\.|level|tier|type|stage|grade|round|scope|top)s? |(?<![代发报仪地意企试])[表图]|[第§#^]|24/)\s?$",
    re.IGNORECASE,
)
_NAME_AFTER = re.compile(
    r"(?:-?[A-Z]s?|st|nd|rd|th|'?s|/7| ?[AP]M| ?[ap]m)(?![A-Za-z])|(?![KMGT][WB])[A-Z]{2}|\([a-z]\)|\.\d|\]"
    r"|世纪|年代|[后日号级]"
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
    role: Role = "quantity"
    """Only a quantity needs a citation: not `a third of`, `three things` or `iPhone 14`."""


@lru_cache(maxsize=16384)
def find_figures(text: str) -> tuple[Figure, ...]:
    """The figures of a `plain` text, in order. Dates and years are left out."""
    fractions = [_fraction(found, text) for found in _FRACTION.finditer(text)]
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


def _bound(text: str, start: int, end: int) -> Bound:
    found = _BOUND.search(text, max(start - 18, 0), start) or _BOUND_AFTER.match(text, end)
    return next(bound for bound in _BOUNDS if found[bound]) if found else ""


def _figure(found: re.Match[str], text: str) -> Figure:
    start, end = found.span()
    number, decimals = read_number(found["number"])
    unit, scale = read_unit(found["prefix"] or found["unit"] or "")
    scale *= SCALES.get((found["scale"] or found["letter"] or "").strip().lower(), 1)
    sign = found["sign"]
    negative = sign == "-" or found["inner"] == "-" or (found["close"] and "(" in text[max(start - 1, 0) : end])
    bound = "over" if found["more"] else _bound(text, start, end)
    role = _role(found, number, bool(bound), text[max(start - 24, 0) : start], text[end : end + 12])
    return Figure(
        text[start:end], start, end, number, decimals, scale, unit, -1 if negative else sign == "+", bound, role
    )


def _role(found: re.Match[str], number: float, bounded: bool, before: str, after: str) -> Role:
    unit = found["prefix"] or found["unit"] or ""
    if found["scale"] or found["prefix"] or read_unit(unit)[0] == PERCENT:
        return "quantity"
    if not found["number"][-1].isdecimal():
        # "Three points stand out", and the 三元 of a battery, measure nothing.
        unitless = re.fullmatch("|points?|times|-?fold|倍", unit) or (unit == "元" and number < 10)
        return "count" if unitless and (number <= 20 or after.startswith("-")) else "quantity"
    if re.search(r"[A-Za-z]-?$", before) or re.fullmatch(r"3M|\dK|10K", found[0]):
        return "name"
    if unit or found["letter"] or "," in found[0]:
        return "quantity"
    is_model = _ends_in_name(before) and number < (30 if "." in found[0] else 10_000)
    if not bounded and (is_model or _NAME_AFTER.match(after) or _REFERENCE.search(before)):
        return "name"
    # "a 14-week quarter", the "(2)" of a list, and "3个方面".
    is_small = number <= 10 and "." not in found[0] and re.match(r"\)|、| ?[个种点大项方]", after)
    return "count" if is_small or re.match("-(?:year|month|week|day|hour|minute)", after) else "quantity"


def _ends_in_name(text: str) -> bool:
    """`iPhone` or `S&P`, but not a word that has its capital for opening a sentence."""
    word = re.search(r"([a-z&]*[A-Z][A-Za-z&]*) $", text)
    return bool(word and word[1].lower() not in FUNCTION_WORDS and not word[1].endswith(("ed", "ly")))


def _share_units(low: Figure, high: Figure) -> tuple[Figure, Figure]:
    """In `15-20%` and `$5 to 7 billion`, what is written once holds for both ends."""
    if low.role == "name":
        # "Tables 2 and 3"
        is_name = not high.unit and high.scale == 1 and high.number <= 10 * low.number
        return low, replace(high, role="name") if is_name else high
    alike = high.number / 50 <= low.number <= high.number * 10 or high.unit in (PERCENT, POINTS)
    if low.scale == 1 and alike and low.unit in ("", high.unit or low.unit) and high.role == "quantity":
        low = replace(low, scale=high.scale, unit=low.unit or high.unit, role="quantity")
    return low, replace(high, unit=low.unit) if is_currency(low.unit) and not high.unit else high


def _fraction(found: re.Match[str], text: str) -> Figure:
    unit, multiple = PERCENT, (found["multiple"] or found["multiple_2"] or "").lower()
    if multiple:
        unit, number = TIMES, {"tripled": 3, "quadrupled": 4, "halved": 0.5}.get(multiple, 2)
    elif found["top"]:
        number = read_number(found["top"])[0] / {"th": 3, "qu": 4, "fi": 5, "te": 10}[found["bottom"][:2].lower()]
    elif few := found["few"] or found["few_2"]:
        number = read_number(few)[0] / read_number(found["many"] or found["many_2"])[0]
    else:
        number = 0.5
    bound = _bound(text, *found.span())
    if multiple == "halved":
        bound = _OPPOSITE.get(bound, bound)
    return Figure(found[0], *found.span(), number, unit=unit, bound=bound, role="fraction")

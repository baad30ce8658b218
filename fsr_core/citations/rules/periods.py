"""Dates, years, quarters and spans: never figures, but what a figure is about."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

Facet = Literal["year", "month", "quarter", "span"]

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?"
    r"|Nov(?:ember)?|Dec(?:ember)?)(?![a-z])\.?"
)
_NOT_A_QUANTITY = (
    r"(?![.,]?\d|\s?(?:%|(?:[mb]illion|trillion|per\s?cent|dollars|euros|yuan|people|employees|tonnes|units)\b"
    r"|[多余]?[万亿元人家个名吨台辆]|[美欧日港]元))"
)
_YEAR = rf"(?:1[5-9]|20)\d\d{_NOT_A_QUANTITY}"
_DAY = rf"[0-3]?\d(?:st|nd|rd|th)?{_NOT_A_QUANTITY}"
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "一": 1, "二": 2, "三": 3, "四": 4}
_SPANS = {"three": 3, "six": 6, "nine": 9, "twelve": 12, "三": 3, "六": 6, "九": 9, "十二": 12}
_PERIOD = re.compile(
    rf"""(?<![A-Za-z\d$€£¥])(?<!\d[.,])(?<![$€£¥]\ )
    (?=[\dA-Zfhnqsty一二三四六九十第前上季全])(?:
      (?P<year>{_YEAR})[-/.](?P<month>[01]?\d)[-/.][0-3]?\d(?!\d)
    | [0-3]?\d[/.][0-3]?\d[/.](?P<year_2>{_YEAR}) | [0-3]?\d/[0-3]?\d/\d\d(?!\d) | \d\d?:\d\d(?::\d\d)?(?!\d)
    | (?:{_DAY}(?:-{_DAY})?[ -](?:of\ )?)?(?P<month_2>{_MONTH})(?:\ {_DAY}(?:-{_DAY})?)?
    | (?P<month_3>[01]?\d)\ ?月(?:\ ?[0-3]?\d\ ?[日号])?
    | (?:FY|CY|[Ff]iscal(?:\ [Yy]ears?)?)\ ?'?(?P<fiscal>(?:19|20)?\d\d)(?:[-/]\d\d)?(?!\d)
    | (?P<fiscal_2>\d{{4}})\ ?财年
    | Q(?P<quarter>[1-4])(?:\ ?'\d\d)?(?!\d) | (?P<quarter_2>[1-4])Q(?:\d\d(?!\d))?
    | (?i:(?P<span>(?:first\ )?three\ quarters|前三个?季度|first[ -]half|half[ -]year
        |(?:H1|1H)(?:\d\d)?(?!\w)|上半年|full[ -]year|全年)
      | (?P<quarter_3>first|second|third|fourth)(?:[ -]fiscal)?[ -]quarter
      | 第?(?P<quarter_4>[一二三四1-4])(?:季度|财季)
      | (?P<span_2>three|six|nine|twelve|[369]|12|[三六九]|十二)(?:[ -]months?|个月)
      | (?P<span_3>quarter(?:ly)?(?![a-z]|\ of\ (?!fiscal|\d))|季度))
    | (?:H2|2H)(?:\d\d)?(?!\w) | \d{{1,5}}\ ?(?:BCE?|AD|CE)\b
    | (?P<year_3>{_YEAR})(?:[-/]\d\d(?![\d%])|'?s\b)?
    )|(?<=[\u4e00-\u9fff])(?P<year_4>[一二][〇零一二三四五六七八九]{{3}})(?=年)""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Period:
    start: int
    end: int
    facet: Facet
    value: int
    """A year, a month, a quarter, or a span's number of months."""
    fiscal: bool = False


@lru_cache(maxsize=8192)
def scan_periods(text: str) -> tuple[tuple[Period, ...], str]:
    """The periods that a text names, and the text with `#` in their place."""
    periods: list[Period] = []

    def hide(found: re.Match[str]) -> str:
        periods.extend(_read(found))
        return "#" * len(found[0])

    hidden = _PERIOD.sub(hide, text)
    return tuple(periods), hidden


def named(text: str, facet: Facet) -> set[int]:
    return {period.value for period in scan_periods(text)[0] if period.facet == facet}


def _read(found: re.Match[str]) -> Iterator[Period]:
    for group, written in found.groupdict().items():
        if not written:
            continue
        word, span = written.lower(), found.span()
        match group.partition("_")[0]:
            case "year":
                digits = word.replace("零", "〇").translate(str.maketrans("〇一二三四五六七八九", "0123456789"))
                yield Period(*span, "year", int(digits))
            case "fiscal":
                yield Period(*span, "year", int(word) + 2000 * (len(word) == 2), fiscal=True)
            case "month":
                yield Period(*span, "month", int(word) if word.isdecimal() else _MONTHS.index(word[:3]) + 1)
            case "quarter":
                yield Period(*span, "quarter", _ORDINALS.get(word) or int(word))
                yield Period(*span, "span", 3)
            case _ if group == "span":
                months = 9 if re.search("three|三", word) else 12 if re.search("full|全", word) else 6
                yield Period(*span, "span", months)
            case _:
                yield Period(*span, "span", 3 if group == "span_3" else _SPANS.get(word) or int(word))

"""Dates, years, quarters and spans: never figures, but what a figure is about."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from fsr_core.text.measures import TIME_UNITS, measure_words
from fsr_core.text.months import MONTH, month_number
from fsr_core.text.numerals import read_number
from fsr_core.text.words import CJK, any_of

Facet = Literal["year", "month", "day", "quarter", "span"]
WEEKS_OF_QUARTERS = frozenset(13 * quarters + extra for quarters in (1, 2, 3, 4) for extra in (0, 1))
"""A calendar of whole weeks adds one to a quarter every few years."""

_NOT_A_QUANTITY = (
    r"(?![.,·]?\d|\s?(?:%|(?:[mb]illion\w*|[mb]illiard\w*|millones|Mio|crores?|lakhs?|trillion|per\s?cent"
    r"|dollars|euros|yuan|people|patients|participants|employees|units)\b"
    r"|[多余]?[万亿億元円人家个名吨台辆명원만억]|[美欧日港]元))"
)
_YEAR = rf"(?:1[5-9]|20)\d\d{_NOT_A_QUANTITY}"
_DAY = rf"[0-3]?\d(?:st|nd|rd|th|er)?{_NOT_A_QUANTITY}"
_ORDINALS = {
    word: n
    for n, words in enumerate(
        (
            "first 1st erste premier 1er primer primeiro primo eerste första i 一",
            "second 2nd zweite deuxième segundo secondo tweede andra ii 二",
            "third 3rd dritte troisième tercer terceiro terzo derde tredje iii 三",
            "fourth 4th vierte quatrième cuarto quarto vierde fjärde iv 四",
        ),
        1,
    )
    for word in words.split()
}
_SPANS = {
    word: n
    for n, words in {
        3: "three drei trois tres três tre drie 三",
        6: "six sechs seis sei zes sex 六",
        9: "nine neun neuf nueve nove negen nio 九",
        12: "twelve zwölf douze doce doze dodici twaalf tolv 十二",
    }.items()
    for word in words.split()
}
_QUARTER = r"(?:quarter|quartals?|trimestre|kwartaal|kvartal(?:et)?|kwarta[lł]\w*|квартал\w*)"
_MONTHS = "(?:months?|monate?n?|mois|meses|mesi|maanden)"
_AMOUNT_FOLLOWS = re.compile(r"(?:= ?|Rs\.? ?|[₹₩] ?)$")
_PERIOD = re.compile(
    rf"""(?:(?<![A-Za-zÀ-ÿ\d$€£¥])|(?<=\d)(?=Q[1-4]|FY\d)|(?<=[1-4]Q)(?=FY\d))(?<!\d[.,·])(?<![$€£¥]\ )(?=\w)(?:
      (?P<year>{_YEAR}|\d{{4}}(?=\.\d\d?\.))[-/.](?P<month>[01]?\d)[-/.](?P<day>[0-3]?\d)(?!\d)
    | (?P<day_2>[0-3]?\d)\.(?P<month_4>[01]?\d)\.(?P<year_5>{_YEAR})
    | (?P<month_5>0?[1-9]|1[0-2])/(?P<day_6>1[3-9]|2\d|3[01])/(?P<year_10>{_YEAR})
    | (?P<day_7>1[3-9]|2\d|3[01])/(?P<month_6>0?[1-9]|1[0-2])/(?P<year_11>{_YEAR})
    | [0-3]?\d[/.][0-3]?\d[/.](?P<year_2>{_YEAR}) | [0-3]?\d/[0-3]?\d/\d\d(?!\d) | \d\d?:\d\d(?::\d\d)?(?!\d)
    | (?:(?P<day_3>{_DAY})(?:-{_DAY})?\.?[ -](?:of\ |de\ )?)?(?P<month_2>{MONTH})
      (?(day_3)|(?:\ (?P<day_4>{_DAY})(?:-{_DAY})?)?)
    | (?P<month_3>[01]?\d)\ ?[月월](?:\ ?(?P<day_5>[0-3]?\d)\ ?[日号일])?
    | (?:FY|CY|[Ff]iscal(?:\ [Yy]ears?)?|Geschäftsjahr|[Ee]xercice)\ ?'?(?!\d\d[ -](?:weeks?|months?)\b)
      (?P<fiscal>(?:19|20)?\d\d)
      (?:[-/]\d\d)?(?!\d|st|nd|rd|th)
    | (?P<fiscal_2>\d{{4}})\ ?财年
    | Q(?P<quarter>[1-4])(?:\ ?'(?P<year_6>\d\d)|(?P<year_7>20\d\d))?(?!\d)
    | (?P<quarter_2>[1-4])(?:Q|T(?=\d\d))(?:'?(?P<year_8>(?:20)?\d\d)(?!\d))?
    | T(?P<quarter_5>[1-4])(?=\ {_YEAR})
    | (?i:(?P<nine>(?:first\ )?three\ quarters|前三个?季度|9M(?=\ ?(?:FY)?\d\d)(?:\d\d(?!\d))?)
      | (?P<six>first[ -]half|half[ -]year|(?:H1|1H)(?:'?(?P<year_9>\d\d))?(?!\w)|上半[年期]|상반기
        |(?:1\.\ )?halbjahr|semestre)
      | (?P<twelve>full[ -]year|years?(?=\ end(?:ed|ing))|全年|通期|gesamtjahr)
      | (?P<quarter_3>{any_of(_ORDINALS)}|[1-4])(?:[nrs.ºe]|\.º)?(?:[ -]fiscal)?[ -]{_QUARTER}(?!s)
      | 第?(?P<quarter_4>[一二三四1-4])(?:季度|财季|四半期|분기)
      | (?P<span>{any_of(_SPANS)}|[369]|12)
        (?:[ -](?:prim\w+\ |premiers\ )?{_MONTHS}|[个ヶか]月|개월)
      | (?P<weeks>[1-5]\d|(?:twen|thir|for|fif)ty(?:-[a-z]+)?|twelve|[a-z]+teen)[ -]weeks?(?=(?:\ periods?)?\ end)
      | (?P<three>{_QUARTER}(?:ly|s(?=\ end))?(?![a-z]|\ of\ (?!fiscal|\d))|季度|四半期))
    | (?:H2|2H)(?:\d\d)?(?!\w) | \d{{1,5}}\ ?(?:BCE?|AD|CE)\b
    | (?P<year_3>{_YEAR})(?:[-/]\d\d(?![\d%])|'?s\b)?
    )|(?<=[{CJK}])(?P<year_4>[一二][〇零一二三四五六七八九]{{3}})(?=年)""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Period:
    start: int
    end: int
    facet: Facet
    value: int
    """A year, a month, a day, a quarter, or a span's number of months."""
    fiscal: bool = False


@lru_cache(maxsize=8192)
def scan_periods(text: str) -> tuple[tuple[Period, ...], str]:
    """The periods that a text names, and the text with `#` in their place."""
    periods: list[Period] = []

    def hide(found: re.Match[str]) -> str:
        # "2000 IU", "n = 1998" and "Rs 1850" name no year.
        unit = measure_words("en").at(text, found.end()) if found["year_3"] else None
        is_measured = unit and unit[0].unit not in ("", *TIME_UNITS) and unit[1] > found.end() + 1 + text.isascii()
        if is_measured or (found["year_3"] and _AMOUNT_FOLLOWS.search(text, max(found.start() - 5, 0), found.start())):
            return found[0]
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
                yield Period(*span, "year", int(digits) + 2000 * (len(digits) == 2))
            case "fiscal":
                yield Period(*span, "year", int(word) + 2000 * (len(word) == 2), fiscal=True)
            case "month":
                yield Period(*span, "month", int(word) if word.isdecimal() else month_number(word))
            case "day":
                yield Period(*span, "day", int(word.rstrip("stndrhe")))
            case "weeks":
                yield Period(*span, "span", 3 * max(round(read_number(word)[0] / 13), 1))
            case "quarter":
                yield Period(*span, "quarter", _ORDINALS.get(word) or int(word))
                yield Period(*span, "span", 3)
            case months:
                yield Period(*span, "span", _SPANS.get(months) or _SPANS.get(word) or int(word))

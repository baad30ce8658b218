"""What a number does in its sentence: it measures, counts a few things, gives a fraction in words, or names."""

import re
from collections.abc import Iterator
from typing import Literal

from fsr_core.text.measures import TIME_UNITS, Measure
from fsr_core.text.numerals import read_number
from fsr_core.text.units import PERCENT, TIMES, is_currency
from fsr_core.text.words import CJK, FUNCTION_WORDS

Role = Literal["quantity", "fraction", "count", "name", "name or count"]

_FRACTION = re.compile(
    r"\b(?<!first )(?:(?P<by>(?<=by ))?(?P<top>a|one|two|three|four)(?: |(?P<hyphen>-))"
    r"(?P<bottom>third|quarter|fifth|tenth)s?\b(?(by)|(?(hyphen)|(?= of (?!fiscal|FY|\d))))"
    r"|(?<!second )half(?= of)|(?<=by )half\b"
    r"|(?P<few>one|two|three|four|six|seven|eight|nine|[1-9]) (?:in|out of) (?:every )?"
    r"(?P<many>three|four|five|six|seven|eight|ten|twenty|10)\b(?![.,]\d| 000)"
    r"|(?P<multiple>doubled|twice(?! (?:a |per |daily|weekly))|tripled|quadrupled|halved)\b)"
    r"|(?P<many_2>[三四五十])分之(?P<few_2>[一二三四])|一半|半数|(?P<multiple_2>翻倍|翻了?一番)",
    re.IGNORECASE,
)
_REFERENCE = re.compile(
    r"(?:\b(?:tab(?:le|elle|leau|la)|figure|fig\.|section|chapter|page|passage|p\.|note|item|part|step|phase|exhibit"
    r"|appendix|article|version|no\.|level|tier|type|stage|grade|round|scope|top)s? "
    r"|(?<![代发报仪地意企试])[表图図]|[第§#^]|24/)\s?$",
    re.IGNORECASE,
)
CLAUSE = re.compile(r"\([a-z]\)")
"""Right after a number, as in `401(k)`, it names a clause of a law and is no unit."""
_NAME_AFTER = re.compile(
    r"(?:-?[A-Z]s?|st|nd|rd|th|'?s|/7| ?[AP]M| ?[ap]m)(?![A-Za-z])|[A-Z]{2}|\([A-Za-z]{1,3}\)|,\d+\(|\.\d|-[a-z]+oxy"
    r"|世纪|年代|[后日号级]"
)


def role_of(
    text: str,
    span: tuple[int, int],
    number: float,
    unit: str,
    scale: float,
    measure: Measure,
    marked: bool,
    language: str,
) -> Role:
    """Of the number that is written at `span`. `marked` says that it has a sign or a bound."""
    written, before, after = text[slice(*span)], text[max(span[0] - 24, 0) : span[0]], text[span[1] : span[1] + 12]
    if not written[-1].isdecimal():
        # "Three points stand out", and the 三元 of a battery, measure nothing.
        measures = unit == PERCENT or scale > 1 or (is_currency(unit) and (number >= 10 or after[:1] != "元"))
        return "quantity" if measures or (number > 20 and not after.startswith("-")) else "count"
    if is_currency(unit) or unit == PERCENT:
        return "quantity"
    if re.search(r"[A-Za-z]-?$", before) or CLAUSE.match(after) or re.match(r"(?:3M|\dK|10K)\b", written + after):
        return "name"
    # "a 14-week quarter", and the "6 months" that may be a period.
    if measure.unit in TIME_UNITS and (after.startswith("-") or re.match(r"(?:[369]|12) months", written + after)):
        return "count"
    if unit or scale != 1 or measure.unit or marked or not re.fullmatch(r"[\d.]+", written):
        return "name" if re.match(r"\(OH\)|-[A-Z]\b", after) else "quantity"
    if _NAME_AFTER.match(after) or _REFERENCE.search(before) or _is_model(before, written, number, language):
        return "name"
    # The "(2)" of a list, and "3个方面".
    is_small = number <= 10 and "." not in written and re.match(r"\)|、| ?[个种点大项方]", after)
    return "count" if is_small or (written == "1" and re.match(f"[{CJK}]", after)) else "quantity"


def _is_model(before: str, written: str, number: float, language: str) -> bool:
    """`iPhone 14` and `S&P 500`, but not `HR 0.74`, nor after a word that has its capital for opening a sentence."""
    word = re.search(r"([a-z&]*[A-Z][A-Za-z&]*) $", before)
    if not word or word[1].lower() in FUNCTION_WORDS or word[1].endswith(("ed", "ly")):
        return False
    if word[1] in ("CI", "IQR", "SD", "NNT") or (language != "en" and word[1].istitle()):
        return False
    return 1 <= number < 30 and not word[1].isupper() if "." in written else number < 10_000


def find_fractions(text: str) -> Iterator[tuple[int, int, float, str]]:
    """Where each fraction or multiple in words starts and ends, with its value and unit."""
    for found in _FRACTION.finditer(text):
        if multiple := (found["multiple"] or found["multiple_2"] or "").lower():
            yield *found.span(), {"tripled": 3, "quadrupled": 4, "halved": 0.5}.get(multiple, 2), TIMES
        elif found["top"]:
            parts = {"th": 3, "qu": 4, "fi": 5, "te": 10}[found["bottom"][:2].lower()]
            yield *found.span(), read_number(found["top"])[0] / parts, PERCENT
        elif few := found["few"] or found["few_2"]:
            yield *found.span(), read_number(few)[0] / read_number(found["many"] or found["many_2"])[0], PERCENT
        else:
            yield *found.span(), 0.5, PERCENT

"""What is written around a number: its scale, currency, unit and rate base."""

import re
from dataclasses import dataclass, replace

from fsr_core.text.lexicon import LETTER, VOCABULARY
from fsr_core.text.measures import NO_MEASURE, Measure, measure_words
from fsr_core.text.numerals import DIGITS, Notation, read_number, scale_words
from fsr_core.text.units import PERCENT, POINTS, currency_words, is_currency, ratio_words
from fsr_core.text.words import CJK, any_of

_PER_WORD = rf"(?i:(?<!\w){any_of(VOCABULARY['per'].split('|'))} (?!cent\b)|每|毎)"
PER = re.compile(rf"{_PER_WORD}$")
# Up to three words may part a quantity from its rate base: "18 maternal deaths per 1,000".
_WORD_BETWEEN = rf"(?: (?!{any_of(VOCABULARY['joins'].split('|'))} )[^\s\d,;.()][^\s,;.()]*| ?CO2\w*)"
_PER = re.compile(rf"(?: ?CO2\w*| [A-Za-z]\w*)? ?/ ?|{_WORD_BETWEEN}{{0,3}}? ?{_PER_WORD}")
_OF_WHAT = re.compile(r"(?: (?:of |d[ei] |d')[A-Za-z]\w*| [a-z]+s(?= an? )| \w+(?= (?:в|om) ))?")
_OF = re.compile(rf"\.?(?: {any_of(VOCABULARY['of'].split('|'))}(?:(?<=')| ))?")
_SCALE_LETTER = re.compile(r" ?(mm|md|[kmbt])", re.I)
_COUNT = re.compile(rf"(?=1[,. ']?0)(?:{DIGITS})")
# These only look like a unit: 成为 is "become", and "a year earlier" is no rate.
_NO_UNIT = re.compile(
    r" ?(?:成[为本员功立果长熟不]|割[合引]|[年月日년월일]|[Aa]n? \w+ (?i:earlier|ago|before|later|after)| ?p ?[<=>]"
    r"|a (?:second|minute)(?:-| (?!(?:at|in|on|to|of|for|from|and|or|when|through|into)\b)\w))"
)


@dataclass(frozen=True)
class Suffix:
    end: int
    scale: float = 1.0
    unit: str = ""
    measure: Measure = NO_MEASURE
    more: bool = False
    """Whether it says "or more", as `300+` does."""
    closes: bool = False
    """Whether a bracket closes inside it, as in `(8)%`."""


def read_prefix(text: str, start: int, taken: int, language: str) -> tuple[int, str, float, int]:
    """Where the figure starts whose number starts here, with the unit, scale and sign that stand before the number."""
    inner = start - (text[start - 1 : start] in ("-", "(") and start > 0)
    if words := re.search(r"(?:百分之|(?<![\d ])%|(?<!\d) %)$", text[taken:start]):
        is_ours = words[0][0] == "百" or language == "tr"
        return (start - len(words[0].strip()), PERCENT, 0.01, 0) if is_ours else (start, "", 1.0, 0)
    currency = currency_words(language).before(text, inner)
    # A currency's name follows its number: "won 3 awards", "in euros 12".
    if not currency or currency[1] < taken or re.match(rf"[A-Z]?[a-z]{{3}}|[{CJK}](?!民)", text[currency[1] : inner]):
        return start, "", 1.0, 0
    return currency[1], currency[0], 1.0, -(text[inner] == "-")


def read_suffix(text: str, end: int, unit: str, notation: Notation) -> Suffix:
    """What follows a number. `unit` is the one that stood before it."""
    # "$(11)", "(8)%" and "($5) million" are negative, and a plain "($38)" is an aside.
    language, is_opened = notation.language, bool(unit and re.search(r"\([\d.,]+$", text[max(end - 20, 0) : end]))
    closes = text[end : end + 1] == ")" and bool(
        is_opened or text[end + 1 :].lstrip(" ").startswith("%") or scale_words(language).at(text, end + 1)
    )
    more = bool(re.match(r"[多余]|\+(?! ?[\d/])", text[end : end + 3]))
    suffix = Suffix(end + (closes or more), more=more, closes=closes)
    if not unit and (ratio := _ratio(text, suffix.end)):
        suffix = replace(suffix, end=ratio[1], unit=ratio[0][0], scale=ratio[0][1])
        return _with_measure(text, suffix, notation)
    suffix = _with_scale(text, suffix, bool(unit), language)
    joined = _OF.match(text, suffix.end + (text[suffix.end : suffix.end + 1] in tuple("多余여")))
    place = joined.end() if joined and suffix.scale != 1 else suffix.end
    currency = currency_words(language).at(text, place)
    # A sign or code right before the next number is that number's.
    if currency and not (re.match(r" ?\(?\d", text[currency[1] :]) and re.search("[$£¥₹₩]$", text[: currency[1]])):
        if not unit or is_currency(unit):
            suffix, place = (
                replace(suffix, end=currency[1], unit=currency[0] if unit in ("", "$") else unit),
                currency[1],
            )
    elif not unit and (found := _measure(text, place, language)):
        suffix = replace(suffix, end=found[1], measure=found[0])
    return _with_measure(text, suffix, notation)


def _ratio(text: str, start: int) -> tuple[tuple[str, float], int] | None:
    found = None if _NO_UNIT.match(text, start) else ratio_words().at(text, start)
    is_product = found and found[0][0] not in (PERCENT, POINTS) and re.match(r"(?<=[x×]) ?\d|\d", text[found[1] :])
    return None if is_product or (found and text[start : found[1]].lower() == " p") else found


def _with_scale(text: str, suffix: Suffix, is_money: bool, language: str) -> Suffix:
    """Scales multiply, as in `lakh crore`, `mil millones` and `百万`."""
    while scale := scale_words(language).at(text, suffix.end):
        # The 千 of 千克 is part of the kilogram.
        if (unit := measure_words(language).at(text, suffix.end)) and unit[1] > scale[1]:
            break
        if suffix.scale > scale[0]:
            break
        suffix = replace(suffix, end=scale[1], scale=suffix.scale * scale[0])
    if suffix.scale == 1 and (letter := _SCALE_LETTER.match(text, suffix.end)):
        written, end = letter[1].lower(), letter.end()
        size = 1e9 if written == "md" else VOCABULARY["scale_letters"][written]
        is_alone = not re.match(rf"{LETTER}|[\d^/]" if not is_money else rf"{LETTER}|\d", text[end : end + 1])
        before_currency = currency_words(language).at(text, end) and not text[end : end + 2].islower()
        if before_currency or text[end : end + 2] == "kr":
            return replace(suffix, end=end, scale=1e3 if written == "t" else size)
        if is_alone and (is_money or (letter[0] in ("k", "m", "b", "K", "M", "B", " M"))):
            return replace(suffix, end=end, scale=size)
    return suffix


def _measure(text: str, start: int, language: str) -> tuple[Measure, int] | None:
    found = None if _NO_UNIT.match(text, start) else measure_words(language).at(text, start)
    # "T cells" and "5G" are names, as is a symbol that runs on into a number.
    return None if found and text[found[1] : found[1] + 1].isdigit() and text[found[1] - 1].isascii() else found


def _with_measure(text: str, suffix: Suffix, notation: Notation) -> Suffix:
    """With the rate bases that follow. One that stands some words away does not lengthen the figure."""
    position, language = suffix.end, notation.language
    while len(suffix.measure.per) < 3:
        base, end = "", position
        what = None if _measure(text, position, language) else _OF_WHAT.match(text, position)
        if (rate := _measure(text, what.end() if what else position, language)) and not rate[0].unit:
            base, end = rate[0].per[0], rate[1]
        elif per := _PER.match(text, position):
            count, size, end = _COUNT.match(text, per.end()), 1.0, per.end()
            if count:
                size, end = read_number(count[0], "" if count[0].endswith("000") else ".")[0], count.end()
            if scale := scale_words(language).at(text, end):
                size, end = size * scale[0], scale[1]
            unit = measure_words(language).at(text, end)
            if unit and unit[0].unit and size == 1:
                base, end = unit[0].unit, unit[1]
            elif (
                size >= 100 and not unit and re.fullmatch("10+", f"{size:.0f}") and not (size == 100 and "/" in per[0])
            ):
                base = f"{size:.0f}"
        if not base:
            return suffix
        is_near = position == suffix.end and not base.isdigit() and text[position:end].count(" ") < 3
        suffix = replace(suffix, measure=Measure(suffix.measure.unit, (*suffix.measure.per, base)))
        suffix, position = replace(suffix, end=end if is_near else suffix.end), end
    return suffix

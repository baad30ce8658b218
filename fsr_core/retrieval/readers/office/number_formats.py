"""A number as a spreadsheet or a chart displays it under a format code such as `#,##0.0,"k"`."""

import operator
import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import NamedTuple

_LAST_DAY = 2_950_000
_TOKEN = re.compile(r'(?is)"[^"]*"?|\[[^\]]*\]|[\\_*].|general|am/pm|a/p|e[+-]0+|y+|m+|d+|h+|s+|.')
_CONDITION = re.compile(r"\[(<>|[<>]=?|=)(-?\d+(?:\.\d+)?)\]")
COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_SCALING = re.compile(r",+(?=\.|$)")
_DIGITS = ("0", "#", "?")
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)

BUILT_IN = {
    **dict(enumerate(["General", "0", "0.00", "#,##0", "#,##0.00"])),
    **dict.fromkeys((5, 6, 42), "$#,##0;($#,##0)"),
    **dict.fromkeys((7, 8, 44), "$#,##0.00;($#,##0.00)"),
    **{9: "0%", 10: "0.00%", 11: "0.00E+00", 17: "mmm-yy", 22: "yyyy-mm-dd h:mm", 46: "[h]:mm:ss"},
    **dict.fromkeys((14, 15, 16, *range(27, 32), 36, *range(50, 59)), "yyyy-mm-dd"),
    **dict.fromkeys((18, 20, 32, 34), "h:mm"),
    **dict.fromkeys((19, 21, 33, 35, 45, 47), "h:mm:ss"),
    **dict.fromkeys((37, 38, 41), "#,##0;(#,##0)"),
    **dict.fromkeys((39, 40, 43), "#,##0.00;(#,##0.00)"),
}
"""The formats that a workbook names by number alone."""


@dataclass(frozen=True)
class _Section:
    """One of the parts between a code's semicolons."""

    tokens: tuple[str, ...]
    condition: tuple[str, float] | None
    calendar: str
    """The letters of the parts of a date or time that it shows."""


@lru_cache(maxsize=4096)
def displayed(value: float, code: str = "", *, from_1904: bool = False, rounded: bool = True) -> str:
    """Dates are written as 2024-01-31, whatever order the code gives them, so that they can be read in one way only."""
    if code in ("", "General"):
        return f"{Decimal(text):f}" if "e" in (text := f"{value:.15g}") else text
    section, signed = _section_for(value, code)
    if section.calendar:
        return _moment(value, section, from_1904)
    text = _number(Decimal(f"{abs(value):.15g}"), section.tokens, rounded)
    return "-" * (signed and value < 0 and bool(re.search("[1-9]", text))) + " ".join(text.split())


@lru_cache(maxsize=4096)
def shows_text(code: str) -> bool:
    """Not under `;;;`, which is how a cell's content is hidden."""
    sections = _sections(code)
    return len(sections) < 4 or bool(sections[3].tokens)


@lru_cache(maxsize=4096)
def _sections(code: str) -> list[_Section]:
    parts: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            parts.append([])
        else:
            parts[-1].append(token)
    return [
        _Section(
            tuple(tokens),
            next(((found[1], float(found[2])) for found in map(_CONDITION.fullmatch, tokens) if found), None),
            ""
            if {"#", "?"} & {*tokens}
            else "".join(token.lower().strip("[")[0] for token in tokens if _is_calendar(token)),
        )
        for tokens in parts
    ]


def _is_calendar(token: str) -> bool:
    return re.fullmatch(r"(?i)\[?(y+|m+|d+|h+|s+)\]?", token) is not None


@lru_cache(maxsize=4096)
def _numeric(code: str) -> tuple[list[_Section], bool]:
    """The sections for numbers, and whether they state conditions."""
    numeric = [section for section in _sections(code)[:3] if "@" not in section.tokens] or _sections("General")
    return numeric, any(section.condition for section in numeric)


def _section_for(value: float, code: str) -> tuple[_Section, bool]:
    """And whether a minus has to be added, as it has unless the section is the one for negative numbers."""
    numeric, has_conditions = _numeric(code)
    if has_conditions:
        fitting = (
            one for one in numeric if not one.condition or COMPARISONS[one.condition[0]](value, one.condition[1])
        )
        section = next(fitting, _sections("General")[0])
        return section, not {"-", "\\-", "(", "\\("} & {*section.tokens}
    if value < 0 and len(numeric) > 1:
        # A number that is negative only by its colour must still read as negative.
        return numeric[1], not re.search(r"[-−–(△▲▼↓]|CR", "".join(map(_literal, numeric[1].tokens)))
    return numeric[2 if value == 0 and len(numeric) > 2 else 0], True


class _Layout(NamedTuple):
    before: str
    after: str
    digits: tuple[str, ...]
    """The tokens from the first digit to the last."""
    whole: str
    decimals: str
    exponent: int
    """Each % multiplies by a hundred, and each comma after the digits divides by a thousand."""
    scientific: bool


@lru_cache(maxsize=4096)
def _layout(tokens: tuple[str, ...]) -> _Layout | None:
    places = [n for n, token in enumerate(tokens) if token in _DIGITS]
    if not places:
        return None
    start = places[0] - (tokens[places[0] - 1 : places[0]] == (".",))
    before, after = ("".join(map(_literal, part)) for part in (tokens[:start], tokens[places[-1] + 1 :]))
    pattern = "".join(token for token in tokens[start:] if token in (*_DIGITS, ",", "."))
    whole, _, decimals = _SCALING.sub("", pattern).partition(".")
    exponent = 2 * tokens.count("%") - 3 * sum(map(len, _SCALING.findall(pattern)))
    scientific = any(re.match("(?i)e[+-]", token) for token in tokens)
    return _Layout(before, after, tokens[start : places[-1] + 1], whole, decimals, exponent, scientific)


def _number(amount: Decimal, tokens: tuple[str, ...], rounded: bool) -> str:
    layout = _layout(tokens)
    if layout is None:
        return "".join(f"{amount:f}" if token.lower() == "general" else _literal(token) for token in tokens)
    if "/" in tokens:  # a fraction is written as its decimal
        return f"{amount:f}"
    before, after, _, whole, decimals, exponent, _ = layout
    if layout.scientific:
        return f"{before}{amount:.{len(decimals)}E}{after}"
    amount = amount.scaleb(exponent)
    if rounded:
        amount = amount.quantize(Decimal(1).scaleb(-len(decimals)), context=_ROUNDING)
    digits, _, rest = format(amount, ",f" if "," in whole else "f").partition(".")
    digits = "" if digits == "0" and not decimals and "0" not in whole else digits.zfill(whole.count("0"))
    rest = rest.rstrip("0").ljust(decimals.count("0"), "0")
    return before + _with_inner_text(digits, layout.digits) + (rest and f".{rest}") + after


def _with_inner_text(digits: str, tokens: tuple[str, ...]) -> str:
    """As in a postcode or a telephone number: `000-0000`."""
    if "." in tokens or "," in tokens:
        return digits
    shown = ""
    for token in reversed(tokens):
        shown, digits = (digits[-1:] + shown, digits[:-1]) if token in _DIGITS else (_literal(token) + shown, digits)
    return digits + shown


def _literal(token: str) -> str:
    if token.startswith("["):  # a currency with its locale, or else a colour or a condition
        return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    if token.startswith(("_", "*")) or token in (",", ".") or re.match("(?i)e[+-]0", token):
        return ""
    return token.strip('"').removeprefix("\\")


def _moment(days: float, section: _Section, from_1904: bool) -> str:
    if abs(days) >= _LAST_DAY:
        return displayed(days)
    parts, seconds = section.calendar, round(days * 86400)
    clock = f":{seconds // 60 % 60:02}" + f":{seconds % 60:02}" * ("s" in parts)
    if re.search(r"(?i)\[[hms]+\]", "".join(section.tokens)):
        return f"{seconds // 3600}{clock}"
    time = f"{seconds // 3600 % 24:02}{clock}" if {"h", "s"} & {*parts} else ""
    if days < 0:
        return displayed(days)
    # Excel counts a 29 February 1900, which there was not.
    day = (datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30 + (days < 60))) + timedelta(seconds=seconds)
    if "d" in parts or (time and "y" in parts):
        return f"{day:%Y-%m-%d} {time}".strip()
    if time or "m" in parts:
        return time or f"{day:%b %Y}"
    return "".join(str(day.year) if _is_calendar(token) else _literal(token) for token in section.tokens)

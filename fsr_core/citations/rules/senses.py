"""What the words around a figure say of it: which way it moved, and when."""

import re
from functools import lru_cache

from fsr_core.citations.rules.facts import Fact
from fsr_core.citations.rules.periods import Facet, Period, named, scan_periods
from fsr_core.citations.rules.words import clauses

_UP = (
    r"ros?e|ris(?:e|es|en|ing)|gr[eo]w(?:s|n|ing|th)?|increas\w+|up(?! to)|gain(?:s|ed)?|climb\w*|jump\w*|surg(?:e|es|ed)"
    r"|soar\w*|expan(?:d|ds|ded|sion)|widen\w*|rais(?:e|es|ed|ing)|boost\w*|lift(?:s|ed|ing)?|added|(?:higher|more) by"
)
_DOWN = (
    r"f[ae]ll(?:s|en|ing)?|declin\w+|decreas\w+|down|drop\w*|shr[aiu]nk\w*|slip\w*|slid\w*|dip(?:s|ped)?|plung\w+|slump\w*"
    r"|tumbl\w+|sank|eas(?:ed|ing)|contract(?:ed|ion)|narrow(?:s|ed)|reduc\w+|cuts?|lower(?:s|ed|ing| by)|collaps\w+|lost"
)
DIRECTION = re.compile(
    rf"\b(?:(?P<up>{_UP})|{_DOWN})\b|负增长|(?P<up_2>增[长加至]|上[升涨调]|提[高升]|涨幅?|增幅|[攀回]升|扩大|高出)"
    r"|下[降跌滑调]|减少|降[低至幅]|跌幅?|回落|萎缩|缩[小减]|收窄",
    re.IGNORECASE,
)
_DIRECTION_AFTER = re.compile(
    r" (?:(?:year|quarter)[\w-]* |annual )?(?:(?P<up>higher|more|above|greater|larger|increase|rise|gain|growth|jump)"
    r"|lower|less|fewer|below|smaller|decrease|decline|drop|fall|reduction|cut)\b(?! than \W?\d)"
)
_CONTRAST = re.compile(r"[;。]|\b(?:while|whereas|but|although|though|despite|versus|against|compared)\b|而|但")
_BASELINE = re.compile(
    r"(?:\b(?:from|versus|vs\.?|against|than|compared (?:with|to))|从|由|较|[上去]年同期[的为]?)(?: [a-z]+){0,2} ?$"
)
_EARLIER = re.compile(r"[^,;\d]{0,24}\b(?:earlier|ago|before|prior|previous|last year)")
_LEVEL = re.compile(r"(?:\b(?:to|from|at|reach\w*)|[至到从由达])(?: [a-z]+){0,2} ?$")
_CHANGE = re.compile(
    r"change|growth|y/y|yoy|q/q|qoq|year.o\w+.year|difference|increase|decrease|[同环]比|增[长速减幅]|变[化动]", re.I
)


def before(fact: Fact, length: int = 40) -> str:
    return fact.text[max(fact.figure.start - length, 0) : fact.figure.start]


def clause(fact: Fact) -> str:
    return next(fact.text[start:end] for start, end in clauses(fact.text) if fact.figure.start < end)


def is_baseline(fact: Fact) -> bool:
    """Whether it is what something is compared with: `from 8.2%`, `$44 million a year earlier`."""
    return bool(_BASELINE.search(before(fact)) or _EARLIER.match(fact.text, fact.figure.end))


def is_level(fact: Fact) -> bool:
    """Whether it is where something went from or to, and not by how much."""
    return bool(_LEVEL.search(before(fact, 24)))


def in_change_cell(fact: Fact) -> bool:
    return bool(fact.position and _CHANGE.search(f"{fact.row} {fact.column}"))


def sense(found: re.Match[str]) -> int:
    return 1 if found.lastgroup else -1


def direction(fact: Fact) -> int:
    """1 for up, -1 for down, 0 when the text does not say."""
    if found := _DIRECTION_AFTER.match(fact.text, fact.figure.end):
        return sense(found)
    if fact.figure.sign and not is_level(fact):
        return fact.figure.sign
    if words := list(DIRECTION.finditer(_CONTRAST.split(before(fact, 70))[-1])):
        return sense(words[-1])
    return int(in_change_cell(fact) and not re.search("decrease|decline", f"{fact.row} {fact.column}", re.I))


@lru_cache(maxsize=8192)
def period(fact: Fact, facet: Facet) -> int | None:
    """The year, month, quarter or span that a figure belongs to, where its place makes that plain."""
    if fact.position:
        values = named(fact.text, facet) or named(fact.column, facet) or named(fact.row, facet)
        return next(iter(values)) if len(values) == 1 else None
    periods = [each for each in scan_periods(fact.text)[0] if each.facet == facet]
    if re.search("respectively|分别", fact.text) and len({each.value for each in periods}) > 1:
        alike = [other for other in fact.line if other.unit == fact.unit and other.figure.role == "quantity"]
        if fact not in alike or len(alike) % len(periods):
            return None
        step = len(alike) // len(periods) if facet in ("span", "quarter") else 1
        return periods[alike.index(fact) // step % len(periods)].value
    if own := _attached(fact, periods):
        return own.value
    taken = any(is_baseline(other) and _attached(other, periods) for other in fact.line[:12])
    compared = any(
        re.search(r"(?:from|than|since|versus|below|above|with|较|比)\D{0,24}$", fact.text[: each.start][-40:])
        for each in periods
    )
    if len({each.value for each in periods}) != 1 or (facet != "span" and (is_baseline(fact) or taken or compared)):
        return None
    return periods[0].value


def _attached(fact: Fact, periods: list[Period]) -> Period | None:
    """`$44 million in fiscal 2022`, or `2022年为4400万`."""
    hidden = scan_periods(fact.text)[1]
    for each in periods:
        if 0 <= each.start - fact.figure.end < 60:
            between = hidden[fact.figure.end : each.start]
            if re.fullmatch(r"(?: [a-z]+)? (?:in|for|at|on|as of|during|by)(?:[ #,]|the|of|first|ended|to)*", between):
                return each
        elif 0 <= fact.figure.start - each.end < 12 and re.fullmatch(
            "[#年底末初的为是达约有 ]+", hidden[each.end : fact.figure.start]
        ):
            return each
    return None


def later_first(one: Fact, other: Fact) -> tuple[Fact, Fact] | None:
    """The two in order of time, the later first, where the text tells."""
    for facet in ("year", "quarter", "month"):
        first, second = period(one, facet), period(other, facet)
        if first and second and first != second:
            return (one, other) if first > second else (other, one)
    if is_baseline(one) != is_baseline(other):
        return (other, one) if is_baseline(one) else (one, other)
    return None

"""What the words around a figure say of it: what it measures, and which way it moved."""

import re
from functools import lru_cache

from fsr_core.citations.rules.facts import Fact
from fsr_core.citations.rules.figures import Figure
from fsr_core.citations.rules.units import PERCENT
from fsr_core.citations.rules.words import clauses, stem_list, stems

_UP = (
    r"rose|ris(?:e|es|en|ing)|gr[eo]w(?:s|n|ing|th)?|increas\w+|up(?! to)|gain(?:s|ed)?|climb\w*|jump\w*|soar\w*"
    r"|surg(?:e|es|ed)|expan(?:d|ds|ded|sion)|widen\w*|rais(?:e|es|ed|ing)|boost\w*|lift(?:s|ed|ing)?|add(?:s|ed)?"
    r"|(?:higher|more) by"
)
_DOWN = (
    r"f[ae]ll(?:s|en|ing)?|declin\w+|decreas\w+|down|drop\w*|shr[aiu]nk\w*|slip\w*|slid\w*|dip(?:s|ped)?|plung\w+"
    r"|slump\w*|tumbl\w+|sank|eas(?:ed|ing)|contract(?:ed|ion)|narrow(?:s|ed)|reduc\w+|cuts?|lower(?:s|ed|ing| by)"
    r"|collaps\w+|los(?:t|es?)"
)
DIRECTION = re.compile(
    rf"\b(?:(?P<up>{_UP})|{_DOWN})\b|负增长|(?P<up_2>增[长加至幅]|上[升涨调]|提[高升]|涨|[攀回]升|升至|扩大|高出)"
    r"|下[降跌滑调]|减少|降[低至幅]|跌|回落|萎缩|缩[小减]|收窄",
    re.I,
)
_DIRECTION_AFTER = re.compile(
    r"(?:(?:-| to | and )\W?[\d.]+ ?(?:%|percent))? (?:(?:year|quarter)[\w-]* |annual )?"
    r"(?:(?P<up>higher|more|above|greater|larger|increase|rise|gain|growth|jump)"
    r"|lower|less|fewer|below|smaller|decrease|decline|drop|fall|reduction|cut)\b(?! than \W?\d)"
)
CONTRAST = re.compile(r"[;。而但]|\b(?:while|whereas|but|although|though|despite|versus|against|compared)\b")
_BASELINE = re.compile(
    r"(?:\b(?:from|versus|vs\.?|against|compared (?:with|to))|[从由较]|[上去]年同期[的为]?)(?: (?!to )[a-z]+){0,4} ?$"
)
_EARLIER = re.compile(r"(?: (?!from|than|over|on)[a-z]+){0,3}?[ -](?:earlier|ago|before|prior|previous|last year)\b")
_LEVEL = re.compile(
    r"(?:\b(?:to|from|at|reach\w*)|[至到从由达])(?: (?:about|around|nearly|almost|just|over|under))* ?$"
)
_CHANGE = re.compile(
    r"change|growth|y/?o?y|q/?o?q|year.o\w+.year|differ|[ie]n?crease|[同环]比|增[长速减幅]|变[化动]", re.I
)
_LISTED = re.compile(r",? (?:and |or )?|[和与及、]| ?\((?:by |or |up |down )?")


def _before(fact: Fact, length: int = 40) -> str:
    return fact.text[max(fact.figure.start - length, 0) : fact.figure.start]


def phrase(fact: Fact) -> str:
    """The words of its clause that are about it and not about a neighbouring figure, without the figure."""
    return " ".join(_sides(fact))


def words_beside(fact: Fact) -> tuple[set[str], set[str]]:
    """The two content words before it, and the one after."""
    left, right = map(stem_list, _sides(fact))
    return set(left[-2:]), set(right[:1])


@lru_cache(maxsize=8192)
def _sides(fact: Fact) -> tuple[str, str]:
    figure = fact.figure
    start, end = next(span for span in clauses(fact.text) if figure.start < span[1])
    left, right = fact.text[start : figure.start], fact.text[figure.end : end]
    others = [other.figure for other in fact.line if other.position == fact.position and other.unit == fact.unit]
    # The two ends of a range share their words.
    others = [other for other in others if not re.fullmatch("-| to ", _gap(fact.text, other, figure))]
    if earlier := [other.end for other in others if start <= other.start < figure.start]:
        left = re.split(r"\band\b|\bwith\b", fact.text[earlier[-1] : figure.start])[-1]
    if later := [other.start for other in others if figure.start < other.start < end]:
        right = re.split(r"\band\b|\bwith\b", fact.text[figure.end : later[0]])[0]
    return left.strip(), right.strip()


def _gap(text: str, one: Figure, other: Figure) -> str:
    return text[min(one.end, other.end) : max(one.start, other.start)]


def are_listed(one: Fact, other: Fact) -> bool:
    """Whether they stand side by side, as in `$49 million and $44 million`, and so share their words."""
    return one.line is other.line and bool(_LISTED.fullmatch(_gap(one.text, one.figure, other.figure)))


def naming(words: str, fact: Fact) -> float:
    """How much of the label of a fact's row the words hold, from 0 to 1. `R&D` names `Research and development`."""
    label, initials = _label(fact.row)
    said = stems(words)
    return 1.0 if initials in said else len(label & said) / len(label) if label else 0.0


@lru_cache(maxsize=4096)
def _label(row: str) -> tuple[frozenset[str], str]:
    words = re.sub(r"\([^()]*\)", "", row).lower().split()
    initials = "".join("&" if word == "and" else word[0] for word in words)
    return stems(" ".join(words)) - {"total", "net"} or stems(row), initials if len(initials) > 2 else ""


def is_baseline(fact: Fact) -> bool:
    """Whether it is what something is compared with: `from 8.2%`, `$44 million a year earlier`."""
    in_column = re.search(r"year.(?:earlier|ago)|(?:prior|previous).year|[上去]年同期", fact.column, re.IGNORECASE)
    return bool(in_column or _BASELINE.search(_before(fact)) or _EARLIER.match(fact.text, fact.figure.end))


def is_level(fact: Fact) -> bool:
    """Whether it is where something went from or to, and not by how much."""
    return bool(_LEVEL.search(_before(fact, 24)))


def in_change_cell(fact: Fact) -> bool:
    return bool(fact.position and _CHANGE.search(f"{fact.row} {fact.column}"))


def sense(found: re.Match[str]) -> int:
    return 1 if found.lastgroup else -1


@lru_cache(maxsize=8192)
def direction(fact: Fact) -> int:
    """1 for up, -1 for down, 0 when the text does not say."""
    if found := _DIRECTION_AFTER.match(fact.text, fact.figure.end):
        return sense(found)
    if fact.figure.sign and not is_level(fact):
        return fact.figure.sign
    if words := list(DIRECTION.finditer(CONTRAST.split(_before(fact, 70))[-1])):
        return sense(words[-1])
    is_rise = fact.unit == PERCENT and in_change_cell(fact) and not re.search("(?<![(/])decrease", fact.row.lower())
    return int(is_rise)

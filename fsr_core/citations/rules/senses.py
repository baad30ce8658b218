"""What the words around a figure say of it: what it measures, which way it moved, and when."""

import re
from functools import lru_cache

from fsr_core.citations.rules.facts import Fact
from fsr_core.citations.rules.figures import Figure
from fsr_core.citations.rules.periods import Facet, named, scan_periods
from fsr_core.citations.rules.units import PERCENT
from fsr_core.citations.rules.words import CJK, clauses, stems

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
_CONTRAST = re.compile(r"[;。而但]|\b(?:while|whereas|but|although|though|despite|versus|against|compared)\b")
_BASELINE = re.compile(
    r"(?:\b(?:from|versus|vs\.?|against|compared (?:with|to))|[从由较]|[上去]年同期[的为]?)(?: [a-z]+){0,2} ?$"
)
_EARLIER = re.compile(r"(?: [a-z]+){0,3}?[ -](?:earlier|ago|before|prior|previous|last year)\b")
_LEVEL = re.compile(
    r"(?:\b(?:to|from|at|reach\w*)|[至到从由达])(?: (?:about|around|nearly|almost|just|over|under))* ?$"
)
_CHANGE = re.compile(
    r"change|growth|y/?o?y|q/?o?q|year.o\w+.year|differ|[ie]n?crease|[同环]比|增[长速减幅]|变[化动]", re.I
)
_LISTED = re.compile(r",? (?:and |or )?|[和与及、]| ?\((?:by |or |up |down )?")
_DATE_FOLLOWS = re.compile(
    r"\)?(?:, respectively,)?(?: [A-Za-z]+){0,8}? (?:in|for|at|on|as of|during|by) [a-z ]{0,24}#"
)
_COMPARED_WITH = re.compile(r"(?:from|than|since|versus|below|above|with|over|[较比])[a-z ]{0,24}#")


def before(fact: Fact, length: int = 40) -> str:
    return fact.text[max(fact.figure.start - length, 0) : fact.figure.start]


@lru_cache(maxsize=8192)
def phrase(fact: Fact) -> str:
    """The words of its clause that are about it and not about a neighbouring figure, without the figure."""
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
    return f"{left.strip()} {right.strip()}"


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
    earlier = _EARLIER.match(fact.text, fact.figure.end)
    return bool(_BASELINE.search(before(fact)) or (earlier and not re.search("from|than|over|on", earlier[0])))


def is_level(fact: Fact) -> bool:
    """Whether it is where something went from or to, and not by how much."""
    return bool(_LEVEL.search(before(fact, 24)))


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
    if words := list(DIRECTION.finditer(_CONTRAST.split(before(fact, 70))[-1])):
        return sense(words[-1])
    is_rise = fact.unit == PERCENT and in_change_cell(fact) and not re.search("(?<![(/])decrease", fact.row.lower())
    return int(is_rise)


@lru_cache(maxsize=16384)
def period(fact: Fact, facet: Facet) -> int | None:
    """The year, month, quarter or span that a figure belongs to, where its place makes that plain."""
    if fact.position:
        if re.search(r"earlier|\bago\b|prior|previous|last year|[上去]年", fact.row, re.I) and not in_change_cell(fact):
            return None
        values = named(fact.text, facet) or named(fact.column, facet) or named(fact.row, facet)
        return values.pop() if len(values) == 1 else None
    periods, hidden = scan_periods(fact.text)
    if not named(fact.text, facet):
        return None

    def between(start: int, end: int) -> list[int]:
        return [each.value for each in periods if each.facet == facet and start <= each.start < end]

    runs = _runs(fact)
    n = next(n for n, run in enumerate(runs) if any(_same(fact, other) for other in run))
    run, start, end = runs[n], runs[n][0].figure.start, runs[n][-1].figure.end
    if _DATE_FOLLOWS.match(hidden, end):
        stop = runs[n + 1][0].figure.start if n + 1 < len(runs) else len(hidden)
        cut = _CONTRAST.search(hidden, end, stop) or _COMPARED_WITH.search(hidden, end, stop)
        own = between(end, cut.start() if cut else stop)
    elif re.search(rf"#[{CJK} ]{{0,4}}$", hidden[max(start - 6, 0) : start]):
        own = between(runs[n - 1][-1].figure.end if n else 0, start)[-1:]
    else:
        own = []
    leading = between(0, runs[0][0].figure.start)
    listed = own or (leading if re.search("respectively|分别", fact.text) else [])
    if len(listed) == len(run):
        return listed[[_same(fact, other) for other in run].index(True)]
    if not own and (facet == "span" or not (is_baseline(fact) or _COMPARED_WITH.search(hidden))):
        # A date that trails another figure is that figure's alone, unless nothing else is dated.
        own = between(0, len(hidden)) if len(runs) < 3 and not any(is_baseline(r[0]) for r in runs) else leading
    return own[0] if len(set(own)) == 1 else None


def _same(one: Fact, other: Fact) -> bool:
    """A supported figure is a copy, with its source filled in, of the one in its line."""
    return one.figure.start == other.figure.start


def _runs(fact: Fact) -> list[list[Fact]]:
    """The figures of its sentence, grouped where they are listed together: `$49 million and $44 million`."""
    runs: list[list[Fact]] = []
    for other in fact.line:
        if runs and _LISTED.fullmatch(fact.text, runs[-1][-1].figure.end, other.figure.start):
            runs[-1].append(other)
        elif _same(fact, other) or other.figure.role == "quantity":
            runs.append([other])
    return runs


def later_first(one: Fact, other: Fact) -> tuple[Fact, Fact] | None:
    """The two in order of time, the later first, where the text tells."""
    for facet in ("year", "quarter", "month"):
        first, second = period(one, facet), period(other, facet)
        if first and second and first != second:
            return (one, other) if first > second else (other, one)
        if facet == "year" and first != second:
            break
    if is_baseline(one) != is_baseline(other):
        return (other, one) if is_baseline(one) else (one, other)
    return None

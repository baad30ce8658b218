"""Which period a figure is for."""

import re
from functools import lru_cache

from fsr_core.citations.rules.facts import Fact
from fsr_core.citations.rules.phrases import CONTRAST, EARLIER, are_alike, are_listed, is_baseline
from fsr_core.citations.rules.words import pattern
from fsr_core.text.periods import Facet, named, scan_periods
from fsr_core.text.words import CJK

_COMPARED_WITH = pattern(
    r"(?:\b(?:from|than|since|below|above|with|over|als|que|sobre|sur|rispetto)\b[^\d#]{0,24}|[较比])\#"
)
_CLAUSE_END = re.compile(r"(?<!#)(?<!respectively), (?!respectively)(?![^()]*\))")
_AND = re.compile(r"\b(?:and|und|et|y|e)\b|、")


@lru_cache(maxsize=16384)
def period(fact: Fact, facet: Facet) -> int | None:
    """The year, month, quarter or span that a figure belongs to, where its place makes that plain."""
    if fact.position:
        values = named(fact.column, facet) or named(fact.row, facet) or named(fact.section, facet)
        values = values or (named(fact.caption, facet) if facet == "span" else values)
        return values.pop() if len(values) == 1 and not EARLIER.search(fact.row) else None
    periods, hidden = scan_periods(fact.text)
    if not any(each.facet == facet for each in periods):
        return None

    def between(start: int, end: int) -> list[int]:
        return [each.value for each in periods if each.facet == facet and start <= each.start < end]

    # Figures that are listed together, as in "$49 million and $44 million", take listed dates in turn.
    runs: list[list[Fact]] = []
    for other in fact.line:
        if runs and are_listed(runs[-1][-1], other):
            runs[-1].append(other)
        elif other.is_quantity or other.figure.start == fact.figure.start:
            runs.append([other])
    n, place = next(
        (n, place) for n, run in enumerate(runs) for place, f in enumerate(run) if f.figure.start == fact.figure.start
    )
    start, end, own = runs[n][0].figure.start, runs[n][-1].figure.end, []
    stop = next((run[0].figure.start for run in runs[n + 1 :] if are_alike(run[0], fact)), len(hidden))
    if re.search(rf"#(?:[{CJK} ]{{0,4}}|: )$", hidden[max(start - 6, 0) : start]):
        own = between(runs[n - 1][-1].figure.end if n else 0, start)[-1:]
    elif not re.match(f"[{CJK}]", hidden[end : end + 1]):
        # The date that follows in its clause, unless that is what it is compared with.
        cuts = [CONTRAST.search(hidden, end, stop), _CLAUSE_END.search(hidden, end, stop)]
        cuts += [_COMPARED_WITH.search(hidden, end, stop), None if runs[n][1:] else _AND.search(hidden, end, stop)]
        own = between(end, min((cut.start() for cut in cuts if cut), default=stop))
    if not own and (facet == "span" or not is_baseline(fact)):
        opening = max((found.end() for found in CONTRAST.finditer(hidden, 0, start)), default=0)
        own = between(opening, start) if opening else []
        own = own or between(0, runs[0][0].figure.start)
    if not own and len(trailing := between(end, len(hidden))) == len(runs[n]) > 1:
        own = trailing
    return own[place] if len(own) == len(runs[n]) else own[0] if len(set(own)) == 1 else None


def later_first(one: Fact, other: Fact) -> tuple[Fact, Fact] | None:
    """The two in order of time, the later first, where the text tells."""
    if all(dates := [_date(one), _date(other)]) and dates[0] != dates[1]:
        return (one, other) if dates[0] > dates[1] else (other, one)
    for facet in ("year", "quarter", "month"):
        first, second = period(one, facet), period(other, facet)
        if first and second and first != second:
            return (one, other) if first > second else (other, one)
    earlier = [bool(is_baseline(fact) or EARLIER.search(fact.row)) for fact in (one, other)]
    return None if earlier[0] == earlier[1] else (other, one) if earlier[0] else (one, other)


def _date(fact: Fact) -> tuple[int, ...]:
    """The calendar year and month of a cell, which tell more than a fiscal label beside them."""
    periods = [each for each in scan_periods(f"{fact.column} {fact.row}")[0] if not each.fiscal]
    years, months = ({each.value for each in periods if each.facet == facet} for facet in ("year", "month"))
    return (*years, *months) if len(years) == len(months) == 1 else ()

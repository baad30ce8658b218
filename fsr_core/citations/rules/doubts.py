"""Signs that a figure means something else in its passage. Each is a doubt for the reviewer, not a verdict."""

import re
from collections.abc import Iterator, Sequence

from fsr_core.citations.rules.dating import later_first, period
from fsr_core.citations.rules.facts import Fact
from fsr_core.citations.rules.matching import value_as
from fsr_core.citations.rules.phrases import (
    EARLIER,
    are_alike,
    direction,
    in_change_cell,
    interval_of,
    is_baseline,
    is_earlier_level,
    is_level,
    is_start,
    neighbours,
    other_end,
    phrase,
    sides,
)
from fsr_core.citations.rules.rivals import about_place
from fsr_core.citations.rules.words import NEGATION, pattern
from fsr_core.text.measures import TIME_UNITS
from fsr_core.text.periods import named, scan_periods
from fsr_core.text.units import PERCENT, is_currency

_MOST_RIVALS = 200
_WAY = {1: "a rise", -1: "a fall"}
_SEQUENTIAL = re.compile("sequential|quarter.o(?:n|ver)|环比")
_BELOW_ZERO, _ABOVE_ZERO, _PER = pattern("below_zero"), pattern("above_zero"), pattern("rate")
_COMPARISON = pattern("comparison")


def about_figure(claimed: Fact, fact: Fact, passage: Sequence[Fact]) -> str:
    """Why `fact`, one of the facts of `passage`, may not be what the claim means by its figure."""
    rivals = [f for f in passage if f.is_quantity and f.value != fact.value and are_alike(f, fact)][:_MOST_RIVALS]
    return (
        _bound(claimed, fact)
        or about_way(claimed, fact)
        or _rate_base(claimed, fact)
        or _interval(claimed, fact)
        or _period(claimed, fact, rivals)
        or about_place(claimed, fact, rivals)
    )


def about_way(claimed: Fact, fact: Fact) -> str:
    return _direction(claimed, fact) or _sign(claimed, fact)


def about_order(repeats: Sequence[tuple[Fact, Fact]], above: Sequence[tuple[Fact, Fact]]) -> Iterator[str]:
    """Two figures of one source row that the claim puts in the other order of time, whatever each calls its years."""
    for n, (ours, theirs) in enumerate(repeats):
        for our_other, their_other in (*repeats[:n], *(pair for pair in above if pair[0].position == ours.position)):
            if theirs.position and theirs.line is their_other.line and theirs.value != their_other.value:
                claimed, given = later_first(ours, our_other), later_first(theirs, their_other)
                if claimed and given and (claimed[0] is ours) != (given[0] is theirs):
                    yield f"{theirs.source} has {ours.figure.text} and {our_other.figure.text} for each other's period"


def _rate_base(claimed: Fact, fact: Fact) -> str:
    """`15 mg` for `15 mg/kg`. Writers do leave out `a day`, or say it in other words."""
    bases = [base for base in fact.measure.per if base not in TIME_UNITS]
    is_said = any(each.measure.per for each in claimed.line) or _PER.search(f"{claimed.words} {claimed.caption}")
    if bases and not is_said and (claimed.unit or claimed.measure):
        return f"{claimed.figure.text} is per {bases[0]} in {fact.source}: say so"
    return ""


def _interval(claimed: Fact, fact: Fact) -> str:
    """An estimate and the two ends of its interval must belong together in the passage too."""
    for related in (other_end, interval_of):
        ours, theirs = related(claimed), related(fact)
        if ours and theirs and value_as(ours, theirs) is None and any(value_as(ours, f) is not None for f in fact.line):
            return f"{claimed.figure.text} goes with {theirs.figure.text} in {fact.source}, not with {ours.figure.text}"
    return ""


def about_direction(claimed: Fact, theirs: int, source: str) -> str:
    if direction(claimed) * theirs >= 0:
        return ""
    return f"{claimed.figure.text} goes with {_WAY[theirs]} in {source}, not {_WAY[-theirs]}: check the direction"


def _bound(claimed: Fact, fact: Fact) -> str:
    ours, theirs = claimed.figure.bound, fact.figure.bound
    excess = round(abs(value_as(claimed, fact) or fact.value) / (abs(claimed.value) or 1) - 1, 9)
    opposed = {ours, theirs} == {"over", "under"} and not excess
    wrong_side = theirs in ("", "about") and 0 < excess * {"over": -1, "under": 1}.get(ours, 0) < 0.2
    if not (opposed or wrong_side) or any(NEGATION.search(sides(each)[0]) for each in (claimed, fact)):
        return ""
    written = f"{theirs} {fact.figure.text}".strip()
    return f"{fact.source} says {written}, which is not {ours} {claimed.figure.text}: match its bound"


def _sign(claimed: Fact, fact: Fact) -> str:
    ours, theirs = _signs(claimed), _signs(fact)
    if not (ours or fact.figure.sign or _ABOVE_ZERO.search(fact.row)):
        return ""
    is_written = claimed.figure.sign and not theirs
    if ours == {-1} and (theirs == {1} or is_written) and (direction(fact) >= 0 or (is_written and other_end(claimed))):
        return f"{claimed.figure.text} is not negative in {fact.source}: check its sign"
    # Statements also put costs and payments in brackets, and nobody calls those negative.
    is_cost = is_currency(fact.unit) and fact.position and not _ABOVE_ZERO.search(fact.row)
    is_minus = ("(" not in fact.text[: fact.figure.start + 2] or not fact.position) and not _COMPARISON.search(
        claimed.words
    )
    matters = ours or (
        (fact.unit == PERCENT or _ABOVE_ZERO.search(fact.row) or (is_minus and not is_cost))
        and not _BELOW_ZERO.search(claimed.words)
    )
    if theirs == {-1} and -1 not in ours and matters and (direction(claimed) >= 0 or is_level(claimed)):
        return f"{claimed.figure.text} is negative in {fact.source}: give its sign"
    return ""


def _signs(fact: Fact) -> set[int]:
    """Its minus, or the signs that its words give it. In `income (loss)`, `loss` is for the cells in brackets."""
    if fact.figure.sign:
        return {fact.figure.sign}
    if fact.measure.unit:
        return set()
    words = re.sub(r"\([^()]*\)", "", fact.row) if fact.position else phrase(fact)
    return {sign for sign, said in ((-1, _BELOW_ZERO), (1, _ABOVE_ZERO)) if said.search(words)}


def _direction(claimed: Fact, fact: Fact) -> str:
    ends = {(each.value, not is_baseline(each)) for each in claimed.line if is_level(each)}
    if len(ends) > 1 and ends == {(each.value, is_baseline(each)) for each in fact.line if is_level(each)}:
        return f"{fact.source} goes from and to these figures the other way round: check the direction"
    if (
        direction(claimed)
        and is_level(claimed)
        and not is_baseline(claimed)
        and not is_start(claimed)
        and is_start(fact)
    ):
        return f"{claimed.figure.text} is where it started in {fact.source}, not where it ended: check the direction"
    is_change = (in_change_cell(fact) or fact.unit == PERCENT) and not is_level(claimed)
    alike = is_change if fact.position else is_level(claimed) == is_level(fact)
    theirs = direction(fact) if alike else 0
    if not theirs and is_level(claimed) and not _SEQUENTIAL.search(claimed.text):
        # "Rose to 5,973" is held against where the claim says it started, or else where its passage does.
        theirs = _way_from_earlier(claimed if any(map(is_baseline, claimed.line)) else fact)
    return about_direction(claimed, theirs, fact.source)


def _way_from_earlier(fact: Fact) -> int:
    ways = {
        1 if abs(fact.value) > abs(other.value) else -1
        for other in fact.line
        if are_alike(other, fact)
        and other.is_quantity
        and fact.value * other.value > 0
        and (other.position or is_level(other) or is_earlier_level(other) or period(other, "year"))
        and period(other, "span") == period(fact, "span")
        and later_first(fact, other) == (fact, other)
    }
    return ways.pop() if len(ways) == 1 else 0


def _period(claimed: Fact, fact: Fact, rivals: Sequence[Fact]) -> str:
    """Fiscal and calendar names differ, so mostly only where the passage knows the period claimed by that name."""
    siblings = [f for f in rivals if f.line is fact.line and not f.position]
    is_undated = not (claimed.position or scan_periods(claimed.text)[0] or is_baseline(claimed) or direction(claimed))
    if is_undated and any(
        is_earlier_level(f) != is_earlier_level(fact) != bool(EARLIER.search(claimed.text)) for f in siblings
    ):
        return f"{claimed.figure.text} is for another period in {fact.source}: check the date"
    # A column headed "Year earlier" is not for the period that its row names.
    for facet in ("span",) if claimed.position and is_baseline(claimed) else ("year", "span", "quarter", "month"):
        ours, theirs = period(claimed, facet), period(fact, facet)
        # A period of whole weeks may end in the first days of the month after the one that it is named for.
        if (
            not ours
            or ours == theirs
            or (facet == "month" and theirs == ours % 12 + 1 and (period(fact, "day") or 31) < 7)
        ):
            continue
        if facet == "year" and _names_years_otherwise(claimed, fact):
            continue
        known = [f for f in rivals if period(f, facet) == ours and (f.position or not fact.position)]
        if theirs and fact.position:
            is_other = bool(known) or facet == "span" or (facet == "year" and abs(ours - theirs) > 1)
        elif theirs and facet == "span" and any(each.is_quantity for each in neighbours(claimed)):
            is_other = False  # One sentence's span seldom holds for all its figures.
        elif theirs:
            is_other = bool(known) or (facet == "year" and any(ours in named(f.text, facet) for f in rivals))
        else:
            # In "67%, down from 69% in 2017" and "67% in 2019, down from 69%", the year is the other figure's.
            is_compared = facet == "year" and not is_baseline(claimed) and not claimed.position
            is_other = is_compared and any(
                f.line is fact.line
                and is_baseline(f) != is_baseline(fact)
                and (is_level(f) or is_level(fact))
                and not (is_baseline(f) and direction(claimed))
                for f in known
            )
        if is_other:
            return f"{claimed.figure.text} is for another period in {fact.source}: check the date"
    return ""


def _names_years_otherwise(claimed: Fact, fact: Fact) -> bool:
    """Whether the claim's row has the source row's years, each shifted by one. Their order is checked elsewhere."""
    ours, theirs = ({period(f, "year") or 0 for f in each.line if f.position} - {0} for each in (claimed, fact))
    return len(ours) > 1 and not ours <= theirs and any({year + shift for year in ours} <= theirs for shift in (1, -1))

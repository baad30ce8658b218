"""Signs that a figure means something else in its passage. Each is a doubt for the reviewer, not a verdict."""

import re
from collections.abc import Iterator, Sequence

from fsr_core.citations.rules.dating import later_first, period
from fsr_core.citations.rules.facts import Fact
from fsr_core.citations.rules.matching import value_as
from fsr_core.citations.rules.phrases import (
    are_alike,
    are_listed,
    direction,
    gap,
    in_change_cell,
    is_baseline,
    is_level,
    naming,
    neighbours,
    other_end,
    phrase,
    words_beside,
)
from fsr_core.citations.rules.words import pattern, terms
from fsr_core.text.measures import TIME_UNITS
from fsr_core.text.periods import scan_periods
from fsr_core.text.units import PERCENT, is_currency
from fsr_core.text.words import CJK

_MOST_RIVALS = 200
_WAY = {1: "a rise", -1: "a fall"}
_SEQUENTIAL = re.compile("sequential|quarter.o(?:n|ver)|环比")
_BELOW_ZERO, _ABOVE_ZERO, _PER = pattern("below_zero"), pattern("above_zero"), pattern("rate")


def about_figure(claimed: Fact, fact: Fact, passage: Sequence[Fact]) -> str:
    """Why `fact`, one of the facts of `passage`, may not be what the claim means by its figure."""
    rivals = [f for f in passage if f.is_quantity and f.value != fact.value and are_alike(f, fact)][:_MOST_RIVALS]
    return (
        _bound(claimed, fact)
        or _direction(claimed, fact)
        or _sign(claimed, fact)
        or _rate_base(claimed, fact)
        or _interval(claimed, fact)
        or _period(claimed, fact, rivals)
        or _place(claimed, fact, rivals)
    )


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
    for related in (other_end, _interval_of):
        ours, theirs = related(claimed), related(fact)
        if ours and theirs and value_as(ours, theirs) is None and any(value_as(ours, f) is not None for f in fact.line):
            return f"{claimed.figure.text} goes with {theirs.figure.text} in {fact.source}, not with {ours.figure.text}"
    return ""


def _interval_of(fact: Fact) -> Fact | None:
    """The lower end of the range that follows an estimate."""
    if fact.figure.number == 95:
        return None
    following = (f for f in neighbours(fact) if f.figure.start > fact.figure.start and f.figure.text[:2] != "95")
    low = next(following, None)
    return low if low and other_end(low) and not other_end(fact) and len(gap(fact, low)) < 45 else None


def about_direction(claimed: Fact, theirs: int, source: str) -> str:
    if direction(claimed) * theirs >= 0:
        return ""
    return f"{claimed.figure.text} goes with {_WAY[theirs]} in {source}, not {_WAY[-theirs]}: check the direction"


def _bound(claimed: Fact, fact: Fact) -> str:
    ours, theirs = claimed.figure.bound, fact.figure.bound
    excess = round(abs(value_as(claimed, fact) or fact.value) / (abs(claimed.value) or 1) - 1, 9)
    opposed = {ours, theirs} == {"over", "under"} and not excess
    wrong_side = theirs in ("", "about") and 0 < excess * {"over": -1, "under": 1}.get(ours, 0) < 0.2
    if not (opposed or wrong_side):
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
    is_minus = "(" not in fact.text[: fact.figure.start + 2] or not fact.position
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
        and period(other, "span") == period(fact, "span")
        and later_first(fact, other) == (fact, other)
    }
    return ways.pop() if len(ways) == 1 else 0


def _period(claimed: Fact, fact: Fact, rivals: Sequence[Fact]) -> str:
    """Mostly only where the passage has another figure for the period claimed, as fiscal and calendar names differ."""
    # A column headed "Year earlier" is not for the period that its row names.
    for facet in ("span",) if claimed.position and is_baseline(claimed) else ("year", "span", "quarter", "month"):
        if (ours := period(claimed, facet)) and period(fact, facet) not in (None, ours):
            # A period of whole weeks may end in the first days of the month after the one that it is named for.
            if facet == "month" and period(fact, facet) == ours % 12 + 1 and (period(fact, "day") or 31) < 7:
                continue
            # Between sentences only years are compared: one sentence's span seldom holds for all its figures.
            in_step = (f for f in rivals if f.line is fact.line or (f.position if fact.position else facet == "year"))
            is_plain = fact.position and (
                facet == "span" or (facet == "year" and abs(ours - (period(fact, facet) or 0)) > 1)
            )
            if is_plain or any(period(rival, facet) == ours for rival in in_step):
                return f"{claimed.figure.text} is for another period in {fact.source}: check the date"
    return ""


def _place(claimed: Fact, fact: Fact, rivals: Sequence[Fact]) -> str:
    """Whether the claim's words name another row, column or phrase, and nothing that is particular to this one."""
    is_meant = _names_cell if fact.position else _names_phrase
    if not any(is_meant(claimed, rival, fact) for rival in rivals):
        return ""
    place = f"{fact.section} {fact.row} {fact.column}" if fact.position else phrase(fact)
    return f'{fact.source} gives {claimed.figure.text} for "{place.strip()[:70]}": check what it measures'


def _names_cell(claimed: Fact, rival: Fact, fact: Fact) -> bool:
    words = f"{claimed.row} {claimed.column}" if claimed.position else claimed.text
    said = terms(words)
    if rival.position == fact.position:
        theirs, ours = (terms(f"{each.section} {each.row}") for each in (rival, fact))
        # A total may be meant by the name of what it sums.
        fits = (
            naming(words, rival) == 1
            and not ours & said - theirs
            and (fact.row.lower() != "total" or fact.section != rival.section)
        )
    elif rival.line is fact.line:
        theirs, ours = (
            terms(re.sub(r"\(.*?\)", "", scan_periods(each.column)[1])) - {"end", "chang"} for each in (rival, fact)
        )
        fits = theirs - ours <= said and bool(ours - theirs) and not (ours - theirs) & said
        fits &= rival.figure.unit == fact.figure.unit
    else:
        return False
    return fits and bool((theirs - ours) & _said_of(claimed))


def _names_phrase(claimed: Fact, rival: Fact, fact: Fact) -> bool:
    if rival.position or are_listed(fact, rival):
        return False
    is_apart = rival.line is not fact.line
    said, theirs, ours = (_said_of(each, is_apart) for each in (claimed, rival, fact))
    for beside, theirs_beside, ours_beside in zip(*map(words_beside, (claimed, rival, fact)), strict=True):
        if not is_apart and beside == theirs_beside and beside - ours and ours_beside - said:
            return True
    parallel = len(theirs & ours) * 2 >= min(len(theirs), len(ours))
    # Chinese is compared by pairs of characters, of which one word makes several.
    needed = 1 if parallel else 5 if re.search(f"[{CJK}]", claimed.text) else 3
    return len((theirs - ours) & said) >= needed and bool(ours - theirs) and not (ours - theirs) & said


def _said_of(fact: Fact, widely: bool = False) -> frozenset[str]:
    """`widely`, a whole sentence is about its only figure of a unit."""
    if fact.position:
        return terms(f"{fact.row} {fact.column}")
    is_alone = widely and sum(other.unit == fact.unit for other in fact.line) == 1
    return terms(fact.text.replace(fact.figure.text, " ") if is_alone else phrase(fact))

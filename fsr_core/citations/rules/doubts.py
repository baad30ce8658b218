"""Signs that a figure means something else in its passage. Each is a doubt for the reviewer, not a verdict."""

import re
from collections.abc import Sequence

from fsr_core.citations.rules.dating import later_first, period
from fsr_core.citations.rules.facts import Fact
from fsr_core.citations.rules.measures import (
    are_listed,
    direction,
    in_change_cell,
    is_baseline,
    is_level,
    naming,
    phrase,
    words_beside,
)
from fsr_core.citations.rules.units import PERCENT
from fsr_core.citations.rules.words import stems, terms
from fsr_core.text.periods import scan_periods
from fsr_core.text.words import CJK

_MOST_RIVALS = 200
_WAY = {1: "a rise", -1: "a fall"}
_SEQUENTIAL = re.compile("sequential|quarter.o(?:n|ver)|环比")
_BELOW_ZERO = re.compile(r"negative|minus|\blos[st]|deficit|outflow|\bused|consumed|burn|repa[iy]|[负亏]|流出", re.I)
_EITHER_SIGN = re.compile(r"expense|benefit|\btax", re.I)
_ABOVE_ZERO = re.compile(
    r"positive|profit|income|\bearn|\bgain|surplus|margin|cash flow|inflow|provided|generated|盈利|利润|流入", re.I
)


def about_figure(claimed: Fact, fact: Fact, passage: Sequence[Fact]) -> str:
    """Why `fact`, one of the facts of `passage`, may not be what the claim means by its figure."""
    rivals = [f for f in passage if f.unit == fact.unit and f.is_quantity and f.value != fact.value][:_MOST_RIVALS]
    return (
        _bound(claimed, fact)
        or _sign(claimed, fact)
        or _direction(claimed, fact)
        or _period(claimed, fact, rivals)
        or _place(claimed, fact, rivals)
    )


def about_direction(claimed: Fact, theirs: int, source: str) -> str:
    if direction(claimed) * theirs >= 0:
        return ""
    return f"{claimed.figure.text} goes with {_WAY[theirs]} in {source}, not {_WAY[-theirs]}: check the direction"


def _bound(claimed: Fact, fact: Fact) -> str:
    ours, theirs = claimed.figure.bound, fact.figure.bound
    gap = round(abs(fact.value) / (abs(claimed.value) or 1) - 1, 9)
    opposed = {ours, theirs} == {"over", "under"} and not gap
    wrong_side = theirs in ("", "about") and 0 < gap * {"over": -1, "under": 1}.get(ours, 0) < 0.2
    if not (opposed or wrong_side):
        return ""
    written = f"{theirs} {fact.figure.text}".strip()
    return f"{fact.source} says {written}, which is not {ours} {claimed.figure.text}: match its bound"


def _sign(claimed: Fact, fact: Fact) -> str:
    ours, theirs = _signs(claimed), _signs(fact)
    if ours == {-1} and (theirs == {1} or (claimed.figure.sign and not theirs)) and direction(fact) >= 0:
        return f"{claimed.figure.text} is not negative in {fact.source}: check its sign"
    # Statements also put costs and payments in brackets, and nobody calls those negative.
    matters = ours or ((fact.unit == PERCENT or _ABOVE_ZERO.search(fact.row)) and not _BELOW_ZERO.search(claimed.words))
    if theirs == {-1} and -1 not in ours and matters and (direction(claimed) >= 0 or is_level(claimed)):
        return f"{claimed.figure.text} is negative in {fact.source}: give its sign"
    return ""


def _signs(fact: Fact) -> set[int]:
    """Its minus, or the signs that its words give it. In `income (loss)`, `loss` is for the cells in brackets."""
    if fact.figure.sign < 0:
        return {-1}
    words = re.sub(r"\([^()]*\)", "", fact.row) if fact.position else phrase(fact)
    return {
        sign
        for sign, pattern in ((-1, _BELOW_ZERO), (1, _ABOVE_ZERO))
        if pattern.search(words) or _EITHER_SIGN.search(words)
    }


def _direction(claimed: Fact, fact: Fact) -> str:
    ends = {(each.value, not is_baseline(each)) for each in claimed.line if is_level(each)}
    if len(ends) > 1 and ends == {(each.value, is_baseline(each)) for each in fact.line if is_level(each)}:
        return f"{fact.source} goes from and to these figures the other way round: check the direction"
    alike = in_change_cell(fact) or fact.unit == PERCENT if fact.position else is_level(claimed) == is_level(fact)
    theirs = direction(fact) if alike else 0
    if not theirs and is_level(claimed) and not _SEQUENTIAL.search(claimed.text):
        # "Rose to 5,973" is held against where the claim says it started, or else where its passage does.
        theirs = _way_from_earlier(claimed if any(map(is_baseline, claimed.line)) else fact)
    return about_direction(claimed, theirs, fact.source)


def _way_from_earlier(fact: Fact) -> int:
    ways = {
        1 if abs(fact.value) > abs(other.value) else -1
        for other in fact.line
        if other.unit == fact.unit
        and fact.value * other.value > 0
        and period(other, "span") == period(fact, "span")
        and later_first(fact, other) == (fact, other)
    }
    return ways.pop() if len(ways) == 1 else 0


def _period(claimed: Fact, fact: Fact, rivals: Sequence[Fact]) -> str:
    """Only where the passage has another figure for the period claimed, since fiscal and calendar names differ."""
    # A column headed "Year earlier" is not for the period that its row names.
    for facet in ("span",) if claimed.position and is_baseline(claimed) else ("year", "span", "quarter", "month"):
        if (ours := period(claimed, facet)) and period(fact, facet) not in (None, ours):
            for rival in rivals:
                # Between sentences only years are compared: one sentence's span seldom holds for all its figures.
                in_step = rival.line is fact.line or (rival.position if fact.position else facet == "year")
                # The "March 2023" quarter may end on April 1, and is not the one that ended on March 26, 2022.
                ends_next = facet == "month" and period(fact, facet) == ours + 1
                years = {period(claimed, "year"), period(rival, "year")} - {None} if ends_next else set()
                if in_step and period(rival, facet) == ours and len(years) < 2:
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
        theirs, ours = (stems(scan_periods(each.column)[1]) - {"end", "chang"} for each in (rival, fact))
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

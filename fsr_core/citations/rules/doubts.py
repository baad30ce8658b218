"""Signs that a figure means something else in its passage. Each is a doubt for the reviewer, not a verdict."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from fsr_core.citations.rules.facts import Fact
from fsr_core.citations.rules.periods import named, scan_periods
from fsr_core.citations.rules.senses import (
    are_listed,
    before,
    direction,
    in_change_cell,
    is_baseline,
    is_level,
    later_first,
    naming,
    period,
    phrase,
)
from fsr_core.citations.rules.units import PERCENT
from fsr_core.citations.rules.words import CJK, stems, terms

_MOST_RIVALS = 200
_WAY = {1: "a rise", -1: "a fall"}
_BELOW_ZERO = re.compile(r"negative|minus|los[st]|deficit|outflow|used|burn|benefit|expense|[负亏]|流出", re.I)
_ABOVE_ZERO = re.compile(r"profit|income|earning|gain|margin|cash flow|盈利|利润", re.I)
_LOSS = re.compile(r"(?:\b(?:loss(?:es)?|deficit) (?:of|was)|negative|亏损)\D{0,12}$", re.I)
_PROFIT = re.compile(r"(?:\b(?:profit|income|surplus|gain) (?:of|was)|positive|盈利)\D{0,12}$", re.I)


def about_figure(claimed: Fact, fact: Fact, passage: Sequence[Fact]) -> str:
    """Why `fact`, one of the facts of `passage`, may not be what the claim means by its figure."""
    rivals = [
        other
        for other in passage
        if other.unit == fact.unit and other.figure.role == "quantity" and other.value != fact.value
    ][:_MOST_RIVALS]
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


def about_movement(line: Sequence[Fact]) -> Iterator[str]:
    """`rose from 9% to 8%` is wrong whatever the evidence says."""
    for one, other in pairwise(fact for fact in line if is_level(fact) and not fact.position):
        between = one.text[one.figure.end : other.figure.start]
        if len(between) > 40 or re.search(r"\b(?:and|then|while|but)\b|;", between) or one.unit != other.unit:
            continue
        if is_baseline(one) != is_baseline(other) and min(one.value, other.value) > 0:
            old, new = (one, other) if is_baseline(one) else (other, one)
            way = direction(other) or direction(one)
            if way * (new.value - old.value) < 0 and not re.search("growth|decline[^d]|增速|增长率", one.text):
                yield f"from {old.figure.text} to {new.figure.text} is not {_WAY[way]}: check the direction"


def _bound(claimed: Fact, fact: Fact) -> str:
    ours, theirs = claimed.figure.bound, fact.figure.bound
    gap = round(abs(fact.value) / (abs(claimed.value) or 1) - 1, 9)
    opposed = {ours, theirs} == {"over", "under"} and not gap
    wrong_side = not theirs and 0 < gap * {"over": -1, "under": 1}.get(ours, 0) < 0.2
    if not (opposed or wrong_side):
        return ""
    written = f"{theirs} {fact.figure.text}".strip()
    return f"{fact.source} says {written}, which is not {ours} {claimed.figure.text}: match its bound"


def _sign(claimed: Fact, fact: Fact) -> str:
    ours, theirs = (each.figure.sign < 0 or bool(_LOSS.search(before(each))) for each in (claimed, fact))
    if ours == theirs:
        return ""
    positive = claimed if theirs else fact
    if direction(positive) < 0 or _BELOW_ZERO.search(f"{positive.row} {positive.text}".replace("(loss)", "")):
        return ""
    if ours:
        return f"{claimed.figure.text} is not negative in {fact.source}: check its sign"
    # Statements also put costs and payments in brackets, and nobody calls those negative.
    matters = fact.unit == PERCENT or _ABOVE_ZERO.search(fact.row) or _PROFIT.search(before(claimed))
    return f"{claimed.figure.text} is negative in {fact.source}: give its sign" if matters else ""


def _direction(claimed: Fact, fact: Fact) -> str:
    if not fact.position:
        theirs = direction(fact) if is_level(claimed) == is_level(fact) else 0
    else:
        theirs = direction(fact) if in_change_cell(fact) or fact.unit == PERCENT else 0
    compared_otherwise = any(map(is_baseline, claimed.line)) or re.search(
        "sequential|quarter.o(?:n|ver)|环比", claimed.text
    )
    if not theirs and is_level(claimed) and direction(claimed) and not compared_otherwise:
        # "rose to 5,973" is held against the earlier figures of the same line.
        ways = {
            1 if abs(fact.value) > abs(other.value) else -1
            for other in fact.line
            if other.unit == fact.unit
            and fact.value * other.value > 0
            and period(other, "span") == period(fact, "span")
            and later_first(fact, other) == (fact, other)
        }
        theirs = ways.pop() if len(ways) == 1 else 0
    return about_direction(claimed, theirs, fact.source)


def _period(claimed: Fact, fact: Fact, rivals: Sequence[Fact]) -> str:
    """Only where the passage has another figure for the period claimed, since fiscal and calendar names differ."""
    for facet in ("year", "span", "quarter", "month"):
        if (ours := period(claimed, facet)) and period(fact, facet) not in (None, ours):
            for rival in rivals:
                # Between sentences only years are compared: one sentence's span seldom holds for all its figures.
                in_step = rival.position == fact.position and (fact.position or facet == "year")
                if (rival.line is fact.line or in_step) and period(rival, facet) == ours:
                    return f"{claimed.figure.text} is for another period in {fact.source}: check the date"
    return ""


def _place(claimed: Fact, fact: Fact, rivals: Sequence[Fact]) -> str:
    """Whether the claim's words name another row, column or phrase, and nothing that is particular to this one."""
    words = f"{claimed.row} {claimed.column}" if claimed.position else claimed.text
    said, said_here = terms(words), terms(words if claimed.position else phrase(claimed))
    for rival in rivals:
        if rival.position == fact.position > 0:
            theirs, ours = (stems(f"{each.section} {each.row}") | _years(each.row) for each in (rival, fact))
            fits = naming(words, rival) == 1 or bool(theirs & ours & said and rival.section == fact.section)
            # A total may be meant by the name of what it sums.
            fits &= not ours & said - theirs and (ours != {"total"} or "total" in theirs)
        elif rival.line is fact.line and fact.position:
            theirs, ours = (stems(scan_periods(each.column)[1]) - {"end", "chang"} for each in (rival, fact))
            fits = theirs - ours <= said and bool(ours - theirs) and not (ours - theirs) & said
            fits &= rival.figure.unit == fact.figure.unit
        elif not fact.position and not rival.position and not are_listed(fact, rival):
            theirs, ours = terms(phrase(rival)), terms(phrase(fact))
            parallel = len(theirs & ours) * 2 >= min(len(theirs), len(ours))
            parallel |= rival.line is fact.line and len(theirs) == len(ours) == 1
            telling = len((theirs - ours) & said_here) > (4 if re.search(f"[{CJK}]", words) else 2)
            fits = (parallel or telling) and bool(ours - theirs) and not (ours - theirs) & said_here
        else:
            continue
        if fits and (theirs - ours) & said_here:
            place = f"{fact.section} {fact.row} {fact.column}" if fact.position else phrase(fact)
            return f'{fact.source} gives {claimed.figure.text} for "{place.strip()[:70]}": check what it measures'
    return ""


def _years(text: str) -> set[str]:
    return set(map(str, named(text, "year")))

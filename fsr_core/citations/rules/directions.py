"""Doubts about which way a figure went, and about its sign."""

import re

from fsr_core.citations.rules import phrases
from fsr_core.citations.rules.dating import later_first, period
from fsr_core.citations.rules.facts import Fact
from fsr_core.citations.rules.phrases import direction, is_baseline, is_level, is_start
from fsr_core.citations.rules.words import pattern
from fsr_core.text.units import PERCENT, is_currency

_WAY = {1: "a rise", -1: "a fall"}
_SEQUENTIAL = re.compile("sequential|quarter.o(?:n|ver)|环比")
_BELOW_ZERO, _ABOVE_ZERO, _COMPARISON = map(pattern, ("below_zero", "above_zero", "comparison"))


def about_way(claimed: Fact, fact: Fact) -> str:
    return _direction(claimed, fact) or _sign(claimed, fact)


def about_direction(claimed: Fact, theirs: int, source: str) -> str:
    if not theirs or direction(claimed) * theirs >= 0:
        return ""
    return f"{claimed.figure.text} goes with {_WAY[theirs]} in {source}, not {_WAY[-theirs]}: check the direction"


def _direction(claimed: Fact, fact: Fact) -> str:
    is_end = is_level(claimed) and not is_baseline(claimed) and not is_start(claimed)
    if is_end and is_start(fact) and (direction(claimed) or any(map(is_start, claimed.line))):
        return f"{fact.source} goes from and to its figures the other way round: check the direction"
    is_change = (phrases.in_change_cell(fact) or fact.unit == PERCENT) and not is_level(claimed)
    theirs = direction(fact) if (is_change if fact.position else is_level(claimed) == is_level(fact)) else 0
    if not theirs and is_level(claimed) and not is_start(claimed) and not _SEQUENTIAL.search(claimed.text):
        # "Rose to 5,973" is held against where the claim says it started, or else where its passage does.
        theirs = _way_from_earlier(claimed if any(map(is_baseline, claimed.line)) else fact)
    return about_direction(claimed, theirs, fact.source)


def _way_from_earlier(fact: Fact) -> int:
    """The other side of a `versus` may be another group, and no earlier value."""
    ways = {
        1 if abs(fact.value) > abs(other.value) else -1
        for other in fact.line
        if other.is_quantity and phrases.are_alike(other, fact) and fact.value * other.value > 0
        if other.position or is_level(other) or phrases.is_earlier_level(other) or period(other, "year")
        if period(other, "span") == period(fact, "span") and later_first(fact, other) == (fact, other)
    }
    return ways.pop() if len(ways) == 1 else 0


def _sign(claimed: Fact, fact: Fact) -> str:
    ours, theirs = _signs(claimed), _signs(fact)
    is_written = claimed.figure.sign and not theirs
    if ours == {-1} and (theirs == {1} or is_written):
        is_fall = _is_fall(fact) and not (is_written and phrases.other_end(claimed))
        return "" if is_fall else f"{claimed.figure.text} is not negative in {fact.source}: check its sign"
    if theirs != {-1} or -1 in ours:
        return ""
    # Accounts also put costs and payments in brackets, and nobody calls those negative.
    is_outlay = fact.position and (is_currency(fact.unit) or "(" in fact.text[: fact.figure.start + 2])
    is_result = fact.unit == PERCENT or _ABOVE_ZERO.search(fact.row)
    # The size of a difference may be given without its sign.
    is_size = _COMPARISON.search(claimed.words) or (not fact.position and phrases.CHANGE.search(fact.text))
    is_plain = fact.figure.sign and (is_result or not (is_outlay or is_size))
    matters = ours or (is_plain and not _BELOW_ZERO.search(claimed.words))
    if matters and (direction(claimed) >= 0 or is_level(claimed)):
        return f"{claimed.figure.text} is negative in {fact.source}: give its sign"
    return ""


def _is_fall(fact: Fact) -> bool:
    """A claim's minus sign may stand for a fall or a loss that the passage's sentence tells in words."""
    if fact.position or direction(fact):
        return direction(fact) < 0
    ways = phrases.ways_in(fact.text)
    return 1 not in ways and bool(ways or _BELOW_ZERO.search(fact.text)) and not _ABOVE_ZERO.search(fact.text)


def _signs(fact: Fact) -> set[int]:
    """Its own, or those that its words give it. In `income (loss)`, `loss` is for the cells in brackets."""
    if fact.figure.sign or fact.measure.unit:
        return {fact.figure.sign} - {0}
    words = re.sub(r"\([^()]*\)", "", fact.row) if fact.position else phrases.phrase(fact)
    return {sign for sign, said in ((-1, _BELOW_ZERO), (1, _ABOVE_ZERO)) if said.search(words)}

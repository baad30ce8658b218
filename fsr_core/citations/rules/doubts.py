"""Signs that a figure means something else in its passage. Each is a doubt for the reviewer, not a verdict."""

from collections.abc import Iterator, Sequence

from fsr_core.citations.rules import phrases
from fsr_core.citations.rules.dating import later_first, period
from fsr_core.citations.rules.directions import about_way
from fsr_core.citations.rules.facts import Fact
from fsr_core.citations.rules.matching import value_as
from fsr_core.citations.rules.phrases import are_alike, direction, is_baseline, is_earlier_level, is_level
from fsr_core.citations.rules.rivals import about_place
from fsr_core.citations.rules.words import NEGATION, pattern
from fsr_core.text.measures import TIME_UNITS
from fsr_core.text.periods import Facet, named, scan_periods
from fsr_core.text.units import RATIOS

_MOST_RIVALS = 200
_RATE = pattern("rate")


def about_figure(claimed: Fact, fact: Fact, passage: Sequence[Fact]) -> str:
    """Why `fact`, one of the facts of `passage`, may not be what the claim means by its figure."""
    # A cell that has no unit may be taken for one that has the claim's.
    says_more = fact.position and (claimed.unit, claimed.measure) != (fact.unit, fact.measure)
    is_bare = says_more and not fact.measure and claimed.unit not in RATIOS
    alike = (f for f in passage if f.is_quantity and (are_alike(f, fact) or (is_bare and are_alike(f, claimed))))
    rivals = [f for f in alike if f.value != fact.value][:_MOST_RIVALS]
    return (
        _bound(claimed, fact)
        or about_way(claimed, fact)
        or _rate_base(claimed, fact)
        or _interval(claimed, fact)
        or _period(claimed, fact, rivals)
        or about_place(claimed, fact, rivals)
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
    is_said = any(each.measure.per for each in claimed.line) or _RATE.search(f"{claimed.words} {claimed.caption}")
    if bases and not is_said and (claimed.unit or claimed.measure):
        return f"{claimed.figure.text} is per {bases[0]} in {fact.source}: say so"
    return ""


def _interval(claimed: Fact, fact: Fact) -> str:
    """An estimate and the two ends of its interval must belong together in the passage too."""
    for related in (phrases.other_end, phrases.interval_of):
        ours, theirs = related(claimed), related(fact)
        if ours and theirs and value_as(ours, theirs) is None and any(value_as(ours, f) is not None for f in fact.line):
            return f"{claimed.figure.text} goes with {theirs.figure.text} in {fact.source}, not with {ours.figure.text}"
    return ""


def _bound(claimed: Fact, fact: Fact) -> str:
    ours, theirs = claimed.figure.bound, fact.figure.bound
    excess = round(abs(value_as(claimed, fact) or fact.value) / (abs(claimed.value) or 1) - 1, 9)
    opposed = {ours, theirs} == {"over", "under"} and not excess
    wrong_side = theirs in ("", "about") and 0 < excess * {"over": -1, "under": 1}.get(ours, 0) < 0.2
    if not (opposed or wrong_side) or any(NEGATION.search(phrases.sides(each)[0]) for each in (claimed, fact)):
        return ""
    written = f"{theirs} {fact.figure.text}".strip()
    return f"{fact.source} says {written}, which is not {ours} {claimed.figure.text}: match its bound"


def _period(claimed: Fact, fact: Fact, rivals: Sequence[Fact]) -> str:
    is_undated = not (claimed.position or scan_periods(claimed.text)[0] or is_baseline(claimed) or direction(claimed))
    has_pair = any(f.line is fact.line and is_earlier_level(f) != is_earlier_level(fact) for f in rivals)
    is_swapped = (
        is_undated
        and has_pair
        and not fact.position
        and is_earlier_level(fact) != bool(phrases.EARLIER.search(claimed.text))
    )
    # A column headed "Year earlier" is not for the period that its row names, nor is the second of "16% (15%)".
    is_compared = (claimed.position and is_baseline(claimed)) or phrases.is_bracketed_second(claimed)
    facets: Sequence[Facet] = ["span"] if is_compared else ["year", "span", "quarter", "month"]
    if is_swapped or any(_differs(claimed, fact, rivals, facet) for facet in facets):
        return f"{claimed.figure.text} is for another period in {fact.source}: check the date"
    return ""


def _differs(claimed: Fact, fact: Fact, rivals: Sequence[Fact], facet: Facet) -> bool:
    """Fiscal and calendar names differ, so mostly only where the passage knows the period claimed by that name."""
    ours, theirs = period(claimed, facet), period(fact, facet)
    if not ours or ours == theirs or (facet == "year" and _names_years_otherwise(claimed, fact)):
        return False
    # A period of whole weeks may end in the first days of the month after the one that it is named for.
    if facet == "month" and theirs == ours % 12 + 1 and (period(fact, "day") or 31) < 7:
        return False
    known = [f for f in rivals if period(f, facet) == ours and (f.position or not fact.position)]
    if theirs and fact.position:
        return bool(known) or facet == "span" or (facet == "year" and abs(ours - theirs) > 1)
    if theirs and facet == "year":
        return any(ours in named(f.text, "year") for f in rivals)
    if theirs:
        # One sentence's span seldom holds for all its figures.
        return bool(known) and not (facet == "span" and phrases.neighbours(claimed))
    # In "67%, down from 69% in 2017" and "67% in 2019, down from 69%", the year is the other figure's.
    is_paired = any(f.line is fact.line and is_baseline(f) != is_baseline(fact) for f in known)
    is_level_told = facet == "year" and not (is_baseline(claimed) or claimed.position)
    return is_level_told and is_paired and (is_level(fact) if is_baseline(fact) else not direction(claimed))


def _names_years_otherwise(claimed: Fact, fact: Fact) -> bool:
    """Whether the claim's row has the source row's years, each shifted by one. Their order is checked elsewhere."""
    ours, theirs = ({period(f, "year") or 0 for f in each.line if f.position} - {0} for each in (claimed, fact))
    return len(ours) > 1 and not ours <= theirs and any({year + shift for year in ours} <= theirs for shift in (1, -1))

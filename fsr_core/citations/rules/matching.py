"""Whether a figure is another one, rounded or rescaled."""

from collections.abc import Sequence

from fsr_core.citations.rules.facts import Fact
from fsr_core.citations.rules.figures import Figure
from fsr_core.citations.rules.units import PERCENT, TIMES, is_currency, same_unit


def rounds_to(exact: float, figure: Figure) -> bool:
    """Whether a writer who knew `exact`, in the figure's own scale, could fairly have written the figure."""
    number, gap = figure.number, abs(exact) - figure.number
    if figure.role == "fraction":
        return abs(gap) <= number * (0.25 if figure.bound == ("over" if gap > 0 else "under") else 0.1)
    step = 10.0**-figure.decimals
    if abs(gap) <= step * 0.500001:
        return True
    if abs(gap) > number * 0.25:
        return False
    digits = f"{number:.0f}"
    round_step = step if figure.decimals else 10.0 ** (len(digits) - len(digits.rstrip("0")))
    if figure.bound == ("over" if gap > 0 else "under"):
        return abs(gap) < round_step
    if figure.bound:
        return abs(gap) <= min(round_step / 2, number * 0.1)
    return number >= 100 and abs(gap) <= min(round_step / 2, number * 0.02)


def states(claimed: Fact, value: float, unit: str) -> bool:
    return any(same_unit(own, unit) and rounds_to(value / scale, claimed.figure) for own, scale in claimed.readings)


def matches(claimed: Fact, facts: Sequence[Fact]) -> list[Fact]:
    """The facts that the claimed figure repeats, the closest first."""
    found = [
        fact
        for fact in facts
        for unit, scale in fact.readings
        if states(claimed, fact.figure.number * scale, unit)
        and (fact.figure.role != "name" or (not claimed.unit and fact.figure.number == claimed.figure.number))
    ]
    found = sorted(dict.fromkeys(found), key=lambda fact: abs(abs(fact.value) - abs(claimed.value)))
    if claimed.unit == TIMES:
        # "Up 206%" is "tripled", and "down 51%" is "halved".
        way = 1 if claimed.figure.number > 1 else -1
        found += (f for f in facts if f.unit == PERCENT and states(claimed, 1 + way * abs(f.value), TIMES))
    return found


def match_unscaled(claimed: Fact, facts: Sequence[Fact]) -> tuple[list[Fact], str]:
    """Facts that agree but for a scale that one side leaves unsaid, and the doubt that this leaves, if any."""
    figure = claimed.figure
    bare = [
        fact for fact in facts if fact.is_quantity and fact.figure.scale == 1 and same_unit(fact.unit, claimed.unit)
    ]
    if figure.scale != 1:
        return [], ""
    if claimed.readings[0][1] != 1:
        return [fact for fact in bare if fact.readings[0][1] == 1 and rounds_to(fact.figure.number, figure)], ""
    found = [fact for fact in bare if fact.figure.number == figure.number]
    needs_scale = found and (claimed.position or is_currency(figure.unit))
    return found, f"{figure.text} lacks the scale that {found[0].source} gives it: add it" if needs_scale else ""

"""Whether a figure is another one, rounded or rescaled."""

import math
import re
from collections.abc import Sequence

from fsr_core.citations.rules.facts import Fact
from fsr_core.citations.rules.phrases import direction, is_level, phrase
from fsr_core.citations.rules.words import pattern
from fsr_core.text.quantities import Figure
from fsr_core.text.units import PERCENT, POINTS, TIMES, is_currency, same_unit

_OTHER_DEGREES = {"celsius_degree": "fahrenheit_degree", "fahrenheit_degree": "celsius_degree"}
_WARMER = pattern(r"warm(?:er|ing|ed)|cooler|colder|hotter|wärm(?:er|ung)|anomal|\bby$|<<change>>")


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
    if claimed.figure.measure.unit and (is_currency(unit) or unit in (PERCENT, POINTS)):
        return False
    return any(same_unit(own, unit) and rounds_to(value / scale, claimed.figure) for own, scale in claimed.readings)


def value_as(claimed: Fact, fact: Fact) -> float | None:
    """The fact's value in the claimed figure's unit of measure, if the claimed figure repeats it."""
    if _OTHER_DEGREES.get(fact.measure.unit) == claimed.measure.unit:
        return _temperature_as(claimed, fact)
    factor = fact.measure.factor_to(claimed.measure) if fact.measure and claimed.measure else 1
    if factor is None or (
        fact.figure.measure.unit and claimed.figure.unit and all(unit for unit, _ in claimed.readings)
    ):
        return None
    if fact.figure.role == "name" and (claimed.figure.unit or fact.figure.number != claimed.figure.number):
        return None
    for unit, scale in fact.readings:
        if states(claimed, value := fact.figure.number * scale * factor * (fact.figure.sign or 1), unit):
            return value
    return None


def _temperature_as(claimed: Fact, fact: Fact) -> float | None:
    """A level converts with the 32 degrees between the two zeros, and a difference without."""
    if (is_difference := _is_difference(fact)) != _is_difference(claimed):
        return None
    zero = 0 if is_difference else 32
    value = fact.value * 1.8 + zero if fact.measure.unit == "celsius_degree" else (fact.value - zero) / 1.8
    return value if states(claimed, value, "") and (is_difference or value * claimed.value >= 0) else None


def _is_difference(fact: Fact) -> bool:
    is_move = direction(fact) and not fact.figure.sign
    return not is_level(fact) and bool(is_move or _WARMER.search(f"{fact.column} {phrase(fact)}"))


def matches(claimed: Fact, facts: Sequence[Fact]) -> list[Fact]:
    """The facts that the claimed figure repeats, the closest first."""
    gaps = {f: abs(abs(value) - abs(claimed.value)) for f in facts if (value := value_as(claimed, f)) is not None}
    found = sorted(gaps, key=lambda fact: (not fact.is_quantity, gaps[fact]))
    if claimed.unit == TIMES:
        # "Up 206%" is "tripled", and "down 51%" is "halved".
        way = 1 if claimed.figure.number > 1 else -1
        found += (f for f in facts if f.unit == PERCENT and states(claimed, 1 + way * abs(f.value), TIMES))
    return found


def match_unscaled(claimed: Fact, facts: Sequence[Fact]) -> tuple[list[Fact], str]:
    """Facts that agree but for a scale that one side leaves unsaid, and the doubt that this leaves, if any."""
    figure = claimed.figure
    alike = (f for f in facts if same_unit(f.unit, claimed.unit) and f.measure.factor_to(claimed.measure) == 1)
    bare = [fact for fact in alike if fact.is_quantity and fact.figure.scale == 1]
    if figure.scale != 1:
        return [], ""
    if claimed.readings[0][1] != 1:
        return [fact for fact in bare if fact.readings[0][1] == 1 and rounds_to(fact.figure.number, figure)], ""
    found = [fact for fact in bare if fact.figure.number == figure.number]
    needs_scale = found and (claimed.position or figure.unit or figure.measure or found[0].position)
    return found, f"{figure.text} lacks the scale that {found[0].source} gives it: add it" if needs_scale else ""


def states_but_for_scale(claimed: Fact, number: float) -> bool:
    """Whether some power of ten makes the one the other. A single digit is too often hit by chance, unless exact."""
    if not (number and claimed.figure.number):
        return False
    shifted = abs(number) * 10.0 ** round(math.log10(claimed.figure.number / abs(number)))
    is_telling = len(significant_digits(claimed)) > 1
    return rounds_to(shifted, claimed.figure) if is_telling else math.isclose(shifted, claimed.figure.number)


def significant_digits(fact: Fact) -> str:
    return re.sub(r"\D", "", f"{fact.figure.number:.12g}").strip("0")

"""A figure that is not in its passages and does not follow: a doubt if the rules may have misread, else a failure."""

import re
from collections.abc import Mapping, Sequence

from fsr_core.citations.claims import Claim
from fsr_core.citations.rules.claimed import covering_ids
from fsr_core.citations.rules.derivations import Derivation
from fsr_core.citations.rules.facts import Fact
from fsr_core.citations.rules.matching import rounds_to, significant_digits, states, states_but_for_scale
from fsr_core.citations.rules.words import pattern, stems
from fsr_core.text.measures import TIME_UNITS
from fsr_core.text.periods import WEEKS_OF_QUARTERS, named
from fsr_core.text.units import PERCENT, POINTS, RATIOS, same_unit

_OWN_SOURCES, _KINDS_OF_SOURCE = pattern("own_sources"), pattern("kinds_of_source")
_CONFIDENCE = re.compile(r"\b(?:CIs?|KI|IC|CrI|[Cc]onfidence|[Ii]ntervals?)\b")
_POWER_OF_TEN = re.compile(r"(?<![\d.,])(?:10+|0\.0*10*)(?![\d.,])")


def doubt_if_unread(claim: Claim, claimed: Fact, facts: Sequence[Fact], derivations: Sequence[Derivation]) -> str:
    """Why the figure may be right all the same. Empty when it is plainly not the source's."""
    text, facts = claimed.figure.text, [fact for fact in facts if fact.is_quantity]
    if _needs_no_passage(claim, claimed):
        return f'"{text}" is not in the cited passages: check it'
    amounts = [(fact, fact.value) for fact in facts] + [(d.inputs[0], d.value) for d in derivations if not d.is_ratio]
    for fact, value in amounts:
        if said := next((each for each in fact.may_be_in if states(claimed, value * each.scale, fact.unit)), None):
            return f'{text} takes its scale from "{said.line}" in {said.source}: check that it holds for {fact.source}'
    says_scale = claimed.readings[0][1] != 1
    for fact in (fact for fact in facts if fact.lacks_scale and fact.measure.factor_to(claimed.measure) == 1):
        agrees = not fact.unit or same_unit(fact.unit, claimed.unit)
        says_more = says_scale or claimed.measure or significant_digits(fact) == significant_digits(claimed)
        lacks_percent = fact.position and claimed.unit == PERCENT and rounds_to(fact.figure.number, claimed.figure)
        if agrees and says_more and (lacks_percent or states_but_for_scale(claimed, fact.figure.number)):
            return f"no scale or unit for {text} was read in {fact.source}: check it, or cite the unit line"
    for each in (each for each in derivations if each.unit not in RATIOS and claimed.readings[0][1] > 1):
        if all(f.position and f.lacks_scale for f in each.inputs) and states_but_for_scale(claimed, each.value):
            return f"no scale for {text} was read in {each.inputs[0].source}: also cite the unit line"
    if twins := [f for f in facts if (claimed.unit, f.unit) == (POINTS, PERCENT) and states(claimed, f.value, POINTS)]:
        return f"{twins[0].source} gives {text} in percent: check that it is a difference of percentages"
    # The length of a period may follow from the calendar, unless the passage gives another in the same unit.
    lengths = {f.measure.unit for f in claimed.line if f.position == claimed.position} & set(TIME_UNITS)
    is_length = not (claimed.unit or claimed.figure.decimals) and claimed.measure.unit in ("", *lengths)
    if claim.ids and is_length and claimed.value <= 366 and lengths - {fact.measure.unit for fact in facts}:
        return f"{text} is not in the cited passages: check that it follows from them"
    # Between mg/dL and mmol/L, a conversion takes more than the units.
    units = [fact for fact in facts if fact.measure.unit and claimed.measure.unit]
    if units and not any(
        f.measure.factor_to(claimed.measure) or significant_digits(f) == significant_digits(claimed) for f in units
    ):
        return f"{units[0].source} does not measure in the unit of {text}: check the conversion"
    return ""


def _needs_no_passage(claim: Claim, claimed: Fact) -> bool:
    """A fraction, a manner of speaking, a definition, a count of the report's own sources, or a stated factor."""
    figure, is_bare = claimed.figure, not claimed.unit and claimed.figure.scale == 1
    in_words = not re.search(r"\d", figure.text) and figure.scale == 1 and figure.number < 10
    is_confidence = figure.number in (90, 95, 99) and _CONFIDENCE.search(claimed.words)
    defines = is_confidence or (is_bare and figure.number in (0, 1) and not claimed.position)
    counts_sources = _OWN_SOURCES.search(claimed.text) and _KINDS_OF_SOURCE.match(claimed.text, figure.end)
    divides = re.search(rf"/ ?{figure.number:g}(?![\d.,])", " ".join(claim.arithmetic))
    multiplies = re.search(
        rf"[*x×] ?(?=10+\b){figure.number:.0f}(?![\d.])", " ".join(claim.arithmetic).replace(",", "")
    )
    is_aside = is_bare and (divides or (multiplies and not claimed.measure) or claim.kind == "header")
    return bool(not claimed.is_quantity or in_words or defines or counts_sources or is_aside or _is_calendar(claimed))


def _is_calendar(claimed: Fact) -> bool:
    """The weeks in a period that the claim names, as in `Q1 had an extra week, 14 instead of 13`."""
    in_weeks = claimed.measure.unit == "week" or (
        not (claimed.unit or claimed.measure) and "week" in stems(claimed.words)
    )
    names_period = any(named(claimed.words, facet) for facet in ("quarter", "month")) or "fiscal" in claimed.words
    return in_weeks and names_period and claimed.value in WEEKS_OF_QUARTERS


def why_absent(
    claim: Claim, claimed: Fact, facts: Sequence[Fact], derivations: Sequence[Derivation], arithmetic: Mapping[str, str]
) -> str:
    """How to mend it. `arithmetic` is that of its citations, each with what is wrong with it, if anything."""
    text, ids = claimed.figure.text, covering_ids(claim, claimed.position)
    if not ids:
        return f"{text} has no citation: cite the passage that gives it, or leave it out"
    given = [each for each in derivations if each.written]
    if claimed.position and claimed.unit not in RATIOS and claimed.readings[0][1] == 1:
        amounts = [each.value / each.inputs[0].readings[0][1] for each in given if not each.is_ratio]
        if any(rounds_to(n, claimed.figure) for n in amounts + [f.figure.number for f in facts if f.figure.scale > 1]):
            return f"{text} has no unit: give it in the cell, its row, its column header or the table's caption"
    if wrong := next((f"{expression[:80]}: {error}" for expression, error in arithmetic.items() if error), ""):
        return f"{text} does not follow from {wrong}"
    if claimed.unit == PERCENT and any(
        d.unit == POINTS and "/" not in d.formula and states(claimed, d.value, PERCENT) for d in derivations
    ):
        return f"{text} is a difference of percentages: write it in percentage points"
    if given:
        result = given[0].value / (claimed.figure.scale if given[0].is_ratio else claimed.readings[0][1])
        if _POWER_OF_TEN.search(given[0].written) and states_but_for_scale(claimed, result):
            return f"the cited figures in {given[0].written[:120]} give {text} only with an assumed power of ten"
        return f"{text} is not the result of {given[0].written[:120]}, which is {result:.4g}: correct one or the other"
    if twin := next((fact for fact in facts if _is_twin(claimed, fact)), None):
        if twin.figure.text == text:
            return f"{text} has another scale or unit in {twin.source}: give its own"
        return f"{twin.source} has {twin.figure.text}, which is not {text}: check the scale and the unit"
    where = ", ".join(ids) if len(ids) < 4 else "the cited passages"
    mend = "correct it, cite its passage, or add its arithmetic to the citation: [ids = a / b - 1]"
    return f"{text} is not in {where}: {mend}"


def _is_twin(one: Fact, other: Fact) -> bool:
    is_telling = (
        len(significant_digits(one)) > 2
        or min(one.figure.scale, other.figure.scale) > 1
        or (one.measure and other.measure)
    )
    return bool(significant_digits(one) == significant_digits(other) and other.is_quantity and is_telling)

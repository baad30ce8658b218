"""Redoing the arithmetic that a citation gives.

It is redone on the true values of its inputs, with conversions such as `* 100` and `/ 1000` left out, so that no
expression can turn millions into billions. Arithmetic that is right only as it is typed leaves a doubt.
"""

import ast
import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice, product
from typing import NamedTuple

from fsr_core.citations.rules.arithmetic import calculate, evaluate, parse
from fsr_core.citations.rules.derivations import Derivation
from fsr_core.citations.rules.facts import Fact
from fsr_core.citations.rules.matching import rounds_to, states_but_for_scale
from fsr_core.citations.rules.words import pattern
from fsr_core.text.numerals import DIGITS, read_number
from fsr_core.text.periods import WEEKS_OF_QUARTERS
from fsr_core.text.quantities import Figure
from fsr_core.text.units import PERCENT, POINTS, RATIOS, TIMES, is_currency

# How many hours, days, weeks, months or quarters a longer period has.
_CALENDAR = {3, 4, 7, 12, 24, 30, 60, 90, 91, 360, 365, 366, 3600, 8760, *WEEKS_OF_QUARTERS}
_RATE = pattern("rate")
_MOST_READINGS = 64


class _Meaning(NamedTuple):
    """What a number in an expression stands for: a fact, or else a constant."""

    value: float
    fact: Fact | None = None
    is_amount: bool | None = False
    """None for a bare number, which may be a count or a ratio."""
    is_assumed: bool = False


def redo(expression: str, facts: Sequence[Fact], claimed: Fact) -> list[Derivation]:
    """What the expression may come to, as the claimed figure. Raises ValueError, saying how to mend it."""
    # Models often add the result, as in "5 / 4 - 1 = 25%".
    expression = re.split("[=≈]", expression)[0].strip()
    printed = {
        digits: fact.figure.number
        for fact in facts
        for digits in re.findall(DIGITS, fact.figure.text)[:1]
        if fact.figure.scale < 1e4 or fact.figure.text.isascii()
    }
    typed = re.sub(DIGITS, lambda n: f"{printed.get(n[0], read_number(n[0])[0]):.15g}", expression)
    tree, result = parse(typed), calculate(typed)
    jobs = dict(_jobs(tree, "factor"))
    meanings = [_meanings(evaluate(leaf), job, facts, claimed) for leaf, job in jobs.items()]
    derivations: list[Derivation] = []
    for choice in islice(product(*meanings), _MOST_READINGS):
        try:
            derivations += _read(expression, tree, dict(zip(jobs, choice, strict=True)), claimed)
        except ValueError:
            continue
    if not derivations:
        raise ValueError("it must combine figures of the cited passages, like with like")
    first, figure = derivations[0], claimed.figure
    as_typed = result * (100 if figure.unit == PERCENT and first.is_ratio and "100" not in typed else 1)
    unread = any(fact.lacks_scale or fact.measure for fact in first.inputs) and figure.unit not in RATIOS
    fits = states_but_for_scale(claimed, result) if unread else rounds_to(as_typed, figure)
    lacks_unit = not first.is_ratio and first.inputs[0].figure.scale > 1 == claimed.readings[0][1]
    if fits and len(first.inputs) > 1 and not lacks_unit and (first.unit, figure.unit) != (POINTS, PERCENT):
        doubt = f"{expression[:80]} gives {figure.text} as typed, but its units or scales could not be confirmed"
        formula = f"({first.formula}) * {abs(claimed.value / (first.value or 1))!r}"
        derivations.append(replace(first, formula=formula, unit=claimed.unit, is_ratio=False, doubt=doubt))
    return derivations


def _read(
    expression: str, tree: ast.expr, meanings: Mapping[ast.Constant, _Meaning], claimed: Fact
) -> Iterator[Derivation]:
    """With one meaning for each number. Raises ValueError where they do not go together."""
    used = [(meaning.fact, meaning.value) for meaning in meanings.values() if meaning.fact]
    if not used:
        return
    inputs, is_amount = list(dict.fromkeys(used)), _is_amount(tree, meanings)
    facts, measures = [fact for fact, _ in inputs], [claimed.measure, *(fact.measure for fact, _ in inputs)]
    factors = [next((f for m in measures if m.unit and (f := fact.measure.factor_to(m))), 1) for fact in facts]
    names = {
        leaf: f"{{{inputs.index((m.fact, m.value))}}}" if m.fact else f"{m.value:g}" for leaf, m in meanings.items()
    }
    doubts = [f"{m.value:g} is in no cited passage" for m in meanings.values() if m.is_assumed]
    doubts += ["it uses one figure three times"] * (max(Counter(used).values()) > 2)
    derivation = Derivation(
        _formula(tree, names),
        tuple(facts),
        "",
        written=expression,
        read_as=tuple(value * factor for (_, value), factor in zip(inputs, factors, strict=True)),
        is_ratio=not is_amount,
        doubt=f"check {expression[:80]}: {doubts[0]}" if doubts else "",
    )
    readings = [derivation]
    if not is_amount and any(fact.lacks_scale for fact in facts) and len(facts) > 1:
        # A table that gives no scale is taken to have that of the other inputs.
        scale = max(fact.readings[0][1] for fact in facts)
        values = (
            v * (scale if f.position and f.lacks_scale else 1) for f, v in zip(facts, derivation.values, strict=True)
        )
        readings.append(replace(derivation, read_as=tuple(values)))
    if not is_amount and re.search(r"[*x×] ?100\b|\b100 ?[*x×]", expression) and not claimed.figure.unit:
        readings.append(replace(derivation, formula=f"({derivation.formula}) * 100"))
    is_share = not is_amount and (len(used) == 1 or "/" in expression)
    if is_share and claimed.measure.out_of and not (claimed.unit or any(fact.measure for fact in facts)):
        readings.append(replace(derivation, formula=f"({derivation.formula}) * {claimed.measure.out_of}"))
    for each in readings:
        # Only "new / old - 1" tells by its form that a positive result is a rise.
        way = -1 if each.value < 0 else int(bool(re.search(r"/.*- ?1\b(?![.,]\d)", expression)))
        yield from (replace(each, unit=unit, direction=way) for unit in _units(each.formula, facts, is_amount))


def _formula(node: ast.expr, names: Mapping[ast.Constant, str]) -> str:
    match node:
        case ast.BinOp():
            sign = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"}[type(node.op)]
            return f"({_formula(node.left, names)} {sign} {_formula(node.right, names)})"
        case ast.UnaryOp():
            return f"({'-' * isinstance(node.op, ast.USub)}{_formula(node.operand, names)})"
    assert isinstance(node, ast.Constant)
    return names[node]


def _jobs(node: ast.expr, job: str) -> Iterator[tuple[ast.Constant, str]]:
    """Each number, and whether it is a term, a factor, or fixed by the form: an exponent, or an average's divisor."""
    match node:
        case ast.Constant():
            yield node, job
        case ast.UnaryOp():
            yield from _jobs(node.operand, job)
        case ast.BinOp():
            own = job if job == "fixed" else "term" if _is_sum(node) else "factor"
            averages = isinstance(node.op, ast.Div) and 1 < _terms(node.left) == evaluate(node.right)
            yield from _jobs(node.left, own)
            yield from _jobs(node.right, "fixed" if averages or isinstance(node.op, ast.Pow) else own)


def _terms(node: ast.expr) -> int:
    """How many terms the sum has that it is, or that it ends in as `a * (b + c)` does."""
    match node:
        case ast.BinOp(op=ast.Add() | ast.Sub()):
            return sum(_terms(side) if _is_sum(side) else 1 for side in (node.left, node.right))
        case ast.BinOp(op=ast.Mult()):
            return _terms(node.right)
    return 1


def _is_sum(node: ast.expr) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub)


def _meanings(number: float, job: str, facts: Sequence[Fact], claimed: Fact) -> list[_Meaning]:
    if not number or (job == "fixed" and number < 3000):
        return [_Meaning(number, is_amount=None if job == "term" else False)]
    meanings = []
    if number in (1, 100) or (job == "factor" and math.log10(number).is_integer()):
        meanings.append(_Meaning(1.0))
    readings = [(fact, *each) for fact in facts if fact.value for each in fact.readings]
    found = [(number * scale, fact, unit) for fact, unit, scale in readings if fact.figure.number == number]
    if not found and not meanings:
        # An input may be rounded and rescaled, as 117.2 for 117,154 million.
        written = Figure("", 0, 0, number, len(f"{number:.12g}".partition(".")[2]))
        found = [
            (value * power, fact, unit)
            for fact, unit, scale in readings
            for power in ((1, 0.01) if unit == PERCENT else (1, 1e3, 1e4, 1e6, 1e8, 1e9, 1e12, 1e-3))
            if abs((exact := fact.figure.number * scale / power) - number) <= exact * 0.03 and rounds_to(exact, written)
            for value in (exact, number)
            if fact.is_quantity
        ]
    distinct: dict[tuple[float, str], _Meaning] = {}
    for value, fact, unit in sorted(found, key=lambda each: not each[1].is_quantity):
        is_bare = not (unit or fact.measure) and value == fact.figure.number
        distinct.setdefault((value, unit), _Meaning(value, fact, None if is_bare else unit not in RATIOS))
    meanings += distinct.values()
    if job == "factor" and (number in _CALENDAR or (number.is_integer() and number < 100 and number not in (1, 10))):
        is_rate = number in _CALENDAR and _RATE.search(f"{claimed.words} {claimed.caption}")
        meanings.insert(0 if is_rate else len(meanings), _Meaning(number, is_assumed=not is_rate))
    # In "$1.7 million for 1,000 people", the thousand is no conversion.
    counts = (f.value for f in claimed.line if f is not claimed and f.is_quantity and not (f.unit or f.measure))
    if job == "factor" and number >= 10 and math.log10(number).is_integer() and number in counts:
        meanings.append(_Meaning(number, is_assumed=True))
    if not meanings:
        raise ValueError(f"{number:.12g} is in no cited passage: cite its passage, or write out how it follows")
    return meanings


def _is_amount(node: ast.expr, meanings: Mapping[ast.Constant, _Meaning]) -> bool | None:
    """Whether the node is an amount and not a ratio. Raises ValueError where one is added to the other."""
    match node:
        case ast.BinOp():
            left, right = _is_amount(node.left, meanings), _is_amount(node.right, meanings)
            if isinstance(node.op, ast.Add | ast.Sub):
                if {left, right} == {True, False}:
                    raise ValueError("unlike terms")
                return right if left is None else left
            if isinstance(node.op, ast.Div):
                return left if right is False else None if left and right is None else False
            return left or right or (None if None in (left, right) else False)
        case ast.UnaryOp():
            return _is_amount(node.operand, meanings)
    assert isinstance(node, ast.Constant)
    return meanings[node].is_amount


def _units(formula: str, inputs: Sequence[Fact], is_amount: bool | None) -> list[str]:
    """The units that the result may have. One amount over another is a ratio, or a price."""
    units = {fact.unit for fact in inputs}
    if units == {PERCENT} and formula == "({0} - {1})":
        return [POINTS, ""]
    amounts = sorted(filter(is_currency, units)) or [""]
    return amounts if is_amount else [PERCENT, POINTS, TIMES, *amounts] if units - RATIOS else [PERCENT, POINTS, TIMES]

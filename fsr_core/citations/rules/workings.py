"""Redoing the arithmetic that a citation gives.

It is redone on the true values of its inputs, with conversions such as `* 100` and `/ 1000` left out. So no
expression can turn millions into billions, and a constant can only do the few jobs that constants have.
"""

import ast
import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product
from typing import NamedTuple

from fsr_core.citations.rules.arithmetic import evaluate, parse
from fsr_core.citations.rules.derivations import Derivation
from fsr_core.citations.rules.facts import Fact
from fsr_core.citations.rules.figures import Figure
from fsr_core.citations.rules.matching import rounds_to
from fsr_core.citations.rules.units import PERCENT, POINTS, RATIOS, is_currency

# The months, weeks and days in a period, and how many things an average is taken over.
_COUNTS = {*range(2, 15), 24, 26, 30, 39, 40, 52, 53, 60, 90, 91, 92, 98, 360, 365}
_RATE = re.compile(
    r"\b(?:per\b(?! ?cent)|each|averag|mean|annuali[sz]|run.rate|days|weeks|daily|(?:week|month)ly"
    r"|an? (?:hour|day|week|month|quarter|year)\b(?! earlier| ago| before))|[每均天]|年化",
    re.I,
)
_MOST_READINGS = 200


class _Meaning(NamedTuple):
    """What a number in an expression stands for: a fact, or else a constant."""

    value: float
    fact: Fact | None = None
    is_amount: bool = False


def redo(expression: str, facts: Sequence[Fact], words: str) -> list[Derivation]:
    """What the expression may come to, for a claim with these words. Raises ValueError, saying how to mend it."""
    # Models often add the result, as in "5 / 4 - 1 = 25%".
    expression = re.split("[=≈]", expression)[0].strip()
    tree = parse(expression)
    evaluate(tree)
    jobs = dict(_jobs(tree, "factor"))
    meanings = [_meanings(evaluate(leaf), job, facts, words) for leaf, job in jobs.items()]
    # Only "new / old - 1" tells by its form that a positive result is a rise.
    is_growth = bool(re.search(r"/.*- ?1\b(?![.,]\d)", expression))
    derivations: list[Derivation] = []
    for choice in islice(product(*meanings), _MOST_READINGS):
        uses = Counter(meaning.fact for meaning in choice if meaning.fact)
        counts = sum(not meaning.fact and meaning.value != 1 for meaning in choice)
        if not uses or max(uses.values()) > 2 or counts > 2:
            continue
        for leaf, meaning in zip(jobs, choice, strict=True):
            leaf.value = meaning.value
        try:
            is_amount, result = _is_amount(tree, dict(zip(jobs, choice, strict=True))), evaluate(tree)
        except ValueError:
            continue
        way = -1 if result < 0 else int(is_growth)
        units = _units(expression, list(uses), is_amount)
        derivations += (Derivation(expression, result, unit, tuple(uses), way) for unit in units)
    if not derivations:
        raise ValueError("it must combine figures of the cited passages, like with like")
    return derivations


def divides_by_a_count(expressions: Sequence[str]) -> bool:
    return any(int(count) in _COUNTS for count in re.findall(r"/ ?(\d{1,3})(?![\d.,])", " ".join(expressions)))


def _jobs(node: ast.expr, job: str) -> Iterator[tuple[ast.Constant, str]]:
    """Each number, and whether it is a term, a factor or part of an exponent."""
    match node:
        case ast.Constant():
            yield node, job
        case ast.UnaryOp():
            yield from _jobs(node.operand, job)
        case ast.BinOp():
            own = job if job == "exponent" else "term" if isinstance(node.op, ast.Add | ast.Sub) else "factor"
            yield from _jobs(node.left, own)
            yield from _jobs(node.right, "exponent" if isinstance(node.op, ast.Pow) else own)


def _meanings(number: float, job: str, facts: Sequence[Fact], words: str) -> list[_Meaning]:
    if job == "exponent" and number.is_integer() and number < 3000:
        return [_Meaning(number)]
    meanings = []
    if number in (1, 100) or (job == "factor" and number and math.log10(number).is_integer()):
        meanings.append(_Meaning(1.0))
    if job == "factor" and number in _COUNTS and _RATE.search(words):
        meanings.append(_Meaning(number))
    readings = [(fact, *each) for fact in facts if fact.figure.role != "name" and fact.value for each in fact.readings]
    found = [(number * scale, fact, unit) for fact, unit, scale in readings if fact.figure.number == number]
    if not found and not meanings:
        # An input may be rounded and rescaled, as 117.2 for 117,154 million.
        written = Figure("", 0, 0, number, len(f"{number:.12g}".partition(".")[2]))
        found = [
            (value * power, fact, unit)
            for fact, unit, scale in readings
            for power in ((1, 0.01) if unit == PERCENT else (1, 1e3, 1e4, 1e6, 1e8, 1e9, 1e12))
            if abs((exact := fact.figure.number * scale / power) - number) <= exact * 0.03 and rounds_to(exact, written)
            for value in (exact, number)
        ]
    distinct: dict[tuple[float, str], _Meaning] = {}
    for value, fact, unit in found:
        distinct.setdefault((value, unit), _Meaning(value, fact, unit not in RATIOS))
    if not meanings and not distinct:
        mend = 'say what the rate is per, such as "a week"' if number in _COUNTS else "write out how it follows"
        raise ValueError(f"{number:.12g} is in no cited passage: cite its passage, or {mend}")
    return [*meanings, *distinct.values()]


def _is_amount(node: ast.expr, meanings: Mapping[ast.Constant, _Meaning]) -> bool:
    """Whether the node is an amount and not a ratio. Raises ValueError where one is added to the other."""
    match node:
        case ast.BinOp():
            left, right = _is_amount(node.left, meanings), _is_amount(node.right, meanings)
            if isinstance(node.op, ast.Add | ast.Sub) and left != right:
                raise ValueError("unlike terms")
            return left and not right if isinstance(node.op, ast.Div) else left or right
        case ast.UnaryOp():
            return _is_amount(node.operand, meanings)
    return isinstance(node, ast.Constant) and meanings[node].is_amount


def _units(expression: str, inputs: Sequence[Fact], is_amount: bool) -> set[str]:
    """The units that the result may have. One amount over another is a ratio, or a price."""
    units = {fact.unit for fact in inputs}
    if units == {PERCENT} and len(inputs) == 2 and re.fullmatch(r"[\d.% ]+[-−–][\d.% ]+", expression):
        return {POINTS}
    amounts = set(filter(is_currency, units)) or {"" for _ in units - RATIOS}
    return amounts if is_amount else amounts | RATIOS

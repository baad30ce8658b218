"""Redoing the arithmetic that a citation gives.

It is redone on the true values of its inputs, with conversions such as `* 100` and `/ 1000` left out. So no
expression can turn millions into billions, and a constant can only do the few jobs that constants have.
"""

import ast
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, product

from fsr_core.citations.rules.arithmetic import evaluate, parse
from fsr_core.citations.rules.derivations import Derivation
from fsr_core.citations.rules.facts import Fact
from fsr_core.citations.rules.figures import PERCENT, POINTS, TIMES, Figure, is_currency
from fsr_core.citations.rules.matching import rounds_to

# Months, quarters, weeks and days in a period, and how many things an average is taken over.
_COUNTS = {*range(2, 15), 24, 26, 30, 39, 40, 52, 53, 60, 90, 91, 92, 98, 360, 365}
_RATE = re.compile(
    r"\b(?:per|each|averag|mean|annual|run.rate|(?:a |every )?(?:day|week|month)|daily|a (?:year|quarter))|[每均天]|年化",
    re.I,
)
_MOST_READINGS = 200

Option = tuple[float, Fact | None]


def redo(expression: str, facts: Sequence[Fact], words: str) -> list[Derivation]:
    """What the expression may come to. Raises ValueError, saying how to mend it."""
    # Models often add the result, as in "5 / 4 - 1 = 25%".
    expression = re.split("[=≈]", expression)[0].strip()
    tree = parse(expression)
    evaluate(tree)
    leaves = list(_leaves(tree, None, False))
    options = [_options(evaluate(leaf), job, facts, words) for leaf, job in leaves]
    if any(
        isinstance(node, ast.BinOp)
        and not isinstance(node.op, ast.Add | ast.Mult)
        and ast.dump(node.left) == ast.dump(node.right)
        for node in ast.walk(tree)
    ):
        raise ValueError("an input cancels itself")
    derivations = []
    for choice in islice(product(*options), _MOST_READINGS):
        inputs = [fact for _, fact in choice if fact]
        counts = sum(not fact and value != 1 for value, fact in choice)
        if not inputs or len(leaves) < 2 or max(Counter(inputs).values()) > 2 or counts > 2:
            continue
        for (leaf, _), (value, _) in zip(leaves, choice, strict=True):
            leaf.value = value
        try:
            _check_terms(tree, {leaf: fact for (leaf, _), (_, fact) in zip(leaves, choice, strict=True)})
            result = evaluate(tree)
        except ValueError:
            continue
        is_growth = bool(re.search(r"/.*- ?1\b(?![.,]\d)|-.*\) ?/", expression)) and not re.match(
            r"\(?1 ?-", expression
        )
        way = -1 if result < 0 else int(is_growth and bool(re.search(r"- ?1\b(?![.,]\d)", expression)))
        derivations += (
            Derivation(expression, result, unit, tuple(dict.fromkeys(inputs)), way) for unit in _units(tree, inputs)
        )
    if not derivations:
        raise ValueError("it must combine figures of the cited passages, like with like")
    return derivations


def _leaves(node: ast.expr, op: ast.operator | None, in_exponent: bool) -> Iterator[tuple[ast.Constant, str]]:
    match node:
        case ast.Constant():
            yield node, "exponent" if in_exponent else "term" if isinstance(op, ast.Add | ast.Sub) else "factor"
        case ast.UnaryOp():
            yield from _leaves(node.operand, op, in_exponent)
        case ast.BinOp():
            yield from _leaves(node.left, node.op, in_exponent)
            yield from _leaves(node.right, node.op, in_exponent or isinstance(node.op, ast.Pow))


def _options(number: float, job: str, facts: Sequence[Fact], words: str) -> list[Option]:
    """What a number in an expression may stand for: a constant, or a fact's true value."""
    if job == "exponent" and number <= 100:
        return [(number, None)]
    options: list[Option] = []
    if number in (1, 100) or (job == "factor" and number and math.log10(number).is_integer()):
        options.append((1.0, None))
    if job == "factor" and number in _COUNTS and _RATE.search(words):
        options.append((number, None))
    usable = [fact for fact in facts if fact.figure.role != "name" and fact.figure.number]
    found = [(number * scale, fact) for fact in usable if fact.figure.number == number for _, scale in fact.readings]
    if not found and not options:
        written = f"{number:.12g}"
        figure = Figure(written, 0, 0, number, len(written.partition(".")[2]))
        found = [
            (value, fact)
            for fact in usable
            for unit, scale in fact.readings
            for power in ((1, 0.01) if unit == PERCENT else (1, 1e3, 1e4, 1e6, 1e8, 1e9, 1e12))
            if rounds_to(exact := fact.figure.number * scale / power, figure) and abs(exact - number) <= exact * 0.03
            for value in (exact * power, number * power)
        ]
    options += {value: (value, fact) for value, fact in reversed(found)}.values().__reversed__()
    if not options:
        raise ValueError(
            f"{number:.12g} is in no cited passage: cite the passage that gives it, or write out how it follows"
        )
    return options


def _check_terms(node: ast.expr, facts: dict[ast.Constant, Fact | None]) -> bool:
    """Whether the node is an amount and not a ratio. Raises ValueError where one is added to the other."""
    match node:
        case ast.BinOp():
            left, right = _check_terms(node.left, facts), _check_terms(node.right, facts)
            if isinstance(node.op, ast.Add | ast.Sub) and left != right:
                raise ValueError
            return left and not right if isinstance(node.op, ast.Div) else left or right
        case ast.UnaryOp():
            return _check_terms(node.operand, facts)
    fact = facts.get(node) if isinstance(node, ast.Constant) else None
    return bool(
        fact
        and fact.unit not in (PERCENT, POINTS, TIMES)
        and isinstance(node, ast.Constant)
        and evaluate(node) >= 1
        or fact
        and is_currency(fact.unit)
    )


def _units(tree: ast.expr, inputs: Sequence[Fact]) -> set[str]:
    """The units that the result may have. The difference of two percentages is in points."""
    units = {fact.unit for fact in inputs}
    operators = {type(node.op) for node in ast.walk(tree) if isinstance(node, ast.BinOp)}
    if units == {PERCENT} and len(inputs) == 2 and operators == {ast.Sub}:
        return {POINTS}
    amounts = {unit for unit in units if is_currency(unit)} or units - {PERCENT, POINTS}
    return amounts | {PERCENT, POINTS, TIMES} if ast.Div in operators or not amounts else amounts

"""The arithmetic in a citation, and the agents' calculator."""

import ast
import math
import operator
import re
import unicodedata
from collections.abc import Callable

_OPERATORS: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
}
_SIGNS = str.maketrans({"×": "*", "x": "*", "÷": "/", "−": "-", "–": "-", "^": "**"} | dict.fromkeys("$€£¥\\"))
_LONGEST = 1000


def calculate(expression: str) -> float:
    """The value of numbers joined by `+ - * / ^` and brackets. Raises ValueError, saying what is wrong."""
    return evaluate(parse(expression))


def parse(expression: str) -> ast.expr:
    if len(expression) > _LONGEST:
        raise ValueError(f"an expression may have at most {_LONGEST} characters")
    source = unicodedata.normalize("NFKC", expression).translate(_SIGNS)
    source = re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", source)
    source = re.sub(r"([\d.]+) ?%(?! *[\d(])", r"(\1/100)", source)
    try:
        if re.fullmatch(r"[\d\s.eE+*/()-]+", source):
            return ast.parse(" ".join(source.split()), mode="eval").body
    except SyntaxError:
        pass
    raise ValueError("write only numbers, + - * / ^ and matching brackets")


def evaluate(node: ast.expr) -> float:
    match node:
        case ast.Constant(value=int() | float() as number):
            value = float(str(number))
        case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
            value = evaluate(operand) * (-1 if isinstance(sign, ast.USub) else 1)
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
            operands = evaluate(left), evaluate(right)
            try:
                value = _OPERATORS[type(op)](*operands)
            except ZeroDivisionError:
                raise ValueError("division by zero") from None
            except (OverflowError, ValueError):
                raise ValueError("the power is too large, or not a real number") from None
        case _:
            raise ValueError("write only numbers, + - * / ^ and matching brackets")
    if not math.isfinite(value):
        raise ValueError("the result is too large")
    return value

"""Whether the condition of a conditional format is met, where it is a plain comparison."""

import re
from collections.abc import Callable

from fsr_core.retrieval.readers.office.cell_styles import CellValue
from fsr_core.retrieval.readers.office.number_formats import COMPARISONS
from fsr_core.retrieval.readers.office.package import Element
from fsr_core.retrieval.readers.office.sheets import Place, place_of

_OPERATORS = {
    **{"equal": ["="], "notEqual": ["<>"], "lessThan": ["<"], "lessThanOrEqual": ["<="]},
    **{"greaterThan": [">"], "greaterThanOrEqual": [">="], "between": [">=", "<="], "notBetween": ["<", ">"]},
}
_TERM = r'"[^"]*"|-?\d+(?:\.\d+)?|\$?[A-Z]{1,3}\$?\d+'
_COMPARISON = re.compile(rf"({_TERM}) ?(<>|[<>]=?|=) ?({_TERM})")


def is_met(rule: Element, place: Place, first: Place, value_at: Callable[[Place], CellValue]) -> bool | None:
    """None where that cannot be told. The rule's formulas are written for the `first` of its cells."""

    def term(text: str) -> CellValue:
        if text.startswith('"'):
            return text[1:-1]
        if not text.lstrip("$")[0].isalpha():
            return float(text)
        y, x = place_of(text.replace("$", ""))
        return value_at(
            (y + (place[0] - first[0]) * ("$" not in text[1:]), x + (place[1] - first[1]) * (text[0] != "$"))
        )

    kind, formulas = rule.get("type"), [one.text or "" for one in rule.iterchildren("{*}formula", "{*}f")]
    if kind in ("iconSet", "dataBar", "colorScale"):
        return isinstance(value_at(place), float)
    if kind == "containsText" and rule.get("text"):
        return rule.get("text").lower() in _plain(value_at(place))
    if kind == "containsErrors":
        return _plain(value_at(place)).startswith("#")
    if kind == "expression" and (found := _COMPARISON.fullmatch("".join(formulas))):
        return _compared(term(found[1]), found[2], term(found[3]))
    if (
        kind == "cellIs"
        and rule.get("operator") in _OPERATORS
        and all(re.fullmatch(_TERM, formula) for formula in formulas)
    ):
        pairs = zip(_OPERATORS[rule.get("operator")], formulas, strict=False)
        met = (_compared(value_at(place), sign, term(formula)) for sign, formula in pairs)
        return any(met) if rule.get("operator") == "notBetween" else all(met)
    return None


def _compared(a: CellValue, sign: str, b: CellValue) -> bool:
    """As in Excel, any text is greater than any number, and an empty cell beside a number is 0."""
    numeric = all(isinstance(one, float) or not one for one in (a, b))
    keys = [(0, one or 0.0, "") if numeric or isinstance(one, float) else (1, 0.0, _plain(one)) for one in (a, b)]
    return bool(COMPARISONS[sign](*keys))


def _plain(value: CellValue) -> str:
    return ("".join(text for text, _ in value) if isinstance(value, list) else str(value)).lower()

"""Like for like: the ways in which a column's cells are not the same kind of thing."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from fsr_core.tables.figures import figure_in
from fsr_core.tables.measures import standard_measure, terms_of
from fsr_core.tables.spans import span_in
from fsr_core.tables.table_file import Cell

Respect = Literal["period", "length of period", "currency", "unit", "definition"]
_MOST_GROUPS, _MOST_ROWS = 6, 3


@dataclass(frozen=True)
class Unlikeness:
    respect: Respect
    groups: tuple[tuple[str, tuple[str, ...]], ...]
    """Each variant, with the rows that have it."""

    @cached_property
    def facts(self) -> set[tuple[str, str, str]]:
        return {(self.respect, variant, row) for variant, rows in self.groups for row in rows}

    @property
    def details(self) -> str:
        """Such as `June 30, 2031 (Acme); July 2, 2031 (Bolt, Crane)`."""
        shown = [
            f"{variant} ({'; '.join(rows[:_MOST_ROWS])}{f'; +{len(rows) - _MOST_ROWS}' * (len(rows) > _MOST_ROWS)})"
            for variant, rows in self.groups[:_MOST_GROUPS]
        ]
        return ", ".join(shown) + ", …" * (len(self.groups) > _MOST_GROUPS)

    def __str__(self) -> str:
        return f"The cells differ in {self.respect}: {self.details}."


def unlikenesses(cells: Mapping[str, Cell]) -> tuple[Unlikeness, ...]:
    """`cells` are one column's, by their rows' names. Only figures are compared."""
    figures = {row: cell for row, cell in cells.items() if figure_in(cell.value)}
    found = []
    for respect, variant_of in _RESPECTS.items():
        groups: defaultdict[Hashable, list[tuple[str, str]]] = defaultdict(list)
        for row, cell in figures.items():
            key, words = variant_of(cell)
            if words:
                groups[key].append((words, row))
        if len(groups) > 1:
            variants = ((members[0][0], tuple(row for _, row in members)) for members in groups.values())
            found.append(Unlikeness(respect, tuple(variants)))
    return tuple(found)


def by_warning(columns: Iterable[tuple[str, Sequence[Unlikeness]]]) -> dict[Unlikeness, list[str]]:
    """Each warning once, with its columns' names. One that only lacks some rows of another is told with that one."""
    pairs = [(name, warning) for name, warnings in columns for warning in warnings]
    fullest_first = sorted((warning for _, warning in pairs), key=lambda warning: -len(warning.facts))
    grouped: dict[Unlikeness, list[str]] = {}
    for name, warning in pairs:
        grouped.setdefault(next(one for one in fullest_first if warning.facts <= one.facts), []).append(name)
    return grouped


def _period(cell: Cell) -> tuple[Hashable, str]:
    span = span_in(cell.period)
    words = span.end_in_words if span.year else cell.period
    return words.casefold(), words


def _length(cell: Cell) -> tuple[Hashable, str]:
    months = span_in(cell.period).months
    return months, f"{months} months" * bool(months)


def _currency(cell: Cell) -> tuple[Hashable, str]:
    figure = figure_in(cell.value)
    return (figure.currency, figure.currency) if figure else ("", "")


def _unit(cell: Cell) -> tuple[Hashable, str]:
    figure = figure_in(cell.value)
    words = (figure.unit or ("money" if figure.currency else "no unit")) if figure else ""
    return terms_of(words) or words, words


def _definition(cell: Cell) -> tuple[Hashable, str]:
    """A label that the glossary knows only by how it starts, such as a profit attributable to someone, says more."""
    if cell.by == "formula":
        return "", ""
    standard, terms = standard_measure(cell.basis), terms_of(cell.basis)
    return (standard, terms in standard.names) if standard else terms, cell.basis


_RESPECTS: dict[Respect, Callable[[Cell], tuple[Hashable, str]]] = {
    "period": _period,
    "length of period": _length,
    "currency": _currency,
    "unit": _unit,
    "definition": _definition,
}

"""Changes, shares and totals that code recomputes without being given the arithmetic.

Each further pair of inputs is one more way to accept a wrong figure by chance. So inputs come only from the claim, from
the rows just above it, and from the line of a passage that the claim names: never from a whole table. And only what the
claim's own words call for is tried: a change needs a word of change, and a share a word of share.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise, permutations

from fsr_core.citations.rules.facts import Fact
from fsr_core.citations.rules.senses import direction, in_change_cell, is_level, later_first, naming, period, phrase
from fsr_core.citations.rules.units import PERCENT, POINTS, TIMES, same_unit
from fsr_core.citations.rules.words import stems

_SHARE = re.compile(
    r"(?:%|cent|\)|half|thirds?|quarters?|fifths?) of\b|share|margin|account|ma[dk]e up|占|率|比[例重]", re.I
)
_TOTAL = re.compile(r"total|together|combined|in all|\b(?:sum|plus|within)\b|at least|[合总共]", re.I)
_COMPARISON = re.compile(r"than|gap|differ|exceed|ahead|behind|spread|improv|beat|short|[比差高低多少]", re.I)
_MOST_INPUTS = 4


@dataclass(frozen=True)
class Derivation:
    arithmetic: str
    value: float
    """In base units: dollars and not millions, a fraction and not a percentage."""
    unit: str
    inputs: tuple[Fact, ...]
    direction: int = 0
    """Which way it moved, where the order of its inputs in time is known."""


def from_claim(claimed: Fact, known: Sequence[Fact]) -> Iterator[Derivation]:
    """From the figures of the same sentence or row that are already supported, given in the order they stand."""
    if claimed.position and any(fact.position == claimed.position for fact in known):
        # "117.2 (+41%)" compares a cell with the one before it.
        near = [fact for fact in known if claimed.position - fact.position in (0, 1)]
        in_order = True
    else:
        nearest = sorted(known, key=lambda fact: _distance(fact, claimed))[:_MOST_INPUTS]
        near, in_order = [fact for fact in known if fact in nearest], False
    for one, other in combinations(near, 2):
        yield from _changes(claimed, one, other, in_order)
        yield from _parts(claimed, one, other)
    for step, level in permutations(near, 2):
        yield from _from_step(claimed, step, level)
    yield from _total(claimed, [fact for fact in known if same_unit(fact.unit, claimed.unit)])


def from_rows_above(claimed: Fact, rows: Sequence[Sequence[Fact]]) -> Iterator[Derivation]:
    """For a row of changes, shares or totals. `rows` end with the one directly above."""

    def cells(position: int, rows: Sequence[Sequence[Fact]]) -> list[Fact]:
        return [cell for row in rows if (cell := next((f for f in row if f.position == position), None))]

    for row in rows[-2:]:
        for previous, cell in pairwise(cells(claimed.position - 1, [row]) + cells(claimed.position, [row])):
            yield from _changes(claimed, previous, cell, in_order=True)
    for one, other in combinations(cells(claimed.position, rows[-3:]), 2):
        yield from _changes(claimed, one, other)
        yield from _parts(claimed, one, other)
    yield from _total(claimed, cells(claimed.position, rows))


def from_passages(claimed: Fact, facts: Sequence[Fact], repeated: Sequence[Fact]) -> Iterator[Derivation]:
    """From the row that the claim names or repeats a figure of, and from a passage of prose with few figures."""
    quantities = [fact for fact in facts if fact.figure.role == "quantity"]
    all_rows = list({id(fact.line): fact.line for fact in quantities if fact.position}.values())
    rows = _named_rows(claimed.row or claimed.text, all_rows)
    own_rows = _named_rows(claimed.row or phrase(claimed), all_rows) or rows
    for row in {id(row): row for row in own_rows + [fact.line for fact in repeated[:2] if fact.position]}.values():
        for cells in _by_unit([fact for fact in row if fact.position]):
            # Without dates to pair them by, statements set a period beside the one it is compared with.
            dated = all(period(cell, "year") for cell in cells) and len(cells) <= _MOST_INPUTS
            for one, other in combinations(cells, 2) if dated else pairwise(cells):
                if period(one, "span") == period(other, "span"):
                    yield from _changes(claimed, one, other)
    for position in {fact.position for row in rows[1:] for fact in row} - {0}:
        column = [fact for row in rows for fact in row if fact.position == position]
        for one, other in combinations(column, 2):
            yield from (each for each in _changes(claimed, one, other) if each.unit != PERCENT)
            yield from _parts(claimed, one, other)
        # To name two rows with "and" is to ask for their sum.
        yield from _total(claimed, column, asked=bool(re.search(r"\band\b|[和与及]", phrase(claimed))))
    for figures in _by_unit(_prose(claimed, [fact for fact in quantities if not fact.row and not fact.position])):
        for one, other in combinations(figures, 2) if len(figures) <= _MOST_INPUTS else ():
            yield from _changes(claimed, one, other)
            yield from _parts(claimed, one, other)


def _distance(one: Fact, other: Fact) -> tuple[int, int]:
    return abs(one.position - other.position), abs(one.figure.start - other.figure.start)


def _by_unit(facts: Sequence[Fact]) -> list[list[Fact]]:
    return [[fact for fact in facts if fact.unit == unit] for unit in dict.fromkeys(fact.unit for fact in facts)]


def _prose(claimed: Fact, facts: Sequence[Fact]) -> Sequence[Fact]:
    """The facts of the sentence most like the claim, or of its whole passage if that has few."""
    said = stems(f"{claimed.row} {claimed.text}")
    best = max(facts, key=lambda fact: len(stems(fact.text) & said), default=None)
    if not best:
        return []
    passage = [fact for fact in facts if fact.source == best.source]
    few = max(map(len, _by_unit(passage))) <= _MOST_INPUTS
    return passage if few else [fact for fact in passage if fact.line is best.line]


def _named_rows(words: str, rows: Sequence[list[Fact]]) -> list[list[Fact]]:
    """At most three rows whose labels the words hold best. Among rows of one label, the section's name picks."""
    best = max((naming(words, row[-1]) for row in rows), default=0)
    fitting = [row for row in rows if naming(words, row[-1]) == best >= 0.5]
    chosen: dict[tuple[str, str, bool], list[Fact]] = {}
    for row in sorted(fitting, key=lambda row: -len(stems(f"{row[-1].section} {row[-1].row}") & stems(words))):
        chosen.setdefault((row[-1].source, row[-1].row, row[0].unit == PERCENT), row)
    return list(chosen.values())[:3]


def _n(fact: Fact) -> str:
    return f"{fact.figure.number * (fact.figure.sign or 1):.12g}"


def _alike(one: Fact, other: Fact) -> bool:
    return same_unit(one.unit, other.unit) and bool(one.value and other.value)


def _words(claimed: Fact) -> str:
    return f"{claimed.row} {claimed.column} {claimed.text}"


def _changes(claimed: Fact, one: Fact, other: Fact, in_order: bool = False) -> Iterator[Derivation]:
    """`in_order` says that `one` is the earlier, unless their dates say otherwise."""
    if not _alike(one, other):
        return
    ordered = later_first(one, other) or ((other, one) if in_order else None)
    unit = one.unit or other.unit
    is_change = in_change_cell(claimed) or direction(claimed) or _COMPARISON.search(_words(claimed))
    for new, old in [ordered] if ordered else [(one, other), (other, one)]:
        # Whether a loss "fell" when it grew is for the reviewer.
        way = (1 if new.value > old.value else -1) if ordered and min(new.value, old.value) > 0 else 0
        if claimed.unit == TIMES:
            yield Derivation(f"{_n(new)} / {_n(old)}", new.value / old.value, TIMES, (new, old))
        elif is_change and not is_level(claimed):
            difference = POINTS if unit == PERCENT else unit
            yield Derivation(f"{_n(new)} - {_n(old)}", new.value - old.value, difference, (new, old), way)
            # Without a known order, "rose" still tells which is the base.
            if ordered or direction(claimed) * (abs(new.value) - abs(old.value)) >= 0:
                yield Derivation(f"{_n(new)} / {_n(old)} - 1", new.value / old.value - 1, PERCENT, (new, old), way)


def _parts(claimed: Fact, one: Fact, other: Fact) -> Iterator[Derivation]:
    part, whole = sorted((one, other), key=lambda fact: abs(fact.value))
    is_share = _SHARE.search(_words(claimed)) or f"({claimed.figure.text})" in claimed.text
    if is_share and _alike(part, whole) and part.unit != PERCENT:
        yield Derivation(f"{_n(part)} / {_n(whole)}", part.value / whole.value, PERCENT, (part, whole))
    if is_level(claimed):
        yield from _from_step(claimed, part, whole)
    yield from _total(claimed, [one, other])


def _from_step(claimed: Fact, step: Fact, level: Fact) -> Iterator[Derivation]:
    """`fell $1.3 billion to $23.2 billion` tells where it started, and so by what percentage it fell."""
    way = direction(step)
    start = level.value - way * abs(step.value)
    if way and start and _alike(step, level) and is_level(level) and not is_level(step):
        arithmetic = f"{_n(level)} {'-' if way > 0 else '+'} {_n(step)}"
        if is_level(claimed):
            yield Derivation(arithmetic, start, level.unit, (level, step))
        else:
            yield Derivation(f"{_n(step)} / ({arithmetic})", step.value / start, PERCENT, (step, level))


def _total(claimed: Fact, parts: Sequence[Fact], asked: bool = False) -> Iterator[Derivation]:
    if len(parts) > 1 and all(_alike(parts[0], part) for part in parts) and (asked or _TOTAL.search(_words(claimed))):
        yield Derivation(" + ".join(map(_n, parts)), sum(part.value for part in parts), parts[0].unit, tuple(parts))

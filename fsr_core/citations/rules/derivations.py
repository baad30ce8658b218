"""Changes, shares and totals that code recomputes without being given the arithmetic.

Each further pair of inputs is one more way to accept a wrong figure by chance. So inputs come only from the claim, from
the rows just above it, and from the one or two lines of a passage that the claim names: never from a whole table.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise

from fsr_core.citations.rules.facts import Fact
from fsr_core.citations.rules.figures import PERCENT, POINTS, TIMES
from fsr_core.citations.rules.matching import same_unit, states
from fsr_core.citations.rules.senses import direction, in_change_cell, is_level, later_first, period
from fsr_core.citations.rules.words import stems

_SHARE = re.compile(
    r"(?:%|cent|\)|half|thirds?|quarters?|fifths?) of\b|share|margin|account|made up|ratio|rate\b|占|率|比[例重]", re.I
)
_TOTAL = re.compile(r"total|together|combined|in all|sum\b|\band\b|plus|within|at least|[合总共]计?|[和与及]", re.I)
_COMPARISON = re.compile(r"than|gap|differ|exceed|ahead|behind|spread|improv|beat|short|[比差高低多少]", re.I)
_MOST_INPUTS = 6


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
    """From the figures of the same sentence or row that are already supported."""
    near = sorted(
        known, key=lambda fact: (abs(fact.position - claimed.position), abs(fact.figure.start - claimed.figure.start))
    )
    if (
        claimed.position
        and not re.search(r"[a-z\u4e00-\u9fff]", claimed.text)
        and any(f.position == claimed.position for f in known)
    ):
        # "117.2 (+41%)" compares a cell with the one before it.
        near = [fact for fact in near if claimed.position - fact.position in (0, 1)]
    near = [fact for fact in known if fact in near[:_MOST_INPUTS]]
    for one, other in combinations(near, 2):
        yield from _of_pair(claimed, one, other, in_order=bool(claimed.position) and not in_change_cell(claimed))
        for change, level in ((one, other), (other, one)):
            if claimed.unit == PERCENT and _alike(one, other) and is_level(level) and not is_level(change):
                # "fell $10.4 billion (3.4%) to $293.8 billion"
                sign = direction(change)
                if base := level.value - sign * abs(change.value):
                    arithmetic = f"{_n(change)} / ({_n(level)} {'-' if sign > 0 else '+'} {_n(change)})"
                    yield from [Derivation(arithmetic, change.value / base, PERCENT, (change, level))] * abs(sign)
    yield from _total(claimed, [fact for fact in known if same_unit(fact.unit, claimed.unit)])


def from_rows_above(claimed: Fact, rows: Sequence[Sequence[Fact]]) -> Iterator[Derivation]:
    """For a row of changes, shares or totals. `rows` end with the one directly above."""

    def cells(position: int, rows: Sequence[Sequence[Fact]]) -> list[Fact]:
        return [cell for row in rows if (cell := next((f for f in row if f.position == position), None))]

    if in_change_cell(claimed):
        for row in rows[-2:]:
            if len(pair := cells(claimed.position - 1, [row]) + cells(claimed.position, [row])) == 2:
                yield from _of_pair(claimed, pair[0], pair[1], in_order=True)
    if in_change_cell(claimed) or _SHARE.search(claimed.row):
        for one, other in combinations(cells(claimed.position, rows[-3:]), 2):
            yield from _of_pair(claimed, one, other)
    yield from _total(claimed, cells(claimed.position, rows))


def from_passages(claimed: Fact, words: str, facts: Sequence[Fact], repeated: Sequence[Fact]) -> Iterator[Derivation]:
    """From the sentence or row that the claim names, or from which it repeats a figure."""
    lines = {id(fact.line): fact.line for fact in facts if fact.figure.role == "quantity"}.values()
    rows = named_rows(words, [line for line in lines if line[-1].position])
    sentences = sorted(
        (line for line in lines if not line[-1].position), key=lambda line: -len(stems(line[0].text) & stems(words))
    )
    best = [line for line in sentences[:1] if len(lines) == 1 or len(stems(line[0].text) & stems(words)) > 1]
    for line in {id(line): line for line in (*rows, *best, *(fact.line for fact in repeated))}.values():
        line = [fact for fact in line if fact.figure.role == "quantity"]
        for unit in dict.fromkeys(fact.unit for fact in line):
            alike = [fact for fact in line if fact.unit == unit]
            for one, other in pairwise(alike) if len(alike) > 3 else combinations(alike, 2):
                if period(one, "span") == period(other, "span"):
                    yield from _of_pair(claimed, one, other, across_time=bool(one.position))
    for upper, lower in combinations(rows, 2):
        for one, other in ((one, other) for one in upper for other in lower if one.position == other.position > 0):
            yield from _of_pair(claimed, one, other, across_rows=True)
    for position in {fact.position for fact in rows[0]} if len(rows) > 2 else ():
        yield from _total(claimed, [fact for row in rows for fact in row if fact.position == position])


def first_stated(claimed: Fact, derivations: Iterator[Derivation]) -> list[Derivation]:
    return [each for each in derivations if states(claimed, each.value, each.unit)]


def naming(words: str, fact: Fact) -> float:
    """How much of a row's label the words hold, from 0 to 1."""
    label = stems(re.sub(r"\([^()]*\)", "", fact.row)) - {"total", "net"} or stems(fact.row)
    said = stems(words)
    initials = "&".join(word[0] for word in fact.row.lower().split() if word not in ("and", "total"))
    if len(initials) > 2 and {initials, initials.replace("&", "", initials.count("&") - 1)} & said:
        return 1.0
    return len(label & said) / len(label) if label else 0.0


def named_rows(words: str, rows: Sequence[list[Fact]]) -> list[list[Fact]]:
    """At most three rows whose labels the words hold. Of rows with one label, the section's name picks."""
    said = stems(words)
    ranked = sorted(
        rows, key=lambda row: (-naming(words, row[-1]), -len(stems(f"{row[-1].section} {row[-1].row}") & said))
    )
    chosen: dict[tuple[str, str, str], list[Fact]] = {}
    for row in ranked:
        if naming(words, row[-1]) >= max(0.5, naming(words, ranked[0][-1])):
            chosen.setdefault((row[-1].source, row[-1].row, row[-1].unit if row[-1].unit == PERCENT else ""), row)
    return list(chosen.values())[:3]


def _n(fact: Fact) -> str:
    return f"{fact.figure.number * (fact.figure.sign or 1):.12g}"


def _alike(one: Fact, other: Fact) -> bool:
    return same_unit(one.unit, other.unit) and bool(one.value and other.value)


def _of_pair(
    claimed: Fact, one: Fact, other: Fact, in_order: bool = False, across_time: bool = False, across_rows: bool = False
) -> Iterator[Derivation]:
    """Only what the claim's own words call for: a change needs a word of change, and a share a word of share."""
    if not _alike(one, other):
        return
    words = f"{claimed.row} {claimed.column}" if claimed.position else claimed.text
    ordered = later_first(one, other) or ((other, one) if in_order else None)
    unit, moved = one.unit or other.unit, bool(direction(claimed)) or in_change_cell(claimed)
    for new, old in [ordered] if ordered else [(one, other), (other, one)]:
        way = (1 if abs(new.value) > abs(old.value) else -1) * bool(ordered) * (new.value * old.value > 0)
        if moved or _COMPARISON.search(words):
            yield Derivation(
                f"{_n(new)} - {_n(old)}", new.value - old.value, POINTS if unit == PERCENT else unit, (new, old), way
            )
            if not across_rows and not is_level(claimed):
                yield Derivation(f"{_n(new)} / {_n(old)} - 1", new.value / old.value - 1, PERCENT, (new, old), way)
        if claimed.unit == TIMES:
            yield Derivation(f"{_n(new)} / {_n(old)}", new.value / old.value, TIMES, (new, old))
    if across_time and ordered:
        return
    part, whole = sorted((one, other), key=lambda fact: abs(fact.value))
    if unit != PERCENT and (_SHARE.search(words) or f"({claimed.figure.text})" in claimed.text):
        yield Derivation(f"{_n(part)} / {_n(whole)}", part.value / whole.value, PERCENT, (part, whole))
    if is_level(whole) and not is_level(part) and direction(part) and is_level(claimed):
        # "decreased $1.3 billion to $23.2 billion" tells where it started.
        start = whole.value - direction(part) * abs(part.value)
        yield Derivation(f"{_n(whole)} {'-' if direction(part) > 0 else '+'} {_n(part)}", start, unit, (whole, part))
    yield from _total(claimed, [one, other])


def _total(claimed: Fact, parts: Sequence[Fact]) -> Iterator[Derivation]:
    if (
        len(parts) > 1
        and _TOTAL.search(f"{claimed.row} {claimed.column} {claimed.text}")
        and all(_alike(parts[0], part) for part in parts)
    ):
        yield Derivation(" + ".join(map(_n, parts)), sum(part.value for part in parts), parts[0].unit, tuple(parts))

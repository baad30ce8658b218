"""Changes, shares and totals that code recomputes without being given the arithmetic.

Each further pair of inputs is one more way to accept a wrong figure by chance. So inputs come only from the claim, from
the rows just above it, and from the line of a passage that the claim names and its total: never from a whole table.
And only what the claim's own words call for is tried: a change needs a word of change, and a share a word of share.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, pairwise

from fsr_core.citations.rules.arithmetic import calculate
from fsr_core.citations.rules.dating import later_first, period
from fsr_core.citations.rules.facts import Fact
from fsr_core.citations.rules.phrases import (
    direction,
    gap,
    in_change_cell,
    is_level,
    naming,
    other_end,
    phrase,
)
from fsr_core.citations.rules.shares import shares
from fsr_core.citations.rules.words import GLOSSARY, NEGATION, pattern, stem_list, stems
from fsr_core.text.measures import TIME_UNITS, Measure
from fsr_core.text.periods import named as named_periods
from fsr_core.text.units import PERCENT, POINTS, RATIOS, TIMES, same_unit

_SHARE, _OUT_OF, _TOTAL, _COMPARISON, _RELATIVE = map(pattern, ("share", "out_of", "total", "comparison", "relative"))
_ANNUAL = pattern(r"annual|yearly|(?:a|each|per)\ year|jährlich|anual|annuel")
THE_REST = "1 - {0}"
_MOST_INPUTS = 4
_MOST_TERMS = 20


@dataclass(frozen=True)
class Derivation:
    formula: str
    """Over the inputs, such as `{0} / {1} - 1`."""
    inputs: tuple[Fact, ...]
    unit: str
    direction: int = 0
    """Which way it moved, where the order of its inputs in time is known."""
    written: str = ""
    """The arithmetic of a citation."""
    read_as: tuple[float, ...] = ()
    """The inputs' values, where they are not the likeliest ones."""
    is_ratio: bool = False
    """Whether scales cancel in it, so that its table's scale is not its own."""
    doubt: str = ""

    @property
    def values(self) -> tuple[float, ...]:
        """In base units: dollars and not millions, a fraction and not a percentage."""
        return self.read_as or tuple(fact.value for fact in self.inputs)

    @cached_property
    def value(self) -> float:
        return calculate(self.formula.format(*(f"({value!r})" for value in self.values)))

    @property
    def arithmetic(self) -> str:
        """On the figures as they are written, brought to one scale where theirs differ."""
        is_count_from_share = not self.unit and self.inputs[0].unit == PERCENT
        scale = 1 if is_count_from_share else min(fact.readings[0][1] for fact in self.inputs)
        return self.written or self.formula.format(*(f"{value / scale:.12g}" for value in self.values))


def from_claim(claimed: Fact, known: Sequence[Fact]) -> Iterator[Derivation]:
    """From the figures of the same sentence or row that are already supported, given in the order they stand."""
    # "117.2 (+41%)" compares a cell with the one before it.
    shares_cell = any(fact.position == claimed.position > 0 for fact in known)
    near = [fact for fact in known if not shares_cell or claimed.position - fact.position in (0, 1)]
    # In a row, columns of rates stand between the amounts, and must not crowd them out.
    groups = (
        [[f for f in near if (f.unit == PERCENT) == rate] for rate in (True, False)] if claimed.position else [near]
    )
    nearest = [fact for group in groups for fact in sorted(group, key=lambda f: _distance(f, claimed))[:_MOST_INPUTS]]
    yield from _pairs(claimed, [fact for fact in near if fact in nearest], in_order=shares_cell)
    # A share is most often that of the row's first figure, however many columns stand between.
    if claimed.position and near and near[0] not in nearest:
        yield from (each for whole in nearest for each in _parts(claimed, near[0], whole))
    yield from _total(claimed, [fact for fact in known if same_unit(fact.unit, claimed.unit)])


def from_rows_above(claimed: Fact, own: Sequence[Fact], rows: Sequence[Sequence[Fact]]) -> Iterator[Derivation]:
    """For a row of changes, shares or totals, or a column of changes. `rows` end with the one directly above."""

    def cells(position: int, rows: Sequence[Sequence[Fact]]) -> list[Fact]:
        return [cell for row in rows if (cell := next((f for f in row if f.position == position), None))]

    for row in rows[-2:]:
        for previous, cell in pairwise(cells(claimed.position - 1, [row]) + cells(claimed.position, [row])):
            for change in _changes(claimed, previous, cell, in_order=True):
                yield change
                # A row of changes with no unit of its own has that of the row which it follows.
                if change.unit not in RATIOS and claimed.readings[0][1] == cell.figure.scale == 1:
                    yield replace(
                        change,
                        is_ratio=True,
                        read_as=tuple(v / cell.readings[0][1] for v in change.values),
                        written=change.arithmetic,
                    )
    # "117.2 (+41%)" may also compare its cell with the one above.
    columns = (claimed.position, claimed.position - 1)
    for previous, cell in (pair for column in columns for pair in pairwise(cells(column, [*rows[-1:], own]))):
        # The rows' order tells which is earlier better than their labels, which mix fiscal and calendar years.
        yield from _changes(claimed, replace(previous, row=""), replace(cell, row=""), in_order=True)
    yield from _pairs(claimed, cells(claimed.position, rows[-3:]))
    yield from _total(claimed, cells(claimed.position, rows))


def from_passages(claimed: Fact, facts: Sequence[Fact], repeated: Sequence[Fact]) -> Iterator[Derivation]:
    """From the rows that the claim names, the lines that it repeats a figure of, and prose with few figures."""
    quantities = [fact for fact in facts if fact.is_quantity]
    named = _named_rows(claimed.row or claimed.text, _distinct(fact.line for fact in quantities if fact.position))
    rows = _distinct(named + [fact.line for fact in repeated if fact.position])
    for row in rows:
        # Statements set a period beside the one it is compared with.
        for cells in _by_unit([fact for fact in row if fact.position]):
            dated = [cell for cell in cells if period(cell, "year") in named_periods(claimed.words, "year")]
            for one, other in (*pairwise(cells), *pairwise(dated)):
                yield from _changes(claimed, one, other) if period(one, "span") == period(other, "span") else ()
    for position in sorted({fact.position for row in rows[1:] for fact in row} - {0}):
        column = [fact for row in rows for fact in row if fact.position == position]
        # One row is no percentage up or down on another.
        yield from (each for each in _pairs(claimed, column) if not each.formula.endswith(" - 1"))
        yield from _total(claimed, [fact for fact in column if "total" not in stems(fact.row)])
    for part, whole, way in shares(claimed, named, quantities):
        yield from [Derivation("{0} / {1}", (part, whole), PERCENT, way)] if _alike(part, whole) else ()
    yield from _from_prose(claimed, [fact for fact in quantities if not fact.row and not fact.position])
    for one in (fact for fact in repeated if not fact.position):
        yield from (each for other in one.line if other is not one for each in _changes(claimed, one, other))


def _from_prose(claimed: Fact, facts: Sequence[Fact]) -> Iterator[Derivation]:
    """From the sentence most like the claim, or from its whole passage if that has few figures."""
    best = max(facts, key=lambda fact: len(stems(fact.text) & stems(claimed.words)), default=None)
    # A figure of three digits is far less often hit by chance.
    most = _MOST_INPUTS * (2 if claimed.figure.number * 10**claimed.figure.decimals > 100 else 1)
    for passage in _by_unit([fact for fact in facts if best and fact.source == best.source]):
        figures = passage if len(passage) <= most else [fact for fact in passage if best in fact.line]
        yield from _pairs(claimed, figures) if len(figures) <= most else ()
        # "One in four" is too rough for any pair: it takes the figure that it names over the largest.
        if claimed.figure.role == "fraction" and 1 < len(figures) <= most and figures[0].unit not in RATIOS:
            *parts, whole = sorted(figures, key=lambda fact: fact.value)
            for part in (fact for fact in parts if _alike(fact, whole) and not direction(claimed)):
                own = stems(phrase(part)) - stems(phrase(whole))
                if 2 * len(own & stems(claimed.words)) > len(own):
                    yield Derivation("{0} / {1}", (part, whole), PERCENT)


def _distinct(lines: Iterable[list[Fact]]) -> list[list[Fact]]:
    return list({id(line): line for line in lines}.values())


def _distance(one: Fact, other: Fact) -> tuple[int, int]:
    return abs(one.position - other.position), abs(one.figure.start - other.figure.start)


def _by_unit(facts: Sequence[Fact]) -> list[list[Fact]]:
    return [[fact for fact in facts if fact.unit == unit] for unit in dict.fromkeys(fact.unit for fact in facts)]


def _named_rows(words: str, rows: Sequence[list[Fact]]) -> list[list[Fact]]:
    """At most three rows whose labels the words hold best. Among rows of one label, the section's name picks."""
    best = max((naming(words, row[-1]) for row in rows), default=0)
    fitting = [row for row in rows if naming(words, row[-1]) == best >= 0.5]
    # "Revenue" names a row of "Sales" or "Umsatz".
    meant = set() if fitting or not rows else {found.lastgroup for found in GLOSSARY.finditer(words)}
    fitting += (row for row in rows if meant and (found := GLOSSARY.fullmatch(row[0].row)) and found.lastgroup in meant)
    chosen: dict[tuple[str, str, bool], list[Fact]] = {}
    for row in sorted(fitting, key=lambda row: -len(stems(f"{row[-1].section} {row[-1].row}") & stems(words))):
        chosen.setdefault((row[-1].source, row[-1].row, row[0].unit == PERCENT), row)
    return list(chosen.values())[:3]


def _alike(one: Fact, other: Fact) -> bool:
    return (
        same_unit(one.unit, other.unit) and one.measure.factor_to(other.measure) == 1 and bool(one.value * other.value)
    )


def _pairs(claimed: Fact, facts: Sequence[Fact], in_order: bool = False) -> Iterator[Derivation]:
    for one, other in combinations(facts, 2):
        yield from _changes(claimed, one, other, in_order)
        yield from _parts(claimed, one, other)
        yield from _total(claimed, [one, other])


def _changes(claimed: Fact, one: Fact, other: Fact, in_order: bool = False) -> Iterator[Derivation]:
    """`in_order` says that `one` is the earlier, unless their dates say otherwise."""
    if not _alike(one, other):
        return
    ordered = later_first(one, other) or ((other, one) if in_order else None)
    unit = one.unit or other.unit
    is_change = in_change_cell(claimed) or direction(claimed) or _COMPARISON.search(claimed.words)
    is_change = is_change or claimed.unit == POINTS
    for new, old in [ordered] if ordered else [(one, other), (other, one)]:
        # Whether a loss "fell" when it grew is for the reviewer.
        way = (1 if new.value > old.value else -1) if ordered and min(new.value, old.value) > 0 else 0
        if claimed.unit == TIMES:
            yield Derivation("{0} / {1}", (new, old), TIMES)
        elif is_change and not is_level(claimed):
            difference = POINTS if unit == PERCENT else unit
            yield Derivation("{0} - {1}", (new, old), difference, way)
            # Without a known order, "rose" still tells which is the base.
            if ordered or direction(claimed) * (abs(new.value) - abs(old.value)) >= 0:
                yield Derivation("{0} / {1} - 1", (new, old), PERCENT, way)


def _parts(claimed: Fact, one: Fact, other: Fact) -> Iterator[Derivation]:
    if not _alike(one, other):
        return
    part, whole = sorted((one, other), key=lambda fact: abs(fact.value))
    is_beside = part.line is claimed.line and not (claimed.position or direction(claimed))
    is_share = is_beside or _SHARE.search(claimed.words) or f"({claimed.figure.text})" in claimed.text
    if part.unit != PERCENT and is_share and not (claimed.figure.sign > 0 or claimed.figure.sign < 0 < part.value):
        yield Derivation("{0} / {1}", (part, whole), PERCENT)
    # "Fell $1.3 billion to $23.2 billion" tells where it started, and so by what percentage it fell.
    if (way := direction(part)) and not is_level(part) and whole.value != way * abs(part.value):
        start = "{1} - {0}" if way * part.value > 0 else "{1} + {0}"
        if is_level(claimed):
            yield Derivation(start, (part, whole), whole.unit)
        else:
            yield Derivation(f"{{0}} / ({start})", (part, whole), PERCENT, way)


def _total(claimed: Fact, parts: Sequence[Fact]) -> Iterator[Derivation]:
    if 1 < len(parts) <= _MOST_TERMS and all(_alike(parts[0], part) for part in parts) and _TOTAL.search(claimed.words):
        yield Derivation(" + ".join(f"{{{n}}}" for n in range(len(parts))), tuple(parts), parts[0].unit)


def from_proportions(claimed: Fact, facts: Sequence[Fact]) -> Iterator[Derivation]:
    """What a text states in another form: `173 of 412` is 42%, a hazard ratio of 0.74 is 26% lower, and so on."""
    for part, whole in pairwise(facts):
        if part.text is whole.text and _alike(part, whole) and _OUT_OF.fullmatch(gap(part, whole)):
            yield Derivation("{0} / {1}", (part, whole), PERCENT)
    for share in facts if claimed.measure.out_of and not claimed.unit else ():
        if share.unit == PERCENT and not direction(share):
            yield Derivation(f"{{0}} * {claimed.measure.out_of}", (share,), "")
    for share in facts if claimed.unit == PERCENT and not direction(claimed) else ():
        if (
            share.unit == PERCENT
            and not share.position
            and share.figure.bound in ("", "about")
            and _is_the_rest(claimed, share)
        ):
            yield Derivation(THE_REST, (share,), PERCENT, written=f"100 - {share.value * 100:.12g}")
    for rate in facts if _ANNUAL.search(claimed.words) and not claimed.measure.per else ():
        if rate.measure.per[-1:] and rate.measure.per[-1] in TIME_UNITS:
            times = Measure(per=rate.measure.per[-1:]).factor_to(Measure(per=("year",))) or 1
            yield Derivation(f"{{0}} * {times:.0f}", (rate,), rate.unit)
    for ratio in (fact for fact in facts if direction(claimed) and not fact.unit and fact.figure.decimals):
        if _RELATIVE.search(f"{ratio.caption} {ratio.words}") and 0 < ratio.value < 10 and not other_end(ratio):
            yield Derivation("{0} - 1", (ratio,), PERCENT, 1 if ratio.value > 1 else -1)


def _is_the_rest(claimed: Fact, share: Fact) -> bool:
    """Whether one of the two denies what the other says, in its words: `7% did not pay` for `93% paid`."""
    denying, saying = sorted((phrase(claimed), phrase(share)), key=lambda words: not NEGATION.search(words))
    if not (found := NEGATION.search(denying)) or NEGATION.search(saying) or direction(share):
        return False
    denied = set(stem_list(denying[found.end() :]))
    return 3 * len(denied & stems(saying)) >= 2 * len(denied) > 0

"""A measure over time: its row in each period's report, those rows as one table, and the parts that moved it most."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from fsr_core.citations.claims import split_claims
from fsr_core.citations.rules import check_claim
from fsr_core.citations.rules.facts import read_passage
from fsr_core.report.composition import escape
from fsr_core.research.extractive.excerpts import Excerpt, amount
from fsr_core.research.extractive.series import month_in, month_of
from fsr_core.research.extractive.terms import label_terms
from fsr_core.text.periods import named, scan_periods
from fsr_core.workspace.tables import Table

_NEAR_THE_TOP = 20


@dataclass(frozen=True)
class Point:
    month: int
    period: str
    """As the column's header has it."""
    cell: str
    row: Excerpt

    @property
    def value(self) -> float:
        return amount(self.cell) or 0


@lru_cache(maxsize=4096)
def points(row: Excerpt) -> tuple[Point, ...]:
    """A row's amounts in the columns that are like its first dated one, newest first: quarters apart from years."""
    table = Table.parse(row.evidence.text)
    stub, *names = table.header if table else ("",)
    # "Three months ended June 30," may stand once, in the corner, before columns of years.
    columns = zip((f"{stub} {name}" if scan_periods(stub)[0] else name for name in names), row.row[1:], strict=False)
    dated = [Point(month_in(name), name, cell, row) for name, cell in columns if month_in(name) and amount(cell)]
    like = [point for point in dated if _kind_of(point.period) == _kind_of(dated[0].period)]
    return tuple(sorted(like, key=lambda point: -point.month))


def series_of(rows: Sequence[Excerpt], asked: frozenset[str]) -> tuple[Excerpt, ...]:
    """Of these rows, best first, the measure that the question names most fully, from each period, oldest first."""
    named = (row for row in rows[:_NEAR_THE_TOP] if label_terms(row.label) <= asked)
    best = max([rows[0], *named], key=lambda row: len(label_terms(row.gist) & asked))
    # An expense reads better where it is not shown as a deduction.
    first = next((row for row in (best, *rows) if points(row)[0].value == size(best)), best)
    rows = [row for row in rows if label_terms(row.label) == label_terms(first.label)]
    # That of the group asked about, or else the whole, and not a part or a side note.
    most = max(len(label_terms(row.gist) & asked) for row in rows)
    rows = [row for row in rows if len(label_terms(row.gist) & asked) == most]
    largest = max(map(size, rows))
    model = min((row for row in rows if 5 * size(row) >= largest), key=lambda row: len(label_terms(row.gist) - asked))
    like = [row for row in rows if (label_terms(row.gist), _scale(row)) == (label_terms(model.gist), _scale(model))]
    by_size = sorted(like, key=lambda row: (size(row), points(row)[0].value, bool(row.parts), -like.index(row)))
    of_each = {month_of(row.evidence.source): row for row in by_size if 20 * size(row) >= size(model)}
    series = tuple(of_each[month] for month in sorted(of_each) if _passes(of_each[month]))
    return series if len(series) > 1 else ()


def tabulated(series: Sequence[Excerpt], whose: str = "", *, comparatives: bool = True) -> str:
    """One line a period. `comparatives` are the earlier periods that a report sets beside its own."""
    earlier = (point for row in series for point in points(row)[1:] if comparatives)
    of_each = {point.month: point for point in (*earlier, *(points(row)[0] for row in series))}
    lines = [of_each[month] for month in sorted(of_each)]
    rows = tuple((escape(point.period), f"{escape(point.cell)} [{point.row.evidence.id}]") for point in lines)
    return str(Table((), (escape(whose), escape(f"{measure(series[-1])} {_scale(series[-1])}")), rows))


def measure(row: Excerpt) -> str:
    """Its label, after its group's where that says more, and without a footnote's mark."""
    group = row.needs.label if row.needs and label_terms(row.gist) != label_terms(row.label) else ""
    return re.sub(r" ?\(\d\)", "", ": ".join(filter(None, [group.rstrip(":："), row.label])))


def movers(totals: Sequence[Excerpt]) -> dict[str, float]:
    """The parts of these totals, each with how far it moved beside the part that moved most, which has 1."""
    moved: dict[str, float] = {}
    for part in (part for total in totals for part in total.parts):
        values = [point.value for point in points(part)] or [0]
        moved[part.label] = max(moved.get(part.label, 0), max(values) - min(values))
    most = max(moved.values(), default=0) or 1
    return {label: moved[label] / most for label in sorted(moved, key=lambda label: -moved[label])}


def bears_out(row: Excerpt, sentence: str) -> bool:
    """Whether the sentence's first sum, if it has one, is an amount of the row or the step between two, rounded."""
    if not (written := re.search(r"(\d[\d,]*(?:\.(\d+))?) [mb]illion", sentence)):
        return True
    values = [abs(value) for value in map(amount, row.row) if value]
    said, margin = float(written[1].replace(",", "")), 0.6 / 10 ** len(written[2] or "")
    known = (*values, *(abs(one - other) for one, other in pairwise(values)))
    return any(abs(value / 1000**power - said) <= margin for value in known for power in range(-1, 4))


def _kind_of(period: str) -> tuple[set[int], list[str]]:
    return named(period, "span"), re.findall(r"[^\s#,]+", scan_periods(period)[1])


def size(row: Excerpt) -> float:
    """Of its newest amount."""
    return abs(points(row)[0].value)


@lru_cache(maxsize=4096)
def _scale(row: Excerpt) -> str:
    line = read_passage(row.evidence.id, row.evidence.text).unit_line
    scale = re.search(r"(?:in )?(?:thousand|[mb]illion)s?(?: of \w+)?|[百千]?[万亿千]美?元", line.lower())
    return f"({scale[0]})" if scale else ""


def _passes(row: Excerpt) -> bool:
    """The table is put together here, so the gate must agree on every amount's period."""
    passage = {row.evidence.id: row.evidence.text}
    return all(check_claim(claim, passage).outcome == "pass" for claim in split_claims(tabulated([row])))

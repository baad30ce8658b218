"""The figures behind a chart, as a table."""

from collections.abc import Iterator, Sequence

from fsr_core.retrieval.readers.office.number_formats import displayed
from fsr_core.retrieval.readers.office.package import Element, is_on, name_of, under, value_at
from fsr_core.workspace.tables import Table

_UNITS = {
    **{"hundreds": 2, "thousands": 3, "tenThousands": 4, "hundredThousands": 5, "millions": 6},
    **{"tenMillions": 7, "hundredMillions": 8, "billions": 9, "trillions": 12},
}


def chart_tables(root: Element) -> Iterator[Table]:
    """One table for each run of series that have the same categories and axis."""
    title = next(map(_title, under(root, "chart")), "")
    axes = {value_at(axis, "axId"): axis for axis in under(root, "chart/plotArea/*") if name_of(axis).endswith("Ax")}
    table: Table | None = None
    for series in root.iter("{*}ser"):
        plot = series.getparent()
        across, up, *_ = [*(axes.get(one.get("val")) for one in under(plot, "axId")), None, None]
        unit = value_at(up, "dispUnits/builtInUnit") if up is not None else ""
        scale = f"(in {unit})" if _UNITS.get(unit, 1) % 3 == 0 else ""
        lead = tuple(filter(None, [f"Chart: {title}" if title else "Chart", _title(up), scale]))
        values = _values(series, up, 10 ** _UNITS[unit] if scale else 1)
        names = _categories(series, is_on(root.find("{*}date1904"))) or {n: str(n + 1) for n in values}
        columns = {" ".join(one.text or "" for tx in under(series, "tx") for one in tx.iter("{*}v")): values}
        if sizes := _points(series.find("{*}bubbleSize")):
            columns["Size"] = {n: _shown(size, code) for n, (size, code) in sizes.items()}
        rows = tuple((name, *(column.get(n, "") for column in columns.values())) for n, name in sorted(names.items()))
        if table and table.lead == lead and [row[0] for row in table.rows] == [row[0] for row in rows]:
            wider = tuple(old + new[1:] for old, new in zip(table.rows, rows, strict=True))
            table = Table(lead, (*table.header, *columns), wider)
        elif values:
            yield from filter(None, [table])
            table = Table(lead, (_title(across), *columns), rows)
    yield from filter(None, [table])


def _title(owner: Element | None) -> str:
    titles = under(owner, "title") if owner is not None else ()
    lines = (line for title in titles for line in title.iter("{*}p", "{*}pt"))
    return " ".join(" ".join("".join(one.text or "" for one in line.iter("{*}t", "{*}v")) for line in lines).split())


def _points(data: Element | None) -> dict[int, tuple[str, str]]:
    """Each point's value and format code. Text has no code."""
    if data is None:
        return {}
    numeric = next(data.iter("{*}numCache", "{*}numLit"), None)
    code = "" if numeric is None else numeric.findtext("{*}formatCode") or "General"
    points = data.iter("{*}pt")
    return {int(one.get("idx")): (one.findtext("{*}v") or "", code and one.get("formatCode", code)) for one in points}


def _categories(series: Element, from_1904: bool) -> dict[int, str]:
    data = next(series.iterchildren("{*}cat", "{*}xVal"), None)
    inner, *outer = [*map(_points, data.iter("{*}lvl") if data is not None else ())] or [_points(data)]
    names = {n: _shown(value, code, from_1904=from_1904) for n, (value, code) in inner.items()}
    for level in outer:  # a year is stored only with its first quarter
        for n, name in names.items():
            first = max((start for start in level if start <= n), default=None)
            names[n] = name if first is None else f"{level[first][0]} {name}"
    return names


def _values(series: Element, axis: Element | None, unit: int) -> dict[int, str]:
    """As their labels show them; or else unrounded, in the format of their cells or their axis."""
    plot = series.getparent()
    labels: Sequence[Element] = [*under(series, "dLbls"), *under(plot, "dLbls")][:1]
    labelled = any(is_on(one.find("{*}showVal")) for one in labels)
    shares = value_at(plot, "grouping") == "percentStacked"  # its axis counts shares, and its values do not
    owners = [*labels] * labelled + [axis] * (axis is not None and not labelled and not shares)
    own = [one for owner in owners for one in under(owner, "numFmt") if one.get("sourceLinked") in ("0", "false")]
    stated = next((one.get("formatCode") for one in own if one.get("formatCode") != "General"), "")
    points = _points(next(series.iterchildren("{*}val", "{*}yVal"), None))
    return {n: _shown(value, stated or code, unit=unit, rounded=labelled) for n, (value, code) in points.items()}


def _shown(value: str, code: str, *, unit: int = 1, rounded: bool = False, from_1904: bool = False) -> str:
    try:
        return displayed(float(value) / unit, code, rounded=rounded, from_1904=from_1904) if code else value
    except (ValueError, ArithmeticError):  # such as #N/A
        return ""

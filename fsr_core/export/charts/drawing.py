"""A chart as SVG. Its text takes the colour of the page, and its palette reads on light and on dark."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import count, groupby
from unicodedata import east_asian_width

import regex

from fsr_core.export.charts.chart import Chart
from fsr_core.text.months import MONTH

WIDTH = 640
_PLOT_HEIGHT, TEXT_SIZE, _LINE = 190, 11.5, 14
_COLOURS = ("#2f6fb7", "#e08a2e", "#2aa198", "#9467bd", "#cf5565", "#8593a3")
_FONTS = "'Source Sans Pro', 'Source Sans', system-ui, sans-serif"


@dataclass(frozen=True)
class _Plot:
    left: float
    top: float
    step: float
    """The width of one category."""
    ticks: list[float]

    def x(self, category: int) -> float:
        return self.left + self.step * (category + 0.5)

    def y(self, value: float) -> float:
        return self.top + _PLOT_HEIGHT * (self.ticks[-1] - value) / (self.ticks[-1] - self.ticks[0])


def draw(chart: Chart, colour: str = "") -> str:
    """`colour` is that of the first series."""
    colours = (colour or _COLOURS[0], *_COLOURS[1:])
    ticks = _ticks([value for series in chart.series for value in series.values if value is not None])
    decimals = max(0, -math.floor(math.log10(ticks[1] - ticks[0]) + 1e-9))
    left = max(text_width(_figure(tick, decimals)) for tick in ticks) + 10
    shapes, top = _legend(chart, colours)
    plot = _Plot(left, top + 26, (WIDTH - left) / len(chart.categories), ticks)
    for tick in ticks:
        y, opacity = plot.y(tick), 0.12 if tick else 0.6
        shapes.append(f'<path d="M{left:.1f} {y:.1f}H{WIDTH}" stroke="currentColor" stroke-opacity="{opacity}"/>')
        shapes.append(_text(left - 7, y + 4, _figure(tick, decimals), "end", 0.65))
    shapes += _bars(chart, plot, colours) if chart.kind == "bar" else _lines(chart, plot, colours)
    labels, height = _categories(chart, plot)
    for line in _wrap(chart.note, WIDTH, 3) if chart.note else []:
        height += _LINE + 2
        labels.append(_text(0, height - 4, line, opacity=0.65))
    name = escape(", ".join(series.name for series in chart.series))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height:.0f}" role="img" aria-label="{name}" '
        f'font-family="{_FONTS}" font-size="{TEXT_SIZE}" overflow="visible">{"".join(shapes + labels)}</svg>'
    )


def as_image(svg: str) -> str:
    """A drawing for a file or an `<img>`, which has no page to take its colours from."""
    return svg.replace("<svg ", '<svg style="color-scheme:light dark;color:CanvasText" ', 1)


def text_width(text: str) -> float:
    """An estimate, at the size of a chart's text."""
    return TEXT_SIZE * sum(1 if east_asian_width(character) in "WF" else 0.52 for character in text)


def _ticks(values: list[float]) -> list[float]:
    """Round steps that always take in zero, so that no difference looks larger than it is."""
    low, high = min(0, *values), max(0, *values)
    high = high if high > low else 1
    power = 10 ** math.floor(math.log10((high - low) / 6))
    step = next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor * 6 >= high - low)
    return [step * n for n in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _legend(chart: Chart, colours: Sequence[str]) -> tuple[list[str], float]:
    """With the table's caption above it, since a page may end between the two."""
    title = _wrap(chart.title, WIDTH, 2) if chart.title else []
    shapes = [_text(0, 12 + _LINE * n, line, opacity=1) for n, line in enumerate(title)]
    x, y = 0.0, 12.0 + (_LINE * len(title) + 6 if title else 0)
    for series, colour in zip(chart.series, colours, strict=False):
        name = _wrap(series.name, WIDTH - 30, 1)[0]
        if x + text_width(name) + 15 > WIDTH:
            x, y = 0, y + _LINE + 3
        shapes += [f'<rect x="{x:.1f}" y="{y - 9}" width="10" height="10" fill="{colour}"/>', _text(x + 15, y, name)]
        x += text_width(name) + 30
    if chart.unit:
        y += _LINE + 4
        shapes.append(_text(0, y, chart.unit, opacity=0.65))
    return shapes, y


def _bars(chart: Chart, plot: _Plot, colours: Sequence[str]) -> Iterator[str]:
    beside = len(chart.series)
    width = min(plot.step * 0.8 / beside, 56)
    widest = max(text_width(_figure(v, s.decimals)) for s in chart.series for v in s.values if v is not None)
    for place, (series, colour) in enumerate(zip(chart.series, colours, strict=False)):
        for n, value in enumerate(series.values):
            if value is not None:
                x, y, zero = plot.x(n) + width * (place - beside / 2), plot.y(value), plot.y(0)
                size = f'width="{width * 0.92:.1f}" height="{max(abs(y - zero), 0.5):.1f}"'
                yield f'<rect x="{x + width * 0.04:.1f}" y="{min(y, zero):.1f}" {size} fill="{colour}"/>'
                if widest <= (width + 2 if beside > 1 else plot.step):
                    yield _text(x + width / 2, min(y, zero) - 4, _figure(value, series.decimals), "middle")


def _lines(chart: Chart, plot: _Plot, colours: Sequence[str]) -> Iterator[str]:
    for series, colour in zip(chart.series, colours, strict=False):
        # A missing figure leaves a gap: a line across it would state a value.
        for _, run in groupby(enumerate(series.values), lambda point: point[1] is None):
            points = [(plot.x(n), plot.y(value), value) for n, value in run if value is not None]
            if len(points) > 1:
                path = " ".join(f"{x:.1f},{y:.1f}" for x, y, _ in points)
                yield f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2.2"/>'
            for x, y, value in points:
                yield f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3.2" fill="{colour}"/>'
                if len(chart.series) == 1 and text_width(label := _figure(value, series.decimals)) < plot.step:
                    yield _text(x, y - 9, label, "middle")


def _categories(chart: Chart, plot: _Plot) -> tuple[list[str], float]:
    """Their labels, and the height of the whole chart. What long labels all begin with is said once, below them."""
    split = [category.split() for category in chart.categories]
    shared = next(n for n in count() if n + 1 >= min(map(len, split)) or len({words[n] for words in split}) > 1)
    # The label keeps its date, even if all are in the same month.
    while shared > 0 and re.search(rf"\d|\b(?:{MONTH})", " ".join(split[0][:shared])):
        shared -= 1
    if shared < 2 or max(map(text_width, chart.categories)) < plot.step:
        return _labels(chart.categories, plot)
    shapes, height = _labels([" ".join(words[shared:]) for words in split], plot)
    start = _wrap(" ".join(split[0][:shared]), WIDTH - plot.left, 1)[0]
    return [*shapes, _text((WIDTH + plot.left) / 2, height + 8, start, "middle", 0.65)], height + _LINE


def _labels(categories: Sequence[str], plot: _Plot) -> tuple[list[str], float]:
    y = plot.top + _PLOT_HEIGHT + 17
    wrapped = [_wrap(category, plot.step - 4, 5) for category in categories]
    if not any("…" in line for lines in wrapped for line in lines):
        shapes = [
            _text(plot.x(n), y + _LINE * row, line, "middle")
            for n, lines in enumerate(wrapped)
            for row, line in enumerate(lines)
        ]
        return shapes, y + _LINE * max(map(len, wrapped)) - 6
    labels = [_wrap(category, 190, 1)[0] for category in categories]
    shapes = [
        f'<g transform="translate({plot.x(n) + 4:.1f} {y - 8:.1f}) rotate(-70)">{_text(0, 0, label, "end")}</g>'
        for n, label in enumerate(labels)
    ]
    return shapes, y + max(map(text_width, labels))


def _wrap(text: str, width: float, most: int) -> list[str]:
    lines = [""]
    for word in regex.findall(r"[\p{Han}\p{Hiragana}\p{Katakana}]|[^\s\p{Han}\p{Hiragana}\p{Katakana}]+\s*|\s+", text):
        if lines[-1] and len(lines) < most and text_width(lines[-1] + word.rstrip()) > width:
            lines.append("")
        lines[-1] += word
    return [_shortened(line.strip(), width) for line in lines]


def _shortened(line: str, width: float) -> str:
    if text_width(line) <= width:
        return line
    # Labels that start alike often differ at the end.
    kept = max(int(len(line) * width / text_width(line)) - 1, 1)
    return f"{line[: kept - kept // 3]}…{line[len(line) - kept // 3 :]}"


def _figure(value: float, decimals: int) -> str:
    return f"{value + 0:,.{decimals}f}".replace("-", "−")


def _text(x: float, y: float, text: str, anchor: str = "start", opacity: float = 0.85) -> str:
    paint = f'fill="currentColor" fill-opacity="{opacity}"'
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" {paint}>{escape(text)}</text>'

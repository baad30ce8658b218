"""Runs of glyphs into lines of words, by where they stand."""

import re
from collections.abc import Sequence
from itertools import pairwise
from operator import attrgetter

from fsr_core.retrieval.readers.cells import TextCell, cells_of, is_amount, is_figure, joined
from fsr_core.retrieval.readers.lines import Line
from fsr_core.retrieval.readers.pdf.direction import RIGHT_TO_LEFT
from fsr_core.retrieval.readers.pdf.drawing import Rules
from fsr_core.retrieval.readers.pdf.glyphs import SPACE, GlyphRun, Glyphs
from fsr_core.retrieval.readers.pdf.words import MARK_MOST, closed_up, shift_of, words_of

_ASCENT = 0.8
_LOOSE = 2.5
_LOWER_WORD = re.compile(r" [a-zà-ÿа-я]")
_SPACED_OUT = re.compile(r" \w\w? \w\w? \w(?!\S)")


class _Baseline:
    def __init__(self, run: GlyphRun) -> None:
        self.runs = [run]
        self.main = run
        """The one that gives the line its size and baseline."""

    def takes(self, run: GlyphRun) -> bool:
        main = self.main
        level = abs(run.baseline - main.baseline) < min(run.height, main.height) * 0.6
        if not (level or shift_of(run, main) or shift_of(main, run)):
            return False
        if run.left > self.runs[-1].right - 1 and run.left > main.left:
            return True
        overlaps = (min(run.right, other.right) - max(run.left, other.left) for other in self.runs)
        return len(run.text) < 4 or max(overlaps) < run.height

    def add(self, run: GlyphRun) -> None:
        self.runs.append(run)
        if run.height == self.main.height and len(run.text) <= len(self.main.text):
            return
        if shift_of(self.main, run) or (not shift_of(run, self.main) and _weight(run) > _weight(self.main)):
            self.main = run


def lines_of(glyphs: Glyphs, runs: Sequence[GlyphRun], values: Sequence[GlyphRun], rules: Rules) -> list[Line]:
    """`values` are those of a form, each of which joins the line of its label."""
    rows: list[_Baseline] = []
    for run in runs:
        if rows and rows[-1].takes(run):
            rows[-1].add(run)
        else:
            rows.append(_Baseline(run))
    tallest = max((row.main.height for row in rows), default=0)
    for row in [row for row in rows if row.main.height < tallest * 0.9 and len(row.main.text) <= MARK_MOST]:
        _give_marks_back(row, rows)
    rows = [row for row in rows if row.runs]
    for value in values:
        beside = (row for row in rows if abs(row.main.baseline - value.baseline) < value.height * 0.7)
        if label := min(beside, key=lambda row: min(abs(run.right - value.left) for run in row.runs), default=None):
            label.runs.append(value._replace(baseline=label.main.baseline, height=label.main.height))
        else:
            rows.insert(sum(row.main.baseline < value.baseline for row in rows), _Baseline(value))
    return [_line(glyphs, row, rules) for row in rows]


def _weight(run: GlyphRun) -> tuple[bool, float]:
    """A bullet or a drop cap has another size than its line."""
    return len(run.text) > 1, round(run.height) + min(len(run.text), 50) / 25


def _give_marks_back(row: _Baseline, rows: Sequence[_Baseline]) -> None:
    """Browsers print footnote marks after the rest of the page, where they would read as figures."""
    hosts = [other for other in rows if other.runs and shift_of(row.main, other.main)]
    for mark in [run for run in row.runs if hosts and len(run.text) <= MARK_MOST]:
        for host in hosts:
            if any(run.left - mark.height < mark.right and mark.left < run.right + run.height for run in host.runs):
                host.runs.append(mark)
                row.runs.remove(mark)
                break


def _line(glyphs: Glyphs, row: _Baseline, rules: Rules) -> Line:
    runs, main = row.runs, row.main
    top, underlines = (
        main.baseline - main.height * _ASCENT,
        rules.between(main.baseline, main.baseline + main.height * 0.75),
    )
    if runs == [main] and not (underlines or _ends_in_figures(main.text) or _SPACED_OUT.search(main.text)):
        return Line([TextCell(main.text, main.left, main.right)], top, main.height, _is_bold(glyphs, runs))
    runs = sorted(runs, key=attrgetter("left"))
    if len(runs) > 1 and any(RIGHT_TO_LEFT.match(run.text) for run in runs):
        runs = _in_touch(runs)
    shifted = any(shift_of(run, main) for run in runs)
    text, gaps = runs[0].text, []
    for before, run in pairwise(runs):
        gaps.append(gap := (run.left - before.right) / main.height)
        text += " " * (gap >= SPACE) + run.text
    # Running prose is one cell, however widely it is spaced.
    prose = len(_LOWER_WORD.findall(text)) > max(5, text.count(" ") * 0.6)
    spaced_out = _SPACED_OUT.search(text)
    # Most lines are one cell, and measuring their words is the costly part.
    whole = max(gaps, default=0) < (_LOOSE if prose else 0.5) and not _ends_in_figures(text)
    if whole and not (spaced_out or shifted):
        cells = [TextCell(text, runs[0].left, runs[-1].right)]
    else:
        words = words_of(glyphs, runs, main)
        words = list(closed_up(words, main.height)) if spaced_out else words
        loose = prose and not spaced_out and not _ends_in_figures(words[-1].text)
        gap = main.height * _LOOSE if loose else _column_gap(words, main.height)
        cells = [joined(words)] if _is_filled_in(runs) else cells_of(words, gap)
    plain = ([run for run in runs if not shift_of(run, main)] or runs) if shifted else runs
    return Line(cells, top, main.height, _is_bold(glyphs, plain), () if prose else underlines)


def _column_gap(words: Sequence[TextCell], height: float) -> float:
    """Names in a narrow font may stand closer than half their height, but still much further apart than their words."""
    gaps = [b.left - a.right for a, b in pairwise(words)]
    if not gaps or max(gaps) < height / 2 or any(is_amount(word.text) for word in words):
        return height / 2
    return min(height / 2, max(height / 3, min(gaps) * 2.5))


def _is_bold(glyphs: Glyphs, runs: Sequence[GlyphRun]) -> bool:
    return glyphs.is_bold(runs[0].start) and glyphs.is_bold(runs[-1].end - 1)


def _in_touch(runs: list[GlyphRun]) -> list[GlyphRun]:
    """The box of a joined Arabic letter is only as wide as its ink, so the gaps inside a word are closed."""
    height = max(run.height for run in runs)
    closed = runs[:1]
    for before, run in pairwise(runs):
        no_space = before.end == run.start or run.end == before.start
        near = run.left - before.right < height * (0.3 if no_space else 0.16)
        closed[-1] = closed[-1]._replace(right=run.left) if near and len(before.text) < 3 else closed[-1]
        closed.append(run)
    return closed


def _is_filled_in(runs: Sequence[GlyphRun]) -> bool:
    """A label with its one value or box, which is no row of a table."""
    return sum(run.start < 0 for run in runs) == 1 < len(runs) and runs[-1].start * runs[0].start <= 0


def _ends_in_figures(text: str) -> bool:
    last = text.rpartition(" ")[2]
    return is_figure(last) or last in ("%", ")")

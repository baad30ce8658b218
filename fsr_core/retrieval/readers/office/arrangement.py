"""The order in which the shapes of a slide are read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from fsr_core.retrieval.readers.blocks import Block, Paragraph

_FIGURE_MOST = 20
_LABEL_MOST = 120
# Where a figure's label may stand: along which axis, and before or after it.
_DIRECTIONS = ((1, 1), (1, -1), (0, -1), (0, 1))


@dataclass(frozen=True, eq=False)
class Shape:
    blocks: Sequence[Block]
    start: tuple[int, int]
    """Its left and top."""
    end: tuple[int, int]

    @property
    def text(self) -> str:
        texts = [block.text for block in self.blocks if isinstance(block, Paragraph)]
        return " ".join(texts) if len(texts) == len(self.blocks) else ""

    @property
    def is_figure(self) -> bool:
        digits, letters = sum(map(str.isdigit, self.text)), sum(map(str.isalpha, self.text))
        return (
            len(self.text) <= _FIGURE_MOST
            and digits > 0
            and letters <= digits + 7
            and not self.text.split()[0].isalpha()
        )


def in_order(shapes: Sequence[Shape]) -> list[Block]:
    """A figure stays with its label. Then the slide is cut where its gaps are widest, again and again."""
    options = [(_labels(shapes, axis, way), axis) for axis, way in _DIRECTIONS]
    pairs, axis = max(options, key=lambda one: (len(one[0]), -sum(_gap(a, b, one[1]) for a, b in one[0].items())))
    whole = {shape: [shape] for shape in shapes if shape not in pairs}
    for figure, label in pairs.items():
        whole[label].append(figure)
    return [
        block
        for shape in _cut([_joined(parts, axis) for parts in whole.values()], rows_first=bool(pairs) and axis == 0)
        for block in shape.blocks
    ]


def _labels(shapes: Sequence[Shape], axis: int, way: int) -> dict[Shape, Shape]:
    """For each figure, the nearest shape in one direction, if that is a label. A row's label has all its figures."""
    found = {}
    for figure in (shape for shape in shapes if shape.is_figure):
        beyond = [
            one
            for one in shapes
            if _in_line(figure, one, 1 - axis) and (_middle(one, axis) - _middle(figure, axis)) * way > 0
        ]
        beyond = [one for one in beyond if (axis, way) != (0, -1) or not one.is_figure]
        label = min(beyond, key=lambda one: _gap(figure, one, axis), default=None)
        if label and not label.is_figure and 0 < len(label.text) <= _LABEL_MOST and _are_near(figure, label, axis):
            found[figure] = label
    return found


def _middle(shape: Shape, axis: int) -> float:
    return (shape.start[axis] + shape.end[axis]) / 2


def _gap(a: Shape, b: Shape, axis: int) -> int:
    return max(a.start[axis], b.start[axis]) - min(a.end[axis], b.end[axis])


def _are_near(a: Shape, b: Shape, axis: int) -> bool:
    return _gap(a, b, axis) < 2 * max(one.end[axis] - one.start[axis] for one in (a, b))


def _in_line(a: Shape, b: Shape, axis: int) -> bool:
    """A line of text across several tiles is the label of none."""
    small, large = sorted(one.end[axis] - one.start[axis] for one in (a, b))
    return -_gap(a, b, axis) > small / 2 and large < small * 2.5


def _joined(parts: Sequence[Shape], axis: int) -> Shape:
    if len(parts) == 1:
        return parts[0]
    text = " ".join(part.text for part in sorted(parts, key=lambda part: _middle(part, axis)))
    lefts, tops, rights, bottoms = zip(*((*part.start, *part.end) for part in parts), strict=True)
    return Shape([Paragraph(text)], (min(lefts), min(tops)), (max(rights), max(bottoms)))


def _cut(shapes: Sequence[Shape], *, rows_first: bool) -> Iterator[Shape]:
    cuts = []
    for axis in (1, 0):
        ordered = sorted(shapes, key=lambda shape: shape.start[axis])
        reached = accumulate((shape.end[axis] for shape in ordered), max)
        gaps = (shape.start[axis] - end for shape, end in zip(ordered[1:], reached, strict=False))
        cuts += [((rows_first and axis, gap), ordered[:n], ordered[n:]) for n, gap in enumerate(gaps, 1) if gap >= 0]
    if not cuts or len(shapes) > 200:
        yield from sorted(shapes, key=lambda shape: shape.start[::-1])
        return
    for side in max(cuts, key=lambda cut: cut[0])[1:]:
        yield from _cut(side, rows_first=rows_first)

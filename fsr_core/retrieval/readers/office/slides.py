"""PPTX: text, tables, the figures behind charts, and the speaker's notes."""

from collections.abc import Iterable, Iterator
from itertools import chain
from math import prod
from typing import NamedTuple

from fsr_core.retrieval.readers import limits, marks
from fsr_core.retrieval.readers.blocks import Block, Content, Heading, Paragraph, Part, notices
from fsr_core.retrieval.readers.colours import WHITE, Colour
from fsr_core.retrieval.readers.office.arrangement import Shape, in_order
from fsr_core.retrieval.readers.office.drawings import IN_FRONT, Drawings, is_box, is_hidden, large_pictures
from fsr_core.retrieval.readers.office.package import Element, Package, link_of, name_of, under
from fsr_core.retrieval.readers.office.palette import Palette, fill_of, is_clear
from fsr_core.retrieval.readers.pictures import PICTURE, with_own_picture

_RUNNING = ("ftr", "sldNum", "dt", "hdr")
_TITLES = ("title", "ctrTitle")

_Box = tuple[tuple[int, int], tuple[int, int]]


class _Layer(NamedTuple):
    box: _Box
    colour: Colour | None


def read_pptx(data: bytes) -> Content:
    package = Package(data)
    root = package.xml(main := package.main())
    paths = [package.target(main, link_of(slide)) for slide in under(root, "sldIdLst/sldId")]
    limits.check(len(paths), limits.PAGES, "slides")
    size = next(((int(one.get("cx")), int(one.get("cy"))) for one in under(root, "sldSz")), (2**40, 2**40))
    slides = [_Slide(package, path, size) for path in paths]
    pictured = with_own_picture([slide.pictures for slide in slides])
    reasons = [[*slide.left_out, *[PICTURE] * has] for slide, has in zip(slides, pictured, strict=True)]
    parts = [Part(slide.blocks, f"slide {n}") for n, slide in enumerate(slides, 1)]
    return Content(parts, unread=tuple(notices("slide", reasons)))


class _Slide:
    def __init__(self, package: Package, path: str, size: tuple[int, int]) -> None:
        root = package.xml(path)
        layouts = package.linked(path, "slideLayout")
        masters = [master for layout in layouts for master in package.linked(layout, "slideMaster")]
        self._templates = [package.shared_xml(template) for template in (*layouts, *masters)]
        sheets = [root, *self._templates]
        roles = next(
            (dict(one.items()) for sheet in sheets for one in sheet.iter("{*}overrideClrMapping", "{*}clrMap")), {}
        )
        self._palette = Palette(package.linked_xml(masters[0] if masters else path, "theme"), roles)
        self._drawings = Drawings(package, path, self._palette)
        self._is_animated = root.find(".//{*}spTgt") is not None
        self.left_out = self._drawings.left_out
        self.blocks: list[Block] = []
        self.pictures: list[str] = []
        if root.get("show") in ("0", "false"):
            self.left_out["hidden"] = None
            return
        self.pictures += large_pictures(package, path, root)
        self._read(root, size)
        notes = package.linked_xml(path, "notesSlide").iter("{*}sp")
        said = [line for note in notes if _placeholder(note)[0] == "body" for line in self._drawings.lines(note)]
        self.blocks += [Paragraph(f"Speaker's notes: {' '.join(said)}")] * bool(said)

    def _read(self, root: Element, size: tuple[int, int]) -> None:
        grounds = (one for sheet in (root, *self._templates) for one in under(sheet, "cSld/bg/*"))
        ground = next(map(self._background, grounds), WHITE)
        design = [one for template in self._templates[::-1] for one in under(template, "cSld/spTree/*")]
        layers = [layer for one in design if not _placeholder(one)[0] for layer in self._layer(one)]
        shapes = []
        for shape in self._shapes(root.find("{*}cSld/{*}spTree"), layers, ground):
            if shape.start[0] > size[0] or shape.start[1] > size[1] or min(shape.end) < 0:
                self.left_out["text outside the slide"] = None
            else:
                shapes.append(shape)
        titles = [shape for shape in shapes if isinstance(shape.blocks[0], Heading)][:1]
        self.blocks += [block for title in titles for block in title.blocks]
        self.blocks += in_order([shape for shape in shapes if shape not in titles])

    def _background(self, ground: Element) -> Colour | None:
        """Its own, or the first of its theme's, which is plain."""
        return self._palette.within(ground if ground.get("idx") == "1001" else ground.find("{*}solidFill"))

    def _shapes(self, group: Element, layers: list[_Layer], ground: Colour | None) -> Iterator[Shape]:
        own = [list(self._layer(element)) for element in group]
        for n, element in enumerate(group):
            if next(element.iter("{*}p", "{*}graphicData"), None) is None:
                continue
            box = self._box(element)
            blocks = self._blocks(element, _colour_at(box, chain(layers, *own[:n]), ground))
            # An animation may take the cover away.
            is_covered = blocks and not self._is_animated and _colour_at(box, chain(*own[n + 1 :]), None)
            if blocks and (is_covered or is_hidden(element)):
                self.left_out[marks.HIDDEN] = None
            elif blocks:
                if not self._is_animated and any(self._may_cover(later, box) for later in element.itersiblings()):
                    self.left_out[IN_FRONT] = None
                yield Shape(blocks, *box)

    def _may_cover(self, shape: Element, box: _Box) -> bool:
        """Where in its box a text stands is not stored. A small picture in front of it is usually an icon."""
        is_solid = self._drawings.is_solid(shape)
        if not is_solid and (name_of(shape) != "pic" or is_hidden(shape)):
            return False
        own = self._box(shape)
        return _shared(own, box) > min(_shared(one, one) for one in (box, own if is_solid else box)) / 2

    def _blocks(self, element: Element, behind: Colour | None) -> list[Block]:
        kind, drawings = _placeholder(element)[0], self._drawings
        if name_of(element) == "grpSp":
            return in_order(list(self._shapes(element, [], behind)))
        if name_of(element) != "sp":
            return [block for data in under(element, "graphic/graphicData") for block in drawings.graphic(data, behind)]
        if not all(is_clear(fill_of(model)) for model in self._models(element)):
            behind = None
        lines = list(drawings.lines(element, behind)) if kind not in _RUNNING else []
        return [Heading(" ".join(lines))] if lines and kind in _TITLES else list(map(Paragraph, lines))

    def _layer(self, element: Element) -> Iterator[_Layer]:
        """What it puts behind the shapes that are drawn after it."""
        fills = [fill for one in (element, *self._models(element)) if not is_clear(fill := fill_of(one))]
        if not is_hidden(element) and (fills or name_of(element) in ("pic", "grpSp", "graphicFrame")):
            yield _Layer(self._box(element), self._palette.within(fills[0]) if fills and is_box(element) else None)

    def _models(self, shape: Element) -> list[Element]:
        """The shapes of the layout and the master that a placeholder takes after."""
        kind, number = _placeholder(shape)
        models = [(one, _placeholder(one)) for sheet in self._templates for one in sheet.iter("{*}sp")] if kind else []
        return [one for one, own in models if own[1] == number][:1] + [one for one, own in models if own[0] == kind]

    def _box(self, shape: Element) -> _Box:
        """A placeholder stands where its layout puts it, unless it was moved."""
        for one in (shape, *self._models(shape)):
            for frame in (*under(one, "xfrm"), *under(one, "*/xfrm")):
                for start, size in zip(under(frame, "off"), under(frame, "ext"), strict=False):
                    left, top = int(float(start.get("x"))), int(float(start.get("y")))
                    return (left, top), (left + int(float(size.get("cx"))), top + int(float(size.get("cy"))))
        return (0, 0), (0, 0)


def _colour_at(box: _Box, layers: Iterable[_Layer], ground: Colour | None) -> Colour | None:
    """The colour that some layers give a box, where it is the same all over."""
    (left, top), (right, bottom) = box
    for ((a, b), (c, d)), colour in reversed(list(layers)):
        if a < right and left < c and b < bottom and top < d:
            return colour if a <= left and right <= c and b <= top and bottom <= d else None
    return ground


def _shared(a: _Box, b: _Box) -> int:
    """The area that both cover."""
    return prod(max(min(a[1][axis], b[1][axis]) - max(a[0][axis], b[0][axis]), 0) for axis in (0, 1))


def _placeholder(shape: Element) -> tuple[str, str]:
    return next(((one.get("type", "body"), one.get("idx", "0")) for one in under(shape, "*/nvPr/ph")), ("", ""))

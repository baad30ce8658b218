"""PPTX: text, tables, the figures behind charts, and the speaker's notes."""

from collections.abc import Iterator
from functools import cache

from fsr_core.errors import UnreadableError
from fsr_core.retrieval.readers import limits, marks
from fsr_core.retrieval.readers.blocks import Block, Content, Heading, Paragraph, Part, notices
from fsr_core.retrieval.readers.formats import DAMAGED_PACKAGE
from fsr_core.retrieval.readers.office.arrangement import Shape, in_order
from fsr_core.retrieval.readers.office.drawings import Drawings
from fsr_core.retrieval.readers.office.package import Element, Package, link_of, name_of, under

_RUNNING = ("ftr", "sldNum", "dt", "hdr")
_TITLES = ("title", "ctrTitle")


def read_pptx(data: bytes) -> Content:
    try:
        deck = _Deck(Package(data))
        limits.check(len(deck.paths), limits.PAGES, "slides")
        slides = [deck.slide(path) for path in deck.paths]
    except (*DAMAGED_PACKAGE, ArithmeticError) as error:
        raise UnreadableError("the PowerPoint file is damaged") from error
    parts = [Part(blocks, f"slide {n}") for n, (blocks, _) in enumerate(slides, 1)]
    return Content(parts, unread=tuple(notices("slide", [left_out for _, left_out in slides])))


class _Deck:
    def __init__(self, package: Package) -> None:
        self._package, self._template = package, cache(package.xml)
        root = package.xml(main := package.main())
        self.paths = [package.target(main, link_of(slide)) for slide in under(root, "sldIdLst/sldId")]
        self._size = next(((int(one.get("cx")), int(one.get("cy"))) for one in under(root, "sldSz")), (2**40, 2**40))

    def slide(self, path: str) -> tuple[list[Block], list[str]]:
        """Its blocks, and why something on it is left out."""
        root, drawings = self._package.xml(path), Drawings(self._package, path)
        if root.get("show") in ("0", "false"):
            return [], ["hidden"]
        layouts = self._package.linked(path, "slideLayout")
        masters = [master for layout in layouts for master in self._package.linked(layout, "slideMaster")]
        templates = [self._template(template) for template in (*layouts, *masters)]
        shapes = []
        for shape in self._shapes(root.find("{*}cSld/{*}spTree"), drawings, templates):
            if shape.start[0] > self._size[0] or shape.start[1] > self._size[1] or min(shape.end) < 0:
                drawings.left_out["text outside the slide"] = None
            else:
                shapes.append(shape)
        titles = [shape for shape in shapes if isinstance(shape.blocks[0], Heading)][:1]
        body = in_order([shape for shape in shapes if shape not in titles])
        if not body and next(root.iter("{*}pic"), None) is not None:
            drawings.left_out["a picture"] = None
        notes = self._package.linked_xml(path, "notesSlide").iter("{*}sp")
        said = " ".join(line for note in notes if _placeholder(note)[0] == "body" for line in drawings.lines(note))
        blocks = [*(block for title in titles for block in title.blocks), *body]
        return blocks + [Paragraph(f"Speaker's notes: {said}")] * bool(said), list(drawings.left_out)

    def _shapes(self, group: Element, drawings: Drawings, templates: list[Element]) -> Iterator[Shape]:
        for element in group.iterchildren("{*}sp", "{*}grpSp", "{*}graphicFrame"):
            kind, _ = _placeholder(element)
            blocks: list[Block]
            if name_of(element) == "grpSp":
                blocks = in_order(list(self._shapes(element, drawings, templates)))
            elif kind in _TITLES:
                blocks = [Heading(text) for text in [" ".join(drawings.lines(element))] if text]
            elif name_of(element) == "sp":
                blocks = [Paragraph(line) for line in drawings.lines(element) if kind not in _RUNNING]
            else:
                blocks = [block for data in under(element, "graphic/graphicData") for block in drawings.graphic(data)]
            if blocks and any(one.get("hidden") in ("1", "true") for one in under(element, "*/cNvPr")):
                drawings.left_out[marks.HIDDEN] = None
            elif blocks:
                yield Shape(blocks, *_box(element, templates))


def _placeholder(shape: Element) -> tuple[str, str]:
    return next(((one.get("type", "body"), one.get("idx", "0")) for one in under(shape, "*/nvPr/ph")), ("", ""))


def _box(shape: Element, templates: list[Element]) -> tuple[tuple[int, int], tuple[int, int]]:
    """A placeholder stands where its layout puts it, unless it was moved."""
    kind, number = _placeholder(shape)
    models = [one for template in templates for one in template.iter("{*}sp")] if kind else []
    by_number, by_kind = ([one for one in models if _placeholder(one)[n] == own] for n, own in ((1, number), (0, kind)))
    for one in (shape, *by_number[:1], *by_kind):
        for frame in (*under(one, "xfrm"), *under(one, "*/xfrm")):
            for start, size in zip(under(frame, "off"), under(frame, "ext"), strict=False):
                left, top = int(float(start.get("x"))), int(float(start.get("y")))
                return (left, top), (left + int(float(size.get("cx"))), top + int(float(size.get("cy"))))
    return (0, 0), (0, 0)

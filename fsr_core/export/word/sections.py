"""A Word document's sections, each of which has a page size, margins, headers and footers."""

from copy import deepcopy

from lxml import etree

from fsr_core.export.word.elements import Element, W, parsed, remove, written

MARGINALS = (f"{W}headerReference", f"{W}footerReference")


def last_section(document: Element) -> Element:
    """A section that names no header or footer of a kind has that of the section before it."""
    sections = [one for one in document.iter(f"{W}sectPr") if one.getparent().tag != f"{W}sectPrChange"]
    page = deepcopy(sections[-1]) if sections else etree.Element(f"{W}sectPr")
    marks = {(mark.tag, mark.get(f"{W}type")): mark for one in sections for mark in one.iterchildren(*MARGINALS)}
    remove(page, "headerReference", "footerReference", "sectPrChange", "printerSettings", "type")
    page[:0] = map(deepcopy, marks.values())
    return page


def text_widths(page: Element) -> tuple[int, int]:
    """As it is, and with its longer side across, in twentieths of a point. What is not stated is as Word takes it."""

    def number(name: str, attribute: str, usual: int) -> float:
        return next((float(one.get(W + attribute, usual)) for one in page.iter(W + name)), usual)

    def inside(side: float) -> int:
        margins = number("pgMar", "left", 1440) + number("pgMar", "right", 1440) + number("pgMar", "gutter", 0)
        columns, gap = max(number("cols", "num", 1), 1), number("cols", "space", 720)
        return max(round((side - margins + gap) / columns - gap), 1440)

    width = number("pgSz", "w", 12240)
    return inside(width), inside(max(width, number("pgSz", "h", 15840)))


def with_pages(part: bytes) -> bytes:
    """Each marked end of a section gets the document's page, turned if it asks for that."""
    document = parsed(part)
    *marks, page = document.iter(f"{W}sectPr")
    for mark in marks:
        own = deepcopy(page)
        if mark[0].get(f"{W}orient") == "landscape":
            for size in own.iter(f"{W}pgSz"):
                short, long = sorted((size.get(f"{W}w", "12240"), size.get(f"{W}h", "15840")), key=float)
                size.attrib.update({f"{W}w": long, f"{W}h": short, f"{W}orient": "landscape"})
        mark.getparent().replace(mark, own)
        # Only the first section has a first page, and starts the numbering.
        remove(page, "titlePg")
        etree.strip_attributes(page, f"{W}start")
    return written(document)

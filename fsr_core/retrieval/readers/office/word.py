"""DOCX."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, groupby

from fsr_core.retrieval.readers.blocks import Block, Content, Heading, Part
from fsr_core.retrieval.readers.cells import TextCell, is_amount, with_signs
from fsr_core.retrieval.readers.colours import Colour, colour_of
from fsr_core.retrieval.readers.grids import GridRow, unnumbered_blocks
from fsr_core.retrieval.readers.office.drawings import EMBEDDED, IN_FRONT, Drawings, large_pictures
from fsr_core.retrieval.readers.office.numbering import Numbering
from fsr_core.retrieval.readers.office.package import Element, Package, attribute, has, is_on, name_of, under, value_at
from fsr_core.retrieval.readers.office.palette import Palette
from fsr_core.retrieval.readers.office.word_text import Paragraphs, Styles, own
from fsr_core.retrieval.readers.pictures import PICTURE, with_own_picture
from fsr_core.retrieval.readers.text import blocks_of_paragraphs

_CELL_MOST = 1500


def read_docx(data: bytes) -> Content:
    package = Package(data)
    document = _Body(package)
    return Content([Part(document.blocks())], package.title(), unread=tuple(document.drawings.left_out))


class _Body:
    def __init__(self, package: Package) -> None:
        self._package, self._path = package, package.main()
        self._root = package.xml(self._path)
        self._styles = Styles(package.linked_xml(self._path, "styles"))
        self._numbering = Numbering(package.linked_xml(self._path, "numbering"))
        self.drawings = Drawings(package, self._path, Palette(package.linked_xml(self._path, "theme")))
        self._paragraphs = Paragraphs(self._styles, self.drawings.left_out, self._page_colour())
        if any(with_own_picture([[picture] for picture in large_pictures(package, self._path, self._root)])):
            self.drawings.left_out[PICTURE] = None
        # Which words a floating shape stands on is known only when the pages are laid out.
        floating = (one for one in self._root.iter("{*}anchor") if has(one, "wrapNone") and one.get("behindDoc") != "1")
        shapes = (shape for one in floating for shape in one.iter("{*}wsp", "{*}pic"))
        if any(name_of(shape) == "pic" or self.drawings.is_solid(shape) for shape in shapes):
            self.drawings.left_out[IN_FRONT] = None

    def _page_colour(self) -> Colour | None:
        parts = (self._root, *map(self._package.xml, self._package.linked(self._path, "header")))
        if has(self._root, "background/*") or any(part.xpath("boolean(//*[@behindDoc='1'])") for part in parts):
            return None
        return colour_of("#" + attribute(self._root.find("{*}background"), "color", "FFFFFF"))

    def blocks(self) -> list[Block]:
        found = [*self._contents(self._root), *self._notes()]
        runs = groupby(found, lambda one: isinstance(one, str))
        return [block for typed, run in runs for block in _as_blocks(list(run), typed=typed)]

    def _contents(self, parent: Element) -> Iterator[Block | str]:
        """A plain paragraph comes as its text, since a run of them may be a table typed with tabs."""
        for element in parent:
            kind = name_of(element)
            if kind == "p":
                yield from self._paragraph(element)
            elif kind == "tbl":
                yield from self._table(element)
            elif kind == "altChunk":
                self.drawings.left_out[EMBEDDED] = None
            elif not kind.endswith("Pr"):
                yield from self._contents(element)

    def _paragraph(self, paragraph: Element) -> Iterator[Block | str]:
        style = value_at(paragraph, "pPr/pStyle")
        text = self._paragraphs.text(paragraph)
        drawn, self._paragraphs.drawn = self._paragraphs.drawn, []
        if text or not any(map(is_on, (*under(paragraph, "pPr/rPr/del"), *under(paragraph, "pPr/rPr/vanish")))):
            listed = self._styles.properties(style, "pPr/numPr") | own(paragraph, "pPr/numPr")
            label = self._numbering.next(attribute(listed.get("numId")), int(attribute(listed.get("ilvl")) or 0))
        if text:
            level = (self._styles.properties(style, "pPr") | own(paragraph, "pPr")).get("outlineLvl")
            heads = re.fullmatch(r"title|heading ?\d", self._styles.name(style)) or attribute(level, "val", "9") != "9"
            text = f"{label} {text}".strip()
            # Contracts set whole clauses in a heading's style, for its numbers.
            is_clause = len(text) >= 160 or (label and text.endswith((".", ";")))
            number = re.fullmatch(r"heading ?(\d)", self._styles.name(style))
            yield Heading(text, int(number[1]) + 1 if number else 0) if heads and not is_clause else text
        for drawing in drawn:
            yield from self._drawing(drawing)

    def _drawing(self, parent: Element) -> Iterator[Block | str]:
        for element in parent:
            if name_of(element) == "txbxContent":
                yield from self._contents(element)
            else:
                yield from self.drawings.graphic(element) if name_of(element) == "graphicData" else ()
                yield from self._drawing(element)

    def _table(self, table: Element) -> Iterator[Block | str]:
        rows = [row for row in _members(table, "tr") if row.find("{*}trPr/{*}del") is None]
        contents = {cell: list(self._contents(cell)) for row in rows for cell in _members(row, "tc")}
        found = list(chain.from_iterable(contents.values()))
        headers = [is_on(row.find("{*}trPr/{*}tblHeader")) for row in rows]
        nested = not all(isinstance(one, str | Heading) for one in found)
        # Tables also lay out pages.
        if len(rows) < 2 or nested or (not any(headers) and any(len(str(one)) > _CELL_MOST for one in found)):
            yield from found
            return
        grid: list[GridRow] = []
        for row, is_header in zip(rows, headers, strict=True):
            cells = with_signs(_cells(row, contents, grid[-1].cells if grid else ()))
            grid.append(GridRow(len(grid), cells, is_header and len(cells) > 1))
        yield from unnumbered_blocks(grid)

    def _notes(self) -> Iterator[Block | str]:
        parts = (self._package.linked_xml(self._path, kind) for kind in ("footnotes", "endnotes"))
        notes = {(name_of(note), attribute(note, "id")): note for part in parts for note in part}
        for key, number in list(self._paragraphs.notes.items()):
            for n, found in enumerate(self._contents(notes[key]) if key in notes else ()):
                yield f"^{number} {found}" if n == 0 and isinstance(found, str) else found


def _cells(row: Element, contents: dict[Element, list[Block | str]], above: Sequence[TextCell]) -> Iterator[TextCell]:
    """A name that is merged downwards holds for each row that it covers, but an amount is there once."""
    left = float(value_at(row, "trPr/gridBefore", "0"))
    for cell in _members(row, "tc"):
        right = left + int(value_at(cell, "tcPr/gridSpan", "1"))
        texts = [one.text if isinstance(one, Heading) else str(one) for one in contents[cell]]
        if any(attribute(merge) != "restart" for merge in under(cell, "tcPr/vMerge")):
            texts = [one.text for one in above if one.left <= left < one.right and not is_amount(one.text)]
        if text := " ".join(" ".join(texts).split()):
            yield TextCell(text, left, right)
        left = right


def _members(parent: Element, kind: str) -> Iterator[Element]:
    """A row or a cell may be wrapped in a control."""
    for element in parent:
        if name_of(element) == kind:
            yield element
        elif name_of(element) in ("sdt", "sdtContent", "customXml"):
            yield from _members(element, kind)


def _as_blocks(run: list[Block | str], *, typed: bool) -> list[Block]:
    return (
        blocks_of_paragraphs([str(one) for one in run]) if typed else [one for one in run if not isinstance(one, str)]
    )

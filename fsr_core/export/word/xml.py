"""The pieces of WordprocessingML that a report needs. Their looks are in `templates/word/styles.xml`.

Lengths are in twentieths of a point.
"""

import re
import struct
import zlib
from collections.abc import Sequence
from html import escape

from fsr_core.export.chapters import LONG_ROW
from fsr_core.export.tree import printable

FIRST_LIST = 4
"""The numberings before it belong to the styles."""
_SHORT_TABLE = 10
# In the order that the schema asks for. A run has one style at most.
_RUN_STYLES = {"marker": "FootnoteReference", "link": "Hyperlink", "code_inline": "InlineCode"}
_RUN_FORMATS = {"strong": "<w:b/><w:bCs/>", "em": "<w:i/><w:iCs/>", "s": "<w:strike/>"}
_OPEN_TEXT = '<w:t xml:space="preserve">'
_DRAWINGS = "http://schemas.openxmlformats.org/drawingml/2006"


def run(text: str, formats: frozenset[str] = frozenset()) -> str:
    text = (
        escape(printable(text)).replace("\n", f"</w:t><w:br/>{_OPEN_TEXT}").replace("\t", f"</w:t><w:tab/>{_OPEN_TEXT}")
    )
    return f"<w:r>{_properties(formats)}{_OPEN_TEXT}{text}</w:t></w:r>"


def paragraph(style: str, runs: str, properties: str = "") -> str:
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{properties}</w:pPr>{runs}</w:p>'


def numbered(number: int, level: int) -> str:
    return f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{number}"/></w:numPr>'


def indented(depth: int) -> str:
    return f'<w:ind w:left="{360 * depth}"/>' if depth else ""


def section_end(*, turned: bool) -> str:
    """Only a mark: `sections.with_pages` fills it in, once the page is known."""
    return paragraph(
        "AfterTable", "", f'<w:sectPr><w:pgSz w:orient="{"landscape" if turned else "portrait"}"/></w:sectPr>'
    )


def list_definition(number: int, ordered: bool, level: int, start: int) -> str:
    restart = f'<w:lvlOverride w:ilvl="{level}"><w:startOverride w:val="{start}"/></w:lvlOverride>'
    return f'<w:num w:numId="{number}"><w:abstractNumId w:val="{3 if ordered else 2}"/>{restart}</w:num>'


def bookmark(name: str, runs: str) -> str:
    id = zlib.crc32(name.encode()) >> 1
    return f'<w:bookmarkStart w:id="{id}" w:name="{name}"/>{runs}<w:bookmarkEnd w:id="{id}"/>'


def jump(name: str, runs: str) -> str:
    return f'<w:hyperlink w:anchor="{name}">{runs}</w:hyperlink>'


def link(url: str, runs: str) -> str:
    """`url` is percent-encoded, so it holds no quotation mark or backslash that could add to the field."""
    return _field_start(f'HYPERLINK "{url}"') + runs + _field_character("end")


def contents(entries: Sequence[str]) -> str:
    """A field that Word fills with page numbers when it is updated. Until then its entries are links."""
    start = _field_start(r'TOC \o "1-2" \h \z')
    text = re.sub("</w:pPr>", lambda end: end[0] + start, "".join(entries), count=1)
    return f"{text.removesuffix('</w:p>')}{_field_character('end')}</w:p>"


def footnote_mark(number: int) -> str:
    return bookmark(f"_Ref{number}", _raised(f'<w:footnoteReference w:id="{number}"/>'))


def footnote_number(number: int, formats: frozenset[str] = frozenset()) -> str:
    """A cross-reference, which follows the footnote when an edit renumbers it."""
    field = _field_start(rf"NOTEREF _Ref{number} \h") + run(str(number)) + _field_character("end")
    # Word gives a field's result the look of its code.
    return re.sub("<w:r>(?:<w:rPr></w:rPr>)?", f"<w:r>{_properties(formats)}", field)


def footnote(number: int, runs: str) -> str:
    return f'<w:footnote w:id="{number}">{paragraph("FootnoteText", _raised("<w:footnoteRef/>") + runs)}</w:footnote>'


def table(rows: Sequence[Sequence[tuple[str, bool]]], widths: Sequence[int]) -> str:
    """Each cell is its runs, and whether it aligns right. The header repeats, and a short table stays together."""

    def row(n: int) -> str:
        style = "TableText" if n else "TableHeading"
        keep = "<w:keepNext/>" * (len(rows) <= _SHORT_TABLE and n < len(rows) - 1)
        right = '<w:jc w:val="right"/>'
        cells = "".join(
            f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/></w:tcPr>'
            f"{paragraph(style, runs, keep + right * numeric)}</w:tc>"
            for (runs, numeric), width in zip(rows[n], widths, strict=True)
        )
        # Word cuts off a row that may not split and is taller than a page.
        whole = "<w:cantSplit/>" * (len(re.sub("<[^>]*>", "", cells)) <= LONG_ROW)
        return f"<w:tr><w:trPr>{whole}{'' if n else '<w:tblHeader/>'}</w:trPr>{cells}</w:tr>"

    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    return (
        f'<w:tbl><w:tblPr><w:tblStyle w:val="ReportTable"/><w:tblW w:w="{sum(widths)}" w:type="dxa"/>'
        '<w:tblLayout w:type="fixed"/><w:tblLook w:val="0620" w:firstRow="1"/></w:tblPr>'
        f"<w:tblGrid>{grid}</w:tblGrid>{''.join(map(row, range(len(rows))))}</w:tbl>"
    )


def picture(number: int, png: bytes, description: str, room: tuple[int, int]) -> str:
    """As large as fits in `room`, a width and a height."""
    width, height = struct.unpack(">II", png[16:24])
    scale = 635 * min(room[0] / width, room[1] / height)
    size = f'cx="{round(scale * width)}" cy="{round(scale * height)}"'
    margins = 'distT="0" distB="0" distL="0" distR="0"'
    name = f'id="{number}" name="Picture {number}" descr="{escape(printable(description))}"'
    return (
        f"<w:r><w:drawing><wp:inline {margins}><wp:extent {size}/><wp:docPr {name}/>"
        f'<a:graphic><a:graphicData uri="{_DRAWINGS}/picture"><pic:pic>'
        f"<pic:nvPicPr><pic:cNvPr {name}/><pic:cNvPicPr/></pic:nvPicPr>"
        f'<pic:blipFill><a:blip r:embed="picture{number}"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill>'
        f'<pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext {size}/></a:xfrm><a:prstGeom prst="rect"/></pic:spPr>'
        "</pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r>"
    )


def picture_link(number: int) -> str:
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/image"
    return f'<Relationship Id="picture{number}" Type="{kind}" Target="media/picture-{number}.png"/>'


def _properties(formats: frozenset[str]) -> str:
    styles = [f'<w:rStyle w:val="{style}"/>' for kind, style in _RUN_STYLES.items() if kind in formats]
    return f"<w:rPr>{''.join([*styles[:1], *(tag for kind, tag in _RUN_FORMATS.items() if kind in formats)])}</w:rPr>"


def _raised(content: str) -> str:
    return f'<w:r><w:rPr><w:rStyle w:val="FootnoteReference"/></w:rPr>{content}</w:r>'


def _field_start(instruction: str) -> str:
    code = f'<w:r><w:instrText xml:space="preserve"> {escape(instruction)} </w:instrText></w:r>'
    return _field_character("begin") + code + _field_character("separate")


def _field_character(kind: str) -> str:
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'

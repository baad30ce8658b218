"""DOCX, which mammoth turns into HTML."""

import io
import zipfile

import mammoth
from lxml import etree

from fsr_core.errors import UnreadableError
from fsr_core.retrieval.readers import markup
from fsr_core.retrieval.readers.blocks import Content, Part
from fsr_core.retrieval.readers.formats import DAMAGED_PACKAGE
from fsr_core.retrieval.readers.metadata import is_title

_STYLES = "p[style-name='Title'] => h1:fresh"


def read_docx(data: bytes) -> Content:
    try:
        no_pictures = mammoth.images.img_element(lambda _: {})
        html = mammoth.convert_to_html(
            _with_whole_rows(data), style_map=_STYLES, convert_image=no_pictures, include_embedded_style_map=False
        ).value
        title = _stated_title(data)
    except DAMAGED_PACKAGE as error:
        raise UnreadableError("the Word file is damaged") from error
    root = markup.parse(html)
    for link_back in root.xpath("//a[contains(@href, 'note-ref-')]"):
        link_back.drop_tree()
    return Content([Part(markup.markup_blocks(root))], title if is_title(title) else "")


def _with_whole_rows(data: bytes) -> io.BytesIO:
    """A row may start some columns in, which mammoth overlooks. An empty cell there keeps the rest in place."""
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        texts = (name for name in package.namelist() if name.endswith(".xml"))
        late = {name for name in texts if b"gridBefore" in package.read(name)}
        if not late:
            return io.BytesIO(data)
        with zipfile.ZipFile(mended := io.BytesIO(), "w") as copy:
            for name in dict.fromkeys(package.namelist()):
                copy.writestr(name, _padded(package.read(name)) if name in late else package.read(name))
    return mended


def _padded(xml: bytes) -> bytes:
    root = _parsed(xml)
    for skip in root.findall(".//{*}tr/{*}trPr/{*}gridBefore"):
        w = skip.tag.removesuffix("gridBefore")
        if int(columns := skip.get(f"{w}val", "0")) > 0:
            cell = etree.Element(f"{w}tc")
            etree.SubElement(etree.SubElement(cell, f"{w}tcPr"), f"{w}gridSpan", {f"{w}val": columns})
            skip.getparent().addnext(cell)
    return bytes(etree.tostring(root))


def _parsed(xml: bytes) -> markup.Element:
    return etree.fromstring(xml, etree.XMLParser(resolve_entities=False))


def _stated_title(data: bytes) -> str:
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        if "docProps/core.xml" not in package.namelist():
            return ""
        properties = _parsed(package.read("docProps/core.xml"))
    return str(properties.findtext("{*}title") or "")

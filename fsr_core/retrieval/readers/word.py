"""DOCX, which mammoth turns into HTML."""

import io
import zipfile

import mammoth
from lxml import etree

from fsr_core.errors import UnreadableError
from fsr_core.retrieval.readers import markup
from fsr_core.retrieval.readers.blocks import Content, Part
from fsr_core.retrieval.readers.formats import DAMAGED_PACKAGE
from fsr_core.retrieval.readers.titles import is_title

_STYLES = "p[style-name='Title'] => h1:fresh"


def read_docx(data: bytes) -> Content:
    try:
        no_pictures = mammoth.images.img_element(lambda _: {})
        html = mammoth.convert_to_html(
            io.BytesIO(data), style_map=_STYLES, convert_image=no_pictures, include_embedded_style_map=False
        ).value
        title = _stated_title(data)
    except DAMAGED_PACKAGE as error:
        raise UnreadableError("the Word file is damaged") from error
    root = markup.parse(html)
    for link_back in root.xpath("//a[contains(@href, 'note-ref-')]"):
        link_back.drop_tree()
    return Content([Part(markup.markup_blocks(root))], title if is_title(title) else "")


def _stated_title(data: bytes) -> str:
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        if "docProps/core.xml" not in package.namelist():
            return ""
        properties = etree.fromstring(package.read("docProps/core.xml"), etree.XMLParser(resolve_entities=False))
    return str(properties.findtext("{*}title") or "")

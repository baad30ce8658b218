"""Reading exported files back."""

import io
import re
import zipfile

import pypdfium2
from lxml import etree

from fsr_core.export.formats import export


def pdf_pages(workspace, style=None):
    with pypdfium2.PdfDocument(export(workspace, "pdf", style=style)) as pdf:
        return [re.sub(r"[\s\u200b\u2060\u2066-\u2069]", "", page.get_textpage().get_text_range()) for page in pdf]


def part(data, name):
    return zipfile.ZipFile(io.BytesIO(data)).read(name)


def word_text(data, name="word/document.xml"):
    return "".join(node.text or "" for node in etree.fromstring(part(data, name)).iter("{*}t"))

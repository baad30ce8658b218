"""Any document's bytes into passages. Each format's library is imported when that format is first met."""

import re
import warnings
from dataclasses import replace
from pathlib import PureWindowsPath
from unicodedata import normalize

from fsr_core.errors import UnreadableError
from fsr_core.retrieval.readers import formats, limits
from fsr_core.retrieval.readers.blocks import Content
from fsr_core.retrieval.readers.cells import YEAR
from fsr_core.retrieval.readers.metadata import is_dateline, published_on, title_of
from fsr_core.workspace.passages import Document, Format

VERSION = 7
"""Raise it when the same bytes would be read differently, so that cached documents are parsed again."""

TITLE_MOST = 200

# trafilatura's own fetcher, which we do not use, complains as it loads.
warnings.filterwarnings("ignore", "SOCKS support")


def read(data: bytes, name: str, *, url: str = "", content_type: str = "") -> Document:
    """Raises UnreadableError with the reason. The name is only a hint between text formats, and a help to the title."""
    return named(parse(data, suffix_of(name), url=url, content_type=content_type), name)


def suffix_of(name: str) -> str:
    return PureWindowsPath(name).suffix.lower()


def parse(data: bytes, suffix: str, *, url: str = "", content_type: str = "") -> Document:
    """The document as it is under any name, so its title may be empty."""
    from fsr_core.retrieval.readers.margins import without_footer
    from fsr_core.retrieval.readers.splitting import split

    if not data:
        raise UnreadableError("it is empty")
    limits.check(len(data), limits.FILE_BYTES, "bytes")
    if kind := formats.binary_format(data):
        content = _read_binary(kind, data)
    else:
        text = formats.decode(data, suffix, content_type)
        kind = formats.text_format(text, suffix, content_type)
        content = without_footer(_read_text(kind, text, url))
    title = title_of(content)
    passages = tuple(replace(passage, text=normalize("NFC", passage.text)) for passage in split(content.parts, title))
    if not passages:
        raise UnreadableError("it holds no text" + "".join(f"; {part} is unread" for part in content.unread[:3]))
    published = content.published or published_on("\n".join(filter(is_dateline, passages[0].text.splitlines()[:5])))
    return Document(
        title[:TITLE_MOST],
        kind,
        passages,
        content.publisher,
        published,
        content.unread,
        content.authors,
        content.doi,
    )


def named(document: Document, name: str) -> Document:
    """The file's name stands in for a missing title, and tells apart a series whose title has no year."""
    stem = " ".join(re.sub(r"\.[A-Za-z]{2,8}$", "", name).replace("_", " ").split())
    if not document.title:
        return replace(document, title=stem or "Untitled")
    if document.format != "html" and "/" not in name and re.search(YEAR, stem) and not re.search(YEAR, document.title):
        return replace(document, title=f"{document.title} ({stem})")
    return document


def _read_binary(kind: Format, data: bytes) -> Content:
    if kind == "pdf":
        from fsr_core.retrieval.readers.pdf.document import read_pdf as reader
    elif kind == "docx":
        from fsr_core.retrieval.readers.office.word import read_docx as reader
    elif kind == "pptx":
        from fsr_core.retrieval.readers.office.slides import read_pptx as reader
    elif kind == "xlsx":
        from fsr_core.retrieval.readers.office.xlsx import read_xlsx as reader
    else:
        from fsr_core.retrieval.readers.office.xls import read_xls as reader
    return reader(data)


def _read_text(kind: Format, text: str, url: str) -> Content:
    if kind == "html":
        from fsr_core.retrieval.readers.webpage import read_html

        return read_html(text, url)
    if kind == "markdown":
        from fsr_core.retrieval.readers.markdown import read_markdown as reader
    elif kind == "csv":
        from fsr_core.retrieval.readers.delimited import read_delimited as reader
    else:
        from fsr_core.retrieval.readers.text import read_text as reader
    return reader(text)

"""Any document's bytes into passages. Each format's library is imported when that format is first met."""

import re
import warnings
from collections.abc import Callable
from dataclasses import replace
from pathlib import PureWindowsPath
from pkgutil import resolve_name
from unicodedata import normalize

from fsr_core.errors import UnreadableError
from fsr_core.retrieval.readers import formats, limits
from fsr_core.retrieval.readers.blocks import Content
from fsr_core.retrieval.readers.cells import YEAR
from fsr_core.retrieval.readers.metadata import is_dateline, published_on, title_of
from fsr_core.workspace.passages import Document, Format

VERSION = 12
"""Raise it when the same bytes would be read differently, so that cached documents are parsed again."""

TITLE_MOST = 200
_READERS: dict[Format, str] = {
    "pdf": "pdf.document:read_pdf",
    "docx": "office.word:read_docx",
    "pptx": "office.slides:read_pptx",
    "xlsx": "office.xlsx:read_xlsx",
    "xls": "office.xls:read_xls",
    "html": "webpage:read_html",
    "markdown": "markdown:read_markdown",
    "csv": "delimited:read_delimited",
    "text": "text:read_text",
}
_PROGRAMS = {"docx": "Word", "pptx": "PowerPoint"}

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
        content = without_footer(_reader(kind)(text, url) if kind == "html" else _reader(kind)(text))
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
        return _reader(kind)(data)
    try:
        return _reader(kind)(data)
    except formats.DAMAGED_PACKAGE as error:
        raise UnreadableError(f"the {_PROGRAMS.get(kind, 'Excel')} file is damaged") from error


def _reader(kind: Format) -> Callable[..., Content]:
    reader: Callable[..., Content] = resolve_name(f"{__name__}.{_READERS[kind]}")
    return reader

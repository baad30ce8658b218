"""Which format some bytes are in, and their text if they are text."""

import codecs
import io
import re
import threading
import zipfile
import zlib
from email.message import Message
from xml.parsers.expat import ExpatError

from fsr_core.errors import UnreadableError
from fsr_core.retrieval.readers import limits
from fsr_core.workspace.passages import Format

UNSUPPORTED = "its format is not supported; use PDF, DOCX, PPTX, XLSX, XLS, CSV, TSV, HTML, Markdown or text"
DAMAGED = "it is damaged, or is not the kind of file that its name says; get a new copy"
ENCRYPTED = "it is encrypted; save a copy without the password"
DAMAGED_PACKAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, NotImplementedError, RecursionError),
    *(ExpatError, SyntaxError, LookupError, ValueError, AttributeError, TypeError, ArithmeticError),
)
"""The Office libraries have no errors of their own for a broken zip, broken XML or a missing part."""

_PACKAGES: dict[str, Format] = {"word/": "docx", "ppt/": "pptx", "xl/": "xlsx"}
_HTML = re.compile(r"(?is)\s*(?:<[?!][^>]*>\s*)*?<(?:!doctype html|!--.{0,2000}<html|html|head|body|meta|title)\b")
_FRAGMENT = re.compile(r"(?i)\s*<(?:div|p|table|article|section|main|h[1-6]|span|script|style|ul|!--)\b")
_MARKDOWN = re.compile(r"(?m)^#{1,6} \S|^\|? *:?-{3,}:? *\||\]\(https?://|^```|\*\*\w[^*\n]*\*\*")
_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\ufeff\ufffe\uffff]")


def binary_format(data: bytes) -> Format | None:
    if re.search(rb"(?:^|[\r\n\xbf])\s*%PDF-\d", data[:1024]):
        return "pdf"
    if re.search(rb"startxref\s+\d+\s+%%EOF\s*$", data[-100:]):  # its start is lost
        raise UnreadableError("the PDF is damaged or cut short")
    if data.startswith(b"PK\x03\x04"):
        return _package_format(data)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        return _compound_format(data)
    if data.startswith(b"{\\rtf"):
        raise UnreadableError("RTF is not supported; save it as DOCX or PDF")
    return None


def text_format(text: str, suffix: str, content_type: str) -> Format:
    kind = content_type.partition(";")[0].strip().lower()
    markdown = suffix in (".md", ".markdown") or kind == "text/markdown"
    fragment = _FRAGMENT.match(text) and not markdown
    if (
        _HTML.match(text[:10_000])
        or fragment
        or (("html" in kind or ".htm" in suffix) and re.search(r"</\w|<br", text))
    ):
        return "html"
    if markdown:
        return "markdown"
    if suffix in (".csv", ".tsv") or kind in ("text/csv", "text/tab-separated-values"):
        return "csv"
    if _MARKDOWN.search(text):
        return "markdown"
    from fsr_core.retrieval.readers.delimited import is_delimited

    return "csv" if is_delimited(text) else "text"


# chardet unpacks its models in every thread that finds them missing: gigabytes, when many runs start at once.
_DETECTING = threading.Lock()


def decode(data: bytes, suffix: str, content_type: str) -> str:
    """chardet honours a BOM and <meta>. A charset in the header leaves it only Unicode to prefer."""
    import chardet

    limits.check(len(data), limits.TEXT_BYTES, "bytes of text")
    declared, era = _charset(content_type), chardet.EncodingEra
    with _DETECTING:
        encoding = chardet.detect(
            _without_stray_bytes(data),
            max_bytes=len(data),
            prefer_superset=True,
            encoding_era=era.ALL if declared else era.MODERN_WEB | era.LEGACY_ISO,
            include_encodings=[declared, "utf-8", "utf-8-sig", "utf-16"] if declared else None,
            no_match_encoding=declared or "cp1252",
        )["encoding"]
    if encoding is None:
        meant = suffix in (".pdf", ".docx", ".pptx", ".xlsx", ".xls") or "/pdf" in content_type
        raise UnreadableError(DAMAGED if meant else UNSUPPORTED)
    return _CONTROLS.sub("", data.decode(encoding, "replace").replace("\r\n", "\n").replace("\r", "\n"))


def _without_stray_bytes(data: bytes) -> bytes:
    """Sites cut teasers in mid-character, and for one such byte chardet would rule out UTF-8."""
    valid = data.decode(errors="ignore")
    size = len(valid.encode())
    return valid.encode() if (len(data) - size) * 20 < size - len(valid) else data


def _charset(content_type: str) -> str | None:
    from chardet.registry import lookup_encoding

    header = Message()
    header["Content-Type"] = content_type
    name = lookup_encoding(header.get_content_charset(""))
    # Browsers read both as Windows-1252, and servers rely on it.
    return "cp1252" if name and codecs.lookup(name).name in ("iso8859-1", "ascii") else name


def _package_format(data: bytes) -> Format:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            members = package.infolist()
    except DAMAGED_PACKAGE as error:
        raise UnreadableError("the file is damaged or cut short") from error
    if any(member.flag_bits & 1 for member in members):
        raise UnreadableError(ENCRYPTED)
    limits.check(sum(member.file_size for member in members), limits.UNPACKED_BYTES, "bytes unpacked")
    for folder, kind in _PACKAGES.items():
        if any(member.filename.startswith(folder) for member in members):
            return kind
    raise UnreadableError(UNSUPPORTED)


def _compound_format(data: bytes) -> Format:
    """Office's older container, told apart by the names of its streams."""

    def holds(stream: str) -> bool:
        return f"{stream}\0".encode("utf-16-le") in data

    if holds("EncryptedPackage"):
        raise UnreadableError(ENCRYPTED)
    if holds("WordDocument") or holds("PowerPoint Document"):
        raise UnreadableError("the old DOC and PPT formats are not supported; save it as DOCX, PPTX or PDF")
    if holds("Workbook") or holds("Book"):
        return "xls"
    raise UnreadableError(UNSUPPORTED)

"""Making a page of what a site sent."""

from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urljoin

from httpx2 import URL

from fsr_core.errors import UnreadableError
from fsr_core.retrieval import parsers, readers
from fsr_core.retrieval.web.errors import NeedsScriptsError
from fsr_core.retrieval.web.guard import host_of
from fsr_core.retrieval.web.walls import refuse_wall
from fsr_core.workspace.passages import Document

MAX_LINKS = 5000


@dataclass(frozen=True)
class Page:
    url: str
    """Where the redirects ended."""
    document: Document
    original: bytes
    links: tuple[str, ...]


def page_of(url: URL, data: bytes, content_type: str, name: str = "") -> Page:
    if not data.strip():
        raise UnreadableError("it is empty")
    address = str(url).partition("#")[0]
    name = name or url.path.rstrip("/").rpartition("/")[2] or host_of(url)
    try:
        document = parsers.parse(data, readers.suffix_of(name), url=address, content_type=content_type)
    except UnreadableError as error:
        if "html" in content_type and b"<script" in data.lower():
            raise NeedsScriptsError(f"{error} without JavaScript") from None
        raise
    document = readers.named(document, name)
    refuse_wall(document, data)
    return Page(address, document, data, _links(data, address) if document.format == "html" else ())


def _links(data: bytes, address: str) -> tuple[str, ...]:
    from trafilatura import load_html

    tree = load_html(data)
    if tree is None:
        return ()
    base = _joined(address, tree.xpath("string(//base/@href)")) or address
    targets = dict.fromkeys(href.partition("#")[0].strip() for href in tree.xpath("//a/@href", smart_strings=False))
    links = (_joined(base, target) for target in list(targets)[:MAX_LINKS] if target)
    return tuple(dict.fromkeys(link for link in links if link.startswith(("http://", "https://"))))


def _joined(base: str, target: str) -> str:
    with suppress(ValueError):
        return urljoin(base, target)
    return ""

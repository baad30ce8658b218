"""Making a page of what a site sent, and noticing when that is a wall in front of the page."""

import re
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urljoin

from httpx2 import URL

from fsr_core.errors import UnreadableError
from fsr_core.retrieval import parsers, readers
from fsr_core.retrieval.web.errors import NeedsScriptsError
from fsr_core.retrieval.web.guard import host_of
from fsr_core.workspace.passages import Document

MAX_LINKS = 5000
# Real articles quote these phrases too, so they count only in a text too short to be one.
WALL_CHARACTERS = 700
NEEDS_SCRIPTS = "it is empty without JavaScript"
WALLS = {
    "it is blocked by a check for robots": re.compile(
        r"verify(ing)? (that )?you are (a )?human|are you a robot|you.re not a robot|checking your browser"
        r"|unusual traffic from|complete the (captcha|security check)|^(access denied|just a moment\W*)$"
        r"|请完成安全验证|人机验证",
        re.IGNORECASE | re.MULTILINE,
    ),
    "it is paywalled or needs a login": re.compile(
        r"(subscribe|sign in|log ?in|register)( now)? to (continue|keep reading|read|unlock|view)|subscribers only"
        r"|already a subscriber|(登录|订阅|付费)后(可|即可)?(继续)?(阅读|查看)",
        re.IGNORECASE,
    ),
    NEEDS_SCRIPTS: re.compile(
        r"(please|need to|must) (enable|turn on) (javascript|js)\b|javascript is (required|disabled)", re.IGNORECASE
    ),
}
# How publishers tell search engines that a page is paywalled, in any language.
NOT_FREE = re.compile(rb'"isAccessibleForFree"\s*:\s*"?[Ff]alse')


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
    _refuse_wall(document, data)
    return Page(address, document, data, _links(data, address) if document.format == "html" else ())


def _refuse_wall(document: Document, data: bytes) -> None:
    if sum(len(passage.text) for passage in document.passages) > WALL_CHARACTERS:
        return
    if NOT_FREE.search(data):
        raise UnreadableError("it is paywalled")
    text = "\n".join([document.title, *(passage.text for passage in document.passages)])
    for cause, signs in WALLS.items():
        if signs.search(text):
            raise (NeedsScriptsError if cause == NEEDS_SCRIPTS else UnreadableError)(cause)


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

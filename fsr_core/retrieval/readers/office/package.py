"""An Office file: a zip of XML parts that point to each other."""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from functools import cache
from typing import IO, Any
from urllib.parse import unquote

from lxml import etree

from fsr_core.retrieval.readers.metadata import is_title

Element = Any


class Package:
    def __init__(self, data: bytes) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        self._names = {name.lower().replace("\\", "/"): name for name in self._zip.namelist()}
        self._links = cache(self._read_links)
        self.shared_xml = cache(self.xml)
        """For a part that many others use, such as a slide's layout."""

    def open(self, path: str) -> IO[bytes]:
        return self._zip.open(self._names[path.lower()])

    def xml(self, path: str) -> Element:
        """Where a part offers one thing in two forms, only the newer one is kept."""
        with self.open(path) as part:
            root = etree.parse(part, etree.XMLParser(resolve_entities=False, remove_comments=True)).getroot()
        etree.strip_elements(root, "{*}Fallback", with_tail=False)
        etree.strip_tags(root, "{*}AlternateContent", "{*}Choice")
        return root

    def main(self) -> str:
        return self.linked("", "officeDocument")[0]

    def target(self, path: str, id: str) -> str:
        """The part that a part names by this id, or nothing if it is outside the file."""
        return self._links(path).get(id, ("", ""))[1]

    def linked(self, path: str, kind: str) -> list[str]:
        return [target for own, target in self._links(path).values() if own == kind]

    def linked_xml(self, path: str, kind: str) -> Element:
        """The first part of this kind, or an empty element."""
        return next(map(self.shared_xml, self.linked(path, kind)), etree.Element("none"))

    def title(self) -> str:
        title = self.linked_xml("", "core-properties").findtext("{*}title") or ""
        return title if is_title(title) else ""

    def _read_links(self, path: str) -> dict[str, tuple[str, str]]:
        folder, name = posixpath.split(path)
        if (listing := posixpath.join(folder, "_rels", f"{name}.rels")).lower() not in self._names:
            return {}
        links = {}
        for link in self.xml(listing):
            target = posixpath.normpath(posixpath.join("/", folder, unquote(link.get("Target", "")))).lstrip("/")
            if target.lower() in self._names:
                links[link.get("Id")] = link.get("Type", "").rpartition("/")[2], target
        return links


def name_of(element: Element) -> str:
    """Without its namespace, which differs between the editions of the format."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def attribute(element: Element | None, name: str = "val", default: str = "") -> str:
    pairs = element.items() if element is not None else ()
    return next((value for key, value in pairs if key.rpartition("}")[2] == name), default)


def link_of(element: Element) -> str:
    """The id by which it names another part."""
    return next((value for key, value in element.items() if key.endswith(("}id", "}dm"))), "")


def value_at(element: Element, path: str, default: str = "") -> str:
    """The `val` of the first element at a path such as `pPr/pStyle`."""
    return attribute(next(under(element, path), None), "val", default)


def under(element: Element, path: str) -> Iterator[Element]:
    found: Iterator[Element] = element.iterfind("/".join(step and f"{{*}}{step}" for step in path.split("/")))
    return found


def has(element: Element, *paths: str) -> bool:
    return any(True for path in paths for _ in under(element, path))


def is_on(element: Element | None) -> bool:
    return element is not None and attribute(element) not in ("0", "false", "off", "none")

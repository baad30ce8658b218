"""Reading and changing WordprocessingML that is already written."""

from typing import Any

from lxml import etree

Element = Any
W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def parsed(data: bytes) -> Element:
    return etree.fromstring(data, etree.XMLParser(resolve_entities=False, remove_comments=True))


def written(root: Element) -> bytes:
    data: bytes = etree.tostring(root, encoding="UTF-8", xml_declaration=True, standalone=True)
    return data


def value(parent: Element, path: str) -> str:
    """The `w:val` at a path such as `pPr/numPr/numId`. Empty when there is none."""
    found = parent.find("/".join(W + name for name in path.split("/")))
    return "" if found is None else str(found.get(f"{W}val", ""))


def remove(root: Element, *names: str) -> None:
    etree.strip_elements(root, *(W + name for name in names))

"""Word does not find a text's direction by itself: each paragraph, table and run has to state it."""

from copy import deepcopy

import regex
from lxml import etree

from fsr_core.export.word.elements import Element, W, parsed, remove, value, written
from fsr_core.text.direction import RIGHT_TO_LEFT, is_right_to_left

_WITH_THE_DOCUMENT = ("Bibliography", "FootnoteText", "Footer")
_OTHER = rf"(?:(?!{RIGHT_TO_LEFT})[\s\S])"
_AGAINST = {
    True: regex.compile(rf"(\p{{Bidi_Class=L}}(?:{_OTHER}*[\p{{Bidi_Class=L}}\d])?)"),
    False: regex.compile(rf"({RIGHT_TO_LEFT}(?:\P{{Bidi_Class=L}}*{RIGHT_TO_LEFT})?)"),
}
"""By a paragraph's direction, the stretches of it that run the other way."""


def with_directions(part: bytes, default: bool) -> bytes:
    if not default and not regex.search(RIGHT_TO_LEFT, part.decode()):
        return part
    root = parsed(part)
    for paragraph in root.iter(f"{W}p"):
        table = next(paragraph.iterancestors(f"{W}tbl"), None)
        # A figure in a table is left to right, or its sign would change sides.
        leftward = is_right_to_left(_words(paragraph), default=default and table is None)
        if value(paragraph, "pPr/pStyle") in _WITH_THE_DOCUMENT:
            leftward = default
        properties = paragraph.find(f"{W}pPr")
        if leftward and properties is not None and _words(paragraph):
            remove(properties, "jc")  # Its sides are swapped in such a paragraph.
            properties.insert(len(properties) - len(properties.findall(f"{W}ind")), etree.Element(f"{W}bidi"))
        for run in [*paragraph.iter(f"{W}r")]:
            _split(run, leftward)
    for table in root.iter(f"{W}tbl"):
        if is_right_to_left(_words(table), default=default):
            table.find(f"{W}tblPr").insert(1, etree.Element(f"{W}bidiVisual"))
            for properties in table.iter(f"{W}pPr"):
                if properties.find(f"{W}bidi") is None and properties.find(f"{W}jc") is None:
                    etree.SubElement(properties, f"{W}jc", {f"{W}val": "right"})
    return written(root)


def _words(element: Element) -> str:
    """Without citations, whose `p.` is no part of the sentence."""
    runs = (run for run in element.iter(f"{W}r") if run.find(f"{W}rPr/{W}rStyle[@{W}val='FootnoteReference']") is None)
    return " ".join(text.text or "" for run in runs for text in run.iter(f"{W}t"))


def _split(run: Element, leftward: bool) -> None:
    """Into a run for each stretch of one direction."""
    if run.find(f"{W}t") is None:
        return
    look, *content = run
    for child in content:
        for n, words in enumerate(_AGAINST[leftward].split(child.text or "")):
            if words or child.tag != f"{W}t":
                piece = etree.Element(f"{W}r")
                piece.extend([deepcopy(look), deepcopy(child)])
                piece[1].text = words or None
                if leftward != bool(n % 2):
                    etree.SubElement(piece[0], f"{W}rtl")
                run.addprevious(piece)
    run.getparent().remove(run)

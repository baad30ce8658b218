"""Makes an HTML tree say what a browser shows: without hidden and struck text, and with marks, boxes and numbers."""

import re
from typing import NamedTuple

from fsr_core.retrieval.readers import marks
from fsr_core.retrieval.readers.colours import BLACK, WHITE, Colour, colour_of, is_alike
from fsr_core.retrieval.readers.css import Cascade, Element, Style, hiding
from fsr_core.retrieval.readers.office.numbering import numeral
from fsr_core.retrieval.readers.pictures import is_large

_Colours = tuple[Colour | None, Colour | None]
"""Of the letters and of what is behind them."""

_NUMERALS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_MATH = {"mfrac": " {}/{}", "msup": "{}^{}", "msub": "{}_{}", "msubsup": "{}_{}^{}", "mroot": "{}^(1/{})"}
_MARK_MOST = 12
_POINTS = 0.75
"""To a pixel."""


class Unseen(NamedTuple):
    reason: str
    element: Element
    parent: Element
    """Where it stood."""


def show_as_seen(root: Element, cascade: Cascade) -> list[Unseen]:
    styles = {element: cascade.style_of(element) for element in root.iter()}
    gone = []
    for element, style in styles.items():
        if style and (reason := _why_unseen(element, style)) and (parent := element.getparent()) is not None:
            gone.append(Unseen(reason, element, parent))
            element.drop_tree()
    gone += map(_without_own_text, _camouflaged(root, styles, (None, None) if cascade.is_partial else (BLACK, WHITE)))
    for element in list(root.iter("input", "select", "math", "ol")):
        _spell_out(element)
    for element, style in reversed(styles.items()):
        if "font-family" in style and element.text:
            element.text = marks.in_font(element.text, style["font-family"])
        if style and (shift := _shift(style)):
            _write_mark(element, shift)
    return gone


def is_large_picture(image: Element) -> bool:
    """One that states no size counts if it is a figure, or has a paragraph to itself."""
    width, height = (_integer(image.get(name, "").removesuffix("px"), 0) * _POINTS for name in ("width", "height"))
    if width:
        return is_large(width, height or width * 0.6)
    return bool(image.xpath("boolean(ancestor::figure | parent::p[not(normalize-space())])"))


def _why_unseen(element: Element, style: Style) -> str:
    if "line-through" in style.get("text-decoration", ""):
        return marks.STRUCK
    by = hiding(style)
    if not by or element.tag in ("html", "body") or (by == {"font-size"} and len(element)):
        return ""
    # Some sites send the article itself hidden, for a script to reveal.
    return "" if element.xpath("boolean(.//h1 or .//article or starts-with(@id, 'S:'))") else marks.HIDDEN


def _camouflaged(root: Element, styles: dict[Element, Style], page: _Colours) -> list[Element]:
    """Those whose own text has the colour of its background. What they enclose may have another."""
    colours = {None: page}
    for element in root.iter():
        ink, ground = colours[element.getparent()]
        style = styles[element]
        if style.get("position", "static") != "static" or "text-shadow" in style:
            ground = None  # it may lie over anything
        if style.get("background", "none") not in ("none", "transparent"):
            ground = colour_of(style["background"])
        if style.get("background-image", "none") != "none":
            ground = None
        if "color" in style:
            ink = ground if style["color"] == "transparent" else colour_of(style["color"])
        colours[element] = ink, ground
    # A whole page of such text has a background that a script or a video draws.
    if any(is_alike(*colours[body]) for body in root.iter("body")):
        return []
    return [element for element in root.iter() if is_alike(*colours[element])]


def _without_own_text(element: Element) -> Unseen:
    taken = element.makeelement("span")
    taken.text = "".join(element.xpath("text()"))
    element.text = " " if taken.text else None  # the gap that it leaves still parts two words
    for child in element:
        child.tail = None
    return Unseen(marks.HIDDEN, taken, next(element.iterancestors(), element))


def _shift(style: Style) -> int:
    aligned, moved = style.get("vertical-align", ""), style.get("position") == "relative" and style.get("top", "")
    return 1 if re.match(r"super|[\d.]*[1-9]", aligned) or str(moved).startswith("-") else -(aligned == "sub")


def _write_mark(element: Element, shift: int) -> None:
    text = element.text_content()
    if not text.strip() or len(text) > _MARK_MOST or element.tag in ("td", "th", "div", "p", "li"):
        return
    before = element.xpath("string(preceding::text()[1])")[-1:]
    # A bracketed note after a word can be taken for nothing else.
    if shift < 0 or before.isdigit() or before == "%" or not text.startswith("["):
        text = marks.written([(before, 0), (text, shift)]).removeprefix(before)
    joins = shift > 0 and text[-1].isalnum() and element.xpath("string(following::text()[1])")[:1].isalnum()
    _replace(element, text + " " * joins)


def _spell_out(element: Element) -> None:
    kind = element.get("type", "text")
    if element.tag == "ol":
        step = -1 if "reversed" in element.attrib else 1
        items = element.findall("li")
        number = _integer(element.get("start"), len(items) if step < 0 else 1) - step
        for item in items:
            number = _integer(item.get("value"), number + step)
            label = numeral(number, _NUMERALS.get(kind, "decimal"))
            first = item[0] if len(item) and item[0].tag == "p" and not (item.text or "").strip() else item
            first.text = f"{label}. {(first.text or '').lstrip()}" if item.text_content().strip() else ""
    elif element.tag == "math":
        _replace(element, _formula(element))
    elif element.tag == "select":
        _replace(element, ", ".join(option.text_content() for option in element.xpath(".//option[@selected]")))
    elif kind.lower() in ("checkbox", "radio"):
        _replace(element, f"{marks.TICKED if 'checked' in element.attrib else marks.UNTICKED} ")
    elif kind.lower() in ("text", "number", "date"):
        _replace(element, f" {element.get('value', '')} ")


def _formula(element: Element) -> str:
    if element.tag in ("annotation", "annotation-xml"):
        return ""
    parts = [_formula(child) for child in element]
    shape = _MATH.get(element.tag, "")
    if shape and shape.count("{}") == len(parts):
        return shape.format(*(part if re.fullmatch(r"[-−]?[\w.,%]*", part) else f"({part})" for part in parts))
    text = (element.text or "").strip() + "".join(parts)
    return f"√({text})" if element.tag == "msqrt" else text


def _replace(element: Element, text: str) -> None:
    """With bare text, which no later step takes for a link or a control and drops."""
    if element.getparent() is not None:
        element.clear(keep_tail=True)
        element.text = text
        element.drop_tag()


def _integer(text: str | None, default: int) -> int:
    return int(text) if text and re.fullmatch(r"-?\d{1,9}", text) else default

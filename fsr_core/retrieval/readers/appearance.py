"""Makes an HTML tree say what a browser shows: without hidden and struck text, and with marks, boxes and numbers."""

import re
from collections import defaultdict
from typing import Any

from fsr_core.retrieval.readers import marks
from fsr_core.retrieval.readers.office.numbering import numeral

Element = Any

_HIDES = re.compile(r"display:none|visibility:hidden|(?<![\w-])font-size:0(?:px|pt|em)?(?:;|$)|mso-hide:all")
_SHOWS = re.compile(r"display:(?!none)|visibility:visible|font-size:(?!0(?:px|pt|em)?(?:;|$))")
_STRIKES = re.compile(r"text-decoration(?:-line)?:[^;]*line-through")
_RAISES = re.compile(
    r"vertical-align:(?:super|[\d.]*[1-9])|position:relative.*(?<![\w-])top:-|(?<![\w-])top:-.*position:relative"
)
_LOWERS = re.compile(r"vertical-align:sub")
_FONT = re.compile(r"font-family:([^;]+)")
_RULE = re.compile(r"([^{}]+)\{([^{}]*)\}")
_SIMPLE_SELECTOR = re.compile(r"(\w*)([.#][\w-]+)")
_LOOKS = {"sup": "vertical-align:super", "sub": "vertical-align:sub"} | dict.fromkeys(
    ("s", "strike", "del"), "text-decoration:line-through"
)
_NUMERALS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_MATH = {"mfrac": " {}/{}", "msup": "{}^{}", "msub": "{}_{}", "msubsup": "{}_{}^{}", "mroot": "{}^(1/{})"}
_MARK_MOST = 12


def show_as_seen(root: Element) -> list[tuple[str, Element, Element]]:
    """Gives what was taken out: the reason, the element and its parent."""
    rules, gone = _rules(root), []
    styled = [(element, look) for element in root.iter() if (look := _look(element, rules))]
    for element, look in styled:
        if (reason := _why_unseen(element, look)) and (parent := element.getparent()) is not None:
            gone.append((reason, element, parent))
            element.drop_tree()
    for element in list(root.iter("input", "select", "math", "ol")):
        _spell_out(element)
    for element, look in reversed(styled):
        if (font := _FONT.search(look)) and element.text:
            element.text = marks.in_font(element.text, font[1])
        if shift := bool(_RAISES.search(look)) - bool(_LOWERS.search(look)):
            _write_mark(element, shift)
    return gone


def _rules(root: Element) -> dict[str, str]:
    """The page's own rules for one class or id. Text that any other rule shows, as on a wide screen, is not hidden."""
    sheet = re.sub(r"(?s)/\*.*?\*/", "", " ".join(root.xpath("//style[not(@media)]/text()")))
    rules: dict[str, str] = defaultdict(str)
    shown: set[str] = set()
    depth = end = 0
    for rule in _RULE.finditer(sheet[: sheet.rfind("}") + 1]):
        depth += sheet.count("{", end, rule.start()) - sheet.count("}", end, rule.start())
        look, end = "".join(rule[2].lower().split()).replace("!important", "") + ";", rule.end()
        for selector in rule[1].split(","):
            if not depth and _SIMPLE_SELECTOR.fullmatch(selector.strip()):
                rules[selector.strip()] += look
            if _SHOWS.search(look):
                shown.update(re.findall(r"[.#][\w-]+", selector))
    return {name: _HIDES.sub("", look) if re.sub(r"^\w*", "", name) in shown else look for name, look in rules.items()}


def _look(element: Element, rules: dict[str, str]) -> str:
    look = _LOOKS.get(element.tag, "")
    if not element.attrib:
        return look
    names = [*(f".{name}" for name in element.get("class", "").split()), f"#{element.get('id')}"] if rules else ()
    own = "".join(element.get("style", "").lower().split()).replace("!important", "")
    parts = [look, *(rules.get(name, "") + rules.get(element.tag + name, "") for name in names)]
    if _SHOWS.search(own):
        parts = [_HIDES.sub("", part) for part in parts]
    parts += [
        own,
        "display:none" * ("hidden" in element.attrib),
        f"font-family:{element.get('face')}" * ("face" in element.attrib),
    ]
    return ";".join(filter(None, parts))


def _why_unseen(element: Element, look: str) -> str:
    if _STRIKES.search(look):
        return marks.STRUCK
    hides = _HIDES.search(look)
    if not hides or element.tag in ("html", "body") or (hides[0].startswith("font-size") and len(element)):
        return ""
    # Some sites send the article itself hidden, for a script to reveal.
    return "" if element.xpath("boolean(.//h1 or .//article or starts-with(@id, 'S:'))") else marks.HIDDEN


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

"""The style of each element of a page, as far as the page itself tells. Linked style sheets are not fetched."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

Element = Any
Style = dict[str, str]

UNKNOWN = "unknown"
"""The value of a property that a rule sets under conditions, such as the width of the screen."""

_RULE = re.compile(r"([^{}]+)\{([^{}]*)\}")
_DECLARATION = re.compile(
    r"(?:^|;)(display|visibility|mso-hide|font-size|font-family|text-decoration|vertical-align|position|top|color"
    r"|background(?:-image)?|text-shadow)(?:-line|(?<=background)-color)?:([^;!]+)"
)
_SELECTOR = re.compile(r"[\w .#>-]+")
_NAME = re.compile(r"[.#]?[\w-]+|>")
_HIDING = {"display": "none", "visibility": "hidden", "mso-hide": "all", "font-size": "0(px|pt|em)?"}
_COLOURING = {"color", "background", "background-image", "position"}
_HIDDEN, _STRUCK = {"display": "none"}, {"text-decoration": "line-through"}
_BY_TAG = {
    **{"sup": {"vertical-align": "super"}, "sub": {"vertical-align": "sub"}},
    **dict.fromkeys(("s", "strike", "del"), _STRUCK),
}
_BY_ATTRIBUTE = {"face": "font-family", "color": "color", "text": "color", "bgcolor": "background"}
# What the widespread frameworks and templates mean by these classes.
_HIDING_CLASS = re.compile(r"(?:is-|u-)?(?:hidden|hide|invisible)|d-none|visually-?hidden|sr-only")
_SHOWING_CLASS = re.compile(r".*:(?:block|flex|grid|inline|table|visible).*|d-\w\w+-(?!none).*|(?:visible|show)-.*")
_STRIKING_CLASS = re.compile(r"[\w-]*(?:line-?through|strike-?(?:through|out))|(?:text-)?strike|(?:old|was)-price")


class _Rule(NamedTuple):
    weight: tuple[int, ...]
    steps: list[set[str]]
    """The names that the element must have, and then those of its ancestors. After `>` comes the parent."""
    style: Style


class Cascade:
    def __init__(self, root: Element) -> None:
        self.is_partial: bool = root.xpath(
            "boolean(//link[contains(@rel, 'stylesheet')] | //style[contains(., '@import')])"
        )
        """Whether the page links a style sheet."""
        self._rules: dict[str, list[_Rule]] = defaultdict(list)
        found = list(_rules_in(root))
        # Text that any other rule shows, as on a wide screen or in an open tab, is not hidden.
        shown = {name for selector, style, _ in found if _shows(style) for name in re.findall(r"[.#][\w-]+", selector)}
        for order, (selector, style, always) in enumerate(found):
            if not (always and _SELECTOR.fullmatch(selector)):
                selector = re.sub(r"[:\[].*", "", re.split("[ >+~]", selector)[-1]) or "html"
                style = dict.fromkeys(style.keys() & _COLOURING, UNKNOWN)
            steps = [{*_NAME.findall(step)} for step in reversed(re.findall(r">? *[^ >]+", selector))]
            if not steps or not (own := steps[0] - {">"}):
                continue
            if not own.isdisjoint(shown) or not re.search("[.#]", selector):
                style = {name: value for name, value in style.items() if not _hides(name, value)}
            weight = UNKNOWN in style.values(), selector.count("#"), selector.count("."), len(steps), order
            self._rules[min(own)] += [_Rule(weight, steps, style)] * bool(style)

    def style_of(self, element: Element) -> Style:
        """What is set on the element itself, without what it inherits."""
        style = {"color": UNKNOWN} if element.tag == "a" else {}
        for name, value in element.items():
            if name in _BY_ATTRIBUTE:
                style[_BY_ATTRIBUTE[name]] = value.lower()
            elif name == "class" and self.is_partial:
                style |= _by_convention(value.lower().split())
        if "background" in element.attrib or element.tag in ("mark", "button"):
            style["background-image"] = UNKNOWN
        rules = [rule for name in _names(element) for rule in self._rules.get(name, ())] if self._rules else ()
        for rule in sorted(rule for rule in rules if _matches(element, rule.steps)):
            style |= rule.style
        # Sites reset the look of these tags in one sheet and set it again in another, so the tag's meaning stands.
        style |= _declared(element.get("style", "")) | _BY_TAG.get(element.tag, {})
        return style | _HIDDEN if "hidden" in element.attrib else style


def hiding(style: Style) -> set[str]:
    """The properties by which it hides an element."""
    return {name for name in style.keys() & _HIDING.keys() if _hides(name, style[name])}


def _hides(name: str, value: str) -> bool:
    return name in _HIDING and re.fullmatch(_HIDING[name], value) is not None


def _shows(style: Style) -> bool:
    return any(name in _HIDING and not _hides(name, value) for name, value in style.items())


def _rules_in(root: Element) -> Iterator[tuple[str, Style, bool]]:
    """Each selector with its style, and whether it holds on every screen."""
    for element in root.iter("style"):
        sheet = re.sub(r"(?s)/\*.*?\*/|@(?:import|charset)[^{}]*;", "", element.text or "")
        depth, end = int(element.get("media", "all") not in ("all", "screen")), 0
        for rule in _RULE.finditer(sheet[: sheet.rfind("}") + 1]):
            depth += sheet.count("{", end, rule.start()) - sheet.count("}", end, rule.start())
            style, end = _declared(rule[2]), rule.end()
            yield from ((" ".join(selector.split()), style, not depth) for selector in rule[1].split(",") if style)


def _declared(text: str) -> Style:
    pairs = _DECLARATION.findall("".join(text.lower().split())) if text else []
    return {"background-image" if "url(" in value or "gradient(" in value else name: value for name, value in pairs}


def _by_convention(classes: list[str]) -> Style:
    if any(map(_STRIKING_CLASS.fullmatch, classes)):
        return _STRUCK
    if any(map(_HIDING_CLASS.fullmatch, classes)) and not any(map(_SHOWING_CLASS.fullmatch, classes)):
        return _HIDDEN
    return {"color": UNKNOWN, "background": UNKNOWN}


def _names(element: Element) -> set[str]:
    return {element.tag, f"#{element.get('id')}", *(f".{name}" for name in element.get("class", "").split())}


def _matches(element: Element | None, steps: list[set[str]]) -> bool:
    """Each step takes the nearest ancestor that fits."""
    next_to = True
    for step in steps:
        while element is not None and not step - {">"} <= _names(element):
            element = None if next_to else element.getparent()
        if element is None:
            return False
        element, next_to = element.getparent(), ">" in step
    return True

"""The text of a Word paragraph, as it is shown."""

from collections.abc import Iterator
from functools import cache

from fsr_core.retrieval.readers import marks
from fsr_core.retrieval.readers.colours import BLACK, Colour, colour_of, is_alike
from fsr_core.retrieval.readers.office.drawings import EMBEDDED
from fsr_core.retrieval.readers.office.equations import equation
from fsr_core.retrieval.readers.office.package import Element, attribute, is_on, name_of, under, value_at

_SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SHIFTS = {"superscript": 1, "subscript": -1}
_DRAWN = ("drawing", "pict")

Properties = dict[str, Element]


class Styles:
    def __init__(self, root: Element) -> None:
        self._styles = {attribute(one, "styleId"): one for one in under(root, "style")}
        self.properties = cache(self._properties)

    def name(self, id: str) -> str:
        return (value_at(self._styles[id], "name") if id in self._styles else id).lower()

    def is_shaded(self, id: str) -> bool:
        return any(style.find(".//{*}shd") is not None for style in self._chain(id))

    def _properties(self, id: str, path: str) -> Properties:
        """Those at a path such as `rPr`, with the ones that the style inherits."""
        return {name: one for style in reversed(self._chain(id)) for name, one in own(style, path).items()}

    def _chain(self, id: str) -> list[Element]:
        chain: list[Element] = []
        while (style := self._styles.get(id)) is not None and style not in chain:
            chain.append(style)
            id = value_at(style, "basedOn")
        return chain


def own(element: Element, path: str) -> Properties:
    return {name_of(one): one for one in under(element, f"{path}/*")}


class Paragraphs:
    """Reads the paragraphs of one document in order, and keeps what it meets in them."""

    def __init__(self, styles: Styles, left_out: dict[str, None], page: Colour | None) -> None:
        self._styles, self._left_out, self._page = styles, left_out, page
        self.notes: dict[tuple[str, str], int] = {}
        """The number of each footnote and endnote that the text refers to, by its kind and id."""
        self.drawn: list[Element] = []
        """Text boxes and charts that have not been read yet."""
        self._in_code: list[bool] = []

    def text(self, paragraph: Element) -> str:
        return marks.written(self._pieces(paragraph, paragraph)).strip()

    def _pieces(self, parent: Element, paragraph: Element) -> Iterator[tuple[str, int]]:
        for element in parent:
            kind = name_of(element)
            if kind == "r":
                yield from self._run(element, paragraph)
            elif kind == "oMath":
                yield equation(element), 0
            elif kind in ("del", "moveFrom"):
                self._left_out["tracked deletions"] = None
            elif not kind.endswith("Pr"):  # links, fields, controls and tracked insertions hold runs
                yield from self._pieces(element, paragraph)

    def _run(self, run: Element, paragraph: Element) -> Iterator[tuple[str, int]]:
        look = self._styles.properties(value_at(paragraph, "pPr/pStyle"), "rPr")
        if run.find("{*}rPr") is not None:
            look = look | self._styles.properties(value_at(run, "rPr/rStyle"), "rPr") | own(run, "rPr")
        reason = self._why_unseen(look, paragraph)
        rise = attribute(look.get("position")).removesuffix("pt")
        moved = float(rise or 0) if "sz" in look else 0
        shift = _SHIFTS.get(attribute(look.get("vertAlign")), (moved >= 4) - (moved <= -4))
        for element in run:
            kind = name_of(element)
            text = self._content(kind, element, attribute(look.get("rFonts"), "ascii"))
            if reason or any(self._in_code):
                self._left_out.update({reason: None} if reason and text.strip() else {})
            elif kind in _DRAWN:
                self.drawn.append(element)
            elif kind in ("footnoteReference", "endnoteReference"):
                key = kind.removesuffix("Reference"), attribute(element, "id")
                yield f",{self.notes.setdefault(key, len(self.notes) + 1)}", 1
            else:
                yield text, shift
            if kind == "fldChar":
                self._follow_field(attribute(element, "fldCharType"))

    def _content(self, kind: str, element: Element, font: str) -> str:
        if kind == "t":
            return marks.in_font(element.text or "", font)
        if kind == "sym":
            return marks.in_font(chr(int(attribute(element, "char", "20"), 16)), attribute(element, "font"))
        if kind == "ruby":
            return "".join(one.text or "" for one in under(element, "rubyBase/r/t"))
        if kind in ("object", "commentReference"):
            self._left_out[EMBEDDED if kind == "object" else "comments"] = None
        for box in under(element, "ffData/checkBox") if kind == "fldChar" else ():
            state = next(under(box, "checked"), box.find("{*}default"))
            return marks.TICKED if is_on(state) else marks.UNTICKED
        for choices in under(element, "ffData/ddList") if kind == "fldChar" else ():
            return "".join([*map(attribute, under(choices, "listEntry"))][int(value_at(choices, "result", "0")) :][:1])
        return _SIGNS.get(kind, "")

    def _follow_field(self, step: str) -> None:
        """A field's code, and the results of the fields inside that code, are not shown."""
        self._in_code = (
            [*self._in_code, True] if step == "begin" else self._in_code[:-1] + [False] * (step == "separate")
        )

    def _why_unseen(self, look: Properties, paragraph: Element) -> str:
        if is_on(look.get("strike")) or is_on(look.get("dstrike")):
            return marks.STRUCK
        stated = attribute(look.get("color"), "val", "auto")
        # The automatic colour turns white on dark shading, but not on a highlight.
        ink = colour_of(f"#{stated}") if stated != "auto" else BLACK if is_on(look.get("highlight")) else None
        return marks.HIDDEN * (is_on(look.get("vanish")) or bool(ink and is_alike(ink, self._ground(look, paragraph))))

    def _ground(self, look: Properties, paragraph: Element) -> Colour | None:
        if is_on(look.get("highlight")):
            return colour_of(attribute(look["highlight"]))
        around = self._styles.properties(value_at(paragraph, "pPr/pStyle"), "pPr") | own(paragraph, "pPr")
        for shading in (look.get("shd"), around.get("shd"), *self._shadings_around(paragraph)):
            if attribute(shading, "val", "clear") not in ("clear", "nil"):  # a pattern
                return None
            if (fill := attribute(shading, "fill", "auto")) != "auto":
                return colour_of(f"#{fill}")
        return self._page

    def _shadings_around(self, paragraph: Element) -> Iterator[Element]:
        for box in paragraph.iterancestors("{*}tc", "{*}tbl", "{*}txbxContent"):
            yield from (*under(box, "tcPr/shd"), *under(box, "tblPr/shd"))
            if name_of(box) == "txbxContent" or self._styles.is_shaded(value_at(box, "tblPr/tblStyle")):
                yield box.makeelement("shd", val="unknown")

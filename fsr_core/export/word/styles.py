"""Putting a report into a firm's styles. Ours fill in for those that the firm has not defined."""

from collections.abc import Sequence
from dataclasses import dataclass

from fsr_core.export.word.elements import Element, W, remove, value

_NAMING_A_STYLE = [W + name for name in ("pStyle", "rStyle", "tblStyle", "basedOn", "next")]
_OUR_LISTS = {"2": "list bullet", "3": "list number"}
"""By their `abstractNumId` in `numbering.xml`."""


def styles_by_name(styles: Element) -> dict[str, Element]:
    """Word translates the ids of its own styles into the user's language, but never their names."""
    return {value(style, "name").lower(): style for style in styles.iter(f"{W}style")}


@dataclass(frozen=True)
class StyleMerge:
    """The firm's parts, which gain what they lack."""

    styles: Element
    numbering: Element
    table_style: str

    def take(self, styles: Element, numbering: Element, texts: Sequence[Element]) -> None:
        """Add our styles and lists, and make `texts` name the right ones."""
        theirs, ours = styles_by_name(self.styles), styles_by_name(styles)
        taken = {style.get(f"{W}styleId") for style in theirs.values()}
        ids = {}
        for name, style in ours.items():
            id = style.get(f"{W}styleId")
            ids[id] = theirs[name].get(f"{W}styleId", id) if name in theirs else f"Report{id}" if id in taken else id
        if self.table_style in taken and "report table" not in theirs:
            ids["ReportTable"] = self.table_style
            del ours["report table"]
        self._add_lists(numbering, [styles, *texts], theirs)
        for root in (styles, *texts):
            for mention in root.iter(*_NAMING_A_STYLE):
                mention.set(f"{W}val", ids[mention.get(f"{W}val")])
        for name in [name for name in ours if name not in theirs]:
            style = ours[name]
            style.set(f"{W}styleId", ids[style.get(f"{W}styleId")])
            # It takes the firm's font from the style that it is based on.
            remove(style, *["rFonts"] * ("code" not in name), *["numPr"] * name.startswith("heading"))
            self.styles.append(style)

    def _add_lists(self, numbering: Element, users: Sequence[Element], theirs: dict[str, Element]) -> None:
        """After the firm's own, under numbers that are free. Only a top level is sure to be in the firm's."""
        kinds = {one.get(f"{W}numId"): value(one, "abstractNumId") for one in self.numbering.iter(f"{W}num")}
        own = {
            id: kinds.get(value(theirs[name], "pPr/numPr/numId")) for id, name in _OUR_LISTS.items() if name in theirs
        }
        ids = [*kinds, *(one.get(f"{W}abstractNumId") for one in self.numbering.iter(f"{W}abstractNum"))]
        offset = max((int(id) for id in ids if id and id.isdecimal()), default=0)
        remove(numbering, "pStyle")
        remove(self.numbering, "numIdMacAtCleanup")
        for mention in (one for root in users for one in root.iter(f"{W}numId") if one.get(f"{W}val") != "0"):
            mention.set(f"{W}val", str(int(mention.get(f"{W}val")) + offset))
        for kind in numbering.findall(f"{W}abstractNum"):
            kind.set(f"{W}abstractNumId", str(int(kind.get(f"{W}abstractNumId")) + offset))
            self.numbering.insert(len(self.numbering) - len(self.numbering.findall(f"{W}num")), kind)
        for one in numbering.findall(f"{W}num"):
            kind, is_top = value(one, "abstractNumId"), one.find(f"{W}lvlOverride[@{W}ilvl='0']") is not None
            one.set(f"{W}numId", str(int(one.get(f"{W}numId")) + offset))
            one[0].set(f"{W}val", (is_top and own.get(kind)) or str(int(kind) + offset))
            self.numbering.append(one)

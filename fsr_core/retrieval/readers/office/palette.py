"""The colours of an Office file, most of which it names by their place in its theme."""

import colorsys

from fsr_core.retrieval.readers.colours import Colour, colour_of
from fsr_core.retrieval.readers.office.package import Element, name_of, under

_USUAL = {"bg1": "lt1", "tx1": "dk1", "bg2": "lt2", "tx2": "dk2"}
_NUMBERED = ("lt1", "dk1", "lt2", "dk2", *(f"accent{n}" for n in range(1, 7)))
_FILLS = ("{*}solidFill", "{*}gradFill", "{*}blipFill", "{*}pattFill", "{*}grpFill", "{*}noFill")
_WHOLE = 100_000


class Palette:
    def __init__(self, theme: Element, roles: dict[str, str] | None = None) -> None:
        """`roles` says which of the theme's colours is the text's and which the background's."""
        self._theme = {name_of(one): one for one in under(theme, "themeElements/clrScheme/*")}
        self._roles = _USUAL | (roles or {})

    def named(self, name: str) -> Colour | None:
        return self.within(self._theme.get(self._roles.get(name, name)))

    def numbered(self, number: int) -> Colour | None:
        """As a workbook names them."""
        return self.named(_NUMBERED[number]) if 0 <= number < len(_NUMBERED) else None

    def within(self, holder: Element | None) -> Colour | None:
        """The one colour of a drawing's element, such as a solid fill."""
        if holder is None or len(holder) != 1:
            return None
        kind, value = name_of(holder[0]), holder[0].get("lastClr", holder[0].get("val", ""))
        if kind == "schemeClr":
            colour = self.named(value) if holder not in self._theme.values() else None
        else:
            colour = colour_of(value if kind == "prstClr" else f"#{value}")
        changes = {name_of(one): one.get("val", "") for one in holder[0]}
        if not (changes.keys() <= {"lumMod", "lumOff"} and all(map(str.isdecimal, changes.values()))):
            return None
        return lightened(colour, int(changes.get("lumMod", _WHOLE)) / _WHOLE, int(changes.get("lumOff", 0)) / _WHOLE)


def fill_of(shape: Element) -> Element | None:
    """What a shape or a table's cell is filled with: its own fill, or else its style's."""
    own = (fill for look in shape.iterchildren("{*}spPr", "{*}tcPr") for fill in look.iterchildren(*_FILLS))
    return next(own, next((one for one in under(shape, "style/fillRef") if one.get("idx") != "0"), None))


def is_clear(fill: Element | None) -> bool:
    return fill is None or name_of(fill) == "noFill"


def lightened(colour: Colour | None, times: float, plus: float) -> Colour | None:
    if colour is None:
        return None
    hue, lightness, saturation = colorsys.rgb_to_hls(*(part / 255 for part in colour))
    return tuple(part * 255 for part in colorsys.hls_to_rgb(hue, lightness * times + plus, saturation))

"""The styles of an XLSX workbook."""

from dataclasses import replace

from fsr_core.retrieval.readers.colours import BLACK, WHITE, Colour, colour_of
from fsr_core.retrieval.readers.office.cell_styles import CellStyle, Font
from fsr_core.retrieval.readers.office.number_formats import BUILT_IN
from fsr_core.retrieval.readers.office.package import Element, has, is_on, under, value_at
from fsr_core.retrieval.readers.office.palette import Palette, lightened

_SHIFTS = {"superscript": 1, "subscript": -1}
_INDEXED: dict[str, Colour] = {"0": BLACK, "1": WHITE, "8": BLACK, "9": WHITE, "65": WHITE}


class WorkbookStyles:
    def __init__(self, root: Element, palette: Palette, *, from_1904: bool) -> None:
        self._palette = palette
        self._indexed = _INDEXED | {
            str(n): colour_of(f"#{one.get('rgb', '')[-6:]}") for n, one in enumerate(under(root, "colors/*/rgbColor"))
        }
        self._changes = dict(enumerate(under(root, "dxfs/dxf")))
        codes = BUILT_IN | {
            int(one.get("numFmtId")): one.get("formatCode", "") for one in under(root, "numFmts/numFmt")
        }
        fonts = {str(n): self.font(font) for n, font in enumerate(under(root, "fonts/font"))}
        fills = {str(n): self._ground(fill) for n, fill in enumerate(under(root, "fills/fill"))}
        self.of_cells = {
            str(n): CellStyle(
                codes.get(int(one.get("numFmtId", 0)), ""),
                fonts.get(one.get("fontId", "0"), Font()),
                fills.get(one.get("fillId", "0"), WHITE),
                from_1904,
            )
            for n, one in enumerate(under(root, "cellXfs/xf"))
        }

    def font(self, font: Element) -> Font:
        name, ink = (
            value_at(font, "name") or value_at(font, "rFont"),
            next(map(self._colour, under(font, "color")), BLACK),
        )
        return Font(name, is_on(font.find("{*}strike")), ink, _SHIFTS.get(value_at(font, "vertAlign"), 0))

    def changed(self, style: CellStyle, rule: Element) -> CellStyle:
        """Under a conditional format whose condition is met."""
        if any(one.get("showValue") in ("0", "false") for one in rule):  # an icon or a bar stands in its place
            return replace(style, code=";;;")
        if (change := self._changes.get(int(rule.get("dxfId", -1)), rule.find("{*}dxf"))) is None:
            return replace(style, ground=None) if has(rule, "colorScale", "dataBar") else style
        font = replace(
            style.font,
            struck=next(map(is_on, under(change, "font/strike")), style.font.struck),
            ink=next(map(self._colour, under(change, "font/color")), style.font.ink),
        )
        code = next((one.get("formatCode", "") for one in under(change, "numFmt")), style.code)
        ground = next(map(self._colour, under(change, "fill/*/bgColor")), style.ground)
        return replace(style, code=code, font=font, ground=ground)

    def _ground(self, fill: Element) -> Colour | None:
        pattern = next((one.get("patternType", "none") for one in under(fill, "patternFill")), "")
        if pattern == "solid":
            return next(map(self._colour, under(fill, "patternFill/fgColor")), None)
        return WHITE if pattern == "none" else None

    def _colour(self, colour: Element) -> Colour | None:
        if number := colour.get("theme"):
            found = self._palette.numbered(int(number))
        else:
            found = self._indexed.get(colour.get("indexed")) or colour_of(f"#{colour.get('rgb', '')[-6:]}")
        tint = float(colour.get("tint", 0))
        return lightened(found, 1 - abs(tint), max(tint, 0))

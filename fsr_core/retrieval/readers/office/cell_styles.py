"""What a cell of a workbook holds, and what its style makes of that."""

from dataclasses import dataclass
from functools import cached_property

from fsr_core.retrieval.readers import marks
from fsr_core.retrieval.readers.colours import BLACK, WHITE, Colour, is_alike
from fsr_core.retrieval.readers.office.number_formats import displayed, shows_text


@dataclass(frozen=True)
class Font:
    name: str = ""
    struck: bool = False
    ink: Colour | None = BLACK
    shift: int = 0

    def why_unseen(self, ground: Colour | None) -> str:
        return marks.STRUCK if self.struck else marks.HIDDEN * is_alike(self.ink, ground)


RichText = list[tuple[str, Font | None]]
"""Its pieces. One with no font of its own has the cell's."""
CellValue = float | str | RichText


@dataclass(frozen=True)
class CellStyle:
    code: str = ""
    font: Font = Font()
    ground: Colour | None = WHITE
    from_1904: bool = False

    def shown(self, value: CellValue) -> tuple[str, str]:
        """What the cell displays, and why something in it is left out."""
        if isinstance(value, float):
            text = "" if self._why_unseen else displayed(value, self.code, from_1904=self.from_1904)
            return text, "" if text or not value else self._why_unseen or marks.HIDDEN
        if not shows_text(self.code):
            return "", marks.HIDDEN * bool(value)
        if isinstance(value, str):
            return ("", self._why_unseen) if self._why_unseen and value else (marks.in_font(value, self.font.name), "")
        pieces = [(text, font or self.font) for text, font in value if text]
        reasons = [font.why_unseen(self.ground) * bool(text.strip()) for text, font in pieces]
        live = (piece for piece, reason in zip(pieces, reasons, strict=True) if not reason)
        return marks.written((marks.in_font(text, font.name), font.shift) for text, font in live), max(["", *reasons])

    @cached_property
    def _why_unseen(self) -> str:
        return self.font.why_unseen(self.ground)

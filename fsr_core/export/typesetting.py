"""typst, with fonts that have a text's characters. Text reaches a template only as data."""

import json
import re
from importlib.resources import files
from typing import Literal, cast

import regex
import typst

from fsr_core.errors import FsrError

_FONTS = [str(files("font_source_sans_pro")), str(files("noto_cjk_sans_otc"))]
_UNDISPLAYED = re.compile(r'the text `"(.+?)"` could not be displayed')


class Typesetter:
    def __init__(self, data: object) -> None:
        """The system's fonts are slow to list and differ between machines, so they only fill gaps in ours."""
        characters = {character for character in json.dumps(data, ensure_ascii=False) if not character.isascii()}
        for system in (True,) if regex.search(r"\p{Arabic}", "".join(characters)) else (False, True):
            self._fonts = typst.Fonts(include_system_fonts=system, font_paths=_FONTS)
            self.missing = self._without_glyph(characters)
            if not self.missing:
                break

    def typeset(self, template: str, data: object, format: Literal["pdf", "png"] = "pdf") -> bytes:
        """A character that no font has is written as its code, such as `[U+1F680]`, and never as an empty box."""
        codes = {ord(character): f"[U+{ord(character):04X}]" for character in self.missing}
        try:
            return self._compile(template, json.dumps(data, ensure_ascii=False).translate(codes), format)
        except typst.TypstError as error:
            raise FsrError(f"The report could not be typeset: {error.message}. Export it as HTML.") from error

    def _without_glyph(self, characters: set[str]) -> list[str]:
        """typst draws a box and says nothing, unless it is asked for PDF/A. Then it names each character."""
        try:
            self._compile("glyphs", json.dumps(sorted(characters)), "pdf", "a-2b")
        except typst.TypstError as error:
            named = "".join(_UNDISPLAYED.findall(error.diagnostic))
            return sorted(characters & set(re.sub(r"\\u\{(\w+)\}", lambda code: chr(int(code[1], 16)), named)))
        return []

    def _compile(self, template: str, data: str, format: Literal["pdf", "png"], *standards: Literal["a-2b"]) -> bytes:
        source = files(__package__).joinpath("templates", f"{template}.typ").read_bytes()
        compiler = typst.Compiler(source, font_paths=self._fonts, sys_inputs={"data": data})
        return cast(bytes, compiler.compile(format=format, ppi=220, pdf_standards=list(standards)))

"""How a firm's documents look."""

import io
import re
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator

from fsr_core.errors import FsrError
from fsr_core.settings import describe_invalid

Paper = Literal["a4", "letter"]
LARGEST_FILE = 20 * 2**20
_LARGEST_LOGO = (1600, 600)
"""In pixels."""


class HouseStyle(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", str_strip_whitespace=True, ser_json_bytes="base64", val_json_bytes="base64"
    )

    author: str = ""
    disclaimer: str = ""
    colour: str = ""
    """Such as `#1f6a78`. Empty for the product's own blues."""
    paper: Paper = "a4"
    logo: bytes = b""
    """A PNG picture."""
    template: bytes = b""
    """A Word document or template. It takes the place of the colour, paper and logo in a Word export."""

    def changed(self, **values: Any) -> Self:
        """With a user's input, in which the logo may be a picture of any usual format."""
        from fsr_core.export.word.template import WordTemplate

        logo, template = values.get("logo"), values.get("template")
        if max(len(logo or b""), len(template or b"")) > LARGEST_FILE:
            raise FsrError(f"A logo or a Word template may have up to {LARGEST_FILE >> 20} MB.")
        if logo is not None:
            values["logo"] = _as_png(logo)
        if template is not None:
            WordTemplate(template)
        try:
            return self.model_validate({**self.model_dump(), **values})
        except ValidationError as error:
            raise FsrError(describe_invalid(error)) from None

    @property
    def dark(self) -> str:
        """For headings, and behind white text."""
        return _darkened(self.colour, 0.13) if self.colour else "#10294b"

    @property
    def accent(self) -> str:
        """For links, markers and bullets."""
        return _darkened(self.colour, 0.18) if self.colour else "#2462ad"

    @property
    def tint(self) -> str:
        """Behind dark text."""
        return "#" + bytes(round(255 - (255 - value) * 0.1) for value in bytes.fromhex(self.accent[1:])).hex()

    @field_validator("colour")
    @classmethod
    def _six_digits(cls, colour: str) -> str:
        if colour and not re.fullmatch(r"#?[0-9a-fA-F]{6}", colour):
            raise ValueError("give it as six hexadecimal digits, such as #1f6a78")
        return colour and f"#{colour.lstrip('#').lower()}"


def _darkened(colour: str, luminance: float) -> str:
    """A light colour, such as yellow, could not be read on white paper."""
    channels = bytes.fromhex(colour[1:])
    now = sum(weight * (value / 255) ** 2.2 for weight, value in zip((0.2126, 0.7152, 0.0722), channels, strict=True))
    scale = (luminance / now) ** (1 / 2.2) if now > luminance else 1
    return "#" + bytes(round(value * scale) for value in channels).hex()


def _as_png(picture: bytes) -> bytes:
    from PIL import Image, ImageOps

    buffer = io.BytesIO()
    try:
        with Image.open(io.BytesIO(picture), formats=("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")) as opened:
            image = ImageOps.exif_transpose(opened).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise FsrError("The logo is not a picture that can be read. Use a PNG or JPEG file.") from None
    image.thumbnail(_LARGEST_LOGO)
    image.save(buffer, "PNG")
    return buffer.getvalue()

"""Whether letters of one colour can be made out on another."""

from collections.abc import Sequence

Colour = Sequence[float]
"""Red, green and blue, each from 0 to 255."""

WHITE, BLACK = (255, 255, 255), (0, 0, 0)
_FAINTEST = 16


def is_alike(a: Colour | None, b: Colour | None) -> bool:
    """None is a colour that cannot be told, such as a picture's. Text on it counts as seen."""
    return a is not None and b is not None and all(abs(x - y) < _FAINTEST for x, y in zip(a, b, strict=True))


def from_hex(digits: str) -> Colour | None:
    """The last six, since a workbook puts two of transparency first."""
    try:
        return tuple(bytes.fromhex(digits[-6:])) if len(digits) >= 6 else None
    except ValueError:
        return None

"""Whether letters of one colour can be made out on another."""

from collections.abc import Sequence
from functools import lru_cache

Colour = Sequence[float]
"""Red, green and blue, each from 0 to 255."""

WHITE, BLACK = (255, 255, 255), (0, 0, 0)
_FAINTEST = 16


def is_alike(a: Colour | None, b: Colour | None) -> bool:
    """None is a colour that cannot be told, such as a picture's. Text on it counts as seen."""
    return a is not None and b is not None and all(abs(x - y) < _FAINTEST for x, y in zip(a, b, strict=True))


@lru_cache(maxsize=1024)
def colour_of(name: str) -> Colour | None:
    """From a name or a code as CSS writes them. One that lets its background through cannot be told."""
    from PIL.ImageColor import getrgb

    try:
        found = getrgb(name)
    except ValueError:
        return None
    return found[:3] if found[3:] in ((), (255,)) else None

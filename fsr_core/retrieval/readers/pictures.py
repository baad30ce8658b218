"""Pictures are not read. Those that may show a chart or a table are named, and logos and ornaments are not."""

from collections import Counter
from collections.abc import Collection, Hashable, Sequence

PICTURE = "a picture"
_AREA_LEAST = 20_000
_SIDE_LEAST = 45
_REPEATS = 3


def is_about_pictures(notice: str) -> bool:
    return notice == PICTURE or notice.endswith(f"({PICTURE})")


def is_large(width: float, height: float) -> bool:
    """In points. The least is about 7 by 3.5 cm."""
    return width * height >= _AREA_LEAST and min(width, height) >= _SIDE_LEAST


def with_own_picture(pages: Sequence[Collection[Hashable]]) -> list[bool]:
    """From the large pictures of each page. One that several pages show is part of their design."""
    shown = Counter(picture for page in pages for picture in set(page))
    return [any(shown[picture] < _REPEATS for picture in page) for page in pages]

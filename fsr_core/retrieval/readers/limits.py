"""Past these a file is refused at once. A 1,000-page annual report is far inside them."""

from importlib.util import find_spec

from fsr_core.errors import UnreadableError

MB = 1_000_000
FILE_BYTES = 300 * MB
TEXT_BYTES = 50 * MB
UNPACKED_BYTES = 500 * MB
PAGES = 5_000
CELLS = 5_000_000
SECONDS = 120


def check(amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise UnreadableError(f"it is too large: {amount:,} {unit}, and the limit is {limit:,}; split it into parts")


def seconds_for(data: bytes) -> float:
    """How long a parser may take: a hundred times the usual, and far more where it may be reading scans."""
    scans = b"%PDF" in data[:1024] and ocr_installed()
    return (SECONDS + len(data) / MB * 30) * (20 if scans else 1)


def ocr_installed() -> bool:
    return find_spec("rapidocr") is not None

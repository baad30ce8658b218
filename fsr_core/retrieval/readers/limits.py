"""Past these a file is refused at once. A 1,000-page annual report is far inside them."""

from fsr_core.errors import UnreadableError

MB = 1_000_000
FILE_BYTES = 300 * MB
TEXT_BYTES = 50 * MB
UNPACKED_BYTES = 500 * MB
PAGES = 5_000
CELLS = 5_000_000


def check(amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise UnreadableError(f"it is too large: {amount:,} {unit}, and the limit is {limit:,}; split it into parts")

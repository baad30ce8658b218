"""What every command gives the terminal."""

import re

EXIT_CODES = {"cut_short": 3, "stopped": 130}


def printable(text: str) -> str:
    """A page's text must not reach the terminal as control codes."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", text)

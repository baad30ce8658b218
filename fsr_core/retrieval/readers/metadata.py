"""What a file's own properties are worth."""

import re

_MADE_BY_A_PROGRAM = re.compile(
    r"(?i)^(\S+_\S+$|microsoft \w+ -|\(?untitled|\(anonymous|powerpoint presentation|slide \d|(\w+ )?document$)"
    r"|\.\w{3,4}$"
)


def is_title(text: str) -> bool:
    """Whether a title in a file's metadata was written for people."""
    return len(re.findall(r"[^\W\d_]", text)) >= 4 and not _MADE_BY_A_PROGRAM.search(text)

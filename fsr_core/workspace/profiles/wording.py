"""The parts of a source in which it says what it is."""

import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import PureWindowsPath

from fsr_core.text.dates import DATE
from fsr_core.workspace.passages import Document, Passage

COVER = 1500
FRONT = 8000
# Format 1 added a period to a PDF's title, and at times the one that the report compares itself with.
_ADDED_PERIOD = re.compile(rf"(?i), [\w -]{{3,25}} end(?:ed|ing):? {DATE}$")


class Wording:
    def __init__(self, document: Document, filename: str) -> None:
        self.title = _ADDED_PERIOD.sub("", document.title) if document.format == "pdf" else document.title
        self.file = " ".join(re.split(r"[_\s]+", PureWindowsPath(filename).stem))
        self.text = _running_text(document.passages)
        self.front = self.text[:FRONT]
        self.cover = self.text[:COVER]
        self.headlines = [
            line for line in self.cover.splitlines()[:12] if len(line) < 250 and not line.endswith((".", "。", "|"))
        ]
        """A sentence may mention any document or company. A cover names its own in lines that stand alone."""

    @cached_property
    def folded(self) -> str:
        """The whole text on one line and in lower case, to count words in."""
        return self.text.replace("\n", " ").lower()


def _running_text(passages: Sequence[Passage]) -> str:
    """Headings, paragraphs and table rows, one a line."""
    lines, heading = [], ""
    for passage in passages:
        if passage.heading != heading:
            heading = passage.heading
            lines += heading.split(" › ")
        lines.append(passage.text)
    return "\n".join(lines)

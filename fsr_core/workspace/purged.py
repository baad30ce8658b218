"""A source that is being purged, as far as is needed to recognise it in any text."""

import re
from collections.abc import Sequence

from fsr_core.workspace.source_file import Source


class Purged:
    def __init__(self, versions: Sequence[Source]) -> None:
        self.ids = frozenset(source.id for source in versions)
        self._urls = {source.url for source in versions if source.url}

    def shows_in(self, text: str) -> bool:
        """Whether the text cites, names or quotes the source."""
        return not self.ids.isdisjoint(re.findall(r"S\d+(?=\.\d)", text)) or any(url in text for url in self._urls)

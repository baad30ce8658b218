"""A source that is being purged, as far as is needed to recognise it in any text."""

import re
from collections.abc import Iterable, Iterator, Sequence

from fsr_core.text.words import CJK, STOPWORDS
from fsr_core.workspace.source_file import Source

_WORD = re.compile(rf"\d[\d.,]*\d|[{CJK}]|[^\W_{CJK}]+")
_PHRASE = 4
"""This many words in a row make a quotation. So does a whole heading, title or table row that is shorter."""
_OURS = "Key Takeaways, References, Limits of this research, Notes, Log, Todos, Round, Pending, Complete, In progress"


class Purged:
    """It is known by its ids, its addresses, and the phrases, names and figures that no other source has."""

    def __init__(self, versions: Sequence[Source], texts: Sequence[str], other_texts: Iterable[str]) -> None:
        self.ids = frozenset(source.id for source in versions)
        self._urls = {source.url for source in versions if source.url}
        lines = [line for text in texts for line in text.splitlines()]
        self._own = {phrase for line in lines for phrase in _marks(line)}
        lower = {word for line in lines for word in _WORD.findall(line) if word.islower()}
        self._own -= {(word,) for word in lower if word.isalpha() and word not in map(str.casefold, lines)}
        for text in (_OURS, *other_texts):
            self._own.difference_update(phrase for _, _, phrase in _phrases(text))

    def shows_in(self, text: str) -> bool:
        """Whether the text cites, names or quotes the source."""
        return not self.ids.isdisjoint(re.findall(r"S\d+(?=\.\d)", text)) or self.blacked_out(text) != text

    def blacked_out(self, text: str) -> str:
        for url in self._urls:
            text = text.replace(url, "…")
        spans: list[list[int]] = []
        for start, end, phrase in _phrases(text):
            if phrase in self._own:
                if spans and not any(map(str.isalnum, text[spans[-1][1] : start])):
                    spans[-1][1] = max(spans[-1][1], end)
                else:
                    spans.append([start, end])
        for start, end in reversed(spans):
            text = f"{text[:start]}…{text[end:]}"
        return text


def _phrases(text: str) -> Iterator[tuple[int, int, tuple[str, ...]]]:
    """Every run of up to `_PHRASE` words, with where it stands."""
    found = list(_WORD.finditer(text))
    words = [word[0].casefold() for word in found]
    for first in range(len(words)):
        for last in range(first, min(first + _PHRASE, len(words))):
            yield found[first].start(), found[last].end(), tuple(words[first : last + 1])


def _marks(line: str) -> Iterator[tuple[str, ...]]:
    words = _WORD.findall(line)
    folded = [word.casefold() for word in words]
    for first in range(max(len(words) - _PHRASE + 1, 1)):
        if any(len(word) > 2 or not word.isascii() for word in set(folded[first : first + _PHRASE]) - STOPWORDS):
            yield tuple(folded[first : first + _PHRASE])
    for word in words:
        is_figure = sum(map(str.isdigit, word)) >= 3 and not re.fullmatch(r"(19|20)\d\d|\d{3}", word)
        is_name = len(word) > 3 and not word.islower() and word[0].isalpha() and word.casefold() not in STOPWORDS
        if is_figure or is_name:
            yield (word.casefold(),)

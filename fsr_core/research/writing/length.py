"""How long a text is, and keeping a report within its length."""

import re
from dataclasses import replace

from fsr_core.citations.claims import Claim, split_claims
from fsr_core.citations.markers import strip_citations
from fsr_core.citations.removal import remove_claims
from fsr_core.text.words import CJK
from fsr_core.workspace.outline import Outline

_WORD = re.compile(rf"[{CJK}]|[^\s|{CJK}]+")
_SHORTEST_SECTION = 25


def count_words(text: str) -> int:
    """As a word processor counts: a Chinese, Japanese or Korean character is a word. Citations and rules are not."""
    return sum(any(map(str.isalnum, word)) for word in _WORD.findall(strip_citations(text)))


def body_budget(words: int) -> int:
    """What the sections may take, leaving room for the title, the headings and the closing limits."""
    return words - min(170, words // 4)


def fitted(outline: Outline, words: int) -> Outline:
    """The outline with its sections' lengths scaled down to `words` in all."""
    scale = min(1, words / sum(section.words for section in outline.sections))
    sections = (replace(s, words=max(int(s.words * scale), _SHORTEST_SECTION)) for s in outline.sections)
    return replace(outline, sections=tuple(sections))


def trimmed(text: str, words: int) -> str:
    """The text without the last claims that take it over `words`. The first always stays."""
    over, claims = count_words(text) - words, split_claims(text)
    cut: list[Claim] = []
    while len(claims) > 1 and (over > 0 or (cut and claims[-1].kind == "heading")):
        cut.append(claims.pop())
        over -= count_words(cut[-1].text)
    return remove_claims(text, cut) if cut else text

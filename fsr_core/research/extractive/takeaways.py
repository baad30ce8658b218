"""The few sentences and rows that tell most."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest

from fsr_core.research.extractive.excerpts import Excerpt
from fsr_core.research.extractive.quoting import bullet, digest, is_quotable
from fsr_core.research.extractive.relevance import Found
from fsr_core.research.extractive.series import month_of
from fsr_core.research.extractive.terms import pattern
from fsr_core.research.length import count_words

_CARRIES_ON, _LEANS_BACK = pattern("carries_on"), pattern("leans_back")
_AMOUNT = re.compile(r"[$€£¥]\d|\d ?(?:%|per ?cent|[mb]illion|[万亿])")
_WORDS = range(8, 61)
_LEAST_SCORE = 0.55
_MOST = 6
_ALIKE = 0.68


def takeaways(founds: Sequence[Found], words: int) -> str:
    """The questions take turns. The newest row of a series closes the list."""
    tables = (digest(found.series[-1].with_needs()) for found in founds if found.series)
    table = next((text for text in tables if count_words(text) <= words * 0.6), "")
    left, bullets = words - count_words(table), list[str]()
    for excerpt in filter(None, chain.from_iterable(zip_longest(*map(_telling, founds)))):
        text = bullet(excerpt)
        if excerpt.words <= left and text not in bullets and len(bullets) < max(_MOST, len(founds)):
            bullets.append(text)
            left -= excerpt.words
    if not bullets and not table:
        return next((digest(found.excerpts[n].with_needs()) for found in founds for n in found.ranked()), "")
    return "\n\n".join(filter(None, ["\n".join(bullets), table]))


def _telling(found: Found) -> Iterator[Excerpt]:
    """Sentences that stand on their own, each on another point. One with an amount goes before one without."""
    said: list[int] = []
    # A bullet does not show its source's period, so of a series only the newest report speaks.
    newest = month_of(found.series[-1].evidence.source) if found.series else 0
    found = found.only(lambda e: not e.row and not 0 < month_of(e.evidence.source) < newest)
    near_the_top = [n for n in found.ranked() if found.scores[n] >= _LEAST_SCORE][:40]
    for n in sorted(near_the_top, key=lambda n: -found.scores[n] - 0.1 * bool(_AMOUNT.search(found.excerpts[n].text))):
        excerpt = found.excerpts[n]
        is_sentence = not excerpt.is_rough and not excerpt.text[0].islower() and excerpt.text[-1] in '.!。”"'
        alone = is_sentence and not (_LEANS_BACK.match(excerpt.text) or _CARRIES_ON.search(excerpt.text))
        repeats = any(
            found.vectors[other] @ found.vectors[n] > _ALIKE
            or (excerpt.figures and excerpt.figures <= found.excerpts[other].figures)
            for other in said
        )
        if alone and not repeats and excerpt.words in _WORDS and is_quotable(excerpt):
            said.append(n)
            yield excerpt

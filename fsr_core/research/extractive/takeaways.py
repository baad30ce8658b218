"""The few sentences and rows that tell most."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from fsr_core.research.extractive.excerpts import Excerpt
from fsr_core.research.extractive.quoting import bullet, digest, is_quotable
from fsr_core.research.extractive.relevance import Found
from fsr_core.research.extractive.series import month_of
from fsr_core.research.extractive.terms import pattern
from fsr_core.research.extractive.timeline import tabulated
from fsr_core.research.writing.length import count_words
from fsr_core.text.words import CJK

_CARRIES_ON, _LEANS_BACK = pattern("carries_on"), pattern("leans_back")
_AMOUNT = re.compile(r"[$€£¥]\d|\d ?(?:%|per ?cent|[mb]illion|[万亿])")
_FORECAST = re.compile(r"\b(?:expects?|will|could|may|might)\b|预计")
_WORDS = range(8, 61)
_LEAST_SCORE, _LEAST_OF_A_DRIVER = 0.55, 0.95
_MOST = 6
_ALIKE = 0.68


def takeaways(founds: Sequence[Found], words: int) -> str:
    """The questions take turns. A series, if there is room, stands above the sentences that explain it."""
    tables = [tabulated(found.series, found.whose, comparatives=False) if found.series else "" for found in founds]
    if count_words(" ".join(tables)) > words * 0.6:
        tables = [""] * len(founds)
    left, bullets = words - count_words(" ".join(tables)), dict[str, int]()
    for turn in zip_longest(*map(_telling, founds)):
        for n, excerpt in enumerate(turn):
            if (
                excerpt
                and excerpt.words <= left
                and bullet(excerpt) not in bullets
                and len(bullets) < max(_MOST, len(founds))
            ):
                bullets[bullet(excerpt)] = n
                left -= excerpt.words
    if not bullets and not any(tables):
        return next((digest([found.excerpts[n]]) for found in founds for n in found.ranked()), "")
    lines = (
        line
        for n, table in enumerate(tables)
        for line in ([f"\n{table}\n"] if table else []) + [text for text, own in bullets.items() if own == n]
    )
    return "\n".join(lines).strip()


def _telling(found: Found) -> Iterator[Excerpt]:
    """Sentences that stand on their own, each on another point."""
    said: list[int] = []
    # A bullet does not show its source's period, so of a series only the newest report speaks.
    newest = month_of(found.series[-1].evidence.source) if found.series else 0
    found = found.only(lambda e: not e.row and not 0 < month_of(e.evidence.source) < newest)
    near_the_top = [n for n in found.ranked() if found.scores[n] >= (_LEAST_SCORE, _LEAST_OF_A_DRIVER)[bool(newest)]][
        :40
    ]
    for n in sorted(near_the_top, key=lambda n: -found.scores[n] - _firmness(found.excerpts[n].text)):
        excerpt = found.excerpts[n]
        is_sentence = not excerpt.is_rough and not re.match(r"[a-z]+\b", excerpt.text) and excerpt.text[-1] in '.!。”"'
        alone = is_sentence and not (_LEANS_BACK.match(excerpt.text) or _CARRIES_ON.search(excerpt.text))
        repeats = any(
            found.vectors[other] @ found.vectors[n] > _ALIKE
            or (excerpt.figures and excerpt.figures <= found.excerpts[other].figures)
            for other in said
        )
        length = excerpt.words // 2 if re.search(f"[{CJK}]", excerpt.text) else excerpt.words
        if alone and not repeats and length in _WORDS and is_quotable(excerpt):
            said.append(n)
            yield excerpt


def _firmness(text: str) -> float:
    """An amount tells more than none, and what has happened more than what may."""
    return 0.1 * bool(_AMOUNT.search(text)) - 0.15 * bool(_FORECAST.search(text))

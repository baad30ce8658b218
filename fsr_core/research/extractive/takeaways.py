"""The few sentences that tell most, each under whose it is and when."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest

from fsr_core.report.labels import Labels
from fsr_core.research.extractive.excerpts import Excerpt
from fsr_core.research.extractive.quoting import bullets, digest, is_quotable
from fsr_core.research.extractive.relevance import Found
from fsr_core.research.extractive.terms import pattern
from fsr_core.research.writing.length import count_words
from fsr_core.text.boxes import UNTICKED
from fsr_core.text.words import CJK

_CARRIES_ON, _LEANS_BACK = pattern("carries_on"), pattern("leans_back")
_WORDS = range(8, 61)
_LEAST_SCORE = 0.55
_LEAST_CLOSENESS = 0.7
"""As a share of the closest sentence's."""
_MOST = 6
_ALIKE = 0.68


def takeaways(founds: Sequence[Found], labels: Labels, words: int, current: str = "") -> str:
    """The questions take turns. A sentence that stands in the `current` text keeps its place."""
    founds = [found.only(lambda excerpt: UNTICKED not in excerpt.text) for found in founds]
    chosen: list[Excerpt] = []
    for excerpt in filter(None, chain.from_iterable(zip_longest(*(_telling(found, current) for found in founds)))):
        is_new = all(excerpt.text != other.text for other in chosen)
        fits = len(chosen) < max(_MOST, len(founds)) and count_words(bullets([*chosen, excerpt], labels)) <= words
        if is_new and fits:
            chosen.append(excerpt)
    # A row is a headline only if it is what was asked for, or if there is nothing else.
    best = [(found.excerpts[n], found.named) for found in founds for n in found.ranked()]
    best.sort(key=lambda pair: bool(pair[0].row) and pair[0] not in pair[1])
    return bullets(chosen, labels) or digest([excerpt for excerpt, _ in best[:1]], labels)


def _telling(found: Found, current: str) -> Iterator[Excerpt]:
    """Sentences that stand on their own, each on another point. One with a figure tells more."""
    excerpts, said = found.excerpts, list[int]()
    near_the_top = [n for n in found.ranked() if found.scores[n] >= _LEAST_SCORE and not excerpts[n].row][:40]
    # Here it stands without its passage, so it has to be on the matter by itself.
    closest = found.closeness[near_the_top].max(initial=0)
    on_the_matter = [n for n in near_the_top if found.closeness[n] >= _LEAST_CLOSENESS * closest]
    lift = {n: 0.1 * bool(excerpts[n].figures) + 0.03 * (excerpts[n].text in current) for n in on_the_matter}
    for n in sorted(on_the_matter, key=lambda n: -found.scores[n] - found.closeness[n] - lift[n]):
        excerpt = excerpts[n]
        is_sentence = not excerpt.is_rough and not re.match(r"[a-z]+\b", excerpt.text) and excerpt.text[-1] in '.!。”"'
        alone = is_sentence and not (_LEANS_BACK.match(excerpt.text) or _CARRIES_ON.search(excerpt.text))
        repeats = any(
            found.vectors[other] @ found.vectors[n] > _ALIKE
            or (excerpt.figures and excerpt.figures <= excerpts[other].figures)
            for other in said
        )
        length = excerpt.words // 2 if re.search(f"[{CJK}]", excerpt.text) else excerpt.words
        if alone and not repeats and length in _WORDS and is_quotable(excerpt):
            said.append(n)
            yield excerpt

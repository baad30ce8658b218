"""Dividing a long answer into sections, under headings that the sources themselves supply."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from fsr_core.research.extractive.excerpts import Excerpt, heading_of
from fsr_core.research.extractive.relevance import Found
from fsr_core.research.extractive.terms import phrases, stems
from fsr_core.text.periods import scan_periods

_WORDS_A_THEME = 250
_LEAST_WORDS = 70
_LEADING = 4
_KINDRED = 0.66
"""A passage this close in meaning to those that name a theme belongs with them."""


def find_themes(found: Found, chosen: Sequence[Excerpt]) -> list[str]:
    """In the order of their sections. The empty theme is the question itself."""
    if found.series:
        return [""]  # it is divided by period
    sizes, passages = Counter[str](), _Passages(found)
    for excerpt in chosen:
        if excerpt.evidence.id not in passages.leading:
            sizes[excerpt.evidence.id] += excerpt.words
    gists = [found.excerpts[passages.best[id]] for id in sizes if id in passages.best]
    headings = {heading for excerpt in gists if (heading := _heading(excerpt))}
    written = Counter(phrase for excerpt in chosen for phrase in phrases(scan_periods(excerpt.label)[1]))
    naming = {
        theme: passages.naming(theme)
        for theme in sorted(headings | {phrase for phrase in written if written[phrase] > 2})
    }
    said, themes = set(stems(found.question.whole)), [""]

    def merit(theme: str) -> float:
        own, terms = [id for id in naming[theme] if id in sizes], set(stems(theme))
        if len(own) < 2 or sum(sizes[id] for id in own) < _LEAST_WORDS or terms <= said:
            return 0
        # A phrase that turns up in passages about anything makes a poor heading.
        vectors = found.vectors[[passages.best[id] for id in naming[theme]]]
        together = ((vectors @ vectors.T).sum() - len(vectors)) / (len(vectors) * (len(vectors) - 1))
        worth = np.mean([found.scores[passages.best[id]] for id in own])
        return float(len(own) ** 0.5 * (worth * together) ** 2 * (2 + len(terms - said)) * (1 + (theme in headings)))

    for _ in range(sizes.total() // _WORDS_A_THEME):
        if not (best := max(filter(merit, naming), key=merit, default="")):
            break
        themes.append(best)
        said |= set(stems(best))
        for id in (*naming[best], *passages.kindred(best)):
            sizes.pop(id, None)
    return themes


def divide(found: Found, themes: Sequence[str]) -> dict[str, Found]:
    """A passage goes to the first theme that it is about. The best passages, and the rest, go to the empty theme."""
    passages = _Passages(found)
    homes = dict.fromkeys(passages.leading if "" in themes else (), "")
    for belonging in (passages.naming, passages.kindred):
        for theme in filter(None, themes):
            homes = dict.fromkeys(belonging(theme), theme) | homes

    def part(theme: str) -> Found:
        return found.only(lambda excerpt: homes.get(excerpt.evidence.id, "") == theme)

    return {theme: part(theme) for theme in themes}


class _Passages:
    """Passages, each taken to be about what its most telling excerpt is about."""

    def __init__(self, found: Found) -> None:
        self._found = found
        self.best: dict[str, int] = {}
        for n in found.ranked():
            self.best.setdefault(found.excerpts[n].evidence.id, n)
        self.leading = set(list(self.best)[:_LEADING])
        gists = {id: found.excerpts[n] for id, n in self.best.items()}
        self._words = {id: _spaced(f"{_heading(excerpt)} {excerpt.gist}") for id, excerpt in gists.items()}

    def naming(self, theme: str) -> list[str]:
        return [id for id, words in self._words.items() if _spaced(theme) in words]

    def kindred(self, theme: str) -> list[str]:
        vectors = self._found.vectors
        centre = vectors[[self.best[id] for id in self.naming(theme)]].sum(axis=0)
        closeness = vectors @ centre / (np.linalg.norm(centre) or 1)
        return [id for id, n in self.best.items() if closeness[n] > _KINDRED]


def _heading(excerpt: Excerpt) -> str:
    heading = heading_of(excerpt.evidence)
    shouts = heading.isupper() and " " in heading
    return heading if 0 < len(stems(heading)) <= 6 and not (shouts or any(map(str.isdigit, heading))) else ""


def _spaced(text: str) -> str:
    return f" {' '.join(stems(text))} "

"""Numbers that are names, such as that of a product. Only their use in a request or a source shows it."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile

from fsr_core.citations.rules.facts import Fact
from fsr_core.citations.rules.words import pattern
from fsr_core.text.lexicon import LETTER
from fsr_core.text.roles import Role
from fsr_core.text.words import FUNCTION_WORDS

# A shorter number counts too many things, and is a name only after its word, as in `Model 3`. Years are dates.
NUMBER = re.compile(
    r"(?<![A-Za-z\d.,$€£¥-])(?!(?:19|20)\d\d\b|10+\b)(?P<name>[1-9]\d{2,3}[A-Z]{0,2})(?:-\d{1,3}[A-Z]{0,2})?"
    r"(?![A-Za-z\d%+(-]|[.,]\d| \d{3}\b)"
)
_MORE = rf"(?:(?:,|,? and|,? or) {NUMBER.pattern})".replace("?P<name>", "?:")
_LIST, _WORDS_AFTER = re.compile(f"{_MORE}*"), re.compile(rf"{_MORE}*((?: {LETTER}+){{0,4}})")
_ARTICLE, _MANY = pattern(r"\b<<article>>\ $"), pattern("many")


@lru_cache(maxsize=512)
def names_in(texts: tuple[str, ...], least_uses: int) -> frozenset[str]:
    """The numbers that are used as names in so many of the texts, and the phrases that they open there."""
    numbers = [found for text in dict.fromkeys(texts) for found in NUMBER.finditer(text)]
    uses: dict[str, set[str]] = {}
    for found in filter(_is_one_thing, numbers):
        uses.setdefault(found["name"], set()).add(found.string)
    names = {name for name, used in uses.items() if len(used) >= least_uses}
    # What stands in one list with a name, after an article, is a name too: "the 320, 340 and 360 models".
    for listed in [_listed(found) for found in numbers if _has_article(found)]:
        names |= listed if names & listed else set()
    return frozenset(phrase for found in numbers if found["name"] in names for phrase in _phrases(found))


def phrases_in(text: str) -> set[str]:
    """Those of a claim that `names_in` may know."""
    return {phrase for found in NUMBER.finditer(text) for phrase in _phrases(found)}


def with_names(facts: Sequence[Fact], names: Collection[str]) -> tuple[Fact, ...]:
    """The facts of one sentence or row, in which a number that is used as one of `names` is no quantity."""
    if not names:
        return tuple(facts)
    line: list[Fact] = []
    for fact in facts:
        line.append(replace(fact, figure=replace(fact.figure, role=_role(fact, names)), line=line))
    return tuple(line)


def about_names(facts: Sequence[Fact]) -> Iterator[str]:
    for fact in facts:
        if fact.figure.role == "name or count":
            yield f"{fact.figure.text} is a name in the sources: if it is a count here, a cited passage must give it"


def _role(fact: Fact, names: Collection[str]) -> Role:
    figure = fact.figure
    found = next((f for f in NUMBER.finditer(fact.text) if f.start() <= figure.start and figure.end <= f.end()), None)
    if not (fact.is_quantity and found and found[0] in names) or figure.bound:
        return figure.role
    words = _words_after(found)
    is_label = not fact.position and found[0] in map(str.strip, fact.text.strip(".:").split("|"))
    is_used_so = (_is_one_thing(found) or f"{found[0]} {words[0]}" in names) if words else _has_article(found)
    if is_label or is_used_so or not found[0].isdecimal():
        return "name"
    return figure.role if fact.position and not words else "name or count"


def _phrases(found: re.Match[str]) -> list[str]:
    return [found[0], *(f"{found[0]} {word}" for word in _words_after(found)[:1])]


def _words_after(found: re.Match[str]) -> list[str]:
    """What it qualifies or counts. In `340 and 360 sales`, both have the same word."""
    after = _WORDS_AFTER.match(found.string, found.end())
    return list(takewhile(lambda word: word not in FUNCTION_WORDS, after[1].lower().split() if after else ()))


def _listed(found: re.Match[str]) -> set[str]:
    rest = _LIST.match(found.string, found.end())
    return {found["name"], *NUMBER.findall(rest[0] if rest else "")}


def _has_article(found: re.Match[str]) -> bool:
    return bool(_ARTICLE.search(found.string, max(found.start() - 6, 0), found.start()))


def _is_one_thing(found: re.Match[str]) -> bool:
    """`the 340` and `the 340 programme` are one thing. `the 340 new stores` and `the 340 who left` are many."""
    if not _has_article(found):
        return False
    phrase = " ".join(found.string[found.end() : found.end() + 80].split()[: max(len(_words_after(found)), 1)])
    return not (found.string.startswith(" ", found.end()) and _MANY.search(phrase))

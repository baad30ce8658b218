"""Whether a label plainly names a measure: it has the same words, or the glossary lists both names together."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from fsr_core.text.periods import scan_periods
from fsr_core.text.words import plain, search_words, stem
from fsr_core.workspace.source_file import Source

Terms = frozenset[str]

YEAR_EARLIER = re.compile(r"(?i)\b(?:(?:a|one) year (?:earlier|ago|before)|(?:prior|previous)[ -]year|year[ -]ago)\b")
_SILENT = frozenset(map(stem, ("total", "consolidated")))
# How a question asks, as opposed to what it asks for.
_FRAMING = re.compile(
    r"(?i)\b(?:how much|amount|figure|reported|company|latest|most recent|now|this|same|period|end(?:ed|ing)?"
    r"|segment|levels?|fiscal|year|(?:in )?(?:usd|eur|gbp)|in (?:thousands|[mb]illions))\b"
)
# A footnote, the other sign or a unit. Anything else in brackets narrows the label, and so is part of it.
_ASIDE = re.compile(
    r"(?i)\((?:[\d, ]+|[a-z]|(?:see )?notes? [^()]*|loss(?:es)?|deficit|benefit|income|expense|used(?: \w+)?"
    r"|PP&E|[$€£%]|(?:in )?(?:thousand|[mb]illion)s?)\)|\^[\w,]+|[,—-] ?net of (?:allowance|accumulated).*"
)
_OF_OTHERS = re.compile(r"(?i)non-?controlling|minority|redeemable|\bper\b|basic|diluted")


@dataclass(frozen=True)
class StandardMeasure:
    names: frozenset[Terms]
    openings: tuple[str, ...]
    statement: str
    cost: bool

    def is_named(self, label: str) -> bool:
        words = " ".join(re.findall(r"\w+", _ASIDE.sub(" ", plain(label).lower())))
        return terms_of(label) in self.names or (words.startswith(self.openings) and not _OF_OTHERS.search(label))


@lru_cache(maxsize=65536)
def terms_of(label: str) -> Terms:
    return frozenset(map(stem, search_words(_ASIDE.sub(" ", plain(label)).replace("&", "")))) - _SILENT


def asked_in(question: str, names: str = "") -> str:
    """The measure that a question names: its words without the period, the framing and these names of its subject."""
    words = _FRAMING.sub(" ", YEAR_EARLIER.sub(" ", scan_periods(plain(question))[1]))
    own = set(search_words(names))
    return " ".join(word for word in re.findall(r"[\w&]+", words) if word.lower() not in own)


def names_of(sources: Sequence[Source]) -> str:
    return " ".join(name for s in sources for name in (s.profile.subject, *s.profile.names, *s.profile.tickers))


@lru_cache(maxsize=65536)
def standard_measure(label: str) -> StandardMeasure | None:
    return next((measure for measure in _measures() if measure.is_named(label)), None)


@lru_cache(maxsize=65536)
def gist_of(text: str) -> Terms:
    """Its terms, with one stand-in for every name of a standard measure: `turbine sales` is `revenue from turbines`."""
    terms = terms_of(text)
    named = ((name, n) for n, measure in enumerate(_measures()) for name in measure.names)
    for name, number in sorted(named, key=lambda pair: -len(pair[0])):
        terms = terms - name | {f"#{number}"} if name <= terms else terms
    return terms


def statement_titled(title: str) -> str:
    """`income`, `balance` or `cash` for the title of a main financial statement. A mere mention is none."""
    if len(title) > 120 or re.search(
        r"(?i)[.:]$|\b(?:following|(?:in|on|to|from) (?:the|our)|notes?|data$|analysis)\b", title
    ):
        return ""
    # A PDF may break a word in a heading with a space.
    letters = re.sub(r"\s", "", title.lower())
    return next((name for name, pattern in _glossary()["statements"].items() if re.search(pattern, letters, re.X)), "")


@cache
def _measures() -> list[StandardMeasure]:
    return [
        StandardMeasure(
            frozenset(terms_of(name) for name in entry["names"] if not name.endswith("*")),
            tuple(name.rstrip("*") for name in entry["names"] if name.endswith("*")),
            entry["statement"],
            entry.get("cost", False),
        )
        for entry in _glossary()["measures"]
    ]


@cache
def _glossary() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("glossary.toml").read_text(encoding="utf-8"))

"""Whether a label plainly names a measure: it has the same words, or the glossary lists both names together."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from fsr_core.text.periods import scan_periods
from fsr_core.text.words import any_of, plain, search_words, stem
from fsr_core.workspace.source_file import Source

Terms = frozenset[str]

YEAR_EARLIER = re.compile(r"(?i)\b(?:(?:a|one) year (?:earlier|ago|before)|(?:prior|previous)[ -]year|year[ -]ago)\b")
_LONGEST_NAME = 5
"""Words."""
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
    name: str
    names: frozenset[Terms]
    labels: frozenset[Terms]
    """Those of its names that mean something else in a question."""
    openings: tuple[str, ...]
    statement: str
    cost: bool

    def is_named(self, label: str) -> bool:
        words = " ".join(re.findall(r"\w+", _ASIDE.sub(" ", plain(label).lower())))
        return terms_of(label) in self.names or (f"{words} ".startswith(self.openings) and not _OF_OTHERS.search(label))


@lru_cache(maxsize=65536)
def terms_of(label: str) -> Terms:
    return frozenset(map(stem, search_words(_ASIDE.sub(" ", plain(label)).replace("&", "")))) - _SILENT


def asked_in(question: str, sources: Sequence[Source]) -> str:
    """The measure that a question names: its words without the period, the framing and the sources' subject."""
    profiles, words = [source.profile for source in sources], plain(question)
    # A name goes only as a whole, and a ticker only in capitals: either may be a word of the measure.
    if names := {plain(name) for profile in profiles for name in (profile.subject, *profile.names) if name}:
        words = re.sub(rf"(?i)(?<!\w){any_of(names)}(?:'s)?(?!\w)", " ", words)
    tickers = {ticker for profile in profiles for ticker in profile.tickers}
    words = _FRAMING.sub(" ", YEAR_EARLIER.sub(" ", scan_periods(words)[1]))
    return " ".join(word for word in re.findall(r"[\w&]+", words) if word not in tickers)


def asked_measure(question: str) -> StandardMeasure | None:
    """The standard measure that these words ask for. Some labels answer it and do not ask for it."""
    standard = standard_measure(question)
    return standard if standard and terms_of(question) not in standard.labels else None


@lru_cache(maxsize=65536)
def standard_measure(label: str) -> StandardMeasure | None:
    return next((measure for measure in _measures() if measure.is_named(label)), None)


def measures_in(text: str) -> list[StandardMeasure]:
    """The standard measures that some run of its words names."""
    words = text.split()
    runs = (" ".join(words[n : n + size]) for n in range(len(words)) for size in range(1, _LONGEST_NAME + 1))
    return list(dict.fromkeys(filter(None, map(standard_measure, runs))))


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
            entry["names"][0],
            frozenset(terms_of(name) for name in (*entry["names"], *entry.get("labels", ())) if "*" not in name),
            frozenset(map(terms_of, entry.get("labels", ()))),
            tuple(name.rstrip("*") for name in entry["names"] if name.endswith("*")),
            entry["statement"],
            entry.get("cost", False),
        )
        for entry in _glossary()["measures"]
    ]


@cache
def _glossary() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("glossary.toml").read_text(encoding="utf-8"))

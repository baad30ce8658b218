"""Sources that belong together: pages of one document, one subject's reports for several periods, and its rivals'."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache

from fsr_core.research.extractive.terms import keywords, pattern
from fsr_core.text.periods import named, scan_periods
from fsr_core.text.words import search_words
from fsr_core.workspace.source_file import Source

OVER_TIME, _LATEST = pattern("over_time"), pattern("latest")
_PAGE = re.compile(r"[\s,|–—-]*\(?\b(?:page|p\.) ?\d+(?: of \d+)?\)?$|\s*[(（]?第\d+页[)）]?$", re.IGNORECASE)


def document_of(source: Source) -> str:
    """The title that a document's pages share."""
    return _PAGE.sub("", source.title) or source.title


@lru_cache(maxsize=4096)
def _years_and_months(text: str) -> tuple[list[int], list[int]]:
    """Those that a text names, in its order. A quarter stands for its last month."""
    periods = scan_periods(text)[0]
    months = [p.value * (3 if p.facet == "quarter" else 1) for p in periods if p.facet in ("month", "quarter")]
    return [period.value for period in periods if period.facet == "year"], months


def month_in(text: str) -> int:
    """When the period ends that a text names last, in months from year 0. 0 when it names none."""
    years, months = _years_and_months(text)
    return years[-1] * 12 + (months or [12])[-1] if years else 0


def month_of(source: Source) -> int:
    return month_in(source.title)


def _asked_span(question: str) -> tuple[int, int] | None:
    years, months = _years_and_months(question)
    return (min(years) * 12 + min(months, default=1), max(years) * 12 + max(months, default=12)) if years else None


def timeliness(question: str, sources: Sequence[Source]) -> list[float]:
    """From 1 for a source on the period that is asked about down to 0. A fiscal quarter may be months off."""
    months, wanted = [month_of(source) for source in sources], _asked_span(question)
    if not wanted and _LATEST.search(question):
        wanted = (max(months, default=0),) * 2
    if not wanted or (OVER_TIME.search(question) and wanted[1] - wanted[0] < 12):
        return [1] * len(sources)
    gaps = (max(wanted[0] - month, month - wanted[1], 1) - 1 if month else 1 for month in months)
    return [max(1 - gap / 4, 0) for gap in gaps]


def names_the_quarter(question: str, text: str) -> bool:
    return all(named(question, facet) & named(text, facet) for facet in ("quarter", "year"))


def names_in(question: str, sources: Collection[Source], sample: str) -> list[str]:
    """The question's words that stand in sources' titles, and that the `sample` of their text writes as names."""
    titles = "\n".join(source.title for source in sources)
    titled = {word for source in sources for word in title_words(source)}

    def is_name(word: str) -> bool:
        written = re.findall(rf"(?<![\w./@]){re.escape(word)}\b(?!\.\w)", sample, re.IGNORECASE)
        written = written or re.findall(rf"\b{re.escape(word)}\b", titles, re.IGNORECASE)
        return word == word.upper() or sum(map(str.islower, written)) <= len(written) / 10

    words = dict.fromkeys(keywords(question))
    return [word for word in words if word in titled and len(word) > 1 and word.isalpha() and is_name(word)]


def rivals(names: Collection[str], sources: Collection[Source]) -> set[str]:
    """Ids of sources whose titles are those of a report on one of the names, with something else in its place."""
    forms = {source.id: (title_words(source), bool(month_of(source))) for source in sources}
    wanted = frozenset(names)
    named = {(words & wanted, words - wanted, dated) for words, dated in forms.values() if words & wanted}

    def is_rival(words: frozenset[str], dated: bool) -> bool:
        rest = words - wanted
        return any(
            words & wanted < their_names
            and not rest <= theirs
            # Periodic reports come from many hands, so their titles agree less.
            and len(rest & theirs) >= max((0.5 if dated and periodic else 0.75) * min(len(rest), len(theirs)), 2)
            for their_names, theirs, periodic in named
        )

    beaten = {form for form in set(forms.values()) if is_rival(*form)}
    return {id for id, form in forms.items() if form in beaten}


def title_words(source: Source) -> frozenset[str]:
    return _words(document_of(source), source.filename.rpartition(".")[0])


@lru_cache(maxsize=8192)
def _words(*names: str) -> frozenset[str]:
    return frozenset(word for name in names for word in search_words(scan_periods(name.replace("_", " "))[1]))

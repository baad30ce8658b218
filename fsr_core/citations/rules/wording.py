"""Doubts about a claim's words: its dates, names and counts, its negations and its directions."""

import re
from collections.abc import Iterator, Sequence

from fsr_core.citations.rules.facts import Fact
from fsr_core.citations.rules.periods import named, scan_periods
from fsr_core.citations.rules.senses import DIRECTION, before, sense
from fsr_core.citations.rules.words import CJK, NEGATION, clauses, stem_list, stems, terms

_YEAR_EARLIER = re.compile(r"year (?:ago|earlier)|(?:prior|last|previous) year|year.o\w+.year|同比|[上去]年", re.I)
_MOST_CLAUSES = 30


def about_dates(text: str, evidence: Sequence[str]) -> Iterator[str]:
    """A year, or the month of a day, that the evidence does not know although it names others."""
    claimed = [each for each in scan_periods(text)[0] if each.facet in ("year", "month")]
    if not claimed:
        return
    whole = " ".join(evidence)
    theirs = {(each.value, each.fiscal) for part in evidence for each in scan_periods(part)[0] if each.facet == "year"}
    if _YEAR_EARLIER.search(whole):
        theirs |= {(year - 1, fiscal) for year, fiscal in theirs}
    months = {month for part in evidence for month in named(part, "month")}
    for each in claimed:
        written = text[each.start : each.end]
        if each.facet == "month":
            unknown = bool(months and each.value not in months and re.search(r"\d(?!\d?月)", written))
        else:
            # A fiscal year may be named for the calendar year after the one that a quarter ends in.
            years = {year + shift for year, fiscal in theirs for shift in (0, each.fiscal - fiscal)}
            unknown = bool(years) and each.value not in years and str(each.value) not in whole
        if unknown:
            yield f"the cited passages do not mention {written}: check the date, or cite a passage that gives it"


def about_label(claimed: Fact, facts: Sequence[Fact]) -> str:
    """`iPhone 15` where the evidence has only `iPhone 14`, or `five years` where it has only `ten years`."""

    def anchor(fact: Fact) -> list[str]:
        if claimed.figure.role == "name":
            return re.findall(r"\b(?!Table|Fig|Section)[a-z]?[A-Z][A-Za-z&]*(?=[ -]?$)", before(fact, 20))
        after = fact.text[fact.figure.end : fact.figure.end + 20]
        return re.findall(rf"^[ -]?((?!the|and|quarter)[a-z]{{3,}}?(?=s?\b)|[年天倍]|[{CJK}]{{2}})", after)

    number = claimed.figure.number
    if number == 1 or not (word := anchor(claimed)) or any(fact.figure.number == number for fact in facts):
        return ""
    rivals = (fact for fact in facts if not fact.unit and fact.figure.number != 1 and anchor(fact) == word)
    if rival := next(rivals, None):
        return f'{rival.source} has {rival.figure.text} beside "{word[0]}", not {claimed.figure.text}: check it'
    return ""


def about_wording(text: str, sentences: Sequence[tuple[str, str]]) -> Iterator[str]:
    """A clause that nearly repeats a sentence of the evidence, but for a negation or the opposite direction."""
    for ours in _parts(text)[:_MOST_CLAUSES]:
        overlaps = [len(terms(ours) & terms(sentence)) for _, sentence in sentences]
        most = max(overlaps, default=0)
        # Pairs of Chinese characters straddle words, so fewer of them agree.
        if most < 2 or most < (0.4 if re.search(f"[{CJK}]", ours) else 0.6) * len(terms(ours)):
            continue
        closest = [each for each, overlap in zip(sentences, overlaps, strict=True) if overlap == most]
        source, theirs = closest[0]
        if all(_denies(ours, sentence) or _denies(sentence, ours, text) for _, sentence in closest):
            yield f'{source} says "{theirs[:120]}": check the negation'
        elif all(_is_opposite(ours, sentence) for _, sentence in closest):
            yield f'{source} says "{theirs[:120]}": check the direction'


def _parts(sentence: str) -> list[str]:
    return [sentence[start:end] for start, end in clauses(sentence)]


def _is_opposite(ours: str, sentence: str) -> bool:
    closest = max(_parts(sentence), key=lambda part: len(terms(part) & terms(ours)))
    return _way(ours) * _way(closest) < 0 and _way(sentence) != 0


def _way(text: str) -> int:
    ways = {sense(found) for found in DIRECTION.finditer(text)}
    ways |= {1 if word == "higher" else -1 for word in re.findall(r"\b(?:higher|lower)\b", text)}
    return ways.pop() if len(ways) == 1 and not NEGATION.search(text) else 0


def _scopes(text: str, reach: int) -> list[set[str]]:
    """For each negation, the content words that follow it in its clause."""
    return [
        set(stem_list(part[found.end() : found.end() + 100])[:reach])
        for part in _parts(text)
        for found in NEGATION.finditer(part)
    ]


def _denies(negative: str, positive: str, around_positive: str = "") -> bool:
    """Whether one text negates words that the other states, and does not also state them itself."""
    scopes = _scopes(negative, 3)
    if not scopes:
        return False
    stated = stems(positive).difference(*_scopes(around_positive or positive, 8))
    return any(
        len(scope & stated) >= min(2, len(scope)) > 0 and sum(map(stem_list(negative).count, scope)) < 2 * len(scope)
        for scope in scopes[:_MOST_CLAUSES]
    )

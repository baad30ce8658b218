"""Doubts about a claim's words: its dates and counts, its negations, its directions and the boxes it drops."""

import re
from collections.abc import Iterator, Mapping, Sequence

from fsr_core.citations.rules.facts import Fact
from fsr_core.citations.rules.matching import matches
from fsr_core.citations.rules.phrases import ways_in
from fsr_core.citations.rules.words import NEGATION, clauses, sentences, stem_list, stems, terms
from fsr_core.text.boxes import UNTICKED, split_unticked
from fsr_core.text.numerals import notation_of
from fsr_core.text.periods import scan_periods
from fsr_core.text.words import CJK, plain
from fsr_core.workspace.tables import Table

_YEAR_EARLIER = re.compile(r"year (?:ago|earlier)|(?:prior|last|previous) year|year.o\w+.year|同比|[上去]年", re.I)
_MOST_CLAUSES = 30


def about_dates(text: str, evidence: Sequence[str]) -> Iterator[str]:
    """A year, a quarter or the month of a day that the evidence does not know, although it names others."""
    whole = " ".join(evidence)
    numbers = re.sub(r"(?<=\d)[,.](?=\d{3})", "", whole)
    if not (
        claimed := [each for each in scan_periods(text)[0] if each.facet != "year" or str(each.value) not in numbers]
    ):
        return
    theirs = [each for part in evidence for each in scan_periods(part)[0]]
    months, quarters = ({each.value for each in theirs if each.facet == facet} for facet in ("month", "quarter"))
    back = (0, 1) if _YEAR_EARLIER.search(whole) else (0,)
    for each in claimed:
        written, known = text[each.start : each.end], set()
        if each.facet == "year":
            # A fiscal year may be named for the calendar year after the one that a quarter ends in.
            years = [year for year in theirs if year.facet == "year"]
            known = {year.value + shift - n for year in years for shift in (0, each.fiscal - year.fiscal) for n in back}
        elif each.facet == "month" and re.search(r"\d(?!\d?月)", written):
            known = months
        elif each.facet == "quarter" and not months:
            known = quarters
        if known and each.value not in known:
            yield f"the cited passages do not mention {written}: check the date, or cite a passage that gives it"


def about_count(claimed: Fact, facts: Sequence[Fact]) -> str:
    """`five years` where the evidence has only `ten years`."""

    def anchor(fact: Fact) -> list[str]:
        if fact.measure.unit:
            return [fact.measure.unit]
        after = fact.text[fact.figure.end : fact.figure.end + 20]
        return re.findall(rf"^[ -]?((?!the|and|quarter)[a-z]{{3,}}?(?=s?\b)|[年天倍]|[{CJK}]{{2}})", after)

    number = claimed.figure.number
    same = [fact for fact in facts if fact.figure.number == number]
    if number == 1 or matches(claimed, facts) or any(not (f.measure and claimed.measure) for f in same):
        return ""
    word = anchor(claimed)
    rivals = (fact for fact in facts if not fact.unit and fact.figure.number != 1 and word and anchor(fact) == word)
    rival = next(rivals, same[0] if same else None)
    return f"{rival.source} has {rival.figure.text}, not {claimed.figure.text}: check it" if rival else ""


def about_wording(text: str, evidence: Mapping[str, str], rests: Sequence[str]) -> Iterator[str]:
    """A clause that nearly repeats a sentence of the evidence, but for a negation or the opposite direction.

    `rests` are the claim's figures for the rest of a percentage, whose clauses rightly say the opposite.
    """
    said = [(id_, sentence) for id_, passage in evidence.items() for sentence in _prose(split_unticked(passage)[0])]
    for ours in (part for part in _parts(text)[:_MOST_CLAUSES] if not any(rest in part for rest in rests)):
        overlaps = [len(terms(ours) & terms(sentence)) for _, sentence in said]
        most = max(overlaps, default=0)
        # Pairs of Chinese characters straddle words, so fewer of them agree.
        if most < 2 or most < (0.4 if re.search(f"[{CJK}]", ours) else 0.6) * len(terms(ours)):
            continue
        closest = [each for each, overlap in zip(said, overlaps, strict=True) if overlap == most]
        source, theirs = closest[0]
        if all(_denies(ours, sentence) or _denies(sentence, ours) for _, sentence in closest):
            yield f'{source} says "{theirs[:120]}": check the negation'
        elif all(_way(ours) * _way(sentence) < 0 for _, sentence in closest):
            yield f'{source} says "{theirs[:120]}": check the direction'


def about_boxes(text: str, evidence: Mapping[str, str]) -> Iterator[str]:
    """A clause that takes its words from a statement left unticked, and neither denies it nor shows the box."""
    unticked = [(id_, plain(each)) for id_, passage in evidence.items() for each in split_unticked(passage)[1]]
    if not unticked or UNTICKED in text:
        return
    made = [terms(plain(line)) for passage in evidence.values() for line in split_unticked(passage)[0].split("\n")]
    for source, statement in unticked:
        for ours in _parts(text)[:_MOST_CLAUSES]:
            shared = terms(ours) & terms(statement)
            is_taken = len(shared) >= min(2, len(terms(statement))) > 0 and not any(shared <= line for line in made)
            if is_taken and not _denies(ours, statement):
                yield f'the box beside "{statement[:120]}" is not ticked in {source}: do not state it as a fact'


def _prose(passage: str) -> tuple[str, ...]:
    table = Table.parse(passage)
    return sentences(plain(" ".join(table.lead) if table else passage), notation_of(plain(passage)).language)


def _parts(sentence: str) -> list[str]:
    return [sentence[start:end] for start, end in clauses(sentence)]


def _way(text: str) -> int:
    ways = ways_in(text)
    return ways.pop() if len(ways) == 1 and not NEGATION.search(text) else 0


def _scopes(text: str, reach: int, ends: str) -> list[set[str]]:
    """For each negation, the content words that follow it in its clause."""
    return [
        set(stem_list(re.split(ends, part[found.end() : found.end() + 100])[0])[:reach])
        for part in _parts(text)
        for found in NEGATION.finditer(part)
    ]


def _denies(negative: str, positive: str) -> bool:
    """Whether one text negates words that the other states."""
    scopes = _scopes(negative, 3, r"[(:|]| and ")
    # In "the tax, which it excludes", the negation follows what it negates.
    if not scopes or set() in _scopes(positive, 1, r"\|"):
        return False
    stated = stems(positive).difference(*_scopes(positive, 8, r"[(|]"))
    return any(len(scope & stated) >= min(2, len(scope)) > 0 for scope in scopes[:_MOST_CLAUSES])

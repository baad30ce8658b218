"""Signs that a claim says something else than its evidence. Each is a doubt for the reviewer, not a verdict."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from fsr_core.citations.rules.derivations import naming
from fsr_core.citations.rules.facts import Fact
from fsr_core.citations.rules.figures import PERCENT
from fsr_core.citations.rules.matching import same_unit
from fsr_core.citations.rules.periods import named, scan_periods
from fsr_core.citations.rules.senses import (
    DIRECTION,
    before,
    clause,
    direction,
    in_change_cell,
    is_baseline,
    is_level,
    later_first,
    period,
    sense,
)
from fsr_core.citations.rules.words import CJK, NEGATION, clauses, stem_list, stems

_WAY = {1: "a rise", -1: "a fall"}
_BELOW_ZERO = re.compile(r"negative|minus|los[st]|deficit|outflow|used|burn|benefit|expense|[负亏]|流出", re.I)
_ABOVE_ZERO = re.compile(r"positive|profit|income|earn|gain|surplus|inflow|generat|margin|cash flow|盈利|利润", re.I)
_YEAR_EARLIER = re.compile(r"year (?:ago|earlier)|(?:prior|last|previous) year|year.o\w+.year|同比|[上去]年", re.I)
_LOSS = re.compile(r"(?:\b(?:loss(?:es)?|deficit) (?:of|was)|negative|亏损)\D{0,12}$", re.I)
_PROFIT = re.compile(r"(?:\b(?:profit|income|surplus|gain) (?:of|was)|positive|盈利)\D{0,12}$", re.I)


def about_figure(claimed: Fact, fact: Fact, passages: Sequence[Fact], repeated: Sequence[Fact]) -> str:
    """Why `fact` may not be what the claim means by its figure. `repeated` are all facts that the claim repeats."""
    return (
        _bound(claimed, fact)
        or _sign(claimed, fact)
        or _direction(claimed, fact)
        or about_period(claimed, fact, passages)
        or _cell(claimed, fact, passages, repeated)
    )


def _bound(claimed: Fact, fact: Fact) -> str:
    ours, theirs, gap = claimed.figure.bound, fact.figure.bound, abs(fact.value) / (abs(claimed.value) or 1) - 1
    opposed = {ours, theirs} == {"over", "under"} and abs(gap) < 1e-9
    wrong_side = not theirs and claimed.unit == fact.unit and 1e-9 < gap * {"over": -1, "under": 1}.get(ours, 0) < 0.5
    if opposed or wrong_side:
        return f"{fact.source} says {f'{theirs} {fact.figure.text}'.strip()}, not {ours} {claimed.figure.text}: match its bound"
    return ""


def _sign(claimed: Fact, fact: Fact) -> str:
    words = f"{claimed.row} {claimed.text}"
    if fact.figure.sign < 0 or _LOSS.search(before(fact)):
        said = claimed.figure.sign < 0 or direction(claimed) < 0 or _BELOW_ZERO.search(words)
        signed = _PROFIT.search(before(claimed)) or (
            fact.position and (fact.unit == PERCENT or _ABOVE_ZERO.search(words))
        )
        if signed and not said:
            return f"{claimed.figure.text} is negative in {fact.source}: give its sign"
    elif claimed.figure.sign < 0 or _LOSS.search(before(claimed)):
        if direction(fact) >= 0 and not _BELOW_ZERO.search(f"{fact.row} {fact.text}".replace("(loss)", "")):
            return f"{claimed.figure.text} is not negative in {fact.source}: check its sign"
    return ""


def _direction(claimed: Fact, fact: Fact) -> str:
    ours, theirs = direction(claimed), direction(fact)
    if fact.position and not in_change_cell(fact) and fact.unit != PERCENT:
        theirs = 0
    if ours and is_level(claimed) and not theirs and not any(map(is_baseline, claimed.line)):
        earlier = [
            other
            for other in fact.line
            if other.unit == fact.unit
            and period(other, "span") == period(fact, "span")
            and later_first(fact, other) == (fact, other)
        ]
        ways = {1 if abs(fact.value) > abs(other.value) else -1 for other in earlier if fact.value * other.value > 0}
        theirs = ways.pop() if len(ways) == 1 and not re.search("sequential|previous quarter|环比", claimed.text) else 0
    return about_direction(claimed, theirs, fact.source) if is_level(claimed) == is_level(fact) or fact.position else ""


def about_direction(claimed: Fact, theirs: int, source: str) -> str:
    if direction(claimed) * theirs < 0:
        return f"{claimed.figure.text} goes with {_WAY[theirs]} in {source}, not {_WAY[-theirs]}: check the direction"
    return ""


def about_period(claimed: Fact, fact: Fact, passages: Sequence[Fact]) -> str:
    """Only where the passage has another figure for the period claimed, since fiscal and calendar names differ."""
    rivals = [
        other
        for other in passages
        if other.source == fact.source
        and same_unit(other.unit, fact.unit)
        and (other.line is fact.line or other.position == fact.position > 0)
    ]
    for facet in ("year", "span", "quarter", "month"):
        ours = period(claimed, facet)
        if ours and period(fact, facet) not in (None, ours):
            for rival in (other for other in rivals if period(other, facet) == ours):
                return f"{claimed.figure.text} is for another period in {fact.source}, which has {rival.figure.text} for this one"
    return ""


def _cell(claimed: Fact, fact: Fact, passages: Sequence[Fact], repeated: Sequence[Fact]) -> str:
    words = f"{claimed.row} {claimed.column}" if claimed.position else claimed.text
    said = stems(words)
    rivals = [
        other
        for other in passages
        if other.source == fact.source
        and other not in repeated
        and other.unit == fact.unit
        and other.figure.role == "quantity"
    ]
    for rival in rivals:
        if rival.position == fact.position > 0:
            theirs, ours = (stems(f"{each.section} {each.row}") | named(each.row, "year") for each in (rival, fact))
            held = said | named(words, "year")
            better = (
                naming(words, rival) == 1
                and (theirs - ours) & held
                and not (ours - theirs) & held
                and naming(words, fact) <= 1
            )
            better = better or (
                (theirs - ours) & held
                and theirs & ours & held
                and not (ours - theirs) & held
                and rival.section == fact.section
            )
        elif rival.line is fact.line and fact.position:
            theirs, ours = (stems(scan_periods(each.column)[1]) - {"end", "chang"} for each in (rival, fact))
            better = theirs - ours and theirs - ours <= said and ours - theirs and not (ours - theirs) & said
        elif not fact.position and not rival.position and not claimed.position:
            theirs, ours, own = stems(clause(rival)), stems(clause(fact)), stems(clause(claimed))
            better = (
                len((theirs - ours) & own) >= 2 + 2 * bool(re.search(f"[{CJK}]", words))
                and not (ours - theirs) & said
                and ours - theirs
            )
        else:
            continue
        if better:
            place = f"{fact.section} {fact.row} {fact.column}".strip() if fact.position else clause(fact).strip()[:60]
            return f'{fact.source} gives {claimed.figure.text} for "{place}"; for what the claim names it has {rival.figure.text}'
    return ""


def about_movement(line: Sequence[Fact]) -> Iterator[str]:
    """`rose from 9% to 8%` is wrong whatever the evidence says."""
    for one, other in pairwise(fact for fact in line if is_level(fact) and not fact.position):
        if is_baseline(one) != is_baseline(other) and one.unit == other.unit and min(one.value, other.value) > 0:
            old, new = (one, other) if is_baseline(one) else (other, one)
            between = one.text[one.figure.end : other.figure.start]
            way = direction(one) or direction(other)
            if (
                len(between) < 40
                and not re.search(r"\b(?:and|then|while|but)\b|[;，]", between)
                and way * (new.value - old.value) < 0
                and not re.search(r"growth|增速|增长率", one.text)
            ):
                yield f"from {old.figure.text} to {new.figure.text} is not {_WAY[way]}: check the direction"


def about_dates(text: str, evidence: Sequence[str]) -> Iterator[str]:
    """A year that the evidence does not know although it names others."""
    if not (claimed := [each for each in scan_periods(text)[0] if each.facet == "year"]):
        return
    theirs = [each for part in evidence for each in scan_periods(part)[0] if each.facet == "year"]
    years, whole = {each.value for each in theirs}, " ".join(evidence)
    if _YEAR_EARLIER.search(whole):
        years |= {year - 1 for year in years}
    for each in claimed:
        # A fiscal year may be named for the calendar year after the one that a quarter ends in.
        shifted = {other.value + each.fiscal - other.fiscal for other in theirs}
        if years and each.value not in years | shifted and str(each.value) not in whole:
            yield f"the evidence does not mention {text[each.start : each.end]}: check the date, or cite its passage"


def about_label(claimed: Fact, facts: Sequence[Fact]) -> str:
    """`iPhone 15` where the evidence has only `iPhone 14`, or `five years` where it has only `ten years`."""

    def anchor(fact: Fact) -> list[str]:
        if claimed.figure.role == "name":
            return re.findall(r"(?!Table|Fig|Section)\b[a-z]?[A-Z][A-Za-z&]*(?=[ -]?$)", before(fact, 20))
        return re.findall(rf"^[ -]?([a-z]{{3,}}?(?=s?\b)|[{CJK}]{{2}})", fact.text[fact.figure.end :][:20])

    if not (word := anchor(claimed)) or word[0] in ("the", "and", "quarter") or claimed.figure.number == 1:
        return ""
    rivals = [fact for fact in facts if anchor(fact) == word and not fact.unit and fact.figure.number != 1]
    if rivals and all(fact.figure.number != claimed.figure.number for fact in facts):
        return (
            f'{rivals[0].source} has {rivals[0].figure.text}, not {claimed.figure.text}, beside "{word[0]}": check it'
        )
    return ""


def about_wording(text: str, sentences: Sequence[tuple[str, str]]) -> Iterator[str]:
    """A clause that nearly repeats one of the evidence, but for a negation or the opposite direction."""
    theirs = [
        (source, part)
        for source, sentence in sentences
        if len(stems(sentence) & stems(text)) > 1
        for part in _parts(sentence)
    ]
    for ours in _parts(text):
        shared = [len(stems(ours) & stems(part)) for _, part in theirs]
        most = max(shared, default=0)
        closest = [each for each, count in zip(theirs, shared, strict=True) if count == most]
        if most < 2:
            continue
        source, part = closest[0]
        if most < 0.5 * min(len(stems(ours)), len(stems(part))):
            continue
        if all(_denies(ours, part) or _denies(part, ours) for _, part in closest):
            yield f'{source} says "{part.strip()[:90]}": check the negation'
        elif most >= 0.6 * len(stems(ours)) and all(_way(ours) * _way(part) < 0 for _, part in closest):
            yield f'{source} says "{part.strip()[:90]}": check the direction'


def _parts(sentence: str) -> list[str]:
    return [sentence[start:end] for start, end in clauses(sentence)]


def _way(text: str) -> int:
    ways = {sense(found) for found in DIRECTION.finditer(text)}
    return ways.pop() if len(ways) == 1 and not NEGATION.search(text) else 0


def _denies(negative: str, positive: str) -> bool:
    found = NEGATION.search(negative)
    if not found or NEGATION.search(positive):
        return False
    scope = stem_list(negative[found.end() :])[:3]
    return bool(scope) and len(set(scope) & stems(positive)) >= min(2, len(set(scope)))

"""A figure that has been established with a citation takes that citation along when it is used again."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from fsr_core.citations.claims import Claim
from fsr_core.citations.markers import find_citations, source_of, strip_citations
from fsr_core.citations.rules.claimed import claimed_facts
from fsr_core.citations.rules.facts import Fact, read_passage
from fsr_core.citations.rules.matching import significant_digits, states
from fsr_core.citations.rules.phrases import DIRECTION, counted, direction, in_change_cell, is_level
from fsr_core.citations.rules.words import stems
from fsr_core.citations.verdicts import Verdict
from fsr_core.text.measures import TIME_UNITS
from fsr_core.text.periods import scan_periods
from fsr_core.text.units import PERCENT
from fsr_core.workspace.tables import join_row, split_row


@dataclass(frozen=True)
class _Established:
    fact: Fact
    claim: Claim
    is_own: bool
    """Whether it stands in the text that is being checked."""
    value: float
    ids: tuple[str, ...]
    arithmetic: tuple[str, ...] = ()


def carried_citations(own: Sequence[Verdict], elsewhere: Sequence[Verdict]) -> dict[Claim, str]:
    """A new wording for failed claims, citing where their loose figures were established in their text or elsewhere."""
    if not (failed := [verdict for verdict in own if verdict.state == "failed"]):
        return {}
    known = [each for verdict in elsewhere for each in _established(verdict, is_own=False)]
    known += (each for verdict in own for each in _established(verdict, is_own=True))
    wordings = {verdict.claim: _with_citations(verdict, own, known) for verdict in failed}
    return {claim: wording for claim, wording in wordings.items() if wording != claim.text}


def _with_citations(verdict: Verdict, own: Sequence[Verdict], known: Sequence[_Established]) -> str:
    claim = verdict.claim
    # A sentence may repeat a table that follows it, but no later sentence.
    known = [k for k in known if k.claim != claim and (not k.is_own or k.claim.start < claim.start or k.fact.position)]
    before = next((other.claim for other in own if 0 <= claim.start - other.claim.end < 2), None)
    carried: dict[int, list[_Established]] = {}
    for fact in claimed_facts(claim):
        if (fact.figure.text, fact.position) in verdict.loose and (origin := _origin(fact, known, before)):
            carried.setdefault(fact.position, []).append(origin)
    if not carried or claim.kind in ("heading", "header", "code"):
        return claim.text
    if claim.kind != "row":
        return _citing(claim.text, carried[0])
    return join_row(
        [_citing(cell, carried[n]) if n in carried else cell for n, cell in enumerate(split_row(claim.text))]
    )


def _established(verdict: Verdict, *, is_own: bool) -> Iterator[_Established]:
    if verdict.state == "failed" and not verdict.failed_cells:
        return
    facts = {
        (f.figure.text, f.position): f for f in claimed_facts(verdict.claim) if f.position not in verdict.failed_cells
    }
    for each in verdict.located:
        if fact := facts.get((each.figure, each.position)):
            # Another passage may be cited for the unit line of its table.
            ids = tuple(id for id in verdict.claim.ids if id == each.source or _is_unit_line(id, each.source, verdict))
            yield _Established(fact, verdict.claim, is_own, each.value, ids)
    for working in verdict.workings:
        if fact := facts.get((working.figure, working.position)):
            ids = tuple(dict.fromkeys(id for _, id in working.inputs))
            yield _Established(
                fact, verdict.claim, is_own, working.result * fact.readings[0][1], ids, (working.arithmetic,)
            )


def _is_unit_line(id: str, source: str, verdict: Verdict) -> bool:
    lines = {item.id: read_passage(item.id, item.text).unit_line for item in verdict.evidence}
    return source_of(id) == source_of(source) and bool(lines.get(id)) and not lines.get(source)


def _origin(fact: Fact, known: Sequence[_Established], before: Claim | None) -> _Established | None:
    """Where the same figure was given for the same thing. Equal numbers are common, and the shorter the commoner."""
    digits = len(significant_digits(fact))
    # A length of time, or a number of one digit, stands in claims about anything.
    needed = 2 if fact.measure.unit in TIME_UNITS or (digits == 1 and fact.readings[0][1] <= 1) else 1
    # The zero of "19.0" or "480" is as telling as any other digit, but not those of "500".
    is_telling = fact.figure.number * 10**fact.figure.decimals >= 100 and (digits > 1 or fact.figure.decimals > 0)

    def likeness(each: _Established) -> int:
        other = each.fact
        follows = each.claim == before and fact.position == 0
        # Prose calls the figures of its own table by other names.
        is_in_table = each.is_own and other.position > 0 and is_telling
        return len(_subject(fact) & _subject(other)) + needed * (follows or is_in_table)

    def rank(each: _Established) -> tuple[float, bool]:
        same_time = _periods(fact) & _periods(each.fact)
        return likeness(each) * (1.5 if same_time else 1), each.fact.figure.text == fact.figure.text

    return max((each for each in known if _repeats(fact, each) and likeness(each) >= needed), key=rank, default=None)


def _repeats(fact: Fact, each: _Established) -> bool:
    """`12 trials` does not repeat `12 months`. A cell may have its unit in words that the rules do not know."""
    other = each.fact
    factor = other.measure.factor_to(fact.measure)
    same_kind = bool(fact.measure.unit) == bool(other.measure.unit) or (other.position and not other.measure.unit)
    things = counted(fact), counted(other)
    counts_the_same = not all(things) or things[0] & things[1]
    # "Down 3.9%" does not repeat a margin of 3.9%.
    is_change = fact.unit == PERCENT and direction(fact) and not is_level(fact)
    if is_change and not (each.arithmetic or (direction(other) and not is_level(other)) or in_change_cell(other)):
        return False
    return bool(factor and same_kind and counts_the_same and states(fact, each.value * factor, other.unit))


def _subject(fact: Fact) -> frozenset[str]:
    """The words around it, without dates, directions and its own unit, which equal figures share anyway."""
    words = scan_periods(f"{fact.words} {fact.caption}".replace(fact.figure.text, " "))[1]
    return stems(DIRECTION.sub(" ", words))


def _periods(fact: Fact) -> set[tuple[str, int]]:
    return {(period.facet, period.value) for period in scan_periods(fact.words)[0]}


def _citing(text: str, origins: Sequence[_Established]) -> str:
    ids = dict.fromkeys(id for origin in origins for id in origin.ids)
    arithmetic = "; ".join(dict.fromkeys(each for origin in origins for each in origin.arithmetic))
    return with_marker(text, f"[{', '.join(ids)}{' = ' * bool(arithmetic)}{arithmetic}]")


def with_marker(text: str, marker: str) -> str:
    """With one more citation: after its last, or else before its closing punctuation."""
    if marker in text:
        return text
    if (own := find_citations(text)) and not strip_citations(text[own[-1].start :]).strip(".。 *_"):
        return f"{text[: own[-1].end]}{marker}{text[own[-1].end :]}"
    closing = re.search(r"[.!?。！？:：;]?(?=[*_]*$)", text)
    at = closing.start() if closing and closing[0] else len(text)
    return f"{text[:at]} {marker}{text[at:]}"

"""A figure that has been established with a citation takes that citation along when it is used again."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from fsr_core.citations.claims import Claim
from fsr_core.citations.markers import find_citations, source_of, strip_citations
from fsr_core.citations.rules.claimed import claimed_facts
from fsr_core.citations.rules.facts import Fact, read_passage
from fsr_core.citations.rules.matching import states
from fsr_core.citations.rules.words import stems
from fsr_core.citations.verdicts import Verdict
from fsr_core.text.periods import scan_periods
from fsr_core.workspace.tables import join_row, split_row


@dataclass(frozen=True)
class _Established:
    fact: Fact
    claim: Claim
    value: float
    ids: tuple[str, ...]
    arithmetic: tuple[str, ...] = ()


def carried_citations(own: Sequence[Verdict], elsewhere: Sequence[Verdict]) -> dict[Claim, str]:
    """A new wording for failed claims, citing where their loose figures were established in their text or elsewhere."""
    wordings = {v.claim: _with_citations(v, own, elsewhere) for v in own if v.state == "failed"}
    return {claim: wording for claim, wording in wordings.items() if wording != claim.text}


def _with_citations(verdict: Verdict, own: Sequence[Verdict], elsewhere: Sequence[Verdict]) -> str:
    claim = verdict.claim
    earlier = [other for other in own if other.claim.start < claim.start or other.claim.kind == "row"]
    known = [each for other in (*elsewhere, *earlier) if other is not verdict for each in _established(other)]
    settled = {(each.figure, each.position) for each in verdict.located} | {
        (w.figure, w.position) for w in verdict.workings
    }
    before = next((other.claim for other in own if 0 <= claim.start - other.claim.end < 2), None)
    carried: dict[int, list[_Established]] = {}
    for fact in claimed_facts(claim):
        is_loose = fact.is_quantity and (fact.figure.text, fact.position) not in settled
        if is_loose and (origin := _origin(fact, known, before)):
            carried.setdefault(fact.position, []).append(origin)
    if not carried or claim.kind in ("heading", "header", "code"):
        return claim.text
    if claim.kind != "row":
        return _citing(claim.text, carried[0])
    return join_row(
        [_citing(cell, carried[n]) if n in carried else cell for n, cell in enumerate(split_row(claim.text))]
    )


def _established(verdict: Verdict) -> Iterator[_Established]:
    if verdict.state == "failed" and not verdict.failed_cells:
        return
    facts = {
        (f.figure.text, f.position): f for f in claimed_facts(verdict.claim) if f.position not in verdict.failed_cells
    }
    for each in verdict.located:
        if fact := facts.get((each.figure, each.position)):
            # Another passage may be cited for the unit line of its table.
            ids = tuple(id for id in verdict.claim.ids if id == each.source or _is_unit_line(id, each.source, verdict))
            yield _Established(fact, verdict.claim, each.value, ids)
    for working in verdict.workings:
        if fact := facts.get((working.figure, working.position)):
            ids = tuple(dict.fromkeys(id for _, id in working.inputs))
            yield _Established(fact, verdict.claim, working.result * fact.readings[0][1], ids, (working.arithmetic,))


def _is_unit_line(id: str, source: str, verdict: Verdict) -> bool:
    lines = {item.id: read_passage(item.id, item.text).unit_line for item in verdict.evidence}
    return source_of(id) == source_of(source) and bool(lines.get(id)) and not lines.get(source)


def _origin(fact: Fact, known: Sequence[_Established], before: Claim | None) -> _Established | None:
    """Equal numbers are common, so the two must also share a word, unless one sentence follows the other."""

    def likeness(each: _Established) -> tuple[float, bool]:
        other = each.fact
        shared = _words(fact.words) & _words(f"{other.words} {other.caption}")
        periods = {(p.facet, p.value) for p in scan_periods(fact.words)[0]}
        same_time = any((p.facet, p.value) in periods for p in scan_periods(other.words)[0])
        is_near = each.claim == before and fact.position == 0
        return (len(shared) + is_near) * (1.5 if same_time else 1), other.figure.text == fact.figure.text

    same = (
        each
        for each in known
        if (factor := each.fact.measure.factor_to(fact.measure)) and states(fact, each.value * factor, each.fact.unit)
    )
    best = max(same, key=likeness, default=None)
    return best if best and likeness(best)[0] else None


def _words(text: str) -> frozenset[str]:
    return stems(scan_periods(text)[1])


def _citing(text: str, origins: Sequence[_Established]) -> str:
    """With one more citation: after its last, or else before its closing punctuation."""
    ids = dict.fromkeys(id for origin in origins for id in origin.ids)
    arithmetic = "; ".join(dict.fromkeys(each for origin in origins for each in origin.arithmetic))
    marker = f"[{', '.join(ids)}{' = ' * bool(arithmetic)}{arithmetic}]"
    if marker in text:
        return text
    if (own := find_citations(text)) and not strip_citations(text[own[-1].start :]).strip(".。 *_"):
        return f"{text[: own[-1].end]}{marker}{text[own[-1].end :]}"
    closing = re.search(r"[.!?。！？:：;]?(?=[*_]*$)", text)
    at = closing.start() if closing and closing[0] else len(text)
    return f"{text[:at]} {marker}{text[at:]}"

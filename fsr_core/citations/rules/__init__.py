"""The checks that need no model. They can fail a claim, but never vouch for its meaning.

`figures` reads numbers, and `facts` gives each its row or sentence. `support` looks a claim's facts up in its passages
(`matching`), computes the rest (`derivations`, `workings`) and asks whether they mean the same there (`doubts`).
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from fsr_core.citations.claims import Claim
from fsr_core.citations.markers import cited_ids, source_of, strip_citations
from fsr_core.citations.rules.claimed import claimed_facts
from fsr_core.citations.rules.facts import ParsedPassage, read_passage
from fsr_core.citations.rules.finding import Cells, Finding, Outcome, Working
from fsr_core.citations.rules.quotations import is_quoted_from, is_term, is_verbatim, quotations
from fsr_core.citations.rules.support import Support
from fsr_core.citations.rules.units import RATIOS
from fsr_core.citations.rules.wording import about_dates, about_wording
from fsr_core.text.words import plain

__all__ = ["Finding", "Outcome", "Working", "check_claim", "check_claims", "check_text"]

_LINK = re.compile(
    r"\b(?:(?:https?|ftp)://|www\.\w)[^\s<>]{0,60}|\]\([^\s()]{0,60}\)?"
    r"|^\[[^\[\]]{1,80}\]: ?\S{1,80}[./]\w|<(?:a|img) ",
    re.I,
)
_FOOTNOTES = r"\d{1,3}(?:[-,] ?\d{1,3}){0,20}"
_FALSE_MARKER = re.compile(
    rf"[\[【](?:\^\w{{1,9}}|{_FOOTNOTES}|S\d[^\[\]【】]{{0,60}})[\]】]|\bS\d{{1,4}}\.\d{{1,4}}\b"
)
_EVIDENCE = "the evidence"
_MOST_ROWS = 30
_USUAL_UNIT_LINES = ("in millions", "in thousands", "in billions", "单位:万", "单位:亿")


def check_claims(claims: Iterable[Claim], evidence: Mapping[str, str], titles: Mapping[str, str] = {}) -> list[Finding]:
    """Check the claims of one text, in their order, each against the passages that it cites.

    `evidence` holds the text of each cited id that exists. `titles` holds its source's title, date and heading, which
    may vouch for a period or a name but not for a quantity.
    """
    findings, established, tables = [], list[Claim](), dict[str, tuple[Cells, ...]]()
    for claim in claims:
        cited = tuple((id_, evidence.get(id_), titles.get(id_, "")) for id_ in claim.ids)
        above = tables.get(claim.context, ())[-_MOST_ROWS:]
        finding = _check(claim, cited, above, ())
        if finding.outcome == "fail":
            # Only a failed claim needs the rest of the text. Without it, a finding can be kept and used again.
            finding = _check(claim, cited, above, tuple(established))
        if finding.outcome != "fail":
            established.append(claim)
        if claim.kind == "row" and claim.ids:
            # Even of a failed row, so that one wrong cell does not fail all the rows below.
            tables[claim.context] = (*above, finding.cells)
        findings.append(finding)
    return findings


def check_claim(claim: Claim, evidence: Mapping[str, str]) -> Finding:
    return check_claims([claim], evidence)[0]


@lru_cache(maxsize=8192)
def _check(
    claim: Claim,
    cited: tuple[tuple[str, str | None, str], ...],
    above: tuple[Cells, ...],
    established: tuple[Claim, ...],
) -> Finding:
    evidence = {id_: text for id_, text, _ in cited if text is not None}
    has_figures = any(fact.is_quantity for fact in claimed_facts(claim))
    if unknown := [id_ for id_ in claim.ids if id_ not in evidence]:
        reasons = _sentences(f"{id_} is not a passage: cite an id that a tool showed" for id_ in unknown)
        return Finding("fail", reasons, has_figures=has_figures)
    if is_verbatim(claim, [evidence[id_] for id_ in claim.ids]):
        row = tuple(replace(f, source=claim.ids[0]) for f in claimed_facts(claim) if f.position and f.is_quantity)
        return Finding("pass", verbatim=True, has_figures=has_figures, cells=Cells(row, row))
    text = plain(strip_citations(claim.text))
    if typed := _sentences(_typed_references(text, claim.kind == "code")):
        return Finding("fail", typed, has_figures=has_figures)

    texts = [plain(each) for each in (*evidence.values(), *(title for _, _, title in cited))]
    support = _support(claim, evidence, established, above) if claimed_facts(claim) else Support(claim, {})
    failures, doubts = support.failures, support.doubts
    for quotation in quotations(text) if claim.kind != "code" else ():
        if not is_quoted_from(quotation, texts):
            reason = f'"{quotation[:80]}" is in no cited passage: quote its exact words, or drop the quotation marks'
            (doubts if is_term(quotation) else failures).append(reason)
    # A header that cites nothing itself has its dates held against each row's passages, and not its caption's.
    doubts += about_dates(text, texts) if claim.kind != "header" or cited_ids(claim.text) else ()
    doubts += about_wording(text, evidence)
    # Without a citation there is no evidence to raise a doubt against: such a sentence is interpretation.
    reasons = _sentences(failures or (doubts if claim.ids else []))
    outcome: Outcome = "fail" if failures else "suspect" if reasons else "pass"
    return Finding(outcome, reasons, has_figures=has_figures, workings=tuple(support.workings), cells=support.cells())


def check_text(claim: str, evidence: str) -> Finding:
    """Check a claim from outside a workspace: all of the evidence counts as cited, and its `[3]` is ignored."""
    text = re.sub(rf"\[{_FOOTNOTES}\]", "", claim)
    return check_claim(Claim(text, 0, len(text), (_EVIDENCE,)), {_EVIDENCE: evidence})


def _read(ids: Sequence[str], evidence: Mapping[str, str]) -> dict[str, ParsedPassage]:
    """A table cut off from its unit line takes that of the last cited passage of its source that has one."""
    readings: dict[str, ParsedPassage] = {}
    unit_lines: dict[str, str] = {}
    for id_ in sorted(ids, key=lambda id_: (len(id_), id_)):
        source = source_of(id_)
        readings[id_] = read_passage(id_, evidence[id_])
        if readings[id_].unit_line:
            unit_lines[source] = readings[id_].unit_line
        elif source in unit_lines:
            readings[id_] = read_passage(id_, evidence[id_], unit_lines[source])
    return readings


def _support(
    claim: Claim, evidence: Mapping[str, str], established: Sequence[Claim], above: Sequence[Cells]
) -> Support:
    """A table that gives no scale is also tried at each usual one. An amount that is only found so is in doubt."""
    passages = _read(claim.ids, evidence)
    support = Support(claim, passages, established, above)
    bare = [id_ for id_, each in passages.items() if not each.unit_line and any(fact.position for fact in each.facts)]
    cited = [passage.unit_line for passage in passages.values() if passage.unit_line]
    for line in [*cited[:1], *_USUAL_UNIT_LINES] if bare and support.absent else ():
        rescaled = {id_: read_passage(id_, evidence[id_], line) for id_ in bare}
        trial = Support(claim, passages | rescaled, established, above)
        if len(trial.absent) < len(support.absent):
            # A ratio of two tables needs only that their scales be alike.
            found = [f for f in support.absent if f not in trial.absent and not (f.unit in RATIOS and line in cited)]
            if amounts := " and ".join(fact.figure.text for fact in found):
                trial.doubts.append(f"no scale for {amounts} is given in {', '.join(bare)}: also cite the unit line")
            return trial
    return support


def _sentences(reasons: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(f"{reason[0].upper()}{reason[1:]}." for reason in reasons))


def _typed_references(text: str, is_code: bool) -> Iterator[str]:
    if link := _LINK.search(text):
        yield f"remove the link or address {link[0]}: cite a passage id, and the references are made from it"
    if not is_code and (marker := _FALSE_MARKER.search(text)):
        yield f"{marker[0]} is not a citation: write passage ids in square brackets, as in [S12.4, S13.2]"

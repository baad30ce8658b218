"""The checks that need no model. They can fail a claim, but never vouch for its meaning.

`facts` gives each figure its row or sentence. `support` looks a claim's facts up in its passages
(`matching`), computes the rest (`derivations`, `workings`) and asks whether they mean the same there (`doubts`).
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

from fsr_core.citations.claims import Claim
from fsr_core.citations.markers import cited_ids, source_of, strip_citations
from fsr_core.citations.rules.claimed import claimed_facts
from fsr_core.citations.rules.declarations import with_declared
from fsr_core.citations.rules.derivations import THE_REST
from fsr_core.citations.rules.facts import ParsedPassage, read_passage
from fsr_core.citations.rules.finding import Cells, Finding, Located, Outcome, Working
from fsr_core.citations.rules.names import about_names
from fsr_core.citations.rules.quotations import is_quoted_from, is_term, is_verbatim, quotations
from fsr_core.citations.rules.support import Support
from fsr_core.citations.rules.wording import about_boxes, about_dates, about_wording
from fsr_core.text.languages import language_of
from fsr_core.text.words import plain

__all__ = ["Finding", "Located", "Outcome", "Working", "check_claim", "check_claims", "check_text"]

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


def check_claims(claims: Iterable[Claim], evidence: Mapping[str, str], titles: Mapping[str, str] = {}) -> list[Finding]:
    """Check the claims of one text, in their order, each against the passages that it cites.

    `evidence` holds the text of each cited id that exists. `titles` holds its source's title, date and heading, which
    may vouch for a period or a name but not for a quantity.
    """
    findings, tables = [], dict[str, tuple[Cells, ...]]()
    for claim in claims:
        cited = tuple((id_, evidence.get(id_), titles.get(id_, "")) for id_ in claim.ids)
        above = tables.get(claim.context, ())[-_MOST_ROWS:]
        finding, cells = _check(claim.alone(), cited, above)
        if claim.kind == "row" and claim.ids:
            # Even of a failed row, so that one wrong cell does not fail all the rows below.
            tables[claim.context] = (*above, cells)
        findings.append(finding)
    return findings


def check_claim(claim: Claim, evidence: Mapping[str, str]) -> Finding:
    return check_claims([claim], evidence)[0]


@lru_cache(maxsize=8192)
def _check(
    claim: Claim, cited: tuple[tuple[str, str | None, str], ...], above: tuple[Cells, ...]
) -> tuple[Finding, Cells]:
    evidence = {id_: text for id_, text, _ in cited if text is not None}
    if unknown := [id_ for id_ in claim.ids if id_ not in evidence]:
        reasons = _sentences(f"{id_} is not a passage: cite an id that a tool showed" for id_ in unknown)
        return Finding("fail", reasons), Cells()
    if copied := next((id_ for id_ in claim.ids if is_verbatim(claim, evidence[id_])), ""):
        return _copy(claim, copied, evidence[copied])
    text = plain(strip_citations(claim.text))
    if typed := _sentences(_typed_references(text, claim.kind == "code")):
        return Finding("fail", typed), Cells()

    texts = [plain(each) for each in (*evidence.values(), *(title for _, _, title in cited))]
    support = Support(claim, _read(claim, evidence) if claimed_facts(claim) else {}, above)
    failures, doubts = support.failures, support.doubts
    for quotation in quotations(text) if claim.kind != "code" else ():
        if not is_quoted_from(quotation, texts):
            reason = f'"{quotation[:80]}" is in no cited passage: quote its exact words, or drop the quotation marks'
            if is_term(quotation):
                doubts.append(reason)
            else:
                failures.append((0, reason))
    # A header that cites nothing itself has its dates held against each row's passages, and not its caption's.
    doubts += about_dates(text, texts) if claim.kind != "header" or cited_ids(claim.text) else ()
    doubts += about_boxes(text, evidence)
    doubts += about_wording(text, evidence, [w.figure for w in support.workings.values() if w.formula == THE_REST])
    # Without a citation there is no evidence to raise a doubt against: such a sentence is interpretation.
    doubts = [*(doubts if claim.ids else ()), *about_names(claimed_facts(claim))]
    reasons = _sentences([reason for _, reason in failures] or doubts)
    outcome: Outcome = "fail" if failures else "suspect" if reasons else "pass"
    failed = tuple(sorted({position for position, _ in failures}))
    workings, cells = tuple(support.workings.values()), support.cells()
    return Finding(outcome, reasons, False, workings, support.located(), failed * all(failed), support.loose()), cells


def _copy(claim: Claim, id_: str, passage: str) -> tuple[Finding, Cells]:
    ours = [replace(fact, source=id_) for fact in claimed_facts(claim) if fact.is_quantity]
    theirs = {(f.row, f.position, f.figure.text): f.value for f in read_passage(id_, passage).facts} if ours else {}
    located = tuple(
        Located(f.figure.text, f.position, id_, f.figure.text, theirs.get((f.row, f.position, f.figure.text), f.value))
        for f in ours
    )
    row = tuple(fact for fact in ours if fact.position)
    return Finding("pass", verbatim=True, located=located), Cells(row, row)


def check_text(claim: str, evidence: str) -> Finding:
    """Check a claim from outside a workspace: all of the evidence counts as cited, and its `[3]` is ignored."""
    text = re.sub(rf"\[{_FOOTNOTES}\]", "", claim)
    # A passage has one way to write the rule under a table's header, and Markdown has several.
    evidence = re.sub(r"(?m)^\|[ :]*-[-:| ]*$", "|---|", evidence)
    return check_claim(Claim(text, 0, len(text), (_EVIDENCE,), language=language_of(text)), {_EVIDENCE: evidence})


def _read(claim: Claim, evidence: Mapping[str, str]) -> dict[str, ParsedPassage]:
    """A table cut off from its unit line takes that of the last cited passage of its source that has one."""
    readings: dict[str, ParsedPassage] = {}
    unit_lines: dict[str, str] = {}
    for id_ in sorted(claim.ids, key=lambda id_: (len(id_), id_)):
        source = source_of(id_)
        readings[id_] = read_passage(id_, evidence[id_])
        if readings[id_].unit_line:
            unit_lines[source] = readings[id_].unit_line
        elif source in unit_lines:
            readings[id_] = read_passage(id_, evidence[id_], unit_lines[source])
    scales = claim.conventions.scales
    return {id_: with_declared(each, [d for at, d in scales if at == id_]) for id_, each in readings.items()}


def _sentences(reasons: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(f"{reason[0].upper()}{reason[1:]}." for reason in reasons))


def _typed_references(text: str, is_code: bool) -> Iterator[str]:
    if link := _LINK.search(text):
        yield f"remove the link or address {link[0]}: cite a passage id, and the references are made from it"
    if not is_code and (marker := _FALSE_MARKER.search(text)):
        yield f"{marker[0]} is not a citation: write passage ids in square brackets, as in [S12.4, S13.2]"

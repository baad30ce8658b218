"""The checks that need no model. They can fail a claim, but never vouch for its meaning."""

import re
from collections.abc import Iterator, Mapping, Sequence

from fsr_core.citations.claims import Claim
from fsr_core.citations.markers import strip_citations
from fsr_core.citations.rules.claimed import claimed_facts
from fsr_core.citations.rules.facts import Reading, read_passage
from fsr_core.citations.rules.finding import Finding, Outcome, Working
from fsr_core.citations.rules.quotations import is_quoted_from, is_term, is_verbatim, quotations
from fsr_core.citations.rules.support import Support
from fsr_core.citations.rules.wording import about_dates, about_wording
from fsr_core.citations.rules.words import plain

__all__ = ["Finding", "Outcome", "Working", "check_claim", "check_text"]

_LINK = re.compile(
    r"\b(?:(?:https?|ftp)://|www\.\w)[^\s<>]{0,60}|\]\([^\s()]{0,60}\)?"
    r"|^\[[^\[\]]{1,80}\]: ?\S{1,80}[./]\w|<(?:a|img) ",
    re.I,
)
_FALSE_MARKER = re.compile(
    r"[\[【](?:\^\w{1,9}|\d{1,3}(?:[-,] ?\d{1,3}){0,20}|S\d[^\[\]【】]{0,60})[\]】]|\bS\d{1,4}\.\d{1,4}\b"
)
_EVIDENCE = "the evidence"


def check_claim(
    claim: Claim, evidence: Mapping[str, str], titles: Mapping[str, str] = {}, established: Sequence[Claim] = ()
) -> Finding:
    """Check a claim against the passages that it cites.

    `evidence` holds the text of each cited id that exists. `titles` holds its source's title, date and heading, which
    may vouch for a period or a name but not for a quantity. `established` are the passing claims of the same text.
    """
    has_figures = any(fact.figure.role == "quantity" for fact in claimed_facts(claim))
    if unknown := [id_ for id_ in claim.ids if id_ not in evidence]:
        reasons = tuple(f"{id_} is not a passage: cite an id that a tool showed" for id_ in unknown)
        return Finding("fail", reasons, has_figures=has_figures)
    if is_verbatim(claim, [evidence[id_] for id_ in claim.ids]):
        return Finding("pass", verbatim=True, has_figures=has_figures)
    text = plain(strip_citations(claim.text))
    if typed := tuple(_typed_references(text, claim.kind == "code")):
        return Finding("fail", typed, has_figures=has_figures)

    passages = _read(claim.ids, evidence)
    texts = [passage.text for passage in passages.values()] + [plain(titles.get(id_, "")) for id_ in claim.ids]
    support = Support(claim, {id_: passage.facts for id_, passage in passages.items()}, established)
    support.check()
    failures, doubts = support.failures, support.doubts
    for quotation in quotations(text) if claim.kind != "code" else ():
        if not is_quoted_from(quotation, texts):
            reason = f'"{quotation[:80]}" is in no cited passage: quote its exact words, or drop the quotation marks'
            (doubts if is_term(quotation) else failures).append(reason)
    doubts += about_dates(text, texts)
    doubts += about_wording(text, [(id_, each) for id_, passage in passages.items() for each in passage.sentences])
    # Without a citation there is no evidence to raise a doubt against: such a sentence is interpretation.
    reasons = tuple(dict.fromkeys(failures + doubts if claim.ids else failures))
    outcome: Outcome = "fail" if failures else "suspect" if reasons else "pass"
    return Finding(outcome, reasons, has_figures=has_figures, workings=tuple(support.workings))


def check_text(claim: str, evidence: str) -> Finding:
    """Check a claim from outside a workspace: all of the evidence counts as cited, and its `[3]` is ignored."""
    text = re.sub(r"\[\d{1,3}(?:[-,] ?\d{1,3}){0,20}\]", "", claim)
    return check_claim(Claim(text, 0, len(text), (_EVIDENCE,)), {_EVIDENCE: evidence})


def _read(ids: Sequence[str], evidence: Mapping[str, str]) -> dict[str, Reading]:
    """A table cut off from its unit line takes that of the last cited passage of its source that has one."""
    readings: dict[str, Reading] = {}
    unit_lines: dict[str, str] = {}
    for id_ in sorted(ids, key=lambda id_: (len(id_), id_)):
        source = id_.partition(".")[0]
        readings[id_] = read_passage(id_, evidence[id_])
        if readings[id_].unit_line:
            unit_lines[source] = readings[id_].unit_line
        elif source in unit_lines:
            readings[id_] = read_passage(id_, evidence[id_], unit_lines[source])
    return readings


def _typed_references(text: str, is_code: bool) -> Iterator[str]:
    if link := _LINK.search(text):
        yield f"remove the link or address {link[0]}: cite a passage id, and the references are made from it"
    if not is_code and (marker := _FALSE_MARKER.search(text)):
        yield f"{marker[0]} is not a citation: write passage ids in square brackets, as in [S12.4, S13.2]"

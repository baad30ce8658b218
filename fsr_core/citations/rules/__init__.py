"""The checks that need no model. They can fail a claim, but never vouch for its meaning."""

from collections.abc import Mapping, Sequence

from fsr_core.citations.claims import Claim
from fsr_core.citations.markers import strip_citations
from fsr_core.citations.rules.finding import Finding, Outcome, Working

__all__ = ["Finding", "Outcome", "Working", "check_claim", "check_text"]


def check_claim(
    claim: Claim, evidence: Mapping[str, str], titles: Mapping[str, str] = {}, established: Sequence[Claim] = ()
) -> Finding:
    if unknown := [id_ for id_ in claim.ids if id_ not in evidence]:
        return Finding("fail", tuple(f"{id_} is not a passage: cite an id that a tool showed" for id_ in unknown))
    text = strip_citations(claim.text).strip()
    return Finding("pass", verbatim=any(text in evidence[id_] for id_ in claim.ids))


def check_text(claim: str, evidence: str) -> Finding:
    return check_claim(Claim(claim, 0, len(claim), ("the evidence",)), {"the evidence": evidence})

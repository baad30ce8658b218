"""Looks beyond a claim's passages, in the request and the rest of its sources, for their conventions."""

from collections.abc import Sequence
from dataclasses import replace

from fsr_core.citations.claims import Claim
from fsr_core.citations.conventions import Conventions, Declaration
from fsr_core.citations.markers import source_of, strip_citations
from fsr_core.citations.rules.declarations import declarations_for, is_bare_amount
from fsr_core.citations.rules.facts import read_passage
from fsr_core.citations.rules.names import names_in, phrases_in
from fsr_core.text.words import plain
from fsr_core.workspace.workspace import Workspace

USES_IN_A_SOURCE = 2


def with_conventions(workspace: Workspace, claims: Sequence[Claim]) -> list[Claim]:
    ids = {id for claim in claims for id in claim.ids}
    phrases = [phrases_in(plain(strip_citations(claim.text))) for claim in claims]
    names = _names(workspace, set(map(source_of, ids))) if any(phrases) else set()
    scales = {id: declared_scales(workspace, id) for id in ids}
    return [
        replace(
            claim,
            conventions=Conventions(
                tuple(sorted(own & names)), tuple((id, each) for id in claim.ids for each in scales[id])
            ),
        )
        for claim, own in zip(claims, phrases, strict=True)
    ]


def declared_scales(workspace: Workspace, id: str) -> list[Declaration]:
    """For a passage that has amounts without a scale, what its source declares above it."""
    item = workspace.sources.evidence(id)
    if not item or not any(map(is_bare_amount, read_passage(id, item.text).facts)):
        return []
    passages = tuple(each.passage for each in workspace.sources.passages(item.source.id))
    return declarations_for(item.source.id, passages, item.number)


def _names(workspace: Workspace, cited: set[str]) -> set[str]:
    """Those of the request and of the sources that a text cites. One that cites none, as an outline, has them all."""
    archive, names = workspace.sources, set(names_in((plain(workspace.topic),), 1))
    for id in cited or (source.id for source in archive.live()):
        names |= names_in(tuple(item.text for item in archive.passages(id)), USES_IN_A_SOURCE)
    return names

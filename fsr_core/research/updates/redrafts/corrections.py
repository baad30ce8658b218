"""Bringing quotations and figures in line with the new version of a source, by code and in place."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher

from fsr_core.citations.authorship import Authorship
from fsr_core.citations.changes import Change, Changes
from fsr_core.citations.claims import Claim
from fsr_core.citations.gate import Gate
from fsr_core.citations.leads import remove_with_leads
from fsr_core.citations.markers import blank_citations, cited_ids, find_citations, source_of
from fsr_core.citations.verdicts import Verdict
from fsr_core.research.extractive.quoting import quote
from fsr_core.research.updates.out_of_date.differences import check_versioned
from fsr_core.text.markdown import escape
from fsr_core.text.words import CJK
from fsr_core.workspace.sources import Evidence
from fsr_core.workspace.workspace import Workspace

_TOKEN = re.compile(rf"\d(?:[\d.,]*\d)?|[{CJK}]|[^\W\d{CJK}]+|\S")


@dataclass(frozen=True)
class Corrected:
    text: str
    unresolved: tuple[Claim, ...]
    """Its outdated claims that code could not correct."""


def correct_notes(workspace: Workspace) -> None:
    """Notes cite the newest versions. A claim that code cannot correct gives way to its passage as it now reads."""
    gate, changes, archive = Gate(workspace), Changes(workspace.sources), workspace.sources
    superseded = {id for id, state in archive.states().items() if state.superseded_by} - archive.struck()
    for path in workspace.notes() if superseded else ():
        note = workspace.files.read(path)
        if superseded.isdisjoint(map(source_of, cited_ids(note.text))):
            continue
        by_hand = Authorship(workspace).hand_edits(path).written
        result = corrected(workspace, changes, note.text, by_hand, moved_too=True)
        ids = dict.fromkeys(changes.current_id(id) for claim in result.unresolved for id in claim.ids)
        passages = filter(None, (archive.evidence(id) for id in ids if source_of(id) not in archive.not_live()))
        text = with_quotations(remove_with_leads(result.text, result.unresolved), passages)
        if text.strip() != note.text.strip():
            gate.amend(path, text.strip() + "\n", replaces=note.version)


def with_quotations(note: str, passages: Iterable[Evidence]) -> str:
    quotations = (text for item in dict.fromkeys(passages) if (text := quote(item)) not in note)
    return "\n\n".join([note.strip(), *quotations])


def corrected(
    workspace: Workspace, changes: Changes, text: str, by_hand: Collection[str], *, moved_too: bool = False
) -> Corrected:
    """With `moved_too`, citations of passages that read as before also go to the newest version."""
    before = check_versioned(workspace, text)
    places = [n for n, verdict in enumerate(before) if verdict.claim.text not in by_hand and verdict.state != "failed"]
    own = [before[n] for n in places]
    to_move = {change.was.id for verdict in own if verdict.outdated for change in changes.of_claim(verdict)}
    for item in (item for verdict in own for item in verdict.evidence if moved_too):
        now = workspace.sources.evidence(changes.current_id(item.id))
        to_move |= {item.id} if now and (item.text in now.text or changes.of_passage(item)) else set()
    new = text
    for verdict in reversed(own):
        claim = verdict.claim
        words = _substituted(claim.text, changes.of_claim(verdict)) if verdict.outdated else claim.text
        words = recited(words, lambda id: changes.current_id(id) if id in to_move else id)
        new = new[: claim.start] + words + new[claim.end :]
    after = check_versioned(workspace, new)
    if len(after) != len(before):
        return Corrected(text, tuple(verdict.claim for verdict in own if verdict.outdated))
    return Corrected(new, tuple(after[n].claim for n in places if not _holds(before[n], after[n])))


def recited(text: str, new_id: Callable[[str], str]) -> str:
    for citation in reversed(find_citations(text)):
        if (ids := tuple(map(new_id, citation.ids))) != citation.ids:
            arithmetic = f" = {'; '.join(citation.arithmetic)}" if citation.arithmetic else ""
            text = f"{text[: citation.start]}[{', '.join(dict.fromkeys(ids))}{arithmetic}]{text[citation.end :]}"
    return text


def _holds(was: Verdict, now: Verdict) -> bool:
    """The rules cannot tell whether a paraphrase means what its new passage does, unless its figure was mended."""
    if not was.outdated or now.state == "verbatim":
        return now.state != "failed"
    mended = blank_citations(was.claim.text).split() != blank_citations(now.claim.text).split()
    return now.state not in ("failed", "doubtful") and (mended or now.claim.kind != "sentence")


def _substituted(text: str, changes: list[Change]) -> str:
    """Make in a claim the edits that were made in its passages, where it is plain which of its words they touch."""
    for change in (change for change in changes if change.now):
        old, new = change.was.text, change.now.text if change.now else ""
        a, b = list(_TOKEN.finditer(old)), list(_TOKEN.finditer(new))
        matcher = SequenceMatcher(None, [token[0] for token in a], [token[0] for token in b], autojunk=False)
        for code, i, j, k, m in matcher.get_opcodes():
            # With as many words around the edit as the claim shares, so that a repeated figure is not mistaken.
            for left, right in ((2, 2), (2, 0), (0, 2), (1, 1), (1, 0), (0, 1), (0, 0)) if code != "equal" else ():
                was, now = a[max(i - left, 0) : j + right], b[max(k - left, 0) : m + right]
                if was and now and (code == "replace" or (left and right)):
                    words = re.escape(escape(old[was[0].start() : was[-1].end()]))
                    pattern = rf"(?<![A-Za-z\d])(?<!\d[.,]){words}(?![A-Za-z\d]|[.,]\d)"
                    if len(found := list(re.finditer(pattern, blank_citations(text)))) == 1:
                        edit = escape(new[now[0].start() : now[-1].end()])
                        text = text[: found[0].start()] + edit + text[found[0].end() :]
                        break
    return text

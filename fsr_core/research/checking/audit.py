"""The analyst's review of a report: the claims in doubt, decisions on them, and hand edits."""

from collections.abc import Sequence
from dataclasses import dataclass

from fsr_core.citations.claims import Claim, split_claims
from fsr_core.citations.gate import Gate
from fsr_core.citations.insertion import insert_claim
from fsr_core.citations.markers import strip_citations
from fsr_core.citations.removal import remove_claims
from fsr_core.citations.verdicts import Verdict
from fsr_core.citations.withholding import row_left_of
from fsr_core.errors import ConflictError, FsrError
from fsr_core.report.assembly import assemble, render, with_passage_ids
from fsr_core.report.composition import Report, compose
from fsr_core.workspace.outline import Section
from fsr_core.workspace.sources import Evidence
from fsr_core.workspace.text_records import Judgement, Withheld
from fsr_core.workspace.workspace import Workspace


@dataclass(frozen=True)
class Doubt:
    """A claim that was withheld, or is published and is doubtful or fails."""

    report: str
    section: Section
    claim: Claim
    evidence: tuple[Evidence, ...]
    reason: str
    withheld: Withheld | None = None


@dataclass(frozen=True)
class Audit:
    report: Report
    doubts: tuple[Doubt, ...]
    failures: tuple[Verdict, ...]
    """Published claims that fail, in the sections or in a hand-edited `report.md`."""
    damaged_sources: tuple[str, ...]


def audit(workspace: Workspace, name: str = "") -> Audit:
    report, gate = compose(workspace, name), Gate(workspace)
    failures = [verdict for part in report.parts for verdict in part.verdicts if verdict.state == "failed"]
    failures += _failures_in_edited_copy(workspace, gate, name)
    return Audit(report, tuple(doubts(workspace, name)), tuple(failures), tuple(workspace.sources.damaged()))


def doubts(workspace: Workspace, name: str = "") -> list[Doubt]:
    folder, gate = workspace.report(name), Gate(workspace)
    outline, withheld = folder.outline(), gate.withheld()
    found = []
    for section in outline.sections if outline else ():
        path = folder.section_path(section.id)
        for item in (item for item in withheld if item.path == path):
            claim = Claim(item.text, ids=item.ids, kind=item.kind, context=item.context)
            evidence = tuple(filter(None, map(workspace.sources.evidence, item.ids)))
            found.append(Doubt(name, section, claim, evidence, item.reason, item))
        verdicts = (verdict for verdict in gate.check_file(path) if verdict.state in ("doubtful", "failed"))
        found += (Doubt(name, section, v.claim, v.evidence, v.reason) for v in verdicts)
    return found


def accept(workspace: Workspace, doubt: Doubt) -> None:
    """Publish it as it stands, on the analyst's word."""
    sources = workspace.sources
    sound = [item for item in doubt.evidence if sources.intact(item.source) and item.source.id not in sources.struck()]
    if len(sound) < len(doubt.claim.ids):
        raise FsrError("This cites a passage that is missing, struck or damaged. Edit its citation, or remove it.")
    gate = Gate(workspace)
    for verdict in gate.check(_settle(workspace, doubt, doubt.claim.text)):
        if verdict.claim.text == doubt.claim.text:
            gate.judgements.add(Judgement(key=verdict.key, by="analyst", supported=True))
    _decided(workspace, doubt, "Accepted")


def edit(workspace: Workspace, doubt: Doubt, text: str) -> list[Verdict]:
    """Publish the analyst's wording instead, and return what the check makes of it."""
    if not text.strip():
        raise FsrError("The new wording is empty. To take the claim out, remove it.")
    verdicts = Gate(workspace).check(_settle(workspace, doubt, text.strip()))
    _decided(workspace, doubt, "Edited")
    return [verdict for verdict in verdicts if verdict.claim.text in text]


def remove(workspace: Workspace, doubt: Doubt) -> None:
    _settle(workspace, doubt, "")
    _decided(workspace, doubt, "Removed")


def save_section(workspace: Workspace, name: str, section_id: str, text: str, *, replaces: str) -> None:
    """An analyst's text is always saved. What in it fails the check is marked, and listed among the doubts."""
    workspace.files.save(workspace.report(name).section_path(section_id), text.strip() + "\n", replaces=replaces)
    assemble(workspace, name)


def _settle(workspace: Workspace, doubt: Doubt, wording: str) -> str:
    """Make the section say `wording` in the claim's place, and return its text."""
    folder = workspace.report(doubt.report)
    current = folder.section(doubt.section.id)
    if doubt.withheld and (rest := row_left_of(doubt.claim, current.text)):
        text = current.text[: rest.start] + (wording or rest.text) + current.text[rest.end :]
    elif doubt.withheld:
        claim = Claim(wording, kind=doubt.claim.kind, context=doubt.claim.context)
        text = insert_claim(current.text, claim, doubt.withheld.after) if wording not in current.text else current.text
    else:
        same = (claim for claim in split_claims(current.text) if claim.text == doubt.claim.text)
        if (found := min(same, key=lambda claim: abs(claim.start - doubt.claim.start), default=None)) is None:
            raise ConflictError("That sentence was changed meanwhile. Look at the list again.")
        before, after = current.text[: found.start], current.text[found.end :]
        text = before + wording + after if wording else remove_claims(current.text, [found])
    workspace.files.save(folder.section_path(doubt.section.id), text, replaces=current.version)
    return text


def _decided(workspace: Workspace, doubt: Doubt, decision: str) -> None:
    if doubt.withheld:
        Gate(workspace).close(doubt.withheld)
    workspace.log(f"{decision} by the analyst, in “{doubt.section.title}”: {doubt.claim.text}")
    assemble(workspace, doubt.report)


def _failures_in_edited_copy(workspace: Workspace, gate: Gate, name: str) -> Sequence[Verdict]:
    """Only sentences that differ from the assembled text count: its markers do not carry a citation's arithmetic."""
    path = workspace.report(name).path
    if not workspace.edited_by_hand(path):
        return []
    assembled = with_passage_ids(render(workspace, name))
    unchanged = {(strip_citations(claim.text), claim.ids) for claim in split_claims(assembled)}
    verdicts = gate.check(with_passage_ids(workspace.files.read(path).text))
    return [
        v for v in verdicts if v.state == "failed" and (strip_citations(v.claim.text), v.claim.ids) not in unchanged
    ]

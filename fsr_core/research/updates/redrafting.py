"""Redrafting one section for a refresh, when its evidence has changed or grown."""

from collections.abc import Sequence

from fsr_core.citations.changes import Changes
from fsr_core.citations.claims import remove_claims
from fsr_core.citations.markers import source_of, strip_citations
from fsr_core.research.building import knowledge
from fsr_core.research.runs.run import Run
from fsr_core.research.updates import redline
from fsr_core.research.writing import drafting
from fsr_core.workspace.outline import Section
from fsr_core.workspace.reports import ReportFolder
from fsr_core.workspace.text_records import AffectedClaim, Proposal

CHANGED = "The evidence for this has changed, so correct it from {now}: {claim}"
VANISHED = "The evidence for this is gone, so drop it or support it otherwise: {claim}"
NEW = "Work in the new evidence in {} where it matters."


def propose(run: Run, report: ReportFolder, section: Section, versions: set[str]) -> None:
    """`versions` are sources that replace an earlier one, whose passages are no new evidence."""
    workspace, changes, path = run.workspace, Changes(run.workspace.sources), report.section_path(section.id)
    earlier = [
        one for one in redline.journal(workspace).read() if (one.report, one.section) == (report.name, section.id)
    ]
    waiting = next((one for one in redline.pending(workspace) if one in earlier), None)
    decided = {claim.key for one in earlier if one.state != "pending" for claim in one.affected}
    affected = tuple(
        AffectedClaim(
            claim=verdict.claim.text,
            key=verdict.key,
            was=tuple(change.was.id for change in found),
            now=tuple(change.now.id for change in found if change.now),
        )
        for verdict in run.gate.check_file(path)
        if verdict.key not in decided and (found := changes.of_claim(verdict))
    )
    known, in_notes = set(report.progress().known_passages), knowledge.notes_for(workspace, section)
    new = [id for id in knowledge.cited_passages(workspace, in_notes) if id not in known]
    new = [id for id in new if source_of(id) not in versions]
    if not new and affected == (waiting.affected if waiting else ()):
        return
    new += waiting.new_passages if waiting else ()
    instruction = [
        (CHANGED if one.now else VANISHED).format(now=_cite(one.now), claim=strip_citations(one.claim))
        for one in affected
    ]
    instruction += [NEW.format(_cite(new))] if new else []
    with run.session(f"refresh-{report.name}-{section.id}", section.title) as session:
        draft, digest = drafting.draft(run, report, drafting.writer_for(run), section, "\n".join(instruction), session)
    if drafting.is_worse(run, report, section, draft, digest):
        # What has lost its evidence can still be taken out.
        draft = run.gate.published(path)
    draft = remove_claims(draft, [verdict.claim for verdict in run.gate.check(draft) if changes.of_claim(verdict)])
    if affected or waiting or run.gate.preview(path, draft) != report.section(section.id).text:
        redline.journal(workspace).add(
            Proposal(
                report=report.name,
                section=section.id,
                title=section.title,
                draft=draft,
                affected=affected,
                new_passages=tuple(new),
            )
        )


def _cite(ids: Sequence[str]) -> str:
    return f"[{', '.join(ids)}]"

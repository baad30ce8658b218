"""Bringing a research up to date. It ends in a redline, and no report changes until the analyst accepts."""

from collections.abc import Sequence
from difflib import unified_diff

from fsr_core.citations.claims import remove_claims
from fsr_core.citations.markers import cited_ids, strip_citations
from fsr_core.citations.report import compose, escape
from fsr_core.research import filing, knowledge, redline, rereading
from fsr_core.research.changes import Changes
from fsr_core.research.redline import AffectedClaim, Proposal
from fsr_core.research.run import Run, execute
from fsr_core.research.writing import Desk
from fsr_core.settings import Credentials
from fsr_core.workspace.outline import Section
from fsr_core.workspace.records import RunMark
from fsr_core.workspace.reports import ReportFolder
from fsr_core.workspace.workspace import Workspace

NOTHING_NEW = "Nothing has changed that bears on the report."
CHANGED = "The evidence for this has changed, so correct it from {now}: {claim}"
VANISHED = "The evidence for this is gone, so drop it or support it otherwise: {claim}"
NEW = "Work in the new evidence in {} where it matters."


def refresh(workspace: Workspace, credentials: Credentials | None = None) -> RunMark:
    compose(workspace)
    return execute(workspace, credentials or Credentials.from_environment(), _refresh)


def _refresh(run: Run) -> str:
    workspace, archive = run.workspace, run.workspace.sources
    texts = [report.section(section.id).text for report, section in _sections(workspace)]
    cited = {id.partition(".")[0] for id in (*knowledge.cited_passages(workspace), *cited_ids("\n".join(texts)))}
    run.stage("refresh", "Reading the cited sources again")
    rereading.read_pages_again(run, cited)
    rereading.read_documents_again(run)
    if run.settings.web:
        run.stage("refresh", "Searching for what is new")
        rereading.search_again(run)
    versions = {state.superseded_by for state in archive.states().values()}
    filing.file_new_sources(run, [source for source in archive.live() if source.id not in versions])
    for note in workspace.notes():
        _update_note(run, note)

    run.stage("write", "Redrafting the sections that are affected")
    run.in_parallel(lambda place: _propose(run, *place, versions), _sections(workspace))
    for report in workspace.reports():
        report.set_progress(known_passages=knowledge.cited_passages(workspace))
    proposals = redline.pending(workspace)
    workspace.save_as_engine(redline.CHANGES, _changes_file(workspace, proposals), replaces=None)
    count = len(proposals)
    return (
        f"{count} section{' has' if count == 1 else 's have'} a redraft to accept or reject." if count else NOTHING_NEW
    )


def _sections(workspace: Workspace) -> list[tuple[ReportFolder, Section]]:
    outlines = ((report, report.outline()) for report in workspace.reports())
    return [
        (report, s) for report, outline in outlines if outline for s in outline.sections if report.section(s.id).text
    ]


def _update_note(run: Run, path: str) -> None:
    """What rests on a changed passage gives way to the passage as it now reads."""
    note, changes = run.workspace.files.read(path), Changes(run.workspace.sources)
    passages = filter(None, map(run.workspace.sources.evidence, cited_ids(note.text)))
    if found := {change.was: change.now for change in filter(None, map(changes.of_passage, passages))}:
        stale = [verdict.claim for verdict in run.gate.check(note.text) if found.keys() & set(verdict.evidence)]
        text = filing.with_quotations(remove_claims(note.text, stale), list(filter(None, found.values())))
        run.gate.admit(path, text, replaces=note.version)


def _propose(run: Run, report: ReportFolder, section: Section, versions: set[str]) -> None:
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
    new = [id for id in new if id.partition(".")[0] not in versions]
    if not new and affected == (waiting.affected if waiting else ()):
        return
    new += waiting.new_passages if waiting else ()
    instruction = [
        (CHANGED if one.now else VANISHED).format(now=_cite(one.now), claim=strip_citations(one.claim))
        for one in affected
    ]
    instruction += [NEW.format(_cite(new))] if new else []
    version = report.section(section.id).version
    with run.session(f"refresh-{report.name}-{section.id}", section.title) as session:
        desk = Desk(run, report)
        draft, _ = desk.draft(section, "\n".join(instruction), session)
    if desk.cap:
        raise desk.cap
    draft = remove_claims(draft, [verdict.claim for verdict in run.gate.check(draft) if changes.of_claim(verdict)])
    if affected or waiting or run.gate.preview(path, draft) != report.section(section.id).text:
        redline.journal(workspace).add(
            Proposal(
                report=report.name,
                section=section.id,
                title=section.title,
                version=version,
                draft=draft,
                affected=affected,
                new_passages=tuple(new),
            )
        )


def _cite(ids: Sequence[str]) -> str:
    return f"[{', '.join(ids)}]"


def _changes_file(workspace: Workspace, proposals: Sequence[Proposal]) -> str:
    blocks = ["# What changed"] if proposals else ["# What changed", NOTHING_NEW]
    for proposal in proposals:
        before, after = (text.splitlines() for text in redline.before_and_after(workspace, proposal))
        diff = list(unified_diff(before, after, n=0, lineterm=""))[2:]
        blocks += [
            f"## {escape(proposal.title)}",
            "\n".join(f"- {escape(line)}" for line in redline.what_changed(proposal)),
            "\n".join(["```diff", *(line for line in diff if not line.startswith("@@")), "```"]),
        ]
    return "\n\n".join(blocks) + "\n"

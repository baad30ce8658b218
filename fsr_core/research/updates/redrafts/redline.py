"""Redrafts that wait for the analyst, who accepts or rejects them section by section."""

from difflib import unified_diff

from fsr_core.citations.gate import Gate
from fsr_core.citations.markers import strip_citations
from fsr_core.errors import ConflictError, FsrError
from fsr_core.report.assembly import assemble_or_remove
from fsr_core.report.composition import report_labels
from fsr_core.research.updates.out_of_date.placement import with_section
from fsr_core.research.updates.out_of_date.standing import Standing, outcome, without_withdrawn
from fsr_core.text.markdown import escape
from fsr_core.workspace.notes import named_notes
from fsr_core.workspace.outline import ROLES, Section
from fsr_core.workspace.report_records import Proposal
from fsr_core.workspace.workspace import Workspace

CHANGES = "changes.md"


def pending(workspace: Workspace) -> list[Proposal]:
    """Those that still fit what they were written from. Each report's body comes before what sums it up."""
    names = {one.report for one in workspace.journal(Proposal).read() if one.state == "pending"}
    return [
        one for report in workspace.reports() if report.name in names for one in Standing(workspace, report).pending
    ]


def before_and_after(workspace: Workspace, proposal: Proposal) -> tuple[str, str]:
    """The section now, and as it will be if the proposal is accepted."""
    path = workspace.report(proposal.report).section_path(proposal.section)
    return Gate(workspace).published(path), outcome(workspace, proposal)


def changes_nothing(workspace: Workspace, proposal: Proposal) -> bool:
    before, after = before_and_after(workspace, proposal)
    if proposal.new_section:
        return after.strip() == report_labels(workspace, workspace.report()).nothing
    return bool(proposal.before) and before.strip() == after.strip()


def waits_for(standing: Standing, proposal: Proposal) -> list[Proposal]:
    """The undecided redrafts of the sections that this one sums up."""
    rank = {section.id: ROLES.index(section.role) for section in standing.outline.sections}
    return [one for one in standing.pending if rank[one.section] < rank[proposal.section]]


def accept(workspace: Workspace, proposal: Proposal) -> None:
    standing = Standing(workspace, workspace.report(proposal.report))
    if proposal not in standing.pending:
        raise ConflictError(f"The redraft of “{proposal.title}” has been decided or overtaken meanwhile.")
    if earlier := waits_for(standing, proposal):
        raise FsrError(f"“{proposal.title}” sums up “{earlier[0].title}”. Decide on that redraft first.")
    publish(workspace, proposal)
    assemble_or_remove(workspace, proposal.report)


def accept_all(workspace: Workspace) -> None:
    for proposal in (proposals := pending(workspace)):
        publish(workspace, proposal)
    for name in dict.fromkeys(proposal.report for proposal in proposals):
        assemble_or_remove(workspace, name)


def reject(workspace: Workspace, proposal: Proposal) -> None:
    """The section stays as it is until its evidence changes again. Its outdated claims are marked as such."""
    if proposal not in Standing(workspace, workspace.report(proposal.report)).pending:
        return  # it went with the redraft of a section that it sums up
    leave_as_it_is(workspace, proposal)
    workspace.log(f"The redraft of “{proposal.title}” was rejected.")
    assemble_or_remove(workspace, proposal.report)


def leave_as_it_is(workspace: Workspace, proposal: Proposal) -> None:
    report = workspace.report(proposal.report)
    workspace.journal(Proposal).add(proposal.model_copy(update={"state": "rejected"}))
    if proposal.new_section:
        report.see_notes(named_notes(_entry(proposal), workspace.notes()))
    elif proposal.basis:
        path = report.section_path(proposal.section)
        if not workspace.files.read(path).version:
            workspace.save_as_engine(path, "", replaces=None)
        report.mark(proposal.basis, digest=path in report.digest_paths())


def publish(workspace: Workspace, proposal: Proposal) -> None:
    """The decision is recorded first, so that a run can finish what a crash has cut off."""
    workspace.journal(Proposal).add(proposal.model_copy(update={"state": "accepted"}))
    _carry_out(workspace, proposal)
    workspace.log(f"Redrafted “{proposal.title}”.")


def finish_accepted(workspace: Workspace) -> None:
    for one in {(one.report, one.section): one for one in workspace.journal(Proposal).read()}.values():
        if one.state == "accepted" and one.basis:
            record = workspace.report(one.report).records().get(one.section)
            if not record or record.at < one.at:
                _carry_out(workspace, one)


def what_changed(proposal: Proposal) -> list[str]:
    """Plain lines for the analyst."""
    lines = [
        f"Evidence {'changed' if one.now else 'vanished'}: {strip_citations(one.claim)}" for one in proposal.affected
    ]
    new = [f"New evidence: {', '.join(proposal.new_passages)}"] if proposal.new_passages else []
    return [*proposal.reasons, *lines, *new]


def write_changes(workspace: Workspace, summary: str) -> None:
    blocks = ["# What changed", summary]
    for proposal in pending(workspace):
        before, after = (text.splitlines() for text in before_and_after(workspace, proposal))
        diff = list(unified_diff(before, after, n=0, lineterm=""))[2:]
        blocks += [
            f"## {escape(proposal.title)}",
            "\n".join(f"- {escape(line)}" for line in what_changed(proposal)),
            "\n".join(["```diff", *(line for line in diff if not line.startswith("@@")), "```"]),
        ]
    workspace.save_as_engine(CHANGES, "\n\n".join(blocks) + "\n", replaces=None)


def _carry_out(workspace: Workspace, proposal: Proposal) -> None:
    report = workspace.report(proposal.report)
    version, outline = workspace.files.read(report.outline_path).version, report.outline()
    if proposal.new_section and outline and not outline.section(proposal.section):
        report.save_outline(with_section(outline, _entry(proposal)), replaces=version)
        report.see_notes(named_notes(_entry(proposal), workspace.notes()))
    text = without_withdrawn(workspace, proposal, proposal.draft)
    Gate(workspace).admit(report.section_path(proposal.section), text, replaces=None, keep_withheld=not proposal.whole)
    if proposal.basis:
        report.mark(proposal.basis, digest=proposal.digest)


def _entry(proposal: Proposal) -> Section:
    return Section(proposal.title, id=proposal.section, **dict(proposal.new_section or ()))

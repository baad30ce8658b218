"""The redrafts that a refresh proposes, which the analyst accepts or rejects section by section."""

from difflib import unified_diff
from typing import Literal

from fsr_core.citations.authorship import Authorship
from fsr_core.citations.gate import Gate
from fsr_core.citations.markers import strip_citations
from fsr_core.errors import ConflictError
from fsr_core.report.assembly import assemble
from fsr_core.report.composition import escape
from fsr_core.workspace.journal import Journal
from fsr_core.workspace.text_records import Proposal
from fsr_core.workspace.workspace import Workspace

CHANGES = "changes.md"


def journal(workspace: Workspace) -> Journal[Proposal]:
    return workspace.journal(Proposal)


def pending(workspace: Workspace) -> list[Proposal]:
    """The latest proposal for each section, unless it is decided or an engine has rewritten the section since."""
    latest = {(proposal.report, proposal.section): proposal for proposal in journal(workspace).read()}
    return [one for one in latest.values() if one.state == "pending" and not _overtaken(workspace, one)]


def before_and_after(workspace: Workspace, proposal: Proposal) -> tuple[str, str]:
    """The section now, and as it will be if the proposal is accepted, with the analyst's own edits kept."""
    gate, path = Gate(workspace), workspace.report(proposal.report).section_path(proposal.section)
    return gate.published(path), gate.preview(path, proposal.draft)


def accept(workspace: Workspace, proposal: Proposal) -> None:
    if proposal not in pending(workspace):
        raise ConflictError(f"The proposal for “{proposal.title}” has been decided or replaced meanwhile.")
    report = workspace.report(proposal.report)
    Gate(workspace).admit(report.section_path(proposal.section), proposal.draft, replaces=None)
    _decide(workspace, proposal, "accepted")
    assemble(workspace, proposal.report)


def reject(workspace: Workspace, proposal: Proposal) -> None:
    """The section stays as it is, and its citations keep opening the earlier versions."""
    _decide(workspace, proposal, "rejected")


def what_changed(proposal: Proposal) -> list[str]:
    """Plain lines for the analyst."""
    lines = [
        f"Evidence {'changed' if one.now else 'vanished'}: {strip_citations(one.claim)}" for one in proposal.affected
    ]
    return lines + ([f"New evidence: {', '.join(proposal.new_passages)}"] if proposal.new_passages else [])


def _decide(workspace: Workspace, proposal: Proposal, state: Literal["accepted", "rejected"]) -> None:
    journal(workspace).add(proposal.model_copy(update={"state": state}))
    workspace.log(f"The redraft of “{proposal.title}” was {state}.")


def _overtaken(workspace: Workspace, proposal: Proposal) -> bool:
    path = workspace.report(proposal.report).section_path(proposal.section)
    return Authorship(workspace).rewritten_since(path, proposal.at)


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

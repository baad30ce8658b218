"""Bringing a research up to date. It ends in a redline, and no report changes until the analyst accepts."""

from fsr_core.errors import NoReportError
from fsr_core.research.pipeline import carry_on
from fsr_core.research.runs.run import Run, execute
from fsr_core.settings import Credentials
from fsr_core.workspace.records import RefreshMark, RunMark
from fsr_core.workspace.workspace import Workspace


def refresh(workspace: Workspace, credentials: Credentials | None = None) -> RunMark:
    """Raises NoReportError when there is nothing to bring up to date."""
    if workspace.manifest.kind != "collection" and not workspace.files.markdown_files("sections"):
        raise NoReportError(f"No report has been written in {workspace.root.name} yet. Resume the research first.")

    def job(run: Run) -> str:
        workspace.journal(RefreshMark).add(RefreshMark(finished=False))
        return carry_on(run, accept=False)

    return execute(workspace, credentials or Credentials.from_environment(), job)

"""More from a research that exists. Each of these changes its files; the next run does the work."""

from collections.abc import Sequence
from pathlib import Path

from fsr_core.errors import ConflictError, FsrError
from fsr_core.research.start import add_question, checked_documents
from fsr_core.settings import EXTRACTIVE
from fsr_core.workspace import catalog
from fsr_core.workspace.files import ABSENT
from fsr_core.workspace.reports import ReportFolder, ReportRequest
from fsr_core.workspace.workspace import Workspace

WRITE_UP = "This is a digest of quotations. Replace it with written analysis."


def go_deeper(
    workspace: Workspace,
    *,
    rounds: int = 0,
    questions: Sequence[str] = (),
    documents: Sequence[Path | str] = (),
    urls: Sequence[str] = (),
) -> None:
    """Add rounds to those that are done, and questions, documents or URLs."""
    paths = checked_documents(documents)
    workspace.change(seed_urls=tuple(dict.fromkeys([*workspace.settings.seed_urls, *urls])))
    if paths:
        catalog.register(workspace, documents=[*catalog.entry_of(workspace).document_paths, *paths])
    for question in questions:
        add_question(workspace, question)
    if rounds:
        workspace.change(rounds=max(len(workspace.rounds.read()) + rounds, workspace.settings.rounds + 1))


def change_writer(workspace: Workspace, writer: str) -> None:
    """A model that takes over a digest writes it up from the same knowledge base. The digest stays as versions.

    An outline that the analyst has edited is kept. Any other is made anew, since a digest's has no argument.
    """
    was_extractive = workspace.settings.writer == EXTRACTIVE
    workspace.change(writer=writer)
    if writer == EXTRACTIVE or not was_extractive:
        return
    for report in workspace.reports():
        outline, digests = report.outline(), report.digest_paths()
        paths = {section.id: report.section_path(section.id) for section in (outline.sections if outline else ())}
        if any(map(workspace.edited_by_hand, [report.outline_path, *paths.values()])):
            for id in (id for id, path in paths.items() if path in digests):
                report.reopen(id, WRITE_UP)
        else:
            for path in [*paths.values(), report.outline_path]:
                workspace.files.remove(path)
        report.set_progress(reviewed=False)


def add_report(workspace: Workspace, name: str, request: ReportRequest) -> ReportFolder:
    """Another report from the same knowledge base, in `reports/<name>/`."""
    if not any(map(str.isalnum, name)):
        raise FsrError("The report needs a name, such as brief.")
    workspace.settings.changed(words=workspace.settings.words if request.words is None else request.words)
    if request.language and workspace.settings.writer == EXTRACTIVE:
        raise FsrError("A digest quotes its sources, so it cannot change language. Choose a model as the writer.")
    report = workspace.report(name)
    if workspace.files.read(report.request_path).version != ABSENT:
        raise ConflictError(f"There is already a report named {report.name}. Choose another name.")
    workspace.files.save(report.request_path, request.model_dump_json(indent=2) + "\n", replaces=ABSENT)
    return report

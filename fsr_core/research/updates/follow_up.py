"""More from a research that exists. Each of these changes its files; the next run does the work."""

from collections.abc import Sequence
from pathlib import Path

from fsr_core.errors import ConflictError, FsrError
from fsr_core.research.start import add_question, checked_documents
from fsr_core.research.updates.sources.striking import source_named
from fsr_core.retrieval.attachments import file_origin
from fsr_core.retrieval.documents import name_of, read_files
from fsr_core.settings import EXTRACTIVE
from fsr_core.workspace import catalog
from fsr_core.workspace.files import ABSENT
from fsr_core.workspace.outline import Section
from fsr_core.workspace.reports import ReportFolder, ReportRequest
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.todos import Todo
from fsr_core.workspace.workspace import Workspace

WRITE_UP = "This is a digest of quotations. Replace it with written analysis."


def go_deeper(
    workspace: Workspace,
    *,
    rounds: int = 0,
    questions: Sequence[str] = (),
    documents: Sequence[Path | str] = (),
    urls: Sequence[str] = (),
    keep_web: bool = False,
) -> None:
    """Add rounds to those that are done, and questions, documents or URLs.

    A research's first documents turn web search off, unless `keep_web`, since queries would carry their content out.
    """
    paths = checked_documents(documents)
    if paths and workspace.settings.web and not keep_web and not catalog.entry_of(workspace).documents:
        workspace.change(web=False)
        workspace.log("Web search is now off, because documents were attached.")
    workspace.change(seed_urls=tuple(dict.fromkeys([*workspace.settings.seed_urls, *urls])))
    if paths:
        catalog.register(workspace, documents=[*catalog.entry_of(workspace).document_paths, *paths])
    for question in questions:
        add_question(workspace, question)
    if rounds:
        used = sum(not done.extra for done in workspace.rounds.read())
        workspace.change(rounds=max(used + rounds, workspace.settings.rounds + 1))


def find_more_evidence(workspace: Workspace, report: ReportFolder, section: Section) -> None:
    """Have a section's question researched again. What is found goes to that section."""
    if section.role != "body":
        raise FsrError(f"“{section.title}” sums up the other sections. Find more evidence for one of those.")
    todo = Todo(section.question or section.title)
    same = (one.folder for one in workspace.todos.all() if one.question.casefold() == todo.question.casefold())
    folder = next(same, todo.folder)
    report.set_progress(asked_for=tuple(dict.fromkeys([*report.progress().asked_for, (folder, section.id)])))
    add_question(workspace, todo.question, folder=folder)


def replace_source(workspace: Workspace, source_id: str, file: Path) -> Source:
    """Archive a file as the new version of a source. What rests on the old one is then out of date."""
    earlier = source_named(workspace, source_id)
    if not workspace.sources.state(earlier.id).live:
        raise FsrError(f"{earlier.id} is struck. Undo the strike first, or add the file as a new document.")
    if not file.is_file():
        raise FsrError(f"no such file: {file}")
    read = next(read_files([file]))
    if read.document is None:
        raise FsrError(f"{name_of(file)} could not be read: {read.problem}")
    source = workspace.sources.add(
        read.document, origin=file_origin(file), filename=name_of(file), original=read.original, replaces=earlier
    )
    if source.id == earlier.id:
        raise FsrError(f"{name_of(file)} reads the same as {earlier.id}, so there is nothing to replace.")
    go_deeper(workspace, documents=[file])
    workspace.log(f"Replaced {earlier.id} with {source.id}.")
    return source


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
        for section in outline.sections if outline else ():
            if report.section_path(section.id) in digests:
                report.reopen(section.id, WRITE_UP)
        report.set_progress(reviewed=False, delivered=False, outline_again=True)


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

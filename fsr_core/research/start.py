"""Starting a research, and what the analyst can tell one that exists."""

from collections.abc import Sequence
from pathlib import Path

from fsr_core.errors import FsrError
from fsr_core.research.runs.run import open_backbones
from fsr_core.retrieval.collected import named_sources
from fsr_core.retrieval.documents import find_files
from fsr_core.settings import Credentials, Settings
from fsr_core.workspace import catalog
from fsr_core.workspace.records import AskedQuestion
from fsr_core.workspace.todos import Todo
from fsr_core.workspace.workspace import STEERING, Workspace


def create_research(
    topic: str,
    settings: Settings | None = None,
    *,
    documents: Sequence[Path | str] = (),
    folder: Path | str | None = None,
    credentials: Credentials | None = None,
    owner: str = catalog.LOCAL_USER,
) -> Workspace:
    """Check the request, then make its workspace. With documents, the web is off unless `settings` turn it on."""
    settings = settings or Settings()
    if documents and "web" not in settings.model_fields_set:
        settings = settings.changed(web=False)
    paths = checked_documents(documents)
    check_runnable(settings, paths, credentials or Credentials.from_environment())
    workspace = Workspace.create(folder or catalog.new_folder(topic), topic, settings)
    catalog.register(workspace, owner=owner, documents=paths)
    return workspace


def check_runnable(settings: Settings, documents: Sequence[Path], credentials: Credentials) -> None:
    if not (settings.web or documents or settings.seed_urls):
        raise FsrError("With the web off there is nothing to read. Attach documents or turn the web on.")
    open_backbones(settings, credentials)


def checked_documents(documents: Sequence[Path | str]) -> list[Path]:
    paths = [Path(document) for document in documents]
    if paths and not (find_files(paths) or any(named_sources(paths))):
        raise FsrError(f"There are no files in {paths[0]}.")
    return paths


def add_question(workspace: Workspace, question: str, *, folder: str = "") -> None:
    """Put a question to the builder, during a run or for the next one. It needs no round of the budget."""
    if not any(map(str.isalnum, question)):
        raise FsrError("The question is empty. Say what to find out.")
    todo = Todo(question, folder)
    workspace.todos.add([todo])
    workspace.todos.mark(todo, "PENDING")
    workspace.journal(AskedQuestion).add(
        AskedQuestion(question=todo.question, rounds_done=len(workspace.rounds.read()))
    )


def steer(workspace: Workspace, note: str) -> None:
    """Leave a note that every later agent session reads."""
    if not note.strip():
        raise FsrError("The steering note is empty.")
    workspace.files.update(STEERING, lambda text: f"{text.rstrip()}\n- {' '.join(note.split())}\n".lstrip())

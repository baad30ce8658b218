"""A question answered from the workspace alone, by the writer and through the gate."""

import uuid

from fsr_core.citations.gate import Gate
from fsr_core.citations.markers import cited_ids
from fsr_core.errors import CapReachedError, FsrError
from fsr_core.report.composition import escape
from fsr_core.research.building import knowledge
from fsr_core.research.engines import Assignment
from fsr_core.research.runs.run import Run
from fsr_core.research.writing import drafting
from fsr_core.settings import Credentials
from fsr_core.workspace.files import slug
from fsr_core.workspace.outline import Outline, Section
from fsr_core.workspace.text_records import Answer as Answer
from fsr_core.workspace.workspace import NOTES, Workspace

NOT_KNOWN = "That is not in the knowledge base."
ANSWER_WORDS = 250


def ask(
    workspace: Workspace, question: str, credentials: Credentials | None = None, *, words: int = ANSWER_WORDS
) -> Answer:
    """Works while a run is going on, and never touches the web."""
    question = " ".join(question.split())
    if not any(map(str.isalnum, question)):
        raise FsrError("The question is empty. Say what you want to know.")
    run, section = (
        Run(workspace, credentials or Credentials.from_environment(), heeds_stop=False),
        Section(question, question, words),
    )
    outline = Outline(workspace.manifest.title, "", (section,))
    with run.session(f"ask-{uuid.uuid4().hex[:6]}", f"Answering “{question}”") as session:
        assignment = Assignment(workspace.report(), outline, outline.sections[0], session)
        try:
            draft, digest = drafting.carry_out(run, drafting.writer_for(run), assignment)
        except CapReachedError as cap:
            raise FsrError(f"{cap} Raise this research's cap to ask more.") from None
    text = run.gate.screen("", draft)[0]
    answer = Answer(question=question, answer=text if cited_ids(text) else "", digest=digest)
    workspace.journal(Answer).add(answer)
    return answer


def answers(workspace: Workspace) -> list[Answer]:
    """The conversation so far, without what rests on a source that has been struck since."""
    gate, earlier = Gate(workspace), workspace.journal(Answer).read()
    return [one.model_copy(update={"answer": gate.without_struck(one.answer)}) for one in earlier]


def keep_as_note(workspace: Workspace, answer: Answer) -> str:
    """Returns the note's path. Keeping an answer does not reopen the report."""
    if not answer.answer:
        raise FsrError("There is no answer to keep.")
    path = f"{NOTES}/answers/{slug(answer.question)}-{answer.at:%Y%m%d-%H%M%S}.md"
    Gate(workspace).admit(path, f"# {escape(answer.question)}\n\n{answer.answer}", replaces=None)
    for report in workspace.reports():
        report.set_progress(known_passages=(*report.progress().known_passages, *cited_ids(answer.answer)))
    knowledge.update_index(workspace)
    return path

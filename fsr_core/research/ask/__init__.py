"""Questions answered from the workspace alone, in threads, and through the gate."""

import uuid
from collections.abc import Sequence

from fsr_core.citations.gate import Gate
from fsr_core.citations.verdicts import Verdict
from fsr_core.errors import CapReachedError, FsrError
from fsr_core.research.ask.by_model import answer_by_model
from fsr_core.research.ask.closest import closest_passages
from fsr_core.research.ask.follow_ups import standing_alone
from fsr_core.research.building import knowledge
from fsr_core.research.runs.run import Run
from fsr_core.settings import EXTRACTIVE, Credentials
from fsr_core.text.markdown import escape
from fsr_core.workspace.files import slug
from fsr_core.workspace.notes import NOTES
from fsr_core.workspace.reports import ReportFolder
from fsr_core.workspace.text_records import Answer
from fsr_core.workspace.workspace import Workspace

NOT_FOUND = "The search found no answer in the sources."
OUTDATED = "A source has changed since this answer. Ask again."
ANSWER_WORDS = 250


def ask(
    workspace: Workspace,
    question: str,
    credentials: Credentials | None = None,
    *,
    thread: str | None = None,
    words: int = ANSWER_WORDS,
) -> Answer:
    """Starts a thread, or follows on in the one given. Works while a run is going on, and never touches the web."""
    question = " ".join(question.split())
    if not any(map(str.isalnum, question)):
        raise FsrError("The question is empty. Say what you want to know.")
    earlier: Sequence[Answer] = () if thread is None else threads(workspace).get(thread, ())
    if thread is not None and not earlier:
        raise FsrError(f"There is no thread {thread}.")
    alone = standing_alone(workspace, question, earlier[-1].meant) if earlier else question
    asked = Answer(question=question, understood=alone, thread=thread or uuid.uuid4().hex[:6], answer="", digest=False)
    run = Run(workspace, credentials or Credentials.from_environment(), heeds_stop=False)
    with run.session(f"ask-{uuid.uuid4().hex[:6]}", f"Answering “{question}”") as session:
        try:
            keyless = workspace.settings.writer == EXTRACTIVE
            answer = None if keyless else answer_by_model(run, session, asked, earlier, words)
        except CapReachedError as cap:
            raise FsrError(f"{cap} Raise this research's cap to ask more.") from None
        answer = answer or closest_passages(workspace, asked, words)
    workspace.journal(Answer).add(answer)
    return answer


def threads(workspace: Workspace) -> dict[str, list[Answer]]:
    """By id, the one that was used last first. What rests on a source that has been struck since is left out."""
    gate, by_id = Gate(workspace), dict[str, list[Answer]]()
    for one in workspace.journal(Answer).read():
        one = one.model_copy(update={"answer": gate.without_struck(one.answer)})
        by_id[one.thread] = [*by_id.pop(one.thread, []), one]
    return dict(reversed(by_id.items()))


def remark_on(answer: Answer, verdicts: Sequence[Verdict]) -> str:
    """What the analyst should know beside it. `verdicts` are the gate's, on its claims as they stand now."""
    if not answer.answer:
        return answer.remark or NOT_FOUND
    return " ".join(filter(None, [answer.remark, OUTDATED * any(verdict.outdated for verdict in verdicts)]))


def keep_as_note(workspace: Workspace, answer: Answer) -> str:
    """Returns the note's path. Keeping an answer does not change a report."""
    if not answer.answer:
        raise FsrError("There is no answer to keep.")
    path = f"{NOTES}/answers/{slug(answer.meant)}-{answer.at:%Y%m%d-%H%M%S}.md"
    Gate(workspace).admit(path, f"# {escape(answer.meant)}\n\n{answer.answer}", replaces=None)
    knowledge.update_index(workspace)
    return path


def add_to_report(workspace: Workspace, answer: Answer, report: ReportFolder, section_id: str) -> None:
    """Put the section out of date, so that its next redraft takes the answer in."""
    outline = report.outline()
    if not (outline and outline.section(section_id)):
        raise FsrError(f"The report has no section {section_id}.")
    if answer.digest or not answer.answer or workspace.settings.writer == EXTRACTIVE:
        raise FsrError("Only a model's answer can be added, to a report that a model writes.")
    keep_as_note(workspace, answer)
    report.reopen(section_id, f"Work in this answer to “{answer.meant}”, with its citations:\n{answer.answer}")

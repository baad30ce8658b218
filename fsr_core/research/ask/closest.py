"""With no model there is no answer, only the passages that come closest, and what the sources do not cover."""

from fsr_core.citations.gate import Gate
from fsr_core.citations.markers import cited_ids
from fsr_core.report.labels import labels_for
from fsr_core.research.extractive.quoting import digest
from fsr_core.research.extractive.relevance import Found, find
from fsr_core.research.extractive.request import Question
from fsr_core.research.extractive.selection import Demand, choose
from fsr_core.retrieval.questions import is_instruction, without_instructions
from fsr_core.retrieval.scope import SubjectSources
from fsr_core.workspace.text_records import Answer
from fsr_core.workspace.workspace import Workspace

_NO_FORM = "Only a model can follow that. These are the same passages again."
_MOST_PASSAGES = 3
"""For each subject."""


def closest_passages(workspace: Workspace, asked: Answer, words: int) -> Answer:
    found = find(workspace, Question(without_instructions(asked.meant)), words)
    groups = [_within(found, group) for group in found.scope.groups]
    chosen, labels = [], labels_for("", asked.question)
    for own in choose([Demand(group, words // len(groups)) for group in groups], labels):
        ids = list(dict.fromkeys(excerpt.evidence.id for excerpt in own))[:_MOST_PASSAGES]
        chosen += [excerpt for excerpt in own if excerpt.evidence.id in ids]
    text = Gate(workspace).screen("", digest(chosen or found.best(), labels))[0]
    # The label is part of the text, so that no copy of it can pass for an answer.
    text = f"{labels.closest}\n\n{text}" if cited_ids(text) else ""
    remark = _NO_FORM if is_instruction(asked.question) else str(found.coverage)
    update = {
        "answer": text,
        "digest": True,
        "searched": str(found.scope) * found.coverage.has_subject,
        "remark": remark,
    }
    return asked.model_copy(update=update)


def _within(found: Found, group: SubjectSources) -> Found:
    return found.only(lambda excerpt: excerpt.evidence.source in group.fits)

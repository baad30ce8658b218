"""One short session that answers one question. Code searches first, so that most answers take a single turn."""

import re
from collections.abc import Sequence

from fsr_core.citations.markers import cited_ids
from fsr_core.react.tools import Finished
from fsr_core.research.agents import briefings
from fsr_core.research.agents.catalogue import catalogue
from fsr_core.research.agents.drafts import Draft
from fsr_core.research.agents.mending import mend
from fsr_core.research.agents.reading import ReadingTools
from fsr_core.research.agents.reviewing.reviewer import ModelReviewer
from fsr_core.research.agents.sessions import converse, prompt
from fsr_core.research.runs.run import Run
from fsr_core.retrieval.coverage import coverage_of
from fsr_core.retrieval.scope import scope_of
from fsr_core.retrieval.search import Results, search
from fsr_core.workspace.text_records import Answer

_OPENING_PASSAGES = 12
_TURNS_RECALLED = 6
_NOTES, _NOTE_TOKENS, _CATALOGUE_TOKENS = 2, 3000, 1500
_UNDERSTOOD = re.compile(r"\A\W*Understood\W*[:：]\**[ \t]*(.*)\n*", re.IGNORECASE)


def answer_by_model(run: Run, session: str, asked: Answer, earlier: Sequence[Answer], words: int) -> Answer | None:
    """None when the model gave nothing that passes the check."""
    workspace, understood = run.workspace, asked.question
    results = search(workspace, asked.meant, _OPENING_PASSAGES)
    before = earlier[-1].answer if earlier else ""
    reading = ReadingTools(run, "writer", session, asked.meant)
    draft = Draft(run.gate, "", ModelReviewer(run, session, before), established=before)

    def on_text(text: str) -> str | Finished:
        nonlocal understood
        if found := _UNDERSTOOD.match(text):
            understood, text = found[1].strip() or understood, text[found.end() :]
        if text.lstrip("* ").upper().startswith("NOT FOUND") and not cited_ids(text):
            return Finished(True)
        if not cited_ids(text):
            return "It cites no passage. Send the whole reply again, with citations or as NOT FOUND."
        draft.take(text)
        return Finished()

    def briefing(tokens: int) -> str:
        reading.forget_shown()
        return _briefing(run, reading, results, asked, earlier[-_TURNS_RECALLED:], words, tokens)

    ending = converse(run, "writer", session, prompt("ask"), briefing, reading.source_tools(), on_text=on_text)
    if ending.value:
        remark = str(coverage_of(workspace, understood, scope_of(workspace, understood)))
        return asked.model_copy(update={"understood": understood, "remark": remark})
    if draft.text:
        mend(run, "writer", session, draft, words)
    text, withheld = run.gate.screen("", draft.text, draft.checked)
    remark = f"Statements left out because they did not pass the check: {len(withheld)}." * bool(withheld)
    update = {"answer": text, "understood": understood, "remark": remark}
    return asked.model_copy(update=update) if cited_ids(text) else None


def _briefing(
    run: Run, reading: ReadingTools, results: Results, asked: Answer, earlier: Sequence[Answer], words: int, tokens: int
) -> str:
    workspace, scope = run.workspace, results.scope
    # Of a large library, the model needs to know only the sources on its subject. `list_sources` has the rest.
    own = scope_of(workspace, ", ".join(scope.subjects)).sources if scope.subjects else None
    turns = {f"Question {n}: {one.meant}": one.answer or "NOT FOUND" for n, one in enumerate(earlier, 1)}
    cited = filter(None, map(workspace.sources.evidence, cited_ids(earlier[-1].answer if earlier else "")))
    notes = workspace.index.notes(asked.meant, _NOTES)
    return briefings.blocks(
        ("research", workspace.manifest.title),
        ("sources", catalogue(workspace, min(tokens // 8, _CATALOGUE_TOKENS), own)),
        ("conversation", briefings.texts(turns, tokens // 5)),
        ("notes", briefings.notes(run, notes, min(tokens // 6, _NOTE_TOKENS))),
        ("passages", reading.show_new([*cited, *results.evidence], tokens // 2).text),
        ("question", f"{asked.question}\n(At most {words} words.)"),
    )

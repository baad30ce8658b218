"""Mending a drafted note or section. Its session needs the draft, but not all the evidence behind it."""

from fsr_core.backbones.tokens import cut_to_tokens
from fsr_core.citations.markers import cited_ids, named_ids, source_of
from fsr_core.react.tools import Finished, tool
from fsr_core.research.agents import briefings, excerpts
from fsr_core.research.agents.absence import best_passages
from fsr_core.research.agents.drafts import Draft, Edit
from fsr_core.research.agents.reading import ReadingTools
from fsr_core.research.agents.sessions import converse, prompt
from fsr_core.research.runs.run import Run
from fsr_core.research.writing.length import count_words
from fsr_core.workspace.records import Role

REWORKS = 2


def mend(run: Run, role: Role, session: str, draft: Draft, words: int | None = None) -> None:
    """Check the draft, and have its problems mended in place. `words` is the limit of a section."""
    reading, reworks = ReadingTools(run, role, session, ""), 0

    def problems() -> str:
        failed, over = draft.problems(), count_words(draft.text) - words if words else 0
        too_long = f"It is {over} words over the limit. Cut the least useful sentences." if over > 0 else ""
        return "\n".join(filter(None, [failed, too_long]))

    def checked() -> str | Finished:
        nonlocal reworks
        reworks += 1
        return left if (left := problems()) and reworks < REWORKS else Finished()

    def on_text(text: str) -> str | Finished:
        # A remark must not replace the draft. Only a writer may lack tools, and then it sends most of it again.
        if words and cited_ids(text) and count_words(text) > min(count_words(draft.text), words) / 2:
            draft.take(text)
        return checked()

    def edit(edits: list[Edit]) -> str | Finished:
        """Mend the draft."""
        draft.edit(edits)
        return checked()

    def briefing(tokens: int) -> str:
        listed = problems()
        ids = [*(id for verdict in draft.failed for id in verdict.claim.ids), *named_ids(listed)]
        struck = run.workspace.sources.struck()
        allowed = (run.workspace.sources.evidence(id) for id in dict.fromkeys(ids) if source_of(id) not in struck)
        passages = excerpts.within(filter(None, allowed), tokens // 2)
        passages += excerpts.beside(run.workspace, passages, tokens // 6)
        uncited = [verdict.claim.text for verdict in draft.failed if not verdict.claim.ids]
        passages += (
            item for text in uncited for item in best_passages(run.workspace, text, tokens // 8 // len(uncited))
        )
        return briefings.blocks(
            ("established", cut_to_tokens(draft.established, tokens // 4)),
            ("draft", draft.text),
            ("passages", excerpts.show(run.workspace, passages)),
            ("problems", listed),
        )

    if problems():
        run.doing(session, "Mending what the check found")
        tools = [tool(reading.search_archive), tool(reading.read_file), tool(edit, ordered=True)]
        converse(run, role, session, prompt("mend"), briefing, tools, on_text=on_text, max_turns=5)

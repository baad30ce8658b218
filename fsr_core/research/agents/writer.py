"""The Report Writer on a language model. It has no web tools, and needs no tool at all to write."""

from fsr_core.citations.markers import cited_ids
from fsr_core.react.tools import Finished, tool
from fsr_core.report.composition import report_labels
from fsr_core.research.agents import briefings, editor, excerpts, outliner
from fsr_core.research.agents.briefings import blocks, listing
from fsr_core.research.agents.drafts import Draft
from fsr_core.research.agents.mending import mend
from fsr_core.research.agents.reading import ReadingTools
from fsr_core.research.agents.reviewer import ModelReviewer
from fsr_core.research.agents.sessions import converse, prompt
from fsr_core.research.building import knowledge
from fsr_core.research.engines import Assignment
from fsr_core.research.runs.run import Run
from fsr_core.research.writing.length import count_words
from fsr_core.retrieval.ranking import strongest
from fsr_core.workspace.outline import Outline
from fsr_core.workspace.reports import ReportFolder

AIM = 0.96
"""Models may overshoot a length, so they are asked for this share of the limit."""
SHORTFALL = 0.35
"""A first draft that leaves more than this share of its length unused goes back, if there is more to say."""
FURTHER_TOKENS = 2400
AGAIN = "Send the whole section again."


class AgentWriter:
    def __init__(self, run: Run) -> None:
        self._run, self._workspace = run, run.workspace

    def outline(self, report: ReportFolder, words: int) -> Outline | None:
        return outliner.make_outline(self._run, report, words)

    def write(self, assignment: Assignment) -> str | None:
        run, section, session = self._run, assignment.section, assignment.session
        reading = ReadingTools(run, "writer", session, section.question or section.title)
        draft = Draft(run.gate, "", ModelReviewer(run, session, _background(assignment)), section.title)

        def on_text(text: str) -> str | Finished:
            if text.strip(" .*").upper() == "NOT FOUND":
                return Finished(report_labels(self._workspace, assignment.report, assignment.outline).nothing)
            is_first = not draft.text
            # After a draft, a reply that cites nothing is a remark and must not replace it.
            if cited_ids(text) or is_first:
                draft.take(text)
            unused = section.words - count_words(draft.text)
            if is_first and not cited_ids(draft.text):
                return f"It cites no passage. {AGAIN}"
            if is_first and unused > SHORTFALL * section.words and self._could_be_fuller(assignment):
                return f"It leaves {unused} words unused. Add the evidence and analysis that matter most. {AGAIN}"
            return Finished()

        ending = converse(
            run,
            "writer",
            session,
            prompt("write"),
            lambda tokens: self._briefing(assignment, reading, tokens),
            [tool(reading.search_archive), tool(reading.read_file), tool(reading.calculate)],
            on_text=on_text,
        )
        if ending.value:
            return str(ending.value)
        if cited_ids(draft.text):
            mend(run, "writer", session, draft, section.words)
        return draft.text if cited_ids(run.gate.screen("", draft.text)[0]) else None

    def review(self, report: ReportFolder) -> None:
        editor.review_report(self._run, report)

    def _could_be_fuller(self, assignment: Assignment) -> bool:
        notes = map(self._run.gate.published, knowledge.notes_for(self._workspace, assignment.section))
        return not assignment.current and sum(map(count_words, notes)) > assignment.section.words / 2 > 100

    def _briefing(self, assignment: Assignment, reading: ReadingTools, tokens: int) -> str:
        run, outline, section = self._run, assignment.outline, assignment.section
        reading.forget_shown()
        plan = (f"- {other.title}: {other.question or other.role}" for other in outline.sections if other != section)
        fifths = 2 if assignment.current else 3 if section.role == "body" else 4
        evidence = self._evidence(assignment, reading, tokens * fifths // 5)
        named = filter(None, map(self._workspace.sources.evidence, cited_ids(assignment.instruction)))
        task = [
            f"Section: {section.title} ({section.role})",
            prompt(section.role) if section.role != "body" else "",
            f"Question: {section.question}" if section.question else "",
            f"Length: about {int(section.words * AIM)} words, and never over {section.words}. "
            "Tables count, citations do not, and a Chinese character is a word.",
            f"Revise the current text, changing no more than this asks: {assignment.instruction}"
            if assignment.instruction
            else "",
        ]
        return blocks(
            briefings.request(run, assignment.report.request()),
            briefings.checklist(self._workspace, "Section") if section.role != "takeaways" else ("", ""),
            ("argument", outline.argument),
            ("other_sections", listing(plan, tokens // 8) if evidence[0] != "finished_sections" else ""),
            evidence,
            ("passages", excerpts.show(self._workspace, excerpts.within(named, tokens // 5))),
            briefings.sources_cited(self._workspace, evidence[1], tokens // 12) if section.role == "body" else ("", ""),
            briefings.open_points(
                self._workspace,
                tokens // 20,
                knowledge.notes_for(self._workspace, section) if section.role == "body" else None,
            ),
            (
                "current_text",
                briefings.texts({section.id: assignment.current}, tokens // 4) if assignment.current else "",
            ),
            ("your_task", "\n".join(filter(None, task))),
        )

    def _evidence(self, assignment: Assignment, reading: ReadingTools, tokens: int) -> tuple[str, str]:
        section, workspace = assignment.section, self._workspace
        if section.role != "body" and assignment.written:
            own = knowledge.notes_for(workspace, section)
            named = {other.title: text for other, text in assignment.written}
            named |= {f"Note {knowledge.short_name(note)}": self._run.gate.published(note) for note in own}
            return "finished_sections", briefings.texts(named, tokens)
        question = f"{section.title} {section.question}"
        if notes := knowledge.notes_for(workspace, section):
            # When they cannot all be read, the most telling are, and the others are a tool call away.
            rank = {note: place for place, note in enumerate(workspace.index.notes(question, 1000))}
            best = sorted(notes, key=lambda note: rank.get(note, len(rank)))[: max(tokens // 600, 1)]
            room = min(FURTHER_TOKENS, tokens // 2)
            text = briefings.notes(self._run, [note for note in notes if note in best], tokens - room)
            further = self._further_passages(text, question, room)
            return "notes", f"{text}\n\n=== Further passages, if of use\n{further}"
        found = reading.show_new([match.evidence for match in self._run.ranker.rank(question, 30)], tokens // 2)
        return (
            "evidence",
            f"{briefings.notes(self._run, workspace.index.notes(question, 2), tokens // 2)}\n\n{found.text}",
        )

    def _further_passages(self, notes: str, question: str, tokens: int) -> str:
        """Cited tables, for rows that the notes left out; then more from their sources; then what else they cite."""
        cited = list(filter(None, map(self._workspace.sources.evidence, cited_ids(notes))))
        tables = excerpts.within((item for item in cited if item.passage.is_table), tokens * 2 // 3)
        matches = self._run.ranker.rank(question, 20, sources={item.source.id for item in cited})
        others = excerpts.within((item for item in strongest(matches, at_least=0) if item not in cited), tokens // 3)
        chosen = excerpts.within(dict.fromkeys([*tables, *others, *cited]), tokens)
        return excerpts.show(self._workspace, chosen, {})


def _background(assignment: Assignment) -> str:
    """What a section's inferences may rest on. Takeaways cite their own facts, so a body section's opening will do."""
    role = assignment.section.role
    return "\n".join(
        text.partition("\n\n")[0] if role == "takeaways" and other.role == "body" else text
        for other, text in assignment.written
        if role != "body"
    )

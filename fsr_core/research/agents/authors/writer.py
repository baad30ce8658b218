"""The Report Writer on a language model. It has no web tools, and needs no tool at all to write."""

from fsr_core.citations.claims import split_claims
from fsr_core.citations.gate import keeps_a_citation
from fsr_core.citations.markers import cited_ids, named_ids, source_of
from fsr_core.citations.self_description import describes_the_report
from fsr_core.citations.verdicts import CheckedText
from fsr_core.react.tools import Finished
from fsr_core.report.composition import report_labels
from fsr_core.research.agents import briefings, excerpts
from fsr_core.research.agents.absence import find_answers
from fsr_core.research.agents.attribution import attributed
from fsr_core.research.agents.authors import editor, outliner
from fsr_core.research.agents.authors.authoring import Authoring
from fsr_core.research.agents.authors.dossier import Dossier, beyond
from fsr_core.research.agents.drafts import Draft
from fsr_core.research.agents.mending import mend
from fsr_core.research.agents.reviewing.reviewer import ModelReviewer
from fsr_core.research.agents.sessions import prompt
from fsr_core.research.building import knowledge
from fsr_core.research.engines import Assignment
from fsr_core.research.runs.run import Run
from fsr_core.research.writing.length import count_words
from fsr_core.retrieval.search import search
from fsr_core.workspace.files import fingerprint
from fsr_core.workspace.outline import Outline
from fsr_core.workspace.reports import ReportFolder
from fsr_core.workspace.text_records import UncheckedDraft

WORDS_A_PARAGRAPH = 62
"""Models fall a quarter short of a number of words, but keep to a number of paragraphs."""
SHORTFALL = 0.55
"""A first draft that leaves more than this share of its length unused goes back, if there is more to say."""
OLDER_THAN_THE_EVIDENCE = "The outline and the analysis may be older than the passages. The passages decide."
AGAIN = "Send the whole section again."


class AgentWriter:
    def __init__(self, run: Run) -> None:
        self._run, self._workspace = run, run.workspace
        self._authoring = Authoring(run)

    def outline(self, report: ReportFolder, words: int) -> Outline | None:
        return outliner.make_outline(self._run, self._authoring, report, words)

    def write(self, assignment: Assignment) -> CheckedText | None:
        run, section, session = self._run, assignment.section, assignment.session
        established = "\n\n".join(text for _, text in assignment.written if section.role != "body")
        draft = Draft(run.gate, "", ModelReviewer(run, session, established), section.title, established)
        notes = map(run.gate.published, knowledge.notes_for(self._workspace, section))
        key = fingerprint(_task(assignment), assignment.current, established, *notes)
        unchecked = self._workspace.journal(UncheckedDraft)
        kept = next((one.text for one in reversed(unchecked.read()) if one.key == key), "")
        draft.text = kept
        if not kept and (nothing := self._first_draft(assignment, draft, established)):
            return run.gate.check_draft(nothing)
        try:
            if not _lacks_citations(draft.text):
                mend(run, "writer", session, draft, section.words)
        except BaseException:  # a cap, a stop or a fault: the next run need not pay for the text again
            unchecked.add(UncheckedDraft(key=key, text=draft.text))
            raise
        if kept:
            unchecked.add(UncheckedDraft(key=key))
        if _lacks_citations(draft.text):
            return None
        sound = (verdict.claim for verdict in draft.checked.verdicts if verdict.state != "failed")
        return draft.checked if keeps_a_citation("", draft.checked) or describes_the_report(sound) else None

    def review_report(self, report: ReportFolder) -> None:
        editor.review_report(self._run, report)

    def _first_draft(self, assignment: Assignment, draft: Draft, established: str) -> str:
        """Fills `draft`. If there is no evidence to write from, returns the sentence that says so."""
        run, section, session = self._run, assignment.section, assignment.session
        searched = False

        def on_text(text: str) -> str | Finished:
            nonlocal searched
            if text.strip(" .*").upper() == "NOT FOUND":
                question, was_searched, searched = section.question or section.title, searched, True
                if not was_searched and (found := find_answers(run, session, [question]).get(question)):
                    return f"The archive does bear on it. Write from these:\n{excerpts.show(self._workspace, found)}"
                return Finished(report_labels(self._workspace, assignment.report, assignment.outline).nothing)
            is_first = not draft.text
            if is_first and not cited_ids(text):
                text = run.gate.check_draft(text, run.gate.check(established)).text
            elif _lacks_citations(draft.text) and not cited_ids(text):  # it was asked to cite, and still does not
                text = attributed(run, text) or attributed(run, draft.text)
            # After a draft, a reply that cites nothing is a remark and must not replace it.
            if cited_ids(text) or is_first:
                draft.take(text)
            unused = section.words - count_words(draft.text)
            if is_first and _lacks_citations(draft.text):
                return f"It cites no passage. End each factual sentence with its passage's id in brackets. {AGAIN}"
            if is_first and unused > SHORTFALL * section.words and self._could_be_fuller(assignment):
                return f"It leaves {unused} words unused. Add the evidence and analysis that matter most. {AGAIN}"
            return Finished()

        def own_part(dossier: Dossier, tokens: int) -> str:
            return self._own_part(assignment, dossier, tokens)

        ending = self._authoring.converse(
            assignment.report, session, section.question or section.title, own_part, on_text
        )
        return str(ending.value or "")

    def _could_be_fuller(self, assignment: Assignment) -> bool:
        notes = map(self._run.gate.published, knowledge.notes_for(self._workspace, assignment.section))
        return not assignment.current and sum(map(count_words, notes)) > assignment.section.words / 2 > 100

    def _own_part(self, assignment: Assignment, dossier: Dossier, tokens: int) -> str:
        """From what all sections share to what is this one's alone."""
        outline, section, struck = assignment.outline, assignment.section, self._workspace.sources.struck()
        plan = (f"- {other.title}: {other.question or other.role}" for other in outline.sections)
        finished = {other.title: text for other, text in assignment.written if section.role != "body"}
        analysis = (
            line for line in outline.argument.splitlines() if struck.isdisjoint(map(source_of, named_ids(line)))
        )
        return briefings.blocks(
            ("lead_authors_analysis", briefings.listing(analysis, tokens // 6)),
            ("outline", briefings.listing(plan, tokens // 8)),
            briefings.checklist(self._workspace, "Section"),
            ("finished_sections", briefings.texts(finished, tokens // 2)),
            ("more_evidence", self._more_evidence(assignment, dossier, tokens // (6 if finished else 2))),
            ("current_text", assignment.current),
            ("your_task", _task(assignment)),
        )

    def _more_evidence(self, assignment: Assignment, dossier: Dossier, tokens: int) -> str:
        run, section = self._run, assignment.section
        notes = knowledge.notes_for(self._workspace, section)
        if notes or section.role != "body":
            named_in = f"{assignment.instruction} {section.question} {assignment.outline.argument}"
            return beyond(run, dossier, notes, named_in, tokens)
        found = search(self._workspace, f"{section.title} {section.question}").evidence
        new = excerpts.within((item for item in found if item.id not in dossier.shown), tokens // 2)
        return f"{beyond(run, dossier, [], assignment.instruction, tokens // 2)}\n{excerpts.show(self._workspace, new)}"


def _lacks_citations(text: str) -> bool:
    """A section on the report's scope needs none. The reviewer sees to it that it brings in no fact."""
    return not cited_ids(text) and not describes_the_report(split_claims(text))


def _task(assignment: Assignment) -> str:
    section = assignment.section
    lines = [
        f"Section: {section.title} ({section.role})",
        section.question and f"Question: {section.question}",
        f"Its notes: {', '.join(section.evidence)}" if section.evidence else "",
        prompt(section.role),
        f"Length: about {section.words} words, and no more. "
        f"That is {max(section.words // WORDS_A_PARAGRAPH, 1)} paragraphs, bullets or tables. "
        "Tables count, citations do not, and a Chinese character is a word.",
        assignment.instruction and f"Revise the current text, only as far as this asks: {assignment.instruction}",
        assignment.current and OLDER_THAN_THE_EVIDENCE,
        "Reply with the section's text in Markdown, without its heading.",
    ]
    return "\n".join(filter(None, lines))

"""The paper's three ablations, and its sequential order, each put together from the pipeline's own parts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from fsr_core.citations.markers import cited_ids
from fsr_core.errors import FsrError
from fsr_core.evaluation import trials
from fsr_core.evaluation.experiment import FULL
from fsr_core.evaluation.prompts import prompt
from fsr_core.react.tools import Finished, tool
from fsr_core.research import pipeline
from fsr_core.research.agents import briefings, sessions
from fsr_core.research.agents.reading import ReadingTools
from fsr_core.research.agents.researchers.browsing import Browsing
from fsr_core.research.agents.researchers.builder import AgentBuilder
from fsr_core.research.agents.reviewing.reviewer import ModelReviewer
from fsr_core.research.building import knowledge
from fsr_core.research.engines import Gathered, Plan
from fsr_core.research.runs.run import Run
from fsr_core.research.writing import drafting, length
from fsr_core.settings import EXTRACTIVE, Settings
from fsr_core.workspace.notes import NOTES
from fsr_core.workspace.records import AblationPass
from fsr_core.workspace.todos import Todo


class FlatBuilder(AgentBuilder):
    """No breakdown into questions, no review and no tree: each round is one session that adds to one note."""

    def plan(self) -> Plan:
        return Plan((Todo(self._workspace.topic, "notes"),))

    def gather(self, todo: Todo, session: str) -> Gathered:
        gathered, files, flat = super().gather(todo, session), self._workspace.files, f"{NOTES}/notes/notes.md"
        if notes := sorted(self._workspace.notes(), key=lambda note: note != flat):
            self._run.gate.admit(flat, "\n\n".join(files.read(note).text for note in notes), replaces=None)
            for note in set(notes) - {flat}:
                files.remove(note)
        return replace(gathered, complete=False)

    def review_knowledge(self, *, last: bool) -> Plan:
        for todo in self._workspace.todos.all() if last else ():
            self._workspace.todos.mark(todo, "COMPLETE")
        return Plan(())


def flat_note(run: Run) -> None:
    run.workspace.files.save("checklist.md", "\n", replaces=None)
    trials.build(run, FlatBuilder(run), run.settings.rounds)
    trials.write(run)


def one_agent(run: Run) -> None:
    """No knowledge base and no writer: each round is one session that browses and then drafts the whole report."""
    report, done = run.workspace.report(), run.workspace.journal(AblationPass)
    section = trials.outline_one_section(run, "Report")
    while len(done.read()) < run.settings.rounds:
        path, session = report.section_path(section.id), f"pass-{len(done.read()) + 1}"
        if cited_ids(text := length.trimmed(_browse_and_draft(run, session, path, section.words), section.words)):
            run.gate.check(text, ModelReviewer(run, session))
            run.gate.admit(path, text, replaces=None)
            report.mark_written(section, digest=False)
        done.add(AblationPass())
    if not report.section(section.id).text:
        done.path.unlink()
        raise FsrError(knowledge.why_no_evidence(run.workspace))
    drafting.deliver(run, report)


def _browse_and_draft(run: Run, session: str, path: str, words: int) -> str:
    reading = ReadingTools(run, "builder", session, run.workspace.topic)
    browsing = Browsing(run, session, reading)
    tools = [tool(reading.search_archive), tool(reading.read_file), tool(reading.calculate)]
    tools += [tool(browsing.search_web), tool(browsing.read_webpage)] if run.settings.web else []

    def briefing(_: int) -> str:
        browsing.forget_shown()
        draft = ("your_report_so_far", run.gate.published(path))
        return briefings.blocks(briefings.request(run), draft, ("length", f"At most {words} words."))

    system = f"{prompt('one_agent')}\n\n{sessions.prompt('citing')}"
    return (
        sessions.converse(run, "builder", session, system, briefing, tools, on_text=Finished, max_turns=16).value or ""
    )


def one_shot(run: Run) -> None:
    """No outline, sections or final review: one session writes the whole report."""
    trials.outline_one_section(run, "Report")
    trials.instruct(run, prompt("one_shot"))
    trials.write(run)


def whole_method(run: Run) -> None:
    trials.build(run, pipeline.builder_for(run), run.settings.rounds)
    trials.write(run)


@dataclass(frozen=True)
class Arm:
    work: Callable[[Run], None]
    shares_builder: bool = False
    """It starts from a copy of the full method's knowledge base, so that only the writing differs."""
    needs_models: bool = True
    workers: int | None = None


ARMS = {
    FULL: Arm(trials.write, shares_builder=True, needs_models=False),
    "flat-note": Arm(flat_note),
    "one-agent": Arm(one_agent),
    "one-shot": Arm(one_shot, shares_builder=True),
    "sequential": Arm(whole_method, needs_models=False, workers=1),
}


def ablation_arms(names: Sequence[str], settings: Settings) -> tuple[str, ...]:
    """The full method and the named ablations; with no names, all of them."""
    arms = tuple(name for name in ARMS if name == FULL or name in names or not names)
    if EXTRACTIVE in (settings.builder, settings.writer) and any(ARMS[name].needs_models for name in arms):
        raise FsrError("The ablations take parts away from the agents. Choose a model, or run `sequential` alone.")
    return arms

"""The lead author's session: the analysis of all the evidence, and each section's question."""

from dataclasses import replace
from itertools import count

from fsr_core.react.tools import Finished
from fsr_core.report.composition import report_labels
from fsr_core.research.agents import briefings
from fsr_core.research.agents.authors.authoring import Authoring
from fsr_core.research.agents.authors.dossier import Dossier
from fsr_core.research.agents.reviewing.briefing import OTHER_CLAIMS_TOKENS
from fsr_core.research.agents.reviewing.reviewer import ModelReviewer
from fsr_core.research.agents.sessions import prompt
from fsr_core.research.building import knowledge
from fsr_core.research.runs.run import Run
from fsr_core.workspace.outline import Outline, Section, parse_outline
from fsr_core.workspace.reports import ReportFolder

MOST_TRIES = 3
TOKENS_FOR_A_WORD = 6
"""With this much evidence, a report can fill its length without padding."""


def make_outline(run: Run, authoring: Authoring, report: ReportFolder, words: int) -> Outline | None:
    workspace = run.workspace
    headings = () if report.name else run.settings.headings
    takeaways, tries = report_labels(workspace, report).takeaways, count(1)

    def own_part(dossier: Dossier, _tokens: int) -> str:
        length = f"The sections' words, tables included, add up to {words}. " + (
            "There is evidence for all of them, so add sections and points until they do."
            if dossier.tokens > TOKENS_FOR_A_WORD * words
            else "Plan fewer if the evidence is thin."
        )
        return briefings.blocks(
            ("use_exactly_these_headings_after_the_takeaways", "\n".join(headings)),
            ("your_task", f"{prompt('outline').replace('{takeaways}', takeaways)}\n\n{length}"),
        )

    def on_text(text: str) -> str | Finished:
        outline = parse_outline(text)
        if problems := _problems(run, outline, headings, session):
            return f"{' '.join(problems)} Send the whole outline again." if next(tries) < MOST_TRIES else Finished()
        if not any(section.role == "takeaways" for section in outline.sections):
            first = Section(takeaways, words=words // 10, role="takeaways")
            outline = replace(outline, sections=(first, *outline.sections))
        return Finished(outline)

    session = f"{report.name}-outline".lstrip("-")
    with run.session(session, "Analysing the evidence and planning the report"):
        outline: Outline | None = authoring.converse(report, session, workspace.topic, own_part, on_text).value
    return outline


def _problems(run: Run, outline: Outline, headings: tuple[str, ...], session: str) -> list[str]:
    body, titles = [s for s in outline.sections if s.role == "body"], [s.title for s in outline.sections]
    if not outline.title or not body:
        return ["It needs a `#` title and `##` sections."]
    problems = [f"The heading “{heading}” is missing." for heading in headings if heading not in titles]
    own = [title for title in (outline.title, *titles) if title not in headings]
    form = parse_outline(prompt("outline"))
    placeholders = {form.title, *(section.title for section in form.sections if section.role == "body")}
    problems += (f"“{title}” only shows the form. Put your own words there." for title in own if title in placeholders)
    problems += (f"Reword “{title}”: {why}" for title in own if (why := run.gate.objection(title)))
    if not any(knowledge.notes_for(run.workspace, section) for section in body):
        problems.append("No section names a note or folder that exists as its evidence.")
    notes = briefings.notes(run, run.workspace.notes(), OTHER_CLAIMS_TOKENS)
    return problems or ModelReviewer(run, session, notes).objections(own)

"""The report-level review: one reading of the whole, whose edits pass the gate like any other text."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import reduce

from pydantic import BaseModel, Field

from fsr_core.citations.claims import split_claims
from fsr_core.citations.markers import strip_citations
from fsr_core.errors import ConflictError, ToolError
from fsr_core.react.tools import Finished, tool
from fsr_core.research.agents import briefings
from fsr_core.research.agents.drafts import replaced
from fsr_core.research.agents.reviewing.reviewer import ModelReviewer
from fsr_core.research.agents.sessions import converse, prompt
from fsr_core.research.runs.run import Run
from fsr_core.research.writing.length import count_words
from fsr_core.tables.references import referred
from fsr_core.workspace.files import fingerprint
from fsr_core.workspace.outline import Section
from fsr_core.workspace.reports import ReportFolder

MOST_REOPENED = 2


class SectionEdit(BaseModel):
    section: int
    old: str
    new: str


class Reopening(BaseModel):
    section: int
    instruction: str


class Stated(BaseModel):
    point: int
    words: str = Field(min_length=8)


def review_report(run: Run, report: ReportFolder) -> None:
    workspace, outline, session = run.workspace, report.outline(), f"{report.name}-report-review".lstrip("-")
    sections = dict(enumerate(outline.sections if outline else (), 1))
    # The analyst's sections are theirs, and a digest has to stay verbatim.
    paths = {number: report.section_path(section.id) for number, section in sections.items()}
    editable = [
        n for n, path in paths.items() if not workspace.edited_by_hand(path) and path not in report.digest_paths()
    ]
    if not editable:
        return

    # A search that failed is a fact about this run, which the closing limits always tell.
    missing = dict(enumerate((gap.subject for gap in briefings.not_found(workspace) if gap.todo), 1))

    def finish(
        edits: Sequence[SectionEdit] = (),
        reopen: Sequence[Reopening] = (),
        stated: Sequence[Stated] = (),
        answered: Sequence[Stated] = (),
    ) -> Finished:
        """End the review."""
        return Finished((edits, reopen, stated, answered))

    def briefing(tokens: int) -> str:
        texts = {
            f"section {n}: {section.title} ({section.question or section.role})": run.gate.published(paths[n])
            for n, section in sections.items()
        }
        request, checklist = briefings.request(run, report.request()), briefings.checklist(workspace, "Report")
        points = briefings.listing((f"{n}. {subject}" for n, subject in missing.items()), tokens // 20)
        storyline = "storyline", outline.argument.partition("\n")[0] if outline else ""
        rows = (item for item in run.gate.withheld() if item.kind == "row" and item.path in paths.values())
        left_out = briefings.listing((strip_citations(item.text) for item in rows), tokens // 20)
        whole = "report", briefings.texts(texts, tokens)
        tables = "evidence_tables", briefings.texts(referred(workspace, "\n".join(texts.values())), tokens // 6)
        return briefings.blocks(
            request, storyline, checklist, whole, tables, ("not_found", points), ("left_out", left_out)
        )

    with run.session(session, "Reading the report as a whole"):
        system, tools = prompt("review_report"), [tool(finish)]
        ending = converse(run, "writer", session, system, briefing, tools, on_text=lambda _: Finished())
        edits, reopen, stated, answered = ending.value or ((), (), (), ())

        own = {n: [edit for edit in edits if edit.section == n] for n in editable}
        reviewer = _review_together(run, session, {paths[n]: own[n] for n in editable})
        made = sum(_apply(run, report, sections[n], own[n], reviewer) for n in editable if own[n])
    claims = [claim.text for path in paths.values() for claim in split_claims(run.gate.published(path))]
    quoted = ((missing[one.point], strip_citations(one.words)) for one in stated if one.point in missing)
    report.set_progress(
        stated=[(gap, fingerprint(text)) for gap, words in quoted for text in claims if words in strip_citations(text)]
    )
    facts = [
        strip_citations(c.text) for path in paths.values() for c in split_claims(run.gate.published(path)) if c.ids
    ]
    given = {missing.get(one.point) for one in answered if any(strip_citations(one.words) in fact for fact in facts)}
    workspace.close_gaps(lambda gap: gap.kind == "not_found" and gap.subject in given)
    reopened = [one for one in reopen if one.section in editable and one.instruction.strip()][:MOST_REOPENED]
    for one in reopened:
        report.reopen(sections[one.section].id, one.instruction)
    workspace.log(f"Report review: {made} of {len(edits)} edits made, {len(reopened)} sections reopened.")


def _edited(text: str, edit: SectionEdit) -> str:
    old, (first, dots, last) = edit.old, edit.old.partition("…")
    if dots and old not in text and text.count(first := first.strip()) == 1:
        stretch = re.search(f"{re.escape(first)}.*?{re.escape(last.strip())}", text, re.DOTALL)
        old = stretch[0] if stretch and last.strip() else old
    with suppress(ToolError):
        return replaced(text, old, edit.new)
    return text


def _review_together(run: Run, session: str, edits: Mapping[str, Sequence[SectionEdit]]) -> ModelReviewer:
    """Have the edited paragraphs of all sections judged in one call. The gate keeps the judgements."""
    paragraphs, unchanged = list[str](), list[str]()
    for path, own in edits.items():
        before = run.workspace.files.read(path).text
        for paragraph in run.gate.check_draft(reduce(_edited, own, before)).text.split("\n\n"):
            (unchanged if paragraph in before else paragraphs).append(paragraph)
    reviewer = ModelReviewer(run, session, "\n\n".join(unchanged))
    run.gate.check("\n\n".join(paragraphs), reviewer)
    return reviewer


def _apply(
    run: Run, report: ReportFolder, section: Section, edits: Sequence[SectionEdit], reviewer: ModelReviewer
) -> int:
    """An edit that would lose a claim at the gate is dropped, since the sentence was sound before it."""
    current = report.section(section.id)
    text, checked, made, limit = current.text, None, 0, max(section.words, count_words(current.text))
    for edit in edits:
        # Nearly every new sentence has been judged, so this seldom asks the reviewer.
        new = run.gate.check_draft(_edited(text, edit), reviewer=reviewer)
        if new.text != text and count_words(new.text) <= limit and all(v.state != "failed" for v in new.verdicts):
            text, checked, made = new.text, new, made + 1
    with suppress(ConflictError):
        run.gate.admit(
            report.section_path(section.id), text, replaces=current.version, keep_withheld=True, checked=checked
        )
        return made
    return 0

"""A report as one HTML file in which each citation opens its passage. It holds no script and loads nothing."""

from collections.abc import Sequence
from functools import partial
from html import escape
from importlib.resources import files
from itertools import takewhile
from string import Template

from fsr_core.citations.markers import Citation, cited_ids
from fsr_core.citations.verdicts import STATE_NAMES, State, Verdict
from fsr_core.export.chapters import (
    Chapter,
    archived,
    chapters_of,
    claim_words,
    dateline,
    is_memo,
    reference_facts,
    remarks_on,
    spelled_out,
)
from fsr_core.export.html import render_link, render_nodes, render_passage
from fsr_core.export.markdown import public_url
from fsr_core.export.tree import printable
from fsr_core.report.assembly import link_target
from fsr_core.report.composition import Report
from fsr_core.report.references import Reference
from fsr_core.workspace.sources import Evidence

_MEANINGS: dict[State, str] = {
    "verbatim": "It stands word for word in the passage.",
    "reviewed": "Rules checked its figures and quotations, and a language model judged that the passage supports it.",
    "figures": "Rules checked its figures and quotations. Nothing judged the rest of its wording.",
    "accepted": "The analyst vouches for it.",
    "interpretation": "It cites nothing, and is the writer's reading of the facts.",
    "doubtful": "The rules raised a doubt that nobody has settled.",
    "failed": "It does not pass the citation check.",
}


def write(report: Report) -> bytes:
    pack, chapters = _Pack(report), chapters_of(report)
    sections = [pack.section(n, chapter) for n, chapter in enumerate(chapters)]
    entries = [f'<li><a href="#section-{n}">{_title(c)}</a></li>' for n, c in enumerate(chapters) if not c.takeaways]
    contents = f"<nav><h2>{report.labels.contents}</h2><ul>{''.join(entries)}</ul></nav>"
    if not is_memo(report):
        sections.insert(sum(1 for _ in takewhile(lambda chapter: chapter.takeaways, chapters)), contents)
    templates = files(__package__) / "templates"
    page = Template((templates / "evidence_pack.html").read_text(encoding="utf-8")).substitute(
        language=report.labels.code,
        direction="rtl" if report.right_to_left else "ltr",
        title=escape(report.title),
        style=(templates / "evidence_pack.css").read_text(encoding="utf-8"),
        date=dateline(report),
        notices="".join(f'<p class="notice">{escape(notice)}</p>' for notice in report.notices),
        sections="\n".join(sections),
        references_title=report.labels.references,
        references="\n".join(_reference(report, reference) for reference in report.references),
        checks="\n".join(_check(verdict) for chapter in chapters for verdict in chapter.statements),
        panes="\n".join(pack.panes),
    )
    return printable(page).encode()


class _Pack:
    def __init__(self, report: Report) -> None:
        self._report = report
        self.panes: list[str] = []

    def section(self, place: int, chapter: Chapter) -> str:
        cite, direction = partial(self._cite, chapter.verdicts), self._report.right_to_left
        body = render_nodes(chapter.blocks, cite, chapter.failing, right_to_left=direction)
        kind = "takeaways" if chapter.takeaways else "chapter"
        return f'<section id="section-{place}" class="{kind}"><h2>{_title(chapter)}</h2>{body}</section>'

    def _cite(self, verdicts: Sequence[Verdict], citation: Citation) -> str:
        buttons = []
        for id in citation.ids:
            if (resolved := self._report.resolve(id)) is None:
                buttons.append('<span class="cite failed" title="There is no such passage">?</span>')
                continue
            covered, name = _covered(verdicts, citation, id), f"passage-{len(self.panes) + 1}"
            self.panes.append(self._pane(name, *resolved, covered))
            alarm = next((state for state in ("failed", "doubtful") if any(v.state == state for v in covered)), "")
            label = escape(", ".join(filter(None, [resolved[1].source.title, resolved[1].passage.where])))
            buttons.append(
                f'<button class="cite {alarm}" popovertarget="{name}" title="{label}">{resolved[0]}</button>'
            )
        return "\u2060".join(["", *buttons])

    def _pane(self, name: str, number: int, evidence: Evidence, verdicts: Sequence[Verdict]) -> str:
        source, passage = evidence.source, evidence.passage
        day = archived(self._report, self._report.references[number - 1])
        facts = [source.publisher, source.published, source.filename, passage.where, passage.heading, evidence.id, day]
        title = render_link(url, escape(source.title)) if (url := public_url(evidence)) else escape(source.title)
        return (
            f'<aside id="{name}" popover>'
            f'<button class="close" popovertarget="{name}" popovertargetaction="hide" aria-label="Close">×</button>'
            f'<h2>[{number}] {title}</h2><p class="facts">{escape(" · ".join(filter(None, facts)))}</p>'
            f'<div class="passage" dir="ltr">{render_passage(passage)}</div>{"".join(map(_check, verdicts))}</aside>'
        )


def _covered(verdicts: Sequence[Verdict], citation: Citation, id: str) -> list[Verdict]:
    """The claim that holds a citation, and those beside it that inherit it, such as a caption's rows."""

    def inherits(verdict: Verdict) -> bool:
        return id in verdict.claim.ids and id not in cited_ids(verdict.claim.text)

    at = next((n for n, v in enumerate(verdicts) if v.claim.start <= citation.start < v.claim.end), None)
    if at is None:
        return []
    in_table = verdicts[at].claim.kind in ("caption", "header")

    def beside(verdict: Verdict) -> bool:
        return inherits(verdict) and in_table == (verdict.claim.kind in ("caption", "header", "row"))

    before = reversed([*takewhile(beside, reversed(verdicts[:at]))])
    return [*before, verdicts[at], *takewhile(beside, verdicts[at + 1 :])]


def _check(verdict: Verdict) -> str:
    remarks = f"{_MEANINGS[verdict.state]} {remarks_on(verdict)}"
    workings = "".join(f'<p class="working">{escape(spelled_out(working))}</p>' for working in verdict.workings)
    return (
        f'<div class="check" dir="ltr"><p dir="auto">{escape(claim_words(verdict.claim))}</p>{workings}'
        f'<p class="facts"><b class="{verdict.state}">{STATE_NAMES[verdict.state]}</b> {escape(remarks)}</p></div>'
    )


def _title(chapter: Chapter) -> str:
    return f'<span class="number">{chapter.number}</span>{escape(chapter.title)}'


def _reference(report: Report, reference: Reference) -> str:
    url = link_target(reference.source.url)
    facts = escape(reference_facts(report, reference))
    link = f"<br>{render_link(url, escape(url))}" if url else ""
    return f'<li><b dir="auto">{escape(reference.title)}</b><br><span class="facts">{facts}{link}</span></li>'

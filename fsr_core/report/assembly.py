"""A composed report as Markdown, with numbered, linked citations and one reference list."""

import re
from collections.abc import Callable, Sequence
from urllib.parse import quote

from fsr_core.citations.markers import CHART, find_citations
from fsr_core.errors import NoReportError
from fsr_core.report.composition import Report, compose
from fsr_core.report.references import Reference
from fsr_core.text.markdown import escape
from fsr_core.workspace.sources import Evidence
from fsr_core.workspace.workspace import Workspace

Link = Callable[[Evidence], str]
"""Where a citation leads. Empty for nowhere."""
Markers = Callable[[Sequence[str]], str]
"""What stands for the passages of one citation, or of several side by side."""

# What a viewer would load or run, and what a reader would take for one of our markers or headings.
_ACTIVE = re.compile(r"\\.|(<(?=[A-Za-z/!?])|(?<=!)\[|\[(?=\d+\])|\](?=\((?!https?://))|\](?=:))")
_MARKER = re.compile(r"\[\[\d+\]\]\([./]*sources/(S\d+)-[^()#]*#p(\d+)\)")
_TOP_HEADING = re.compile(r"^ {0,3}#{1,2}(?=\s)", re.MULTILINE)


def assemble(workspace: Workspace, name: str = "") -> None:
    """Write `report.md`. A copy that was edited by hand is kept as an earlier version, and the user is told."""
    folder, text = workspace.report(name), render(workspace, name)
    edited = workspace.edited_by_hand(folder.path)
    workspace.save_as_engine(folder.path, text, replaces=None)
    if edited and (versions := workspace.files.versions(folder.path)):
        workspace.notice(
            f"{folder.path} is assembled from sections/ and had been edited by hand. Your copy is {versions[0].path}."
        )


def assemble_or_remove(workspace: Workspace, name: str = "") -> None:
    """After a change that may have left no section with a text. `report.md` then goes among the earlier versions."""
    try:
        assemble(workspace, name)
    except NoReportError:
        workspace.files.remove(workspace.report(name).path)


def render(workspace: Workspace, name: str = "") -> str:
    """The text of `report.md`, whose citations lead to the passages in `sources/`."""
    up = "../" * workspace.report(name).prefix.count("/")
    return to_markdown(compose(workspace, name), lambda item: f"{up}{item.source.path}#p{item.number}")


def to_markdown(report: Report, link: Link) -> str:
    """With a marker `[n]` for each cited passage."""
    return laid_out(report, lambda ids: "".join(dict.fromkeys(_marker(report.resolve(id), link) for id in ids)))


def laid_out(report: Report, markers: Markers, *, with_workings: bool = False) -> str:
    blocks = [f"# {escape(report.title)}", *(f"*{escape(notice)}*" for notice in report.notices)]
    bodies = [(part.section.title, part.text) for part in report.parts] + [(report.labels.limits, report.limits_text)]
    for title, text in bodies + [(report.labels.workings, report.workings_text)] * with_workings:
        if text:
            blocks += [f"## {escape(title)}", _with_markers(text, markers).strip()]
    blocks += [f"## {report.labels.references}", *(_reference(report, one) for one in report.references)]
    return "\n\n".join(blocks) + "\n"


def with_passage_ids(markdown: str) -> str:
    """The body of a `report.md`, with its markers turned back into citations."""
    body = markdown.rpartition("\n## ")[0] or markdown
    return _MARKER.sub(r"[\1.\2]", body)


def link_target(url: str) -> str:
    return quote(url, safe="%/:?#@!$&'*+,;=~")


def _with_markers(text: str, markers: Markers) -> str:
    text = _TOP_HEADING.sub("###", re.sub(rf"\n*{CHART.pattern}", "", text))
    runs: list[tuple[str, list[str]]] = []
    position = 0
    for citation in find_citations(text):
        if text[position : citation.start].strip(" ") or not runs:
            runs.append((text[position : citation.start], []))
        runs[-1][1].extend(citation.ids)
        position = citation.end
    return "".join(re.sub(r"!$", "! ", _inert(words)) + markers(ids) for words, ids in runs) + _inert(text[position:])


def _marker(resolved: tuple[int, Evidence] | None, link: Link) -> str:
    if resolved is None:
        return "[?]"
    number, evidence = resolved
    return f"[[{number}]]({target})" if (target := link(evidence)) else f"[{number}]"


def _inert(text: str) -> str:
    text = _ACTIVE.sub(lambda found: f"\\{found[1]}" if found[1] else found[0], text)
    return re.sub(r"(\\\[\d+)\]", r"\1\\]", text)


def _reference(report: Report, reference: Reference) -> str:
    source = reference.source
    facts = [reference.title, *reference.facts(report.labels)]
    parts = [escape(fact.rstrip(".")) for fact in facts if fact] + (
        [f"<{link_target(source.url)}>"] if source.url else []
    )
    return f"[{reference.number}] {'. '.join(parts)} ({report.labels.archived} {source.archived:%Y-%m-%d})"

"""A finished report as the judges and the benchmarks' scripts see it."""

import re
from collections import defaultdict

from fsr_core.citations.markers import CHART, cited_ids, source_of, strip_citations
from fsr_core.evaluation.scores import Measures
from fsr_core.report.assembly import to_markdown
from fsr_core.report.composition import Report
from fsr_core.research.runs.status import total
from fsr_core.research.writing.length import count_words
from fsr_core.workspace.records import Stint
from fsr_core.workspace.sources import Evidence
from fsr_core.workspace.workspace import Workspace

_LIST_HEADING = re.compile(
    r"(?im)^[#*\s]*(?:references|sources|works cited|bibliography|参考(?:文献|资料|来源))[*:：\s]*$"
)
_LIST_ENTRY = re.compile(r"(?m)^\W*\d+[\].:].*https?://.*$")
_ADDRESS = r"(?:[^\s()]|\([^\s()]*\))*"
_MARKER = re.compile(
    rf" ?(?:\[\[\d+\]\]|[\[【]\^?\d{{1,3}}(?:[,，–-] ?\d{{1,3}})*(?:†[^\]】\n]*)?[\]】])(?:\({_ADDRESS}\))?"
)
_LINK = re.compile(rf"\[([^\[\]\n]*)\]\(https?://{_ADDRESS}\)")


def article(report: Report) -> str:
    """With `[n]` markers and a list of URLs."""
    return to_markdown(report, lambda _: "")


def body(report: Report) -> str:
    """The sections alone, without citations."""
    sections = (f"## {part.section.title}\n\n{strip_citations(CHART.sub('', part.text))}" for part in report.parts)
    return "\n".join(sections)


def uncited(text: str) -> str:
    """Another system's report without its markers, links and reference list."""
    late = [heading.start() for heading in _LIST_HEADING.finditer(text) if heading.start() > len(text) / 4]
    return _LINK.sub(r"\1", _MARKER.sub("", _LIST_ENTRY.sub("", text[: late[-1]] if late else text))).strip()


def statements(report: Report) -> dict[str, dict[str, list[Evidence]]]:
    """By source, the distinct statements that cite it, with the passages that they cite."""
    found: defaultdict[str, defaultdict[str, list[Evidence]]] = defaultdict(lambda: defaultdict(list))
    verdicts = (verdict for part in report.parts for verdict in part.verdicts if verdict.claim.kind != "header")
    for verdict in verdicts:
        text = " ".join(strip_citations(f"{verdict.claim.context} {verdict.claim.text}").split())
        for evidence in verdict.evidence:
            found[evidence.source.id][text].append(evidence)
    return {source: dict(cited) for source, cited in found.items()}


def measured(workspace: Workspace, report: Report) -> Measures:
    """What takes neither gold facts nor a judge."""
    text, spent = "\n".join(part.text for part in report.parts), total(workspace.spending.read())
    measures = {
        "rounds": len(workspace.rounds.read()) or None,
        "sources": len(workspace.sources.live()),
        "cited_sources": len({source_of(id) for id in cited_ids(text)}),
        "citations": len(cited_ids(text)),
        "words": count_words(text),
        "tokens": spent.input + spent.output or None,
        "cost": spent.cost if spent.calls else None,
        "seconds": sum(stint.seconds for stint in workspace.journal(Stint).read()) or None,
    }
    return {name: value for name, value in measures.items() if value is not None}

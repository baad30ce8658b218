"""Passages as a model sees them: under their source, with their ids, and with no table header twice."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from fsr_core.backbones.tokens import estimate_tokens
from fsr_core.research.agents.briefings import source_line
from fsr_core.workspace.sources import Evidence
from fsr_core.workspace.workspace import Workspace


def within(evidence: Iterable[Evidence], tokens: int) -> list[Evidence]:
    """The first passages, up to `tokens`. At least one, and never a part of one."""
    kept: list[Evidence] = []
    for item in evidence:
        if (tokens := tokens - estimate_tokens(item.text) - 10) < 0 and kept:
            break
        kept.append(item)
    return kept


def compact(text: str) -> str:
    return text.replace(" | ", "|")


def show(workspace: Workspace, evidence: Sequence[Evidence]) -> str:
    ordered = sorted({item.id: item for item in evidence}.values(), key=lambda item: (item.source.number, item.number))
    lines = []
    for source, items in groupby(ordered, key=lambda item: item.source):
        lines.append(f"## {source_line(workspace, source)}")
        heading, table_top = source.title, ""
        for item in items:
            top, rule, rest = item.text.partition("\n|---")
            rows = rest.partition("\n")[2]
            text = item.text if not rule else f"(same table)\n{rows}" if top == table_top else f"{top}\n{rows}"
            place = f"({item.passage.heading}) " if item.passage.heading not in (heading, "") else ""
            lines.append(f"[{item.id}] {place}{compact(text)}")
            heading, table_top = item.passage.heading, top if rule else ""
    return "\n".join(lines)

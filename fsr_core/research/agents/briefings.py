"""The pieces of a briefing, each cut to the room that it has."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date

from fsr_core.backbones.tokens import cut_to_tokens, estimate_tokens
from fsr_core.citations.markers import cited_ids, source_of
from fsr_core.research.building.knowledge import short_name
from fsr_core.research.runs.run import Run
from fsr_core.workspace.records import Gap
from fsr_core.workspace.reports import ReportRequest
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.workspace import STEERING, Workspace

_SHORTEST_EXCERPT = 30


def blocks(*titled: tuple[str, str]) -> str:
    """Tags keep our parts apart from the Markdown headings inside them. Empty parts are left out."""
    return "\n\n".join(f"<{tag}>\n{text.strip()}\n</{tag}>" for tag, text in titled if text.strip())


def request(run: Run, report: ReportRequest | None = None) -> tuple[str, str]:
    """What every session of a run is told first, so that it is part of the cached prefix."""
    settings, report = run.settings, report or ReportRequest()
    facts = {
        "Today": date.today().isoformat(),
        "Report language": report.language or settings.language or "that of the request",
        "Audience": settings.audience,
        "Standing instructions": settings.instructions,
        "This report": report.instructions,
        "The analyst's later notes": run.workspace.files.read(STEERING).text.strip(),
    }
    return "request", "\n".join([run.workspace.topic, *(f"{name}: {text}" for name, text in facts.items() if text)])


def checklist(workspace: Workspace, part: str) -> tuple[str, str]:
    found = re.search(rf"^#+ *{part}\s*$(.*?)(?=^#|\Z)", workspace.files.read("checklist.md").text, re.I | re.M | re.S)
    return "checklist", found[1] if found else ""


def listing(lines: Iterable[str], tokens: int) -> str:
    """As many of the lines as fit."""
    lines, kept = list(lines), []
    for line in lines:
        if (tokens := tokens - estimate_tokens(line) - 1) < 0:
            break
        kept.append(line)
    return "\n".join(kept + ([f"(and {len(lines) - len(kept)} more)"] if len(kept) < len(lines) else []))


def texts(named: dict[str, str], tokens: int) -> str:
    """Every text, whole if all fit, else with the long ones cut to an equal share; at worst, their names alone."""
    sizes = {name: estimate_tokens(text) for name, text in named.items()}
    left = tokens - sum(estimate_tokens(name) + 10 for name in named)
    if left < _SHORTEST_EXCERPT * len(named):
        return listing(named, tokens)
    shown = {}
    for done, name in enumerate(sorted(named, key=sizes.__getitem__)):
        share = left // (len(named) - done)
        shown[name] = named[name].strip() if sizes[name] <= share else f"{cut_to_tokens(named[name], share)} (cut)"
        left -= min(share, sizes[name])
    return "\n\n".join(f"=== {name}\n{shown[name]}" for name in named)


def notes(run: Run, paths: Sequence[str], tokens: int) -> str:
    return texts({short_name(path): run.gate.published(path) for path in paths}, tokens)


def source_line(workspace: Workspace, source: Source) -> str:
    state = workspace.sources.state(source.id)
    reliability = f"{state.reliability} reliability" if state.reliability else ""
    copy = f"a copy of {state.copy_of}" if state.copy_of else ""
    facts = "; ".join(filter(None, [source.publisher, source.published, state.type, reliability, copy]))
    return f"{source.id} {source.title[:160]}" + (f" ({facts})" if facts else "")


def sources_by_kind(workspace: Workspace, text: str, tokens: int) -> tuple[str, str]:
    """How good the cited sources are, in far fewer tokens than their titles take."""
    kinds: defaultdict[str, list[str]] = defaultdict(list)
    for state in map(workspace.sources.state, dict.fromkeys(source_of(id) for id in cited_ids(text))):
        kinds[f"{state.type or 'unrated'}, {state.reliability or 'unknown'} reliability"].append(state.id)
    return "sources", listing((f"{kind}: {' '.join(ids)}" for kind, ids in kinds.items()), tokens)


def not_found(workspace: Workspace) -> list[Gap]:
    return [gap for gap in workspace.open_gaps() if gap.kind == "not_found"]


def open_points(workspace: Workspace, tokens: int) -> tuple[str, str]:
    """Conflicts, and what was not found."""
    conflicts, gaps = workspace.known_conflicts(), not_found(workspace)
    lines = [f"Conflict: {c.subject} [{', '.join(c.passages)}] {c.resolution or 'Still open.'}" for c in conflicts]
    return "open_points", listing([*lines, *(f"Not found {n}: {gap.subject}" for n, gap in enumerate(gaps, 1))], tokens)


def queries_tried(workspace: Workspace, tokens: int) -> tuple[str, str]:
    return "queries_tried", listing(dict.fromkeys(query.text for query in reversed(workspace.queries.read())), tokens)

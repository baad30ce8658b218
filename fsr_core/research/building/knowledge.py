"""The knowledge base as a whole: what its notes cite, which of them a section draws on, and `index.md`."""

import re
from pathlib import PurePosixPath

from fsr_core.citations.markers import cited_ids, source_of
from fsr_core.retrieval.web.urls import canonical
from fsr_core.text.markdown import escape
from fsr_core.workspace.notes import named_notes
from fsr_core.workspace.notes import short_name as short_name
from fsr_core.workspace.outline import Section
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.workspace import Workspace

INDEX = "index.md"
ANSWERS = "answers"
"""The folder of the answers that the analyst has kept. No report takes them in unasked."""
_TREE = re.compile(r"<!-- notes -->.*?<!-- /notes -->", re.DOTALL)


def cited_passages(workspace: Workspace, notes: list[str] | None = None) -> list[str]:
    """Ids that these notes, or all, cite from sources that are not struck."""
    struck = workspace.sources.struck()
    ids = (
        id
        for note in (workspace.notes() if notes is None else notes)
        for id in cited_ids(workspace.files.read(note).text)
    )
    return [id for id in dict.fromkeys(ids) if source_of(id) not in struck]


def given_sources(workspace: Workspace) -> list[Source]:
    """The analyst's own documents and URLs, which no web search would lead to."""
    origins = workspace.sources.origins()
    seeded = {origins[origin].id for origin in map(canonical, workspace.settings.seed_urls) if origin in origins}
    return [source for source in workspace.sources.live() if not source.url or source.id in seeded]


def notes_for(workspace: Workspace, section: Section) -> list[str]:
    """The notes that a section's outline entry names, one by one or by their folder."""
    return named_notes(section, workspace.notes())


def note_title(workspace: Workspace, note: str) -> str:
    heading = re.search(r"^#+ +(.+)", workspace.files.read(note).text, re.MULTILINE)
    return heading[1].replace("\\", "") if heading else PurePosixPath(note).stem.replace("-", " ")


def overview(workspace: Workspace) -> str:
    return _TREE.sub("", workspace.files.read(INDEX).text)


def update_index(workspace: Workspace, overview: str = "") -> None:
    """Code keeps the list of notes. The builder's overview stands above it until the analyst writes their own."""
    lines, folder = [], None
    for note in workspace.notes():
        if (parent := short_name(note).rpartition("/")[0]) != folder:
            lines.append(f"- {escape(folder := parent)}/")
        lines.append(f"  - [{escape(note_title(workspace, note))}](<{note}>)")
    tree = "<!-- notes -->\n## Notes\n\n" + ("\n".join(lines) or "None yet.") + "\n<!-- /notes -->"
    current, by_hand = workspace.files.read(INDEX), workspace.edited_by_hand(INDEX)

    def with_tree(text: str) -> str:
        return _TREE.sub(lambda _: tree, text) if _TREE.search(text) else f"{text.rstrip()}\n\n{tree}\n"

    if by_hand:
        workspace.files.update(INDEX, with_tree)
    else:
        top = f"# {escape(workspace.manifest.title)}\n\n{overview}" if overview or not current.text else current.text
        workspace.save_as_engine(INDEX, with_tree(top), replaces=None)


def why_no_evidence(workspace: Workspace) -> str:
    if (struck := workspace.sources.struck()) and not workspace.sources.live():
        names = ", ".join(sorted(struck))
        return f"Every source is struck ({names}), so there is nothing to write from. Undo a strike, or add a source."
    queries = workspace.queries.read()
    errors = [query.error for query in queries if query.error]
    unread = [gap for gap in workspace.open_gaps() if gap.kind == "unread"]
    tried = "; ".join(list(dict.fromkeys(f"“{query.text}”" for query in queries))[:8])
    reasons = [
        errors[-1].rstrip(".") + "." if errors else "",
        f"{len(unread)} could not be read, such as {unread[-1].subject}: {unread[-1].reason}." if unread else "",
        f"Queries tried: {tried}." if tried else "",
        "" if queries or unread or workspace.sources.live() else "Attach documents or turn the web on.",
    ]
    is_collection = workspace.manifest.kind == "collection"
    outcome = "The collection is empty." if is_collection else "No evidence was found, so no report was written."
    return " ".join(filter(None, [outcome, *reasons]))

"""Deleting a source for good, from every place that holds its bytes, its text or a quotation of it."""

import re
import shutil
from pathlib import Path

from fsr_core.citations.claims import claims_citing
from fsr_core.citations.leads import remove_with_leads
from fsr_core.report.assembly import assemble_or_remove, with_passage_ids
from fsr_core.research.updates.redrafts.redline import CHANGES
from fsr_core.research.updates.sources import striking
from fsr_core.retrieval import documents
from fsr_core.retrieval.attachments import file_origin, sha256_of
from fsr_core.settings import cache_folder, home
from fsr_core.tables.purging import forget as forget_in_tables
from fsr_core.workspace import catalog
from fsr_core.workspace.files import naming, read_text, version_of, write_atomically
from fsr_core.workspace.purged import Purged
from fsr_core.workspace.record_files import TRANSCRIPTS, purge_journals
from fsr_core.workspace.renaming import Renaming
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.text_records import EngineWrite
from fsr_core.workspace.workspace import STEERING, Workspace

REWRITE = "A source was purged, and what cited it is gone. Drop what only followed from that, and fill the gaps."
_NAMES = re.compile(r"(?:(?<=- id:)|(?<=- evidence:)|(?<=- folder:)).*|\]\(<.*>\)$")
"""The end of a line that names other files."""
_KEYWORDS = re.compile(
    r"\s*(?:- (?:role|words|sources):.*|- (?:id|evidence|folder|question|search):|<!-- ?(?:chart:[^:>]*|table:[^|>]*))|"
)
"""The start of a line, as far as code reads it."""


def purge(workspace: Workspace, source_id: str) -> None:
    """Every version of it goes. The source's own file goes last, so that a purge which is cut off can be repeated."""
    source, archive = striking.source_named(workspace, source_id), workspace.sources
    with workspace.running(), naming(workspace.root, "purge"):
        striking.strike(workspace, source.id)
        for reliance in striking.resting_on(workspace, source.id):
            if reliance.report and reliance.section:
                reliance.report.reopen(reliance.section.id, REWRITE)
        versions = archive.versions(source.id)
        purged = _recogniser(workspace, versions)
        renaming = Renaming(workspace, purged)
        _forget_files(workspace, versions)
        # Redlines and transcripts quote claims without their citations, so they go whole.
        workspace.files.path(CHANGES).unlink(missing_ok=True)
        for folder in (f".fsr/versions/{CHANGES}", TRANSCRIPTS):
            shutil.rmtree(workspace.files.path(folder), ignore_errors=True)
        _clean_texts(workspace, purged, renaming)
        forget_in_tables(workspace, purged.ids)
        purge_journals(workspace.files, purged, renaming.in_record)
        renaming.move_files()
        for version in versions:
            archive.purge(version)
        with workspace.files.locked():
            scraps = [*workspace.root.rglob(".*.tmp"), *workspace.root.rglob("*.torn")]
            for path in [*scraps, *(home() / "uploads").rglob(".*.tmp")]:
                path.unlink(missing_ok=True)
        workspace.drop_caches()
        # The list of researches keeps their notes and reports for its search, and is rebuilt.
        shutil.rmtree(cache_folder() / "lists", ignore_errors=True)
        workspace.log(f"Purged {source.id}.")
        for report in workspace.reports():
            assemble_or_remove(workspace, report.name)


def clear_caches(workspace: Workspace) -> None:
    """For a workspace that is about to be deleted."""
    workspace.drop_caches()
    for sha256 in {source.original_sha256 for source in workspace.sources.all()} - {""}:
        documents.forget(sha256)


def _recogniser(workspace: Workspace, versions: list[Source]) -> Purged:
    def texts(source: Source) -> list[str]:
        passages = [item.passage for item in workspace.sources.passages(source.id)]
        names = [source.title, source.archived_title, Path(source.filename).stem]
        return [*names, *(text for passage in passages for text in (passage.heading, passage.text))]

    others = (text for source in workspace.sources.all() if source not in versions for text in texts(source))
    common = [workspace.topic, *workspace.settings.headings, workspace.files.read("checklist.md").text]
    return Purged(versions, [text for version in versions for text in texts(version)], [*common, *others])


def _forget_files(workspace: Workspace, versions: list[Source]) -> None:
    """Uploads are ours to delete, unless another research uses them. The analyst's own files are only detached."""
    entry, ids = catalog.entry_of(workspace), {version.id for version in versions}
    hashes = {version.original_sha256 for version in versions} - {""}
    origins = {origin for origin, source in workspace.sources.origins().items() if source.id in ids}
    files = documents.find_files([path for path in entry.document_paths if path.exists()])
    own = {file: digest for file in files if (digest := sha256_of(file)) in hashes or file_origin(file) in origins}
    for digest in hashes.union(filter(None, own.values())):
        documents.forget(digest)
    in_use = {path for other in catalog.entries()[0] if other.id != entry.id for path in other.document_paths}
    for file in (file for file in own if file.is_relative_to(home() / "uploads") and file not in in_use):
        file.unlink()
    kept = [path for path in entry.document_paths if path not in own and file_origin(path) not in origins]
    if kept != entry.document_paths:
        catalog.register(workspace, documents=kept)


def _clean_texts(workspace: Workspace, purged: Purged, renaming: Renaming) -> None:
    files = workspace.files
    spared = {workspace.root / "checklist.md", workspace.root / STEERING}
    with files.locked():
        for path in sorted(set(workspace.root.rglob("*.md")) - spared):
            if not path.is_file() or path.is_symlink() or path.parent == workspace.root / "sources":
                continue
            text, name = read_text(path), files.name_of(path)
            if (kept := _without(text, purged, renaming)) != text:
                if not name.startswith(".") and not workspace.edited_by_hand(name):
                    workspace.journal(EngineWrite).add(EngineWrite(path=name, version=version_of(kept)))
                write_atomically(path, kept)
                if not kept.strip() and path.parent.name == "sections":
                    path.unlink()  # so that it is written again


def _without(text: str, purged: Purged, renaming: Renaming) -> str:
    """What cites it goes, and its words are blacked out of the rest."""
    if any(f"sources/{id}-" in text for id in purged.ids):
        text = with_passage_ids(text)  # an earlier report.md, whose claims are found by plain citations
    text = remove_with_leads(text, claims_citing(text, purged.ids))

    def cleaned(line: str) -> str:
        start = len(_KEYWORDS.findall(line)[0])
        end = names.start() if (names := _NAMES.search(line, start)) else len(line)
        return line[:start] + purged.blacked_out(line[start:end]) + renaming.in_text(line[end:])

    return "\n".join(map(cleaned, text.split("\n")))

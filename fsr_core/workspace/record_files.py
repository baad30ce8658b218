"""Every journal of a workspace: the file that holds each kind of record, and what a purge removes from it."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from fsr_core.workspace import records, report_records, text_records
from fsr_core.workspace.files import Folder
from fsr_core.workspace.journal import Journal, R, Record
from fsr_core.workspace.purged import Purged

Purge = Callable[[Purged, Any], Record | None]
"""What stays of a record when a source is purged."""


def nothing(_: Purged, record: Record) -> Record:
    """For records that hold no words: ids, counts and fingerprints."""
    return record


def records_that_show_it(purged: Purged, record: Record) -> Record | None:
    return None if any(map(purged.shows_in, _strings(record.model_dump()))) else record


def fields_that_show_it(*names: str) -> Purge:
    """For records that have to stay. The named fields, which are texts or tuples, are emptied."""

    def purge(purged: Purged, record: Record) -> Record:
        values = record.model_dump(include=set(names)).items()
        return record.model_copy(update={name: v[:0] for name, v in values if any(map(purged.shows_in, _strings(v)))})

    return purge


def words_that_show_it(name: str) -> Purge:
    """For a text, or a tuple of texts, that means something by being there. The source's words are blacked out."""

    def purge(purged: Purged, record: Record) -> Record:
        value = getattr(record, name)
        clean = purged.blacked_out(value) if isinstance(value, str) else tuple(map(purged.blacked_out, value))
        return record.model_copy(update={name: clean})

    return purge


JOURNALS: dict[type[Record], tuple[str, Purge]] = {
    records.RunMark: ("runs", fields_that_show_it("message")),
    records.TableMark: ("tables", fields_that_show_it("message")),
    records.Event: ("events", fields_that_show_it("text", "session")),
    records.Spend: ("usage", nothing),
    records.OpenCall: ("calls", nothing),
    records.RoundStart: ("round_starts", nothing),
    records.AskedQuestion: ("asked", records_that_show_it),
    records.Round: ("rounds", words_that_show_it("left_open")),
    records.Query: ("queries", records_that_show_it),
    records.Gap: ("gaps", records_that_show_it),
    records.Conflict: ("conflicts", records_that_show_it),
    records.SourceState: ("source_states", nothing),
    records.SourcesSeen: ("filed", nothing),
    records.RefreshMark: ("refreshes", nothing),
    records.Stint: ("stints", nothing),
    records.AblationPass: ("passes", nothing),
    text_records.EngineWrite: ("writes", nothing),
    text_records.EngineClaims: ("claims", nothing),
    text_records.UncheckedDraft: ("drafts", records_that_show_it),
    text_records.Judgement: ("verdicts", fields_that_show_it("reason")),
    text_records.Withheld: ("withheld", records_that_show_it),
    text_records.Answer: ("answers", records_that_show_it),
    report_records.SectionMark: ("sections", words_that_show_it("reopened")),
    report_records.ReportMark: ("reports", fields_that_show_it("stated")),
    report_records.Proposal: ("redline", records_that_show_it),
}
TRANSCRIPTS = ".fsr/transcripts"
"""One journal a session. A purge removes them all, since they quote sources in every form."""
_opened: Callable[[Path, Any], Journal[Any]] = lru_cache(maxsize=1024)(Journal)


def journal(folder: Folder, kind: type[R]) -> Journal[R]:
    return _opened(folder.path(f".fsr/{JOURNALS[kind][0]}.jsonl"), kind)


def purge_journals(folder: Folder, purged: Purged, renamed: Callable[[Record], Record]) -> None:
    for kind, (_, purge) in JOURNALS.items():
        journal(folder, kind).rewrite(renamed)
        journal(folder, kind).rewrite(partial(purge, purged))


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | tuple | list):
        for item in value.items() if isinstance(value, dict) else value:
            yield from _strings(item)

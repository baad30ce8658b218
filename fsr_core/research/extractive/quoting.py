"""Excerpts as Markdown that the gate finds verbatim, under the title and date of their source."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from string import capwords
from typing import TypeVar

from fsr_core.citations.claims import split_claims
from fsr_core.citations.rules import check_claim
from fsr_core.report.composition import escape
from fsr_core.research.extractive.excerpts import Excerpt, excerpts_of, heading_of
from fsr_core.research.extractive.series import document_of, month_of
from fsr_core.research.extractive.terms import label
from fsr_core.research.writing.length import count_words
from fsr_core.text.words import CJK
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.sources import Evidence
from fsr_core.workspace.tables import Table

Key = TypeVar("Key")
_QUANTITY = r"[$€£¥]?(?<![A-Za-z\d])(?!(?:19|20)\d\d(?!\d))\d[\d.,]*(?:%| [mb]illion| per ?cent|[万亿])?"
_TITLE_WORDS, _HEADING_WORDS, _DATED_TITLE_WORDS = 8, 13, 16


def digest(excerpts: Sequence[Excerpt], *, newest_first: bool = False) -> str:
    """Sources in the order of their first excerpts, or of the periods that they report on."""
    whole = dict.fromkeys(one for excerpt in excerpts for one in excerpt.with_needs())
    documents = _grouped(whole, lambda one: (document_of(one.evidence.source), one.evidence.source.published))
    if newest_first:
        documents.sort(key=lambda own: -month_of(own[0].evidence.source))
    blocks = []
    for own in documents:
        title = _title(own[0].evidence.source)
        for under in _grouped(own, lambda excerpt: _heading(excerpt.evidence)):
            heading = _heading(under[0].evidence)
            for passage in _grouped(under, lambda excerpt: excerpt.evidence.id):
                blocks += [" · ".join(filter(None, [title, heading, _omission(passage)])), _quote_passage(passage)]
                title = heading = ""
    return "\n\n".join(filter(None, blocks))


def quote(evidence: Evidence) -> str:
    """All that is worth quoting in one passage."""
    return digest(excerpts_of(evidence, or_whole=True))


def note_title(question: str) -> str:
    return _uncited(question, "# {}") or "# …"


def bullet(excerpt: Excerpt) -> str:
    return f"- {_run(excerpt.with_needs())}"


@lru_cache(maxsize=4096)
def overhead_of_source(source: Source) -> int:
    """The words that quoting a source takes beyond its excerpts."""
    return count_words(_title(source))


@lru_cache(maxsize=4096)
def overhead_of_passage(evidence: Evidence) -> int:
    table = Table.parse(evidence.text)
    return count_words(
        " ".join([_heading(evidence), *((_caption(evidence), *table.header) if table else ())])
    ) + 2 * bool(table)


@lru_cache(maxsize=16384)
def is_quotable(excerpt: Excerpt) -> bool:
    """Odd punctuation can make the gate split a sentence where we did not, and doubt the pieces."""
    passage = {excerpt.evidence.id: excerpt.evidence.text}
    return bool(excerpt.row) or all(check_claim(claim, passage).verbatim for claim in split_claims(bullet(excerpt)))


def _quote_passage(excerpts: list[Excerpt]) -> str:
    excerpts, evidence = sorted(excerpts, key=lambda excerpt: excerpt.position), excerpts[0].evidence
    if table := Table.parse(evidence.text):
        rows = tuple(tuple(map(escape, excerpt.row)) for excerpt in excerpts)
        header = [escape(cell) for cell in table.header]
        if not (words := _caption(evidence)):
            header[0] += f" [{evidence.id}]"
        caption = f"{_literal(words)} [{evidence.id}]\n\n" if words else ""
        return f"{caption}{Table((), tuple(header), rows)}"
    runs = [[excerpts[0]]]
    for excerpt in excerpts[1:]:
        last = runs[-1][-1]
        if f"{last.text} {excerpt.text}" in evidence.text or last.text + excerpt.text in evidence.text:
            runs[-1].append(excerpt)
        else:
            runs.append([excerpt])
    return "\n>\n".join(f"> {_run(run)}" for run in runs)


def _omission(excerpts: Sequence[Excerpt]) -> str:
    """A table that is not quoted whole says so."""
    evidence = excerpts[0].evidence
    return label("selected_rows", evidence.text) if excerpts[0].row and set(excerpts_of(evidence)) - {*excerpts} else ""


def _caption(evidence: Evidence) -> str:
    """Without a first line that only repeats the heading."""
    table = Table.parse(evidence.text)
    lead = table.lead if table else ()
    return " ".join(lead[1:] if lead and lead[0] == heading_of(evidence) else lead)


def _run(excerpts: Sequence[Excerpt]) -> str:
    text = re.sub("(?<=[。！？]) ", "", " ".join(excerpt.text for excerpt in excerpts))
    return f"{_literal(text)} [{excerpts[0].evidence.id}]"


def _literal(text: str) -> str:
    """Escaped, also where its start would open a heading, a quotation or a list."""
    return re.sub(r"^(\d+(?=[.)] )|(?=[#>+-]))", r"\1\\", escape(" ".join(text.split())))


@lru_cache(maxsize=4096)
def _title(source: Source) -> str:
    title = _shortened(_quiet(document_of(source)), _DATED_TITLE_WORDS if month_of(source) else _TITLE_WORDS)
    publisher = (
        ""
        if source.publisher.lower().partition(" ")[0] in title.lower()
        else _uncited(_shortened(source.publisher, 3), "{}")
    )
    return " · ".join(filter(None, [_uncited(title, "**{}**"), publisher, source.published]))


@lru_cache(maxsize=4096)
def _heading(evidence: Evidence) -> str:
    # Its number would be taken for a figure, and with any other figure left out it would read badly.
    heading = re.sub(r"^(?:\d+(?:\.\d+)*[.)]\s*|\d+(?:\.\d+)+\s+)(?=\D)|\*\*", "", heading_of(evidence))
    if heading in _caption(evidence) or "…" in _uncited(heading, "Title · {}"):
        return ""
    return _uncited(_shortened(_quiet(heading), _HEADING_WORDS), "*{}*")


def _quiet(text: str) -> str:
    """Several words in capitals are shouting, where one is an abbreviation."""
    return re.sub(r"\b[A-Z][A-Z’']+(?:,? [A-Z][A-Z’']+){2,}\b", lambda words: capwords(words[0]), text)


def _shortened(text: str, words: int) -> str:
    ends = [word.end() for word in re.finditer(rf"[{CJK}]{{1,3}}|[^\s{CJK}]+", text)]
    return text if len(ends) <= words + 1 else text[: ends[words - 1]].rstrip(",:;-–|") + "…"


def _uncited(text: str, form: str) -> str:
    """A line that the gate lets pass. Figures, quotations and addresses need a citation, so they may have to go."""
    unquoted = re.sub(r"[“”\"「」]|(?<!\w)'|'(?!\w)|https?://|www\.", "", text)
    numbered = re.sub(r"(?<=[A-Za-z]) (?=\d+$)", "-", unquoted)  # "Report 17" is a name
    for words in (text, unquoted, numbered, re.sub(_QUANTITY, "…", unquoted), re.sub(r"\S*\d\S*", "…", unquoted)):
        line = form.format(escape(words.strip()))
        if any(map(str.isalpha, words)) and all(check_claim(one, {}).outcome == "pass" for one in split_claims(line)):
            return line
    return ""


def _grouped(excerpts: Iterable[Excerpt], key: Callable[[Excerpt], Key]) -> list[list[Excerpt]]:
    groups: dict[Key, list[Excerpt]] = {}
    for excerpt in excerpts:
        groups.setdefault(key(excerpt), []).append(excerpt)
    return list(groups.values())

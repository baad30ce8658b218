"""Excerpts as Markdown that the gate finds verbatim, under the title and date of their source."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from string import capwords
from typing import TypeVar
from urllib.parse import urlsplit

from fsr_core.citations.claims import split_claims
from fsr_core.citations.rules import check_claim
from fsr_core.citations.rules.quotations import is_verbatim
from fsr_core.research.extractive.excerpts import Excerpt, excerpts_of, heading_of
from fsr_core.research.extractive.terms import label
from fsr_core.research.writing.length import count_words
from fsr_core.retrieval.period_fit import is_report
from fsr_core.retrieval.subjects import ending
from fsr_core.text.markdown import escape
from fsr_core.text.words import CJK
from fsr_core.workspace.profiles.profile import Profile
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.sources import Evidence
from fsr_core.workspace.tables import Table

Item = TypeVar("Item")
_QUANTITY = r"[$€£¥]?(?<![A-Za-z\d])(?!(?:19|20)\d\d(?!\d))\d[\d.,]*(?:%| [mb]illion| per ?cent|[万亿])?"
_TITLE_WORDS, _HEADING_WORDS = 8, 13


def digest(excerpts: Sequence[Excerpt]) -> str:
    blocks = []
    for own in _by_source(dict.fromkeys(one for excerpt in excerpts for one in excerpt.with_needs())):
        title = source_line(own[0].evidence.source)
        for under in _grouped(own, lambda excerpt: _heading(excerpt.evidence)):
            heading = _heading(under[0].evidence)
            for passage in _grouped(under, lambda excerpt: excerpt.evidence.id):
                blocks += [" · ".join(filter(None, [title, heading, _omission(passage)])), _quote_passage(passage)]
                title = heading = ""
    return "\n\n".join(filter(None, blocks))


def quote(evidence: Evidence) -> str:
    """All that is worth quoting in one passage."""
    return digest(excerpts_of(evidence, or_whole=True))


def bullets(excerpts: Sequence[Excerpt]) -> str:
    """Sentences as a list under each source."""
    lists = ((source_line(own[0].evidence.source), "\n".join(map(_bullet, own))) for own in _by_source(excerpts))
    return "\n\n".join(f"{line}\n\n{items}" for line, items in lists)


def source_line(source: Source) -> str:
    """Whose words they are, and when."""
    return _source_line(source.profile, source.title, urlsplit(source.url).hostname or source.filename)


def document_of(source: Source) -> str:
    """What tells a source from others. The pages of one report, archived one by one, share it."""
    profile = source.profile
    return f"{profile.subject} {profile.kind} {ending(source)}" if _is_own_report(profile) else source_line(source)


def note_title(question: str) -> str:
    return _uncited(question, "# {}") or "# …"


def _bullet(excerpt: Excerpt) -> str:
    return f"- {_run(excerpt.with_needs())}"


def overhead_of_source(source: Source) -> int:
    """The words that quoting a source takes beyond its excerpts."""
    return count_words(source_line(source))


@lru_cache(maxsize=4096)
def overhead_of_passage(evidence: Evidence) -> int:
    table = Table.parse(evidence.text)
    return count_words(
        " ".join([_heading(evidence), *((_caption(evidence), *table.header) if table else ())])
    ) + 2 * bool(table)


@lru_cache(maxsize=16384)
def is_quotable(excerpt: Excerpt) -> bool:
    """Odd punctuation can make the gate split a sentence where we did not, and doubt the pieces."""
    passage = excerpt.evidence.text
    return bool(excerpt.row) or all(
        claim.ids and is_verbatim(claim, passage) for claim in split_claims(_bullet(excerpt))
    )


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


def _by_source(excerpts: Iterable[Excerpt]) -> list[list[Excerpt]]:
    """In the order of their first excerpts, but with one subject's reports together and the newest first."""

    def reporter(excerpt: Excerpt) -> str:
        source = excerpt.evidence.source
        return source.profile.subject if _is_own_report(source.profile) else document_of(source)

    by_date = (
        sorted(own, key=lambda one: ending(one.evidence.source), reverse=True) for own in _grouped(excerpts, reporter)
    )
    return [same for own in by_date for same in _grouped(own, lambda one: document_of(one.evidence.source))]


def _is_own_report(profile: Profile) -> bool:
    return bool(profile.subject) and is_report(profile)


@lru_cache(maxsize=4096)
def _source_line(profile: Profile, title: str, place: str) -> str:
    if _is_own_report(profile):
        name, whose, when = ", ".join(filter(None, [profile.short_name, profile.kind])), "", str(profile.period)
    else:
        name, whose = _shortened(_quiet(title), _TITLE_WORDS), _shortened(profile.short_name, 3)
        when = str(profile.period) or profile.published or label("undated", title)
    name = _uncited(name, "**{}**") or _uncited(place, "**{}**")
    whose = "" if whose.lower().partition(" ")[0] in name.lower() else _uncited(whose, "{}")
    return " · ".join(filter(None, [name, whose, when]))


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


def _grouped(items: Iterable[Item], key: Callable[[Item], object]) -> list[list[Item]]:
    groups: dict[object, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return list(groups.values())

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
from fsr_core.report.labels import Labels, labels_for
from fsr_core.research.extractive.excerpts import Excerpt, excerpts_of, heading_of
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
_NUMBERING = re.compile(r"^(?:\d+(?:\.\d+)*[.)]\s*|\d+(?:\.\d+)+\s+)(?=\D)")
"""The gate would take a heading's number for a figure."""
_TITLE_WORDS, _HEADING_WORDS = 8, 13


def digest(excerpts: Sequence[Excerpt], labels: Labels) -> str:
    blocks = []
    for own in _by_source(dict.fromkeys(one for excerpt in excerpts for one in excerpt.with_needs())):
        title = source_line(own[0].evidence.source, labels)
        for under in _grouped(own, lambda excerpt: _heading(excerpt.evidence)):
            heading = _heading(under[0].evidence)
            for passage in _grouped(under, lambda excerpt: excerpt.evidence.id):
                is_cut = bool(passage[0].row and set(excerpts_of(passage[0].evidence)) - {*passage})
                line = " · ".join(filter(None, [title, heading, labels.selected_rows * is_cut]))
                blocks += [line, _quote_passage(passage)]
                title = heading = ""
    return "\n\n".join(filter(None, blocks))


def quote(evidence: Evidence) -> str:
    """All that is worth quoting in one passage."""
    return digest(excerpts_of(evidence, or_whole=True), labels_for("", evidence.text))


def bullets(excerpts: Sequence[Excerpt], labels: Labels) -> str:
    """Sentences as a list under each source."""
    lists = ((own[0].evidence.source, "\n".join(map(_bullet, own))) for own in _by_source(excerpts))
    return "\n\n".join(f"{source_line(source, labels)}\n\n{items}" for source, items in lists)


def source_line(source: Source, labels: Labels) -> str:
    """Whose words they are, and when. A profile's words for a kind and a period are English."""
    profile, in_english = source.profile, labels.code == "en"
    period = profile.period if in_english else profile.period.end or profile.period.fiscal_year or ""
    when = str(period) or profile.published or labels.undated
    if _is_own_report(profile):
        name, whose = ", ".join(filter(None, [profile.short_name, profile.kind * in_english])), ""
    else:
        # A paper's title says only towards its end what was studied.
        name = _shortened(_quiet(_NUMBERING.sub("", source.title)), _TITLE_WORDS * (2 if profile.authors else 1))
        whose = _shortened(profile.short_name, 3)
    name = _uncited(name, "**{}**") or _uncited(urlsplit(source.url).hostname or source.filename, "**{}**")
    whose = "" if whose.lower().partition(" ")[0] in name.lower() else _uncited(whose, "{}")
    return " · ".join(filter(None, [name, whose, when]))


def document_of(source: Source) -> str:
    """What tells a source from others. The pages of one report, archived one by one, share it."""
    profile = source.profile
    if _is_own_report(profile):
        return f"{profile.subject} {profile.kind} {ending(source)}"
    return f"{source.title} {profile.short_name} {ending(source)}"


def note_title(question: str) -> str:
    return _uncited(question, "# {}") or "# …"


def _bullet(excerpt: Excerpt) -> str:
    return f"- {_run(excerpt.with_needs())}"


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
def _heading(evidence: Evidence) -> str:
    # With a figure left out it would read badly.
    heading = _NUMBERING.sub("", heading_of(evidence)).replace("**", "")
    if heading in _caption(evidence) or "…" in _uncited(heading, "Title · {}"):
        return ""
    return _uncited(_shortened(_quiet(heading), _HEADING_WORDS), "*{}*")


def _quiet(text: str) -> str:
    """Several words in capitals are shouting, where one is an abbreviation."""
    return re.sub(r"\b[A-Z][A-Z’']+(?:,? [A-Z][A-Z’']+){2,}\b", lambda words: capwords(words[0]), text)


def _shortened(text: str, words: int) -> str:
    ends = [word.end() for word in re.finditer(rf"[{CJK}]{{1,3}}|[^\s{CJK}]+", text)]
    return text if len(ends) <= words + 1 else text[: ends[words - 1]].rstrip(",:;-–|") + "…"


@lru_cache(maxsize=4096)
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

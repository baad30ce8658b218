"""The documents that a report cites, and the pages that each citation leads to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from fsr_core.report.labels import Labels
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.sources import Evidence

_MOST_AUTHORS = 3
_PAGE_WORD = r"(?:pages?|pp?\.?|pg\.?|seite|p[aá]gina)"
_PAGE_IN_TITLE = re.compile(
    rf"(?i)\s*[,:|·(–—-]\s*(?:{_PAGE_WORD}\s*|第\s*)(\d{{1,4}})\s*(?:[页頁]|(?:of|von|de|sur|/)\s*\d+)?\)?\s*$"
)
_PAGE_IN_ADDRESS = re.compile(rf"(?i)[?&#/_-]{_PAGE_WORD}[=/_-]?(\d{{1,4}})(?=$|/$|[&#]|\.\w+$)")


@dataclass(frozen=True)
class Reference:
    """One document. When it was published as several pages, each of them is a source of its own."""

    number: int
    evidence: tuple[Evidence, ...]
    """The cited passages, in the document's order."""

    @property
    def source(self) -> Source:
        """The first of its cited pages."""
        return self.evidence[0].source

    @property
    def title(self) -> str:
        return _PAGE_IN_TITLE.sub("", self.source.title) or self.source.title

    def facts(self, labels: Labels) -> list[str]:
        """What follows its title in a list of references."""
        source, authors, doi = self.source, self.source.profile.authors, self.source.profile.doi
        by = f"{authors[0]} et al." if len(authors) > _MOST_AUTHORS else ", ".join(authors)
        facts = [by, source.publisher, source.published, doi and f"doi:{doi}", source.filename, self._places(labels)]
        return [fact for fact in facts if fact]

    def _places(self, labels: Labels) -> str:
        """Such as `pp. 4, 19`, or the cited rows of a spreadsheet."""
        wheres = dict.fromkeys(item.passage.where for item in self.evidence if item.passage.where)
        return self.pages(self.evidence, labels) or "; ".join(wheres)

    def pages(self, cited: Sequence[Evidence], labels: Labels) -> str:
        """Where these of its passages are, such as `p. 14` or `slide 3`. Empty for a document without pages."""
        in_parts = _PAGE_IN_TITLE.search(self.source.archived_title) or self.source != self.evidence[-1].source
        numbers = sorted({n for item in cited for n in _pages(item) or [_part(item.source).page] * bool(in_parts)})
        one, several = labels.slide if self.source.format == "pptx" else labels.page
        return (several if len(numbers) > 1 else one).format(_in_ranges(numbers)) if numbers else ""


@dataclass(frozen=True)
class PageCitation:
    """What a run of citations says of one reference."""

    number: int
    pages: str
    evidence: Evidence
    """The first of the passages."""

    def __str__(self) -> str:
        return f"{self.number}, {self.pages}" if self.pages else str(self.number)


@dataclass(frozen=True)
class _Part:
    title: str
    address: str
    page: int


def references_for(cited: Sequence[Evidence]) -> tuple[Reference, ...]:
    """Numbered in the order in which they are first cited."""
    documents: dict[tuple[str, str], dict[int, Source]] = {}
    for source in dict.fromkeys(item.source for item in cited):
        part = _part(source)
        pages = documents.setdefault((part.title, part.address), {})
        # A second version of a page is another document.
        if pages.setdefault(part.page, source) != source:
            documents[part.title, source.id] = {part.page: source}
    first_cited = {item.source.id: place for place, item in reversed([*enumerate(cited)])}
    ordered = sorted(documents.values(), key=lambda pages: min(first_cited[source.id] for source in pages.values()))
    return tuple(
        Reference(number, tuple(item for _, source in sorted(pages.items()) for item in _from(source, cited)))
        for number, pages in enumerate(ordered, 1)
    )


def _from(source: Source, cited: Sequence[Evidence]) -> list[Evidence]:
    return sorted((item for item in cited if item.source.id == source.id), key=lambda item: item.number)


def _part(source: Source) -> _Part:
    """Pages of one document share their title and address, but for a page's number."""
    title, address = source.archived_title, source.url or source.filename
    in_title, in_address = _PAGE_IN_TITLE.search(title), _PAGE_IN_ADDRESS.search(address)
    if in_address:
        address = address[: in_address.start()] + address[in_address.end() :]
    elif in_title:
        address = re.sub(rf"[/_-]0*{int(in_title[1])}(?=/?$|\.\w+$)", "", address)
    title = title[: in_title.start()] if in_title else title
    return _Part(title, address.rstrip("/") or source.id, int(found[1]) if (found := in_title or in_address) else 1)


def _pages(item: Evidence) -> list[int]:
    where = item.passage.where
    return [int(number) for number in re.findall(r"\d+", where)] if where.startswith(("page", "slide")) else []


def _in_ranges(numbers: Sequence[int]) -> str:
    """`4–6, 9`"""
    starts, ends = ([n for n in numbers if n + step not in numbers] for step in (-1, 1))
    return ", ".join(str(start) if start == end else f"{start}–{end}" for start, end in zip(starts, ends, strict=True))

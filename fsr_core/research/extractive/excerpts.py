"""The smallest things that a digest quotes: whole sentences, and rows of tables."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from fsr_core.research.extractive.terms import figures, pattern
from fsr_core.research.writing.length import count_words
from fsr_core.retrieval.readers.cells import is_figure
from fsr_core.retrieval.readers.lines import BULLET, ends_sentence
from fsr_core.text.boxes import split_unticked
from fsr_core.text.languages import language_of
from fsr_core.text.periods import scan_periods
from fsr_core.text.quantities import read_cell
from fsr_core.text.sentences import sentences
from fsr_core.text.words import plain
from fsr_core.workspace.sources import Evidence
from fsr_core.workspace.tables import Row, Table

BOILERPLATE, _LEANS_BACK = pattern("boilerplate"), pattern("leans_back")
_FEWEST_WORDS, _MOST_WORDS = 4, 160
_SHORT_TABLE = 6
_FEWEST_WORDS_IF_CUT = 8
"""A sentence that the source itself breaks off, as at the end of a page, can still say something."""
_CASE_TELLS_NOTHING = ("de", "ar", "he", "hi", "ko")
"""German gives every noun a capital, and the others have no small letters."""
_RUN_TOGETHER = re.compile(r"(?:(?<=[a-z]{2}[.?!])|(?<=[a-z]{2}[.?!]”))(?=[A-Z][A-Za-z]*,? )")
_ROUGH = re.compile(r"^[…|]|…$| \| |[a-z]{4}[A-Z][a-z]{4}|[a-z]{6}[A-Z][a-z]")
_AXIS = re.compile(r"(?:\b[\d.,]+ ){6}")
"""The numbers along a chart, which a PDF gives as text."""
_FOOTNOTES = re.compile(r"(?:\[\d+\])+$|(?<=[a-z]\.)\d+$")


@dataclass(frozen=True, eq=False)
class Excerpt:
    evidence: Evidence
    position: int
    """Among its passage's sentences or rows."""
    text: str
    row: Row = ()
    needs: "Excerpt | None" = None
    """What it cannot be understood without: the sentence that it refers to, or the label above a group of rows."""
    parts: list["Excerpt"] = field(default_factory=list, repr=False)
    """The rows that a total adds up."""
    block: list["Excerpt"] = field(default_factory=list, repr=False)
    """The rows that are quoted together or not at all: a breakdown with its total, or the whole of a short table."""

    @cached_property
    def label(self) -> str:
        """A row's cells that are not figures, or the whole of a sentence."""
        return " ".join(cell for cell in self.row if cell and not is_figure(cell)) if self.row else self.text

    @cached_property
    def gist(self) -> str:
        """What it is about."""
        return f"{self.needs.label} {self.label}" if self.row and self.needs else self.label

    @cached_property
    def figures(self) -> frozenset[str]:
        """A row's percentages are left out, since they follow from its amounts."""
        return figures(" ; ".join(cell for cell in self.row if not cell.endswith("%")) or self.text)

    @cached_property
    def words(self) -> int:
        return count_words(self.text)

    @cached_property
    def is_rough(self) -> bool:
        """Broken off, or more like a run of titles and menu items than a sentence."""
        return not self.row and (_is_titled(self.text) or bool(_ROUGH.search(self.text)))

    def adds_no_figure_to(self, other: "Excerpt") -> bool:
        """Only then can a row be a repeat: the same label with other amounts is another fact."""
        return self.figures <= other.figures if self.figures else self.row == other.row

    @cached_property
    def particulars(self) -> frozenset[str]:
        """Its figures and periods."""
        return self.figures.union(f"in {period}" for period in _periods(self.text))

    def with_needs(self) -> list["Excerpt"]:
        return list(dict.fromkeys(one for own in self.block or [self] for one in (own.needs, own) if one))


def amount(cell: str) -> float | None:
    """The number in a cell, if it is one. Brackets make it negative, and a dash is nothing."""
    if figure := read_cell(plain(cell)):
        return figure.number * (figure.sign or 1)
    return 0 if cell.strip("$€£¥ ") in ("—", "–", "-") else None


@lru_cache(maxsize=4096)
def excerpts_of(evidence: Evidence, *, or_whole: bool = False) -> tuple[Excerpt, ...]:
    """What is worth quoting in a passage. `or_whole` gives all of a text in which nothing is."""
    if _is_contents(evidence.text):
        return ()
    if Table.parse(evidence.text):
        return _rows(evidence)
    whole = " ".join(split_unticked(evidence.text)[0].split()) if or_whole else ""
    return tuple(_sentences(evidence)) or (Excerpt(evidence, 0, whole),) * bool(whole)


def heading_of(evidence: Evidence) -> str:
    """The nearest heading, unless that only repeats the title or stands on every page."""
    heading, title = evidence.passage.heading.rpartition(" › ")[2], evidence.source.title
    repeats = heading[:40] in title or heading.startswith(title)
    return "" if repeats or BOILERPLATE.search(heading) else heading


@lru_cache(maxsize=4096)
def frame_of(evidence: Evidence) -> str:
    """The heading and caption under which its excerpts stand."""
    table = Table.parse(evidence.text)
    named = (cell for cell in table.header if not re.search(r"\d", cell)) if table else ()
    parts = [heading_of(evidence), *(table.lead if table else ()), *named]
    return " ".join(dict.fromkeys(filter(None, parts)))


def _periods(text: str) -> set[tuple[str, int]]:
    return {(period.facet, period.value) for period in scan_periods(text)[0]}


def _is_titled(text: str) -> bool:
    words = text.split()
    few_are_small = len(words) > 6 and sum(not word.islower() for word in words) > 0.6 * len(words)
    return few_are_small and language_of(text) not in _CASE_TELLS_NOTHING


def _is_contents(text: str) -> bool:
    """Most of its lines end in a page number, these never fall, and no column is headed as anything else."""
    table = Table.parse(text)
    lines = [" ".join(row).strip() for row in table.rows] if table else re.split(r"(?<=\d) (?=[A-Z])|\n", text)
    pages = [int(found[1]) for line in lines if (found := re.search(r"\D{4} (\d{1,3})$", line))]
    headed = table and table.header[-1].lower() not in ("", "page", "pages", "page no.")
    return not headed and len(pages) >= max(3, len(lines) / 2) and pages == sorted(pages)


def _is_total(row: Row) -> bool:
    return row[0].lower().startswith(("total", "合计", "总计"))


@lru_cache(maxsize=4096)
def _rows(evidence: Evidence) -> tuple[Excerpt, ...]:
    table, group, rows = Table.parse(evidence.text), None, []
    if not table:
        return ()
    for position, row in enumerate(table.rows):
        if any(row) and not split_unticked(" ".join(row))[0]:
            continue
        if any(row[1:]) or len(table.header) == 1:
            rows.append(Excerpt(evidence, position, " ".join(filter(None, row)), row, group))
            group = None if _is_total(row) or not row[0] else group
        elif row[0]:
            group = Excerpt(evidence, position, row[0], row)
    _bind_breakdowns(rows)
    for excerpt in rows:
        if not excerpt.block and len(rows) <= _SHORT_TABLE:
            excerpt.block.extend(rows)
    return tuple(rows)


def _bind_breakdowns(rows: Sequence[Excerpt]) -> None:
    """A total is a row that adds up those above it, or else one that says that it is."""
    loose: list[tuple[Excerpt, float]] = []
    for end, total in enumerate(rows):
        value = next((number for number in map(amount, total.row[1:]) if number is not None), 0)
        sums = (n for n in range(len(loose) - 1) if abs(sum(v for _, v in loose[n:]) - value) < abs(value) / 500)
        after_last_total = max((n + 1 for n, (row, _) in enumerate(loose) if _is_total(row.row)), default=0)
        start = max(sums, default=after_last_total if _is_total(total.row) else len(loose))
        total.parts.extend(row for row, _ in loose[start:])
        if total.parts:
            block = rows[rows.index((total.parts[0].block or total.parts)[0]) : end + 1]
            for row in block:
                row.block.extend(() if row.block else block)
        loose[start:] = [(total, value)]


def _sentences(evidence: Evidence) -> Iterator[Excerpt]:
    pieces = [
        (piece.strip(), piece == line)
        for line in evidence.text.split("\n")
        if not split_unticked(line)[1]
        for sentence in sentences(line)
        for piece in _RUN_TOGETHER.split(sentence)
        if piece.strip()
    ]
    before = None
    for position, (text, is_line) in enumerate(pieces):
        bullet = BULLET.match(text)
        text = text[bullet.end() :].lstrip() if bullet else text
        text = _FOOTNOTES.sub("", text)
        words = count_words(text)
        if (
            not _FEWEST_WORDS <= words <= _MOST_WORDS
            or text[-1] in ":：?？"
            or BOILERPLATE.search(text)
            or _AXIS.search(text)
        ):
            before = None
            continue
        # An item of a list needs neither a capital nor a full stop.
        listed = bool(bullet) or (is_line and words > 2 * _FEWEST_WORDS and bool(figures(text)))
        opens, closes = listed or not (text[0].islower() and text.split()[0].islower()), listed or ends_sentence(text)
        if not (opens and closes) and (words < _FEWEST_WORDS_IF_CUT or not (opens or closes) or _is_titled(text)):
            before = None
            continue
        needs = before if before and not before.needs and _LEANS_BACK.match(text) else None
        before = Excerpt(evidence, position, "…" * (not opens) + text + "…" * (not closes), needs=needs)
        yield before

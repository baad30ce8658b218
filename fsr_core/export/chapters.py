"""A report as the documents lay it out: parsed, with numbered headings, short markers and worded references."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from babel.dates import format_date

from fsr_core.citations.claims import Claim
from fsr_core.citations.markers import strip_citations
from fsr_core.citations.rules.finding import Working
from fsr_core.citations.verdicts import Verdict
from fsr_core.export.charts.chart import failing_lines
from fsr_core.export.parsing import parse, plain_text
from fsr_core.export.tree import Node, printable
from fsr_core.report.composition import Report
from fsr_core.report.references import PageCitation, Reference
from fsr_core.text.words import CJK
from fsr_core.workspace.tables import split_row

MEMO_WORDS = 1500
LONG_ROW = 400
"""A table row with more characters than this may break across pages."""
_ORDINAL = re.compile(
    r"(?:\d{1,2}(?:\.\d{1,2})*(?:[.)]\s|、)|[一二三四五六七八九十]{1,3}、|[(（][一二三四五六七八九十]{1,3}[)）])\s*"
)


@dataclass(frozen=True)
class Chapter:
    number: str
    """Empty for the takeaways and the closing sections."""
    title: str
    text: str
    verdicts: tuple[Verdict, ...] = ()
    takeaways: bool = False
    small_print: bool = False

    @cached_property
    def blocks(self) -> tuple[Node, ...]:
        """Their headings start at level 3."""
        return tuple(_with_numbers(parse(self.text), self.number))

    @property
    def statements(self) -> list[Verdict]:
        """The verdicts, without those on mere headings."""
        return [v for v in self.verdicts if v.claim.ids or v.reason or v.claim.kind not in ("heading", "header")]

    @cached_property
    def failing(self) -> frozenset[int]:
        return failing_lines(self.text, self.verdicts)


def chapters_of(report: Report) -> list[Chapter]:
    chapters: list[Chapter] = []
    for part in report.parts:
        takeaways = part.section.role == "takeaways"
        number = "" if takeaways else str(sum(not chapter.takeaways for chapter in chapters) + 1)
        title = _unnumbered(printable(part.section.title), number)
        chapters.append(Chapter(number, title, part.text, part.verdicts, takeaways))
    if report.limits_text:
        chapters.append(Chapter("", report.labels.limits, report.limits_text))
    if workings := report.workings_text:
        chapters.append(Chapter("", report.labels.workings, workings, small_print=True))
    return chapters


def is_memo(report: Report) -> bool:
    """A short report needs no cover and no contents."""
    words = re.findall(rf"[{CJK}]{{1,2}}|\w[^\s|{CJK}]*", " ".join(strip_citations(part.text) for part in report.parts))
    return len(words) <= MEMO_WORDS


def with_markers(report: Report, nodes: Sequence[Node]) -> Iterator[Node | list[PageCitation | None]]:
    """The nodes, with each run of citations as its documents and their pages. None is a passage that does not exist."""
    for cites, run in groupby(nodes, lambda node: node.kind == "citation"):
        if cites:
            ids = [id for node in run if node.citation for id in node.citation.ids]
            yield [*report.by_page(ids), *[None] * (not all(map(report.resolve, ids)))]
        else:
            yield from run


def claim_words(claim: Claim) -> str:
    """A claim without its markup and citations."""
    cells = split_row(claim.text) if claim.kind in ("row", "header") else (claim.text,)
    return " | ".join(map(plain_text, cells))


def remarks_on(verdict: Verdict) -> str:
    return f"{verdict.reason} {'The analyst wrote it.' * verdict.by_hand}".strip()


def spelled_out(working: Working) -> str:
    inputs = ", ".join(f"{value} from {id}" if id else value for value, id in working.inputs)
    # The result is in the figure's own unit, so it takes the place of the figure's digits.
    around = re.fullmatch(r"[-+−]?(\D*)\d(?:[\d,.]*\d)?(\D*)", working.figure) or ("", "", "")
    result = f"{around[1]}{round(working.result, 4):,.12g}{around[2]}"
    return f"{working.figure}: {working.arithmetic} = {result}" + (f" ({inputs})" if inputs else "")


def reference_facts(report: Report, reference: Reference) -> str:
    """What follows a reference's title in the list."""
    return printable(" · ".join([*reference.facts(report.labels), archived(report, reference)]))


def archived(report: Report, reference: Reference) -> str:
    return f"{report.labels.archived} {reference.source.archived:%Y-%m-%d}"


def dateline(report: Report) -> str:
    return format_date(report.date, "long", "en_GB" if report.labels.code == "en" else report.labels.code)


def _with_numbers(blocks: Sequence[Node], chapter: str) -> Iterator[Node]:
    top, count = min((block.level for block in blocks if block.kind == "heading"), default=0), 0
    for block in blocks:
        if block.kind != "heading":
            yield block
        elif block.level > top or not chapter or not block.children:
            yield replace(block, level=3 if block.level == top else 4)
        else:
            count += 1
            number, (first, *rest) = f"{chapter}.{count}", block.children
            first = replace(first, text=_unnumbered(first.text, number)) if first.kind == "text" else first
            yield replace(block, children=(first, *rest), level=3, text=number)


def _unnumbered(title: str, number: str) -> str:
    """Without the number that its writer gave it. `3.5 million users` keeps its figure."""
    own = _ORDINAL.match(title) or ("." in number and re.match(rf"{re.escape(number)}\s+(?![a-z%万亿])", title))
    return title[own.end() :] if own and number else title

"""A Markdown text as the claims that it makes: every sentence and every table row."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import accumulate
from typing import Literal

from markdown_it import MarkdownIt

from fsr_core.citations.conventions import Conventions
from fsr_core.citations.markers import Citation, blank_citations, find_citations, source_of, strip_citations
from fsr_core.text.languages import language_of
from fsr_core.text.sentences import sentence_starts

Kind = Literal["sentence", "heading", "caption", "header", "row", "code"]

# Link definitions and HTML are read as paragraphs, so that nothing can hide in them.
_BLOCKS = MarkdownIt("js-default").disable(["reference", "inline"])
LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_PREFIX = re.compile(r"(?:[\s>]|[-+*]\s|\d{1,9}[.)]\s)*")
TABLE_NUMBER = r"(?:(?:Tab(?:le|elle|leau|la)|Figure|Exhibit) |[表图표] ?)\d[\d.-]*"
LABEL = re.compile(rf"[*_]{{0,3}}{TABLE_NUMBER}", re.IGNORECASE)
SOURCE_LINE = re.compile(
    r"[*_(（]{0,3}(?:(?:Sources?|Notes?|(?:数据|资料)?来源|注)[*_]{0,3}[:：]|[\W_]*$)", re.IGNORECASE
)
_SENTENCE_END = re.compile(r"""[.!?…。！？؟।]["'”’)）\]」]*$""")
_EMPHASIS = re.compile(r"(?<![\\*])(?:(?<=\S)\*+|\*+(?=[^\s*]))|(?<![\w\\])_+(?=[^\s_])|(?<=[^\s\\_])_++(?!\w)")


@dataclass(frozen=True)
class Claim:
    text: str
    """`markdown[start:end]`, with its markers."""
    start: int = 0
    end: int = 0
    ids: tuple[str, ...] = ()
    """Its own, then those inherited from a caption, a header, or the end of its quotation or list item."""
    arithmetic: tuple[str, ...] = ()
    kind: Kind = "sentence"
    context: str = ""
    """For a row: the table's caption, if any, and then the header row as the last line."""
    language: str = "en"
    """That of its whole text, for a claim that is too short to tell its own."""
    conventions: Conventions = field(default_factory=Conventions)
    """Filled in for the rules, when it is checked in a workspace."""

    def alone(self) -> "Claim":
        """Without its place in the text, which the rules do not need and every edit before it shifts."""
        return replace(self, start=0, end=0)


@dataclass
class Block:
    """A paragraph, a heading, a row or a piece of code, with its claims."""

    kind: Kind
    lines: range
    claims: list[Claim]
    item: range = range(0)
    """The lines of the list item that this block opens."""
    shares_citation: bool = False
    table: list["Block"] = field(default_factory=list)
    """For a header: its rows and captions."""


def split_claims(markdown: str) -> list[Claim]:
    return list(_claims(markdown))


@lru_cache(maxsize=512)
def _claims(markdown: str) -> tuple[Claim, ...]:
    language = language_of(strip_citations(markdown[:4000]))
    return tuple(replace(claim, language=language) for block in blocks_of(markdown) for claim in block.claims)


def claims_citing(text: str, sources: Collection[str]) -> tuple[Claim, ...]:
    claims = split_claims(text) if any(f"{id}." in text for id in sources) else []
    return tuple(claim for claim in claims if any(source_of(id) in sources for id in claim.ids))


def emphasis_marks(text: str) -> list[re.Match[str]]:
    """The marks that open and close emphasis, in turn. A `*` in a citation multiplies."""
    return list(_EMPHASIS.finditer(blank_citations(text, "#")))


def blocks_of(markdown: str) -> list[Block]:
    lines = LINE.findall(markdown.replace("\0", "\ufffd"))
    starts = [0, *accumulate(map(len, lines))]

    def whole_line(n: int, kind: Kind) -> list[Claim]:
        indent = _PREFIX.match(lines[n]) if kind == "header" else re.match(r"[\s>]*", lines[n])
        start, end = starts[n] + (indent.end() if indent else 0), starts[n] + len(lines[n].rstrip())
        return [_claim(markdown, min(start, end), end, kind)] if start < end or kind == "header" else []

    blocks: list[Block] = []
    tokens = _BLOCKS.parse(markdown)
    for n, token in enumerate(tokens):
        span = range(*token.map or (0, 0))
        if token.type == "tr_open" and tokens[n - 1].type == "thead_open":
            blocks.append(Block("header", range(span.start, span.stop + 1), whole_line(span.start, "header")))
        elif token.type == "tr_open":
            # A line of text right under a table is a row to Markdown, and a note to its writer.
            kind: Kind = "row" if "|" in lines[span.start] else "caption"
            blocks.append(Block(kind, span, whole_line(span.start, kind)))
        elif token.type in ("fence", "code_block"):
            first = span.start + (token.type == "fence")
            code = range(first, first + len(LINE.findall(token.content)))
            blocks.append(Block("code", span, [claim for line in code for claim in whole_line(line, "code")]))
        elif token.type in ("paragraph_open", "heading_open") and (content := tokens[n + 1].content):
            parts = [part.strip() for part in content.split("\n")]
            filled = [line for line in range(*tokens[n + 1].map or (0, 0)) if lines[line].strip()]
            start = starts[filled[0]] + max(lines[filled[0]].rfind(parts[0]), 0)
            end = starts[filled[-1]] + max(lines[filled[-1]].rfind(parts[-1]), 0) + len(parts[-1])
            if token.type == "heading_open":
                blocks.append(Block("heading", span, [_claim(markdown, start, end, "heading")]))
                continue
            block = Block(
                "sentence", span, [_claim(markdown, *at, "sentence") for at in _sentences(markdown, start, end)]
            )
            if n and tokens[n - 1].type == "list_item_open":
                block.item = range(*tokens[n - 1].map or (0, 0))
            if token.level:
                _share_last_citation(block)
            blocks.append(block)
    blocks = [block for block in blocks if block.claims]
    for n, block in enumerate(blocks):
        if block.kind == "header":
            _bind_table(blocks, n)
    return blocks


def _claim(markdown: str, start: int, end: int, kind: Kind) -> Claim:
    return _inherit(Claim(markdown[start:end], start, end, kind=kind), find_citations(markdown[start:end]))


def _inherit(claim: Claim, givers: Sequence[Claim | Citation]) -> Claim:
    ids = dict.fromkeys(id_ for giver in (claim, *givers) for id_ in giver.ids)
    arithmetic = dict.fromkeys(expression for giver in (claim, *givers) for expression in giver.arithmetic)
    return replace(claim, ids=tuple(ids), arithmetic=tuple(arithmetic))


def _sentences(markdown: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A sentence takes with it the markers and the closing emphasis that follow its full stop."""
    text = markdown[start:end]
    marks = emphasis_marks(text)
    tails = {found.start: found.end for found in find_citations(text)} | dict(mark.span() for mark in marks[1::2])
    words = re.sub(r"[*_>\r\n]", " ", blank_citations(text))
    if label := LABEL.match(text):
        words = "X" * label.end() + words[label.end() :]
    position = 0
    # A short paragraph does not tell its own language.
    language = language_of(markdown if len(words) < 150 else words, language_of(markdown))
    for opening in sentence_starts(words, language):
        stop = len(words[:opening].rstrip())
        # The library also breaks before the "2022)" of a date, as if it numbered a list, and inside "![" and "<!-".
        if not _SENTENCE_END.search(words, max(stop - 4, 0), stop) or words.startswith(("![", "!-"), stop - 1):
            continue
        while (following := stop + (text[stop : stop + 1] in (" ", "\n"))) in tails:
            stop = tails[following]
        if words[position:stop].strip() and words[stop:].strip():
            yield start + position, start + stop
            position = len(text) - len(text[stop:].lstrip("> \t\r\n"))
    yield start + position, end


def _share_last_citation(block: Block) -> None:
    """In a quotation or a list item, a lone citation at the very end covers all the sentences."""
    *earlier, last = block.claims
    citations = find_citations(last.text)
    if citations and not any(claim.ids for claim in earlier):
        block.shares_citation = not re.search(r"[^\W_]", blank_citations(last.text)[citations[0].start :])
        if block.shares_citation:
            # A bold lead-in is the writer's own conclusion, and must not pass for something that the source says.
            lead = [claim for claim in earlier[:1] if re.fullmatch(r"\*\*\D+\*\*", claim.text)]
            block.claims = lead + [_inherit(claim, [last]) for claim in block.claims[len(lead) :]]


def _bind_table(blocks: list[Block], at: int) -> None:
    header, stop = blocks[at], at + 1
    while stop < len(blocks) and blocks[stop].kind in ("row", "caption"):
        stop += 1
    header.table = blocks[at + 1 : stop]
    cited = any(claim.ids for block in blocks[at:stop] for claim in block.claims)
    if at and blocks[at - 1].kind == "sentence" and _is_caption(blocks[at - 1], cited):
        header.table.insert(0, blocks[at - 1])
    if stop < len(blocks) and blocks[stop].kind == "sentence":
        text = strip_citations(blocks[stop].claims[0].text)
        heads_next_table = stop + 1 < len(blocks) and blocks[stop + 1].kind == "header"
        if SOURCE_LINE.match(text) or (LABEL.match(text) and text[0] in "*_" and not heads_next_table):
            header.table.append(blocks[stop])
    captions = [claim for block in header.table if block.kind != "row" for claim in block.claims]
    # A heading is no caption, since it stays when its table goes. But its citation covers a table that has none.
    heading = blocks[at - 1].claims if at and blocks[at - 1].kind == "heading" and not cited else []
    givers = [*heading, *captions, *header.claims]
    context = f"{' '.join(claim.text for claim in captions)}\n{header.claims[0].text}".lstrip()
    header.claims = [_inherit(header.claims[0], [*heading, *captions])]
    for block in header.table:
        if block.kind == "row":
            block.claims = [replace(_inherit(block.claims[0], givers), context=context)]
        else:
            block.kind, block.shares_citation = "caption", False
            block.claims = [replace(_inherit(claim, givers), kind="caption") for claim in block.claims]


def _is_caption(block: Block, table_is_cited: bool) -> bool:
    first, last = block.claims[0].text, strip_citations(block.claims[-1].text).rstrip()
    if block.item:
        return False
    if LABEL.match(first) or (first[0] in "*_" and last.endswith(("*", "_"))):
        return True
    return not last.endswith(tuple('.!?。！？"”')) or (bool(block.claims[-1].ids) and not table_is_cited)

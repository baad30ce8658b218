"""The one parse of a section's or a note's Markdown."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from fsr_core.citations.claims import TABLE_NUMBER, split_claims
from fsr_core.citations.markers import CHART, find_citations, strip_citations
from fsr_core.export.tree import NEWLINE, Kind, Node, line_of, printable, table_of
from fsr_core.report.labels import labels_for
from fsr_core.text.languages import language_of
from fsr_core.text.numerals import notation_of
from fsr_core.text.words import CJK, HANGUL
from fsr_core.workspace.tables import split_row

_BLOCKS = MarkdownIt("js-default", {"maxNesting": 20}).disable(["reference", "inline"])
_SPANS = MarkdownIt("js-default").disable("image")
# Stands for a citation during the parse: punctuation, as its brackets were, around a code point that no text keeps.
_MARK = re.compile("⸢\ufdd0(\\d+)⸣")
_RULE_ROW = re.compile(r"(?=.*\|)(?=.*-)[-|: \t]+")
_LONGEST_CAPTION = 300
TABLE_LABEL = re.compile(rf"(?i){TABLE_NUMBER}[.:：]?\s*")
_GAP = "⸢\ufdd0⸣"
"""The same with no citation: punctuation to the parser, and nothing afterwards."""
_UNSPACED = f"{CJK}\u3000-\u303f\uff00-\uffef"
"""The scripts that put no spaces around emphasis, and their punctuation."""
_EMPHASIS = re.compile(r"(?<=([^\s*\\]))\*+(?=([^\s*]))")
_WRAPPED = re.compile(rf"(?<=[{_UNSPACED}])(?<![{HANGUL}])\n(?=[{_UNSPACED}])")


def parse(text: str) -> tuple[Node, ...]:
    """The blocks of a text. Each citation keeps its offsets into that text."""
    return _Parse(text).blocks()


def plain_text(markdown: str) -> str:
    """The words of a sentence or a cell. Bold may have opened in an earlier sentence."""
    tokens = _span_tokens(strip_citations(markdown).replace("**", ""))
    text = "".join(" " if token.type.endswith("break") else token.content for token in tokens)
    return " ".join(text.replace(_GAP, "").split())


def _span_tokens(markdown: str) -> list[Token]:
    """Markdown sees no emphasis between a letter and punctuation, as in `是**“重点”**的`. A gap parts the two."""

    def parted(stars: re.Match[str]) -> str:
        before, after = stars.groups()
        if before.isalnum() == after.isalnum() or not re.search(f"[{_UNSPACED}]", before + after):
            return stars[0]
        return _GAP + stars[0] if before.isalnum() else stars[0] + _GAP

    return _SPANS.parseInline(_EMPHASIS.sub(parted, markdown))[0].children or []


def _is_prose(node: Node) -> bool:
    return node.children[0].kind == "text" and node.plain.endswith((".", "。")) and not TABLE_LABEL.match(node.plain)


class _Parse:
    def __init__(self, text: str) -> None:
        self._citations = find_citations(text)
        pieces, position = [], 0
        for n, citation in enumerate(self._citations):
            pieces += [printable(text[position : citation.start]), f"⸢\ufdd0{n}⸣"]
            position = citation.end
        lines = NEWLINE.split("".join(pieces) + printable(text[position:]))
        self._charts = {n: found[1].strip() for n, line in enumerate(lines) if (found := CHART.search(line))}
        self._lines = [CHART.sub("", line) for line in lines]
        for n, (header, rule) in enumerate(zip(self._lines, self._lines[1:], strict=False), 1):
            # Markdown takes a table for a paragraph when this row is a cell too long or too short.
            if "|" in header and _RULE_ROW.fullmatch(rule):
                self._lines[n] = rule[: len(rule) - len(rule.lstrip())] + "|---" * len(split_row(header)) + "|"
        self._language = labels_for("", text).code if "|" in text else ""
        claims = split_claims(text) if "|" in text else []
        self._written_in = language_of(strip_citations(text), self._language) if claims else "en"
        self._captions = {line_of(text, claim.start) for claim in claims if claim.kind == "caption"}

    def blocks(self) -> tuple[Node, ...]:
        return self._children(SyntaxTreeNode(_BLOCKS.parse("\n".join(self._lines))))

    def _children(self, parent: SyntaxTreeNode) -> tuple[Node, ...]:
        nodes = [node for child in parent.children for node in self._block(child)]
        for n, node in enumerate(nodes):
            if node.kind == "table":
                self._bind(nodes, n)
        return tuple(nodes)

    def _bind(self, nodes: list[Node], at: int) -> None:
        """Give a table its caption, its note and its chart line."""
        table, caption = nodes[at], ""
        if at and self._belongs_to_table(before := nodes[at - 1]) and not _is_prose(before):
            nodes[at - 1], caption = replace(before, kind="caption"), before.plain
        stop, (after, beyond) = table.lines.stop, [*nodes[at + 1 : at + 3], Node("hr"), Node("hr")][:2]
        if self._belongs_to_table(after) and beyond.kind != "table":
            nodes[at + 1], stop = replace(after, kind="note"), after.lines.stop
        filled = (n for n in range(stop, len(self._lines)) if self._lines[n].strip("> \t"))
        asked = [n for n in range(table.lines.start, next(filled, len(self._lines))) if n in self._charts]
        request, stop = (self._charts[asked[0]], max(stop, asked[-1] + 1)) if asked else ("", stop)
        nodes[at] = replace(table, text=request, caption=caption, lines=range(table.lines.start, stop))

    def _belongs_to_table(self, node: Node) -> bool:
        return node.kind == "paragraph" and node.lines.start in self._captions and len(node.plain) <= _LONGEST_CAPTION

    def _block(self, node: SyntaxTreeNode) -> list[Node]:
        lines = range(*node.map or (0, 0))
        match node.type:
            case "table":
                return self._table(lines)
            case "fence" | "code_block":
                return [Node("fence", self._words(node.content.rstrip("\n")), lines=lines)]
            case "paragraph" | "heading":
                level = int(node.tag[1]) if node.type == "heading" else 0
                return [Node(cast(Kind, node.type), self._inline(node.children[0].content), level=level, lines=lines)]
        return [Node(cast(Kind, node.type), self._children(node), level=int(node.attrs.get("start", 1)), lines=lines)]

    def _table(self, lines: range) -> list[Node]:
        """Rows are read from their lines, because Markdown drops any cell beyond the header's."""
        rows: list[Node] = []
        notes: list[Node] = []
        for n in (lines[0], *lines[2:]):
            line = re.sub(r"^[\s>]*(?:(?:[-+*]|\d+[.)])\s+(?=\|))?", "", self._lines[n])
            if "|" not in line:
                notes.append(Node("note", self._inline(line), lines=range(n, n + 1)))
                continue
            cells = list(split_row(line))
            while rows and len(cells) > len(rows[0].children) and not _MARK.sub("", cells[-1]).strip():
                cells[-2:] = [cells[-2] + cells[-1]]
            rows.append(Node("row", tuple(Node("cell", self._inline(cell)) for cell in cells), lines=range(n, n + 1)))
        notation = notation_of(" | ".join(cell.plain for row in rows for cell in row.children), self._written_in)
        table = table_of(rows, decimal_comma=notation.decimal_mark == ",")
        return [replace(table, lines=lines, language=self._language), *notes]

    def _inline(self, markdown: str) -> tuple[Node, ...]:
        tokens = _span_tokens(_WRAPPED.sub("", markdown))
        # The parser's own limit on nesting does not apply to emphasis.
        return self._spans(token for token in tokens if not token.nesting or token.level < 8)

    def _spans(self, tokens: Iterator[Token]) -> tuple[Node, ...]:
        """Up to the token that closes the span in hand."""
        nodes: list[Node] = []
        for token in tokens:
            if token.nesting < 0:
                break
            if token.type == "link_open":
                url, children = str(token.attrs["href"]), self._spans(tokens)
                link = Node("link", children, url)
                # A citation leads to its passage, and nowhere else.
                safe = re.match(r"(?i)https?://[^/]", url) and not any(node.citation for node in link.walk())
                nodes += [link] if safe else children
            elif token.nesting:
                nodes.append(Node(cast(Kind, token.type.removesuffix("_open")), self._spans(tokens)))
            elif token.type == "code_inline":
                nodes.append(Node("code_inline", self._words(token.content)))
            elif token.type == "hardbreak":
                nodes.append(Node("hardbreak"))
            else:
                # `<br>` is the only way to break a line in a cell.
                for n, line in enumerate(re.split(r"<br ?/?>", " " if token.type == "softbreak" else token.content)):
                    nodes += [*[Node("hardbreak")] * bool(n), *self._words(line)]
        return tuple(nodes)

    def _words(self, text: str) -> tuple[Node, ...]:
        """A citation stands right against the word before it, so that it never starts a line."""
        parts = _MARK.split(text.replace(_GAP, ""))
        return tuple(
            Node("citation", citation=self._citations[int(part)]) if n % 2 else Node("text", text=printable(words))
            for n, part in enumerate(parts)
            if (words := part.rstrip(" ") if n + 1 < len(parts) else part)
        )

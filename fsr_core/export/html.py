"""Untrusted text as safe HTML. Every tag and attribute is written here, and every word is escaped."""

from collections.abc import Callable, Sequence
from functools import partial
from html import escape
from itertools import starmap

from fsr_core.citations.markers import Citation
from fsr_core.citations.verdicts import Verdict
from fsr_core.export.charts.chart import chart_of, failing_lines
from fsr_core.export.charts.drawing import draw
from fsr_core.export.parsing import parse
from fsr_core.export.tree import Kind, Node, printable, table_of
from fsr_core.workspace.passages import Passage
from fsr_core.workspace.tables import Table

Cite = Callable[[Citation], str]
"""The HTML for a citation. It goes in as it is."""
LinkCell = Callable[[Node, Node, int, str], str]
"""Given the header, a row, a column and that cell's HTML without citations: the cell as one link, or else empty."""

_TAGS = {
    "paragraph": "p",
    "caption": 'p class="caption"',
    "note": 'p class="note"',
    "blockquote": "blockquote",
    "bullet_list": "ul",
    "list_item": "li",
    "fence": "pre",
    "code_inline": "code",
    "strong": "strong",
    "em": "em",
    "s": "s",
}


def render_text(text: str, cite: Cite, verdicts: Sequence[Verdict] = (), link_cell: LinkCell | None = None) -> str:
    """One section or note. Given its verdicts, rows that fail the gate stay out of its charts."""
    return render_nodes(parse(text), cite, failing_lines(text, verdicts), link_cell=link_cell)


def render_passage(passage: Passage) -> str:
    """An archived passage, which is plain text and not Markdown."""

    def node(kind: Kind, words: str) -> Node:
        return Node(kind, (Node("text", text=words),))

    if table := Table.parse(text := printable(passage.text)):
        rows = [Node("row", tuple(node("cell", cell) for cell in row)) for row in (table.header, *table.rows)]
        nodes = [*(node("caption", line) for line in table.lead), table_of(rows)]
    else:
        nodes = [node("paragraph", line) for line in text.split("\n") if line.strip()]
    return render_nodes(nodes, lambda _: "", frozenset())


def render_link(url: str, html: str) -> str:
    return f'<a href="{escape(url)}" target="_blank" rel="noopener noreferrer nofollow">{html}</a>'


def render_nodes(
    nodes: Sequence[Node],
    cite: Cite,
    failing: frozenset[int],
    *,
    right_to_left: bool = False,
    link_cell: LinkCell | None = None,
) -> str:
    """`right_to_left` is the direction of the element that they will stand in."""

    def element(tag: str, node: Node, around: bool, content: Callable[[bool], str] | None = None) -> str:
        own = node.is_right_to_left(around) if node.has_direction else around
        turned = f' dir="{"rtl" if own else "ltr"}"' * (own != around)
        return f"<{tag}{turned}>{content(own) if content else inside(node, own)}</{tag.split()[0]}>"

    def inside(parent: Node, around: bool) -> str:
        return "".join(render(child, around) for child in parent.children)

    def row(header: Node, cells: Node, tag: str, around: bool) -> str:
        def cell(column: int, node: Node) -> str:
            def content(own: bool) -> str:
                words = render_nodes(node.without_links().children, lambda _: "", failing) if link_cell else ""
                return (link_cell and link_cell(header, cells, column, words)) or inside(node, own)

            right = ' class="numeric"' * node.numeric + ' style="text-align:right"' * (node.numeric or around)
            return element(tag + right, node, around, content)

        return f"<tr>{''.join(starmap(cell, enumerate(cells.children)))}</tr>"

    def table(node: Node, around: bool) -> str:
        header, *rows = node.children
        headed = any(cell.plain or cell.citation for cell in header.walk())
        head = f"<thead>{row(header, header, 'th', around)}</thead>" if headed else ""
        return f"<table>{head}<tbody>{''.join(row(header, one, 'td', around) for one in rows)}</tbody></table>"

    def render(node: Node, around: bool) -> str:
        if node.citation:
            return cite(node.citation)
        match node.kind:
            case "text":
                return escape(node.text)
            case "hardbreak":
                return "<br>"
            case "hr":
                return "<hr>"
            case "link":
                return render_link(node.text, inside(node, around))
            case "table":
                chart = chart_of(node, failing)
                figure = f'<figure class="chart" dir="ltr">{draw(chart)}</figure>' if chart else ""
                return element('div class="table"', node, around, partial(table, node)) + figure
            case "ordered_list":
                return element(f'ol start="{node.level}"', node, around)
            case "heading":
                # The page's title and the section's heading stand above it.
                number = f"{node.text} ".lstrip()
                return element(f"h{max(node.level, 3)}", node, around, lambda own: number + inside(node, own))
        return element(_TAGS[node.kind], node, around)

    return "".join(render(node, right_to_left) for node in nodes)

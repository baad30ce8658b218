"""Untrusted text as safe HTML. Every tag and attribute is written here, and every word is escaped."""

from collections.abc import Callable, Sequence
from html import escape

from fsr_core.citations.markers import Citation
from fsr_core.citations.verdicts import Verdict
from fsr_core.export.charts import chart_of, failing_lines
from fsr_core.export.drawing import draw
from fsr_core.export.tree import Node, parse, printable, table_of
from fsr_core.workspace.passages import Passage
from fsr_core.workspace.tables import Table

Cite = Callable[[Citation], str]
"""The HTML for a citation. It goes in as it is."""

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


def render_text(text: str, cite: Cite, verdicts: Sequence[Verdict] = ()) -> str:
    """One section or note. Given its verdicts, rows that fail the gate stay out of its charts."""
    return render_nodes(parse(text), cite, failing_lines(text, verdicts))


def render_passage(passage: Passage) -> str:
    """An archived passage, which is plain text and not Markdown."""
    table = Table.parse(printable(passage.text))
    if table is None:
        return "".join(f"<p>{escape(line)}</p>" for line in printable(passage.text).split("\n") if line.strip())
    lead = [Node("caption", (Node("text", text=line),)) for line in table.lead]
    rows = [
        Node("row", tuple(Node("cell", (Node("text", text=cell),)) for cell in row))
        for row in (table.header, *table.rows)
    ]
    return render_nodes([*lead, table_of(rows)], lambda _: "", frozenset())


def render_link(url: str, html: str) -> str:
    return f'<a href="{escape(url)}" target="_blank" rel="noopener noreferrer nofollow">{html}</a>'


def render_nodes(nodes: Sequence[Node], cite: Cite, failing: frozenset[int]) -> str:
    def inside(parent: Node) -> str:
        return "".join(map(render, parent.children))

    def row(cells: Node, tag: str) -> str:
        right = ' class="numeric" style="text-align:right"'
        return f"<tr>{''.join(f'<{tag}{right * c.numeric}>{inside(c)}</{tag}>' for c in cells.children)}</tr>"

    def table(node: Node) -> str:
        header, *rows = node.children
        head = (
            f"<thead>{row(header, 'th')}</thead>" if any(cell.plain or cell.citation for cell in header.walk()) else ""
        )
        body = "".join(row(one, "td") for one in rows)
        figure = f'<figure class="chart">{draw(chart)}</figure>' if (chart := chart_of(node, failing)) else ""
        return f'<div class="table"><table>{head}<tbody>{body}</tbody></table></div>{figure}'

    def render(node: Node) -> str:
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
                return render_link(node.text, inside(node))
            case "table":
                return table(node)
            case "ordered_list":
                return f'<ol start="{node.level}">{inside(node)}</ol>'
            case "heading":
                # The page's title and the section's heading stand above it.
                tag = f"h{max(node.level, 3)}"
                return f"<{tag}>{f'{node.text} '.lstrip()}{inside(node)}</{tag}>"
        return f"<{_TAGS[node.kind]}>{inside(node)}</{_TAGS[node.kind].split()[0]}>"

    return "".join(map(render, nodes))

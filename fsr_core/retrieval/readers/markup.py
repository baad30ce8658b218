"""An HTML tree into blocks. Web pages, Markdown and Word documents all come this way."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import lxml.html
from lxml import etree

from fsr_core.retrieval.readers.blocks import Block, Heading, NumberedTable, Paragraph
from fsr_core.retrieval.readers.cells import Cell, with_signs
from fsr_core.retrieval.readers.grids import GridRow, grid_blocks
from fsr_core.retrieval.readers.text import blocks_of_text

Element = Any

# Stand-ins that survive the collapsing of white space, ours and trafilatura's.
_SPACE, _BREAK, _TABLE, _TABLE_END = "␠", "␤", "␂", "␃"
_SET_ASIDE = re.compile(rf"{_TABLE}(\d{{1,6}}) [^{_TABLE_END}]*{_TABLE_END}")
# lxml reads these and then refuses to hold them.
_CONTROL_ENTITY = re.compile(
    r"(?i)&#0*(?:[1-8]|1[124-9]|2\d|3[01]|6553[45])(?!\d);?"
    r"|&#x0*(?:[1-8bcef]|1[\da-f]|fff[ef])(?![\da-f]);?|[\v\f]"
)
_GAP = re.compile(r"(?<=\S)(?:[ \xa0]{2,}|\t+)(?=\S)")

# With trafilatura's names: head, item, list, quote, lb, row, cell.
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6", "head"}
_ITEMS = {"li", "item"}
_BLOCKS = {
    *("p", "div", "section", "article", "main", "header", "blockquote", "quote", "pre", "figure", "figcaption"),
    *("ul", "ol", "list", "dl", "dt", "dd", "table", "caption", "tr", "row", "td", "th", "cell", "hr", "details"),
    *_ITEMS,
}
_UNSEEN = (
    "//style | //template | //svg | //script[not(@type='application/ld+json')]"
    " | //body//*[@hidden or contains(translate(@style, ' ', ''), 'display:none')]"
    # Some sites send the article itself hidden, for a script to reveal.
    "[not(.//h1 or .//article or starts-with(@id, 'S:'))]"
)
_SPACED = etree.XPath("(.//p | .//*[br])/text()[contains(., '  ') or contains(., '\t') or contains(., '\xa0\xa0')]")


def parse(html: str) -> Element:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    return lxml.html.document_fromstring(
        b"<!doctype html>" + _CONTROL_ENTITY.sub("", html).encode() + b"<p></p>", parser
    )


def markup_blocks(root: Element) -> list[Block]:
    drop_unseen(root, also="//script")
    return blocks_under(root, set_aside(root))


def drop_unseen(root: Element, also: str) -> None:
    """Structured data is kept, since a page that a script draws may have its text nowhere else."""
    for element in root.xpath(f"{_UNSEEN} | {also}"):
        element.drop_tree()


def set_aside(root: Element) -> list[list[Block]]:
    """Reads the tables of data and leaves a numbered paragraph for each; and keeps the gaps in lines of text."""
    tables: list[list[Block]] = []
    for table in list(root.iter("table")):
        if _holds_data(table):
            tables.append(list(_table_blocks(table)))
            sample = text_of(table)[:1000]
            table.clear(keep_tail=True)
            table.tag, table.text = "p", f"{_TABLE}{len(tables) - 1} {sample}{_TABLE_END}"
    for text in _SPACED(root):
        kept = _GAP.sub(lambda gap: _SPACE * max(len(gap[0]), 2), text)
        setattr(text.getparent(), "tail" if text.is_tail else "text", kept)
    for pre in root.iter("pre"):
        text = "".join(pre.itertext()).expandtabs()
        pre.clear(keep_tail=True)
        pre.text = re.sub(r"(?m)^ +| {2,}", lambda gap: _SPACE * len(gap[0]), text).replace("\n", _BREAK)
    return tables


def blocks_under(root: Element, tables: Sequence[list[Block]]) -> list[Block]:
    blocks: list[Block] = []
    run: list[str] = []

    def flush() -> None:
        # Where there are no line breaks, the markup has already said what is a paragraph and what is not.
        if any("\n" in text for text in run):
            blocks.extend(blocks_of_text("\n\n".join(run)))
        else:
            blocks.extend(Paragraph(" ".join(text.split())) for text in run)
        run.clear()

    for piece in _pieces(root):
        if isinstance(piece, Heading):
            flush()
            blocks.append(piece)
            continue
        for n, text in enumerate(_SET_ASIDE.split(piece)):
            if n % 2:
                flush()
                blocks += tables[int(text)] if int(text) < len(tables) else []
            elif (lines := _restored(text)).strip("• \n"):
                run.append(lines)
    flush()
    return blocks


def _restored(text: str) -> str:
    lines = (line.strip() for line in " ".join(text.split()).split(_BREAK))
    return "\n".join(lines).replace(_SPACE, " ").strip("\n")


def _pieces(root: Element) -> Iterator[Heading | str]:
    text: list[str] = []
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        tag = element.tag
        if (tag in _BLOCKS or tag in _HEADINGS) and text != ["• "]:
            yield "".join(text)
            text = []
        if event == "end":
            text += [element.tail] if element.tail and element is not root else []
        elif tag in _HEADINGS and _TABLE not in (name := text_of(element)):
            walk.skip_subtree()
            yield Heading(name) if name else ""
        else:
            text += filter(None, ["• " if tag in _ITEMS and not text else _opening(element), (element.text or "")])
            if len(text) == 2 and text[0] == "• " and not text[1].strip():
                text.pop()
    yield "".join(text)


def _opening(element: Element) -> str:
    if element.tag in ("br", "lb"):
        return _BREAK
    # A footnote mark or an exponent must not become a digit of the figure before it.
    raised = element.tag == "sup" or element.get("rend") == "#sup"
    return "^" if raised and (element.text or "")[:1].isdigit() else ""


def text_of(element: Element) -> str:
    """All the text of an element on one line."""
    pieces = []
    for event, inner in etree.iterwalk(element, events=("start", "end")):
        own = _opening(inner) + (inner.text or "") if event == "start" else (inner is not element and inner.tail) or ""
        pieces.append(" " * (inner.tag in _BLOCKS) + own)
    return " ".join("".join(pieces).replace(_BREAK, " ").replace(_SPACE, " ").split())


def _holds_data(table: Element) -> bool:
    """Tables also lay out pages and menus."""
    if table.xpath("boolean(.//table | .//h1 | .//h2)") or table.get("role") == "presentation":
        return False
    sizes = [len(cell.text_content()) for cell in table.iter("td", "th")]
    linked = sum(len(link.text_content()) for link in table.iter("a"))
    rows = sum(1 for _ in table.iter("tr"))
    headed = table.find(".//th") is not None
    return 1 < rows < len(sizes) and (headed or (max(sizes) < 1500 and linked <= sum(sizes) / 2))


def _table_blocks(table: Element) -> Iterator[Block]:
    rows: list[GridRow] = []
    hanging: list[tuple[Cell, int]] = []  # cells that reach down, with the row that they stop before
    for number, row in enumerate(table.iter("tr")):
        hanging = [(cell, until) for cell, until in hanging if until > number]
        above = sorted((cell for cell, _ in hanging), key=lambda cell: cell.left)
        own = list(row.iterchildren("td", "th"))
        cells, left = list(above), 0.0
        for element in own:
            for taken in above:
                left = taken.right if taken.left <= left < taken.right else left
            cells.append(Cell(text_of(element), left, left + _span(element, "colspan")))
            hanging.append((cells[-1], number + _span(element, "rowspan")))
            left = cells[-1].right
        cells = with_signs(sorted((cell for cell in cells if cell.text), key=lambda cell: cell.left))
        marked = row.getparent().tag == "thead" or all(element.tag == "th" for element in own)
        rows.append(GridRow(number, _apart(cells), marked and len(cells) > 1))
    caption = tuple(text_of(element) for element in table.iter("caption"))
    for block in grid_blocks(rows):
        yield replace(block.table, lead=(*caption, *block.table.lead)) if isinstance(block, NumberedTable) else block


def _apart(cells: Sequence[Cell]) -> list[Cell]:
    """Spans that overlap, as in careless HTML, are cut back so that no cell hides another."""
    ends = [cell.left for cell in cells[1:]] + [cell.right for cell in cells[-1:]]
    return [cell._replace(right=min(cell.right, end)) for cell, end in zip(cells, ends, strict=True)]


def _span(cell: Element, name: str) -> int:
    value = cell.get(name, "").strip()
    return max(int(value), 1) if value.isdecimal() and len(value) < 4 else 1

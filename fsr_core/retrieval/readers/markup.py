"""An HTML tree into blocks. Web pages and Markdown both come this way."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

import lxml.html
from lxml import etree

from fsr_core.errors import UnreadableError
from fsr_core.retrieval.readers.blocks import Block, Heading, Paragraph
from fsr_core.retrieval.readers.cells import is_unit
from fsr_core.retrieval.readers.css import Element
from fsr_core.retrieval.readers.html_tables import holds_data, table_blocks
from fsr_core.retrieval.readers.text import blocks_of_paragraphs

# Stand-ins that survive the collapsing of white space, ours and trafilatura's.
_SPACE, _BREAK, _TABLE, _TABLE_END = "␠", "␤", "␂", "␃"
_SET_ASIDE = re.compile(rf"{_TABLE}(\d{{1,6}}) [^{_TABLE_END}]*{_TABLE_END}")
# lxml reads these and then refuses to hold them.
_CONTROL_ENTITY = re.compile(
    r"(?i)&#0*(?:[1-8]|1[124-9]|2\d|3[01]|6553[45])(?!\d);?"
    r"|&#x0*(?:[1-8bcef]|1[\da-f]|fff[ef])(?![\da-f]);?|[\v\f]"
)
_NUMBERED_ITEM = re.compile(r"^• (?=(?:-?\d+|[A-Za-z]|[IVXivx]+)\. |[☐☒])")
_GAP = re.compile(r"(?<=\S)(?:[ \xa0]{2,}|\t+)(?=\S)")

# With trafilatura's names: head, item, list, quote, lb, row, cell.
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6", "head"}
_BREAKS = ("br", "lb")
_ITEMS = {"li", "item"}
_BLOCKS = {
    *("p", "div", "section", "article", "main", "header", "blockquote", "quote", "pre", "figure", "figcaption"),
    *("ul", "ol", "list", "dl", "dt", "dd", "table", "caption", "tr", "row", "td", "th", "cell", "hr", "details"),
    *_ITEMS,
}
_OPENS = re.compile(
    r"(?i)<(div|span|font|[abiu]|em|strong|small|big|center|blockquote|section|article|[uod]l|h[1-6])\b"
)
_UNCLOSED_MOST = 100
_SPACED = etree.XPath("(.//p | .//*[br])/text()[contains(., '  ') or contains(., '\t') or contains(., '\xa0\xa0')]")


def parse(html: str) -> Element:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    data = _within_depth(_CONTROL_ENTITY.sub("", html)).encode()
    root = lxml.html.document_fromstring(b"<!doctype html>" + data + b"<p></p>", parser)
    if any("depth" in error.message for error in parser.error_log):
        raise UnreadableError("its HTML is nested too deeply to be read whole")
    return root


def drop(root: Element, path: str) -> None:
    for element in root.xpath(path):
        element.drop_tree()


def _within_depth(html: str) -> str:
    """Tags that are never closed nest ever deeper, and the parser gives up on whatever lies too deep."""
    opened = Counter(map(str.lower, _OPENS.findall(html)))
    opened.subtract(map(str.lower, re.findall(r"</(\w+)", html)))
    for tag in (tag for tag, count in opened.items() if count > _UNCLOSED_MOST):
        flat = "<p>" if tag in _BLOCKS or tag in _HEADINGS or tag == "center" else ""
        html = re.sub(rf"(?i)<{tag}\b(?![^<>]*(?:hidden|none|line-through))[^<>]*>", flat, html)
    return html


def set_aside(root: Element) -> list[list[Block]]:
    """Reads the tables of data and leaves a numbered paragraph for each; and keeps the gaps in lines of text."""
    tables: list[list[Block]] = []
    for table in list(root.iter("table")):
        if holds_data(table):
            tables.append([*_lines_above(table), *table_blocks(table, text_of)])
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
        blocks.extend(blocks_of_paragraphs(run))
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
    return _NUMBERED_ITEM.sub("", "\n".join(lines)).replace(_SPACE, " ").strip("\n")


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
            rank = element.get("rend", tag)  # trafilatura writes <head rend="h2">
            yield Heading(name, int(rank[1]) if rank in _HEADINGS - {"head"} else 0) if name else ""
        else:
            text += filter(
                None, ["• " if tag in _ITEMS and not text else _BREAK * (tag in _BREAKS), (element.text or "")]
            )
            if len(text) == 2 and text[0] == "• " and not text[1].strip():
                text.pop()
    yield "".join(text)


def text_of(element: Element) -> str:
    """All the text of an element on one line."""
    pieces = []
    for event, inner in etree.iterwalk(element, events=("start", "end")):
        own = (
            " " * (inner.tag in _BREAKS) + (inner.text or "")
            if event == "start"
            else (inner is not element and inner.tail) or ""
        )
        pieces.append(" " * (inner.tag in _BLOCKS) + own)
    return " ".join("".join(pieces).replace(_BREAK, " ").replace(_SPACE, " ").split())


def _lines_above(table: Element) -> list[Block]:
    """Its title and unit line go with a table. Alone, such scraps are taken for no part of the article."""
    while table.getprevious() is None and table.getparent().tag == "div" and not (table.getparent().text or "").strip():
        table = table.getparent()
    lines: list[Block] = []
    for above in list(islice(table.itersiblings(preceding=True), 4)):
        text = text_of(above)
        is_line = above.tag in ("div", "span", "b", "center", "br") or (above.tag == "p" and is_unit(text))
        if (
            not is_line
            or len(text) > 150
            or (above.tail or "").strip()
            or above.xpath("boolean(.//a | .//h1 | .//h2 | .//h3 | .//table)")
            or _TABLE in text
        ):
            break
        lines[:0] = [Paragraph(text)] * bool(text)
        above.drop_tree()
    return lines

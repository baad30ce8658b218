import lxml.html
import trafilatura
from markdown_it import MarkdownIt

from fsr_core.retrieval.readers.blocks import Block, Content, Heading, Part
from fsr_core.retrieval.readers.lines import blocks_of_text
from fsr_core.workspace.tables import Table


def read_markdown(text: str, title: str = "") -> Content:
    blocks: list[Block] = []
    for element in lxml.html.fragment_fromstring(MarkdownIt("js-default").render(text), create_parent=True):
        if element.tag == "table":
            header, *rows = (tuple(cell.text_content() for cell in row) for row in element.iter("tr"))
            blocks.append(Table((), header, tuple(rows)))
        elif element.tag in ("h1", "h2", "h3", "h4"):
            blocks.append(Heading(element.text_content()))
        else:
            blocks += blocks_of_text(element.text_content())
    return Content([Part(blocks)], title)


def read_html(text: str, url: str) -> Content:
    title = trafilatura.extract_metadata(text, extensive=False).title
    return read_markdown(trafilatura.extract(text, output_format="markdown", fast=True) or "", title or "")

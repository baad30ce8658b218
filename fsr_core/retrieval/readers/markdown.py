"""Markdown, with the title, publisher and date of its front matter."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore

from fsr_core.retrieval.readers import markup
from fsr_core.retrieval.readers.appearance import is_large_picture, show_as_seen
from fsr_core.retrieval.readers.blocks import Content, Part
from fsr_core.retrieval.readers.css import Cascade
from fsr_core.retrieval.readers.marks import TICKED, UNTICKED
from fsr_core.retrieval.readers.pictures import PICTURE
from fsr_core.text.dates import iso_date

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(\w[\w-]*:.*\n(?:(?:\w[\w-]*:|[ \t#-]).*\n|\n)*?)---[ \t]*(?:\n|$)")
_TASK = re.compile(r"(?m)^([ \t]*(?:[-*+]|\d+\.) )\[([ xX])\](?= )")
_MARKS_MOST = 2000


def _leave_as_typed(state: StateCore) -> None:
    """The parser's time grows with the square of the marks that a paragraph never closes."""
    for token in state.tokens:
        if token.type == "inline" and sum(map(token.content.count, "*_~[")) > _MARKS_MOST:
            token.type = "text"


# Line breaks are kept for tables typed as plain lines. The HTML is only read here, never shown.
_PARSER = MarkdownIt("js-default", {"html": True, "breaks": True})
_PARSER.core.ruler.before("inline", "leave_as_typed", _leave_as_typed)


def read_markdown(text: str) -> Content:
    front = _FRONT_MATTER.match(text)
    fields = {
        key.lower(): value.strip(" \"'") for key, value in re.findall(r"(?m)^(\w+):(.*)", front[1] if front else "")
    }
    # A footnote's text must not be taken for a link's address.
    body = re.sub(r"(?m)^\[(?=\^[^\]]+\]:)", r"\\[", text[front.end() if front else 0 :])
    root = markup.parse(_PARSER.render(_TASK.sub(lambda box: box[1] + (UNTICKED if box[2] == " " else TICKED), body)))
    reasons = [why for why, element, _ in show_as_seen(root, Cascade(root)) if element.text_content().strip()]
    unread = tuple(dict.fromkeys(reasons + [PICTURE] * any(map(is_large_picture, root.iter("img")))))
    markup.drop(root, "//style | //script | //template | //svg")
    blocks = markup.blocks_under(root, markup.set_aside(root))
    published, authors = iso_date(fields.get("date", "")), fields.get("authors") or fields.get("author", "")
    return Content(
        [Part(blocks)],
        fields.get("title", ""),
        fields.get("journal") or fields.get("publisher", ""),
        published,
        unread,
        tuple(filter(None, (name.strip(" \"'[]") for name in re.split(";" if ";" in authors else ",", authors)))),
        fields.get("doi", ""),
    )

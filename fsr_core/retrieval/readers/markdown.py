"""Markdown, with the title, publisher and date of its front matter."""

import re

import cmarkgfm

from fsr_core.retrieval.readers import markup
from fsr_core.retrieval.readers.blocks import Content, Part
from fsr_core.retrieval.readers.titles import iso_date

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(\w[\w-]*:.*\n(?:(?:\w[\w-]*:|[ \t#-]).*\n|\n)*?)---[ \t]*(?:\n|$)")


def read_markdown(text: str) -> Content:
    front = _FRONT_MATTER.match(text)
    fields = {
        key.lower(): value.strip(" \"'") for key, value in re.findall(r"(?m)^(\w+):(.*)", front[1] if front else "")
    }
    # Line breaks are kept for tables typed as plain lines; a footnote's text must not be taken for a link's address.
    options = cmarkgfm.Options.CMARK_OPT_HARDBREAKS | cmarkgfm.Options.CMARK_OPT_UNSAFE
    body = re.sub(r"(?m)^\[(?=\^[^\]]+\]:)", r"\\[", text[front.end() if front else 0 :])
    # cmark's time stays linear on marks that never close. Its HTML is only read here, never shown.
    blocks = markup.markup_blocks(markup.parse(cmarkgfm.markdown_to_html_with_extensions(body, options, ["table"])))
    return Content(
        [Part(blocks)], fields.get("title", ""), fields.get("publisher", ""), iso_date(fields.get("date", ""))
    )

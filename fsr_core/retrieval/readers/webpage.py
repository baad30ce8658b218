"""HTML: trafilatura chooses what is the page's own content."""

import trafilatura

from fsr_core.retrieval.readers import markup
from fsr_core.retrieval.readers.blocks import Content, Part


def read_html(text: str, url: str) -> Content:

    root = markup.parse(text)
    about = trafilatura.extract_metadata(root, url or None, extensive=False)
    tables = markup.set_aside(root)
    content = None
    # A page with no links has no menus or teasers to leave out, and would only lose by the choosing.
    if root.xpath("boolean(//a[@href])"):
        found = trafilatura.bare_extraction(root, include_comments=False, output_format="xml")
        content = found.body if isinstance(found, trafilatura.settings.Document) else None
    if content is None:
        markup.drop_unseen(root)
        for element in root.xpath("//head | //nav | //footer | //aside | //noscript | //button | //select"):
            element.drop_tree()
        content = root
    blocks = markup.blocks_under(content, tables)
    return Content([Part(blocks)], about.title or "", about.sitename or "", about.date or "")

"""HTML: trafilatura chooses what is the page's own content."""

import warnings

from fsr_core.retrieval.readers import markup
from fsr_core.retrieval.readers.blocks import Content, Part

# trafilatura's own fetcher, which we do not use, complains as it loads.
warnings.filterwarnings("ignore", "SOCKS support")
import trafilatura  # noqa: E402


def read_html(text: str, url: str) -> Content:

    root = markup.parse(text)
    about = trafilatura.extract_metadata(root, url or None, extensive=False)
    # A page with no links has no menus or teasers to leave out, and would only lose by the choosing.
    linked = root.xpath("boolean(//a[@href])")
    markup.drop_unseen(root, also="//nav")
    tables = markup.set_aside(root)
    found = trafilatura.bare_extraction(root, include_comments=False, output_format="xml") if linked else None
    if isinstance(found, trafilatura.settings.Document):
        content = found.body
    else:
        markup.drop_unseen(
            content := root, also="//head | //script | //footer | //aside | //noscript | //button | //select"
        )
    blocks = markup.blocks_under(content, tables)
    return Content([Part(blocks)], about.title or "", about.sitename or "", about.date or "")

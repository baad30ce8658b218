"""HTML: trafilatura chooses what is the page's own content."""

from collections.abc import Sequence
from copy import copy

import trafilatura

from fsr_core.retrieval.readers import markup
from fsr_core.retrieval.readers.blocks import Block, Content, Heading, Paragraph, Part

SUMMARY_SIZES = range(50, 700)

_IN_CONTENT = "[not(ancestor::footer or ancestor::aside or ancestor::a)]"
_UNDER_HEADLINE = f"(//h1)[1]{_IN_CONTENT}/following-sibling::*[1][self::p or self::h2][not(.//a)]"
_DESCRIBED = f"//body//*[self::p or self::h2 or self::div][text()[starts-with(normalize-space(), $start)]]{_IN_CONTENT}"
_ARTICLE_DATA = "//script[contains(., 'articleBody')]"


def read_html(text: str, url: str) -> Content:
    root = markup.parse(text)
    about = trafilatura.extract_metadata(root, url or None, extensive=False)
    # A page with no links has no menus or teasers to leave out, and would only lose by the choosing.
    linked = root.xpath("boolean(//a[@href])")
    markup.drop_unseen(root, also="//nav")
    summaries = _summaries(root, about.description or "")
    tables = markup.set_aside(root)
    content = _chosen(root) if linked else None
    if content is None:
        markup.drop_unseen(
            content := root, also="//head | //script | //footer | //aside | //noscript | //button | //select"
        )
    blocks = _with_summary(markup.blocks_under(content, tables), summaries)
    return Content([Part(blocks)], about.title or "", about.sitename or "", about.date or "")


def _chosen(root: markup.Element) -> markup.Element | None:
    """A page that a script draws shows only scraps, such as captions, and has its article in its structured data."""
    data = root.makeelement("html")
    data.extend(map(copy, root.xpath(_ARTICLE_DATA)))
    stated, _, size = trafilatura.baseline(data)
    found = trafilatura.bare_extraction(root, include_comments=False, output_format="xml")
    if isinstance(found, trafilatura.settings.Document) and size <= 3 * len("".join(found.body.itertext())):
        return found.body
    return stated if size else None


def _summaries(root: markup.Element, description: str) -> list[str]:
    """The summary under a headline stands outside the article's body, where trafilatura does not look.

    The description only helps to find it: what the page does not show is not quoted.
    """
    start = " ".join(description.split())[:40]
    described = root.xpath(_DESCRIBED, start=start) if len(description) in SUMMARY_SIZES else []
    texts = map(markup.text_of, [*described, *root.xpath(_UNDER_HEADLINE)])
    return [text for text in texts if len(text) in SUMMARY_SIZES]


def _with_summary(blocks: list[Block], summaries: Sequence[str]) -> list[Block]:
    kept = "".join(word for block in blocks if isinstance(block, Heading | Paragraph) for word in block.text.split())
    missing = [Paragraph(text) for text in summaries if "".join(text.split())[:40] not in kept]
    at = int(bool(blocks) and isinstance(blocks[0], Heading))
    return [*blocks[:at], *missing[:1], *blocks[at:]]

"""HTML: trafilatura chooses what is the page's own content."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from copy import copy
from dataclasses import replace
from itertools import islice

import trafilatura

from fsr_core.retrieval.readers import markup
from fsr_core.retrieval.readers.appearance import is_large_picture, show_as_seen
from fsr_core.retrieval.readers.blocks import Block, Content, Heading, Paragraph, Part
from fsr_core.retrieval.readers.css import Cascade, Element
from fsr_core.retrieval.readers.lines import ends_sentence
from fsr_core.retrieval.readers.page_facts import facts_of
from fsr_core.retrieval.readers.pictures import PICTURE

LINKED = "linked style sheets (any text that only they hide or strike was read)"
SUMMARY_SIZES = range(50, 700)
_KEY = 40
"""So many characters tell one paragraph from another."""

_IN_CONTENT = "[not(ancestor::footer or ancestor::aside or ancestor::a)]"
_UNDER_HEADLINE = f"(//h1)[1]{_IN_CONTENT}/following-sibling::*[1][self::p or self::h2][not(.//a)]"
_DESCRIBED = f"//body//*[self::p or self::h2 or self::div][text()[starts-with(normalize-space(), $start)]]{_IN_CONTENT}"
# trafilatura drops these with their text, and a span if its class sounds like a menu's.
_WORDS_OF_A_SENTENCE = (
    "(//time | //ins | //output | //label)[ancestor::p or ancestor::li or ancestor::td]"
    " | //p/span[@class][preceding-sibling::text()[normalize-space()]][following-sibling::text()[normalize-space()]]"
)
_ARTICLE_DATA = "//script[contains(., 'articleBody')]"


def read_html(text: str, url: str) -> Content:
    root = markup.parse(text)
    facts, description = facts_of(root, url)
    # A page with no links has no menus or teasers to leave out, and would only lose by the choosing.
    linked = root.xpath("boolean(//a[@href])")
    markup.drop(root, "//nav | //template | //svg | //script[not(@type='application/ld+json')]")
    cascade = Cascade(root)
    gone = [(why, _beside(parent)) for why, element, parent in show_as_seen(root, cascade) if _is_text(element)]
    gone += [
        (PICTURE, _beside(_box_of(image))) for image in root.xpath(f"//img{_IN_CONTENT}") if is_large_picture(image)
    ]
    markup.drop(root, "//style")
    for inline in root.xpath(_WORDS_OF_A_SENTENCE):
        inline.drop_tag()
    summaries = _summaries(root, description)
    tables = markup.set_aside(root)
    paragraphs = _paragraphs(root)
    content = _chosen(root) if linked else None
    if content is None:
        markup.drop(content := root, "//head | //script | //footer | //aside | //noscript | //button")
    blocks = _with_lost_paragraphs(_with_summary(markup.blocks_under(content, tables), summaries), paragraphs)
    kept = _squeezed(" ".join(block.text if isinstance(block, Heading | Paragraph) else str(block) for block in blocks))
    # Every site hides menus and dialogs. Only what stood in the text is worth a notice.
    unread = [why for why, beside in gone if any(text in kept for text in beside)] + [LINKED] * cascade.is_partial
    return replace(facts, parts=[Part(blocks)], unread=tuple(dict.fromkeys(unread)))


def _is_text(element: Element) -> bool:
    return bool(element.text_content().strip()) and not element.xpath("boolean(.//a | .//button | .//input)")


def _box_of(image: Element) -> Element:
    """The nearest element around it that has text, other than its caption."""
    return next(iter(image.xpath("ancestor::*[not(ancestor-or-self::figure)][normalize-space()][1]")), image)


def _beside(parent: Element) -> list[str]:
    """How the texts start that something stood among."""
    line = parent.xpath("ancestor::*[self::p or self::li or self::td][1]")
    near = [parent, *line, *islice(parent.iterchildren("p"), 3), *parent.xpath("ancestor-or-self::table[1]//td[1]")[:3]]
    return [text[:_KEY] for one in near if len(text := _squeezed(one.text_content())) > 3]


def _paragraphs(root: Element) -> list[tuple[Hashable, str]]:
    """Each with the kind of place that it stands in."""
    found: list[tuple[Hashable, str]] = []
    for element in root.xpath(f"//p{_IN_CONTENT}[not(.//br)]"):
        text, (parent, *above) = markup.text_of(element), islice(element.iterancestors(), 3)
        linked = sum(len(link.text_content()) for link in element.iter("a"))
        if len(text) > _KEY and ends_sentence(text) and linked < len(text) / 2 and above:
            wrapper = above[-1] if above[0].tag == "div" and len(above[0]) < 3 else above[0]
            found.append(((element.get("class"), parent.tag, parent.get("class"), parent.get("id"), wrapper), text))
    return found


def _with_lost_paragraphs(blocks: list[Block], paragraphs: Sequence[tuple[Hashable, str]]) -> list[Block]:
    """An article may be split over several boxes of one kind, of which trafilatura takes only some."""
    texts = [_squeezed(block.text) if isinstance(block, Heading | Paragraph) else "" for block in blocks]
    kept, places = "".join(texts), {text[:_KEY]: n for n, text in enumerate(texts)}
    found = [(kind, text, _squeezed(text)[:_KEY]) for kind, text in paragraphs]
    counts = Counter(kind for kind, _, key in found if key in places)
    article = max(counts, key=counts.__getitem__, default=None)
    lost: dict[int, list[Block]] = defaultdict(list)
    at = -1
    for kind, text, key in found:
        if key in places:
            at = places[key]
        elif kind == article and at >= 0 and key not in kept:
            lost[at].append(Paragraph(text))
    return [one for n, block in enumerate(blocks) for one in (block, *lost[n])]


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _chosen(root: Element) -> Element | None:
    """A page that a script draws shows only scraps, such as captions, and has its article in its structured data."""
    data = root.makeelement("html")
    data.extend(map(copy, root.xpath(_ARTICLE_DATA)))
    stated, _, size = trafilatura.baseline(data)
    found = trafilatura.bare_extraction(root, include_comments=False, output_format="xml")
    if isinstance(found, trafilatura.settings.Document) and size <= 3 * len("".join(found.body.itertext())):
        return found.body
    return stated if size else None


def _summaries(root: Element, description: str) -> list[str]:
    """The summary under a headline stands outside the article's body, where trafilatura does not look.

    The description only helps to find it: what the page does not show is not quoted.
    """
    start = " ".join(description.split())[:40]
    described = root.xpath(_DESCRIBED, start=start) if len(description) in SUMMARY_SIZES else []
    texts = map(markup.text_of, [*described, *root.xpath(_UNDER_HEADLINE)])
    return [text for text in texts if len(text) in SUMMARY_SIZES]


def _with_summary(blocks: list[Block], summaries: Sequence[str]) -> list[Block]:
    kept = "".join(word for block in blocks if isinstance(block, Heading | Paragraph) for word in block.text.split())
    missing = [Paragraph(text) for text in summaries if _squeezed(text)[:_KEY] not in kept]
    at = int(bool(blocks) and isinstance(blocks[0], Heading))
    return [*blocks[:at], *missing[:1], *blocks[at:]]

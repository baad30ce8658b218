"""What a web page says about itself."""

import re
from copy import deepcopy

import trafilatura

from fsr_core.retrieval.readers import markup
from fsr_core.retrieval.readers.blocks import Content
from fsr_core.retrieval.readers.css import Element
from fsr_core.retrieval.readers.metadata import is_dateline, published_on
from fsr_core.text.dates import iso_date

_OF_OTHERS = re.compile(r"(?i)(?<![a-z])(?:references?|citation|bibliograph\w*|footnotes?|comments?|related)\b")
_REFERENCES = re.compile(
    r"(?i)\W*(?:references|bibliography|sources|notes|further reading|works cited|literatur\w*|quellen|参考文献)\W*"
)
_IN_A_SENTENCE = "//time[string-length(normalize-space(ancestor::*[self::p or self::li][1])) > 120]"


def facts_of(root: Element, url: str) -> tuple[Content, str]:
    """Without its parts. And the description that it gives to search engines."""
    own = _without_other_works(deepcopy(root))
    under_headline = (markup.text_of(line) for line in own.xpath("(//h1)[1]/following-sibling::*[position() < 4]"))
    dateline = published_on("\n".join(filter(is_dateline, under_headline)))
    about = trafilatura.extract_metadata(own, url or None, extensive=False)

    def stated(name: str) -> list[str]:
        """As journals state them for indexes."""
        return [" ".join(text.split()) for text in root.xpath("//meta[@name=$name]/@content", name=f"citation_{name}")]

    def first(name: str) -> str:
        return next(iter(stated(name)), "")

    return Content(
        (),
        first("title") or about.title or "",
        first("journal_title") or about.sitename or "",
        iso_date(first("publication_date") or first("date")) or dateline or about.date or "",
        authors=tuple(stated("author")),
        doi=first("doi"),
    ), about.description or ""


def _without_other_works(root: Element) -> Element:
    """The date of a work that a page cites, of a comment, or of an event in a sentence is not the page's own."""
    named = root.xpath("//body//*[@class or @id]")
    others = [one for one in named if _OF_OTHERS.search(f"{one.get('class')} {one.get('id')}")]
    others += root.xpath(f"//body//blockquote | //li[.//cite] | //p[.//cite] | {_IN_A_SENTENCE}")
    for heading in root.iter("h2", "h3", "h4"):
        others += heading.itersiblings() if _REFERENCES.fullmatch(heading.text_content()) else ()
    for element in others:
        if element.getparent() is not None and element.find(".//h1") is None:
            element.drop_tree()
    return root

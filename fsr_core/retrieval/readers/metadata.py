"""What a file says about itself: a title among its properties, and its date."""

import re

from fsr_core.retrieval.readers.blocks import Content, Heading
from fsr_core.text.dates import DATE, iso_date

_PUBLISHED = re.compile(
    rf"(?im)(?:\b(?:filed|published|issued|released|posted|veröffentlicht|publié|publicado)(?: (?:on|online|am|le|el))?"
    r"|(?:publication|release|issue) date|^dated?"
    rf"|发布日期|発行日|발행일) ?[:：]? ?({DATE})"
)
_SIGNED = re.compile(rf"(?im)^dated?: ({DATE})")
_SECTION = re.compile(
    r"(?:\d\.|\d(?:\.\d\d?){1,3}\.?) (?![MB]illion|Trillion)[A-Z][a-z]"
    r"|(?:\d )?(?i:abstract|introduction|background|summary|(?:table of )?contents"
    r"|zusammenfassung|einleitung|résumé|resumen|摘\s?要)\W*$"
)
_MADE_BY_A_PROGRAM = re.compile(
    r"(?i)^(\S+_\S+$|microsoft \w+ -|\(?untitled|\(anonymous|powerpoint presentation|slide \d|(\w+ )?document$)"
    r"|\.\w{3,4}$"
)


def title_of(content: Content) -> str:
    """The one that it states, or else its opening heading. The name of a section is no title."""
    opening = (block.text for part in content.parts[:1] for block in part.blocks[:3] if isinstance(block, Heading))
    title = " ".join((content.title or next(opening, "")).split())
    return "" if _SECTION.match(title) else title


def is_title(text: str) -> bool:
    """Whether a title in a file's metadata was written for people."""
    return len(re.findall(r"[^\W\d_]", text)) >= 4 and not _MADE_BY_A_PROGRAM.search(text)


def published_on(front: str, back: str = "") -> str:
    """A date that the front of a document calls its date of publication, or the date of the signature at its end."""
    found = _PUBLISHED.search(front) or _SIGNED.search(back)
    return iso_date(found[1]) if found else ""


def is_dateline(line: str) -> bool:
    """And not a sentence about something else that was published."""
    return len(line) < 120 and not re.search(
        r"\b(?:was|were|been|a|the) \w*\s?(?:publish|issu|releas|fil|post)ed", line
    )

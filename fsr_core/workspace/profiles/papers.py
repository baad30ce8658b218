"""A paper's DOI, authors and journal, from the line that says how to cite it."""

import re
from typing import NamedTuple

from fsr_core.text.dates import DATE, iso_date
from fsr_core.workspace.profiles.wording import Wording

_DOI = re.compile(r"(?i)(?:doi:? ?|doi\.org/)(10\.\d{4,9}/[^\s\"<>|]*[^\s\"<>|.,;)])")
_FIRST_AUTHOR = re.compile(r"^((?:[a-z]{2,3} ){0,2}[^\W\d_a-z][\w'’ -]{1,40}?),? et al\b\.?,? ?")
_JOURNAL = re.compile(r"([^\W\d][^\d,;()]{2,80}?)[.,]? \(?(?:19|20)\d\d\b")
_ABSTRACT = re.compile(r"(?im)^(?:abstract|摘\s?要|résumé|resumen|zusammenfassung)\b")
_REFERENCES = re.compile(r"(?im)^(?:\d+\.? )?(?:references|bibliography|literatur\w*|参考文献)$")


class PaperDetails(NamedTuple):
    doi: str = ""
    authors: tuple[str, ...] = ()
    journal: str = ""
    published: str = ""


def citation_of(wording: Wording) -> PaperDetails:
    """A DOI further down, or in a sentence, is that of a work which the source cites."""
    front = _REFERENCES.split(wording.front)[0]
    lines = (line for line in front.splitlines() if len(line) < 300 and _DOI.search(line))
    line = next(lines, "")
    if not (doi := _DOI.search(line)) or not (_ABSTRACT.search(front) or line in wording.cover[:400]):
        return PaperDetails()
    author = _FIRST_AUTHOR.match(line)
    journal = _JOURNAL.match(line, author.end() if author else 0)
    rest = line[journal.end(1) : doi.start()] if journal else ""
    day, year = re.search(DATE, rest), re.search(r"\d{4}", rest)
    published = (day and iso_date(day[0])) or (year[0] if year else "")
    return PaperDetails(doi[1], (f"{author[1]} et al.",) if author else (), journal[1] if journal else "", published)


def reads_as_paper(wording: Wording) -> bool:
    return bool(_ABSTRACT.search(wording.front) and _REFERENCES.search(wording.text))

"""A PDF's title, publisher and date. Its metadata often holds none, or an accession number."""

import re
from collections.abc import Sequence

from fsr_core.retrieval.readers.cells import YEAR
from fsr_core.retrieval.readers.lines import Line, unwrap
from fsr_core.text.dates import DATE, iso_date

_PERIOD = re.compile(rf"(?i)\b(?:(?:quarterly|fiscal|financial|half|\w+(?= months))[ -])?\w+ end(?:ed|ing):? {DATE}")
_PUBLISHED = re.compile(
    rf"(?im)(?:\b(?:filed|published|issued|released)(?: on)?|(?:publication|release|issue) date|^dated?"
    rf"|发布日期|発行日|발행일) ?[:：]? ?({DATE})"
)
_SIGNED = re.compile(rf"(?im)^dated?: ({DATE})")
_ORGANISATION = re.compile(
    r"[A-Z0-9][\w&.,'’ -]{1,60} (?i:inc|corp|corporation|company|co|ltd|limited|plc|llc|l\.p|gmbh|ag|se|s\.a|n\.v)\.?"
    r"|\w{2,24}(?:有限公司|株式会社)"
)
_MADE_BY_A_PROGRAM = re.compile(
    r"(?i)^(\S+_\S+$|microsoft \w+ -|untitled|powerpoint presentation|slide \d|\w+ document$)|\.\w{3,4}$"
)


def is_title(text: str) -> bool:
    """Whether a title in a file's metadata was written for people."""
    return len(re.findall(r"[^\W\d_]", text)) >= 4 and not _MADE_BY_A_PROGRAM.search(text)


def organisation(cover: Sequence[Line]) -> str:
    return next((line.text for line in cover[:30] if _ORGANISATION.fullmatch(line.text)), "")


def title_of(stated: str, cover: Sequence[Line], body_height: float) -> str:
    """What the document is, and whose and for which period where the first page says so."""
    text = " ".join(line.text for line in cover)
    who = organisation(cover)
    words = re.findall(r"[^\W\d]{3,}", stated.casefold())
    # A title left over from a template shares few words with the first page.
    fits = is_title(stated) and (len(text) < 200 or sum(word in text.casefold() for word in words) > len(words) / 2)
    what = stated if fits else _most_prominent([line for line in cover[:40] if line.text != who], body_height)
    period = _PERIOD.search(" ".join(line.text for line in cover[:20]))
    if who and who.split()[0].casefold() not in what.casefold():
        what = f"{who}: {what}" if what else who
    if what and period and period[0].casefold() not in what.casefold():
        what += f", {period[0]}"
    return what


def _most_prominent(lines: Sequence[Line], body_height: float) -> str:
    named = [line for line in lines if 3 < len(line.text) < 150 and re.search(r"[^\W\d_]{2}", line.text)]
    if not named:
        return ""
    tallest = max(line.height for line in named)
    if tallest < body_height * 1.1:
        return next((line.text for line in named[:3] if line.bold), "")
    runs: list[list[Line]] = []
    for line in (line for line in named if line.height > tallest * 0.93):
        if runs and 0 <= line.top - runs[-1][-1].top < line.height * 1.7:
            runs[-1].append(line)
        else:
            runs.append([line])
    texts = [unwrap([line.text for line in run[:3]]) for run in runs]
    # Of equally large lines, a letterhead comes first, but the one that names a kind of document says more.
    return next((text for text in texts if re.search(rf"(?i)\b(form|report)\b|{YEAR}", text)), texts[0])


def published_on(front: str, back: str = "") -> str:
    """A date that the front of a document calls its date of publication, or the date of the signature at its end."""
    found = _PUBLISHED.search(front) or _SIGNED.search(back)
    return iso_date(found[1]) if found else ""

"""What a PDF's first page and metadata give as its title and authors. The profile completes the title."""

import re
from collections.abc import Sequence

from fsr_core.retrieval.readers.cells import YEAR
from fsr_core.retrieval.readers.lines import Line, unwrap
from fsr_core.retrieval.readers.metadata import is_title


def title_of(stated: str, cover: Sequence[Line], body_height: float) -> str:
    text = " ".join(line.text for line in cover).casefold()
    words = re.findall(r"[^\W\d]{3,}", stated.casefold())
    # A title left over from a template shares few words with the first page.
    fits = is_title(stated) and (len(text) < 200 or sum(word in text for word in words) > len(words) / 2)
    return stated if fits else _most_prominent(cover[:40], body_height)


def authors_of(stated: str, cover: Sequence[Line]) -> tuple[str, ...]:
    """The metadata often names whoever saved the file, so only those count whom the first page names too."""
    text = " ".join(line.text for line in cover)
    names = (name.strip() for name in re.split(r"[;,]| and ", stated))
    return tuple(name for name in names if 1 <= name.count(" ") <= 3 and name in text)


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

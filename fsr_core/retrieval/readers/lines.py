"""A line of a PDF page or of plain text, and lines joined again into paragraphs and headings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from fsr_core.retrieval.readers.blocks import Heading, Paragraph
from fsr_core.retrieval.readers.cells import TextCell, is_amount, is_unit, with_signs

SOFT_HYPHEN = "\u00ad"
BULLET = re.compile(r"[•▪■●◦○‣∙·➢✓□\uf0a7\uf0b7]|[-*–] |\(?(?:\d{1,2}|[a-z])[.)] (?=[A-Z])")
SECTION = re.compile(
    r"(?i:note|item|part|section|chapter|appendix) (?:\d{1,2}[A-Z]?|[IVX]{1,4}|[A-Z]) ?[.:–—-] ?(?=\W?[A-Z])"
)
CONTENTS = re.compile(
    r"(?i)(?:(?:back|return) to )?(?:(?:table of )?contents|index)|inhalt(?:sverzeichnis)?|sommaire|índice|目\s?[录次]"
)
RULE = re.compile(r"[\s+|]*[-=_─━]{3}[-=_─━\s+|]*")
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_SENTENCE_END = re.compile(r"[.!?:;。！？：；…][\"'”’」）)\]]*$")
_GOES_ON = re.compile(r"(?:[,，、&/\u00ad-]|\b(?:and|or|of|to|for|from|in|on|by|with|at|the|an?|as))$")


@dataclass(slots=True)
class Line:
    """Never changed once it is made. It is not frozen, because that is slow for the many lines of a long PDF."""

    cells: Sequence[TextCell]
    top: float
    """Measured downwards: in points on a page, in lines in a text."""
    height: float = 1
    bold: bool = False
    underlines: Sequence[tuple[float, float]] = ()
    """Where the rules that are drawn right under it start and end."""
    text: str = field(init=False)
    left: float = field(init=False)
    right: float = field(init=False)

    def __post_init__(self) -> None:
        self.text = self.cells[0].text if len(self.cells) == 1 else " ".join([cell.text for cell in self.cells])
        self.left, self.right = self.cells[0].left, self.cells[-1].right

    def is_beside(self, other: "Line") -> bool:
        return abs(self.top + self.height / 2 - other.top - other.height / 2) < min(self.height, other.height) * 0.6


def levels(lines: Sequence[Line]) -> list[Line]:
    """Lines as the eye sees them: from the top down, with those that stand side by side made one."""
    groups: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.top):
        taken = [cell for other in groups[-1] for cell in other.cells] if groups else []
        clear = not any(min(a.right, b.right) - max(a.left, b.left) > line.height for a in taken for b in line.cells)
        if groups and clear and groups[-1][0].is_beside(line):
            groups[-1].append(line)
        else:
            groups.append([line])
    cells = (sorted((cell for line in group for cell in line.cells), key=lambda cell: cell.left) for group in groups)
    return [
        replace(group[0], cells=with_signs(row), underlines=[rule for line in group for rule in line.underlines])
        for group, row in zip(groups, cells, strict=True)
    ]


def ends_sentence(text: str) -> bool:
    return _SENTENCE_END.search(text[-6:]) is not None


def names_section(text: str) -> bool:
    """Such as "Note 7 – Benefit Plans", but not a note that says something, or a line of a table of contents."""
    number = SECTION.match(text) if len(text) <= 160 else None
    if number is None or re.search(r"[\d$€£]|[.:] ", name := text[number.end() :]):
        return False
    return not any(word[0].islower() for word in name.split() if len(word) > 5)


def runs_on(above: str, below: str) -> bool:
    """Whether the wording alone shows that one line continues the other."""
    if BULLET.match(below):
        return False
    return _GOES_ON.search(above[-8:]) is not None or (below[:1].islower() and not below[1:2].isupper())


def unwrap(texts: Sequence[str]) -> str:
    pieces = list(texts[:1])
    for above, below in pairwise(texts):
        hyphen = above.endswith(SOFT_HYPHEN) or (above.endswith("-") and above[-2:-1].isalnum())
        tight = hyphen or not above or not below or _UNSPACED.match(above[-1]) or _UNSPACED.match(below[0])
        pieces.append(below if tight else " " + below)
    return "".join(pieces).replace(SOFT_HYPHEN, "")


def prose(lines: Sequence[Line], body_height: float, *, before_table: bool) -> Iterator[Heading | Paragraph]:
    runs = list(_paragraphs(lines))
    texts = [unwrap([line.text for line in run]) for run in runs]
    for n, (run, text) in enumerate(zip(runs, texts, strict=True)):
        following = next((later for later in texts[n + 1 : n + 4] if not is_unit(later)), None)
        if run[0].bold or run[0].height > body_height * 1.15:
            heading = len(text) <= 160 and (not ends_sentence(text) or len(text.split()) <= 3)
        else:
            opens = before_table if following is None else len(following.encode()) > 100
            heading = opens and len(run) == 1 and len(text) <= 90 and not re.search(r"[$€£%]|[.,:;!。，：；]$|: ", text)
        named = heading and not is_unit(text) and not re.match(r"\W|[a-z]{2}", text) and re.search(r"[^\W\d]{2}", text)
        yield Heading(text) if named else Paragraph(text)


def _paragraphs(lines: Sequence[Line]) -> Iterator[list[Line]]:
    steps = sorted(step for a, b in pairwise(lines) if 0.5 < (step := (b.top - a.top) / a.height) < 2)
    leading = steps[len(steps) // 4] if steps else 1
    run: list[Line] = []
    for n, line in enumerate(lines):
        if run and _starts_paragraph(run[-1], line, lines[max(n - 3, 0) : n + 2], leading):
            yield run
            run = []
        run.append(line)
    if run:
        yield run


def _starts_paragraph(above: Line, line: Line, near: Sequence[Line], leading: float) -> bool:
    step = (line.top - above.top) / above.height
    if above.is_beside(line):
        return False
    if len(line.cells) > 1 and is_amount(line.cells[0].text):  # an amount, and what it is for
        return True
    if abs(line.height - above.height) > above.height * 0.2 or is_unit(line.text) or is_unit(above.text):
        return not runs_on(above.text, line.text) or step > leading * 1.3
    if not 0 < step < leading * 1.3:  # a gap, or the top of the next column
        long = len(above.text) > 30 and not ends_sentence(above.text)
        return not (long and (step < 0 or line.text[0].islower()) and runs_on(above.text, line.text))
    if runs_on(above.text, line.text):
        return False
    if (above.bold and not line.bold and names_section(above.text)) or (
        ends_sentence(above.text) and names_section(line.text)
    ):
        return True
    if line.text.startswith(("☐", "☒")):
        return True
    if BULLET.match(line.text) and (ends_sentence(above.text) or not line.text[0].isalnum()):
        return True
    column = (other for other in near if other.left < above.right and other.right > above.left)
    widest = max((other.right - other.left for other in column), default=0)
    first_word = 2 if _UNSPACED.match(line.text) else len(line.text.split()[0]) + 1
    needed = (line.right - line.left) * first_word / len(line.text)
    short = above.right - above.left + needed < widest * 0.82
    if above.bold != line.bold and ends_sentence(above.text):
        return True
    narrow = len(above.text.encode()) < 30  # in bytes, so that a Chinese character counts as more than a letter
    titles = len(above.text) < 70 and above.text.isupper() and not ends_sentence(line.text) and len(line.text) < 70
    return short or ((narrow or titles) and not (above.bold and line.bold))

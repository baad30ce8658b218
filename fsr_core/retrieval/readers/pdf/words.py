"""The runs of one line into words, with their raised and lowered marks."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median

from fsr_core.retrieval.readers import marks
from fsr_core.retrieval.readers.cells import TextCell, joined
from fsr_core.retrieval.readers.pdf.direction import RIGHT_TO_LEFT
from fsr_core.retrieval.readers.pdf.glyphs import SPACE, GlyphRun, Glyphs

MARK_MOST = 12


def shift_of(run: GlyphRun, main: GlyphRun) -> int:
    """1 where `run` is a raised mark beside `main`, and -1 where it is a lowered one."""
    if run.height > main.height * 0.9 or len(run.text) > MARK_MOST:
        return 0
    rise = (main.baseline - run.baseline) / main.height
    return 1 if 0.15 < rise < 0.62 else -1 if -0.35 < rise < -0.08 else 0


def words_of(glyphs: Glyphs, runs: Sequence[GlyphRun], main: GlyphRun) -> list[TextCell]:
    words: list[TextCell] = []
    after_mark, from_right = False, RIGHT_TO_LEFT.search("".join([run.text for run in runs]))
    for shift, group in groupby(runs, lambda run: shift_of(run, main)):
        own: list[TextCell] = []
        for run in group:
            first, *rest = glyphs.words(run) or [TextCell(run.text, run.left, run.right)]
            touches = own and first.left - own[-1].right < main.height * SPACE
            own += [joined([own.pop(), first], "") if touches else first, *rest]
        for piece in _pieces(own, main.height) if shift else ():
            gap = (piece.left - words[-1].right) / main.height if words else 9
            mark = marks.raised(piece.text) if shift > 0 else marks.lowered(words[-1].text if words else "", piece.text)
            if (
                from_right and mark.startswith("^") and not (gap < SPACE and words[-1].text[-1].isdigit())
            ):  # as it stands, to the left of its word
                words.append(piece._replace(text=mark[1:] + "^"))
            # A table sets its marks a little apart, to keep its figures in line.
            elif gap < SPACE or (gap < 1.5 and mark.startswith(("^", "*", "†", "‡"))):
                words[-1] = words[-1]._replace(
                    text=words[-1].text + mark, right=piece.right if gap < SPACE else words[-1].right
                )
            else:
                words.append(piece._replace(text=mark) if words else piece)
        if not shift:
            near = words and own[0].left - words[-1].right < main.height * SPACE
            apart = own[0].text[0].isalnum() and (after_mark or own[0].text[0].isdigit()) and not from_right
            words += [joined([words.pop(), own[0]], "") if near and not apart else own[0], *own[1:]]
        after_mark = shift > 0 and words[-1].text[-1].isalnum()
    return words


def _pieces(words: Sequence[TextCell], height: float) -> list[TextCell]:
    """Marks that stand together, such as `1, 2`, are one."""
    pieces = [words[0]]
    for word in words[1:]:
        pieces.append(joined([pieces.pop(), word]) if word.left - pieces[-1].right < height / 2 else word)
    return pieces


def closed_up(words: Sequence[TextCell], height: float) -> Iterator[TextCell]:
    """In letter-spaced text, only a gap that is wider than the others parts two words."""
    for short, group in groupby(words, lambda word: len(word.text) <= 2):
        letters = list(group)
        gaps = [b.left - a.right for a, b in pairwise(letters)]
        alone = sum(len(letter.text) == 1 and letter.text.isalpha() for letter in letters)
        if not short or alone < max(4, len(letters) / 2) or median(gaps) > height * 0.7:
            yield from letters
            continue
        word, widest = letters[0], median(gaps) + height * SPACE
        for gap, letter in zip(gaps, letters[1:], strict=True):
            if gap > widest:
                yield word._replace(right=letter.left - min(gap, height / 3) if gap < widest * 3 else word.right)
            word = letter if gap > widest else joined([word, letter], "")
        yield word

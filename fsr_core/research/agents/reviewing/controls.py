"""The false claim that is hidden among those a reviewer judges: a near miss, made from the same passages."""

import random
import re
from collections.abc import Iterator, Sequence

from fsr_core.citations.rules import check_text
from fsr_core.citations.rules.facts import read_passage
from fsr_core.text.quantities import find_figures
from fsr_core.text.sentences import sentences
from fsr_core.text.words import any_of, plain
from fsr_core.workspace.sources import Evidence

ADDITIONS = ("in {} countries", "in {}% of cases", "according to {} independent audits")
_PAIRS = [("rose", "fell"), ("increased", "decreased"), ("grew", "shrank"), ("higher", "lower"), ("raised", "reduced")]
_OPPOSITES = {one: other for pair in _PAIRS for one, other in (pair, pair[::-1])}
_WAY = re.compile(rf"\b{any_of(_OPPOSITES)}\b")
_NEGATED = re.compile(r"\b(?:is|are|was|were)( not)\b(?! only)")
_MOST_PASSAGES = 6


def near_miss(evidence: Sequence[Evidence], otherwise: str, chance: random.Random) -> str:
    """A claim with its citation. Without a passage to alter, it is the sentence `otherwise` with an invented fact."""
    for item in chance.sample(evidence, min(len(evidence), _MOST_PASSAGES)):
        misses = list(_wrong_cells(item) if item.passage.is_table else _altered_sentences(item, chance))
        for miss in chance.sample(misses, len(misses)):
            # An alteration may happen to be true, and a sound reviewer must never be blamed for passing it.
            if check_text(miss, item.text).outcome != "pass":
                return f"{miss.rstrip('.。')} [{item.id}]."
    whole = [(one, f" [{item.id}]") for item in evidence[:_MOST_PASSAGES] for one in _whole_sentences(item)]
    sentence, citation = chance.choice(whole or [(otherwise, "")])
    return f"{sentence.rstrip('.。')}, {chance.choice(ADDITIONS).format(chance.randint(23, 89))}{citation}."


def _whole_sentences(item: Evidence) -> list[str]:
    prose = "" if item.passage.is_table else re.sub(r" ?\[[^][]*\]", "", plain(item.text))
    return [one for one in map(str.strip, sentences(prose)) if 20 <= len(one) <= 500]


def _altered_sentences(item: Evidence, chance: random.Random) -> Iterator[str]:
    """With the direction turned round, a negation dropped, or a figure changed."""
    for sentence in _whole_sentences(item):
        if len(ways := list(_WAY.finditer(sentence))) == 1:
            yield sentence[: ways[0].start()] + _OPPOSITES[ways[0][0]] + sentence[ways[0].end() :]
        if negated := _NEGATED.search(sentence):
            yield sentence[: negated.start(1)] + sentence[negated.end(1) :]
        figures = [f for f in find_figures(sentence) if f.role == "quantity" and not f.bound and f.number != 95]
        if figures and (first := re.compile("[1-9]").search(sentence, (f := chance.choice(figures)).start, f.end)):
            digit = (int(first[0]) + chance.randint(2, 5)) % 9 + 1
            yield f"{sentence[: first.start()]}{digit}{sentence[first.end() :]}"


def _wrong_cells(item: Evidence) -> Iterator[str]:
    """A row and a column, with the figure of another column."""
    cells = [f for f in read_passage(item.id, item.text).facts if f.position and f.is_quantity and f.row and f.column]
    for cell in cells[:40]:
        same_place = [other.value for other in cells if (other.row, other.column) == (cell.row, cell.column)]
        for other in cells:
            is_apart = all(abs(other.value - value) > abs(value) / 8 for value in same_place)
            if other.line is cell.line and other.unit == cell.unit and is_apart:
                yield f"For “{cell.row}”, “{cell.column}” shows {other.text}"

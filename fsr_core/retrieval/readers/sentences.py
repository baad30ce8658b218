"""A paragraph into sentences."""

import re
import textwrap

import sentencex

SENTENCE_MOST = 2000
PIECE_MOST = 700


def sentences(text: str) -> list[str]:
    """The sentences of a paragraph, each with the space that follows it."""
    # sentencex keeps a full stop after one Latin letter inside a sentence; the full-width marks are never in doubt.
    found = (piece for one in sentencex.segment("en", text) for piece in re.split(r"(?<=[。！？])(?=\w)", one))
    return [piece for sentence in found for piece in _bounded(sentence)]


def _bounded(sentence: str) -> list[str]:
    """Text with no sentence marks, such as a transcript, is cut between words."""
    if len(sentence) <= SENTENCE_MOST:
        return [sentence]
    return textwrap.wrap(sentence, PIECE_MOST, drop_whitespace=False, break_on_hyphens=False)

"""A paragraph into sentences, by the conventions of its language."""

import re
import textwrap
from itertools import pairwise

import sentencex

from fsr_core.text.languages import has_foreign_word, language_of
from fsr_core.text.months import MONTHS

SENTENCE_MOST = 2000
PIECE_MOST = 700

# The library breaks after these, though what they abbreviate never ends a sentence.
_LEADS_ON = re.compile(r"\b(?:[Aa]pprox|[Cc]a|rd|vs|Tsd|Mio|Mrd|Mill|Bio|m[il]n|mld|mia|tys|тыс|млн|млрд)\. $")
_ORDINAL = re.compile(r"(?<![\d.,])\d\d?\. $")
_DAY_AND_MONTH = re.compile(r"\d\.? (\w{3,5})\. $")
_DOTTED_ORDINALS = ("de", "da", "no", "fi", "cs", "hu", "tr")


def sentences(text: str, language: str = "") -> list[str]:
    """The sentences of a paragraph, each with the space that follows it. The language is the text's, unless given."""
    found = (text[start:end] for start, end in pairwise([0, *sentence_starts(text, language), len(text)]))
    return [piece for sentence in found if sentence for piece in _bounded(sentence)]


def sentence_starts(text: str, language: str = "") -> list[int]:
    """Where each sentence after the first begins."""
    if not re.search(r"[^\w\s,].*\w|\n", text, re.DOTALL):
        return []
    language = language or (language_of(text) if has_foreign_word(text) else "en")
    starts = {sentence["start_index"] for sentence in sentencex.get_sentence_boundaries(language, text)[1:]}
    # The library reads on when a digit or a small letter follows a full stop, which a full-width one never calls for,
    # and takes "May." for an abbreviation.
    starts |= {found.end() for found in re.finditer(r"[。！？] *(?=\w)|(?<=\bMay)\. (?=[A-Z])", text)}
    return sorted(start for start in starts if text[start:].strip() and not _goes_on(text, start, language))


def _goes_on(text: str, start: int, language: str) -> bool:
    before = text[max(start - 12, 0) : start]
    if _LEADS_ON.search(before) or (language in _DOTTED_ORDINALS and _ORDINAL.search(before)):
        return True
    if re.match(r"\d{4}\b", text[start : start + 5]) and (month := _DAY_AND_MONTH.search(before)):
        return month[1].lower() in MONTHS
    word = re.match(r"[^\W\d_]+(?=[ .,])", text[start : start + 30])
    return bool(language != "en" and before.endswith(". ") and word and word[0].islower())


def _bounded(sentence: str) -> list[str]:
    """Text with no sentence marks, such as a transcript, is cut between words."""
    if len(sentence) <= SENTENCE_MOST:
        return [sentence]
    return textwrap.wrap(sentence, PIECE_MOST, drop_whitespace=False, break_on_hyphens=False)

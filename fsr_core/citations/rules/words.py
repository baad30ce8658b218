"""Text as the rules compare it: without markup, and as sets of content words."""

import html
import re
import unicodedata
from functools import lru_cache
from itertools import pairwise

import sentencex

CJK = "\u4e00-\u9fff"
NEGATION = re.compile(
    r"\b(?:not(?! only| just)|no(?!\.? ?\d| (?:more|less|fewer) than)|never|none|neither|nor|cannot|without|unable"
    r"|(?:fail|refus)(?:s|e|es|ed)? to|lack(?:s|ed|ing)?|den(?:y|ies|ied)|exclud\w+|absence|failure)\b|n't\b"
    r"|没有?|并非|(?<![毫])无(?![论线人])|未(?!来)|不(?![仅但断同过足到少低超止久])|否认",
    re.IGNORECASE,
)
_WORD = re.compile(rf"([a-z][a-z&]*+\d*)|(?=([{CJK}]{{2}}))")
_CLAUSE_BREAK = re.compile(r"[;。]|,(?= (?!\d{4}\b(?! ?年)))|\b(?:while|whereas|but|(?:al)?though|versus|against)\b")
# A Chinese comma gets a space, or "2020，15%" would read as one number.
_TYPOGRAPHY = str.maketrans(
    {"−": "-", "–": "-", "‑": "-", "‐": "-", "’": "'", "‘": "'", "，": ", ", "_": " "}
    | dict.fromkeys("*`\\\u00ad\u200b\ufeff")
)
FUNCTION_WORDS = frozenset(
    """a an the and or but of in on at to for from by with as is are was were be been being it its this that these
    those which who has have had do does did will would can could may might should than then there their they we us
    our you your not no any all some also about over under more less per such other into out up down while if so only
    just each both around nearly roughly almost between after before during within across among percent million
    billion thousand another approximately last first even yet very ever compared""".split()  # noqa: SIM905
)


@lru_cache(maxsize=8192)
def plain(text: str) -> str:
    """One line, in ordinary characters, without emphasis, escapes or the marks of a block quote."""
    text = re.sub(r"&#?\w{2,7};", lambda found: html.unescape(found[0]), text)
    text = re.sub(r"\n[ \t]*+>[> \t]*+|<br ?/?>", " ", text)
    text = re.sub(r"(?<=\d)[\u00a0\u2009\u202f](?=\d{3}(?!\d))", ",", text)
    # A raised footnote number would otherwise join the figure before it.
    text = re.sub(r"(?<=[\d.,])[¹²³⁰-⁹]+", "", text)
    return " ".join(unicodedata.normalize("NFKC", text.translate(_TYPOGRAPHY)).split())


@lru_cache(maxsize=4096)
def sentences(text: str) -> tuple[str, ...]:
    return tuple(sentence.strip() for sentence in sentencex.segment("en", text))


def stem_list(text: str) -> list[str]:
    """English content words cut to a rough stem, and Chinese as pairs of characters, in order."""
    return list(filter(None, map(_stem, _WORD.findall(text.lower()))))


@lru_cache(maxsize=32768)
def _stem(found: tuple[str, str]) -> str:
    word, pair = found
    if len(word) < 2 or word in FUNCTION_WORDS:
        return pair
    return word.removesuffix("s").removesuffix("ing").removesuffix("ed").removesuffix("e")[:6]


@lru_cache(maxsize=8192)
def stems(text: str) -> frozenset[str]:
    return frozenset(stem_list(text))


@lru_cache(maxsize=8192)
def terms(text: str) -> frozenset[str]:
    """Its stems and its numbers."""
    return stems(text).union(re.findall(r"\d+(?:[.,]\d+)*", text))


@lru_cache(maxsize=8192)
def clauses(text: str) -> tuple[tuple[int, int], ...]:
    """The spans between commas, semicolons and words of contrast. The comma in a date or a number is none."""
    return tuple(pairwise([0, *(found.end() for found in _CLAUSE_BREAK.finditer(text)), len(text)]))

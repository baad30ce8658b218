"""Text as it is compared: in ordinary characters, as words, and as stems."""

import html
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

import Stemmer

KANA, HANGUL = "\u3040-\u30ff", "\uac00-\ud7af"
CJK = f"{KANA}\u3400-\u4dbf\u4e00-\u9fff{HANGUL}"
"""The scripts whose words are not told by spaces, as the inside of a character class."""
STOPWORDS = frozenset(
    """a about an and any are as at be been by can could did do does for from had has have how i if in into is it
    its may might of on or s should so than that the their them there these they this those to was we were what
    when where which who why will with would you""".split()  # noqa: SIM905
)
FUNCTION_WORDS = STOPWORDS | frozenset(
    """but being then us our your not no all some also over under more less per such other out up down while only just
    each both around nearly roughly almost between after before during within across among percent million billion
    thousand another approximately last first even yet very ever compared""".split()  # noqa: SIM905
)
# A Chinese comma gets a space, or "2020，15%" would read as one number.
_TYPOGRAPHY = str.maketrans(
    {"−": "-", "–": "-", "‑": "-", "‐": "-", "’": "'", "‘": "'", "，": ", ", "_": " ", "٫": ".", "٬": ","}
    | dict.fromkeys("*`\\\u00ad\u200b\ufeff")
)


@lru_cache(maxsize=8192)
def plain(text: str) -> str:
    """One line, in ordinary characters, without emphasis, escapes or the marks of a block quote."""
    text = re.sub(r"&#?\w{2,7};", lambda found: html.unescape(found[0]), text)
    text = re.sub(r"\n[ \t]*+>[> \t]*+|<br ?/?>", " ", text)
    text = re.sub(r"(?:(?<=\b10)|(?<=[x×]10))(?=[⁻¹²³⁰-⁹])", "^", text)
    text = re.sub(r"(?<=\d)_(?=\d\b)", "^", text)
    # Typeset papers leave a space after a minus sign.
    text = re.sub(r"(?<![\d%)] )(?<![\d%)])−\s(?=\d)", "-", text)
    # A raised footnote number would otherwise join the figure before it.
    text = re.sub(r"(?<=[\d.,])[¹²³⁰-⁹]+", "", text)
    return " ".join(unicodedata.normalize("NFKC", text.translate(_TYPOGRAPHY)).replace("−", "-").split())


def with_bigrams(text: str) -> str:
    """Chinese, Japanese and Korean runs as overlapping pairs of characters, with spaces between."""
    return re.sub(
        f"[{CJK}]+", lambda run: f" {' '.join(run[0][n : n + 2] for n in range(max(len(run[0]) - 1, 1)))} ", text
    )


def search_words(text: str) -> list[str]:
    """Its words in lower case and in order, without stop words."""
    return [word for word in re.findall(r"[^\W_]+", with_bigrams(text.lower())) if word not in STOPWORDS]


@lru_cache(maxsize=65536)
def stem(word: str, language: str = "en") -> str:
    """The Snowball stem, in lower case. A word of a language that has no stemmer stays whole."""
    with suppress(KeyError):
        # A stemmer holds state, so threads cannot share one.
        return str(Stemmer.Stemmer(language, 0).stemWord(word.lower()))
    return word.lower()


def any_of(words: Iterable[str]) -> str:
    """A pattern for the longest of these words."""
    return f"(?:{'|'.join(map(re.escape, sorted(set(words), key=lambda word: (-len(word), word))))})"

"""Which language a text is in, and the locale data (CLDR, through Babel) of the languages that are told apart."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from babel import Locale

from fsr_core.text.words import CJK, HANGUL, KANA, STOPWORDS

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

LANGUAGES = tuple("en de fr es pt it nl sv da no fi pl cs hu ro tr id vi ru uk el ar he hi th zh ja ko".split())  # noqa: SIM905
_ONLY_ENGLISH = {word for word in STOPWORDS if len(word) > 2} - {"are", "for", "had", "have", "may", "was", "will"}
# The commonest words that the other languages write without an accent.
_NOT_ENGLISH = frozenset(
    """der die das und von im mit ist den des de du la le les et en un une el los las y del por que e da dos em com di
    il che het een van op och att av som og af er til det ja oli w z na se si cu az egy ve bir ile dan yang
    dari""".split()  # noqa: SIM905
)
_SAMPLE = 2000


@lru_cache(maxsize=8192)
def language_of(text: str, default: str = "en") -> str:
    """The code of one of LANGUAGES, or `default` for a text that does not tell, such as a few names or numbers."""
    sample = text[:_SAMPLE]
    unspaced, words = re.findall(f"[{CJK}]", sample), re.findall(rf"[^\W\d_{CJK}]+", sample.lower())
    if len(unspaced) > len(words) / 2:
        return "ko" if re.search(f"[{HANGUL}]", sample) else "ja" if re.search(f"[{KANA}]", sample) else "zh"
    if _is_plainly_english(words, expected=default == "en"):
        return "en"
    if not words:
        return default
    chances = dict(_identifier().rank(" ".join(words)))
    best = max(chances, key=chances.__getitem__)
    # Related languages share the odds between them, and the labels of an English table often look like any language.
    is_clear = chances[best] > 0.35 and chances[best] > (80 if sample.isascii() else 20) * chances["en"]
    return str(best) if is_clear or (best == "en" and chances[best] > 0.6) else default


def has_foreign_word(text: str) -> bool:
    """Far quicker than `language_of`. Prose in another language than English has one within a line or two."""
    sample = text[:_SAMPLE].lower()
    return not _NOT_ENGLISH.isdisjoint(sample.split()) or any(map(str.isalpha, re.findall(r"[^\0-\x7f]", sample)))


def _is_plainly_english(words: list[str], *, expected: bool) -> bool:
    """This spares nearly all English texts the half second that the model takes to load."""
    english = sum(map(_ONLY_ENGLISH.__contains__, words))
    if english * 12 > len(words):
        return True
    foreign = sum(word in _NOT_ENGLISH or not word.isascii() for word in words)
    return expected and english + sum(map(words.count, ("of", "to", "our", "not"))) > 3 * foreign


@cache
def locale(language: str) -> Locale:
    return Locale.parse(language)


@cache
def _identifier() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(LANGUAGES)
    return identifier

"""The ways a number is spelled: digits with their separators, words, Chinese characters, and words of scale."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from babel.numbers import get_decimal_symbol

from fsr_core.text.languages import LANGUAGES, language_of, locale
from fsr_core.text.lexicon import VOCABULARY, Lexicon, spelled
from fsr_core.text.words import CJK, any_of

_ONES = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: n for n, word in enumerate(f"{_ONES} seventeen eighteen nineteen".split())}
_WORDS |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_COUNTING = {word: n for words in VOCABULARY["counting"].values() for n, word in enumerate(words.split(), 2)}
_CHINESE_DIGITS = {char: n for n, char in enumerate("零一二三四五六七八九")} | {"两": 2, "〇": 0}
_MULTIPLIERS = {"hundred": 100, "dozen": 12, "十": 10, "百": 100, "千": 1000}
_GROUPS = {"thousand": 1e3, "万": 1e4, "亿": 1e8}

DIGITS = (
    r"(?:[1-9]\d{0,2}(?:(?:,\d\d){0,3}(?:,\d{3}){1,6}(?:[.·]\d{1,9})?|(?:\.\d{3}){1,5},\d{1,9}|(?:\.\d{3}){2,5}"
    r"|(?:[ ']\d{3}){1,5}(?:[.,·]\d\d?)?(?![.,]?\d))|\d{1,9},\d{1,9}(?![.,]?\d))(?!\d)"
    r"|\d{1,24}(?:[.·]\d{1,12})?|\.\d{1,9}"
)
_WORD = rf"(?:{'|'.join(_WORDS)})\b"
_AND = "[ -](?:and[ -])?"
_ENGLISH = (
    rf"(?:{_WORD}|(?:half )?a(?= (?:hundred|thousand|dozen|[mb]illion|trillion)\b))"
    rf"(?:(?<=ty)[ -]{_WORD}|[ -](?:hundred|dozen)\b(?:{_AND}{_WORD})?|[ -]thousand{_AND}{_WORD}"
    r"| and a half){0,8}"
)
_CHINESE = (
    r"(?<![数几第零〇一二两三四五六七八九十百千万])[一二两三四五六七八九十]"
    r"(?:[零〇一二两三四五六七八九十百千]|[万亿](?=[零一二两三四五六七八九])|点(?=[零一二三四五六七八九])){0,16}"
)
# Numbers that can be read in one way only, and so tell which mark their text uses.
_TELLING = {
    mark: re.compile(
        rf"(?<![\d.,])(?:\d+[{mark}](?:\d\d?|\d{{4}})|[\d{other}]+[{other}]\d{{3}}[{mark}{other}]\d+)(?![.,]?\d)"
    )
    for mark, other in (".,", ",.")
}
_LOOKS_FOREIGN = re.compile(
    r"[^\W\x00-\x7fμ]|\d,\d\d?\b|\d[. ]\d{3}\b|\b(?:de[rnslt]?|di|en|em|mil|van|och)\b", re.IGNORECASE
)


@dataclass(frozen=True)
class Notation:
    """How a text writes its numbers."""

    language: str = "en"
    decimal_mark: str = "."


@lru_cache(maxsize=4096)
def notation_of(text: str, language: str = "en") -> Notation:
    """By the text's own numbers where they tell, or else by its language. `language` is for a text that has none."""
    # The few words of a table or a short sentence seldom tell, so they are asked only when something looks foreign.
    if ("|" not in text and len(text) > 100) or _LOOKS_FOREIGN.search(text):
        language = language_of(text, language)
    usual = get_decimal_symbol(locale(language))
    other = "," if usual == "." else "."
    # One number against its language's habit may be a section's, and `[9,11]` is two footnotes.
    text = re.sub(r"\[[\d, -]+\]", "", text)
    against, following = (len(_TELLING[mark].findall(text)) for mark in (other, usual))
    return Notation(language, other if against > following + (" " in text.strip()) else usual)


def number_words(language: str) -> str:
    """A pattern for a number in words."""
    own = VOCABULARY["counting"].get(language, "").split()
    return rf"\b{any_of(own)}\b" if own else rf"(?<![a-z]){_ENGLISH}|{_CHINESE}"


def read_number(written: str, decimal_mark: str = ".") -> tuple[float, int]:
    """Its value, and how many decimals it shows. Only `1,234` and `1.234` need the mark to tell."""
    if written[-1].isdecimal():
        *groups, last = re.split("([.,])", re.sub("[ ']", "", written.replace("·", ".")))
        marks, whole = groups[1::2], "".join(groups[::2])
        could_group = len(last) == 3 and re.fullmatch(r"[1-9]\d{0,2}[.,]\d+", written)
        if not marks or marks.count(marks[-1]) > 1 or (could_group and marks[-1] != decimal_mark):
            return float(whole + last), 0
        return float(f"{whole}.{last}"), len(last)
    if written.lower() == "half a":
        return 0.5, 1
    whole, _, decimals = written.lower().replace(" and a half", "点五").partition("点")
    total = group = digit = 0.0
    for token in re.findall(rf"[{CJK}]|\w+", whole):
        if token in _MULTIPLIERS:
            group, digit = group + (digit or 1) * _MULTIPLIERS[token], 0
        elif token in _GROUPS:
            total, group, digit = total + (group + digit) * _GROUPS[token], 0, 0
        else:
            digit += _WORDS.get(token) or _CHINESE_DIGITS.get(token) or _COUNTING.get(token) or token == "a"
    fraction = "".join(str(_CHINESE_DIGITS[char]) for char in decimals if char in _CHINESE_DIGITS)
    return total + group + digit + float(f"0.{fraction}"), len(fraction)


@cache
def scale_words(language: str) -> Lexicon[float]:
    """A word that is one language's alone is read in any text. A `Billion` is what the text's language makes it."""
    long = {word: scale for other in reversed(LANGUAGES) for word, scale in _compact(other, "long").items()}
    foreign = {word: scale for word, scale in long.items() if len(word) > 4 or re.match(f"[{CJK}]", word)}
    listed = spelled((float(scale), words) for scale, words in VOCABULARY["scales"].items())
    short = {word: scale for word, scale in _compact(language, "short").items() if word[1:] and word != "bn"}
    # French has a `billion` of 1e12, but English figures stand in French texts more often than it does.
    return Lexicon(foreign | listed | short | ({} if language == "fr" else _compact(language, "long")))


@cache
def _compact(language: str, width: str) -> dict[str, float]:
    """From CLDR's patterns for large numbers, such as `00 Millionen` for 10000000."""
    return {
        word: int(size) / 10 ** (form.pattern.count("0") - 1)
        for forms in locale(language).compact_decimal_formats[width].values()
        for size, form in forms.items()
        if "0" in form.pattern and (word := " ".join(re.sub("[0'.\u200f]", "", form.pattern).lower().split()))
    }

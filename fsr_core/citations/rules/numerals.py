"""The ways a number is spelled: digits, English words and Chinese characters."""

import re

_ONES = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: n for n, word in enumerate(f"{_ONES} seventeen eighteen nineteen".split())}
_WORDS |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_CHINESE_DIGITS = {char: n for n, char in enumerate("零一二三四五六七八九")} | {"两": 2, "〇": 0}
_MULTIPLIERS = {"hundred": 100, "dozen": 12, "十": 10, "百": 100, "千": 1000}
_GROUPS = {"thousand": 1e3, "万": 1e4, "亿": 1e8}
SCALES = {
    **dict.fromkeys(("thousand", "k", "千"), 1e3),
    **dict.fromkeys(("million", "mn", "mln", "mm", "m", "百万"), 1e6),
    **dict.fromkeys(("billion", "bn", "bln", "b", "十亿"), 1e9),
    **dict.fromkeys(("trillion", "tn", "trn", "t", "万亿"), 1e12),
    **{"万": 1e4, "十万": 1e5, "lakh": 1e5, "千万": 1e7, "crore": 1e7, "亿": 1e8, "百亿": 1e10, "千亿": 1e11},
}

DIGITS = (
    r"\d{1,3}(?:(?:,\d\d){0,3}(?:,\d{3}){1,6}(?:\.\d{1,9})?|(?:\.\d{3}){1,5},\d\d?|(?:\.\d{3}){2,5}|(?: \d{3}){0,4} 000"
    r"|,\d\d?(?!,\d))(?!\d)|\d{1,24}(?:\.\d{1,12})?|\.\d{1,9}"
)
_WORD = rf"(?:{'|'.join(_WORDS)})\b"
ENGLISH = (
    rf"(?:{_WORD}|(?:half )?a(?= (?:hundred|thousand|dozen|[mb]illion|trillion)\b))"
    rf"(?:(?<=ty)[ -]{_WORD}| (?:hundred|dozen)\b(?: (?:and )?{_WORD})?| thousand (?:and )?{_WORD}| and a half){{0,8}}"
)
CHINESE = (
    r"(?<![数几第零〇一二两三四五六七八九十百千万])[一二两三四五六七八九十]"
    r"(?:[零〇一二两三四五六七八九十百千]|[万亿](?=[零一二两三四五六七八九])|点(?=[零一二三四五六七八九])){0,16}"
)


def read_number(written: str) -> tuple[float, int]:
    """Its value, and how many decimals it shows."""
    if written[-1].isdecimal():
        if re.search(r",\d\d?$|\..*\.", written):
            written = written.replace(".", "").replace(",", ".")
        written = re.sub("[, ]", "", written)
        return float(written), len(written.partition(".")[2])
    if written.lower() == "half a":
        return 0.5, 1
    whole, _, decimals = written.lower().replace(" and a half", "点五").partition("点")
    total = group = digit = 0.0
    for token in re.findall(r"[a-z]+|\w", whole):
        if token in _MULTIPLIERS:
            group, digit = group + (digit or 1) * _MULTIPLIERS[token], 0
        elif token in _GROUPS:
            total, group, digit = total + (group + digit) * _GROUPS[token], 0, 0
        else:
            digit += _WORDS.get(token) or _CHINESE_DIGITS.get(token) or token == "a"
    fraction = "".join(str(_CHINESE_DIGITS[char]) for char in decimals if char in _CHINESE_DIGITS)
    return total + group + digit + float(f"0.{fraction}"), len(fraction)

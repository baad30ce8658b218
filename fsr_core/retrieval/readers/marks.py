"""Characters that mean something else than their code says: raised and lowered marks, and symbol fonts."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

TICKED, UNTICKED = "☒", "☐"
STRUCK, HIDDEN = "struck-out text", "hidden text"
"""Two reasons why text is left out."""

_MARK = re.compile(r"[(\[]?([-−–+]?\d{1,3}|[a-z])[)\]]?")
_SYMBOL = dict(
    zip(
        [
            *range(0x41, 0x5B),
            *range(0x61, 0x7B),
            *b'"$-@\xa2\xa3\xa5\xab\xac\xad\xae\xaf\xb0\xb1\xb2\xb3\xb4\xb7\xb8\xb9\xba\xbb\xd2\xd3\xd4\xd6\xd7\xde\xe5',
        ],
        "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖαβχδεφγηιϕκλµνοπθρστυϖωξψζ∀∃−≅′≤∞↔←↑→↓°±″≥×•÷≠≡≈®©™√⋅⇒∑",
        strict=True,
    )
)
_WINGDINGS = {
    **dict.fromkeys(b"x\xfd\xfe", TICKED),
    **dict.fromkeys(b"opqr\xa8", UNTICKED),
    **dict.fromkeys(b"lnuv\x9f\xa7\xd8", "•"),
    **dict(zip(b"\xfb\xfc\xdf\xe0\xe1\xe2\xe7\xe8\xe9\xea", "✗✓←→↑↓←→↑↓", strict=True)),
}
_WINGDINGS_2 = {**dict.fromkeys(b"QRST", TICKED), **dict.fromkeys(b"\xa3*", UNTICKED), ord("O"): "✗", ord("P"): "✓"}
_FONTS = {"symbol": _SYMBOL, "symbolmt": _SYMBOL, "wingdings": _WINGDINGS, "wingdings2": _WINGDINGS_2}


def raised(text: str) -> str:
    """A footnote mark or an exponent is written `^1`, so that it is neither a figure nor a digit of one."""
    marks = [_MARK.fullmatch(part) for part in re.split(r"\s*,\s*|(?<=[)\]])\s*(?=[(\[])|\s+", text.strip(" ,"))]
    if all(marks):
        return "".join(f"^{mark[1]}" for mark in marks if mark).replace("−", "-").replace("–", "-")
    return f"^{text.strip()}" if re.match(r"\s*[-−–+.,]?\d", text) else text


def lowered(before: str, text: str) -> str:
    """CO2 stays one word, but the 2 under 101 is no digit of it."""
    return f"_{text}" if before[-1:].isdigit() and re.match(r"[.,]?\d", text) else text


def in_font(text: str, font: str) -> str:
    """What a symbol font shows: its `m` is µ. Programs also store such a character as U+F06D."""
    table = _table_of(font)
    if table is None:
        return text
    codes = (ord(letter) - 0xF000 * ("\uf020" <= letter <= "\uf0ff") for letter in text)
    return "".join(table.get(code, chr(code)) for code in codes)


@lru_cache(maxsize=256)
def _table_of(font: str) -> dict[int, str] | None:
    return _FONTS.get(re.sub(r"^\w{6}\+|[ \"'-]|regular|,.*", "", font.lower()))


def written(pieces: Iterable[tuple[str, int]]) -> str:
    """Pieces of one paragraph, each raised (1), lowered (-1) or neither (0)."""
    line, after_mark = "", False
    for shift, group in groupby((piece for piece in pieces if piece[0]), itemgetter(1)):
        text = "".join(text for text, _ in group)
        if shift > 0 and line.strip() and text.strip():
            text = raised(text) + " " * text[-1].isspace()
        elif shift > 0:
            text = text.lstrip(",") or text
        elif shift < 0:
            text = lowered(line, text)
        line += " " * (after_mark and text[0].isalnum()) + text
        after_mark = shift > 0 and text[-1].isalnum()
    return line

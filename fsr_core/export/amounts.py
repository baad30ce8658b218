"""The one figure that a table cell states, for aligning, charting and spreadsheets."""

import re
import unicodedata
from dataclasses import dataclass

from fsr_core.citations.rules.numerals import SCALES

CURRENCY = r"(?:US|HK|AU?|CA?)?\$|[€£¥₹₩]|USD|EUR|GBP|JPY|CNY|RMB|CHF"
SCALE = r"(?i:thousand|[mb]illion|trillion|[mbt]n)|[十百千万]?亿|[十百千]?万"
_CELL = re.compile(
    rf"""(?P<about>[~≈约]\ ?)?(?P<sign>[-+])?(?P<open>\()?(?P<currency>{CURRENCY})?\ ?(?P<inner>[-+(])?
    (?P<digits>\d[\d.,]*(?:\ \d{{3}}(?![^\W\d])[\d.,]*)*|\.\d+)(?P<close>\))?
    \ ?(?P<scale>(?:{SCALE}|(?(currency)[kKmMbBT]|(?!)))(?![A-Za-z]))?\ ?(?P<unit>%|[€×]|[^\W\d_]{{1,8}}|)(?P<last>\))?
    \ ?(?:\((?P<aside>[^()]*)\))?""",
    re.VERBOSE,
)
_POINT = re.compile(r"(?:[1-9]\d{0,2}(?:[, ]\d{3})+|[1-9]\d*|0)?(?:\.\d+)?")
_COMMA = re.compile(r"(?:[1-9]\d{0,2}(?:[. ]\d{3})+|[1-9]\d*|0)(?:,\d+)?")
_BLANK = re.compile(r"(?i)[-—/]*|n[/.]?[am]\.?|none|not \w+|不适用|无")


@dataclass(frozen=True)
class Amount:
    value: float
    """With its sign, and without its scale."""
    decimals: int
    grouped: bool
    currency: str
    scale: str
    """As written, such as `billion`."""
    unit: str
    about: bool
    aside: str
    """What follows in brackets, such as the `+41%` of `83.0 (+41%)`."""

    @property
    def factor(self) -> float:
        return SCALES.get(self.scale.lower(), 1)


def read_amount(cell: str, *, decimal_comma: bool = False) -> Amount | None:
    """None for words, ranges and dates. Where the language has a decimal comma, `1.234` is ambiguous and also None."""
    found = _CELL.fullmatch(_normal(cell))
    if not found or bool(found["open"] or found["inner"] == "(") != bool(found["close"] or found["last"]):
        return None
    digits = found["digits"]
    readings = [
        re.sub(f"[^\\d{mark}]", "", digits).replace(mark, ".")
        for mark, pattern in ((".", _POINT), (",", _COMMA))
        if pattern.fullmatch(digits)
    ]
    # A spreadsheet keeps 15 digits, and a longer number is an identifier.
    if not readings or (decimal_comma and len(set(readings)) > 1) or len(readings[0]) > 15:
        return None
    negative = "-" in (found["sign"], found["inner"])
    bracketed = bool(found["close"] or found["last"]) and "+" not in (found["sign"], found["inner"])
    return Amount(
        value=float(readings[0]) * (-1 if negative or bracketed else 1),
        decimals=len(readings[0].partition(".")[2]),
        grouped=len(digits) > len(readings[0]),
        currency=found["currency"] or "",
        scale=found["scale"] or "",
        unit=found["unit"],
        about=bool(found["about"]),
        aside=found["aside"] or "",
    )


def is_blank(cell: str) -> bool:
    return bool(_BLANK.fullmatch(_normal(cell)))


def _normal(cell: str) -> str:
    # Without this, NFKC would turn the footnote mark of `12²` into a digit.
    cell = re.sub("[⁰¹²³⁴-⁹]", "^", cell)
    return " ".join(re.sub("[−–]", "-", unicodedata.normalize("NFKC", cell)).split())

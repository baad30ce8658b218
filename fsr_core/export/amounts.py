"""The one figure that a table cell states, with its units as they are written, for charts and spreadsheets."""

import re
from dataclasses import dataclass

from fsr_core.text.lexicon import LETTER
from fsr_core.text.numerals import DIGITS, Notation, scale_words
from fsr_core.text.quantities import read_cell
from fsr_core.text.units import currency_words
from fsr_core.text.words import plain

_CELL = re.compile(
    rf"(?P<about>[~≈约] ?)?(?P<figure>(?P<before>[^\d<>≤≥]{{0,7}}?)(?P<digits>{DIGITS})(?P<after>[^\d(]{{0,20}}?))"
    r" ?(?:\((?P<aside>[^()]*)\))?"
)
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
        figure = read_cell(f"$1 {self.scale}")
        return figure.scale if figure else 1


def read_amount(cell: str, *, decimal_comma: bool = False) -> Amount | None:
    """None for words, ranges and dates. Where the language has a decimal comma, `1.234` is ambiguous and also None."""
    # A footnote's mark must not be lost, and a spreadsheet keeps 15 digits: a longer number is an identifier.
    found = None if re.search(r"[⁰¹²³⁴-⁹]|\d{16}|^0\d", cell) else _CELL.fullmatch(plain(cell))
    if not found:
        return None
    after = found["after"].replace(")", "").strip()
    # Any one word may be a unit, such as "stores", whether or not it can be converted.
    scale, _ = (
        written_units(after)
        if after[1:] or not found["before"].strip("(-+ ")
        else (re.sub("[^kKmMbBT]", "", after), "")
    )
    scale = scale if after.startswith(scale) else ""
    unit = after.removeprefix(scale).strip()
    known = found["figure"].replace(unit, "") if unit.isalpha() else found["figure"]
    figure, other = (read_cell(known, Notation(decimal_mark=mark)) for mark in ".,")
    if not (figure and other) or " " in unit or (decimal_comma and figure.number != other.number):
        return None
    return Amount(
        value=figure.number * (figure.sign or 1),
        decimals=figure.decimals,
        grouped=len(re.findall(r"\D", found["digits"])) > bool(figure.decimals),
        currency=found["before"].strip("(-+△▲ "),
        scale=scale,
        unit=unit.rstrip("-"),
        about=bool(found["about"]),
        aside=found["aside"] or "",
    )


def written_units(label: str) -> tuple[str, str]:
    """The first scale and the first currency sign or code that a text names, as it writes them."""
    scale = currency = ""
    for start in (found.start() for found in re.finditer(rf"(?<!{LETTER})[^\s-]", label)):
        end = start
        while not scale and (word := scale_words("en").at(label, end)):
            end = word[1]
        scale = scale or re.sub("(?<=[nd])s$", "", label[start:end])
        if not currency and (sign := currency_words("en").at(label, start)):
            currency = "".join(re.findall(r"^[A-Z]*[^\w\s]?$", label[start : sign[1]]))
    return scale, currency


def is_blank(cell: str) -> bool:
    return bool(_BLANK.fullmatch(plain(cell)))

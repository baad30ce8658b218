"""The names of months, in every language that is told apart."""

from fsr_core.text.languages import LANGUAGES, locale
from fsr_core.text.words import any_of


def _names(languages: tuple[str, ...], width: str) -> dict[str, int]:
    return {
        name.rstrip("."): month
        for language in reversed(languages)
        for context in ("format", "stand-alone")
        for month, name in locale(language).months[context][width].items()
        if name.rstrip(".").isalpha() and language not in ("zh", "ja", "ko")
    }


_ENGLISH = _names(("en",), "wide") | _names(("en",), "abbreviated") | {"Sept": 9}
_WIDE, _SHORT = _names(LANGUAGES, "wide"), _names(LANGUAGES, "abbreviated")
MONTHS = {name.lower(): month for name, month in (_SHORT | _WIDE | _ENGLISH).items()}
"""Every name and abbreviation, in lower case and without a full stop, with its number."""
MONTH_WORDS = frozenset(name.lower() for name in _WIDE | _ENGLISH)
"""Those that are a month wherever they stand. The rest, such as `set` and `ago`, are also ordinary words."""
MONTH = (
    rf"(?:(?=[^\W\d_]{{3}})(?<![^\W\d_])(?:{any_of(_WIDE | _ENGLISH)}"
    rf"|(?=[A-Z]+\.?\s\d\d?,?\s\d{{4}}){any_of(map(str.upper, _ENGLISH))}"
    rf"|(?=\w+\.?\s(?:de\s)?(?:19|20)\d\d(?!\d))"
    rf"(?i:{any_of(set(MONTHS) - {'ago', 'set', 'out', 'led', 'pro', 'gen'})}))"
    r"(?![^\W\d_])\.?)"
)
"""A pattern for a month's name as its language writes it, or in any case and abbreviated before a year."""


def month_number(name: str) -> int:
    """From 1 to 12, or 0 for a word that is no month."""
    return MONTHS.get(name.lower().rstrip("."), 0)

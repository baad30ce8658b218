"""Units of measure and rate bases, as in `mg/kg`, `barrels a day` and `per 100,000`. Pint converts them."""

import re
from dataclasses import dataclass
from functools import cache
from math import prod
from typing import Any

from fsr_core.text.languages import locale
from fsr_core.text.lexicon import VOCABULARY, Lexicon, spelled
from fsr_core.text.words import plain

_DAYS = {"day": 1, "week": 7, "month": 365.25 / 12, "year": 365.25, "decayear": 3652.5}
_SECONDS = {"second": 1.0, "minute": 60.0, "hour": 3600.0} | {unit: days * 86400.0 for unit, days in _DAYS.items()}
TIME_UNITS = tuple(_SECONDS)


@dataclass(frozen=True)
class Measure:
    unit: str = ""
    """As Pint names it."""
    per: tuple[str, ...] = ()
    """What it is a rate of: units, or a count such as `100000`."""

    def __bool__(self) -> bool:
        return bool(self.unit or self.per)

    def __str__(self) -> str:
        return " per ".join([self.unit.replace("_", " ").replace("**", "^"), *self.per]).strip()

    @property
    def out_of(self) -> str:
        """The `1000` of a plain `per 1,000`, or nothing."""
        return next(filter(str.isdigit, self.per[:1]), "") if not self.unit else ""

    def factor_to(self, other: "Measure") -> float | None:
        """What turns a number in this measure into one in the other. None where they measure different things.

        What only one of them says is taken to hold for both.
        """
        same_unit = self.unit == other.unit or not (self.unit and other.unit)
        if same_unit and (self.per == other.per or not (self.per and other.per)):
            return 1.0
        (ours, our_size), (theirs, their_size) = (_base(each.unit or self.unit or other.unit) for each in (self, other))
        our_bases, their_bases = (dict(map(_base, each.per)) for each in (self, other))
        shared = our_bases.keys() & their_bases.keys()
        if ours != theirs or (our_bases and their_bases and not shared):
            return None
        return our_size / their_size * prod(their_bases[kind] / our_bases[kind] for kind in shared)


NO_MEASURE = Measure()


@cache
def measure_words(language: str) -> Lexicon[Measure]:
    keys = {key: unit for unit, keys in VOCABULARY["measures"].items() for key in keys.split()}
    names = {
        name: keys[key] for each in ("zh", "ja", "ko", "en", language) for key in keys for name in unit_names(each, key)
    }
    symbols = {
        prefix + symbol: prefix.replace("μ", "u") + symbol
        for symbol, prefixes in VOCABULARY["symbols"]["prefixed"].items()
        for prefix in ("", *prefixes.split())
    }
    names |= spelled(VOCABULARY["names"].items())
    symbols |= spelled(VOCABULARY["symbols"]["others"].items())
    rates = {word: rate.split("/") for word, rate in spelled(VOCABULARY["rates"].items()).items()}
    rates |= {f"{a} {name}": ["", unit] for name, unit in names.items() if name.isascii() for a in ("a", "an")}
    for key, unit in keys.items():
        forms = locale(language)._data["unit_patterns"].get(key, {})
        # Cyrillic has symbols of its own, and most languages a phrase for a rate, such as `al giorno`.
        names |= dict.fromkeys(
            re.findall(r"^\{0\}\s([а-я]{2,}\d?)$", plain(forms.get("short", {}).get("other", ""))), unit
        )
        if language != "en" and (rate := re.fullmatch(r"\{0\} (\w+ \w+)", plain(forms.get("long", {}).get("per", "")))):
            rates[rate[1]] = ["", unit]
    return Lexicon(
        {name: Measure(unit) for name, unit in names.items()}
        | {w: Measure(u, (per,)) for w, (u, per) in rates.items()},
        {symbol: Measure(unit) for symbol, unit in symbols.items()},
    )


def unit_names(language: str, key: str) -> list[str]:
    """The words for one of CLDR's units, such as `Tonne` and `Tonnen` for `mass-tonne`."""
    forms = locale(language)._data["unit_patterns"].get(key, {}).get("long", {})
    names = (pattern[3:].strip() for count, pattern in forms.items() if count != "per" and pattern.startswith("{0}"))
    return [" ".join(name.split()) for name in names if name and not (name.isascii() and len(name) < 2)]


@cache
def _base(unit: str) -> tuple[str, float]:
    """Its dimension, and its size in base units."""
    if not unit or unit[0].isdigit():
        return "count", float(unit or 1)
    # Many reports measure nothing but time, and Pint takes a third of a second to load.
    if unit in _SECONDS:
        return "[time]", _SECONDS[unit]
    quantity = _registry().Quantity(1, unit).to_base_units()
    return str(quantity.dimensionality), float(quantity.magnitude)


@cache
def _registry() -> Any:
    import pint

    registry: Any = pint.UnitRegistry()
    # A temperature may be a level or a difference, which convert differently, so the two scales are kept apart.
    for unit in ("IU", "celsius_degree", "fahrenheit_degree"):
        registry.define(f"{unit} = [{unit}]")
    registry.define("ppb = 1e-9")
    for name, power in (("Mcf", 3), ("MMcf", 6), ("Bcf", 9), ("Tcf", 12)):
        registry.define(f"{name} = 1e{power} * foot ** 3")
    return registry

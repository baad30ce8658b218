"""The period that a question asks about, and how well a source fits it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Self

from fsr_core.retrieval.questions import SINCE
from fsr_core.text.periods import scan_periods
from fsr_core.workspace.profiles.profile import Profile
from fsr_core.workspace.source_file import Source

LIKELY, POSSIBLE, UNLIKELY = 0.85, 0.7, 0.6
"""How a source's fit, at best 1, falls off. A passage's score is multiplied by it."""


@dataclass(frozen=True)
class AskedPeriod:
    years: range = range(0)
    quarter: int = 0
    month: int = 0
    fiscal: bool = False

    @classmethod
    def of(cls, text: str, newest: int = 0) -> Self:
        """A period such as "since 2020" runs to the year of the `newest` source."""
        periods, undated = scan_periods(text)
        years, quarters, months = ({p.value for p in periods if p.facet == f} for f in ("year", "quarter", "month"))
        if not years:
            return cls()
        fiscal = any(period.fiscal for period in periods)
        if len(years) == 1 and newest > min(years) and SINCE.search(undated):
            return cls(range(min(years), newest + 1), fiscal=fiscal)
        return cls(range(min(years), max(years) + 1), max(quarters, default=0), max(months, default=0), fiscal)

    def __bool__(self) -> bool:
        return bool(self.years)

    def __str__(self) -> str:
        years = _from_to(self.years)
        return f"Q{self.quarter} {years}" if self.quarter and len(self.years) == 1 else years

    def fit(self, profile: Profile) -> float:
        """0 for a report that can say nothing of it. A report also gives earlier figures, and an outlook."""
        period, year = profile.period, profile.year
        if year is None:
            return LIKELY
        if not is_report(profile):
            that_month = profile.published.startswith(f"{self.years[-1]}-{self.month:02}")
            return 1 if that_month else POSSIBLE if year in self.years else UNLIKELY
        fits = [self._fit(year, period.quarter or 0, profile)]
        if period.end and not self.fiscal:
            middle = period.end - timedelta(days=15 * (period.months or 3))
            quarter = (middle.month + 2) // 3 if period.quarter or period.months == 3 else 0
            fits.append(0.95 * self._fit(middle.year, quarter, profile))
        return max(fits)

    def is_in(self, profile: Profile) -> bool:
        """Whether a report gives figures for it: for its own period, or as the earlier years beside that."""
        ended, back = profile.period.end, 2 if _is_annual(profile) else 1
        years = {profile.year or 0, *([ended.year] if ended else [])}
        return any(0 <= year - asked <= back for year in years for asked in self.years)

    def _fit(self, year: int, quarter: int, profile: Profile) -> float:
        annual, end = _is_annual(profile), profile.period.end
        if year not in self.years:
            return POSSIBLE if 0 < year - self.years[-1] <= 2 else UNLIKELY if year == self.years[0] - 1 else 0
        if self.month and end:
            exact = end.month == self.month
        else:
            exact = 0 < quarter == self.quarter or (annual and self.quarter in (0, 4))
        return (1 if exact else LIKELY if annual else POSSIBLE) * (1 if year == self.years[-1] else LIKELY)


def is_report(profile: Profile) -> bool:
    """Whether it is about a period, and does not only have a date."""
    return bool(profile.period.end or profile.period.fiscal_year)


def years_of(sources: Iterable[Source]) -> str:
    """Such as `2019–2023`. Empty when none is dated."""
    return _from_to([year for source in sources if (year := source.profile.year)])


def _from_to(years: Sequence[int]) -> str:
    return "–".join(dict.fromkeys(map(str, (min(years), max(years))))) if years else ""


def _is_annual(profile: Profile) -> bool:
    period = profile.period
    return period.quarter == 4 or (not period.quarter and (period.months or 12) >= 12)

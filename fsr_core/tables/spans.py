"""The stretch of time, or the day, that a figure is for."""

import calendar
import re
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache

from fsr_core.text.periods import scan_periods
from fsr_core.text.words import plain, search_words
from fsr_core.workspace.profiles.profile import ReportingPeriod

# What may stand beside a period in a column's header without making it the column of a part, a plan or a change.
_AROUND_A_PERIOD = frozenset(
    search_words("ended ending end year years fiscal period unaudited audited actual total zum am au al 年 年度 末 止")
)
_THE_WHOLE = {"subsidiary", "subsidiaries", "companies"}
_FOOTNOTE = re.compile(r"\(\w\)|[*†]|\^[\w,]+")
_ENDED = re.compile(r"(?i)\bend(?:ed|ing)\b")


@dataclass(frozen=True)
class Span:
    """Each field is 0 when it is not known."""

    year: int = 0
    month: int = 0
    day: int = 0
    months: int = 0
    """Its length. A balance on a day has none."""
    quarter: int = 0
    fiscal_year: int = 0

    @property
    def ends(self) -> int:
        """The nearest end of a month, counted from year 0, so that years of 52 and 53 weeks line up."""
        return self.year * 12 + (self.month or self.quarter * 3 or 12) - (0 < self.day < 15)

    @property
    def last_day(self) -> date | None:
        valid = self.year and self.month and 0 < self.day <= calendar.monthrange(self.year, self.month)[1]
        return date(self.year, self.month, self.day) if valid else None

    @property
    def end_in_words(self) -> str:
        if not self.month:
            return f"Q{self.quarter} " * bool(self.quarter) + str(self.year)
        return f"{calendar.month_name[self.month]} {f'{self.day}, ' * bool(self.day)}{self.year}"

    def __str__(self) -> str:
        if not (self.months and self.month):
            length = f"{self.months} months of " * (self.months not in (0, 12) and not self.quarter)
            return length + self.end_in_words
        return f"{'Year' if self.months == 12 else f'{self.months} months'} ended {self.end_in_words}"


@lru_cache(maxsize=8192)
def span_in(text: str) -> Span:
    """A facet that the text gives two values for is left unknown."""
    periods = scan_periods(plain(text))[0]

    def only(facet: str, *, fiscal: bool = False) -> int:
        values = {period.value for period in periods if (period.facet, period.fiscal) == (facet, fiscal)}
        return values.pop() if len(values) == 1 else 0

    fiscal_year = only("year", fiscal=True)
    return Span(only("year") or fiscal_year, only("month"), only("day"), only("span"), only("quarter"), fiscal_year)


@lru_cache(maxsize=8192)
def column_span(header: str, above: tuple[str, ...], subject: str) -> Span | None:
    """Of a column whose header is a period and nothing else. Texts `above` it, the nearest first, may add to that."""
    span = span_in(_FOOTNOTE.sub(" ", header))
    if not span.year or not is_only_a_period(header, subject):
        return None
    for text in above:
        more = span_in(text)
        if not span.months and more.months:
            # Under "Quarterly data", a column may as well be the year's total.
            if not (more.quarter or _ENDED.search(text) or is_only_a_period(text, subject)):
                return None
            span = replace(span, months=more.months, quarter=more.quarter)
        if not span.month:
            span = replace(span, month=more.month, day=more.day)
    return span


def is_only_a_period(text: str, subject: str) -> bool:
    """Whether it says nothing but when, and that it is about the source's subject as a whole."""
    rest = set(search_words(scan_periods(plain(_FOOTNOTE.sub(" ", text)))[1])) - _AROUND_A_PERIOD
    return not rest or (bool(subject) and rest - _THE_WHOLE == set(search_words(subject)))


def placed(span: Span, own: ReportingPeriod) -> Span:
    """With what a report's own period adds: its fiscal year and quarter, and for a bare year, when that ends."""
    if not own.end:
        return replace(span, fiscal_year=span.fiscal_year or span.year)
    reported = own_span(own)
    if not (span.month or span.quarter) and own.months == 12 and span.months in (0, 12):
        if not (back := reported.fiscal_year - span.year):
            return reported
        year, month = divmod(reported.ends - 12 * back - 1, 12)
        return Span(year, month + 1, 0, 12, reported.quarter, span.year)
    if not span.month:
        return replace(span, fiscal_year=span.fiscal_year or span.year)
    if not span.day and (span.year, span.month) == (reported.year, reported.month):
        span = replace(span, day=reported.day)
    years, months = divmod(reported.ends - span.ends, 12)
    return span if months else replace(span, fiscal_year=reported.fiscal_year - years, quarter=reported.quarter)


def own_span(own: ReportingPeriod) -> Span:
    year, month, day = own.end.timetuple()[:3] if own.end else (own.fiscal_year or 0, 0, 0)
    return Span(year, month, day, own.months or 0, own.quarter or 0, own.fiscal_year or year)

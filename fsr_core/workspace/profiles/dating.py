"""The period that a source covers, and its date."""

import re
from collections import Counter
from datetime import date, timedelta

from fsr_core.text.dates import DATE, date_of
from fsr_core.text.periods import named, scan_periods
from fsr_core.workspace.profiles.profile import PERIODIC, Genre, ReportingPeriod
from fsr_core.workspace.profiles.wording import Wording

_ENDED = re.compile(rf"(?i)\b(?:ended(?: on)?|clos le|(?:terminado|finalizado) el):?\s({DATE})")
_AT = re.compile(rf"(?i)\b(?:ending|as (?:of|at)|zum|au|al|截至|至)\s?({DATE})")
_ANY = re.compile(rf"(?<![\w/.-]){DATE}")
_SIGNED = re.compile(rf"(?:Dated?|DATED?):? ({DATE})")
_MONTHS: dict[Genre, int] = {"annual report": 12, "half-year report": 6, "quarterly report": 3}
_SO_FAR = {
    3: r"(?:nine[ -]months?|(?:3[69]|40|thirty-nine)[ -]weeks?)",
    2: r"(?:six[ -]months?|(?:2[468]|twenty-six)[ -]weeks?)",
}
_WHOLE_REPORT = 20_000


def period_of(wording: Wording, kind: Genre) -> ReportingPeriod:
    if kind not in PERIODIC:
        return ReportingPeriod()
    years = named(wording.title, "year") or named(wording.file, "year") or named(wording.cover[:300], "year")
    quarter = min(named(wording.title, "quarter"), default=None)
    months = _MONTHS.get(kind) or (3 if quarter else min(named(wording.title, "span"), default=None))
    end = _end(wording)
    if end is None:
        quarter = quarter or min(named(wording.file, "quarter"), default=None) if months == 3 else None
        return ReportingPeriod(months=months, fiscal_year=min(years, default=None), quarter=quarter)
    if kind == "quarterly report":
        quarter = quarter or _quarter(wording, end)
    left = 12 - 3 * quarter if months == 3 and quarter else 12 - months if months in (6, 12) else None
    year = None if left is None else _fiscal_year(wording, end + timedelta(days=left * 30.4))
    return ReportingPeriod(end=end, months=months, fiscal_year=year, quarter=quarter if months == 3 else None)


def date_given(wording: Wording, kind: Genre, period: ReportingPeriod) -> str:
    """For a source whose reader found no date: a release's dateline, or the day on which a report was signed."""
    if kind in ("earnings release", "press release", "current report", "transcript", "minutes"):
        days = (date_of(found[0]) for found in _ANY.finditer(wording.front))
    elif period.end:
        signed = Counter(_SIGNED.findall(wording.text))
        days = (date_of(text) for text, _ in signed.most_common())
    else:
        return ""
    after = period.end
    return next((str(day) for day in days if day and (not after or after < day < after + timedelta(days=200))), "")


def _end(wording: Wording) -> date | None:
    """The day that the cover names; or else the latest of those that the text keeps naming."""
    if covered := set(filter(None, map(date_of, _ENDED.findall(f"{wording.title}\n{wording.cover}")))):
        return max(covered)
    for pattern in (_ENDED, _AT):
        days = Counter(filter(None, map(date_of, pattern.findall(wording.text))))
        if days:
            return max(day for day, count in days.items() if count * 3 >= max(days.values()))
    return None


def _quarter(wording: Wording, end: date) -> int | None:
    """A report on a later quarter also gives the year so far."""
    for quarter, span in _SO_FAR.items():
        days = map(date_of, re.findall(rf"{span}(?: periods?)? ended ({DATE})", wording.folded))
        if any(day and ((end - day).days + 10) % 365 < 20 for day in days):
            return quarter
    return 1 if len(wording.text) > _WHOLE_REPORT and "ended" in wording.folded else None


def _fiscal_year(wording: Wording, last_day: date) -> int:
    """A year that ends early in a calendar year is named by some for that year, and by others for the one before."""
    # A year of whole weeks may end a few days into January.
    last_day -= timedelta(days=10)
    if last_day.month > 3:
        return last_day.year
    both = (last_day.year, last_day.year - 1)
    titled = [period.value for period in scan_periods(wording.title)[0] if period.fiscal and period.value in both]
    if titled:
        return titled[0]
    later, earlier = (
        len(re.findall(rf"(?:fiscal(?: year)?|fy|quarter of) ?(?:{year // 100})?{year % 100:02}\b", wording.folded))
        + wording.text.count(f"{year}年度")
        for year in both
    )
    if later + earlier < 3:  # then the years that stand alone, outside dates
        later, earlier = (len(re.findall(rf"{year}(?<!, {year})\b", wording.text)) for year in both)
    return both[later * 2 < earlier]

"""Whole dates, with their day, month and year."""

import re
from contextlib import suppress
from datetime import date

from fsr_core.text.months import month_number

_DAY = r"[0-3]?\d(?:st|nd|rd|th|er|\.)?"
DATE = (
    rf"(?:(?:{_DAY}\s(?:of |de )?[^\W\d_]{{3,12}}\.?,?\s(?:de )?|[^\W\d_]{{3,12}}\.?\s{_DAY} ?,?\s)\d{{4}}"
    r"|\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{4}|\d{4} ?[年년] ?\d\d? ?[月월] ?\d\d? ?[日일])(?!\d)"
)
"""A pattern for what may be a date. `date_of` says whether it is one."""


def date_of(text: str) -> date | None:
    """Nothing where it could be read in two ways, as 01/02/2024 can."""
    numbers = [int(number) for number in re.findall(r"\d{1,8}", text)]
    month = next(filter(None, map(month_number, re.findall(r"[^\W\d_]{3,}", text))), 0)
    with suppress(ValueError):
        if month and len(numbers) >= 2 and numbers[1] > 1000:
            return date(numbers[1], month, numbers[0])
        if len(numbers) >= 3 and 1000 < numbers[0] < 3000:
            return date(*numbers[:3])
        if len(numbers) == 3 and numbers[2] > 1000 and "." in text:
            return date(numbers[2], numbers[1], numbers[0])
        if len(numbers) == 3 and numbers[2] > 1000 and (max(numbers[:2]) > 12 or numbers[0] == numbers[1]):
            return date(numbers[2], *sorted(numbers[:2]))
    return None


def iso_date(text: str) -> str:
    return str(date_of(text) or "")

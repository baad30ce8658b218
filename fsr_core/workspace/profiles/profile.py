"""A source's profile. Every field is empty when the source does not tell."""

from datetime import date
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

Genre = Literal[
    "",
    "annual report",
    "quarterly report",
    "half-year report",
    "current report",
    "earnings release",
    "press release",
    "proxy statement",
    "prospectus",
    "transcript",
    "presentation",
    "contract",
    "minutes",
    "paper",
    "article",
    "report",
    "data",
]
PERIODIC: tuple[Genre, ...] = ("annual report", "quarterly report", "half-year report", "earnings release")


class ReportingPeriod(BaseModel):
    model_config = ConfigDict(frozen=True)

    end: date | None = None
    months: int | None = Field(default=None, ge=1, le=24)
    fiscal_year: int | None = Field(default=None, ge=1500, le=2200)
    """The year as the source counts it, which need not be the year in which the period ends."""
    quarter: int | None = Field(default=None, ge=1, le=4)
    """Of the fiscal year."""

    def __str__(self) -> str:
        """Such as `Q2 FY2024, ended July 29, 2023`."""
        name = [f"Q{self.quarter}" if self.quarter else "", f"FY{self.fiscal_year}" if self.fiscal_year else ""]
        ended = f"ended {self.end:%B} {self.end.day}, {self.end.year}" if self.end else ""
        return ", ".join(filter(None, [" ".join(name).strip(), ended]))


class Profile(BaseModel):
    model_config = ConfigDict(frozen=True)

    title: str = ""
    """Fit for a reference list."""
    subject: str = ""
    """The organisation that it is from or about, by its full name."""
    names: tuple[str, ...] = ()
    """What else the source calls its subject, the usual short name first."""
    tickers: tuple[str, ...] = ()
    kind: Genre = ""
    form: str = ""
    """The official form that it was filed on, such as `10-K`."""
    period: ReportingPeriod = ReportingPeriod()
    published: str = Field(default="", pattern=r"^(\d{4}(-\d\d){0,2})?$")
    language: str = ""
    authors: tuple[str, ...] = ()
    publisher: str = ""
    """The journal, site or publishing house."""
    doi: str = ""
    by: Literal["signs", "model", "analyst"] = "signs"
    """Who last decided it. Nothing overwrites what the analyst has said."""

    @property
    def short_name(self) -> str:
        """Whose it is, in a word or two."""
        authors = self.authors[0] + " et al." * (len(self.authors) > 1) if self.authors else ""
        return next(iter(self.names), "") or self.subject or authors or self.publisher

    @property
    def year(self) -> int | None:
        """The year that it covers, or else the year of its date."""
        ended = self.period.end.year if self.period.end else None
        return self.period.fiscal_year or ended or (int(self.published[:4]) if self.published else None)

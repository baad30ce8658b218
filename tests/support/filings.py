"""A small library of two fictional companies' reports, with their profiles given."""

from datetime import date

from fsr_core.retrieval import readers
from fsr_core.workspace.profiles.profile import Profile, ReportingPeriod

COMPANIES = {"Acme": ("Acme Pumps, Inc.", "PUMP", 4000), "Target": ("Target Tools Ltd", "TTL", 7000)}


def add(workspace, text, **profile):
    document = readers.parse(text.encode(), ".md")
    profile = Profile(**{"title": document.title, **profile})
    return workspace.sources.add(document, origin=profile.title, filename=f"{profile.title}.md", profile=profile)


def annual_report(name, year, base):
    amount = base + year % 100
    lines = "".join(f"| Holding number {n} in the northern region | {n + 100} | {n + 200} |\n" for n in range(30))
    return (
        f"# {name} annual report {year}\n\n## Business\n\nWe had {amount // 10} employees at the end of the year. "
        "Our price target is modest, and each pump is tested before it is sold.\n\n"
        "## Systems\n\nWe renewed our IT this year.\n\n"
        "## Rounding\n\nAmounts are rounded to two decimal places, so an answer may differ.\n\n"
        f"## Consolidated Statements of Operations\n\n(In millions)\n\n| | {year} | {year - 1} |\n|---|---|---|\n"
        f"| Net sales | {amount:,} | {amount - 1:,} |\n| Net income | {amount // 8} | {amount // 9} |\n\n"
        f"## Consolidated Statements of Financial Position\n\n| | {year} | {year - 1} |\n|---|---|---|\n"
        f"| Goodwill | 55 | 54 |\n{lines}\n## Notes\n\nGoodwill on the balance sheet is tested for impairment.\n"
    )


def add_reports(workspace, years=(2021, 2022, 2023)):
    for name, (subject, ticker, base) in COMPANIES.items():
        for year in years:
            period = ReportingPeriod(end=date(year, 12, 31), months=12, fiscal_year=year)
            about = {"subject": subject, "names": (name,), "tickers": (ticker,), "kind": "annual report"}
            add(workspace, annual_report(name, year, base), **about, period=period)
    return workspace

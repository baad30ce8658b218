from datetime import date

import pytest

from fsr_core.retrieval.readers import read
from fsr_core.workspace.passages import Document, Passage
from fsr_core.workspace.profiles.derivation import derive
from fsr_core.workspace.profiles.profile import ReportingPeriod

COVER = """UNITED STATES SECURITIES AND EXCHANGE COMMISSION
FORM {form}
{kind} REPORT PURSUANT TO SECTION 13
For the period ended {end}
Commission File Number 001-1 {name}
(Exact name of registrant as specified in its charter)
Common stock is registered with The Harbour Stock Market LLC"""
USES = "Tarnwick Freight Corporation (“TFC”) runs trucks. Tarnwick’s shares trade under the symbol “TARN”."


def filing(*texts, form="10-K", kind="ANNUAL", end="December 31, 2023", name="TARNWICK FREIGHT CORPORATION"):
    passages = (COVER.format(form=form, kind=kind, end=end, name=name), USES, *texts)
    return derive(Document("UNITED STATES SECURITIES AND EXCHANGE COMMISSION", "pdf", tuple(map(Passage, passages))))


@pytest.mark.parametrize("name", ["TARNWICK FREIGHT CORPORATION", ""], ids=["on the cover", "only as a logo"])
def test_a_filing_says_whose_it_is_whatever_its_file_is_called(name):
    profile = filing("Tarnwick Freight grew. " * 3, "Tarnwick won. " * 9, "Date: February 9, 2024", name=name)
    assert profile.title == "Tarnwick Freight Corporation: Annual report (Form 10-K), FY2023, ended December 31, 2023"
    assert (profile.names, profile.tickers) == (("Tarnwick", "Tarnwick Freight", "TFC"), ("TARN",))
    assert (profile.published, profile.language) == ("2024-02-09", "en")


@pytest.mark.parametrize(
    ("end", "usual", "year"),
    [
        ("January 28, 2023", "fiscal 2022", 2022),
        ("January 28, 2023", "fiscal 2023", 2023),
        ("January 1, 2023", "", 2022),
    ],
)
def test_the_fiscal_year_is_the_one_that_the_source_uses(end, usual, year):
    assert filing(f"Sales rose in {usual}. " * 5, end=end).year == year


def test_a_quarter_is_told_by_the_year_so_far():
    profile = filing("In the six months ended December 31, 2023, sales rose.", form="10-Q", kind="QUARTERLY")
    assert profile.period == ReportingPeriod(end=date(2023, 12, 31), months=3, fiscal_year=2024, quarter=2)


def test_a_title_with_no_year_is_completed_by_the_period_and_not_by_the_files_name():
    text = "# Tarnwick Reports Second Quarter Results\n\nTarnwick plc (LSE: TARN) on the quarter ended June 30, 2024."
    profile = derive(read(text.encode(), "TARN_2024Q2.md"), "TARN_2024Q2.md")
    assert profile.title == "Tarnwick Reports Second Quarter Results, Q2 FY2024, ended June 30, 2024"


def test_a_release_is_dated_by_its_dateline_and_not_by_the_quarter_it_compares_with():
    text = (
        "# Tarnwick Reports Second Quarter Results\n\nLEEDS, August 9, 2024 - Tarnwick plc (LSE: TARN) today announced "
        "results for the quarter ended June 30, 2024, against the quarter ended June 30, 2023."
    )
    profile = derive(read(text.encode(), "a.md"))
    assert (profile.kind, profile.subject, profile.tickers) == ("earnings release", "Tarnwick plc", ("TARN",))
    assert (str(profile.period), profile.published) == ("Q2 FY2024, ended June 30, 2024", "2024-08-09")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "# Geschäftsbericht 2023\n\nDer Umsatz der Nordwerk AG stieg, weil Nordwerk mehr verkauft hat.",
            ("Nordwerk AG", "de"),
        ),
        ("# 2023年年度报告\n\n北斗电机股份有限公司\n\n北斗电机的收入增长了百分之五。", ("北斗电机股份有限公司", "zh")),
    ],
)
def test_other_languages(text, expected):
    profile = derive(read(text.encode(), "a.md"))
    assert (profile.subject, profile.language, profile.kind, profile.year) == (*expected, "annual report", 2023)


@pytest.mark.parametrize(
    "source",
    [
        "# Silt\n\nOrle et al. Harbour Studies, 2019-04-04. doi:10.5555/hs.1.\n\n## Abstract\n\nSilt settles.",
        '<html><head><meta name="citation_author" content="Orle et al.">'
        '<meta name="citation_doi" content="10.5555/hs.1">'
        '<meta name="citation_journal_title" content="Harbour Studies"><meta name="citation_date" content="2019/04/04">'
        "</head><body><h1>Silt</h1><p>Silt settles.</p></body></html>",
    ],
    ids=["its citation line", "its metadata"],
)
def test_a_paper_has_its_authors_journal_doi_and_date(source):
    profile = derive(read(source.encode(), "a"))
    assert (profile.kind, profile.authors, profile.publisher) == ("paper", ("Orle et al.",), "Harbour Studies")
    assert (profile.title, profile.doi, profile.published) == ("Silt", "10.5555/hs.1", "2019-04-04")


def test_a_text_that_only_mentions_a_company_or_a_report_is_neither():
    text = b"# Notes on ports\n\nIn its annual report for 2021, Tarnwick Inc. said that it had filed a Form 10-K."
    profile = derive(read(text, "a.md"))
    assert (profile.title, profile.subject, profile.kind, profile.year) == ("Notes on ports", "", "", None)

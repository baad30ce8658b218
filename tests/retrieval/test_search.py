"""Which sources, then which passages."""

from datetime import date

import pytest

from fsr_core.retrieval.questions import without_instructions
from fsr_core.retrieval.scope import SourceFilter, scope_of
from fsr_core.retrieval.search import search
from fsr_core.workspace.profiles.profile import ReportingPeriod
from fsr_core.workspace.workspace import Workspace
from tests.support.filings import add, add_reports


@pytest.fixture
def library(tmp_path):
    return add_reports(Workspace.create(tmp_path / "library", "Filings"))


def titles(sources):
    return [source.title.replace(" annual report", "") for source in sources]


def first(workspace, query, **filters):
    return search(workspace, query, only=SourceFilter(**filters)).hits[0].best


@pytest.mark.parametrize("name", ["Acme's", "acme", "ACME PUMPS", "PUMP", "Acme Pumps, Inc."])
@pytest.mark.parametrize("year", ["2022", "FY22", "fiscal 2022"])
def test_a_subject_and_a_year_lead_to_that_report(library, name, year):
    results = search(library, f"What was {name} net income in {year}?")
    assert titles(results.scope.sources) == ["Acme 2022", "Acme 2023", "Acme 2021"]
    assert results.hits[0].best.source.title == "Acme annual report 2022" and "Net income" in results.evidence[0].text
    assert str(results.scope) == "Acme, 2022: 3 of 6 sources"


@pytest.mark.parametrize("query", ["price target", "How is a pump tested?"])
def test_an_ordinary_word_is_not_taken_for_a_name_or_a_ticker(library, query):
    assert scope_of(library, query).subjects == []


def test_the_first_word_of_a_name_is_enough_unless_others_use_it_for_something_else(library):
    add(library, "# A\n\nOur nets sell well.", subject="Northern Nets Ltd")
    add(library, "# B\n\nWe sell in Northern Europe, as Halvard Marine does.", subject="Quay Ltd")
    add(library, "# C\n\nOur boats sell well.", subject="Halvard Marine")
    assert scope_of(library, "Sales in Northern Europe").subjects == []
    assert scope_of(library, "Halvard's sales").subjects == ["Halvard Marine"]


def test_a_company_keeps_its_sources_when_it_changes_its_name(library):
    add(library, "# Hydra report\n\nSales grew.", subject="Hydra Inc.", names=("Hydra",), tickers=("PUMP",))
    assert len(scope_of(library, "Hydra's sales").sources) == 4


def test_a_page_that_keeps_naming_the_subject_is_searched_with_its_own_reports(library):
    add(library, "# Trade news\n\nAcme recalled a valve.", subject="Gazette Ltd")
    assert first(library, "Why did Acme recall a valve?").source.title == "Trade news"


def test_each_of_two_subjects_gets_its_turn(library):
    hits = search(library, "Compare net sales of Target and Acme in 2021").hits
    assert titles(hit.best.source for hit in hits[:2]) == ["Target 2021", "Acme 2021"]


def test_a_quarter_is_found_by_the_companys_own_count_and_by_the_calendar(library):
    for quarter, end in ((1, date(2023, 4, 30)), (2, date(2023, 7, 30))):
        period = ReportingPeriod(end=end, months=3, fiscal_year=2024, quarter=quarter)
        add(library, f"# Nova Q{quarter}\n\nSales grew {quarter}%.", subject="Nova", period=period)
    for asked, title in {
        "Q1 FY2024": "Nova Q1",
        "the second quarter of 2023": "Nova Q2",
        "April 2023": "Nova Q1",
    }.items():
        assert first(library, f"Nova sales in {asked}").source.title == title


def test_without_a_period_the_newest_report_comes_first(library):
    assert first(library, "How many employees does Acme have?").source.title == "Acme annual report 2023"


def test_a_period_that_no_source_covers_is_known_and_narrows_nothing(library):
    (group,) = scope_of(library, "Acme's sales in 2015").groups
    assert not group.has_period and len(group.fits) == 3
    assert scope_of(library, "Acme's sales in 2020").groups[0].has_period


@pytest.mark.parametrize("words", ["since 2021", "since the end of FY2021", "from 2021 onwards", "seit 2021"])
def test_a_period_with_no_end_runs_to_the_newest_source(library, words):
    assert scope_of(library, f"Acme's sales {words}").period.years == range(2021, 2024)


def test_a_subjects_sources_are_counted_apart_from_those_about_nobody(library):
    add(library, "# Pumps\n\nA pump moves water.")
    assert str(scope_of(library, "Acme's sales")) == "Acme: 3 of 7 sources, and 1 about nobody in particular"


def test_filters_leave_out_what_does_not_meet_them(library):
    def kept(**filters):
        return titles(scope_of(library, "", SourceFilter(**filters)).sources)

    assert kept(subject="target", period="2021", kind="annual") == ["Target 2021"]
    assert kept(subject="Globex") == kept(period="2015") == kept(kind="transcript") == []
    assert kept(ids=["S2"]) == ["Acme 2022"]


@pytest.mark.parametrize(
    "query",
    [
        "How many employees did Acme have? Round your answer to two decimal places.",
        "Acme's employees, rounded to two decimal places",
        "Answer the following question: how many employees did Acme have (to two decimals)?",
    ],
)
def test_an_instruction_does_not_steer_the_search(library, query):
    assert all("employees" in item.text for item in search(library, query).evidence)


@pytest.mark.parametrize(
    "query", ["Who led the Series A round?", "Round Rock office lease", "What was the response to the recall?"]
)
def test_what_only_looks_like_an_instruction_is_kept(query):
    assert without_instructions(query) == query


def test_a_hit_on_a_table_brings_the_whole_table(library):
    hit = search(library, "Acme holding number 29").hits[0]
    assert len(hit.passages) > 1 and "Goodwill" in hit.passages[0].text and "number 29" in hit.best.text


@pytest.mark.parametrize(
    ("named", "row"), [("balance sheet", "| Goodwill"), ("P&L", "| Net sales"), ("income statement", "| Net sales")]
)
def test_the_statement_that_is_named_comes_first_whatever_the_source_calls_it(library, named, row):
    found = first(library, f"What was Acme's EBIT in 2022? Base your answer on the {named}.")
    assert row in found.text and found.source.title == "Acme annual report 2022"


def test_figures_abbreviations_and_passage_ids_are_found(library):
    assert "4,023" in first(library, "4023").text and "4,023" in first(library, "4,023").text
    assert all("our IT" in item.text for item in search(library, "IT").evidence) and search(library, "IT").hits
    assert first(library, "s2.3").id == "S2.3"


def test_it_says_whether_there_are_more_and_a_longer_list_starts_alike(library):
    short, long = search(library, "employees", 2), search(library, "employees", 50)
    assert short.more and not long.more and long.evidence[:2] == short.evidence


def test_a_struck_source_is_not_found_even_by_its_id(library):
    library.sources.set_state("S2", struck=True)
    assert all(
        item.source.id != "S2" for query in ("S2.1", "Acme 2022 sales") for item in search(library, query).evidence
    )


@pytest.mark.parametrize("query", ['"', "AND OR NOT (", "* NEAR/3 ^", "x " * 5000, "\x00"])
def test_no_query_is_read_as_an_expression(library, query):
    assert not search(library, query).more

import re

import pytest

from fsr_core.citations.gate import Gate
from fsr_core.citations.markers import strip_citations
from fsr_core.research.collecting import create_collection
from fsr_core.research.tables.series import series
from fsr_core.workspace.tables import Table
from tests.support.ferry_lines import ferry_lines
from tests.support.filings import add


def series_of(question, quarters):
    workspace = ferry_lines(quarters)
    found = series(workspace, question, [s for s in workspace.sources.all() if "Skerry" in s.title])
    assert not {v.state for one in found for v in Gate(workspace).check(one.markdown)} & {"failed", "doubtful"}
    return found


def test_a_series_has_each_quarter_and_derives_those_that_are_not_stated():
    (found,) = series_of("How has Skerry's capital spending changed over time, and why?", (1, 2, 3))
    rows = Table.parse(strip_citations(found.markdown.split("\n\n")[1])).rows
    assert [amount for _, amount in rows] == [f"${n} million" for n in (31, 31, 31, 40, 55, 70)]
    assert found.markdown.startswith("*Skerry: Purchases of property and equipment*")


def test_a_series_names_the_periods_that_it_lacks():
    (found,) = series_of("How did Skerry's revenue change in 2031?", (1, 3))
    assert found.markdown.endswith("lacks the quarters ending in June 2031.*")


@pytest.mark.parametrize("measure", ["cash flow", "interest", "revenue from freight", "operating margin"])
def test_there_is_no_series_unless_a_line_is_plainly_the_measure(measure):
    assert series_of(f"How has Skerry's {measure} changed?", (1, 2, 3)) == []


@pytest.mark.parametrize(
    ("measures", "labels"),
    [
        ("revenue, operating margin and inventories", ["Revenue", "Inventories"]),
        ("berth and harbour dues and operating income", ["Berth and harbour dues", "Operating income"]),
        ("revenue and operating income in Norway", []),
    ],
)
def test_each_measure_of_a_list_gets_its_series(measures, labels):
    assert [one.label for one in series_of(f"How have Skerry's {measures} changed?", (1, 2))] == labels


def test_a_series_keeps_to_one_scale_when_its_reports_do_not():
    workspace = create_collection("Reports")
    for year, unit, sales in ((2030, "thousands", "148,150"), (2031, "millions", "296")):
        table = f"(In {unit})\n\n| | {year} |\n|---|---|\n| Revenue | ${sales} |\n"
        add(workspace, f"# Acme annual report {year}\n\n## Income statement\n\n{table}")
    (found,) = series(workspace, "Revenue", workspace.sources.all())
    assert re.findall(r"\$.*?n", found.markdown) == ["$148.15 million", "$296 million"]
    assert not {verdict.state for verdict in Gate(workspace).check(found.markdown)} & {"failed", "doubtful"}


def test_words_that_narrow_the_measure_count_wherever_they_stand():
    assert series_of("Can any trends be seen in Skerry's inventory levels over these quarters?", (1, 2))
    assert not series_of("How has Skerry's revenue changed in Norway?", (1, 2))
